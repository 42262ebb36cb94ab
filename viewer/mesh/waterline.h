/* Makes a liquid meet a displaced solid, with no gap outside a hull and no surface inside it. */
#ifndef HEX_VIEWER_MESH_WATERLINE_H
#define HEX_VIEWER_MESH_WATERLINE_H

#include "mesh/displaced_cells.h"

/* Each corner of a liquid's face that touches a displaced solid follows it; the surface of a lake only sideways. */
void hex_stretch_liquids(hex_vertices *faces, const hex_displaced_cells *displaced, const hex_padded_chunk *padded);

/* Adds the surface of the liquid round a piece over one of its cells, if that has sunk under it and nothing walls it
 * off. No cell of the liquid lies there until the piece has sunk by a whole cell. */
void hex_add_awash_top(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, hex_shift shift);

#endif
