/* Finds how high a hollow can be filled before it spills. */
#ifndef HEX_VIEWER_UI_TOOLS_SPILL_H
#define HEX_VIEWER_UI_TOOLS_SPILL_H

#include "model/replica.h"

/* The lowest cell under `at` with only its own block between them. */
hex_point hex_floor_under(const hex_replica *replica, hex_point at);
/* The highest layer, up to `top`, to which a flood from `floor` through its own block can rise and not reach a side of
 * the world, or of the part that the viewer has. It is below `floor` if there is none. */
int32_t hex_brim_of(const hex_replica *replica, hex_point floor, int32_t top);

#endif
