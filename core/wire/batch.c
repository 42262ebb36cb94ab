/* Writes, compresses and reads batches of chunks. */
#include "wire/batch.h"

#include <zstd.h>

typedef struct __attribute__((packed)) record {
    uint32_t index;
    uint8_t reasons;
    uint8_t stored; /* the set of planes that follow */
    uint8_t fill[8];
} record;

static const uint8_t limits[CHUNK_PLANES] = {UINT8_MAX,    HEX_NO_BLOCK >> 8, UINT8_MAX, HEX_MAX_STRESS,
                                             HEX_MAX_HEAT, HEX_TO_DOWN,       UINT8_MAX};

/* A faulty row kernel can store any byte, which must not make every client give up. */
static void add_plane(hex_bytes *batch, const uint8_t *restrict bytes, uint8_t limit) {
    unsigned char *restrict to = HEX_RESERVE(*batch, CHUNK_CELLS) + batch->count;
    for (int cell = 0; cell < CHUNK_CELLS; cell++) to[cell] = HEX_MIN(bytes[cell], limit);
    batch->count += CHUNK_CELLS;
}

static record record_of(int32_t index, unsigned reasons, const hex_chunk *chunk) {
    record head = {.index = (uint32_t)index, .reasons = (uint8_t)reasons};
    for (int plane = 0; reasons & HEX_DIRTY_CELLS && plane < CHUNK_PLANES; plane++) {
        head.stored |= (uint8_t)((chunk->planes[plane] != NULL) << plane);
        head.fill[plane] = chunk->planes[plane] ? 0 : HEX_MIN(chunk->fill[plane], limits[plane]);
    }
    return head;
}

void hex_batch_add(hex_bytes *batch, int32_t index, unsigned reasons, const hex_chunk *chunk) {
    const record head = record_of(index, reasons, chunk);
    hex_bytes_add(batch, &head, sizeof head);
    FOR_BITS (plane, head.stored) add_plane(batch, chunk->planes[plane], limits[plane]);
}

/* zstd's format has blocks that are bytes as they are, and blocks that repeat one byte. Each has a head of three bytes.
 */
enum { RAW_BLOCK = 0, LAST_BLOCK = 1, RUN_BLOCK = 2, BLOCK_HEAD = 3 };
/* The magic number; a size of eight bytes follows; and no block is larger than 128 KiB. */
static const uint8_t frame_head[] = {0x28, 0xb5, 0x2f, 0xfd, 0xc0, 0x38};

static uint8_t *put_block_head(uint8_t *to, unsigned kind, size_t size) {
    const uint32_t head = (uint32_t)size << 3 | kind;
    memcpy(to, &head, BLOCK_HEAD);
    return to + BLOCK_HEAD;
}

static bool is_row_of(const uint8_t *row, uint8_t byte) {
    const uint64_t all = byte * UINT64_C(0x0101010101010101);
    uint64_t words[CHUNK_X / 8], differ = 0;
    memcpy(words, row, sizeof words);
    for (size_t i = 0; i < HEX_COUNT(words); i++) differ |= words[i] ^ all;
    return !differ;
}

static void copy_row(uint8_t *restrict to, const uint8_t *restrict row, uint8_t limit) {
    for (int x = 0; x < CHUNK_X; x++) to[x] = HEX_MIN(row[x], limit);
}

/* Rows of one byte become runs, and the others stay as they are. */
static void frame_plane(hex_bytes *packed, const uint8_t *row, uint8_t limit) {
    uint8_t *to = HEX_RESERVE(*packed, CHUNK_CELLS + BLOCK_HEAD) + packed->count;
    for (const uint8_t *end = row + CHUNK_CELLS; row < end;) {
        const uint8_t *first = row;
        while (row < end && is_row_of(row, *first)) row += CHUNK_X;
        if (row > first) {
            to = put_block_head(to, RUN_BLOCK, (size_t)(row - first));
            *to++ = HEX_MIN(*first, limit);
            continue;
        }
        for (; row < end && !is_row_of(row, *row); row += CHUNK_X)
            copy_row(to + BLOCK_HEAD + (row - first), row, limit);
        to = put_block_head(to, RAW_BLOCK, (size_t)(row - first)) + (row - first);
    }
    packed->count = (size_t)(to - packed->items);
}

static void add_block(hex_bytes *packed, unsigned kind, const void *bytes, size_t size) {
    uint8_t head[BLOCK_HEAD];
    put_block_head(head, kind, size);
    hex_bytes_add(packed, head, sizeof head);
    hex_bytes_add(packed, bytes, size);
}

