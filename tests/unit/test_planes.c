/* A row in the table of planes is all that a new plane needs. This is built with two more rows, as are the parts of
 * the engine that it calls: SAVED and SENT are only that. FULL is a real plane, which is saved, hashed and sent. */
#include "embed/snapshot.h"
#include "grid/codec.h"
#include "shapes/shape.h"
#include "support.h"
#include "wire/batch.h"
#include "world/contents.h"
#include "world/snapshot.h"
#include "world/translate.h"

enum {
    FULL = 1 << HEX_PLANE_MOTION,
    SAVED = 1 << HEX_PLANE_TEST_SAVED,
    SENT = 1 << HEX_PLANE_TEST_SENT,
    EXTRA = FULL | SAVED | SENT
};

/* Of its twelve chunks, these two lie wholly inside. */
static const hex_point SIZE = {70, 32, 20};
enum { UNIFORM = 1, UNUSED = 6, CHUNKS = 12 };

/* What the extra planes are given. */
static uint8_t pattern(const hex_grid *grid, int32_t index, int plane, int cell) {
    const hex_point origin = hex_grid_origin(grid, index), at = hex_cell_place(cell);
    if (index == UNUSED || !hex_grid_holds(grid, (hex_point){origin.x + at.x, origin.y + at.y, origin.z + at.z}))
        return 0;
    uint64_t sequence = (uint64_t)(index * CHUNK_PLANES + plane) * CHUNK_CELLS + (uint64_t)cell;
    return (uint8_t)(index == UNIFORM ? 1 + plane % 15 : pick(&sequence, hex_plane_limit(plane) + 1));
}

static void write_pattern(hex_world *world, hex_plane_set planes) {
    for (int32_t index = 0; index < CHUNKS; index++) {
        hex_chunk *chunk = hex_world_open_chunk(world, index);
        FOR_BITS (plane, planes)
            for (int cell = 0; cell < CHUNK_CELLS; cell++)
                hex_chunk_open_plane(chunk, (int)plane)[cell] = pattern(&world->grid, index, (int)plane, cell);
        hex_chunk_compact(chunk);
        hex_world_note_change(world, index, 0);
    }
}

/* These planes have the pattern, and the other extra ones are 0. */
static void assert_chunk_pattern(const hex_grid *grid, int32_t index, const hex_chunk *chunk, hex_plane_set planes) {
    FOR_BITS (plane, EXTRA)
        for (int cell = 0; cell < CHUNK_CELLS; cell++)
            if (hex_chunk_byte(chunk, (int)plane, cell) !=
                (planes >> plane & 1 ? pattern(grid, index, (int)plane, cell) : 0))
                fail_msg("%s differs in chunk %d, at cell %d", hex_plane_name((int)plane), index, cell);
}

static void assert_pattern(const hex_world *world, hex_plane_set planes) {
    for (int32_t index = 0; index < CHUNKS; index++)
        assert_chunk_pattern(&world->grid, index, hex_world_chunk(world, index), planes);
}

/* Some drops of water, and a chunk of moss. */
static hex_world *sample(hex_plane_set planes) {
    uint64_t sequence = 3;
    hex_world *world = test_world(SIZE, 1);
    for (int i = 0; i < 9000; i++) put(world, pick_point(&sequence, SIZE), WATER);
    hex_chunk_fill(hex_world_open_chunk(world, UNIFORM), hex_cell_bits(fresh(world, MOSS)));
    write_pattern(world, planes);
    return world;
}

static uint64_t hash_with(hex_plane_set planes) {
    hex_world *world = sample(planes);
    const uint64_t hash = hash_of(world);
    hex_world_destroy(world);
    return hash;
}

TEST(only_a_hashed_plane_that_is_in_use_changes_the_hash) {
    const uint64_t with_seven_planes = 0xa38c59aa8be9fb70U;
    assert_int_equal(hash_with(0), with_seven_planes);
    assert_int_equal(hash_with(SAVED | SENT), with_seven_planes);
    assert_int_not_equal(hash_with(FULL), with_seven_planes);
    assert_int_equal(hash_with(EXTRA), hash_with(FULL));
}

