/* How the viewer draws the cells that have motion records, and the liquid round them. */
#include <math.h>

#include "grid/motion_record.h"
#include "mesh/displaced_cells.h"
#include "mesh/draw_list.h"
#include "support.h"

enum { PLANK = 50, ICE };

static const hex_point SIZE = {64, 32, 32};

static hex_replica *empty_replica(void) {
    hex_grid grid;
    assert_true(hex_grid_init(&grid, SIZE));
    hex_replica *replica = hex_replica_create(&grid);
    replica->looks[HEX_AIR] = (hex_appearance){.gas = true};
    replica->looks[STONE] = (hex_appearance){.visibility = HEX_OPAQUE, .color = {STONE, 0, 0, 255}};
    replica->looks[PLANK] = (hex_appearance){.visibility = HEX_OPAQUE, .color = {PLANK, 0, 0, 255}};
    replica->looks[ICE] = (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {ICE, 0, 0, 128}};
    replica->looks[WATER] =
        (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {WATER, 0, 0, 128}, .liquid = true};
    return replica;
}

static hex_chunk *chunk_of(hex_replica *replica, hex_point at) {
    return &replica->chunks[hex_grid_chunk_of(&replica->grid, at)];
}

static void fill(hex_replica *replica, hex_point low, hex_point size, int block) {
    FOR_CELLS (by, size) {
        const hex_point at = {low.x + by.x, low.y + by.y, low.z + by.z};
        hex_chunk_set(chunk_of(replica, at), hex_wrapped_index(at), (uint64_t)block);
    }
}

static void record(hex_replica *replica, hex_point at, int kind, hex_shift shift) {
    const hex_motion_record motion = {.kind = kind, .shifts = {4 * shift.q, 4 * shift.r, 4 * shift.up}};
    hex_write_motion(chunk_of(replica, at), hex_wrapped_index(at), &motion);
}

static int faces_toward_others(const hex_replica *replica, hex_point at) {
    int count = 0;
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++)
        count +=
            hex_replica_block(replica, hex_point_plus(at, hex_toward(direction))) != hex_replica_block(replica, at);
    return count;
}

/* As the engine does, it leaves the inner cells without a record. */
static void move_piece(hex_replica *replica, int block, hex_shift shift) {
    FOR_CELLS (at, SIZE)
        if (hex_replica_block(replica, at) == block && faces_toward_others(replica, at))
            record(replica, at, HEX_IN_PIECE, shift);
}

static hex_shift pick_shift(uint64_t *sequence) {
    return (hex_shift){.q = (int8_t)(pick(sequence, 121) - 60),
                       .up = (int8_t)(pick(sequence, 181) - 90),
                       .r = (int8_t)(pick(sequence, 121) - 60),
                       .moves = 1};
}

/* Each must have this shift. */
static int count_faces(const hex_replica *replica, int block, hex_shift shift) {
    int count = 0;
    for (int32_t chunk = 0; chunk < replica->grid.count; chunk++) {
        hex_mesh *mesh = hex_mesh_create(replica, NULL, chunk);
        for (const hex_vertices *layer = mesh->layers; layer < mesh->layers + HEX_LAYERS; layer++)
            for (size_t i = 0; i < layer->count; i += hex_vertices_of(layer->items[i].face)) {
                if (layer->items[i].color[0] != block) continue;
                count++;
                for (size_t k = 0; k < hex_vertices_of(layer->items[i].face); k++)
                    assert_int_equal(hex_relief_of(layer, &layer->items[i + k]).shift.bits, shift.bits);
            }
        hex_mesh_destroy(mesh);
    }
    return count;
}

TEST(a_piece_and_the_rock_round_it_each_have_all_their_outer_faces_and_no_inner_one) {
    uint64_t sequence = 1;
    for (int round = 0; round < 6; round++) {
        hex_replica *replica = empty_replica();
        const int block = round % 2 ? ICE : PLANK;
        fill(replica, (hex_point){24, 8, 8}, (hex_point){16, 16, 16}, STONE);
        for (int i = 0; i < 8; i++) {
            const hex_point at = pick_point(&sequence, (hex_point){9, 9, 9});
            fill(replica, (hex_point){at.x + 24, at.y + 8, at.z + 8}, (hex_point){7, 7, 7}, i < 6 ? block : HEX_AIR);
        }
        const hex_shift shift = pick_shift(&sequence);
        move_piece(replica, block, shift);
        int wanted[ICE + 1] = {0};
        FOR_CELLS (at, SIZE) wanted[hex_replica_block(replica, at)] += faces_toward_others(replica, at);
        assert_int_equal(count_faces(replica, block, shift), wanted[block]);
        assert_int_equal(count_faces(replica, STONE, (hex_shift){.bits = 0}), wanted[STONE]);
        hex_replica_destroy(replica);
    }
}

