/* The tick's promises, each on a world made to show it. */
#include <stdatomic.h>

#include "shapes/shape.h"
#include "support.h"
#include "world/census.h"

/* A cell on the corner of eight chunks, in a world of that many. */
static const hex_point SIZE = {64, 32, 32}, CORNER = {32, 16, 16};

static hex_sim *start(hex_world *world, hex_rules *rules) {
    hex_sim *sim = hex_sim_create(world, &plain_engine);
    hex_sim_set_rules(sim, rules);
    return sim;
}

static hex_sim *start_with(hex_world *world, int block, hex_execute *execute) {
    hex_rules rules = {0};
    add_rule(&rules, block, execute);
    return start(world, &rules);
}

static void run(hex_sim *sim, int ticks) { assert_true(run_ticks(sim, (uint64_t)ticks, false)); }

static void end(hex_sim *sim, hex_world *world) {
    hex_sim_destroy(sim);
    hex_world_destroy(world);
}

static int64_t count_of(hex_world *world, int block) {
    hex_census census;
    hex_take_census(world, &census);
    return census.counts[block];
}

static void follow_state(hex_site *site) {
    hex_cell mover = hex_get(site, HEX_HERE);
    hex_set(site, hex_toward(mover.state), mover);
    hex_set(site, HEX_HERE, hex_fresh(site, HEX_AIR));
}

static void surround(hex_world *world, hex_point gap) {
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_cell mover = fresh(world, WATER);
        mover.state = (uint8_t)direction;
        hex_world_set(world, hex_point_plus(gap, -hex_toward(direction)), mover);
    }
}

TEST(one_of_eight_gets_a_gap_and_no_direction_is_favoured) {
    enum { TICKS = 100, GAPS = 15 * 7 * 7, FAIR = TICKS * GAPS / 8 };
    int wins[HEX_TO_DOWN + 1] = {0};
    for (uint64_t tick = 0; tick < TICKS; tick++) {
        hex_world *world = test_world(SIZE, 5);
        world->tick = tick;
        hex_point gaps[GAPS];
        for (int i = 0; i < GAPS; i++) {
            gaps[i] = (hex_point){4 + i % 15 * 4, 4 + i / 15 % 7 * 4, 3 + i / 105 * 4 + (int)(tick % 2)};
            surround(world, gaps[i]);
        }
        hex_sim *sim = start_with(world, WATER, follow_state);
        run(sim, 1);
        assert_int_equal(count_of(world, WATER), 8 * GAPS);
        for (int i = 0; i < GAPS; i++) wins[hex_world_get(world, gaps[i]).state]++;
        end(sim, world);
    }
    assert_int_equal(wins[HEX_STILL], 0);
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++)
        assert_in_range(wins[direction], FAIR * 96 / 100, FAIR * 104 / 100);
}

static void blast(hex_site *site) {
    for (int steps = 1; steps <= HEX_MAX_REACH; steps++) hex_set(site, steps * hex_side(0), hex_fresh(site, STONE));
    hex_count(site, 0, 1);
}

TEST(a_higher_priority_wins_and_a_loser_writes_and_counts_nothing) {
    for (int priority = -1; priority <= 1; priority += 2) {
        hex_world *world = test_world(SIZE, 1);
        hex_cell mover = fresh(world, WATER);
        mover.state = HEX_TO_DOWN;
        hex_world_set(world, hex_point_plus(CORNER, HEX_UP), mover);
        put(world, hex_point_plus(CORNER, 3 * hex_side(3)), MOSS);
        hex_rules rules = {0};
        add_rule(&rules, WATER, follow_state);
        hex_bound_rule *wide = add_rule(&rules, MOSS, blast);
        wide->priority = priority;
        wide->reach = HEX_MAX_REACH;
        hex_sim *sim = start(world, &rules);
        run(sim, 1);
        assert_int_equal(block_at(world, CORNER), priority > 0 ? STONE : WATER);
        assert_int_equal(count_of(world, STONE), priority > 0 ? 4 : 0);
        assert_int_equal(count_of(world, WATER), 1);
        assert_int_equal(world->counters[0], priority > 0);
        end(sim, world);
    }
}

static void sink(hex_site *site) {
    if (hex_get(site, HEX_DOWN).block == HEX_AIR) hex_swap(site, HEX_DOWN);
}