TEST(the_hash_goes_by_each_byte_and_its_place_and_not_by_how_it_is_stored) {
    hex_world *world = sample(FULL);
    const uint64_t hash = hash_of(world);
    uint8_t *bytes = hex_chunk_open_plane(hex_world_open_chunk(world, UNIFORM), HEX_PLANE_MOTION);
    hex_chunk_open_plane(hex_world_open_chunk(world, UNUSED), HEX_PLANE_MOTION);
    hex_world_note_change(world, UNIFORM, 0);
    hex_world_note_change(world, UNUSED, 0);
    assert_int_equal(hash_of(world), hash);
    uint64_t last = hash;
    for (int cell = 0; cell < CHUNK_CELLS; cell = 2 * cell + 1) {
        bytes[cell]++;
        hex_world_note_change(world, UNIFORM, 0);
        assert_int_not_equal(hash_of(world), hash);
        assert_int_not_equal(hash_of(world), last);
        last = hash_of(world);
        bytes[cell]--;
    }
    hex_world_destroy(world);
}

TEST(packing_keeps_every_plane_even_when_all_are_noise) {
    uint64_t sequence = 1;
    hex_world *world = sample(EXTRA);
    hex_chunk before = {0}, *noisy = hex_world_open_chunk(world, 0);
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        pick(&sequence, 1);
        hex_chunk_set(noisy, cell, sequence);
    }
    hex_chunk_copy(&before, noisy);
    hex_world_pack_all(world, NULL);
    assert_int_equal(hex_world_state(world, 0), HEX_PACKED);
    assert_int_equal(hex_world_stored_planes(world, 0), HEX_TRAVELLING_PLANES | EXTRA);
    assert_true(world->packing->forms[0]->size > 8 * CHUNK_CELLS);
    assert_pattern(world, EXTRA);
    assert_false(hex_chunks_differ(&before, hex_world_chunk(world, 0), &(hex_mask){0}));
    hex_chunk_fill(&before, 0);
    hex_world_destroy(world);
}

TEST(a_snapshot_for_undo_keeps_every_plane) {
    hex_world *world = sample(EXTRA);
    hex_snapshot *snapshot = hex_snapshot_create(world, NULL, UINT64_MAX);
    for (int32_t index = 0; index < CHUNKS; index++) {
        hex_world_clear_chunk(world, index);
        hex_world_note_change(world, index, 0);
    }
    assert_pattern(world, 0);
    hex_snapshot_restore(snapshot, world);
    assert_pattern(world, EXTRA);
    hex_world *copy = hex_snapshot_world(snapshot);
    assert_pattern(copy, EXTRA);
    hex_world_destroy(copy);
    hex_snapshot_release(snapshot);
    hex_world_destroy(world);
}

TEST(new_ids_leave_the_planes_and_the_hash_as_they_are) {
    hex_world *world = sample(EXTRA);
    const uint64_t hash = hash_of(world);
    hex_error error;
    assert_true(hex_world_translate(world, hex_registry_create(), false, &error));
    assert_int_not_equal(hex_world_only_block(world, UNIFORM), MOSS);
    assert_pattern(world, EXTRA);
    assert_int_equal(hash_of(world), hash);
    hex_world_destroy(world);
}

TEST(a_file_keeps_the_saved_planes) {
    static uint8_t bytes[HEX_MOST_CHUNK_BYTES];
    hex_world *world = sample(EXTRA);
    for (int32_t index = 0; index < CHUNKS; index++) {
        hex_chunk read;
        hex_error error;
        const size_t size = hex_encode_chunk(hex_world_chunk(world, index), HEX_FILE_LAYOUT, bytes);
        assert_int_equal(hex_decode_chunk(bytes, size - 1, HEX_FILE_LAYOUT, &read), 0);
        assert_int_equal(hex_decode_chunk(bytes, size, HEX_FILE_LAYOUT, &read), size);
        assert_true(hex_check_chunk(world->registry, &world->grid, index, &read, &error));
        assert_chunk_pattern(&world->grid, index, &read, FULL | SAVED);
    }
    hex_world_destroy(world);
}

