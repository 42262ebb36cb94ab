/* How a liquid is drawn where it moves, so that it looks like a stream and not like a heap of prisms. */
#ifndef HEX_VIEWER_MESH_FLOW_STREAKS_H
#define HEX_VIEWER_MESH_FLOW_STREAKS_H

#include "mesh/padded_chunk.h"
#include "mesh/prism_faces.h"

/* One quad, all at the middle of an airborne cell, which the shader spreads out to face the eye. */
void hex_add_streak(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, hex_vertex base);

/* Adds see-through faces for a cell that has `faces` of its own. Returns whether they stand in for those. */
bool hex_add_flow_streak(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, hex_vertex base,
                         unsigned faces, const uint8_t foam[HEX_SIDES]);

/* Lowers an open cell's surface toward the corners at which it steps down to more of the liquid; and if `near_flow`,
 * also toward those at which it ends. Its vertices are those from `first` on. */
void hex_slope_surface(hex_vertices *to, size_t first, const hex_padded_chunk *padded, hex_point at, bool near_flow);

#endif
