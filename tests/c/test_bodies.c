/* Bodies, stress and levelling in random caves, against a plain flood fill. */
#include "support.h"

/* Gauges are a solid that shows its neighbours' stress in its state, and sleeps in between. */
enum { OIL = 50, BRINE = 600, GAUGE = 51, MIST = 52 };

typedef struct survey {
    const hex_world *world;
    int32_t *bodies; /* by cell; -1 for a solid */
    HEX_ARRAY(int32_t) tops;
} survey;

static void ooze(hex_site *site) { hex_ooze(site, 1); }

static void show_stress(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    int shown = hex_stress(site, HEX_UP) + hex_stress(site, hex_side(0));
    if (here.state == shown) return;
    here.state = (uint8_t)shown;
    hex_set(site, HEX_HERE, here);
}

static hex_sim *start(hex_world *world, const hex_engine *engine) {
    hex_sim *sim = hex_sim_create(world, engine);
    hex_rules rules = {0};
    add_rule(&rules, WATER, ooze)->levels = true;
    add_rule(&rules, OIL, ooze)->levels = true;
    add_rule(&rules, BRINE, ooze)->levels = true;
    add_rule(&rules, GAUGE, show_stress);
    hex_sim_set_rules(sim, &rules);
    return sim;
}

static void paint_box(hex_world *world, uint64_t *sequence, hex_point most, int block) {
    hex_point from = pick_point(sequence, world->grid.size), size = pick_point(sequence, most);
    FOR_CELLS (step, ((hex_point){size.x + 1, size.y + 1, size.z + 1})) {
        hex_point at = {from.x + step.x, from.y + step.y, from.z + step.z};
        hex_cell cell = fresh(world, block);
        cell.impurity = block == WATER && size.x % 2;
        cell.ratio = cell.impurity;
        if (hex_grid_holds(&world->grid, at)) hex_world_set(world, at, cell);
    }
}

static int pick_fill(uint64_t *sequence) {
    static const int blocks[] = {STONE, STONE,   STONE,   STONE, STONE, WATER, WATER,
                                 WATER, HEX_AIR, HEX_AIR, OIL,   BRINE, GAUGE, MIST};
    return blocks[pick(sequence, HEX_COUNT(blocks))];
}

static hex_world *world_with_liquids(hex_point size, uint64_t seed) {
    static const hex_block blocks[] = {{.name = "oil", .id = OIL, .phase = HEX_LIQUID, .density = 800},
                                       {.name = "brine", .id = BRINE, .phase = HEX_LIQUID, .density = 1300},
                                       {.name = "gauge", .id = GAUGE},
                                       {.name = "mist", .id = MIST, .phase = HEX_GAS}};
    hex_world *world = test_world(size, seed);
    hex_error error;
    int32_t id = 0;
    for (size_t i = 0; i < HEX_COUNT(blocks); i++)
        assert_true(hex_registry_define_block(world->registry, &blocks[i], &id, &error));
    return world;
}

/* Odd seeds give froth, and even ones halls and pipes. All lie across the borders of chunks. */
static hex_world *random_caves(uint64_t seed) {
    uint64_t sequence = seed;
    hex_point size = seed % 2 ? (hex_point){35, 18, 18} : (hex_point){67, 20, 35};
    hex_world *world = world_with_liquids(size, seed);
    FOR_CELLS (at, size) put(world, at, seed % 2 && pick(&sequence, 4) ? pick_fill(&sequence) : STONE);
    for (int i = 0; seed % 2 == 0 && i < 300; i++) {
        const hex_point shapes[] = {{40, 2, 2}, {2, 16, 2}, {2, 2, 24}, {10, 6, 8}};
        paint_box(world, &sequence, shapes[i % 4], pick_fill(&sequence));
    }
    return world;
}

static int weight_at(const hex_world *world, hex_point at) {
    const hex_properties *block = &world->registry->blocks[block_at(world, at)].properties;
    return block->phase == HEX_SOLID ? -1 : block->phase == HEX_GAS ? 0 : block->density;
}

static int32_t *body_at(const survey *found, hex_point at) {
    hex_point size = found->world->grid.size;
    return &found->bodies[(at.y * size.z + at.z) * size.x + at.x];
}

static void flood(survey *found, hex_point start_at) {
    hex_points waiting = {0};
    const int32_t body = *body_at(found, start_at) = (int32_t)found->tops.count,
                  weight = weight_at(found->world, start_at);
    *HEX_PUSH(found->tops) = 0;
    for (*HEX_PUSH(waiting) = start_at; waiting.count;) {
        hex_point at = waiting.items[--waiting.count];
        found->tops.items[body] = HEX_MAX(found->tops.items[body], at.y);
        HEX_FOR_WAYS (way, HEX_ANY_WAY) {
            hex_point next = hex_point_plus(at, hex_toward(way));
            if (weight_at(found->world, next) != weight || *body_at(found, next) >= 0) continue;
            *body_at(found, next) = body;
            *HEX_PUSH(waiting) = next;
        }
    }
    free(waiting.items);
}

static survey survey_of(const hex_world *world) {
    hex_point size = world->grid.size;
    size_t bytes = (size_t)size.x * size.y * size.z * sizeof(int32_t);
    survey found = {.world = world, .bodies = memset(hex_new(bytes, 1), -1, bytes)};
    FOR_CELLS (at, size)
        if (weight_at(world, at) >= 0 && *body_at(&found, at) < 0) flood(&found, at);
    return found;
}

