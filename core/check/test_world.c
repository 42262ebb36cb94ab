/* Lays out a test world's cells, and copies them to and from the engine's world. */
#include "check/test_world.h"

#include <assert.h>
#include <sys/mman.h>

static size_t bytes_of(const hex_test_world *test_world) {
    return offsetof(hex_test_world, cells) + (size_t)test_world->count * sizeof *test_world->cells;
}

void hex_test_world_clear(hex_test_world *test_world, const hex_subject *subject, hex_point size) {
    const int32_t rims = 2 * HEX_MAX_REACH;
    test_world->size = size;
    test_world->row = (size.x + CHUNK_X - 1) / CHUNK_X * CHUNK_X + rims + 1;
    test_world->layer = test_world->row * (size.z + rims);
    test_world->count = test_world->layer * (size.y + rims);
    assert(test_world->count <= HEX_TEST_WORLD_CAPACITY);
    const uint64_t outside = hex_fresh_bits(subject, HEX_OUTSIDE), air = hex_fresh_bits(subject, HEX_AIR);
    for (int32_t i = 0; i < test_world->count; i++) test_world->cells[i] = outside;
    FOR_TEST_WORLD(at, test_world) test_world->cells[hex_test_world_index(test_world, at)] = air;
}

void hex_test_world_copy(hex_test_world *to, const hex_test_world *from) { memcpy(to, from, bytes_of(from)); }

void hex_test_world_lock(hex_test_world *test_world, bool locked) {
    mprotect(test_world, bytes_of(test_world), locked ? PROT_READ : PROT_READ | PROT_WRITE);
}

void hex_test_world_params(const hex_test_world *test_world, const hex_bound_rule *rule, int32_t *params) {
    for (uint32_t i = 0; i < rule->param_count; i++)
        params[i] = test_world->varied[i] ? test_world->params[i] : rule->params[i];
}

hex_bound_rule hex_test_world_rule(const hex_test_world *test_world, const hex_bound_rule *rule) {
    hex_bound_rule copy = *rule;
    copy.blocks = hex_copy(rule->blocks, rule->block_count * sizeof *rule->blocks);
    copy.params = hex_new(rule->param_count, sizeof *rule->params);
    hex_test_world_params(test_world, rule, copy.params);
    copy.chance = HEX_ONE;
    copy.every = 1;
    return copy;
}

hex_world *hex_test_world_build(const hex_test_world *test_world, const hex_subject *subject) {
    hex_grid grid;
    hex_grid_init(&grid, test_world->size);
    return hex_world_create(&grid, test_world->seed, hex_registry_copy(subject->registry));
}

void hex_test_world_store(const hex_test_world *test_world, hex_world *world) {
    FOR_TEST_WORLD(at, test_world)
    hex_chunk_set(hex_world_open_chunk(world, hex_grid_chunk_of(&world->grid, at)), hex_wrapped_index(at),
                  test_world->cells[hex_test_world_index(test_world, at)]);
    for (int32_t chunk = 0; chunk < world->grid.count; chunk++) hex_world_note_edit(world, chunk, 0);
    world->tick = test_world->tick;
}

void hex_test_world_load(hex_test_world *test_world, const hex_world *world) {
    FOR_TEST_WORLD(at, test_world)
    test_world->cells[hex_test_world_index(test_world, at)] = hex_cell_bits(hex_world_get(world, at));
    test_world->tick = world->tick;
}
