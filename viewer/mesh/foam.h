/* Where a liquid foams. */
#ifndef HEX_VIEWER_MESH_FOAM_H
#define HEX_VIEWER_MESH_FOAM_H

#include "mesh/padded_chunk.h"
#include "model/liquid_surface.h"

enum { HEX_MOST_FOAM = 15 };

/* Gives each corner of a cell its foam. Cells that share a corner agree on it, so foam lies in patches. */
void hex_foam_at(const hex_padded_chunk *padded, hex_point at, uint8_t corners[HEX_SIDES]);

/* At a corner of a true surface. */
uint8_t hex_surface_foam(const hex_surface_corner *corner);

#endif
