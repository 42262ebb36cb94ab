/* The voxels of a .vox file, or the cells of a list, that fall in a world, sorted by chunk for painting. */
#ifndef HEX_SHAPES_VOXELS_H
#define HEX_SHAPES_VOXELS_H

#include "formats/vox_read.h"
#include "grid/chunk.h"
#include "shapes/cell_list.h"

typedef struct hex_voxels {
    uint64_t cells[HEX_VOX_COLORS]; /* what each colour's index paints; the caller fills these in */
    uint32_t *starts;               /* where each chunk's items start, and then their end */
    uint32_t *items;                /* a cell's index in its chunk, times 256, plus its colour's */
    uint64_t *own;                  /* by item, what it paints in the place of its colour's; null for a model */
    int32_t *tops;                  /* by column of the world, x first: 1 + its highest voxel, or 0; may be null */
} hex_voxels;

/* `at` is where the lowest corner goes. */
hex_voxels *hex_voxels_create(const hex_vox *vox, hex_point at, const hex_grid *grid, bool find_tops);
hex_voxels *hex_voxels_of_cells(const hex_cell_list *cells, const hex_grid *grid, bool find_tops);
void hex_voxels_destroy(hex_voxels *voxels);

/* Gives each of a chunk's cells 1 + the number of its item, or 0. If it has none, it returns false and fills in
 * nothing. */
bool hex_voxels_unpack(const hex_voxels *voxels, int32_t chunk, uint32_t items[CHUNK_CELLS]);

static inline uint64_t hex_voxel_bits(const hex_voxels *voxels, uint32_t item) {
    return voxels->own ? voxels->own[item] : voxels->cells[(uint8_t)voxels->items[item]];
}

#endif
