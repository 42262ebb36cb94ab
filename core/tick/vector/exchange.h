/* What resolving and committing share. */
#ifndef HEX_TICK_VECTOR_EXCHANGE_H
#define HEX_TICK_VECTOR_EXCHANGE_H

#include "tick/vector/passes.h"

/* With this many, a layer is resolved whole, in straight code. */
enum { NEARLY_ALL_PAIRS = 6 };

/* Asks for one layer's share of what the next visit reads from the chunks around it. */
HEX_INLINE void prefetch_halo(const hex_plane_prefetch *soon, int y) {
    __builtin_prefetch(soon->after + hex_cell_index(0, y, 0), 0, 2);
    __builtin_prefetch(soon->above + hex_cell_index(0, 0, y), 0, 2);
    __builtin_prefetch(soon->below + hex_cell_index(0, CHUNK_Y - 1, y), 0, 2);
    __builtin_prefetch(&soon->mask->rows[y * CHUNK_Z], 0, 2);
}

#endif
