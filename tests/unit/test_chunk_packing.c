/* Packed chunks: their codes, when the world packs and unpacks them, and the planes' memory. */
#include "support.h"
#include "world/parallel_for.h"

/* Runs of up to `longest` cells, of `colors` different bytes. */
static uint8_t *random_plane(uint64_t *sequence, int colors, int longest) {
    uint8_t *plane = hex_plane_new();
    const int first = pick(sequence, 256);
    for (int cell = 0; cell < CHUNK_CELLS;) {
        const int drawn = 1 + pick(sequence, longest), length = HEX_MIN(drawn, CHUNK_CELLS - cell);
        memset(plane + cell, (first + 37 * pick(sequence, colors)) & 255, (size_t)length);
        cell += length;
    }
    return plane;
}

static void assert_same_cells(const hex_chunk *chunk, const hex_chunk *other) {
    for (int cell = 0; cell < CHUNK_CELLS; cell++)
        if (hex_chunk_get(chunk, cell) != hex_chunk_get(other, cell)) fail_msg("cell %d differs", cell);
}

TEST(any_chunk_comes_back_from_its_packed_form) {
    static const int colors[] = {1, 2, 3, 4, 5, 16, 17, 256}, longest[] = {1, 3, 7, 14, 40, 300, 9000};
    uint64_t sequence = 1;
    hex_peek room;
    for (int round = 0; round < 120; round++) {
        hex_chunk chunk = {0}, restored = {0};
        for (int plane = 0; plane < CHUNK_PLANES; plane++) {
            const int count = colors[pick(&sequence, HEX_COUNT(colors))];
            chunk.fill[plane] = (uint8_t)pick(&sequence, 256);
            if (pick(&sequence, 3))
                chunk.planes[plane] = random_plane(&sequence, count, longest[pick(&sequence, HEX_COUNT(longest))]);
        }
        hex_packed *packed = hex_pack(&chunk, round % 3);
        assert_same_cells(&chunk, hex_packed_peek(packed, &room));
        hex_packed_restore(packed, &restored);
        assert_same_cells(&chunk, &restored);
        hex_chunk_compact(&chunk);
        for (int plane = 0; plane < CHUNK_PLANES; plane++)
            assert_int_equal(!restored.planes[plane], !chunk.planes[plane]);
        hex_packed_release(packed);
        hex_chunk_fill(&chunk, 0);
        hex_chunk_fill(&restored, 0);
    }
}

TEST(a_plane_takes_little_more_than_its_runs_or_its_colors_need) {
    static const struct {
        int colors, longest, bytes;
    } cases[] = {{256, 600, 130}, {256, 64, 600}, {2, 1, 1050}, {4, 1, 2100}, {16, 1, 4150}, {256, 1, 8200}};
    uint64_t sequence = 2;
    for (size_t i = 0; i < HEX_COUNT(cases); i++) {
        hex_chunk chunk = {.planes = {random_plane(&sequence, cases[i].colors, cases[i].longest)}};
        hex_packed *packed = hex_pack(&chunk, true);
        assert_in_range(packed->size, 1, cases[i].bytes);
        hex_packed_release(packed);
        hex_chunk_fill(&chunk, 0);
    }
}

enum { CHUNKS = 3 * HEX_NEVER_PACKED };

static hex_point marked_cell(const hex_world *world, int32_t index) {
    const hex_point origin = hex_grid_origin(&world->grid, index);
    return (hex_point){origin.x + index % CHUNK_X, origin.y + index % 13, origin.z + index % 7};
}

static hex_world *marked_world(void) {
    hex_world *world = test_world((hex_point){CHUNKS / 32 * CHUNK_X, 2 * CHUNK_Y, 16 * CHUNK_Z}, 1);
    for (int32_t index = 0; index < CHUNKS; index++) put(world, marked_cell(world, index), STONE);
    return world;
}

static int count_packed(const hex_world *world) {
    int count = 0;
    for (int32_t index = 0; index < world->grid.count; index++) count += hex_world_state(world, index) == HEX_PACKED;
    return count;
}

