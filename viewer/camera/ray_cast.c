/* Leaves each prism by whichever of its eight faces the ray meets first. */
#include "camera/ray_cast.h"

#include <math.h>

static const double ROW = 0.86602540378443865;

void hex_cell_centre(hex_point cell, double centre[3]) {
    centre[0] = cell.x + (cell.z & 1) * 0.5;
    centre[1] = cell.y + 0.5;
    centre[2] = cell.z * ROW;
}

/* A hexagon is all that is nearer to its centre than to any other. */
hex_point hex_cell_holding(const double place[3]) {
    hex_point nearest = {0};
    double least = INFINITY, centre[3];
    for (int32_t z = (int32_t)floor(place[2] / ROW), last = z + 1; z <= last; z++) {
        const hex_point cell = {(int32_t)floor(place[0] + (z & 1 ? 0 : 0.5)), (int32_t)floor(place[1]), z};
        hex_cell_centre(cell, centre);
        const double distance = hypot(place[0] - centre[0], place[2] - centre[2]);
        if (distance < least) least = distance, nearest = cell;
    }
    return nearest;
}

/* The stretch of the ray within a box that has a margin of more than a cell around the world. */
static bool clip(const hex_ray *ray, hex_point size, double *enter, double *leave) {
    const double far[] = {size.x + 2, size.y + 2, size.z * ROW + 2};
    *enter = 0;
    *leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double from = ray->from[axis], along = ray->along[axis];
        if (!isfinite(from) || !isfinite(along) || (along == 0 && (from < -2 || from > far[axis]))) return false;
        if (along == 0) continue;
        *enter = fmax(*enter, fmin((-2 - from) / along, (far[axis] - from) / along));
        *leave = fmin(*leave, fmax((-2 - from) / along, (far[axis] - from) / along));
    }
    return *enter <= *leave && isfinite(*leave);
}

static void step(const hex_ray *ray, hex_hit *hit) {
    static const double normals[HEX_TO_DOWN][3] = {{1, 0, 0},  {0.5, 0, ROW},   {-0.5, 0, ROW},
                                                   {-1, 0, 0}, {-0.5, 0, -ROW}, {0.5, 0, -ROW},
                                                   {0, 1, 0},  {0, -1, 0}}; /* by direction; each face is 1/2 away */
    double centre[3];
    hex_cell_centre(hit->cell, centre);
    hit->before = hit->cell;
    hit->distance = INFINITY;
    int way = 0;
    for (int face = 0; face < HEX_TO_DOWN; face++) {
        double speed = 0, gap = 0.5;
        for (int axis = 0; axis < 3; axis++) {
            speed += normals[face][axis] * ray->along[axis];
            gap -= normals[face][axis] * (ray->from[axis] - centre[axis]);
        }
        if (speed > 1e-12 && gap / speed < hit->distance) hit->distance = gap / speed, way = face;
    }
    hit->cell = hex_point_plus(hit->cell, hex_toward(HEX_TO_SIDE + way));
}

bool hex_ray_cast(const hex_ray *ray, hex_point size, hex_ray_test *stops, void *context, hex_hit *hit) {
    double leave = 0, start[3];
    if (!clip(ray, size, &hit->distance, &leave)) return false;
    for (int axis = 0; axis < 3; axis++) start[axis] = ray->from[axis] + hit->distance * ray->along[axis];
    for (hit->before = hit->cell = hex_cell_holding(start); hit->distance <= leave; step(ray, hit)) {
        const hex_point at = hit->cell;
        if (at.x < 0 || at.x >= size.x || at.z < 0 || at.z >= size.z || at.y >= size.y) continue;
        if (at.y >= 0 ? stops(context, at) : hit->before.y == 0) return true;
    }
    return false;
}
