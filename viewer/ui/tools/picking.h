/* Finds the cell under the pointer. */
#ifndef HEX_VIEWER_UI_TOOLS_PICKING_H
#define HEX_VIEWER_UI_TOOLS_PICKING_H

#include "camera/camera.h"
#include "camera/ray_cast.h"
#include "model/open_sea.h"

/* The shape of the world as a stroke first met it, a chunk at a time. Aiming at this, a stroke neither climbs what it
 * has added nor sinks into what it has dug. All zero is an empty one. */
typedef struct hex_stroke_snapshot {
    hex_mask **chunks;
    hex_point size; /* of the world that it is of */
    int32_t count;
    const hex_appearance *medium; /* what the eye was in, which is left out; it is only compared */
    bool sees_surfaces;
} hex_stroke_snapshot;

void hex_stroke_snapshot_finish(hex_stroke_snapshot *snapshot);
/* Keeps the shape of a box of cells, which is about to be changed. */
void hex_stroke_snapshot_keep(hex_stroke_snapshot *snapshot, const hex_replica *replica, hex_point low, hex_point high);

typedef struct hex_pick_query {
    const hex_replica *replica;
    const hex_cut *cut;
    hex_stroke_snapshot *snapshot; /* null: the world as it is */
    bool sees_gas;
    bool sees_surfaces; /* the view shows liquids' true surfaces, and not their whole cells */
    hex_rim rim;
    hex_open_sea sea;
    bool meets_plane; /* a ray that comes through what is cut away stops on the cutting plane, in air too */
} hex_pick_query;

/* The first cell that can be seen along the ray. What the eye is in, such as water, is looked through. */
bool hex_pick_cell(const hex_pick_query *query, const hex_ray *ray, hex_hit *hit);

#endif
