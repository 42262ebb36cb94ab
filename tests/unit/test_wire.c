/* Batches of chunks arrive whole, and damaged ones are refused. */
#include <sys/socket.h>
#include <unistd.h>

#include "grid/codec.h"
#include "model/replica.h"
#include "support.h"
#include "wire/batch.h"
#include "wire/client.h"

static hex_world *sample(hex_bytes *batch) {
    uint64_t sequence = 3;
    hex_world *world = test_world((hex_point){70, 20, 20}, 1);
    for (int i = 0; i < 50; i++) put(world, pick_point(&sequence, (hex_point){40, 10, 20}), i % 2 ? FAR : MOSS);
    for (int32_t chunk = 0; chunk < world->grid.count; chunk++)
        hex_batch_add(batch, chunk, HEX_DIRTY_CELLS, &world->chunks[chunk], HEX_SENT_PLANES);
    return world;
}

TEST(a_batch_carries_every_field) {
    hex_bytes batch = {0}, packed = {0}, unpacked = {0};
    hex_error error;
    hex_world *world = sample(&batch);
    hex_batch_add(&batch, 0, HEX_DIRTY_BORDER, &world->outside, HEX_SENT_PLANES);
    hex_replica *replica = hex_replica_create(&world->grid);
    hex_batch_pack(&batch, &packed);
    assert_true(packed.count < batch.count / 20);
    assert_true(hex_batch_unpack(packed.items, packed.count, &unpacked, &error));
    assert_true(hex_batch_apply(&unpacked, &replica->grid, replica->chunks, &replica->dirty, &error));
    assert_int_equal(replica->dirty.count, world->grid.count);
    for (int32_t chunk = 0; chunk < world->grid.count; chunk++)
        for (int index = 0; index < CHUNK_CELLS; index++)
            assert_int_equal(hex_chunk_get(&replica->chunks[chunk], index),
                             hex_chunk_get(&world->chunks[chunk], index));
    assert_false(hex_batch_unpack(packed.items, packed.count - 1, &unpacked, &error));
    assert_false(hex_batch_unpack("not zstd at all", 15, &unpacked, &error));
    hex_replica_destroy(replica);
    hex_world_destroy(world);
    free(batch.items), free(packed.items), free(unpacked.items);
}

TEST(a_cut_or_misaddressed_batch_is_refused) {
    hex_bytes batch = {0};
    hex_error error;
    hex_world *world = sample(&batch);
    hex_replica *replica = hex_replica_create(&world->grid);
    for (size_t size = 1; size < CHUNK_CELLS; size += 7) {
        hex_bytes cut = {hex_copy(batch.items, size), size, size};
        assert_false(hex_batch_apply(&cut, &replica->grid, replica->chunks, &replica->dirty, &error));
        free(cut.items);
    }
    hex_batch_add(&batch, world->grid.count, HEX_DIRTY_CELLS, &world->outside, HEX_SENT_PLANES);
    assert_false(hex_batch_apply(&batch, &replica->grid, replica->chunks, &replica->dirty, &error));
    hex_replica_destroy(replica);
    hex_world_destroy(world);
    free(batch.items);
}

TEST(a_byte_out_of_range_is_cut_to_size_when_sent_and_refused_when_received) {
    static const uint8_t most[HEX_GROUP_PLANES] = {255, 15, 255, 63, 63, 8, 255};
    hex_grid grid;
    hex_error error;
    assert_true(hex_grid_init(&grid, (hex_point){1, 1, 1}));
    hex_replica *replica = hex_replica_create(&grid);
    for (int plane = 0; plane < HEX_GROUP_PLANES; plane++) {
        hex_chunk chunk = {0};
        hex_bytes batch = {0};
        hex_chunk_set(&chunk, CHUNK_CELLS - 1, UINT64_C(255) << 8 * plane);
        hex_batch_add(&batch, 0, HEX_DIRTY_CELLS, &chunk, HEX_SENT_PLANES);
        assert_true(hex_batch_apply(&batch, &grid, replica->chunks, &replica->dirty, &error));
        assert_int_equal(hex_chunk_byte(replica->chunks, plane, CHUNK_CELLS - 1), most[plane]);
        batch.items[batch.count - 1]++;
        assert_int_equal(hex_batch_apply(&batch, &grid, replica->chunks, &replica->dirty, &error), most[plane] == 255);
        hex_chunk_fill(&chunk, 0);
        free(batch.items);
    }
    hex_replica_destroy(replica);
}

TEST(a_frame_made_record_by_record_unpacks_to_the_same_batch) {
    uint64_t sequence = 5;
    hex_bytes batch = {0}, packed = {0}, unpacked = {0};
    hex_error error;
    hex_chunk chunk = {0};
    size_t size = 0;
    hex_batch_open_frame(&packed);
    /* From one odd cell to no row without one; and half of the chunks are of a byte that is out of range. */
    for (int32_t index = 0; index < 14; index++) {
        hex_chunk_fill(&chunk, index % 2 ? UINT64_MAX : 0);
        for (int i = 0; i < 1 << index; i++) {
            const hex_point at = pick_point(&sequence, (hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z});
            hex_chunk_set(&chunk, hex_cell_index(at.x, at.y, at.z), sequence);
        }
        for (int cell = 0; index % 3 == 1 && cell < CHUNK_X; cell++) hex_chunk_set(&chunk, cell, 0x0101010101010101);
        const unsigned reasons = index == 5 ? HEX_DROPPED : HEX_DIRTY_CELLS;
        hex_batch_add(&batch, index, reasons, &chunk, HEX_SENT_PLANES);
        size += hex_batch_add_to_frame(&packed, index, reasons, &chunk, HEX_SENT_PLANES);
    }
    hex_batch_close_frame(&packed, size);
    assert_true(packed.count < batch.count * 2 / 3);
    assert_true(hex_batch_unpack(packed.items, packed.count, &unpacked, &error));
    assert_int_equal(unpacked.count, batch.count);
    assert_memory_equal(unpacked.items, batch.items, batch.count);
    hex_chunk_fill(&chunk, 0);
    free(batch.items), free(packed.items), free(unpacked.items);
}

TEST(a_client_sends_a_slider_s_decimal_without_a_double_s_noise) {
    int ends[2];
    char line[128] = "";
    hex_error error;
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    hex_client client = {.file = ends[0]};
    assert_true(hex_client_send(&client, 0, "set", json_pack("{s:f, s:f}", "a", 3 * 0.1, "b", 12345.67891), &error));
    assert_true(read(ends[1], line, sizeof line - 1) > 0);
    assert_non_null(strstr(line, "{\"a\":0.3,\"b\":12345.67891}"));
    hex_client_finish(&client);
    close(ends[1]);
}

TEST_MAIN(cmocka_unit_test(a_client_sends_a_slider_s_decimal_without_a_double_s_noise),
          cmocka_unit_test(a_frame_made_record_by_record_unpacks_to_the_same_batch),
          cmocka_unit_test(a_byte_out_of_range_is_cut_to_size_when_sent_and_refused_when_received),
          cmocka_unit_test(a_batch_carries_every_field), cmocka_unit_test(a_cut_or_misaddressed_batch_is_refused))
