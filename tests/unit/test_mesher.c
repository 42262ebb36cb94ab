/* Which faces and puffs the viewer draws, and in what colours. */
#include "mesh/mesher.h"
#include "model/cell_color.h"
#include "support.h"

enum { STEAM = 100, FIRE, LAVA, INK = 3 };

static const hex_point CORNER = {32, 16, 16};

static hex_replica *empty_replica(void) {
    hex_grid grid;
    assert_true(hex_grid_init(&grid, (hex_point){64, 32, 32}));
    hex_replica *replica = hex_replica_create(&grid);
    replica->looks[STONE] = (hex_appearance){.visibility = HEX_OPAQUE, .color = {255, 0, 0, 255}};
    replica->looks[WATER] = (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {0, 0, 255, 128}, .liquid = true};
    replica->looks[STEAM] = (hex_appearance){.color = {240, 240, 240, 90}, .gas = true};
    replica->looks[FIRE] = (hex_appearance){.color = {255, 122, 26, 217}, .glow = 255, .gas = true};
    replica->looks[LAVA] =
        (hex_appearance){.visibility = HEX_OPAQUE, .color = {255, 90, 20, 255}, .glow = 230, .liquid = true};
    replica->impurities[INK] = (hex_impurity_look){.color = {0, 200, 0}};
    return replica;
}

static void place(hex_replica *replica, hex_point at, uint64_t bits) {
    hex_chunk_set(&replica->chunks[hex_grid_chunk_of(&replica->grid, at)], hex_wrapped_index(at), bits);
}

static uint64_t field(int plane, int value) { return (uint64_t)value << 8 * plane; }
static uint8_t ink(int ratio) { return (uint8_t)(ratio << 4 | INK); }
static uint64_t inked(int block, int ratio) { return (uint64_t)block | field(HEX_PLANE_IMPURITY, ink(ratio)); }

static void fill(hex_replica *replica, hex_point low, int side, uint64_t bits) {
    for (int i = 0; i < side * side * side; i++)
        place(replica, (hex_point){low.x + i % side, low.y + i / side % side, low.z + i / side / side}, bits);
}

typedef struct puff_tally {
    int count, immersed;
    float cover; /* in proportion to how much they hide */
} puff_tally;

static puff_tally puffs_of(const hex_replica *replica) {
    puff_tally sum = {0};
    for (int32_t chunk = 0; chunk < replica->grid.count; chunk++) {
        hex_mesh *mesh = hex_mesh_create(replica, NULL, chunk);
        for (size_t i = 0; i < mesh->billboards.count; i++) {
            const hex_billboard *puff = &mesh->billboards.items[i];
            sum.count++;
            sum.immersed += puff->immersed;
            sum.cover += puff->thickness * puff->radius * puff->radius;
        }
        hex_mesh_destroy(mesh);
    }
    return sum;
}

static int most_foam(const hex_replica *replica) {
    hex_mesh *mesh = hex_mesh_create(replica, NULL, 0);
    int most = 0;
    const hex_vertices *layer = &mesh->layers[HEX_TRANSLUCENT_LAYER];
    for (size_t i = 0; i < layer->count; i++)
        if (layer->items[i].material != HEX_STREAK) most = HEX_MAX(most, layer->items[i].shade % 16);
    hex_mesh_destroy(mesh);
    return most;
}