static void assert_stress_is_depth(hex_sim *sim, const hex_world *world) {
    survey found = survey_of(world);
    FOR_CELLS (at, world->grid.size) {
        int depth = found.tops.items && weight_at(world, at) > 0 ? found.tops.items[*body_at(&found, at)] - at.y : 0;
        if (hex_sim_stress(sim, at) != depth)
            fail_msg("seed %d, tick %d: (%d, %d, %d) has stress %d, not %d", (int)world->seed, (int)world->tick, at.x,
                     at.y, at.z, hex_sim_stress(sim, at), depth);
    }
    free(found.bodies);
    free(found.tops.items);
}

/* Plain Bellman-Ford over every pair of cells that touch. */
static bool has_ring_that_pays(const hex_world *world) {
    survey found = survey_of(world);
    int64_t *distances = hex_new(found.tops.count, sizeof *distances);
    bool nearer = true;
    for (int round = 0; nearer && round < 200; round++) {
        nearer = false;
        FOR_CELLS (at, world->grid.size)
            HEX_FOR_WAYS (way, weight_at(world, at) < 0 ? 0 : HEX_ANY_WAY) {
                hex_point taken = hex_point_plus(at, hex_toward(way));
                int lead = weight_at(world, at) - weight_at(world, taken);
                if (weight_at(world, taken) < 0 || lead == 0 || way == (lead > 0 ? HEX_TO_DOWN : HEX_TO_UP)) continue;
                int64_t distance = distances[*body_at(&found, at)] + (int64_t)lead * taken.y;
                int64_t *known = &distances[*body_at(&found, taken)];
                nearer |= distance < *known;
                *known = HEX_MIN(*known, distance);
            }
    }
    free(distances);
    free(found.bodies);
    free(found.tops.items);
    return nearer;
}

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

#if defined(__SANITIZE_THREAD__)
enum { SEEDS = 1 };
#elif defined(__SANITIZE_ADDRESS__)
enum { SEEDS = 2 };
#else
enum { SEEDS = 6 };
#endif

static void disturb(hex_world *world) {
    uint64_t sequence = world->seed * 1000 + world->tick;
    if (world->tick % 4 == 3) paint_box(world, &sequence, (hex_point){12, 12, 12}, pick_fill(&sequence));
}

TEST(stress_is_depth_as_bodies_merge_and_split) {
    const hex_engine engine = {.threads = 3, .simd = HEX_SIMD_AUTO, .sleep = true};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        hex_world *world = random_caves(seed);
        hex_sim *sim = start(world, &engine);
        hex_fault fault;
        while (world->tick < 30) {
            disturb(world);
            assert_stress_is_depth(sim, world);
            assert_true(hex_sim_run(sim, 1, false, &fault));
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
        hex_sim *sim = start(world, &engine);
        hex_fault fault;
        while (world->tick < 120) {
            if (world->tick < 20) disturb(world), disturb(twin);
            hex_sim *fresh_sim = start(twin, &plain_engine);
            assert_int_equal(hex_sim_at_rest(sim), hex_sim_at_rest(fresh_sim));
            assert_true(hex_sim_run(sim, 1, false, &fault) && hex_sim_run(fresh_sim, 1, false, &fault));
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
    hex_sim *sim = start(world, &(hex_engine){.threads = 1, .simd = HEX_SIMD_AUTO, .sleep = true});
    hex_fault fault;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        assert_true(hex_sim_run(sim, 3, false, &fault));
        hex_world_destroy(world);
        hex_sim_restart(sim, world = puddles(seed));
        hex_world *twin = puddles(seed);
        hex_sim *twin_sim = start(twin, &plain_engine);
        for (uint64_t sequence = ~seed; world->tick < 60;) {
            for (int i = pick(&sequence, 4); i > 0; i--) {
                const hex_point at = pick_point(&sequence, (hex_point){32, 4, 32});
                const hex_cell cell = fresh(world, (int[]){HEX_AIR, WATER, STONE, GAUGE}[pick(&sequence, 4)]);
                hex_sim_set_cell(sim, at, cell);
                hex_world_set(twin, at, cell);
                assert_int_equal(hex_sim_stress(sim, at), hex_sim_stress(twin_sim, at));
            }
            assert_true(hex_sim_run(sim, 1, false, &fault) && hex_sim_run(twin_sim, 1, false, &fault));
            if (hash_of(world) != hash_of(twin)) fail_msg("seed %d differs at tick %d", (int)seed, (int)world->tick);
        }
        assert_true(hex_sim_run(sim, 20000, true, &fault) && hex_sim_at_rest(sim));
        assert_false(has_ring_that_pays(world));
        hex_sim_restart(sim, twin);
        hex_sim_destroy(twin_sim);
        hex_world_destroy(world);
        world = twin;
    }
    hex_sim_destroy(sim);
    hex_world_destroy(world);
}

TEST(weight_only_sinks_until_no_ring_pays) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        hex_world *world = random_caves(seed);
        hex_sim *sim = start(world, &plain_engine);
        hex_fault fault;
        assert_true(has_ring_that_pays(world));
        for (totals before = totals_of(world), after; !hex_sim_at_rest(sim); before = after) {
            assert_true(hex_sim_run(sim, world->tick < 20 ? 1 : 50, true, &fault) && world->tick < 20000);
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
    hex_sim *sim = start(world, engine);
    for (hex_fault fault; world->tick < ticks;) {
        disturb(world);
        assert_true(hex_sim_run(sim, 1, false, &fault));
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

TEST_MAIN(cmocka_unit_test(levelling_gives_the_known_worlds_on_every_engine),
          cmocka_unit_test(stress_is_depth_as_bodies_merge_and_split),
          cmocka_unit_test(what_the_fields_remember_changes_nothing),
          cmocka_unit_test(a_restart_and_single_cells_leave_nothing_stale),
          cmocka_unit_test(weight_only_sinks_until_no_ring_pays))
