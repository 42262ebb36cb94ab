/* Levelling in random caves and floods: where it ends, and which worlds it gives. */
#include "plain_components.h"
#include "random_caves.h"

typedef struct totals {
    int64_t energy, weight, ink;
} totals;

static totals totals_of(const hex_world *world) {
    totals sum = {0};
    FOR_CELLS (at, world->grid.size) {
        sum.energy += (int64_t)weight_at(world, at) * at.y;
        sum.weight += weight_at(world, at);
        sum.ink += hex_world_get(world, at).ratio;
    }
    return sum;
}

TEST(weight_only_sinks_until_no_ring_pays) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        hex_world *world = random_caves(seed);
        hex_sim *sim = start_liquids(world, &plain_engine);
        assert_true(has_ring_that_pays(world));
        for (totals before = totals_of(world), after; !hex_sim_at_rest(sim); before = after) {
            assert_true(run_ticks(sim, world->tick < 20 ? 1 : 50, true) && world->tick < 20000);
            after = totals_of(world);
            assert_true(after.energy <= before.energy && after.weight == before.weight && after.ink == before.ink);
        }
        if (has_ring_that_pays(world)) fail_msg("seed %d rests too soon, at tick %d", (int)seed, (int)world->tick);
        hex_sim_destroy(sim);
        hex_world_destroy(world);
    }
}

/* A wall of water that breaks over rubble and pools of oil, wide enough for the threads to share its one link. */
static hex_world *random_flood(uint64_t seed) {
    uint64_t sequence = seed;
    hex_world *world = world_with_liquids((hex_point){130, 35, 130}, seed);
    for (int i = 0; i < 60; i++) paint_box(world, &sequence, (hex_point){40, 6, 20}, pick_fill(&sequence));
    FOR_CELLS (at, ((hex_point){34, 30, 130})) put(world, at, WATER);
    return world;
}

/* Every third world is slowed in part by [focus]. */
static uint64_t hash_after_levelling(hex_world *world, const hex_engine *engine, uint64_t ticks) {
    const hex_rings rings = {.enabled = world->seed % 3 == 2, .radius = 1, .width = 1, .slowdown = 2, .slowest = 4};
    hex_world_focus(world, &rings, &(hex_points){&(hex_point){3, 3, 3}, 1, 1});
    hex_sim *sim = start_liquids(world, engine);
    while (world->tick < ticks) {
        disturb(world);
        assert_true(run_ticks(sim, 1, false));
    }
    const uint64_t hash = hash_of(world);
    hex_sim_destroy(sim);
    hex_world_destroy(world);
    return hash;
}

/* Which cells trade is part of a world's result, and there is no plain version of it to compare with. */
TEST(levelling_gives_the_known_worlds_on_every_engine) {
    static const uint64_t caves[] = {0xac11ecf1ab1588f2, 0xf8fce76d9572298f, 0x985d79638189ded1,
                                     0x85e241716d27f40e, 0xd05cce5f8c9852a9, 0x424b3c3fd604c2f5};
    static const uint64_t floods[] = {0x5a7b346096cac298, 0x8949530e89bc03ed, 0x13abcd3a0a186f41};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const hex_engine engine = {.threads = 3 - (int32_t)seed / 2, .simd = (hex_simd)((seed + 1) % 3), .sleep = true};
        assert_int_equal(hash_after_levelling(random_caves(seed), &engine, 40), caves[seed]);
        if (seed < HEX_COUNT(floods))
            assert_int_equal(hash_after_levelling(random_flood(seed), &engine, 16), floods[seed]);
    }
}

TEST_MAIN(cmocka_unit_test(weight_only_sinks_until_no_ring_pays),
          cmocka_unit_test(levelling_gives_the_known_worlds_on_every_engine))