/* Counts the faces of a material in the whole world, but for the floor's. */
static int faces_of(const hex_replica *replica, int material) {
    int halves = 0;
    for (int32_t chunk = 0; chunk < replica->grid.count; chunk++) {
        hex_mesh *mesh = hex_mesh_create(replica, NULL, chunk);
        const hex_vertices *layer = &mesh->layers[material == HEX_MATTE ? HEX_OPAQUE_LAYER : HEX_TRANSLUCENT_LAYER];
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

TEST(a_gas_is_a_puff_with_no_faces_and_leaves_the_water_under_it_open) {
    hex_replica *replica = empty_replica();
    place(replica, CORNER, STEAM);
    place(replica, hex_point_plus(CORNER, HEX_DOWN), WATER);
    assert_int_equal(puffs_of(replica).count, 1);
    assert_int_equal(faces_of(replica, HEX_LIQUID_SURFACE), 1);
    hex_mesh *mesh = hex_mesh_create(replica, NULL, hex_grid_chunk_of(&replica->grid, CORNER));
    assert_int_equal(mesh->layers[HEX_TRANSLUCENT_LAYER].count, 0);
    assert_float_equal(mesh->billboards.items[0].middle[1], 16.5F, 0.25F);
    hex_mesh_destroy(mesh);
    hex_replica_destroy(replica);
}

TEST(a_chunk_full_of_gas_or_haze_has_fewer_puffs_that_hide_as_much) {
    const uint64_t cells[] = {STEAM, inked(HEX_AIR, 1), inked(HEX_AIR, 15)};
    const int merged[] = {8, 64, 8};
    for (size_t i = 0; i < HEX_COUNT(cells); i++) {
        hex_replica *replica = empty_replica();
        place(replica, CORNER, cells[i]);
        float one = puffs_of(replica).cover;
        hex_chunk_fill(&replica->chunks[hex_grid_chunk_of(&replica->grid, CORNER)], cells[i]);
        assert_int_equal(puffs_of(replica).count, CHUNK_CELLS / merged[i]);
        assert_float_equal((puffs_of(replica).cover / one), CHUNK_CELLS, 8);
        hex_replica_destroy(replica);
    }
}

TEST(an_impurity_is_a_puff_inside_water_but_not_inside_stone_or_at_ratio_0) {
    hex_replica *replica = empty_replica();
    fill(replica, (hex_point){30, 14, 14}, 5, WATER);
    place(replica, CORNER, inked(WATER, 1));
    assert_int_equal(puffs_of(replica).immersed, 1);
    place(replica, CORNER, inked(WATER, 0));
    assert_int_equal(puffs_of(replica).count, 0);
    place(replica, CORNER, inked(STONE, 15));
    assert_int_equal(puffs_of(replica).count, 0);
    hex_replica_destroy(replica);
}

static uint64_t digest_of(const hex_replica *replica, int32_t chunk) {
    hex_mesh *mesh = hex_mesh_create(replica, NULL, chunk);
    uint64_t digest = mesh->digests[HEX_OPAQUE_LAYER] + mesh->digests[HEX_TRANSLUCENT_LAYER];
    for (size_t i = 0; i < mesh->billboards.count * sizeof(hex_billboard); i++)
        digest = digest * 31 + ((const uint8_t *)mesh->billboards.items)[i];
    hex_mesh_destroy(mesh);
    return digest;
}

TEST(a_mesh_depends_on_nothing_across_a_border_but_the_blocks) {
    static const int blocks[] = {HEX_AIR, WATER, WATER, WATER, STONE, STEAM, FIRE, LAVA};
    uint64_t digests[2][8];
    int32_t changed = 0;
    for (int round = 0; round < 2; round++) {
        uint64_t sequence = 1;
        hex_replica *replica = empty_replica();
        changed = hex_grid_chunk_of(&replica->grid, CORNER);
        for (int i = 0; i < 2000; i++) {
            hex_point at = pick_point(&sequence, (hex_point){8, 8, 8});
            at = (hex_point){at.x + 28, at.y + 12, at.z + 12};
            int more = round && hex_grid_chunk_of(&replica->grid, at) == changed;
            place(replica, at,
                  inked(blocks[i % 8], 2 + 9 * more) | field(HEX_PLANE_HEAT, 40 + 20 * more) |
                      field(HEX_PLANE_DIRECTION, more ? HEX_TO_DOWN : HEX_TO_SIDE) | field(HEX_PLANE_STATE, more));
        }
        for (int32_t chunk = 0; chunk < 8; chunk++) digests[round][chunk] = digest_of(replica, chunk);
        hex_replica_destroy(replica);
    }
    for (int32_t chunk = 0; chunk < 8; chunk++)
        assert_int_equal(digests[0][chunk] != digests[1][chunk], chunk == changed);
}

TEST(a_tint_grows_with_the_ratio_and_a_shine_with_the_heat) {
    hex_replica *replica = empty_replica();
    const hex_appearance *stone = &replica->looks[STONE], *lava = &replica->looks[LAVA];
    for (int ratio = 1; ratio <= 15; ratio++)
        assert_true(hex_tint_of(replica, stone, ink(ratio), 20).color[1] >
                    hex_tint_of(replica, stone, ink(ratio - 1), 20).color[1]);
    for (uint8_t heat = 37; heat <= 63; heat++)
        assert_true(hex_tint_of(replica, lava, 0, heat).color[1] > hex_tint_of(replica, lava, 0, heat - 1).color[1]);
    assert_memory_equal(hex_tint_of(replica, lava, 0, 20).color, lava->color, 4);
    assert_int_equal(hex_tint_of(replica, stone, 0, 40).glow, 0);
    assert_true(hex_tint_of(replica, stone, 0, 50).glow > 100);
    assert_int_equal(hex_tint_of(replica, &replica->looks[WATER], 0, 63).glow, 0);
    hex_replica_destroy(replica);
}

TEST(a_stream_foams_but_not_a_stray_cell_or_a_glowing_liquid) {
    hex_replica *replica = empty_replica();
    uint64_t running = WATER | field(HEX_PLANE_DIRECTION, HEX_TO_SIDE);
    fill(replica, (hex_point){2, 2, 2}, 9, WATER);
    place(replica, (hex_point){6, 10, 6}, running);
    assert_in_range(most_foam(replica), 0, 1);
    fill(replica, (hex_point){2, 2, 2}, 9, running);
    assert_in_range(most_foam(replica), 8, 15);
    replica->looks[WATER].glow = 200;
    assert_int_equal(most_foam(replica), 0);
    hex_replica_destroy(replica);
}

TEST_MAIN(cmocka_unit_test(a_face_is_drawn_where_a_block_meets_air_or_water_and_nowhere_else),
          cmocka_unit_test(water_has_a_surface_only_under_air_and_no_faces_inside),
          cmocka_unit_test(a_gas_is_a_puff_with_no_faces_and_leaves_the_water_under_it_open),
          cmocka_unit_test(a_chunk_full_of_gas_or_haze_has_fewer_puffs_that_hide_as_much),
          cmocka_unit_test(an_impurity_is_a_puff_inside_water_but_not_inside_stone_or_at_ratio_0),
          cmocka_unit_test(a_mesh_depends_on_nothing_across_a_border_but_the_blocks),
          cmocka_unit_test(a_tint_grows_with_the_ratio_and_a_shine_with_the_heat),
          cmocka_unit_test(a_stream_foams_but_not_a_stray_cell_or_a_glowing_liquid))
