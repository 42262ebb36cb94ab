/* Writes and reads a chunk's bytes, for a world's file, the socket and the library's snapshots. */
#include "grid/codec.h"

#include "base/memory.h"

const uint8_t hex_plane_limits[CHUNK_PLANES] = {UINT8_MAX,    HEX_NO_BLOCK >> 8, UINT8_MAX, HEX_MAX_STRESS,
                                                HEX_MAX_HEAT, HEX_TO_DOWN,       UINT8_MAX};

static uint8_t fill_of(const hex_chunk *chunk, int plane) {
    return chunk->planes[plane] ? 0 : HEX_MIN(chunk->fill[plane], hex_plane_limits[plane]);
}

size_t hex_encode_chunk_head(const hex_chunk *chunk, hex_chunk_layout layout, uint8_t *to) {
    memset(to, 0, 1 + layout.fills);
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        to[0] |= (uint8_t)((chunk->planes[plane] != NULL) << plane);
        if (layout.fills) to[1 + plane] = fill_of(chunk, plane);
    }
    return 1 + layout.fills;
}

/* These two go a row at a time, which the compiler makes vector code of. */
static void copy_plane(uint8_t *restrict to, const uint8_t *restrict plane, size_t cells, uint8_t limit) {
    size_t at = 0;
    for (; at + CHUNK_X <= cells; at += CHUNK_X)
        for (size_t x = 0; x < CHUNK_X; x++) to[at + x] = HEX_MIN(plane[at + x], limit);
    for (; at < cells; at++) to[at] = HEX_MIN(plane[at], limit);
}

static uint8_t most_in(const uint8_t *plane, size_t cells) {
    uint8_t columns[CHUNK_X] = {0}, most = 0;
    const uint8_t *row = plane;
    for (; row + CHUNK_X <= plane + cells; row += CHUNK_X) {
        __builtin_prefetch(row + 2048); /* a large batch has left the cache by the time that it is checked */
#pragma GCC unroll 2
        for (int x = 0; x < CHUNK_X; x++) columns[x] = HEX_MAX(columns[x], row[x]);
    }
    for (; row < plane + cells; row++) most = HEX_MAX(most, *row);
    for (int x = 0; x < CHUNK_X; x++) most = HEX_MAX(most, columns[x]);
    return most;
}

size_t hex_encode_chunk(const hex_chunk *chunk, hex_chunk_layout layout, uint8_t *to) {
    size_t size = hex_encode_chunk_head(chunk, layout, to);
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        if (chunk->planes[plane]) {
            copy_plane(to + size, chunk->planes[plane], layout.cells, hex_plane_limits[plane]);
            size += layout.cells;
        } else if (!layout.fills) {
            to[size++] = fill_of(chunk, plane);
        }
    }
    return size;
}

bool hex_chunk_is_in_range(const hex_chunk *chunk, size_t cells) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        const uint8_t limit = hex_plane_limits[plane], *bytes = chunk->planes[plane];
        if (limit < UINT8_MAX && (bytes ? most_in(bytes, cells) : chunk->fill[plane]) > limit) return false;
    }
    return true;
}

size_t hex_decode_chunk(const uint8_t *bytes, size_t size, hex_chunk_layout layout, hex_chunk *view) {
    if (!size || bytes[0] >> CHUNK_PLANES) return 0;
    const size_t varied = (size_t)__builtin_popcount(bytes[0]);
    const size_t taken = 1 + (layout.fills ? layout.fills : CHUNK_PLANES - varied) + varied * layout.cells;
    if (size < taken) return 0;
    *view = (hex_chunk){0};
    uint8_t *next = (uint8_t *)bytes + 1 + layout.fills;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        if (bytes[0] >> plane & 1) {
            view->planes[plane] = next;
            next += layout.cells;
        } else {
            view->fill[plane] = layout.fills ? bytes[1 + plane] : *next++;
        }
    }
    return hex_chunk_is_in_range(view, layout.cells) ? taken : 0;
}
