/* A tick with few writes leaves what the vector passes would: the cells, and also what is dirty and what wakes. */
#include "random_worlds.h"

/* Frees the worlds, which must be alike. Returns how many calls were committed. */
static uint64_t compare(hex_world *worlds[2], hex_rules rules[2], int ticks) {
    hex_sim *sims[2];
    for (int i = 0; i < 2; i++) {
        const hex_engine engine = {
            .threads = 1, .simd = HEX_SIMD_AVX2, .sleep = true, .row_kernels = true, .all_in_vectors = i};
        hex_sim_set_rules(sims[i] = hex_sim_create(worlds[i], &engine), &rules[i]);
    }
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = 0; i < 2; i++) {
            int32_t chunk = 0;
            for (unsigned reasons = 0; hex_dirty_take(&worlds[i]->dirty, &chunk, &reasons);) continue;
            assert_true(run_ticks(sims[i], 1, false));
        }
        assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
        assert_memory_equal(worlds[0]->dirty.reasons, worlds[1]->dirty.reasons, (size_t)worlds[0]->grid.count);
        assert_int_equal(hex_sim_awake_chunks(sims[0]), hex_sim_awake_chunks(sims[1]));
        assert_int_equal(hex_sim_cost(sims[0], NULL).calls, hex_sim_cost(sims[1], NULL).calls);
        assert_int_equal(hex_sim_commits(sims[0]), hex_sim_commits(sims[1]));
    }
    const uint64_t commits = hex_sim_commits(sims[0]);
    for (int i = 0; i < 2; i++) {
        hex_sim_destroy(sims[i]);
        hex_world_destroy(worlds[i]);
    }
    return commits;
}

TEST(random_rules_dirty_and_wake_the_same) {
    const rule_kit kit = load_rule_kit();
    uint64_t commits = 0;
    for (uint64_t seed = 0; seed < 80; seed += 2)
        commits += compare((hex_world *[]){random_world(seed), random_world(seed)},
                           (hex_rules[]){random_rules(&kit, seed), random_rules(&kit, seed)}, 10);
    assert_true(commits > 1000);
    release_rule_kit(&kit);
}

/* Few enough that nothing else near a change wakes or is dirty. A swap of two drops changes only their directions. */
static hex_world *drops_on_a_corner(uint64_t seed) {
    uint64_t sequence = seed;
    hex_world *world = test_world((hex_point){64, 32, 32}, seed);
    for (int i = 0; i < 24; i++) {
        const hex_point at = pick_point(&sequence, (hex_point){4, 4, 4});
        put(world, (hex_point){29 + at.x, 13 + at.y, 13 + at.z}, i % 2 ? WATER : MOSS);
    }
    return world;
}

static void wander(hex_site *site) {
    const int direction = hex_random(site, 16);
    if (direction && direction <= HEX_TO_DOWN) hex_swap(site, hex_toward(direction));
}

/* With a rule for air, the count of calls tells how many cells were stale. */
static void stand_still(hex_site *site) { hex_halt(site); }

TEST(lone_swaps_come_to_the_same) {
    uint64_t commits = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        hex_rules rules[2] = {0};
        for (int i = 0; i < 2; i++) {
            add_rule(&rules[i], WATER, wander);
            add_rule(&rules[i], HEX_AIR, stand_still);
        }
        commits += compare((hex_world *[]){drops_on_a_corner(seed), drops_on_a_corner(seed)}, rules, 20);
    }
    assert_true(commits > 500);
}

TEST_MAIN(cmocka_unit_test(random_rules_dirty_and_wake_the_same), cmocka_unit_test(lone_swaps_come_to_the_same))
