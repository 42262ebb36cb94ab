/* Creates the world, and reads and edits single cells. */
#include "world/world.h"

#include "base/memory.h"
#include "grid/masked_fill.h"
#include "world/census.h"

static void wall_off_overhang(hex_world *world, int32_t index) {
    hex_point origin = hex_grid_origin(&world->grid, index), size = world->grid.size;
    hex_point inside = {size.x - origin.x, size.y - origin.y, size.z - origin.z};
    if (inside.x >= CHUNK_X && inside.y >= CHUNK_Y && inside.z >= CHUNK_Z) return;
    hex_mask past;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const hex_point at = hex_cell_place(row * CHUNK_X);
        const int within = at.y < inside.y && at.z < inside.z ? HEX_MIN(inside.x, CHUNK_X) : 0;
        past.rows[row] = (uint32_t)(UINT64_MAX << within);
    }
    hex_masked_fill(hex_world_open_chunk(world, index), &past, hex_chunk_get(&world->outside, 0), 0, &(hex_mask){0});
}

void hex_world_clear_chunk(hex_world *world, int32_t index) {
    hex_chunk *chunk =
        hex_world_state(world, index) == HEX_BARE ? &world->chunks[index] : hex_world_open_chunk(world, index);
    hex_chunk_fill(chunk, world->registry->blocks[HEX_AIR].properties.fresh_);
    wall_off_overhang(world, index);
}

hex_world *hex_world_create_blank(const hex_grid *grid, uint64_t seed, hex_registry *registry) {
    hex_world *world = hex_new(1, sizeof *world);
    world->grid = *grid;
    world->seed = seed;
    world->registry = registry;
    world->chunks = hex_new((size_t)grid->count, sizeof *world->chunks);
    world->packing = hex_new(1, sizeof *world->packing);
    hex_packing_init(world->packing, grid->count);
    world->threads = 1;
    world->versions = hex_new((size_t)grid->count, sizeof *world->versions);
    hex_dirty_init(&world->dirty, grid->count);
    hex_dirty_init(&world->edited, grid->count);
    hex_dirty_init(&world->untallied, grid->count);
    hex_chunk_fill(&world->outside, registry->blocks[HEX_OUTSIDE].properties.fresh_);
    return world;
}

hex_world *hex_world_create(const hex_grid *grid, uint64_t seed, hex_registry *registry) {
    hex_world *world = hex_world_create_blank(grid, seed, registry);
    for (int32_t index = 0; index < grid->count; index++) hex_world_clear_chunk(world, index);
    return world;
}

void hex_world_destroy(hex_world *world) {
    if (!world) return;
    for (int32_t index = 0; index < world->grid.count; index++) hex_chunk_fill(&world->chunks[index], 0);
    hex_packing_finish(world->packing, world->grid.count);
    hex_forget_census(world);
    hex_dirty_finish(&world->untallied);
    hex_dirty_finish(&world->watched);
    hex_dirty_finish(&world->dirty);
    hex_dirty_finish(&world->edited);
    hex_registry_destroy(world->registry);
    hex_focus_finish(&world->focus);
    free(world->agents.items);
    free(world->packing);
    free(world->versions);
    free(world->chunks);
    free(world);
}

void hex_world_succeed(hex_world *world, const hex_world *old) {
    world->last_version += old->last_version;
    for (int32_t index = 0; index < world->grid.count; index++) hex_world_note_change(world, index, 0);
}

int32_t hex_world_only_block(const hex_world *world, int32_t index) {
    const int low = hex_world_only_byte(world, index, HEX_PLANE_BLOCK),
              high = hex_world_only_byte(world, index, HEX_PLANE_BLOCK_HIGH);
    return low < 0 || high < 0 ? -1 : low | high << 8;
}

void hex_world_set(hex_world *world, hex_point at, hex_cell cell) {
    int32_t chunk = hex_grid_chunk_of(&world->grid, at);
    int index = hex_wrapped_index(at);
    hex_chunk *cells = hex_world_open_chunk(world, chunk);
    hex_mask new_block = {0};
    new_block.rows[index / CHUNK_X] = (uint32_t)(hex_chunk_block(cells, index) != cell.block) << index % CHUNK_X;
    hex_chunk_set(cells, index, hex_cell_bits(cell));
    hex_world_note_edit(world, chunk, hex_mask_spill(&new_block, 1));
}

void hex_world_focus(hex_world *world, const hex_rings *rings, const hex_points *observers) {
    hex_focus_finish(&world->focus);
    hex_focus_init(&world->focus, rings, observers);
    hex_focus_follow(&world->focus, &world->agents);
}

void hex_world_note_change(hex_world *world, int32_t chunk, uint32_t borders) {
    if (world->tallies) hex_dirty_mark(&world->untallied, chunk, HEX_DIRTY_CELLS);
    if (world->watched.reasons) hex_dirty_mark(&world->watched, chunk, HEX_DIRTY_CELLS);
    world->versions[chunk] = ++world->last_version;
    hex_dirty_mark(&world->dirty, chunk, HEX_DIRTY_CELLS);
    borders &= ~(1U << AROUND_SELF);
    if (!borders) return;
    int32_t around[AROUND];
    hex_grid_around(&world->grid, chunk, around);
    FOR_BITS (which, borders)
        if (around[which] >= 0) hex_dirty_mark(&world->dirty, around[which], HEX_DIRTY_BORDER);
}

void hex_world_note_edit(hex_world *world, int32_t chunk, uint32_t borders) {
    hex_world_note_change(world, chunk, borders);
    hex_dirty_mark(&world->edited, chunk, HEX_DIRTY_CELLS);
}
