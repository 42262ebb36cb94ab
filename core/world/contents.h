/* Which names a world's cells have, and whether a chunk or a cell is one that a world can hold. */
#ifndef HEX_WORLD_CONTENTS_H
#define HEX_WORLD_CONTENTS_H

#include "world/world.h"

/* By id. All zero is empty. */
typedef struct hex_id_set {
    bool blocks[HEX_NO_BLOCK + 1], impurities[HEX_MAX_IMPURITIES + 1];
} hex_id_set;

void hex_add_ids_of_chunk(hex_id_set *ids, const hex_chunk *chunk);
/* Those of every cell, and of what agents carry. */
void hex_add_ids_of_world(hex_id_set *ids, const hex_world *world);

/* Any bytes may be in it. Each plane must be in its range, each id must have a name, and the cells past the world's
 * edge, and no others, must be the outside, with 0 in the planes that do not travel. */
bool hex_check_chunk(const hex_registry *registry, const hex_grid *grid, int32_t index, const hex_chunk *chunk,
                     hex_error *error);
/* A copy of a chunk that fails that, with fresh air, or the outside, in the place of each cell that is at fault. */
hex_packed *hex_clear_spoilt_cells(const hex_registry *registry, const hex_grid *grid, int32_t index,
                                   const hex_chunk *chunk);
/* The same for one cell inside the world. */
bool hex_check_cell(const hex_registry *registry, hex_cell cell, hex_error *error);

#endif
