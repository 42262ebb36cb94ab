/* The light field equals the plain one, wherever it is first read and whatever changes, and wakes those who read it. */
#include "plain_stepper.h"

enum { GLASS = 50, SMOKE, LAMP, FLAME, BULB, METER };

static void define_blocks(hex_world *world) {
    static const hex_look lit[] = {{.state = 4, .glow = 1}};
    static const hex_block blocks[] = {
        {.name = "glass", .id = GLASS, .opacity = 0.1},
        {.name = "smoke", .id = SMOKE, .opacity = 0.8},
        {.name = "lamp", .id = LAMP, .glow = 1},
        {.name = "flame", .id = FLAME, .opacity = 0.5, .glow = 0.6},
        {.name = "bulb", .id = BULB, .looks = HEX_LIST(lit), .look_mask = 7},
        {.name = "meter", .id = METER},
    };
    for (size_t i = 0; i < HEX_COUNT(blocks); i++)
        assert_true(hex_registry_define_block(world->registry, &blocks[i], &(int32_t){0}, &(hex_error){""}));
}

static void fill(hex_world *world, hex_point low, hex_point size, int block) {
    FOR_CELLS (by, size) {
        const hex_point at = {low.x + by.x, low.y + by.y, low.z + by.z};
        if (hex_grid_holds(&world->grid, at)) put(world, at, block);
    }
}

/* A roof, a lump, a hole or a speck. */
static void change_something(hex_world *world, hex_sim *sim, uint64_t *sequence) {
    static const int specks[] = {LAMP, FLAME, BULB, HEX_AIR, STONE}, lumps[] = {STONE, FAR, GLASS, SMOKE, HEX_AIR};
    const hex_point at = pick_point(sequence, world->grid.size), size = pick_point(sequence, (hex_point){40, 20, 30});
    const int kind = pick(sequence, 5), which = pick(sequence, 5);
    hex_cell speck = fresh(world, specks[which]);
    speck.state = (uint8_t)pick(sequence, 256);
    if (kind == 0)
        fill(world, (hex_point){at.x - 30, at.y, at.z - 30}, (hex_point){60, 1, 60}, STONE);
    else if (kind == 1)
        fill(world, at, size, lumps[which]);
    else if (kind == 2 && sim)
        hex_sim_set_cell(sim, at, speck);
    else
        hex_world_set(world, at, speck);
}

static hex_world *cluttered_world(uint64_t *sequence, hex_point size) {
    hex_world *world = test_world(size, *sequence);
    define_blocks(world);
    for (int i = 0; i < 30; i++) change_something(world, NULL, sequence);
    return world;
}

/* In one random chunk, or in all. Returns the set of the levels that it met. */
static unsigned compare(hex_world *world, hex_sim *sim, uint64_t *sequence, bool in_one) {
    plain_world plain;
    plain_world_init(&plain, world);
    plain_shine(&plain);
    unsigned levels = 0;
    const hex_point middle = pick_point(sequence, world->grid.size);
    FOR_CELLS (at, world->grid.size) {
        if (in_one && hex_grid_chunk_of(&world->grid, at) != hex_grid_chunk_of(&world->grid, middle)) continue;
        const int found = hex_sim_light(sim, at), right = plain_light(&plain, at);
        if (found != right) fail_msg("(%d, %d, %d) has light %d, not %d", at.x, at.y, at.z, found, right);
        levels |= 1U << found;
    }
    plain_world_finish(&plain);
    return levels;
}

TEST(light_equals_the_plain_light_after_any_edits) {
    unsigned levels = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        uint64_t sequence = seed;
        const hex_point sizes[] = {{100, 16, 20}, {32, 50, 32}, {35, 19, 66}};
        hex_world *world = cluttered_world(&sequence, sizes[seed % 3]);
        world->registry->physics.day.first_hour = seed < 5 ? HEX_NOON : 6 * HEX_ONE;
        hex_sim *sim = hex_sim_create(world, &(hex_engine){.threads = 1, .sleep = true, .simd = (hex_simd)(seed / 2)});
        for (int round = 0; round < 5; round++) {
            levels |= compare(world, sim, &sequence, round < 3);
            for (int i = 0; i < 8; i++) change_something(world, sim, &sequence);
            if (round % 2) hex_world_pack_all(world, NULL);
        }
        hex_sim_destroy(sim);
        hex_world_destroy(world);
    }
    assert_int_equal(levels, 0xffff);
}

