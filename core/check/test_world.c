/* Lays a patch out, and copies it to and from the engine's world. */
#include "check/test_world.h"

#include <assert.h>
#include <sys/mman.h>

static size_t bytes_of(const hex_patch *patch) {
    return offsetof(hex_patch, cells) + (size_t)patch->count * sizeof *patch->cells;
}

void hex_patch_clear(hex_patch *patch, const hex_subject *subject, hex_point size) {
    const int32_t rims = 2 * HEX_MAX_REACH;
    patch->size = size;
    patch->row = (size.x + CHUNK_X - 1) / CHUNK_X * CHUNK_X + rims + 1;
    patch->layer = patch->row * (size.z + rims);
    patch->count = patch->layer * (size.y + rims);
    assert(patch->count <= HEX_PATCH_ROOM);
    const uint64_t outside = hex_fresh_bits(subject, HEX_OUTSIDE), air = hex_fresh_bits(subject, HEX_AIR);
    for (int32_t i = 0; i < patch->count; i++) patch->cells[i] = outside;
    FOR_PATCH (at, patch) patch->cells[hex_patch_index(patch, at)] = air;
}

void hex_patch_copy(hex_patch *to, const hex_patch *from) { memcpy(to, from, bytes_of(from)); }

void hex_patch_lock(hex_patch *patch, bool locked) {
    mprotect(patch, bytes_of(patch), locked ? PROT_READ : PROT_READ | PROT_WRITE);
}

void hex_patch_params(const hex_patch *patch, const hex_bound_rule *rule, int32_t *params) {
    for (uint32_t i = 0; i < rule->param_count; i++) params[i] = patch->varied[i] ? patch->params[i] : rule->params[i];
}

hex_bound_rule hex_patch_rule(const hex_patch *patch, const hex_bound_rule *rule) {
    hex_bound_rule copy = *rule;
    copy.blocks = hex_copy(rule->blocks, rule->block_count * sizeof *rule->blocks);
    copy.params = hex_new(rule->param_count, sizeof *rule->params);
    hex_patch_params(patch, rule, copy.params);
    copy.chance = HEX_ONE;
    copy.every = 1;
    return copy;
}

hex_world *hex_patch_world(const hex_patch *patch, const hex_subject *subject) {
    hex_grid grid;
    hex_grid_init(&grid, patch->size);
    return hex_world_create(&grid, patch->seed, hex_registry_copy(subject->registry));
}

void hex_patch_store(const hex_patch *patch, hex_world *world) {
    FOR_PATCH (at, patch)
        hex_chunk_set(hex_world_open_chunk(world, hex_grid_chunk_of(&world->grid, at)), hex_wrapped_index(at),
                      patch->cells[hex_patch_index(patch, at)]);
    for (int32_t chunk = 0; chunk < world->grid.count; chunk++) hex_world_note_edit(world, chunk, 0);
    world->tick = patch->tick;
}

void hex_patch_fetch(hex_patch *patch, const hex_world *world) {
    FOR_PATCH (at, patch) patch->cells[hex_patch_index(patch, at)] = hex_cell_bits(hex_world_get(world, at));
    patch->tick = world->tick;
}
