/* On random worlds and random rules, the fast tick equals the plain stepper, under every [engine] setting. */
#include "../plugins/chaos.h"
#include "plain_stepper.h"
#include "support.h"

enum { TICKS = 10, SETTINGS = 3 * 2 * 2 * 2 };

typedef struct trial {
    uint64_t seed;
    const hex_descriptor *chaos, *narrow_chaos, *flow;
    int resting, sleeping; /* ticks seen at rest, and moving with some chunks asleep */
    uint64_t commits;
} trial;

static hex_engine engine_of(int setting) {
    return (hex_engine){.threads = setting & 1 ? 3 : 1,
                        .sleep = setting & 2,
                        .row_kernels = setting & 4,
                        .simd = setting / 8,
                        .all_in_vectors = __builtin_parity((unsigned)setting)};
}

static int pick_block(uint64_t *sequence, bool far) {
    static const int blocks[] = {STONE, WATER, MOSS, FAR};
    return blocks[pick(sequence, far ? 4 : 3)];
}

/* In these worlds no field moves, so that many come to rest. */
static bool is_inert(uint64_t seed) { return seed % 3 == 0; }

static int32_t pick_rate(uint64_t *sequence) {
    return pick(sequence, 2) ? pick(sequence, HEX_ONE) : HEX_ONE * (pick(sequence, 3) > 0);
}

static void pick_properties(uint64_t *sequence, hex_world *world) {
    static const int blocks[] = {HEX_AIR, STONE, WATER, MOSS, FAR};
    hex_registry *registry = world->registry;
    const bool inert = is_inert(world->seed);
    for (size_t i = 0; i < HEX_COUNT(blocks); i++) {
        hex_properties *block = &registry->blocks[blocks[i]].properties;
        block->conductivity = inert ? 0 : pick_rate(sequence);
        block->cooling = inert || pick(sequence, 2) ? 0 : pick_rate(sequence);
        block->holds_heat = !inert && pick(sequence, 10) == 0;
        block->density = pick(sequence, 3) * 1000;
        registry->blocks[blocks[i]].tags[0] = (pick(sequence, 6) - 1) * 256;
    }
    registry->impurities[1].spread = inert ? 0 : pick_rate(sequence);
    if (!inert)
        registry->impurities[2] = (hex_impurity_record){{"dye"}, .spread = HEX_ONE, .fade = pick_rate(sequence) / 4};
}

static void pick_focus(uint64_t *sequence, hex_world *world) {
    hex_rings rings = {.enabled = world->seed % 5 < 2, .width = 1, .slowdown = 2 + pick(sequence, 2), .slowest = 9};
    hex_point observer = pick_point(sequence, world->grid.size);
    hex_world_focus(world, &rings, &(hex_points){&observer, 1, 1});
}

static hex_cell pick_cell(uint64_t *sequence, const hex_world *world, bool far) {
    hex_cell cell = fresh(world, pick_block(sequence, far));
    if (pick(sequence, 2)) cell.state = (uint8_t)pick(sequence, 256);
    if (is_inert(world->seed)) return cell;
    if (pick(sequence, 4) == 0) cell.heat = (int8_t)pick(sequence, HEX_MAX_HEAT + 1);
    cell.ratio = pick(sequence, 3) ? 0 : pick(sequence, HEX_MAX_RATIO + 1) & 15;
    cell.impurity = cell.ratio ? (1 + pick(sequence, 2)) & 15 : 0;
    return cell;
}

/* Some worlds are full. In others a few clumps sit on chunks' corners, so that most cells sleep. */
static hex_world *random_world(uint64_t seed) {
    uint64_t sequence = seed;
    hex_point size = pick_point(&sequence, (hex_point){70, 24, 36});
    size = seed % 4 == 0 ? (hex_point){64, 32, 32} : (hex_point){size.x + 1, size.y + 1, size.z + 1};
    hex_world *world = test_world(size, seed);
    pick_properties(&sequence, world);
    pick_focus(&sequence, world);
    bool far = pick(&sequence, 4) == 0;
    int scattered = seed % 2 ? size.x * size.y * size.z / (1 + pick(&sequence, 6)) : 0;
    for (int i = 0; i < scattered + 400; i++) {
        hex_point at = pick_point(&sequence, size), near = pick_point(&sequence, (hex_point){8, 8, 8});
        if (i >= scattered && i % 16)
            at = (hex_point){(28 + near.x) % size.x, (12 + near.y) % size.y, (12 + near.z) % size.z};
        hex_world_set(world, at, pick_cell(&sequence, world, far));
    }
    return world;
}

static hex_rules random_rules(const trial *run, hex_simd simd) {
    uint64_t sequence = ~run->seed;
    hex_rules rules = {0};
    bool prioritised = pick(&sequence, 2), far = pick(&sequence, 4) == 0, calm = pick(&sequence, 4) == 0;
    for (int count = 1 + pick(&sequence, 4); count > 0; count--) {
        int kind = calm ? 0 : pick(&sequence, 7);
        const hex_descriptor *chaos = simd == HEX_SIMD_AVX2 ? run->chaos : run->narrow_chaos;
        const hex_rule *code = kind == 6 ? &run->flow->rules[0] : &chaos->rules[kind / 2];
        int block = run->seed % 8 == 7 && count == 1 ? HEX_AIR : pick_block(&sequence, true);
        hex_bound_rule *rule = add_rule(&rules, block, code->execute);
        rule->kernel = code->kernel;
        rule->reach = 1 + pick(&sequence, HEX_MAX_REACH);
        if (prioritised) rule->priority = pick(&sequence, 3) * 100 - 100;
        if (pick(&sequence, 5) == 0) rule->near = pick_block(&sequence, true);
        if (pick(&sequence, 4) == 0) rule->chance = 1 + pick(&sequence, HEX_ONE);
        if (pick(&sequence, 4) == 0) rule->every = 2 + pick(&sequence, 2);
        int32_t params[CHAOS_PARAMS] = {[CHAOS_REACH] = rule->reach};
        params[CHAOS_SEED] = pick(&sequence, 1 << 30);
        params[CHAOS_PERCENT] = calm ? 2 : 5 + pick(&sequence, 90);
        params[CHAOS_BLOCK] = pick_block(&sequence, far);
        params[CHAOS_OTHER_BLOCK] = pick(&sequence, 4) ? pick_block(&sequence, far) : HEX_NO_BLOCK;
        rule->params = hex_copy(params, sizeof params);
        rule->param_count = CHAOS_PARAMS;
    }
    return rules;
}

