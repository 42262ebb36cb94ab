/* Bodies and their stress stay true as random caves change. */
#include "plain_components.h"
#include "random_caves.h"

TEST(stress_is_depth_as_bodies_merge_and_split) {
    const hex_engine engine = {.threads = 3, .simd = HEX_SIMD_AUTO, .sleep = true};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        hex_world *world = random_caves(seed);
        hex_sim *sim = start_liquids(world, &engine);
        while (world->tick < 30) {
            disturb(world);
            assert_stress_is_depth(sim, world);
            assert_true(run_ticks(sim, 1, false));
        }
        hex_sim_destroy(sim);
        hex_world_destroy(world);
    }
}

/* One world keeps its labels and sleeps. Its twin is taken up afresh for each tick, as after a load. */
TEST(what_the_fields_remember_changes_nothing) {
    const hex_engine engine = {.threads = 3, .simd = HEX_SIMD_AUTO, .sleep = true};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        hex_world *world = random_caves(seed), *twin = random_caves(seed);
        hex_sim *sim = start_liquids(world, &engine);
        while (world->tick < 120) {
            if (world->tick < 20) disturb(world), disturb(twin);
            hex_sim *fresh_sim = start_liquids(twin, &plain_engine);
            assert_int_equal(hex_sim_at_rest(sim), hex_sim_at_rest(fresh_sim));
            assert_true(run_ticks(sim, 1, false) && run_ticks(fresh_sim, 1, false));
            hex_sim_destroy(fresh_sim);
            if (hash_of(world) != hash_of(twin)) fail_msg("seed %d differs at tick %d", (int)seed, (int)world->tick);
        }
        hex_sim_destroy(sim);
        hex_world_destroy(world);
        hex_world_destroy(twin);
    }
}

/* Rain on stony ground, in two chunks, with no other liquid. */
static hex_world *puddles(uint64_t seed) {
    uint64_t sequence = seed;
    hex_world *world = world_with_liquids((hex_point){32, 16, 32}, seed);
    FOR_CELLS (at, world->grid.size)
        if (pick(&sequence, 2 + 2 * at.y) == 0) put(world, at, pick(&sequence, 3) ? STONE : WATER);
    return world;
}

/* One sim serves every world. It hears of single cells, with stress asked between them; its twin's hears of chunks. */
TEST(a_restart_and_single_cells_leave_nothing_stale) {
    hex_world *world = puddles(SEEDS);
    hex_sim *sim = start_liquids(world, &(hex_engine){.threads = 1, .simd = HEX_SIMD_AUTO, .sleep = true});
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        assert_true(run_ticks(sim, 3, false));
        hex_world_destroy(world);
        hex_sim_restart(sim, world = puddles(seed));
        hex_world *twin = puddles(seed);
        hex_sim *twin_sim = start_liquids(twin, &plain_engine);
        for (uint64_t sequence = ~seed; world->tick < 60;) {
            for (int i = pick(&sequence, 4); i > 0; i--) {
                const hex_point at = pick_point(&sequence, (hex_point){32, 4, 32});
                const hex_cell cell = fresh(world, (int[]){HEX_AIR, WATER, STONE, GAUGE}[pick(&sequence, 4)]);
                hex_sim_set_cell(sim, at, cell);
                hex_world_set(twin, at, cell);
                assert_int_equal(hex_sim_stress(sim, at), hex_sim_stress(twin_sim, at));
            }
            assert_true(run_ticks(sim, 1, false) && run_ticks(twin_sim, 1, false));
            if (hash_of(world) != hash_of(twin)) fail_msg("seed %d differs at tick %d", (int)seed, (int)world->tick);
        }
        assert_true(run_ticks(sim, 20000, true) && hex_sim_at_rest(sim));
        assert_false(has_ring_that_pays(world));
        hex_sim_restart(sim, twin);
        hex_sim_destroy(twin_sim);
        hex_world_destroy(world);
        world = twin;
    }
    hex_sim_destroy(sim);
    hex_world_destroy(world);
}

TEST_MAIN(cmocka_unit_test(stress_is_depth_as_bodies_merge_and_split),
          cmocka_unit_test(what_the_fields_remember_changes_nothing),
          cmocka_unit_test(a_restart_and_single_cells_leave_nothing_stale))
