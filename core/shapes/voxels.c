/* A counting sort of voxels by chunk. It keeps their order, so the later of two in one cell wins. */
#include "shapes/voxels.h"

/* Without items it counts them, and with them it files each. `next` is by chunk. */
static void sweep(hex_voxels *voxels, const hex_vox_part *part, hex_point at, const hex_grid *grid, uint32_t *next) {
    for (size_t i = 0; i < part->count; i++) {
        const unsigned char *voxel = part->voxels + 4 * i;
        const hex_point own = hex_vox_cell(part, voxel), cell = {at.x + own.x, at.y + own.y, at.z + own.z};
        if (!voxel[3] || !hex_grid_holds(grid, (hex_point){cell.x, 0, cell.z})) continue;
        if (voxels->tops) {
            int32_t *top = &voxels->tops[cell.z * grid->size.x + cell.x];
            *top = HEX_MAX(*top, cell.y + 1);
        }
        if (!hex_grid_holds(grid, cell)) continue;
        const uint32_t place = next[hex_grid_chunk_of(grid, cell)]++;
        if (voxels->items) voxels->items[place] = (uint32_t)hex_wrapped_index(cell) << 8 | voxel[3];
    }
}

hex_voxels *hex_voxels_create(const hex_vox *vox, hex_point at, const hex_grid *grid, bool find_tops) {
    hex_voxels *voxels = hex_new(1, sizeof *voxels);
    uint32_t *starts = voxels->starts = hex_new((size_t)grid->count + 2, sizeof *starts);
    /* Counted two places on, so that filing, one place on, leaves each start where it belongs. */
    for (size_t i = 0; i < vox->parts.count; i++) sweep(voxels, &vox->parts.items[i], at, grid, starts + 2);
    for (int32_t chunk = 0; chunk < grid->count; chunk++) starts[chunk + 2] += starts[chunk + 1];
    voxels->items = hex_new((size_t)starts[grid->count + 1] + 1, sizeof *voxels->items);
    if (find_tops) voxels->tops = hex_new((size_t)grid->size.x * (size_t)grid->size.z, sizeof *voxels->tops);
    for (size_t i = 0; i < vox->parts.count; i++) sweep(voxels, &vox->parts.items[i], at, grid, starts + 1);
    return voxels;
}

void hex_voxels_destroy(hex_voxels *voxels) {
    if (!voxels) return;
    free(voxels->starts);
    free(voxels->items);
    free(voxels->tops);
    free(voxels);
}

bool hex_voxels_unpack(const hex_voxels *voxels, int32_t chunk, uint8_t colors[CHUNK_CELLS]) {
    if (voxels->starts[chunk] == voxels->starts[chunk + 1]) return false;
    memset(colors, 0, CHUNK_CELLS);
    for (uint32_t i = voxels->starts[chunk]; i < voxels->starts[chunk + 1]; i++)
        colors[voxels->items[i] >> 8] = (uint8_t)voxels->items[i];
    return true;
}
