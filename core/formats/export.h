/* Writes a world for other programs. Each writer streams, and stops early once its file has an error. */
#ifndef HEX_FORMATS_EXPORT_H
#define HEX_FORMATS_EXPORT_H

#include <stdio.h>

#include "grid/cell_fields.h"
#include "world/world.h"

/* False, with nothing written, if the world is too large for a file that could be read back. */
bool hex_export_vox(hex_world *world, FILE *file, hex_error *error);

/* `materials` is the name of the file that hex_export_mtl writes. */
void hex_export_obj(const hex_world *world, const char *materials, FILE *file);
void hex_export_mtl(hex_world *world, FILE *file);

/* Gives a cell's stress as a rule would be told it. */
typedef struct hex_stress_reader {
    int (*read)(void *context,
                hex_point at); /* if it is null, stress is as it is stored, and so not a liquid's depth */
    void *context;
} hex_stress_reader;

void hex_export_npy(const hex_world *world, hex_stress_reader stress, hex_field field, FILE *file);
/* For HEX_BLOCK_FIELD and HEX_IMPURITY_FIELD: a JSON object of each name and its id. */
void hex_export_ids(const hex_world *world, hex_field field, FILE *file);

/* Air for a place outside the world. */
static inline uint16_t hex_shown_block(const hex_world *world, hex_point at) {
    if (!hex_grid_holds(&world->grid, at)) return HEX_AIR;
    return hex_chunk_block(hex_world_chunk(world, hex_grid_chunk_of(&world->grid, at)), hex_wrapped_index(at));
}

/* The state by which a cell of this block looks, which is 0 for most. */
uint8_t hex_shown_state(const hex_world *world, hex_point at, uint16_t block);
/* By block: which of those its cells have, past 0. The caller frees it. */
typedef bool hex_state_set[UINT8_MAX + 1];
hex_state_set *hex_find_shown_states(const hex_world *world);

/* Whether a cell of the world is in a chunk of nothing but air. */
static inline bool hex_is_in_open_air(const hex_world *world, hex_point at) {
    return hex_world_only_block(world, hex_grid_chunk_of(&world->grid, at)) == HEX_AIR;
}

#endif
