/* A chunk's bytes: the set of planes that follow, one byte for each plane that does not, and those planes. */
#include "store/codec.h"

#include <xxhash.h>

#include "base/memory.h"

static void sum_up(hex_plain_chunk *plain) {
    XXH128_canonical_t checksum;
    XXH128_canonicalFromHash(&checksum, XXH3_128bits(plain->bytes, plain->size));
    memcpy(plain->checksum, checksum.digest, sizeof plain->checksum);
}

void hex_flatten_chunk(const hex_chunk *chunk, hex_plain_chunk *plain) {
    plain->size = HEX_PLAIN_HEAD;
    plain->bytes[0] = 0;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        const uint8_t *cells = chunk->planes[plane];
        const bool varies = cells && memcmp(cells, cells + 1, CHUNK_CELLS - 1) != 0;
        plain->bytes[1 + plane] = varies ? 0 : hex_chunk_byte(chunk, plane, 0);
        if (!varies) continue;
        plain->bytes[0] |= (unsigned char)(1 << plane);
        memcpy(plain->bytes + plain->size, cells, CHUNK_CELLS);
        plain->size += CHUNK_CELLS;
    }
    sum_up(plain);
}

/* Inline, so that the count is known and the loops become vector code. */
HEX_INLINE bool is_in_range(int plane, const uint8_t *bytes, size_t count) {
    static const uint8_t most[CHUNK_PLANES] = {255,          HEX_NO_BLOCK >> 8, 255, HEX_MAX_STRESS,
                                               HEX_MAX_HEAT, HEX_TO_DOWN,       255};
    uint8_t bad = 0;
    for (size_t i = 0; i < count; i++) bad |= bytes[i] > most[plane];
    for (size_t i = 0; plane == HEX_PLANE_IMPURITY && i < count; i++) bad |= (bytes[i] > 15) != ((bytes[i] & 15) > 0);
    return !bad;
}

bool hex_unpack_chunk(ZSTD_DCtx *context, const void *data, size_t size, hex_plain_chunk *plain) {
    plain->size = ZSTD_decompressDCtx(context, plain->bytes, sizeof plain->bytes, data, size);
    if (ZSTD_isError(plain->size) || plain->size < HEX_PLAIN_HEAD || plain->bytes[0] >> CHUNK_PLANES ||
        plain->size != HEX_PLAIN_HEAD + (size_t)__builtin_popcount(plain->bytes[0]) * CHUNK_CELLS)
        return false;
    const uint8_t *next = plain->bytes + HEX_PLAIN_HEAD;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        const bool varies = plain->bytes[0] >> plane & 1;
        if (!(varies ? is_in_range(plane, next, CHUNK_CELLS) : is_in_range(plane, &plain->bytes[1 + plane], 1)))
            return false;
        next += varies ? CHUNK_CELLS : 0;
    }
    sum_up(plain);
    return true;
}

void hex_unflatten_chunk(const hex_plain_chunk *plain, hex_chunk *chunk) {
    hex_chunk_fill(chunk, 0);
    memcpy(chunk->fill, plain->bytes + 1, CHUNK_PLANES);
    const uint8_t *next = plain->bytes + HEX_PLAIN_HEAD;
    FOR_BITS (plane, plain->bytes[0]) {
        chunk->planes[plane] = memcpy(hex_plane_new(), next, CHUNK_CELLS);
        next += CHUNK_CELLS;
    }
}