TEST(a_thrown_cell_moves_alone_and_a_record_in_the_air_moves_nothing) {
    hex_replica *replica = empty_replica();
    const hex_shift shift = {.q = 30, .up = -50, .moves = 1};
    fill(replica, (hex_point){31, 15, 15}, (hex_point){1, 1, 1}, PLANK);
    fill(replica, (hex_point){32, 15, 15}, (hex_point){1, 1, 1}, STONE);
    record(replica, (hex_point){31, 15, 15}, HEX_THROWN, shift);
    record(replica, (hex_point){33, 15, 15}, HEX_IN_PIECE, shift);
    assert_int_equal(count_faces(replica, PLANK, shift), HEX_FACES);
    assert_int_equal(count_faces(replica, STONE, (hex_shift){.bits = 0}), HEX_FACES);
    hex_replica_destroy(replica);
}

TEST(rock_that_is_painted_over_a_record_moves_no_other_rock_in_sight) {
    hex_replica *replica = empty_replica();
    fill(replica, (hex_point){4, 4, 4}, (hex_point){8, 1, 8}, STONE);
    record(replica, (hex_point){7, 4, 7}, HEX_IN_PIECE, (hex_shift){.up = 50});
    hex_mesh *mesh = hex_mesh_create(replica, NULL, 0);
    const hex_vertices *layer = &mesh->layers[HEX_OPAQUE_LAYER];
    int shifted = 0;
    for (size_t i = 0; i < layer->count; i += hex_vertices_of(layer->items[i].face))
        shifted += hex_relief_of(layer, &layer->items[i]).shift.bits != 0;
    assert_int_equal(shifted, HEX_FACES);
    hex_mesh_destroy(mesh);
    hex_replica_destroy(replica);
}

static void place_of(const hex_vertices *layer, size_t index, hex_point origin, double place[3]) {
    const hex_vertex *vertex = &layer->items[index];
    place[0] = origin.x + vertex->x / 2.0 - HEX_LATTICE_MARGIN;
    place[1] = origin.y + (double)vertex->y / HEX_FULL_HEIGHT - HEX_LATTICE_MARGIN;
    place[2] = (origin.z + vertex->z / 3.0 - HEX_LATTICE_MARGIN) * HEX_ROW_SPACING;
    hex_add_shift(place, hex_relief_of(layer, vertex).shift);
}

typedef struct triangle {
    double corners[3][3];
} triangle;
typedef HEX_ARRAY(triangle) triangles;

static triangles surface_of(const hex_replica *replica) {
    static const size_t pattern[4][3] = {{0, 1, 2}, {0, 2, 3}, {3, 5, 6}, {3, 6, 0}};
    triangles found = {0};
    for (int32_t chunk = 0; chunk < replica->grid.count; chunk++) {
        hex_mesh *mesh = hex_mesh_create(replica, NULL, chunk);
        const hex_vertices *layer = &mesh->layers[HEX_TRANSLUCENT_LAYER];
        for (size_t i = 0; i < layer->count; i += hex_vertices_of(layer->items[i].face))
            for (int part = 0;
                 layer->items[i].material == HEX_LIQUID_SURFACE && layer->items[i].face == HEX_TOP_FACE && part < 4;
                 part++) {
                triangle *next = HEX_PUSH(found);
                for (int k = 0; k < 3; k++)
                    place_of(layer, i + pattern[part][k], hex_grid_origin(&replica->grid, chunk), next->corners[k]);
            }
        hex_mesh_destroy(mesh);
    }
    return found;
}

/* Seen from above. The surface must be at `height` wherever it is. */
static bool covers(const triangles *surface, const double place[3], double height) {
    for (const triangle *each = surface->items; each < surface->items + surface->count; each++) {
        bool inside = true;
        for (int k = 0; inside && k < 3; k++) {
            const double *a = each->corners[k], *b = each->corners[(k + 1) % 3];
            inside = (b[0] - place[0]) * (a[2] - place[2]) - (a[0] - place[0]) * (b[2] - place[2]) >= 0;
        }
        if (!inside) continue;
        assert_true(fabs(each->corners[0][1] - height) < 0.01);
        return true;
    }
    return false;
}

/* Tries places all over each cell of a layer, as they lie once they have moved with the piece. */
static void assert_wet_just_over(const hex_replica *replica, int y, hex_shift shift, int wet_block, int dry_block) {
    triangles surface = surface_of(replica);
    FOR_CELLS (by, ((hex_point){12, 1, 12})) {
        const hex_point at = {26 + by.x, y, 10 + by.z};
        const int block = hex_replica_block(replica, at);
        for (int side = 0; (block == wet_block || block == dry_block) && side < HEX_SIDES; side++) {
            double place[3] = {at.x + (at.z & 1) / 2.0 + 0.47 * hex_normals[side][0], 0,
                               (double)at.z * HEX_ROW_SPACING + 0.47 * hex_normals[side][2]};
            hex_add_shift(place, shift);
            assert_int_equal(covers(&surface, place, y + 7.0 / 8), block == wet_block);
        }
    }
    free(surface.items);
}

