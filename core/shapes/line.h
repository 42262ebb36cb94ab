/* Where a line meets a column of cells. Private to core/shapes. */
#ifndef HEX_SHAPES_LINE_H
#define HEX_SHAPES_LINE_H

#include "shapes/spans.h"

/* The cells nearer to the segment than the radius plus a half; with radius 0, those that it passes through. */
hex_heights hex_line_heights(const hex_point ends[2], int32_t radius, int32_t x, int32_t z);
/* Those of `heights` that lie between the two planes that stand square to the segment at its ends. */
hex_heights hex_between_ends(const hex_point ends[2], hex_heights heights, int32_t x, int32_t z);

#endif