static void assert_same_cells(const hex_world *world, const plain_world *plain, uint64_t seed, int setting) {
    for (int32_t chunk = 0; chunk < world->grid.count; chunk++) {
        hex_point origin = hex_grid_origin(&world->grid, chunk);
        for (int index = 0; index < CHUNK_CELLS; index++) {
            hex_point at = hex_cell_place(index);
            at = (hex_point){origin.x + at.x, origin.y + at.y, origin.z + at.z};
            uint64_t expected =
                hex_grid_holds(&world->grid, at) ? *plain_cell(plain, at) : hex_chunk_get(&world->outside, 0);
            uint64_t found = hex_chunk_get(hex_world_chunk(world, chunk), index);
            if (found != expected)
                fail_msg("seed %d, setting %d, tick %d: (%d, %d, %d) is %llx, not %llx", (int)seed, setting,
                         (int)world->tick, at.x, at.y, at.z, (unsigned long long)found, (unsigned long long)expected);
        }
    }
}

/* An input in the middle of the run, which must wake what it touches. */
static void edit(hex_world *world, hex_sim *sim, plain_world *plain) {
    uint64_t sequence = world->seed + 1;
    for (int i = 0; i < 3; i++) {
        hex_point at = pick_point(&sequence, world->grid.size);
        hex_cell cell = pick_cell(&sequence, world, false);
        if (plain)
            *plain_cell(plain, at) = hex_cell_bits(cell);
        else if (world->seed / 4 % 2)
            hex_sim_set_cell(sim, at, cell);
        else
            hex_world_set(world, at, cell);
    }
}

static void compare_setting(trial *run, const plain_world *plain, const bool *rests, int setting) {
    hex_world *world = random_world(run->seed);
    hex_engine engine = engine_of(setting);
    hex_sim *sim = hex_sim_create(world, &engine);
    hex_rules rules = random_rules(run, engine.simd);
    hex_sim_set_rules(sim, &rules);
    for (int tick = 0; tick < TICKS; tick++) {
        hex_fault fault;
        if (tick == TICKS - 3) edit(world, sim, NULL);
        if (tick % 3 == 1) assert_int_equal(hex_sim_at_rest(sim), rests[tick]);
        if ((run->seed + (uint64_t)setting) % 5 == 0) hex_world_pack_all(world, NULL);
        hex_outcome outcome = hex_sim_step(sim, &fault);
        assert_int_equal(outcome, rests[tick] ? HEX_RESTED : HEX_STEPPED);
        world->tick += outcome == HEX_RESTED;
        run->resting += rests[tick];
        run->sleeping += !rests[tick] && hex_sim_awake_chunks(sim) < (size_t)world->grid.count;
    }
    assert_same_cells(world, plain, run->seed, setting);
    assert_memory_equal(world->counters, plain->counters, sizeof plain->counters);
    assert_int_equal(hex_sim_commits(sim), plain->commits);
    hex_sim_destroy(sim);
    hex_world_destroy(world);
}

/* Every `stride`th setting, from one that goes round with the seed. */
static void compare(trial *run, int stride) {
    hex_world *start = random_world(run->seed);
    hex_rules rules = random_rules(run, HEX_SIMD_AVX2);
    plain_world plain;
    bool rests[TICKS];
    plain_world_init(&plain, start);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == TICKS - 3) edit(start, NULL, &plain);
        rests[tick] = plain_step(&plain, &rules);
    }
    run->commits += plain.commits;
    for (int setting = (int)(run->seed % (uint64_t)stride); setting < SETTINGS; setting += stride)
        if (hex_simd_available(engine_of(setting).simd) == engine_of(setting).simd)
            compare_setting(run, &plain, rests, setting);
    free(plain.cells);
    hex_rules_finish(&rules);
    hex_world_destroy(start);
}

TEST(the_fast_tick_equals_the_plain_one) {
#if defined(__SANITIZE_THREAD__)
    const int seeds = 20, stride = 11;
#elif defined(__SANITIZE_ADDRESS__)
    const int seeds = 40, stride = 7;
#else
    const int seeds = 120, stride = 1;
#endif
    hex_module *chaos = load_module("chaos.so"), *flow = load_module("../plugins/flow.so");
    hex_module *narrow = load_module("narrow_chaos.so");
    trial run = {.chaos = &chaos->descriptor, .narrow_chaos = &narrow->descriptor, .flow = &flow->descriptor};
    for (run.seed = 0; run.seed < (uint64_t)seeds; run.seed++) compare(&run, stride);
    /* The trials must have covered rest, sleep and plenty of conflict. */
    assert_true(run.resting > 0 && run.sleeping > 0 && run.commits > 1000 * (uint64_t)seeds);
    hex_module_release(chaos);
    hex_module_release(narrow);
    hex_module_release(flow);
}

TEST_MAIN(cmocka_unit_test(the_fast_tick_equals_the_plain_one))