static hex_replica *lake(void) {
    hex_replica *replica = empty_replica();
    fill(replica, (hex_point){23, 10, 7}, (hex_point){18, 6, 18}, WATER);
    return replica;
}

TEST(water_meets_a_hull_wherever_that_lies_and_has_no_surface_in_it) {
    uint64_t sequence = 2;
    for (int round = 0; round < 8; round++) {
        hex_replica *replica = lake();
        const int floor = 12 + round % 4;
        fill(replica, (hex_point){28, floor, 12}, (hex_point){8, 6, 8}, PLANK);
        fill(replica, (hex_point){29, floor + 1, 13}, (hex_point){6, 5, 6}, HEX_AIR);
        const hex_shift shift = pick_shift(&sequence);
        move_piece(replica, PLANK, shift);
        assert_wet_just_over(replica, 15, shift, WATER, floor < 15 ? HEX_AIR : PLANK);
        hex_replica_destroy(replica);
    }
}

TEST(a_raft_is_awash_once_its_top_is_under_the_surface) {
    for (int8_t up = -60; up <= 0; up += 60) {
        hex_replica *replica = lake();
        fill(replica, (hex_point){28, 14, 12}, (hex_point){8, 2, 8}, PLANK);
        const hex_shift shift = {.q = 40, .up = up, .r = -25};
        move_piece(replica, PLANK, shift);
        assert_wet_just_over(replica, 15, shift, up ? PLANK : WATER, up ? HEX_AIR : PLANK);
        hex_replica_destroy(replica);
    }
}

TEST(a_moving_deck_is_merged_and_all_its_extra_vertices_move_with_it) {
    hex_replica *replica = empty_replica();
    const hex_shift shift = {.q = -20, .up = 9, .r = 44, .moves = 1};
    fill(replica, (hex_point){2, 18, 2}, (hex_point){12, 3, 12}, PLANK);
    fill(replica, (hex_point){2, 21, 2}, (hex_point){1, 1, 1}, PLANK);
    move_piece(replica, PLANK, shift);
    hex_mesh *mesh = hex_mesh_create(replica, NULL, hex_grid_chunk_of(&replica->grid, (hex_point){2, 18, 2}));
    hex_draw_list list = {0};
    hex_draw_list_opaque(&list, &mesh->layers[HEX_OPAQUE_LAYER]);
    assert_in_range((list.starts[HEX_TOP_FACE + 1] - list.starts[HEX_TOP_FACE]) / 12, 1, 30);
    assert_true(list.extra_vertices.count > 0);
    for (size_t i = 0; i < list.extra_vertices.count; i++)
        assert_int_equal(hex_relief_of(&list.extra_vertices, &list.extra_vertices.items[i]).shift.bits, shift.bits);
    hex_draw_list_finish(&list);
    hex_mesh_destroy(mesh);
    hex_replica_destroy(replica);
}

TEST(a_record_that_changes_by_a_border_makes_the_chunk_beyond_it_dirty) {
    hex_replica *replica = empty_replica();
    const hex_chunk old = {0};
    record(replica, (hex_point){9, 9, 9}, HEX_IN_PIECE, (hex_shift){.q = 1});
    hex_displaced_cells_mark_dirty(replica, 0, &old);
    assert_int_equal(replica->dirty.count, 1);
    record(replica, (hex_point){31, 9, 9}, HEX_IN_PIECE, (hex_shift){.q = 1});
    hex_displaced_cells_mark_dirty(replica, 0, &old);
    assert_int_equal(replica->dirty.count, 2);
    hex_replica_destroy(replica);
}

TEST_MAIN(cmocka_unit_test(a_piece_and_the_rock_round_it_each_have_all_their_outer_faces_and_no_inner_one),
          cmocka_unit_test(a_thrown_cell_moves_alone_and_a_record_in_the_air_moves_nothing),
          cmocka_unit_test(rock_that_is_painted_over_a_record_moves_no_other_rock_in_sight),
          cmocka_unit_test(water_meets_a_hull_wherever_that_lies_and_has_no_surface_in_it),
          cmocka_unit_test(a_raft_is_awash_once_its_top_is_under_the_surface),
          cmocka_unit_test(a_moving_deck_is_merged_and_all_its_extra_vertices_move_with_it),
          cmocka_unit_test(a_record_that_changes_by_a_border_makes_the_chunk_beyond_it_dirty))
