/* The geometry, the storage, the hash and the dirty chunks. */
#include "shapes/shape.h"
#include "support.h"

TEST(sides_go_round_and_lead_to_the_six_nearest_cells) {
    static const int expected[2][HEX_SIDES][2] = {{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}},
                                                  {{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {0, -1}, {1, -1}}};
    for (int z = -3; z <= 3; z++)
        for (int side = 0; side < HEX_SIDES; side++) {
            hex_point to = hex_point_plus((hex_point){5, 2, z}, hex_side(side));
            assert_int_equal(to.x - 5, expected[z & 1][side][0]);
            assert_int_equal(to.z - z, expected[z & 1][side][1]);
            assert_int_equal(hex_side(side + 3), -hex_side(side));
            assert_int_equal(hex_side(side - 1) + hex_side(side + 1), hex_side(side));
        }
    assert_int_equal(hex_distance(2 * hex_side(0) + 2 * hex_side(1) + 3 * HEX_DOWN), 4);
    assert_int_equal(hex_distance(hex_side(0) + HEX_UP), 1);
}

static hex_shape box_of(const hex_world *world, hex_point low, hex_point high, int block) {
    return (hex_shape){.low = low,
                       .high = high,
                       .cell = fresh(world, block),
                       .density = HEX_ONE,
                       .replace = HEX_NO_BLOCK,
                       .on = HEX_NO_BLOCK};
}

TEST(only_the_fields_that_differ_within_a_chunk_take_memory) {
    hex_world *world = test_world((hex_point){64, 32, 16}, 1);
    hex_shape ground = box_of(world, (hex_point){0}, (hex_point){63, 20, 15}, STONE);
    hex_paint(world, &ground);
    assert_true(hex_chunk_is_uniform(&world->chunks[0]));
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        assert_int_equal(world->chunks[2].planes[plane] != NULL, plane == HEX_PLANE_BLOCK);
    hex_world_destroy(world);
}

TEST(the_hash_sees_every_field_and_position_but_not_the_storage) {
    hex_world *world = test_world((hex_point){40, 20, 20}, 1);
    const hex_point here = {3, 3, 3}, there = {3, 3, 4};
    const hex_cell cells[] = {{.block = STONE}, {.block = FAR}, {.impurity = 1},  {.ratio = 1},
                              {.stress = 1},    {.heat = 1},    {.direction = 1}, {.state = 1}};
    uint64_t hashes[2 * HEX_COUNT(cells)], empty = hash_of(world);
    for (size_t i = 0; i < HEX_COUNT(hashes); i++) {
        hex_world_set(world, i % 2 ? here : there, cells[i / 2]);
        hashes[i] = hash_of(world);
        for (size_t earlier = 0; earlier < i; earlier++) assert_int_not_equal(hashes[i], hashes[earlier]);
        put(world, i % 2 ? here : there, HEX_AIR);
        assert_false(hex_chunk_is_uniform(&world->chunks[0]));
        assert_int_equal(hash_of(world), empty);
    }
    hex_world_destroy(world);
}

TEST(a_chunk_is_dirty_exactly_if_a_changed_block_is_in_it_or_next_to_it) {
    uint64_t sequence = 1;
    for (int round = 0; round < 200; round++) {
        hex_world *world = test_world((hex_point){96, 48, 48}, 1);
        hex_point at = pick_point(&sequence, (hex_point){4, 4, 4});
        at = (hex_point){30 + at.x, 14 + at.y, 30 + at.z};
        hex_shape dot = box_of(world, at, at, round % 4 ? STONE : HEX_AIR);
        dot.cell.heat = 9;
        hex_paint(world, &dot);
        uint8_t expected[27] = {0};
        for (int which = 0; which < AROUND && dot.cell.block != HEX_AIR; which++) {
            hex_point step = hex_around_step(which);
            expected[hex_grid_chunk_of(&world->grid, (hex_point){at.x + step.x, at.y + step.y, at.z + step.z})] =
                HEX_DIRTY_BORDER;
        }
        expected[hex_grid_chunk_of(&world->grid, at)] = HEX_DIRTY_CELLS;
        assert_memory_equal(world->dirty.reasons, expected, sizeof expected);

        int32_t chunk = 0;
        unsigned reasons = 0;
        while (hex_dirty_take(&world->dirty, &chunk, &reasons)) continue;
        hex_paint(world, &dot);
        assert_int_equal(world->dirty.count, 0);
        hex_world_destroy(world);
    }
}

TEST(a_registry_holds_4094_blocks_and_then_refuses) {
    hex_registry *registry = hex_registry_create();
    hex_error error;
    int added = 0;
    for (bool room = true; room; added += room) {
        char *name = hex_format("%d", added);
        int32_t id = 0;
        room = hex_registry_define_block(registry, &(hex_block){.name = name}, &id, &error);
        free(name);
    }
    assert_int_equal(added + 1, 4094);
    assert_non_null(strstr(error.text, "at most 4094 blocks"));
    hex_registry_destroy(registry);
}

TEST_MAIN(cmocka_unit_test(sides_go_round_and_lead_to_the_six_nearest_cells),
          cmocka_unit_test(only_the_fields_that_differ_within_a_chunk_take_memory),
          cmocka_unit_test(the_hash_sees_every_field_and_position_but_not_the_storage),
          cmocka_unit_test(a_chunk_is_dirty_exactly_if_a_changed_block_is_in_it_or_next_to_it),
          cmocka_unit_test(a_registry_holds_4094_blocks_and_then_refuses))
