/* Which faces the viewer draws. */
#include "mesher.h"
#include "support.h"

static const hex_point CORNER = {32, 16, 16};

static hex_replica *empty_replica(void) {
    hex_grid grid;
    assert_true(hex_grid_init(&grid, (hex_point){64, 32, 32}));
    hex_replica *replica = hex_replica_create(&grid);
    replica->looks[STONE] = (hex_look){.sight = HEX_OPAQUE, .color = {255, 0, 0, 255}};
    replica->looks[WATER] = (hex_look){.sight = HEX_SEE_THROUGH, .color = {0, 0, 255, 128}, .liquid = true};
    return replica;
}

static void place(hex_replica *replica, hex_point at, int block) {
    hex_chunk_set(&replica->chunks[hex_grid_chunk_of(&replica->grid, at)], hex_wrapped_index(at), (uint64_t)block);
}

/* Counts the faces of a material in the whole world, but for the floor's. */
static int faces_of(const hex_replica *replica, int material) {
    int halves = 0;
    for (int32_t chunk = 0; chunk < replica->grid.count; chunk++) {
        hex_mesh *mesh = hex_mesh_create(replica, chunk);
        const hex_vertices *layer = &mesh->layers[material == HEX_MATTE ? HEX_OPAQUE_LAYER : HEX_CLEAR_LAYER];
        for (size_t i = 0; i < layer->count; i += 4)
            if (layer->items[i].material == material && layer->items[i].color[1] == 0)
                halves += layer->items[i].face < HEX_SIDES ? 2 : 1;
        hex_mesh_destroy(mesh);
    }
    return halves / 2;
}

TEST(a_face_is_drawn_where_a_block_meets_air_or_water_and_nowhere_else) {
    uint64_t sequence = 1;
    hex_replica *replica = empty_replica();
    static uint8_t blocks[64][32][32];
    for (int i = 0; i < 6000; i++) {
        hex_point at = pick_point(&sequence, (hex_point){12, 12, 12});
        at = (hex_point){at.x + 26, at.y + 10, at.z + 10};
        place(replica, at, blocks[at.x][at.y][at.z] = i % 8 ? STONE : WATER);
    }
    int expected = 0;
    for (int i = 0; i < 12 * 12 * 12; i++) {
        hex_point at = {26 + i % 12, 10 + i / 12 % 12, 10 + i / 144};
        for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
            hex_point to = hex_point_plus(at, hex_toward(direction));
            expected += blocks[at.x][at.y][at.z] == STONE && blocks[to.x][to.y][to.z] != STONE;
        }
    }
    assert_int_equal(faces_of(replica, HEX_MATTE), expected);
    hex_replica_destroy(replica);
}

TEST(water_has_a_surface_only_under_air_and_no_faces_inside) {
    hex_replica *replica = empty_replica();
    place(replica, CORNER, WATER);
    place(replica, hex_point_plus(CORNER, HEX_DOWN), WATER);
    assert_int_equal(faces_of(replica, HEX_LIQUID_SURFACE), 1);
    assert_int_equal(faces_of(replica, HEX_LIQUID_BODY), 13);
    place(replica, hex_point_plus(CORNER, HEX_UP), STONE);
    assert_int_equal(faces_of(replica, HEX_LIQUID_SURFACE), 0);
    assert_int_equal(faces_of(replica, HEX_MATTE), 8);
    hex_replica_destroy(replica);
}

TEST_MAIN(cmocka_unit_test(a_face_is_drawn_where_a_block_meets_air_or_water_and_nowhere_else),
          cmocka_unit_test(water_has_a_surface_only_under_air_and_no_faces_inside))