TEST(a_bubble_rises_one_cell_a_tick_and_a_swap_sets_directions) {
    hex_world *world = test_world((hex_point){1, 40, 1}, 1);
    for (int y = 1; y < 40; y++) put(world, (hex_point){0, y, 0}, WATER);
    hex_sim *sim = start_with(world, WATER, sink);
    for (int y = 1; y < 40; y++) {
        assert_false(hex_sim_at_rest(sim));
        run(sim, 1);
        assert_int_equal(block_at(world, (hex_point){0, y, 0}), HEX_AIR);
        assert_int_equal(hex_world_get(world, (hex_point){0, y, 0}).direction, HEX_STILL);
        assert_int_equal(hex_world_get(world, (hex_point){0, y - 1, 0}).direction, HEX_TO_DOWN);
    }
    assert_true(hex_sim_at_rest(sim));
    end(sim, world);
}

static void copy_from_the_left(hex_site *site) {
    hex_cell cell = hex_get(site, HEX_HERE);
    cell.state ^= hex_get(site, hex_side(3)).state;
    hex_set(site, HEX_HERE, cell);
}

TEST(a_cellular_automaton_is_exact) {
    hex_world *world = test_world((hex_point){100, 1, 1}, 1);
    for (int x = 0; x < 100; x++)
        hex_world_set(world, (hex_point){x, 0, 0}, (hex_cell){.block = STONE, .state = x == 0});
    hex_sim *sim = start_with(world, STONE, copy_from_the_left);
    run(sim, 91);
    /* Row 91 of Pascal's triangle, modulo 2. */
    for (int x = 0; x < 100; x++) assert_int_equal(hex_world_get(world, (hex_point){x, 0, 0}).state, (x & 91) == x);
    end(sim, world);
}

static atomic_int calls;

static void counted_sink(hex_site *site) {
    calls++;
    sink(site);
}

TEST(a_drip_into_a_sleeping_lake_calls_only_the_cells_near_it) {
    hex_world *world = test_world((hex_point){256, 64, 128}, 1);
    hex_paint(world, &(hex_shape){.high = {255, 7, 127},
                                  .cell = fresh(world, WATER),
                                  .density = HEX_ONE,
                                  .replace = HEX_NO_BLOCK,
                                  .on = HEX_NO_BLOCK});
    put(world, (hex_point){100, 60, 70}, WATER);
    hex_sim *sim = start_with(world, WATER, counted_sink);
    run(sim, 1);
    calls = 0;
    run(sim, 1000);
    assert_int_equal(block_at(world, (hex_point){100, 8, 70}), WATER);
    assert_in_range(calls, 51, 70);
    assert_int_equal(hex_sim_awake_chunks(sim), 0);
    assert_true(hex_chunk_is_uniform(&world->chunks[hex_grid_chunk_of(&world->grid, (hex_point){100, 40, 70})]));
    end(sim, world);
}

static void ripen(hex_site *site) {
    if (hex_tick(site) == 5) hex_become(site, HEX_HERE, STONE);
}

static void watch_for_stone(hex_site *site) {
    if (hex_get(site, HEX_MAX_REACH * hex_toward(hex_get(site, HEX_HERE).state)).block == STONE)
        hex_become(site, HEX_HERE, FAR);
}

TEST(a_change_wakes_a_cell_at_the_end_of_its_reach_in_a_sleeping_chunk) {
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++)
        for (int shift = 0; shift < 8; shift++) { /* the watcher is in each of the eight chunks in turn */
            hex_world *world = test_world(SIZE, 1);
            hex_point watcher = {CORNER.x - (shift & 1), CORNER.y - (shift >> 1 & 1), CORNER.z - (shift >> 2)};
            hex_world_set(world, watcher, (hex_cell){.block = MOSS, .state = (uint8_t)direction});
            put(world, hex_point_plus(watcher, HEX_MAX_REACH * hex_toward(direction)), WATER);
            hex_rules rules = {0};
            add_rule(&rules, WATER, ripen);
            add_rule(&rules, MOSS, watch_for_stone)->reach = HEX_MAX_REACH;
            hex_sim *sim = start(world, &rules);
            run(sim, 7);
            assert_int_equal(block_at(world, watcher), FAR);
            end(sim, world);
        }
}

