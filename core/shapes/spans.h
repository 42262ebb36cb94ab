/* Where a shape meets one column of chunks. Private to core/shapes. */
#ifndef HEX_SHAPES_SPANS_H
#define HEX_SHAPES_SPANS_H

#include "shapes/shape.h"

typedef struct hex_heights {
    int32_t low, high; /* both included; empty if low > high */
} hex_heights;

#define HEX_NO_HEIGHTS ((hex_heights){1, 0})

static inline hex_point hex_column_beside(hex_point at, int side) {
    static const int32_t along[HEX_SIDES] = {1, 0, -1, -1, -1, 0}, rows[HEX_SIDES] = {0, 1, 1, 0, -1, -1};
    return (hex_point){at.x + along[side] + (rows[side] & at.z & 1), at.y, at.z + rows[side]};
}

/* Heights are inclusive, and a span is empty if its low is above its high. */
typedef struct hex_spans {
    int32_t x, z;                                  /* of the first column of cells */
    int32_t all_low, all_high, any_low, any_high;  /* the heights that every span covers, and that some do */
    int16_t lows[CHUNK_LAYER], highs[CHUNK_LAYER]; /* need not be set where those two are the same */

    /* Of the last terrain */
    bool has_hills;
    hex_land land;
    int32_t hills[CHUNK_LAYER];
} hex_spans;

void hex_spans_init(hex_spans *spans, int32_t x, int32_t z);
void hex_find_spans(hex_spans *spans, const hex_world *world, const hex_shape *shape);
/* The same for the inside of a hollow shape. */
void hex_find_hollow_spans(hex_spans *spans, const hex_world *world, const hex_shape *shape);
/* Those of the chunk whose lowest layer is at `floor`. */
void hex_spanned_cells(const hex_spans *spans, int32_t floor, hex_mask *cells);

/* How far a shape can reach past its `low` and `high`, not counting lumps. */
int32_t hex_shape_margin(const hex_shape *shape);

#endif
