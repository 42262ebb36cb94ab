/* The view distance: which part of a world is drawn, and which is fetched for that. */
#ifndef HEX_VIEWER_MODEL_VIEW_DISTANCE_H
#define HEX_VIEWER_MODEL_VIEW_DISTANCE_H

#include "wire/region.h"

/* In cells. The usual one shows the whole of a world 512 cells a side, and the greatest that of any world. */
enum { HEX_LEAST_DISTANCE = 16, HEX_USUAL_DISTANCE = 384, HEX_MOST_DISTANCE = HEX_MAX_SIDE };

/* Stacks are meshed this many cells past the distance, so that they are there before a camera in flight needs them.
 * A stack is meshed only once the eight round it have come, which lie at most HEX_NEIGHBOUR_REACH farther. */
enum { HEX_PREFETCH = 32, HEX_NEIGHBOUR_REACH = 36 };

typedef struct hex_view_range {
    hex_circle circle;
    bool whole; /* all of the world is within the distance of its middle, so the circle stays there */
} hex_view_range;

/* Round the cell that the camera looks at; or with a null, round the world's middle. */
hex_view_range hex_view_range_of(const hex_grid *grid, const hex_point *target, int32_t distance);
/* Whether the daemon should be told of the change. */
bool hex_view_range_has_moved(const hex_view_range *told, const hex_view_range *now);

/* The rim of the view distance: an upright cylinder, past which nothing is drawn. In the units of the camera; a radius
 * of 0 is none. */
typedef struct hex_rim {
    float x, z, radius;
} hex_rim;

static inline bool hex_rim_holds(const hex_rim *rim, float x, float z) {
    return rim->radius == 0 || (x - rim->x) * (x - rim->x) + (z - rim->z) * (z - rim->z) < rim->radius * rim->radius;
}

/* Holds the stacks that have a cell within the rim. */
hex_span hex_rim_span(const hex_rim *rim, const hex_grid *grid);

#endif
