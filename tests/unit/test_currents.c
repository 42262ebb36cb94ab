/* Which record a cell's current comes from, and what the plugin header makes of it. */
#include <math.h>

#include "fields/flow/current.h"
#include "grid/surface.h"
#include "support.h"

enum { X = 33, Z = 17, SOME = 0x0305, OTHER = 0x0709 };

typedef struct shaft {
    hex_world *world;
    hex_flowing *flowing;
} shaft;

/* Water from 1 to `top`, on stone. */
static shaft shaft_create(int top) {
    hex_world *world = test_world((hex_point){40, 100, 20}, 1);
    hex_field_requests *liquids = hex_new((size_t)world->registry->block_count, sizeof *liquids);
    liquids[WATER].flows = true;
    const shaft made = {world, hex_find_flowing(world->registry, liquids)};
    free(liquids);
    for (int y = 0; y <= top; y++) put(world, (hex_point){X, y, Z}, y ? WATER : STONE);
    return made;
}

static void shaft_destroy(shaft self) {
    hex_world_destroy(self.world);
    free(self.flowing);
}

static void record(shaft self, int y, int block, hex_current_ current) {
    const hex_point at = {X, y, Z};
    const int32_t index = hex_grid_chunk_of(&self.world->grid, at);
    hex_chunk *chunk = hex_world_open_chunk(self.world, index);
    hex_chunk_open_plane(chunk, HEX_PLANE_LIQUID)[hex_wrapped_index(at)] =
        hex_liquid_mark(self.world->registry->blocks[block].name_hash) | HEX_COLUMN_MOVES;
    hex_chunk_open_plane(chunk, HEX_PLANE_FLOW_0)[hex_wrapped_index(at)] = (uint8_t)current;
    hex_chunk_open_plane(chunk, HEX_PLANE_FLOW_1)[hex_wrapped_index(at)] = (uint8_t)(current >> 8);
    hex_world_note_change(self.world, index, 0);
}

static int current(shaft self, int y) { return hex_current_at(self.flowing, self.world, (hex_point){X, y, Z}); }

TEST(a_column_has_the_current_of_a_record_that_is_up_to_two_cells_off) {
    for (int top = 3; top < 96; top++)
        for (int off = -3; off <= 3; off++) {
            const shaft self = shaft_create(top);
            record(self, top + 1 + off, WATER, SOME);
            for (int y = -1; y <= 100; y++)
                assert_int_equal(current(self, y), y >= 1 && y <= top && top - y < 64 && abs(off) < 3 ? SOME : 0);
            assert_int_equal(hex_current_at(NULL, self.world, (hex_point){X, top, Z}), 0);
            shaft_destroy(self);
        }
}

TEST(a_film_has_its_own_current_and_the_column_under_its_floor_has_not) {
    const shaft self = shaft_create(14);
    put(self.world, (hex_point){X, 15, Z}, STONE);
    record(self, 16, WATER, SOME);
    assert_int_equal(current(self, 16), SOME);
    assert_int_equal(current(self, 15), 0);
    assert_int_equal(current(self, 14), 0);
    record(self, 14, WATER, OTHER);
    assert_int_equal(current(self, 1), OTHER);
    shaft_destroy(self);
}

TEST(the_record_of_a_liquid_that_no_longer_flows_is_not_read) {
    const shaft self = shaft_create(5);
    put(self.world, (hex_point){X, 20, Z}, STONE);
    record(self, 6, MOSS, SOME);
    record(self, 21, MOSS, SOME);
    assert_int_equal(current(self, 5) | current(self, 21), 0);
    shaft_destroy(self);
}

TEST(a_reader_hears_of_the_farthest_record_that_it_can_read_and_not_of_still_water) {
    const int read = CHUNK_Y - 1 + HEX_MAX_REACH, top = read + 63;
    const shaft self = shaft_create(top);
    const hex_grid *grid = &self.world->grid;
    const uint64_t still = hex_current_stamp(self.world, 0);
    put(self.world, (hex_point){X - 1, 3, Z}, WATER);
    assert_int_equal(hex_current_stamp(self.world, 0), still);
    record(self, top + 3, WATER, SOME);
    const uint64_t moving = hex_current_stamp(self.world, 0);
    record(self, top + 3, WATER, OTHER);
    assert_int_equal(current(self, read), OTHER);
    assert_true(moving != still && moving != hex_current_stamp(self.world, 0));

    uint32_t *among = hex_new((size_t)grid->count, sizeof *among);
    hex_dirty readers;
    hex_dirty_init(&readers, grid->count);
    among[0] = 1;
    hex_mark_current_readers(grid, hex_grid_chunk_of(grid, (hex_point){X, top + 3, Z}), among, &readers);
    assert_true(readers.count == 1 && readers.reasons[0]);
    hex_dirty_finish(&readers);
    free(among);
    shaft_destroy(self);
}

/* A site at which the current is the bits of its tick. */
static int given_current(hex_site *site, hex_offset at) { return (void)at, (int)site->tick_; }

static hex_site site_with(int first, int second) {
    return (hex_site){.tick_ = (uint8_t)first | (uint8_t)second << 8, .current_ = given_current, .draw_key_ = 77};
}

static double across(int first, int second) { return (2 * second - first) / sqrt(3); }

TEST(speeds_are_those_of_the_vector_in_every_direction) {
    for (int first = INT8_MIN; first <= INT8_MAX; first++)
        for (int second = INT8_MIN; second <= INT8_MAX; second++) {
            hex_site site = site_with(first, second);
            const double x = first / 64.0, z = across(first, second) / 64;
            assert_true(fabs((double)hex_flow_speed(&site, HEX_HERE) / HEX_ONE - hypot(x, z)) <= 0.02 * hypot(x, z));
            for (int side = -7; side < 13; side++)
                assert_true(fabs((double)hex_flow(&site, HEX_UP, side) / HEX_ONE - x * cos(side * M_PI / 3) -
                                 z * sin(side * M_PI / 3)) < 1e-9);
            assert_int_equal(site.flags_, 0);
        }
}

TEST(steps_downstream_have_the_heading_of_the_current) {
    for (int first = -120; first <= 120; first += 15)
        for (int second = -120; second <= 120; second += 15) {
            hex_site site = site_with(first, second);
            int q = 0, r = 0;
            for (int i = 0; i < 4000; i++) {
                const hex_offset step = hex_downstream(&site, HEX_HERE);
                q += hex_offset_q(step), r += hex_offset_r(step);
            }
            const double turn = atan2(r * sqrt(3) / 2, q + r / 2.0) - atan2(across(first, second), first);
            assert_true(first || second ? cos(turn) > cos(0.03) && (q || r) : !q && !r);
            const bool is_along_a_side = first == 2 * second || second == 2 * first || first == -second;
            assert_int_equal(site.flags_, is_along_a_side ? 0 : HEX_RESTLESS_);
        }
}

TEST_MAIN(cmocka_unit_test(a_column_has_the_current_of_a_record_that_is_up_to_two_cells_off),
          cmocka_unit_test(a_film_has_its_own_current_and_the_column_under_its_floor_has_not),
          cmocka_unit_test(the_record_of_a_liquid_that_no_longer_flows_is_not_read),
          cmocka_unit_test(a_reader_hears_of_the_farthest_record_that_it_can_read_and_not_of_still_water),
          cmocka_unit_test(speeds_are_those_of_the_vector_in_every_direction),
          cmocka_unit_test(steps_downstream_have_the_heading_of_the_current))