TEST(a_librarys_snapshot_keeps_the_saved_planes) {
    static const hex_id_maps maps = {.blocks = {[WATER] = WATER, [MOSS] = MOSS},
                                     .block_names = {[HEX_AIR] = "air", [WATER] = "water", [MOSS] = "moss"}};
    hex_world *world = sample(EXTRA), *copy = test_world(SIZE, 1);
    hex_bytes bytes = {0};
    hex_error error;
    hex_write_chunks(world, &bytes);
    hex_cursor cursor = {bytes.items, bytes.count, false};
    assert_true(hex_read_chunks(&cursor, &maps, copy, &error));
    assert_int_equal(cursor.left, 0);
    assert_pattern(copy, FULL | SAVED);
    assert_int_equal(hash_of(copy), hash_of(world));
    free(bytes.items);
    hex_world_destroy(copy);
    hex_world_destroy(world);
}

/* Sends a world in both ways, which must give the same bytes. Returns those. */
static hex_bytes batch_of(const hex_world *world, hex_plane_set known) {
    hex_bytes batch = {0}, framed = {0}, unframed = {0};
    hex_error error;
    size_t size = 0, most = 0;
    hex_batch_open_frame(&framed);
    for (int32_t index = 0; index < CHUNKS; index++) {
        hex_batch_add(&batch, index, HEX_DIRTY_CELLS, hex_world_chunk(world, index), known);
        size += hex_batch_add_to_frame(&framed, index, HEX_DIRTY_CELLS, hex_world_chunk(world, index), known);
        most += hex_batch_most_record_bytes(hex_world_stored_planes(world, index), known);
    }
    hex_batch_close_frame(&framed, size);
    assert_true(hex_batch_unpack(framed.items, framed.count, &unframed, &error));
    assert_int_equal(unframed.count, batch.count);
    assert_memory_equal(unframed.items, batch.items, batch.count);
    assert_true(size <= most);
    free(framed.items), free(unframed.items);
    return batch;
}

TEST(a_subscriber_gets_the_sent_planes_that_it_knows_of) {
    hex_world *world = sample(EXTRA), *copy = test_world(SIZE, 1);
    for (int count = HEX_GROUP_PLANES; count <= CHUNK_PLANES + 1; count++) {
        hex_bytes batch = batch_of(world, hex_first_planes(count));
        hex_error error;
        assert_true(hex_batch_apply(&batch, &copy->grid, copy->chunks, &copy->dirty, &error));
        assert_pattern(copy, (FULL | SENT) & hex_first_planes(count));
        free(batch.items);
    }
    hex_world_destroy(copy);
    hex_world_destroy(world);
}

TEST(a_subscriber_that_knows_seven_planes_gets_the_bytes_of_a_world_that_has_no_more) {
    hex_world *world = sample(EXTRA), *plain = sample(0);
    hex_bytes batch = batch_of(world, hex_first_planes(HEX_GROUP_PLANES)), wanted = batch_of(plain, HEX_SENT_PLANES);
    assert_int_equal(batch.count, wanted.count);
    assert_memory_equal(batch.items, wanted.items, wanted.count);
    free(batch.items), free(wanted.items);
    hex_world_destroy(plain);
    hex_world_destroy(world);
}

static void assert_encoded(const hex_chunk *chunk, hex_chunk_layout layout, const uint8_t *wanted, size_t size) {
    static uint8_t bytes[HEX_MOST_CHUNK_BYTES];
    hex_chunk read;
    assert_int_equal(hex_encode_chunk(chunk, layout, bytes), size);
    assert_memory_equal(bytes, wanted, size);
    assert_int_equal(hex_decode_chunk(wanted, size, layout, &read), size);
    assert_false(hex_chunks_differ(chunk, &read, &(hex_mask){0}));
}

/* In a file, a group in which no plane varies takes this many bytes. */
enum { GROUP_BYTES = 1 + HEX_GROUP_PLANES };

