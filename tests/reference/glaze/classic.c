/* The classic glaze, read back from its shaders and held against the model. */
#include "plain_glaze.h"

static sheet real, expected;
static picture seen;

static bool is_covered(int x, int z) { return seen.at[z][x][3] > 127; }

/* Red rises along x and green along z. */
static hex_bytes ramps(void) {
    hex_bytes pixels = {0};
    for (int i = 0; i < HEX_PATTERN_SIDE * HEX_PATTERN_SIDE; i++)
        hex_bytes_add(&pixels,
                      (uint8_t[]){(uint8_t)(i % HEX_PATTERN_SIDE / 4), (uint8_t)(i / HEX_PATTERN_SIDE / 4), 0, 255}, 4);
    return pixels;
}

/* Poured, spread a little, and read back. */
static fixture puddle(double rate) {
    hex_bytes pattern = ramps();
    fixture world = fixture_with(HEX_GLAZE_CLASSIC, &pattern);
    free(pattern.items);
    pour(&world, 15, 17, RED, rate);
    run(&world, 1.5);
    read_sheet(&world, &real);
    look_down(&world, 1, &seen);
    return world;
}

TEST(a_texel_takes_the_average_of_its_neighbourhood) {
    fixture world = puddle(40);
    expected = real;
    model_average(&expected, 2 * 2 * HEX_STEPS_A_SECOND);
    assert_memory_not_equal(&real, &expected, sizeof real);
    run(&world, 2);
    read_sheet(&world, &real);
    assert_memory_equal(&real, &expected, sizeof real);
    fixture_finish(&world);
}

TEST(liquid_shows_where_the_amount_passes_the_threshold_and_its_front_is_round) {
    fixture world = puddle(40);
    const hex_column middle = texel_of(15, 17);
    double farthest_wet = 0, nearest_dry = TEXELS;
    FOR_TEXELS(x, z) {
        if (abs(real.at[z][x].amount - THRESHOLD) > 1)
            assert_int_equal(is_covered(x, z), real.at[z][x].amount > THRESHOLD);
        const double far = hypot(x - middle.x, z - middle.z);
        if (is_covered(x, z)) farthest_wet = fmax(farthest_wet, far);
        if (!is_covered(x, z)) nearest_dry = fmin(nearest_dry, far);
    }
    assert_true(nearest_dry > 10 && farthest_wet < nearest_dry + 1.5);
    fixture_finish(&world);
}

TEST(two_pours_merge) {
    fixture world = fixture_with(HEX_GLAZE_CLASSIC, NULL);
    const hex_column between = texel_of(15, 16);
    pour(&world, 10, 16, RED, 60);
    pour(&world, 20, 16, BLUE, 60);
    run(&world, 0.3);
    look_down(&world, 1, &seen);
    assert_true(is_covered(texel_of(10, 16).x, between.z) && !is_covered(between.x, between.z));
    run(&world, 1.5);
    look_down(&world, 1, &seen);
    for (int x = texel_of(10, 16).x; x < texel_of(20, 16).x; x++) assert_true(is_covered(x, between.z));
    fixture_finish(&world);
}

static double mirrored(double place) { return 1 - fabs(fmod(fabs(place), 2) - 1); }

/* Checks each texel that is well inside and clear of the highlight. */
static void expect_shifted_colors(const fixture *world) {
    int checked = 0;
    FOR_TEXELS(x, z) {
        if (real.at[z][x].amount < 1.1 * THRESHOLD || model_wetness(&real, x + 2.3, z + 0.5) < 0.55) continue;
        const double shift = 3 * sqrt(real.at[z][x].amount / 65535.0), scale = world->glaze->settings.scale;
        if (HEX_MAX(seen.at[z][x][0], seen.at[z][x][1]) > 240) continue; /* the filter rounds the mirror's fold */
        assert_float_equal(seen.at[z][x][0], 255 * mirrored(((x + 0.5) / HEX_TEXELS - 1) / scale + shift), 3);
        assert_float_equal(seen.at[z][x][1], 255 * mirrored(((z + 0.5) / HEX_TEXELS - 1) / scale + shift), 3);
        checked++;
    }
    assert_true(checked > 300);
}

TEST(the_colour_is_looked_up_at_coordinates_shifted_by_the_amount_and_so_slides_back) {
    fixture world = puddle(100);
    const hex_column middle = texel_of(15, 17);
    const int at_first = seen.at[middle.z][middle.x][0];
    expect_shifted_colors(&world);
    run(&world, 6);
    read_sheet(&world, &real);
    look_down(&world, 1, &seen);
    expect_shifted_colors(&world);
    assert_true(abs(seen.at[middle.z][middle.x][0] - at_first) > 20);
    fixture_finish(&world);
}

/* The pattern has no blue, so all blue in the liquid is highlight. */
static void expect_relief(fixture *world, float toward_x, float toward_z) {
    const hex_column middle = texel_of(15, 17);
    const double reach = 0.6 * HEX_TEXELS;
    int shadows = 0, highlights = 0;
    memcpy(world->sun, (float[]){0.6F * toward_x, 0.8F, 0.6F * toward_z}, sizeof world->sun);
    look_down(world, 1, &seen);
    FOR_TEXELS(x, z) {
        const double here = model_wetness(&real, x + 0.5, z + 0.5) - 0.5;
        const double sunward = model_wetness(&real, x + 0.5 + reach * toward_x, z + 0.5 + reach * toward_z) - 0.5;
        if (fabs(here) < 0.025 || fabs(sunward) < 0.025) continue;
        const bool shadow = here < 0 && sunward > 0, highlight = here > 0 && sunward < 0;
        const float side = (float)(x - middle.x) * toward_x + (float)(z - middle.z) * toward_z;
        assert_float_equal(seen.at[z][x][2], shadow ? 77 : highlight ? 140 : here > 0 ? 0 : 128, 2);
        assert_true(shadow ? side < 0 : !highlight || side > 0);
        shadows += shadow;
        highlights += highlight;
    }
    assert_true(shadows > 20 && highlights > 20);
}

TEST(the_shadow_lies_beyond_the_liquid_along_the_light_and_the_highlight_on_the_opposite_rim) {
    fixture world = puddle(40);
    expect_relief(&world, 1, 0);
    expect_relief(&world, -0.6F, 0.8F);
    expect_relief(&world, 0, -1);
    fixture_finish(&world);
}

TEST_MAIN(cmocka_unit_test(a_texel_takes_the_average_of_its_neighbourhood),
          cmocka_unit_test(liquid_shows_where_the_amount_passes_the_threshold_and_its_front_is_round),
          cmocka_unit_test(two_pours_merge),
          cmocka_unit_test(the_colour_is_looked_up_at_coordinates_shifted_by_the_amount_and_so_slides_back),
          cmocka_unit_test(the_shadow_lies_beyond_the_liquid_along_the_light_and_the_highlight_on_the_opposite_rim))