size_t hex_batch_record_size(int stored_planes) { return sizeof(record) + (size_t)stored_planes * CHUNK_CELLS; }

void hex_batch_open_frame(hex_bytes *packed) {
    packed->count = 0;
    hex_bytes_add(packed, frame_head, sizeof frame_head);
    hex_bytes_add(packed, &(uint64_t){0}, sizeof(uint64_t));
}

size_t hex_batch_add_to_frame(hex_bytes *packed, int32_t index, unsigned reasons, const hex_chunk *chunk) {
    const record head = record_of(index, reasons, chunk);
    add_block(packed, RAW_BLOCK, &head, sizeof head);
    FOR_BITS (plane, head.stored) frame_plane(packed, chunk->planes[plane], limits[plane]);
    return hex_batch_record_size(__builtin_popcount(head.stored));
}

void hex_batch_close_frame(hex_bytes *packed, size_t size) {
    add_block(packed, RAW_BLOCK | LAST_BLOCK, "", 0);
    memcpy(packed->items + sizeof frame_head, &(uint64_t){size}, sizeof(uint64_t));
}

void hex_batch_pack(const hex_bytes *batch, hex_bytes *packed) {
    size_t room = ZSTD_compressBound(batch->count);
    packed->count = 0;
    size_t size = ZSTD_compress(HEX_RESERVE(*packed, room), room, batch->items, batch->count, 1);
    packed->count = ZSTD_isError(size) ? 0 : size; /* with this much room it fails only for want of memory */
}

bool hex_batch_unpack(const void *packed, size_t size, hex_bytes *batch, hex_error *error) {
    unsigned long long room = ZSTD_getFrameContentSize(packed, size); /* its errors are huge values */
    if (room > HEX_BATCH_LIMIT) return hex_fail(error, "a batch of chunks is damaged or too large");
    batch->count = 0;
    size = ZSTD_decompress(HEX_RESERVE(*batch, room), room, packed, size);
    if (ZSTD_isError(size)) return hex_fail(error, "a batch of chunks is damaged: %s", ZSTD_getErrorName(size));
    batch->count = size;
    return true;
}

static void store_cells(hex_chunk *chunk, const record *head, const unsigned char *planes) {
    memcpy(chunk->fill, head->fill, sizeof chunk->fill);
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        uint8_t **kept = &chunk->planes[plane];
        if (head->stored >> plane & 1) {
            *kept = memcpy(*kept ? *kept : hex_plane_new(), planes, CHUNK_CELLS);
            planes += CHUNK_CELLS;
        } else {
            hex_plane_free(*kept);
            *kept = NULL;
        }
    }
}

/* A row at a time, which the compiler makes vector code of. */
static uint8_t most_in(const unsigned char *plane) {
    uint8_t columns[CHUNK_X] = {0}, most = 0;
    for (const unsigned char *row = plane; row < plane + CHUNK_CELLS; row += CHUNK_X) {
        __builtin_prefetch(row + 2048); /* a large batch has left the cache by the time that it is checked */
#pragma GCC unroll 2
        for (int x = 0; x < CHUNK_X; x++) columns[x] = HEX_MAX(columns[x], row[x]);
    }
    for (int x = 0; x < CHUNK_X; x++) most = HEX_MAX(most, columns[x]);
    return most;
}

static bool is_in_range(const record *head, const unsigned char *planes) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        const bool stored = head->stored >> plane & 1;
        if (limits[plane] < UINT8_MAX && (stored ? most_in(planes) : head->fill[plane]) > limits[plane]) return false;
        if (stored) planes += CHUNK_CELLS;
    }
    return true;
}

bool hex_batch_apply(const hex_bytes *batch, const hex_grid *grid, hex_chunk *chunks, hex_dirty *dirty,
                     hex_error *error) {
    for (size_t at = 0; at < batch->count;) {
        record head;
        if (batch->count - at < sizeof head) return hex_fail(error, "a batch of chunks is cut short");
        memcpy(&head, batch->items + at, sizeof head);
        at += sizeof head;
        size_t size = (size_t)__builtin_popcount(head.stored) * CHUNK_CELLS;
        if (batch->count - at < size) return hex_fail(error, "a batch of chunks is cut short");
        if (head.index >= (uint32_t)grid->count || !head.reasons || head.stored >> CHUNK_PLANES ||
            !is_in_range(&head, batch->items + at))
            return hex_fail(error, "a batch has a damaged record for chunk %u", head.index);
        if (head.reasons & HEX_DIRTY_CELLS) store_cells(&chunks[head.index], &head, batch->items + at);
        hex_dirty_mark(dirty, (int32_t)head.index, head.reasons);
        at += size;
    }
    return true;
}
