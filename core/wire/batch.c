/* Writes, compresses and reads batches of chunks. */
#include "wire/batch.h"

#include <zstd.h>

#include "grid/codec.h"

/* A chunk follows it. */
typedef struct __attribute__((packed)) record {
    uint32_t index;
    uint8_t reasons;
} record;

static const hex_chunk *cells_for(unsigned reasons, const hex_chunk *chunk) {
    static const hex_chunk none;
    return reasons & HEX_DIRTY_CELLS ? chunk : &none;
}

void hex_batch_add(hex_bytes *batch, int32_t index, unsigned reasons, const hex_chunk *chunk, hex_plane_set planes) {
    hex_bytes_add(batch, &(record){(uint32_t)index, (uint8_t)reasons}, sizeof(record));
    uint8_t *to = HEX_RESERVE(*batch, HEX_MOST_CHUNK_BYTES) + batch->count;
    batch->count += hex_encode_chunk(cells_for(reasons, chunk), HEX_WIRE_LAYOUT(planes), to);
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

size_t hex_batch_most_record_bytes(hex_plane_set stored, hex_plane_set planes) {
    return sizeof(record) + hex_most_encoded_bytes(stored, HEX_WIRE_LAYOUT(planes));
}

void hex_batch_open_frame(hex_bytes *packed) {
    packed->count = 0;
    hex_bytes_add(packed, frame_head, sizeof frame_head);
    hex_bytes_add(packed, &(uint64_t){0}, sizeof(uint64_t));
}

size_t hex_batch_add_to_frame(hex_bytes *packed, int32_t index, unsigned reasons, const hex_chunk *chunk,
                              hex_plane_set planes) {
    const hex_chunk_layout layout = HEX_WIRE_LAYOUT(planes);
    const hex_chunk_outline outline = hex_outline_chunk(cells_for(reasons, chunk), layout);
    uint8_t head[sizeof(record) + HEX_LONGEST_GROUP_HEAD];
    memcpy(head, &(record){(uint32_t)index, (uint8_t)reasons}, sizeof(record));
    size_t size = (size_t)__builtin_popcount(outline.varied) * CHUNK_CELLS;
    for (int group = 0; group < outline.groups; group++) {
        size_t length = group == 0 ? sizeof(record) : 0;
        length += hex_encode_group_head(&outline, group, layout, head + length);
        add_block(packed, RAW_BLOCK, head, length);
        size += length;
        FOR_BITS (number, outline.varied & hex_numbers_of_group(group)) {
            const int plane = hex_numbered_plane((int)number);
            frame_plane(packed, chunk->planes[plane], hex_plane_limit(plane));
        }
    }
    return size;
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

bool hex_batch_apply(const hex_bytes *batch, const hex_grid *grid, hex_chunk *chunks, hex_dirty *dirty,
                     hex_error *error) {
    for (size_t at = 0, size = 0; at < batch->count; at += size) {
        record head;
        hex_chunk cells;
        if (batch->count - at < sizeof head) return hex_fail(error, "a batch of chunks is cut short");
        memcpy(&head, batch->items + at, sizeof head);
        at += sizeof head;
        size = hex_decode_chunk(batch->items + at, batch->count - at, HEX_WIRE_LAYOUT(HEX_SENT_PLANES), &cells);
        if (!size || head.index >= (uint32_t)grid->count || !head.reasons)
            return hex_fail(error, "a batch's record for chunk %u is damaged or cut short", head.index);
        if (head.reasons & HEX_DIRTY_CELLS) hex_chunk_copy(&chunks[head.index], &cells);
        hex_dirty_mark(dirty, (int32_t)head.index, head.reasons);
    }
    return true;
}