static void overreach(hex_site *site) { hex_get(site, 2 * hex_side(1)); }
static void overask(hex_site *site) {
    for (int i = 0; i <= HEX_MAX_REQUESTS; i++) hex_swap(site, HEX_UP);
}
static void misread(hex_site *site) { hex_param(site, 0); }

TEST(a_fault_names_its_place_and_leaves_no_trace) {
    static hex_execute *const faulty[] = {overreach, overask, misread};
    static const char *const causes[] = {"past its reach", "more than 2048", "parameter"};
    for (size_t i = 0; i < HEX_COUNT(faulty); i++) {
        hex_world *world = test_world(SIZE, 1);
        put(world, (hex_point){1, 9, 1}, WATER);
        put(world, CORNER, MOSS);
        uint64_t before = hash_of(world);
        hex_rules rules = {0};
        add_rule(&rules, WATER, sink);
        add_rule(&rules, MOSS, faulty[i]);
        hex_sim *sim = start(world, &rules);
        hex_fault fault;
        assert_false(hex_sim_at_rest(sim));
        assert_int_equal(hex_sim_step(sim, &fault), HEX_FAULTED);
        assert_non_null(strstr(fault.error.text, "[rule.test] at (32, 16, 16), tick 0"));
        assert_non_null(strstr(fault.error.text, causes[i]));
        assert_int_equal(world->tick, 0);
        assert_int_equal(block_at(world, (hex_point){1, 9, 1}), WATER);
        assert_int_equal(hash_of(world), before);
        end(sim, world);
    }
}

static void leave_the_world(hex_site *site) {
    hex_become(site, HEX_UP, STONE);
    hex_swap(site, HEX_DOWN);
}
static void turn_to_moss(hex_site *site) { hex_become(site, HEX_HERE, MOSS); }

TEST(a_cancelled_call_leaves_its_cell_to_the_next_rule) {
    hex_world *world = test_world(SIZE, 1);
    world->registry->blocks[MOSS].properties.conductivity = 0;
    hex_world_set(world, (hex_point){3, 0, 3},
                  (hex_cell){.block = WATER, .heat = 50, .impurity = 1, .ratio = 9, .state = 77});
    hex_rules rules = {0};
    add_rule(&rules, WATER, leave_the_world);
    add_rule(&rules, WATER, turn_to_moss);
    hex_sim *sim = start(world, &rules);
    run(sim, 1);
    hex_cell expected = {.block = MOSS, .heat = 50, .impurity = 1, .ratio = 9, .state = 5};
    assert_int_equal(hex_cell_bits(hex_world_get(world, (hex_point){3, 0, 3})), hex_cell_bits(expected));
    assert_int_equal(count_of(world, STONE), 0);
    end(sim, world);
}

TEST(a_filtered_rule_acts_at_its_rate_and_still_comes_to_rest) {
    hex_world *world = test_world(SIZE, 1);
    hex_rules rules = {0};
    hex_bound_rule *rule = add_rule(&rules, HEX_AIR, turn_to_moss);
    rule->chance = HEX_FRACTION(0.25);
    rule->every = 3;
    add_rule(&rules, MOSS, sink)->chance = 1;
    hex_sim *sim = start(world, &rules);
    run(sim, 3);
    assert_in_range(count_of(world, MOSS), 16384 - 400, 16384 + 400);
    run(sim, 300);
    assert_int_equal(count_of(world, MOSS), 65536);
    assert_true(hex_sim_at_rest(sim));
    end(sim, world);
}

TEST_MAIN(cmocka_unit_test(one_of_eight_gets_a_gap_and_no_direction_is_favoured),
          cmocka_unit_test(a_higher_priority_wins_and_a_loser_writes_and_counts_nothing),
          cmocka_unit_test(a_bubble_rises_one_cell_a_tick_and_a_swap_sets_directions),
          cmocka_unit_test(a_cellular_automaton_is_exact),
          cmocka_unit_test(a_drip_into_a_sleeping_lake_calls_only_the_cells_near_it),
          cmocka_unit_test(a_change_wakes_a_cell_at_the_end_of_its_reach_in_a_sleeping_chunk),
          cmocka_unit_test(a_fault_names_its_place_and_leaves_no_trace),
          cmocka_unit_test(a_cancelled_call_leaves_its_cell_to_the_next_rule),
          cmocka_unit_test(a_filtered_rule_acts_at_its_rate_and_still_comes_to_rest))