TEST(a_chunk_is_packed_only_after_it_has_long_been_left_alone) {
    enum { IN_USE = HEX_NEVER_PACKED + 10 };
    hex_world *world = marked_world();
    for (int tick = 0; tick < 4 * HEX_IDLE_TICKS; tick++) {
        if (tick <= HEX_IDLE_TICKS) assert_int_equal(count_packed(world), 0);
        for (int32_t index = 0; index < IN_USE; index++) {
            assert_int_not_equal(hex_world_state(world, index), HEX_PACKED);
            if ((tick + index) % (HEX_IDLE_TICKS / 2) == 0) hex_world_chunk(world, index);
        }
        hex_world_tidy(world, NULL, false);
    }
    assert_int_equal(count_packed(world), CHUNKS - IN_USE);
    hex_world_tidy(world, NULL, true);
    assert_int_equal(count_packed(world), CHUNKS);
    hex_world_destroy(world);
}

TEST(looking_counting_and_copying_leave_chunks_packed) {
    hex_world *world = marked_world(), *twin = marked_world();
    hex_world_pack_all(world, NULL);
    hex_peek room;
    assert_same_cells(hex_world_peek(world, 5, &room), hex_world_chunk(twin, 5));
    assert_int_equal(hash_of(world), hash_of(twin));
    assert_int_equal(hex_world_only_block(world, 5), -1);
    assert_int_equal(hex_world_only_byte(world, 5, HEX_PLANE_HEAT), HEX_AMBIENT_HEAT);
    assert_true(hex_world_may_hold(world, 5, STONE));
    assert_false(hex_world_may_hold(world, 5, WATER));
    hex_packed *copy = hex_world_copy_chunk(world, 5);
    assert_int_equal(count_packed(world), CHUNKS);

    put(world, marked_cell(world, 5), WATER);
    assert_same_cells(hex_packed_peek(copy, &room), hex_world_chunk(twin, 5));
    put(twin, marked_cell(twin, 5), WATER);
    assert_int_equal(hash_of(world), hash_of(twin));
    hex_packed_release(copy);
    hex_world_destroy(world);
    hex_world_destroy(twin);
}

typedef struct race {
    const hex_world *world;
    atomic_int wrong;
} race;

static void read_every_chunk(void *context, size_t item, int worker) {
    (void)worker;
    race *job = context;
    hex_peek room;
    for (int32_t index = 0; index < CHUNKS; index++) {
        job->wrong += hex_world_only_block(job->world, index) != -1;
        const hex_chunk *chunk =
            (item + (size_t)index) % 3 ? hex_world_chunk(job->world, index) : hex_world_peek(job->world, index, &room);
        job->wrong += hex_chunk_block(chunk, hex_wrapped_index(marked_cell(job->world, index))) != STONE;
    }
}

TEST(threads_may_unpack_the_same_chunk_at_once) {
    race job = {.world = marked_world()};
    hex_pool *pool = hex_pool_create(4);
    for (int round = 0; round < 4; round++) {
        hex_world_pack_all((hex_world *)job.world, pool);
        assert_int_equal(count_packed(job.world), CHUNKS);
        hex_pool_run(pool, 8, read_every_chunk, &job);
    }
    assert_int_equal(job.wrong, 0);
    hex_pool_destroy(pool);
    hex_world_destroy((hex_world *)job.world);
}

TEST(planes_keep_their_bytes_while_others_come_go_and_are_trimmed) {
    enum { PLANES = 1200 };
    uint8_t *planes[PLANES] = {0};
    uint64_t sequence = 3;
    for (int round = 0; round < 6; round++) {
        for (int i = 0; i < PLANES; i++)
            if (!planes[i]) planes[i] = memset(hex_plane_new(), 1 + i % 255, CHUNK_CELLS);
        for (int i = 0; i < PLANES; i++)
            if (pick(&sequence, 4) || i / 600 == round % 3) hex_plane_free(planes[i]), planes[i] = NULL;
        hex_planes_trim();
        for (int i = 0; i < PLANES; i++)
            if (planes[i])
                assert_true(planes[i][0] == 1 + i % 255 && !memcmp(planes[i], planes[i] + 1, CHUNK_CELLS - 1));
    }
    for (int i = 0; i < PLANES; i++) hex_plane_free(planes[i]);
}

TEST_MAIN(cmocka_unit_test(any_chunk_comes_back_from_its_packed_form),
          cmocka_unit_test(a_plane_takes_little_more_than_its_runs_or_its_colors_need),
          cmocka_unit_test(a_chunk_is_packed_only_after_it_has_long_been_left_alone),
          cmocka_unit_test(looking_counting_and_copying_leave_chunks_packed),
          cmocka_unit_test(threads_may_unpack_the_same_chunk_at_once),
          cmocka_unit_test(planes_keep_their_bytes_while_others_come_go_and_are_trimmed))
