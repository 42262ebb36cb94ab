/* Builds small worlds and rules for the tests. */
#include "support.h"

#include "base/file.h"
#include "base/mix.h"
#include "tick/state.h"
#include "world/census.h"

const hex_engine plain_engine = {.threads = 1, .simd = HEX_SIMD_AUTO, .sleep = true, .row_kernels = true};

hex_world *test_world(hex_point size, uint64_t seed) {
    static const hex_block blocks[] = {{.name = "stone", .id = STONE},
                                       {.name = "water", .id = WATER, .phase = HEX_LIQUID},
                                       {.name = "moss", .id = MOSS, .heat = 30, .state = 5},
                                       {.name = "far", .id = FAR}};
    hex_registry *registry = hex_registry_create();
    hex_error error;
    hex_grid grid;
    int32_t id = 0;
    for (size_t i = 0; i < HEX_COUNT(blocks); i++)
        assert_true(hex_registry_define_block(registry, &blocks[i], &id, &error));
    assert_true(hex_registry_define_impurity(registry, &(hex_impurity){.name = "ink"}, &id, &error));
    assert_true(hex_registry_counter(registry, "first", &id, &error));
    assert_true(hex_registry_counter(registry, "second", &id, &error));
    assert_true(hex_grid_init(&grid, size));
    return hex_world_create(&grid, seed, registry);
}

hex_cell fresh(const hex_world *world, int block) {
    return hex_cell_from_bits(world->registry->blocks[block].properties.fresh_);
}

void put(hex_world *world, hex_point at, int block) { hex_world_set(world, at, fresh(world, block)); }

int block_at(const hex_world *world, hex_point at) { return hex_world_get(world, at).block; }

uint64_t hash_of(hex_world *world) {
    hex_census census;
    hex_take_census(world, &census);
    return census.hash;
}

bool run_ticks(hex_sim *sim, uint64_t ticks, bool until_rest) {
    hex_world *world = sim->world;
    for (const uint64_t end = world->tick + ticks; world->tick < end;) {
        const hex_outcome outcome = hex_sim_step(sim, &(hex_fault){0});
        if (outcome == HEX_FAULTED || (outcome == HEX_RESTED && until_rest)) return outcome == HEX_RESTED;
        world->tick += outcome == HEX_RESTED;
    }
    return true;
}

int pick(uint64_t *sequence, int count) {
    *sequence = hex_mix(*sequence, 0);
    return (int)(*sequence % (uint64_t)count);
}

hex_point pick_point(uint64_t *sequence, hex_point size) {
    int x = pick(sequence, size.x), y = pick(sequence, size.y);
    return (hex_point){x, y, pick(sequence, size.z)};
}

hex_bound_rule *add_rule(hex_rules *rules, int block, hex_execute *execute) {
    hex_bound_rule *rule = HEX_PUSH(*rules);
    *rule = (hex_bound_rule){.owner = {"test"},
                             .salt = rules->count,
                             .execute = execute,
                             .reach = 1,
                             .near = -1,
                             .chance = HEX_ONE,
                             .every = 1,
                             .blocks = hex_copy(&(uint16_t){(uint16_t)block}, sizeof(uint16_t)),
                             .block_count = 1};
    return rule;
}

hex_module *load_module_at(const char *file) {
    hex_image image;
    hex_error error;
    hex_module *module = hex_image_init(&image, file, &error) ? hex_module_load(file, &image, NULL, &error) : NULL;
    if (!module) fail_msg("%s: %s", file, error.text);
    hex_image_finish(&image);
    return module;
}

hex_module *load_module(const char *path) {
    char *file = hex_beside_program(path);
    hex_module *module = load_module_at(file);
    free(file);
    return module;
}
