/* Writes a world for other programs. Each writer streams, and stops early once its file has an error. */
#ifndef HEX_EXPORT_EXPORT_H
#define HEX_EXPORT_EXPORT_H

#include <stdio.h>

#include "tick/tick.h"
#include "world/field.h"

/* False, with nothing written, if the world is too large for a file that could be read back. */
bool hex_export_vox(hex_world *world, FILE *file, hex_error *error);

/* `materials` is the name of the file that hex_export_mtl writes. */
void hex_export_obj(const hex_world *world, const char *materials, FILE *file);
void hex_export_mtl(hex_world *world, FILE *file);

/* With no sim, stress is as it is stored, and so not a liquid's depth. */
void hex_export_npy(const hex_world *world, hex_sim *sim, hex_field field, FILE *file);
/* For HEX_BLOCK_FIELD and HEX_IMPURITY_FIELD: a JSON object of each name and its id. */
void hex_export_ids(const hex_world *world, hex_field field, FILE *file);

/* Air for a place outside the world. */
static inline uint16_t hex_shown_block(const hex_world *world, hex_point at) {
    if (!hex_grid_holds(&world->grid, at)) return HEX_AIR;
    return hex_chunk_block(hex_world_chunk(world, hex_grid_chunk_of(&world->grid, at)), hex_wrapped_index(at));
}

/* Whether a cell of the world is in a chunk of nothing but air. */
static inline bool hex_is_in_open_air(const hex_world *world, hex_point at) {
    return hex_world_only_block(world, hex_grid_chunk_of(&world->grid, at)) == HEX_AIR;
}

#endif
