/* A counting sort of voxels by chunk. It keeps their order, so the later of two in one cell wins. */
#include "shapes/voxels.h"

/* Without items it counts the voxel, and with them it files it. `next` is by chunk. */
static void file_voxel(hex_voxels *voxels, const hex_grid *grid, uint32_t *next, hex_point cell, uint64_t paint) {
    if (!hex_grid_holds(grid, (hex_point){cell.x, 0, cell.z})) return;
    if (voxels->tops) {
        int32_t *top = &voxels->tops[cell.z * grid->size.x + cell.x];
        *top = HEX_MAX(*top, cell.y + 1);
    }
    if (!hex_grid_holds(grid, cell)) return;
    const uint32_t place = next[hex_grid_chunk_of(grid, cell)]++;
    if (voxels->items) voxels->items[place] = (uint32_t)hex_wrapped_index(cell) << 8 | (uint8_t)paint;
    if (voxels->own) voxels->own[place] = paint;
}

/* One of the two is null. */
typedef struct voxel_source {
    const hex_vox *vox;
    hex_point at;
    const hex_cell_list *cells;
} voxel_source;

static void sweep(hex_voxels *voxels, const voxel_source *source, const hex_grid *grid, uint32_t *next) {
    const hex_point at = source->at;
    for (size_t i = 0; source->cells && i < source->cells->count; i++)
        file_voxel(voxels, grid, next, source->cells->items[i].at, hex_cell_bits(source->cells->items[i].cell));
    for (size_t k = 0; source->vox && k < source->vox->parts.count; k++) {
        const hex_vox_part *part = &source->vox->parts.items[k];
        for (size_t i = 0; i < part->count; i++) {
            const unsigned char *voxel = part->voxels + 4 * i;
            const hex_point own = hex_vox_cell(part, voxel);
            if (voxel[3])
                file_voxel(voxels, grid, next, (hex_point){at.x + own.x, at.y + own.y, at.z + own.z}, voxel[3]);
        }
    }
}

static hex_voxels *sort(const voxel_source *source, const hex_grid *grid, bool find_tops) {
    hex_voxels *voxels = hex_new(1, sizeof *voxels);
    uint32_t *starts = voxels->starts = hex_new((size_t)grid->count + 2, sizeof *starts);
    /* Counted two places on, so that filing, one place on, leaves each start where it belongs. */
    sweep(voxels, source, grid, starts + 2);
    for (int32_t chunk = 0; chunk < grid->count; chunk++) starts[chunk + 2] += starts[chunk + 1];
    voxels->items = hex_new((size_t)starts[grid->count + 1] + 1, sizeof *voxels->items);
    if (source->cells) voxels->own = hex_new((size_t)starts[grid->count + 1] + 1, sizeof *voxels->own);
    if (find_tops) voxels->tops = hex_new((size_t)grid->size.x * (size_t)grid->size.z, sizeof *voxels->tops);
    sweep(voxels, source, grid, starts + 1);
    return voxels;
}

hex_voxels *hex_voxels_create(const hex_vox *vox, hex_point at, const hex_grid *grid, bool find_tops) {
    return sort(&(voxel_source){.vox = vox, .at = at}, grid, find_tops);
}

hex_voxels *hex_voxels_of_cells(const hex_cell_list *cells, const hex_grid *grid, bool find_tops) {
    return sort(&(voxel_source){.cells = cells}, grid, find_tops);
}

void hex_voxels_destroy(hex_voxels *voxels) {
    if (!voxels) return;
    free(voxels->starts);
    free(voxels->items);
    free(voxels->own);
    free(voxels->tops);
    free(voxels);
}

bool hex_voxels_unpack(const hex_voxels *voxels, int32_t chunk, uint32_t items[CHUNK_CELLS]) {
    if (voxels->starts[chunk] == voxels->starts[chunk + 1]) return false;
    memset(items, 0, CHUNK_CELLS * sizeof *items);
    for (uint32_t i = voxels->starts[chunk]; i < voxels->starts[chunk + 1]; i++) items[voxels->items[i] >> 8] = i + 1;
    return true;
}