/* Makes the bytes of a chunk that has this one throughout a plane. Returns how many they are. */
static size_t put_fill(uint8_t *bytes, int plane, uint8_t fill) {
    const int number = hex_plane_number(plane);
    const size_t last = (size_t)(number / HEX_GROUP_PLANES) * GROUP_BYTES;
    for (size_t at = 0; at < last; at += GROUP_BYTES) bytes[at] = 128;
    bytes[last + 1 + (size_t)(number % HEX_GROUP_PLANES)] = fill;
    return last + GROUP_BYTES;
}

TEST(planes_of_zeros_add_no_byte_and_others_add_a_group) {
    uint8_t wanted[HEX_MOST_GROUPS * GROUP_BYTES] = {0, 40, 0, 0, 0, 30, 0, 5};
    hex_chunk chunk = {0};
    hex_chunk_fill(&chunk, hex_cell_bits((hex_cell){.block = 40, .heat = 30, .state = 5}));
    hex_chunk_open_plane(&chunk, HEX_PLANE_MOTION);
    assert_encoded(&chunk, HEX_FILE_LAYOUT, wanted, 8);
    assert_encoded(&chunk, HEX_SNAPSHOT_LAYOUT(100), wanted, 8);
    assert_encoded(&chunk, HEX_WIRE_LAYOUT(HEX_SENT_PLANES), wanted, 9);
    chunk.fill[HEX_PLANE_TEST_SAVED] = 77;
    const size_t size = put_fill(wanted, HEX_PLANE_TEST_SAVED, 77);
    assert_encoded(&chunk, HEX_FILE_LAYOUT, wanted, size);
    assert_encoded(&chunk, HEX_SNAPSHOT_LAYOUT(100), wanted, size);
    hex_chunk_fill(&chunk, 0);
}

TEST(a_plane_that_the_format_lacks_or_a_byte_past_its_limit_is_refused) {
    for (int plane = HEX_GROUP_PLANES; plane < HEX_MOST_GROUPS * HEX_GROUP_PLANES; plane++) {
        uint8_t bytes[HEX_MOST_GROUPS * GROUP_BYTES] = {0};
        const size_t size = put_fill(bytes, plane, 1);
        assert_int_equal(hex_decode_chunk(bytes, size, HEX_FILE_LAYOUT, &(hex_chunk){0}),
                         plane < CHUNK_PLANES && HEX_SAVED_PLANES >> plane & 1 ? size : 0);
    }
    uint8_t bytes[(HEX_MOST_GROUPS + 1) * GROUP_BYTES] = {0};
    put_fill(bytes, HEX_PLANE_MOTION, hex_plane_limit(HEX_PLANE_MOTION) + 1);
    assert_int_equal(hex_decode_chunk(bytes, sizeof bytes, HEX_FILE_LAYOUT, &(hex_chunk){0}), 0);
    for (size_t at = 0; at < sizeof bytes; at++) bytes[at] = at % 8 || at == sizeof bytes - 8 ? 0 : 128;
    assert_int_equal(hex_decode_chunk(bytes, sizeof bytes, HEX_FILE_LAYOUT, &(hex_chunk){0}), 0);
}

TEST(a_chunk_with_a_byte_past_its_limit_or_past_the_edge_is_not_fit_to_save) {
    hex_world *world = sample(0);
    hex_error error;
    hex_chunk *corner = hex_world_open_chunk(world, CHUNKS - 1);
    uint8_t *bytes = hex_chunk_open_plane(corner, HEX_PLANE_MOTION);
    bytes[0] = HEX_CARRIED + 1;
    assert_false(hex_check_chunk(world->registry, &world->grid, CHUNKS - 1, corner, &error));
    assert_non_null(strstr(error.text, "more than 3 in the plane MOTION"));
    bytes[0] = bytes[CHUNK_CELLS - 1] = HEX_CARRIED;
    assert_false(hex_check_chunk(world->registry, &world->grid, CHUNKS - 1, corner, &error));
    assert_non_null(strstr(error.text, "edge"));
    hex_world_destroy(world);
}

