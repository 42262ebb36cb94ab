/* Lists the cells of a world that a flood reaches, or that a plain shape holds. */
#ifndef HEX_SHAPES_PICKING_H
#define HEX_SHAPES_PICKING_H

#include "shapes/shape.h"

/* Each fills an empty list, and returns false as soon as it would pass the shape's `limit`. Free it in any case. */
bool hex_pick_flood(const hex_world *world, const hex_shape *shape, hex_cell_list *cells);
bool hex_pick_region(const hex_world *world, const hex_shape *shape, hex_cell_list *cells);

#endif