static void store_state(hex_site *site, int state) {
    hex_cell here = hex_get(site, HEX_HERE);
    if (here.state == (uint8_t)state) return;
    here.state = (uint8_t)state;
    hex_set(site, HEX_HERE, here);
}

static void measure(hex_site *site) {
    store_state(site, hex_light(site, HEX_HERE) | hex_light(site, 4 * hex_side(hex_position(site).x) + 4 * HEX_UP)
                                                      << 4);
}

static void blink(hex_site *site) {
    if (hex_chance(site, 0.3)) store_state(site, hex_random(site, 256));
}

static void wander(hex_site *site) {
    const hex_offset to = hex_toward(HEX_TO_SIDE + hex_random(site, 8));
    if (hex_get(site, to).block == HEX_AIR) hex_swap(site, to);
}

static hex_rules rules_of_meters(void) {
    hex_rules rules = {0};
    add_rule(&rules, METER, measure)->reach = HEX_MAX_REACH;
    add_rule(&rules, BULB, blink);
    add_rule(&rules, FLAME, wander);
    return rules;
}

TEST(cells_that_sleep_on_their_light_miss_no_change) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        uint64_t sequence = seed;
        hex_world *world = cluttered_world(&sequence, (hex_point){40, 20, 36});
        for (int i = 0; i < 200; i++) put(world, pick_point(&sequence, world->grid.size), METER);
        put(world, pick_point(&sequence, world->grid.size), FLAME);
        if (seed % 2) world->registry->physics.day = (hex_day){20, 3 * HEX_ONE};
        plain_world plain;
        plain_world_init(&plain, world);
        hex_rules rules = rules_of_meters(), same = rules_of_meters();
        hex_sim *sim = hex_sim_create(world, &(hex_engine){.threads = 3, .sleep = seed < 4, .simd = HEX_SIMD_AUTO});
        hex_sim_set_rules(sim, &same);
        for (int tick = 0; tick < 8; tick++) {
            plain_shine(&plain);
            plain_step(&plain, &rules);
            assert_true(run_ticks(sim, 1, false));
            FOR_CELLS (at, world->grid.size)
                assert_int_equal(hex_cell_bits(hex_world_get(world, at)), *plain_cell(&plain, at));
        }
        plain_world_finish(&plain);
        hex_rules_finish(&rules);
        hex_sim_destroy(sim);
        hex_world_destroy(world);
    }
}

TEST(a_lamp_wakes_only_the_readers_near_it_however_long_they_have_slept) {
    hex_world *world = test_world((hex_point){256, 16, 16}, 1);
    define_blocks(world);
    world->registry->physics.day.first_hour = 0;
    fill(world, (hex_point){0}, (hex_point){256, 1, 16}, METER);
    put(world, (hex_point){250, 12, 8}, BULB);
    hex_sim *sim = hex_sim_create(world, &plain_engine);
    hex_rules rules = rules_of_meters();
    hex_sim_set_rules(sim, &rules);
    assert_true(run_ticks(sim, 600, false));
    put(world, (hex_point){25, 4, 8}, LAMP);
    assert_true(run_ticks(sim, 1, false));
    assert_int_equal(hex_world_get(world, (hex_point){34, 0, 8}).state & 15, 2);
    for (int32_t chunk = 3; chunk < 6; chunk++) assert_false(hex_sim_is_awake(sim, chunk));
    hex_sim_destroy(sim);
    hex_world_destroy(world);
}

TEST_MAIN(cmocka_unit_test(light_equals_the_plain_light_after_any_edits),
          cmocka_unit_test(cells_that_sleep_on_their_light_miss_no_change),
          cmocka_unit_test(a_lamp_wakes_only_the_readers_near_it_however_long_they_have_slept))
