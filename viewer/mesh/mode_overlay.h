/* What a view mode draws where there are no blocks to colour. */
#ifndef HEX_VIEWER_MESH_MODE_OVERLAY_H
#define HEX_VIEWER_MESH_MODE_OVERLAY_H

#include "mesh/padded_chunk.h"
#include "mesh/prism_faces.h"

/* Adds see-through faces on the cutting plane, for the air and the gases there whose value is not the plain one. */
void hex_add_slice(hex_vertices *to, const hex_padded_chunk *padded);

/* Adds opaque bars along the edges of as much of the chunk as is in the world and not cut away. */
void hex_add_outline(hex_vertices *to, const hex_padded_chunk *padded, const uint8_t color[3]);

/* In the pressure mode, adds the faces round the gas that has a pressure. */
void hex_add_pressed_gas(hex_vertices *to, const hex_padded_chunk *padded);

#endif
