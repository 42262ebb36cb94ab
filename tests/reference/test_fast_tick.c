/* On random worlds, rules and reactions, the fast tick equals the plain stepper, under every [engine] setting. */
#include <stdlib.h>
#include <string.h>

#include "plain_stepper.h"
#include "random_worlds.h"

enum { TICKS = 10, SETTINGS = 3 * 2 * 2 * 2 };

typedef struct trial {
    uint64_t seed;
    rule_kit kit;
    bool reacts;
    int resting, sleeping; /* ticks seen at rest, and moving with some chunks asleep */
    uint64_t commits, vector_calls, reactions;
} trial;

static hex_engine engine_of(int setting) {
    return (hex_engine){.threads = setting & 1 ? 3 : 1,
                        .sleep = setting & 2,
                        .row_kernels = setting & 4,
                        .simd = setting / 8,
                        .all_in_vectors = __builtin_parity((unsigned)setting)};
}

/* Plain light is slow, so few worlds have it. */
static bool is_lit(const trial *run) { return run->reacts && run->seed % 8 == 3; }

/* With reactions, a third of the worlds have no rules. */
static hex_rules rules_of(const trial *run) {
    hex_rules rules = run->reacts && run->seed / 3 % 3 == 0 ? (hex_rules){0} : random_rules(&run->kit, run->seed);
    if (run->reacts) add_random_reactions(&rules, run->seed, is_lit(run));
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
            const plain_envelope envelope = hex_grid_holds(&world->grid, at)
                                                ? plain->envelopes[plain_cell(plain, at) - plain->cells]
                                                : (plain_envelope){0};
            assert_int_equal(hex_chunk_byte(hex_world_chunk(world, chunk), HEX_PLANE_HEAT_ENVELOPE, index),
                             envelope.heat);
            assert_int_equal(hex_chunk_byte(hex_world_chunk(world, chunk), HEX_PLANE_RATIO_ENVELOPE, index),
                             envelope.ratio);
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
    hex_rules rules = rules_of(run);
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
    run->vector_calls += hex_sim_cost(sim, NULL).vector_calls;
    run->reactions += hex_sim_reaction_cost(sim).writes;
    hex_sim_destroy(sim);
    hex_world_destroy(world);
}

/* Every `stride`th setting, from one that goes round with the seed. */
static void compare(trial *run, int stride) {
    hex_world *start = random_world(run->seed);
    hex_rules rules = rules_of(run);
    plain_world plain;
    bool rests[TICKS];
    plain_world_init(&plain, start);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == TICKS - 3) edit(start, NULL, &plain);
        if (is_lit(run)) plain_shine(&plain);
        rests[tick] = plain_step(&plain, &rules);
    }
    run->commits += plain.commits;
    for (int setting = (int)(run->seed % (uint64_t)stride); setting < SETTINGS; setting += stride)
        if (hex_simd_available(engine_of(setting).simd) == engine_of(setting).simd)
            compare_setting(run, &plain, rests, setting);
    plain_world_finish(&plain);
    hex_rules_finish(&rules);
    hex_world_destroy(start);
}

TEST(the_fast_tick_equals_the_plain_one) {
#if defined(__SANITIZE_THREAD__)
    const int seeds = 20, stride = 11;
#elif defined(__SANITIZE_ADDRESS__)
    const int seeds = 40, stride = 7;
#else
    const char *repeats = getenv("TEST_REPEATS");
    const bool is_quick = repeats && strcmp(repeats, "few") == 0;
    const int seeds = is_quick ? 40 : 120, stride = is_quick ? 7 : 5;
#endif
    trial run = {.kit = load_rule_kit()};
    for (run.seed = 0; run.seed < (uint64_t)seeds; run.seed++) compare(&run, stride);
    /* The trials must have covered rest, sleep, plenty of conflict, and the kernels. */
    assert_true(run.resting > 0);
    assert_true(run.sleeping > 0);
    assert_true(run.commits > 1000 * (uint64_t)seeds);
    assert_true(run.vector_calls > 1000 * (uint64_t)seeds);
    release_rule_kit(&run.kit);
}

TEST(fast_reactions_equal_plain_ones) {
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
    const int seeds = 12, stride = 11;
#else
    const char *repeats = getenv("TEST_REPEATS");
    const int seeds = repeats && strcmp(repeats, "few") == 0 ? 12 : 50, stride = 11;
#endif
    trial run = {.kit = load_rule_kit(), .reacts = true};
    for (run.seed = 0; run.seed < (uint64_t)seeds; run.seed++) compare(&run, stride);
    assert_true(run.reactions > 1000 && (seeds < 50 || (run.resting > 0 && run.sleeping > 0)));
    release_rule_kit(&run.kit);
}

TEST_MAIN(cmocka_unit_test(the_fast_tick_equals_the_plain_one), cmocka_unit_test(fast_reactions_equal_plain_ones))
