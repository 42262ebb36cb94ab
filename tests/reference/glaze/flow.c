/* The glaze that flows, and the sheen, read back from their shaders and held against the model. */
#include "plain_glaze.h"

static sheet real, expected;
static picture seen, earlier;

static int amount_over(int x, int z) { return real.at[texel_of(x, z).z][texel_of(x, z).x].amount; }
static const uint8_t *pixel_over(int x, int z) { return seen.at[texel_of(x, z).z][texel_of(x, z).x]; }

/* A table 5 high, with a tower on it and a pit beside it. */
static fixture table(void) {
    fixture world = fixture_with(HEX_GLAZE_FLOW, NULL);
    fill(&world, (hex_point){10, 1, 12}, (hex_point){18, 4, 22}, STONE);
    fill(&world, (hex_point){11, 5, 13}, (hex_point){12, 6, 14}, STONE);
    fill(&world, (hex_point){20, 0, 11}, (hex_point){20, 0, 13}, HEX_AIR);
    return world;
}

static void expect_the_models_flow(fixture *world, int seconds) {
    read_sheet(world, &expected);
    const int64_t volume = volume_of(&expected);
    model_flow(&expected, world, seconds * 4 * HEX_STEPS_A_SECOND);
    run(world, seconds);
    read_sheet(world, &real);
    FOR_TEXELS(x, z) {
        assert_int_equal(real.at[z][x].amount, expected.at[z][x].amount);
        assert_int_equal(real.at[z][x].hung, expected.at[z][x].hung);
    }
    assert_int_equal(volume_of(&real), volume);
}

TEST(it_runs_downhill_as_the_model_does_and_none_is_lost_even_in_an_edit) {
    fixture world = table();
    pour(&world, 15, 17, RED, 400);
    run(&world, 1);
    expect_the_models_flow(&world, 5);
    assert_float_equal((double)volume_of(&real) / (HEX_COAT * HEX_TEXELS * HEX_TEXELS * sqrt(0.75)), 400, 8);
    assert_true(amount_over(20, 12) > HEX_COAT && amount_over(21, 12) == 0);
    assert_int_equal(amount_over(11, 13), 0);

    fill(&world, (hex_point){19, 1, 12}, (hex_point){19, 4, 22}, STONE);
    fill(&world, (hex_point){11, 3, 13}, (hex_point){12, 6, 14}, HEX_AIR);
    expect_the_models_flow(&world, 3);
    assert_true(amount_over(11, 13) >= HEX_COAT);
    assert_int_equal(real.at[texel_of(18, 17).z][texel_of(18, 17).x].hung, 0);
    fixture_finish(&world);
}

TEST(it_spreads_in_a_round_front_to_the_area_that_was_poured_and_then_does_no_more_work) {
    fixture world = fixture_with(HEX_GLAZE_FLOW, NULL);
    assert_true(isinf(hex_glaze_idle_seconds(world.glaze)) && !hex_glaze_defines(world.glaze) && !world.glaze->film);
    pour(&world, 8, 8, RED, 60);
    run(&world, 1);
    assert_true(world.glaze->film->moving.end_x < TEXELS && hex_glaze_idle_seconds(world.glaze) < 0.04);
    run(&world, 10);
    assert_true(isinf(hex_glaze_idle_seconds(world.glaze)));
    const uint32_t beats = world.glaze->film->steps;
    assert_false(hex_glaze_advance(world.glaze, 100, INFINITY));
    assert_int_equal(world.glaze->film->steps, beats);
    expect_the_models_flow(&world, 1);

    look_down(&world, 1, &seen);
    const double radius = sqrt(60 * sqrt(0.75) / M_PI) * HEX_TEXELS;
    FOR_TEXELS(x, z) {
        const double beyond = hypot(x + 0.5 - 27, z + 0.5 - 23.8) - radius;
        if (fabs(beyond) > 1) assert_int_equal(seen.at[z][x][3] > 127, beyond < 0);
    }
    fixture_finish(&world);
}

static bool reaches(const fixture *world, int x, int z, int top, bool side) {
    return hex_glaze_reaches(world->glaze, &(hex_footprint){{x, z}, {x, z}, top, side});
}

