/* Gives many cells of a chunk one value, a travelling plane at a time. */
#ifndef HEX_GRID_MASKED_FILL_H
#define HEX_GRID_MASKED_FILL_H

#include "grid/chunk.h"

/* The bits in `kept` stay as they are. Adds the cells whose block changes to `new_blocks`. False if none changes in any
 * way. */
bool hex_masked_fill(hex_chunk *chunk, const hex_mask *cells, uint64_t paint, uint64_t kept, hex_mask *new_blocks);

#endif
