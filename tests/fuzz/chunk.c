/* Fuzzes the two decoders of chunks: the wire's and the store's. Each gets an input as it is, as a zstd frame, and
 * again expanded and then compressed, so that it reaches what lies past zstd. */
#include "grid/codec.h"
#include "store/chunks.h"
#include "target.h"
#include "wire/batch.h"

static hex_chunk_coder *coder;
static hex_grid grid;

void fuzz_start(void) {
    coder = hex_chunk_coder_create();
    FUZZ_REQUIRE(hex_grid_init(&grid, (hex_point){2 * CHUNK_X, 2 * CHUNK_Y, 2 * CHUNK_Z}));
}

/* A plane is too long to come by chance, so "*AB" stands for one: of the byte A, with a B at its end. */
static hex_bytes expand(const uint8_t *data, size_t size) {
    hex_bytes bytes = {0};
    for (size_t at = 0; at < size; at++) {
        if (data[at] == '*' && at + 2 < size && bytes.count < 2 * (size_t)HEX_MOST_CHUNK_BYTES) {
            memset(HEX_RESERVE(bytes, CHUNK_CELLS) + bytes.count, data[at + 1], CHUNK_CELLS - 1);
            bytes.count += CHUNK_CELLS - 1;
            at += 2;
        }
        *HEX_PUSH(bytes) = data[at];
    }
    return bytes;
}

/* The viewer and the engine index tables by these. */
static void require_in_range(const hex_chunk *chunk, int index) {
    const hex_cell cell = hex_cell_from_bits(hex_chunk_get(chunk, index));
    FUZZ_REQUIRE(cell.block >> 8 <= HEX_NO_BLOCK >> 8 && cell.heat >= 0 && cell.stress >= 0 &&
                 cell.direction <= HEX_TO_DOWN);
}

static void require_alike(const hex_chunk *chunk, const hex_chunk *copy) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        if (chunk->planes[plane] && copy->planes[plane])
            FUZZ_REQUIRE(memcmp(chunk->planes[plane], copy->planes[plane], CHUNK_CELLS) == 0);
    for (int index = 0; index < CHUNK_CELLS; index += CHUNK_CELLS - 1) {
        require_in_range(chunk, index);
        FUZZ_REQUIRE(hex_chunk_get(chunk, index) == hex_chunk_get(copy, index));
    }
}

/* What was taken must come through another journey unchanged. */
static void send_again(const hex_chunk *chunk, hex_dirty *dirty) {
    hex_bytes batch = {0};
    hex_chunk copy = {0};
    hex_error error;
    hex_batch_add(&batch, 0, HEX_DIRTY_CELLS, chunk, HEX_SENT_PLANES);
    FUZZ_REQUIRE(hex_batch_apply(&batch, &grid, &copy, dirty, &error));
    require_alike(chunk, &copy);
    hex_chunk_fill(&copy, 0);
    free(batch.items);
}

static void read_batch(const uint8_t *data, size_t size) {
    hex_chunk *chunks = hex_new((size_t)grid.count, sizeof *chunks);
    hex_bytes batch = {0};
    hex_dirty dirty;
    hex_error error = {""};
    hex_dirty_init(&dirty, grid.count);
    FUZZ_REQUIRE(
        (hex_batch_unpack(data, size, &batch, &error) && hex_batch_apply(&batch, &grid, chunks, &dirty, &error)) ||
        error.text[0]);
    for (int32_t index = 0; index < grid.count; index++) {
        if (dirty.reasons[index]) send_again(&chunks[index], &dirty);
        hex_chunk_fill(&chunks[index], 0);
    }
    hex_dirty_finish(&dirty);
    free(batch.items);
    free(chunks);
}

static void read_stored(const uint8_t *data, size_t size) {
    static uint8_t bytes[HEX_MOST_CHUNK_BYTES];
    hex_chunk chunk, copy;
    if (!hex_decompress_chunk(coder, data, size, &chunk)) return;
    const size_t length = hex_encode_chunk(&chunk, HEX_FILE_LAYOUT, bytes);
    FUZZ_REQUIRE(hex_decode_chunk(bytes, length, HEX_FILE_LAYOUT, &copy) == length);
    require_alike(&chunk, &copy);
}

void fuzz_one(const uint8_t *data, size_t size) {
    hex_bytes plain = expand(data, size), packed = {0};
    hex_batch_pack(&plain, &packed);
    read_batch(data, size);
    read_batch(packed.items, packed.count);
    read_stored(data, size);
    read_stored(packed.items, packed.count);
    free(plain.items);
    free(packed.items);
}
