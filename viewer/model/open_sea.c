/* Fits the open sea to the world's sides and to the cutting plane. */
#include "model/open_sea.h"

#include <math.h>

#include "model/liquid_surface.h"
#include "model/row_spacing.h"

static const float HORIZON = 16384; /* in cells, far into the haze */
/* A world's side is a zigzag. The sea starts a little way in from its notches, so no gap shows, and no face on it. */
static const float OVERLAP = 0.06F;

/* Where a layer of cells starts along an axis: for x and z, in the middle of its zigzag. */
static float start_of(int axis, int32_t layer) {
    return axis == 0 ? (float)layer - 0.25F : axis == 1 ? (float)layer : ((float)layer - 0.5F) * HEX_ROW_SPACING;
}

hex_open_sea hex_open_sea_of(const hex_replica *replica, const hex_view_settings *settings) {
    if (!replica || settings->mode || replica->looks[replica->sea.block].visibility != HEX_SEE_THROUGH)
        return (hex_open_sea){0};
    const hex_sea *given = &replica->sea;
    const hex_cut *cut = &settings->cut;
    const int32_t ends[3] = {replica->grid.size.x, given->level + 1, replica->grid.size.z};
    const float notches[3] = {0.25F + OVERLAP, 0, HEX_ROW_SPACING / 6 + OVERLAP};
    hex_open_sea sea = {.look = replica->looks[given->block]};
    for (int axis = 0; axis < 3; axis++) {
        int32_t layers[2] = {0, ends[axis]};
        bool open[2] = {given->open[axis][0], given->open[axis][1]};
        if ((int)cut->axis == HEX_AXIS_X + axis) {
            const int end = !cut->keeps_high;
            const int64_t at = (int64_t)cut->at + end;
            if (end ? at <= 0 : at >= ends[axis]) return (hex_open_sea){0};
            if (end ? at < ends[axis] : at > 0) layers[end] = (int32_t)at, open[end] = false;
        }
        float *bounds = sea.bounds[axis];
        bounds[1] = start_of(axis, layers[0]) + (open[0] ? notches[axis] : 0);
        bounds[2] = start_of(axis, layers[1]) - (open[1] ? notches[axis] : 0);
        if (axis == 1) bounds[2] -= (float)HEX_SURFACE_INSET / HEX_FINE_STEPS;
        bounds[0] = bounds[1] - (open[0] ? HORIZON : 0);
        bounds[3] = bounds[2] + (open[1] ? HORIZON : 0);
    }
    return sea;
}

/* Of the box with `inset` 0, and of the world's part with 1. */
static bool is_within(const hex_open_sea *sea, int inset, const float place[3]) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &= place[axis] > sea->bounds[axis][inset] && place[axis] < sea->bounds[axis][3 - inset];
    return within;
}

bool hex_open_sea_spans(const hex_open_sea *sea, const float place[3]) { return is_within(sea, 0, place); }

bool hex_open_sea_holds(const hex_open_sea *sea, const float place[3]) {
    return is_within(sea, 0, place) && !is_within(sea, 1, place);
}

bool hex_open_sea_hides(const hex_open_sea *sea, const float eye[3], const float place[3]) {
    float enters = 0, leaves = 1, entry[3];
    for (int axis = 0; axis < 3; axis++) {
        const float way = place[axis] - eye[axis], *bounds = sea->bounds[axis];
        if (way == 0) continue;
        enters = fmaxf(enters, (bounds[way > 0 ? 0 : 3] - eye[axis]) / way);
        leaves = fminf(leaves, (bounds[way > 0 ? 3 : 0] - eye[axis]) / way);
    }
    for (int axis = 0; axis < 3; axis++) entry[axis] = eye[axis] + (enters + 1e-4F) * (place[axis] - eye[axis]);
    return enters > 0 && enters < leaves && hex_open_sea_holds(sea, entry);
}