TEST(the_faces_that_it_is_said_to_reach_are_all_that_it_colours_and_few_more) {
    fixture world = table();
    for (int i = 0; i < 6; i++) pour(&world, 17, 15 + i, RED, 20);
    int tops = 0, sides = 0;
    for (int turn = 0; turn < 3; turn++) {
        run(&world, 0.6);
        look_down(&world, 5, &seen);
        for (int z = 15; z <= 22; z++)
            for (int x = 10; x <= 18; x++) {
                if (pixel_over(x, z)[1] >= 127) continue;
                assert_true(reaches(&world, x, z, 5, false) && !reaches(&world, x, z, 1, false));
                tops++;
            }
        look_at_wall(&world, (hex_column){18, 17}, 5, &seen);
        FOR_TEXELS(x, down) {
            if (seen.at[down][x][1] >= 127) continue;
            assert_true(reaches(&world, 18, 17, 5 - down / 8, true));
            sides++;
        }
        assert_false(reaches(&world, 3, 3, 1, false) || (turn == 0 && reaches(&world, 10, 21, 5, true)));
    }
    assert_true(tops > 0 && sides > 0);
    fixture_finish(&world);
}

static void pour_in_frames(const double *frames, int count) {
    fixture world = table();
    pour(&world, 15, 17, RED, 150);
    pour(&world, 16, 19, BLUE, 100);
    for (int second = 0; second < 2; second++)
        for (int i = 0; i < count; i++) run(&world, frames ? frames[i] : 1.0 / count);
    read_sheet(&world, &real);
    look_down(&world, 5, &seen);
    fixture_finish(&world);
}

TEST(its_pace_does_not_depend_on_the_frame_rate) {
    pour_in_frames(NULL, 144);
    expected = real;
    earlier = seen;
    pour_in_frames((const double[]){0.4, 0.001, 0.049, 0.3, 0.25}, 5);
    assert_true(volume_of(&real) > 0);
    assert_memory_equal(&real, &expected, sizeof real);
    assert_memory_equal(&seen, &earlier, sizeof seen);
}

/* Of the pattern under a texel, in cells along x. */
static double shift_at(const sheet *state, int x, int z) { return state->at[z][x].shift[0] / 256.0 - 128; }

TEST(the_pattern_travels_with_the_glaze_and_does_not_slide_back_as_it_evens_out) {
    fixture world = fixture_with(HEX_GLAZE_FLOW, NULL);
    const hex_column middle = texel_of(15, 16);
    pour(&world, 15, 16, RED, 150);
    run(&world, 1);
    read_sheet(&world, &expected);
    run(&world, 20);
    read_sheet(&world, &real);
    assert_true(expected.at[middle.z][middle.x].amount > 5 * amount_over(15, 16));
    /* What lies further out came from further in, and more so as the heap sinks. */
    const double before = shift_at(&expected, middle.x - 8, middle.z) - shift_at(&expected, middle.x + 8, middle.z);
    const double after = shift_at(&real, middle.x - 8, middle.z) - shift_at(&real, middle.x + 8, middle.z);
    assert_true(before > 1 && after > before);
    fixture_finish(&world);
}

TEST(colours_poured_together_lie_in_veins_and_do_not_blend) {
    static const uint32_t others[] = {0x111111, 0x222222, 0x333333};
    fixture world = fixture_with(HEX_GLAZE_FLOW, NULL);
    for (int i = 0; i < 3; i++) pour(&world, 2, 2, others[i], 1);
    pour(&world, 16, 18, RED, 150);
    pour(&world, 16, 18, GREEN, 150);
    run(&world, 8);
    world.glaze->settings.scale = 60; /* so that a vein is many pixels wide */
    look_down(&world, 1, &seen);
    int reds = 0, greens = 0, all = 0;
    FOR_TEXELS(x, z) {
        const uint8_t *pixel = seen.at[z][x];
        all += pixel[3] == 255;
        reds += pixel[3] == 255 && pixel[0] > pixel[1] + 140;
        greens += pixel[3] == 255 && pixel[1] > pixel[0] + 140;
    }
    assert_true(reds > all / 5 && greens > all / 5 && reds + greens > all * 3 / 4);
    fixture_finish(&world);
}

