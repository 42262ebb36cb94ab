/* The spheres that a shape with `lump` paints in the place of its cells. */
#ifndef HEX_SHAPES_LUMPS_H
#define HEX_SHAPES_LUMPS_H

#include "shapes/shape.h"

typedef struct hex_lump {
    hex_point centre;
    uint64_t cell;
} hex_lump;

/* Does what painting each as a sphere would, in turn, and returns the sum of their counts. */
int64_t hex_paint_lumps(hex_world *world, const hex_shape *shape, const hex_lump *lumps, size_t count);

#endif
