/* The arrows of the wind mode. */
#ifndef HEX_VIEWER_MESH_WIND_ARROWS_H
#define HEX_VIEWER_MESH_WIND_ARROWS_H

#include "mesh/padded_chunk.h"
#include "mesh/prism_faces.h"

/* Whether the chunk may have any: it has gas, and lies by the cutting plane or by something that is no gas. */
bool hex_may_have_arrows(const hex_replica *replica, const hex_cut *cut, int32_t chunk);

/* They lie over the ground and round what stands on it; with a cut, they fill its plane instead. */
void hex_add_wind_arrows(hex_vertices *to, const hex_padded_chunk *padded);

#endif