/* In eighths of a cell. */
static int coated_length(int across) {
    int length = TEXELS;
    while (length > 0 && seen.at[length - 1][across][3] <= 127) length--;
    return length;
}

TEST(drips_of_many_lengths_run_down_a_wall_and_end_round_but_nothing_lies_under_an_overhang) {
    fixture world = fixture_with(HEX_GLAZE_FLOW, NULL);
    fill(&world, (hex_point){10, 11, 4}, (hex_point){16, 12, 30}, STONE);
    fill(&world, (hex_point){16, 1, 4}, (hex_point){16, 10, 30}, STONE);
    for (int z = 7; z < 30; z += 5) pour(&world, 13, z, RED, 70);
    run(&world, 8);
    int shortest = TEXELS, longest = 0, rounded = 0;
    for (int z = 7; z < 28; z += 2) {
        look_at_wall(&world, (hex_column){16, z}, 13, &seen);
        const int length = coated_length(TEXELS / 2);
        shortest = HEX_MIN(shortest, length);
        longest = HEX_MAX(longest, length);
        if (length <= 40 || length >= 90) continue;
        int middle = 0, edge = 0;
        for (int down = length - 3; down <= length + 1; down++) {
            middle += seen.at[down][TEXELS / 2][3];
            edge += seen.at[down][0][3];
        }
        assert_in_range(middle - edge, 128, 512);
        rounded++;
    }
    assert_true(rounded > 0 && shortest > 4 && longest > 2 * shortest && longest > 40);
    look_down(&world, 13, &seen);
    assert_int_equal(pixel_over(13, 17)[3], 255);
    look_down(&world, 1, &seen);
    assert_int_equal(pixel_over(13, 17)[3], 0);
    fixture_finish(&world);
}

TEST(ground_that_a_liquid_has_left_is_dark_dries_and_then_costs_nothing) {
    fixture world = fixture_with(HEX_GLAZE_FLOW, NULL);
    fill(&world, (hex_point){5, 1, 5}, (hex_point){9, 2, 9}, WATER);
    fill(&world, (hex_point){20, 5, 5}, (hex_point){22, 5, 9}, WATER);
    fill(&world, (hex_point){20, 5, 5}, (hex_point){22, 5, 9}, HEX_AIR);
    assert_null(hex_glaze_defines(world.glaze));
    fill(&world, (hex_point){5, 1, 5}, (hex_point){9, 2, 9}, HEX_AIR);
    int shade = 0;
    for (int i = 0; i < 3; i++) {
        look_down(&world, 1, &seen);
        assert_in_range(pixel_over(7, 7)[1], shade + 3, 122);
        assert_in_range(pixel_over(21, 7)[1], 127, 128);
        shade = pixel_over(7, 7)[1];
        assert_true(hex_glaze_idle_seconds(world.glaze) < 0.2 && hex_glaze_advance(world.glaze, i ? 2 : 4.5, INFINITY));
    }
    assert_true(isinf(hex_glaze_idle_seconds(world.glaze)) && !hex_glaze_defines(world.glaze) && !world.glaze->film);
    fixture_finish(&world);
}

TEST_MAIN(cmocka_unit_test(it_runs_downhill_as_the_model_does_and_none_is_lost_even_in_an_edit),
          cmocka_unit_test(it_spreads_in_a_round_front_to_the_area_that_was_poured_and_then_does_no_more_work),
          cmocka_unit_test(its_pace_does_not_depend_on_the_frame_rate),
          cmocka_unit_test(the_pattern_travels_with_the_glaze_and_does_not_slide_back_as_it_evens_out),
          cmocka_unit_test(colours_poured_together_lie_in_veins_and_do_not_blend),
          cmocka_unit_test(drips_of_many_lengths_run_down_a_wall_and_end_round_but_nothing_lies_under_an_overhang),
          cmocka_unit_test(the_faces_that_it_is_said_to_reach_are_all_that_it_colours_and_few_more),
          cmocka_unit_test(ground_that_a_liquid_has_left_is_dark_dries_and_then_costs_nothing))
