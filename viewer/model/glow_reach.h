/* Where the light of a cube's glowing cells gets to, round and not through what is opaque. */
#ifndef HEX_VIEWER_MODEL_GLOW_REACH_H
#define HEX_VIEWER_MODEL_GLOW_REACH_H

#include "model/replica.h"

/* In cells. shaders/billboards/point_light.vert has the same numbers. */
enum { HEX_GLOW_CUBE = 8, HEX_GLOW_MARGIN = 12, HEX_GLOW_BRICK = 32, HEX_MOST_GLOW_STEPS = 14 };

/* The cube and its margin. Bit x of the four words at [y][z] makes a number: 15 less the steps to that cell, or 0 if
 * there are too many. A step may go to a side and up or down at once. */
typedef struct hex_glow_reach {
    uint32_t bits[HEX_GLOW_BRICK][HEX_GLOW_BRICK][4];
} hex_glow_reach;

/* The cells that let light through, by chunk. Each mask is made when first needed; free one when its chunk changes. */
typedef hex_mask *hex_clear_cells;

/* `cube` is its first cell. */
void hex_find_glow_reach(hex_glow_reach *reach, const hex_replica *replica, hex_clear_cells *clear, hex_point cube,
                         int steps);

#endif