TEST(paint_and_edits_leave_the_planes_in_place) {
    hex_world *world = sample(EXTRA);
    hex_shape box = {.kind = HEX_BOX,
                     .high = {69, 20, 19},
                     .cell = fresh(world, STONE),
                     .density = HEX_ONE,
                     .replace = HEX_NO_BLOCK,
                     .on = HEX_NO_BLOCK};
    assert_int_equal(hex_paint(world, &box), 70 * 21 * 20);
    hex_world_set(world, (hex_point){3, 30, 3}, box.cell);
    assert_pattern(world, EXTRA);
    hex_world_destroy(world);
}

/* Swaps, moves with a new value, and a write from afar. */
static void wander(hex_site *site) {
    hex_cell cell = hex_get(site, HEX_HERE);
    const hex_offset to = hex_toward(1 + hex_random(site, HEX_TO_DOWN));
    if (hex_get(site, to).block != HEX_AIR) return;
    cell.heat = 40;
    switch (hex_random(site, 8)) {
    case 0: hex_move(site, to, cell); break;
    case 1: hex_set(site, to, cell); break;
    default: hex_swap(site, to);
    }
}

/* Returns the hash of the cells alone. */
static uint64_t stir(hex_plane_set planes, bool all_in_vectors) {
    hex_world *world = sample(planes);
    hex_rules rules = {0};
    hex_bound_rule *rule = add_rule(&rules, WATER, wander);
    rule->requests.levels = true;
    rule->chance = HEX_ONE / 16;
    /* Only the scalar passes are built with the extra rows. */
    hex_sim *sim =
        hex_sim_create(world, &(hex_engine){1, HEX_SIMD_SCALAR, .sleep = true, .all_in_vectors = all_in_vectors});
    hex_sim_set_rules(sim, &rules);
    assert_true(run_ticks(sim, 4, false));
    hex_sim_destroy(sim);
    assert_pattern(world, planes);
    for (int32_t index = 0; index < CHUNKS; index++) {
        memset(hex_chunk_open_plane(hex_world_open_chunk(world, index), HEX_PLANE_MOTION), 0, CHUNK_CELLS);
        hex_world_note_change(world, index, 0);
    }
    const uint64_t hash = hash_of(world);
    hex_world_destroy(world);
    return hash;
}

/* Not FULL, which the fields clear where no cell is in motion. */
TEST(the_planes_stay_in_place_while_cells_move_and_change_no_move) {
    const uint64_t stirred = stir(0, false);
    assert_int_not_equal(stirred, hash_with(0));
    assert_int_equal(stir(SAVED | SENT, false), stirred);
    assert_int_equal(stir(SAVED | SENT, true), stirred);
}

TEST_MAIN(cmocka_unit_test(only_a_hashed_plane_that_is_in_use_changes_the_hash),
          cmocka_unit_test(the_hash_goes_by_each_byte_and_its_place_and_not_by_how_it_is_stored),
          cmocka_unit_test(packing_keeps_every_plane_even_when_all_are_noise),
          cmocka_unit_test(a_snapshot_for_undo_keeps_every_plane),
          cmocka_unit_test(new_ids_leave_the_planes_and_the_hash_as_they_are),
          cmocka_unit_test(a_file_keeps_the_saved_planes), cmocka_unit_test(a_librarys_snapshot_keeps_the_saved_planes),
          cmocka_unit_test(a_subscriber_gets_the_sent_planes_that_it_knows_of),
          cmocka_unit_test(a_subscriber_that_knows_seven_planes_gets_the_bytes_of_a_world_that_has_no_more),
          cmocka_unit_test(planes_of_zeros_add_no_byte_and_others_add_a_group),
          cmocka_unit_test(a_plane_that_the_format_lacks_or_a_byte_past_its_limit_is_refused),
          cmocka_unit_test(a_chunk_with_a_byte_past_its_limit_or_past_the_edge_is_not_fit_to_save),
          cmocka_unit_test(paint_and_edits_leave_the_planes_in_place),
          cmocka_unit_test(the_planes_stay_in_place_while_cells_move_and_change_no_move))
