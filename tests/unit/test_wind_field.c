/* The wind on random worlds: it follows from the present cells alone, and what it carries is kept and comes to rest. */
#include <math.h>

#include "support.h"

enum { FLUFF = MOSS };

static void do_nothing(hex_site *site) { (void)site; }

static hex_world *world_of_some_size(uint64_t *sequence) {
    const hex_point size = {30 + pick(sequence, 20), 9 + pick(sequence, 12), 14 + pick(sequence, 24)};
    hex_world *world = test_world(size, *sequence);
    hex_error error;
    int32_t tag = 0;
    assert_true(hex_registry_tag(world->registry, "windborne", &tag, &error));
    assert_int_equal(tag, 0);
    world->registry->blocks[FLUFF].tags[tag] = 1;
    return world;
}

static hex_sim *blow(hex_world *world, int32_t speed, int degrees, bool sleep) {
    hex_engine engine = plain_engine;
    engine.sleep = sleep;
    hex_sim *sim = hex_sim_create(world, &engine);
    hex_rules rules = {0};
    add_rule(&rules, HEX_AIR, do_nothing)->requests =
        (hex_field_requests){.wind = speed, .wind_toward = degrees, .carried_tag = 1};
    hex_sim_set_rules(sim, &rules);
    return sim;
}

/* Half of them run along a side of the world. */
static int some_bearing(uint64_t *sequence) { return pick(sequence, 2) ? pick(sequence, 360) : 90 * pick(sequence, 4); }

static void fill(hex_world *world, hex_point low, hex_point size, int block) {
    FOR_CELLS (by, size) {
        const hex_point at = {low.x + by.x, low.y + by.y, low.z + by.z};
        if (hex_grid_holds(&world->grid, at)) put(world, at, block);
    }
}

/* A slab, a hole, a hollow box or a speck. */
static void change_something(hex_world *world, uint64_t *sequence) {
    const hex_point low = pick_point(sequence, world->grid.size), size = pick_point(sequence, (hex_point){16, 12, 20});
    const int kind = pick(sequence, 4);
    fill(world, low, kind == 3 ? (hex_point){1, 1, 1} : size, kind == 1 ? HEX_AIR : pick(sequence, 2) ? STONE : FAR);
    if (kind == 2)
        fill(world, (hex_point){low.x + 1, low.y + 1, low.z + 1}, (hex_point){size.x - 2, size.y - 2, size.z - 2},
             HEX_AIR);
}

TEST(in_the_open_the_wind_has_its_speed_and_bearing) {
    uint64_t sequence = 1;
    for (int degrees = -360; degrees <= 360; degrees += degrees < 0 ? 45 : 7) {
        hex_world *world = world_of_some_size(&sequence);
        hex_sim *sim = blow(world, HEX_ONE * 3 / 4, degrees, true);
        for (int i = 0; i < 300; i++) {
            const hex_point size = world->grid.size,
                            by = pick_point(&sequence, (hex_point){size.x - 8, size.y, size.z - 8});
            const int32_t wind = hex_sim_wind(sim, (hex_point){by.x + 4, by.y, by.z + 4});
            assert_int_equal(wind >> 16, 0);
            for (int side = 0; side < HEX_SIDES; side++) {
                const double right = 48 * cos((degrees - 60 * side) * acos(-1) / 180);
                assert_true(fabs(hex_current_toward_((hex_current_)wind, side) - right) < 1.2);
            }
        }
        assert_true(hex_sim_at_rest(sim));
        hex_sim_destroy(sim);
        hex_world_destroy(world);
    }
}

TEST(after_any_edits_the_wind_is_that_of_a_new_world) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t sequence = seed;
        hex_world *world = world_of_some_size(&sequence);
        const int degrees = some_bearing(&sequence);
        hex_sim *sim = blow(world, HEX_ONE, degrees, true);
        for (int edit = 0; edit < 16; edit++) {
            change_something(world, &sequence);
            for (int i = 0; i < 1000; i++) hex_sim_wind(sim, pick_point(&sequence, world->grid.size));
        }
        hex_sim *anew = blow(world, HEX_ONE, degrees, true);
        FOR_CELLS (at, world->grid.size) assert_int_equal(hex_sim_wind(sim, at), hex_sim_wind(anew, at));
        hex_sim_destroy(anew);
        hex_sim_destroy(sim);
        hex_world_destroy(world);
    }
}

