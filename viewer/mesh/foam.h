/* Where a liquid foams. */
#ifndef HEX_VIEWER_MESH_FOAM_H
#define HEX_VIEWER_MESH_FOAM_H

#include "mesh/padded_chunk.h"

enum { HEX_MOST_FOAM = 15 };

/* Gives each corner of a cell its foam. Cells that share a corner agree on it, so foam lies in patches. */
void hex_foam_at(const hex_padded_chunk *padded, hex_point at, uint8_t corners[HEX_SIDES]);

#endif
