/* Writes the world's cells as CSV, in (y, z, x) order. Names hold nothing that would need quotes. */
#include "cli/output/cells_csv.h"

static bool is_pure_air(const hex_chunk *chunk) {
    return hex_chunk_has_one_block(chunk) && hex_chunk_block(chunk, 0) == HEX_AIR &&
           !chunk->planes[HEX_PLANE_IMPURITY] && !chunk->fill[HEX_PLANE_IMPURITY];
}

static void write_run(const hex_scene *scene, hex_point at, FILE *file) {
    const hex_world *world = scene->world;
    const hex_chunk *chunk = hex_world_chunk(world, hex_grid_chunk_of(&world->grid, at));
    if (is_pure_air(chunk)) return;
    for (int32_t end = HEX_MIN(at.x + CHUNK_X, world->grid.size.x); at.x < end; at.x++) {
        hex_cell cell = hex_cell_from_bits(hex_chunk_get(chunk, hex_wrapped_index(at)));
        if (cell.block == HEX_AIR && !cell.impurity) continue;
        fprintf(file, "%d,%d,%d,%s,%s,%d,%d,%d,%d\n", at.x, at.y, at.z, world->registry->blocks[cell.block].name.text,
                world->registry->impurities[cell.impurity].name.text, cell.ratio, hex_sim_stress(scene->sim, at),
                cell.heat, cell.state);
    }
}

void hex_write_cells(const hex_scene *scene, FILE *file) {
    fputs("x,y,z,block,impurity,ratio,stress,heat,state\n", file);
    hex_point size = scene->world->grid.size;
    for (int32_t y = 0; y < size.y && !ferror(file); y++)
        for (int32_t z = 0; z < size.z; z++)
            for (int32_t x = 0; x < size.x; x += CHUNK_X) write_run(scene, (hex_point){x, y, z}, file);
}