TEST(a_room_with_thin_walls_is_still_wherever_it_stands) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        uint64_t sequence = seed;
        hex_world *world = world_of_some_size(&sequence);
        const hex_point low = pick_point(&sequence, (hex_point){4, 4, 4}), size = world->grid.size;
        const hex_point room = {size.x - 6 - pick(&sequence, 20), size.y - 5, size.z - 6 - pick(&sequence, 7)};
        fill(world, low, (hex_point){room.x + 2, room.y + 2, room.z + 2}, STONE);
        fill(world, (hex_point){low.x + 1, low.y + 1, low.z + 1}, room, HEX_AIR);
        hex_sim *sim = blow(world, HEX_ONE, some_bearing(&sequence), true);
        FOR_CELLS (by, room)
            assert_int_equal(hex_sim_wind(sim, (hex_point){low.x + 1 + by.x, low.y + 1 + by.y, low.z + 1 + by.z}), 0);
        hex_sim_destroy(sim);
        hex_world_destroy(world);
    }
}

/* Each cell of fluff has a weight of its own, so that one cannot stand in for another. */
static int64_t weight_of_loads(const hex_world *world) {
    int64_t sum = 0;
    FOR_CELLS (at, world->grid.size) {
        const hex_cell cell = hex_world_get(world, at);
        sum += cell.ratio + (cell.block == FLUFF ? (cell.state + 1) * (int64_t)(cell.state + 1) << 16 : 0);
    }
    return sum;
}

static uint64_t hash_at_rest(uint64_t sequence, bool sleep, bool reopens) {
    hex_world *world = world_of_some_size(&sequence);
    for (int edit = 0; edit < 14; edit++) change_something(world, &sequence);
    for (int i = 0; i < 400; i++) {
        const hex_point at = pick_point(&sequence, world->grid.size);
        const hex_cell fluff = {.block = FLUFF, .heat = HEX_AMBIENT_HEAT, .state = (uint8_t)i};
        const hex_cell ink = {.impurity = 1, .ratio = (uint8_t)(i % 8 + 1) & 15, .heat = HEX_AMBIENT_HEAT};
        if (block_at(world, at) == HEX_AIR) hex_world_set(world, at, i % 8 ? fluff : (hex_cell){0});
        if (block_at(world, at) == HEX_AIR) hex_world_set(world, at, ink);
    }
    const int64_t weight = weight_of_loads(world);
    const int32_t speed = HEX_ONE / 2 + pick(&sequence, HEX_ONE / 2);
    const int degrees = some_bearing(&sequence);
    hex_sim *sim = blow(world, speed, degrees, sleep);
    assert_true(run_ticks(sim, 10, false));
    for (int edit = 0; edit < 60; edit++) {
        const hex_point at = pick_point(&sequence, world->grid.size);
        if (block_at(world, at) == STONE) hex_sim_set_cell(sim, at, fresh(world, HEX_AIR));
    }
    assert_true(run_ticks(sim, 10, false));
    if (reopens) {
        hex_sim_destroy(sim);
        sim = blow(world, speed, degrees, sleep);
    }
    assert_true(run_ticks(sim, 20000, true) && hex_sim_at_rest(sim));
    assert_int_equal(weight_of_loads(world), weight);
    const uint64_t hash = hash_of(world) + world->tick;
    hex_sim_destroy(sim);
    hex_world_destroy(world);
    return hash;
}

TEST(what_the_wind_carries_is_kept_and_comes_to_the_same_rest_asleep_awake_or_reopened) {
    for (uint64_t seed = 0; seed < 32; seed++) {
        const uint64_t hash = hash_at_rest(seed, true, false);
        if (seed % 4 == 0) assert_int_equal(hash_at_rest(seed, seed % 8, seed % 8), hash);
    }
}

TEST_MAIN(cmocka_unit_test(in_the_open_the_wind_has_its_speed_and_bearing),
          cmocka_unit_test(after_any_edits_the_wind_is_that_of_a_new_world),
          cmocka_unit_test(a_room_with_thin_walls_is_still_wherever_it_stands),
          cmocka_unit_test(what_the_wind_carries_is_kept_and_comes_to_the_same_rest_asleep_awake_or_reopened))
