/* Writes and reads a chunk's bytes, and checks their ranges. */
#include "grid/codec.h"

#include "base/memory.h"

/* In a group's first byte. */
enum { MORE_GROUPS = 1 << HEX_GROUP_PLANES };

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

int hex_plane_out_of_range(const hex_chunk *chunk, size_t cells) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        const uint8_t limit = hex_plane_limit(plane), *bytes = chunk->planes[plane];
        if (limit < UINT8_MAX && (bytes ? most_in(bytes, cells) : chunk->fill[plane]) > limit) return plane;
    }
    return -1;
}

hex_chunk_outline hex_outline_chunk(const hex_chunk *chunk, hex_chunk_layout layout) {
    hex_chunk_outline outline = {.groups = 1};
    for (int number = 0; number < CHUNK_PLANES; number++) {
        const int plane = hex_numbered_plane(number);
        const uint8_t *bytes = chunk->planes[plane];
        if (!(layout.planes >> plane & 1)) continue;
        /* Zeros must not bring in a group, even if the chunk still stores their plane. */
        if (number >= HEX_GROUP_PLANES && !(bytes ? most_in(bytes, layout.cells) : chunk->fill[plane])) continue;
        outline.groups = number / HEX_GROUP_PLANES + 1;
        outline.varied |= (uint32_t)(bytes != NULL) << number;
        outline.fills[number] = bytes ? 0 : HEX_MIN(chunk->fill[plane], hex_plane_limit(plane));
    }
    return outline;
}

size_t hex_encode_group_head(const hex_chunk_outline *outline, int group, hex_chunk_layout layout, uint8_t *to) {
    const int first = group * HEX_GROUP_PLANES;
    to[0] = (uint8_t)(outline->varied >> first & (MORE_GROUPS - 1)) | (group + 1 < outline->groups ? MORE_GROUPS : 0);
    if (layout.fills) {
        to[layout.fills] = 0;
        memcpy(to + 1, outline->fills + first, HEX_GROUP_PLANES);
    }
    return 1 + layout.fills;
}

size_t hex_encode_chunk(const hex_chunk *chunk, hex_chunk_layout layout, uint8_t *to) {
    const hex_chunk_outline outline = hex_outline_chunk(chunk, layout);
    size_t size = 0;
    for (int group = 0; group < outline.groups; group++) {
        size += hex_encode_group_head(&outline, group, layout, to + size);
        for (int number = group * HEX_GROUP_PLANES; number < (group + 1) * HEX_GROUP_PLANES; number++) {
            if (number < CHUNK_PLANES && outline.varied >> number & 1) {
                const int plane = hex_numbered_plane(number);
                copy_plane(to + size, chunk->planes[plane], layout.cells, hex_plane_limit(plane));
                size += layout.cells;
            } else if (!layout.fills) {
                to[size++] = outline.fills[number];
            }
        }
    }
    return size;
}

static size_t group_size(size_t varied_planes, hex_chunk_layout layout) {
    return 1 + (layout.fills ? layout.fills : HEX_GROUP_PLANES - varied_planes) + varied_planes * layout.cells;
}

size_t hex_most_encoded_bytes(hex_plane_set stored, hex_chunk_layout layout) {
    const size_t varied = (size_t)__builtin_popcount(stored & layout.planes);
    return HEX_MOST_GROUPS * group_size(0, layout) + varied * (layout.cells - !layout.fills);
}

/* Returns the group's size, or 0. */
static size_t decode_group(const uint8_t *bytes, size_t size, int group, hex_chunk_layout layout, hex_chunk *view) {
    if (!size) return 0;
    const size_t taken = group_size((size_t)__builtin_popcount(bytes[0] & (MORE_GROUPS - 1)), layout);
    if (size < taken) return 0;
    uint8_t *next = (uint8_t *)bytes + 1 + layout.fills;
    for (int bit = 0; bit < HEX_GROUP_PLANES; bit++) {
        const int plane = hex_numbered_plane(group * HEX_GROUP_PLANES + bit);
        const bool varies = bytes[0] >> bit & 1;
        const uint8_t fill = varies ? 0 : layout.fills ? bytes[1 + bit] : *next++;
        if (!varies && !fill) continue;
        if (plane >= CHUNK_PLANES || !(layout.planes >> plane & 1)) return 0;
        view->fill[plane] = fill;
        view->planes[plane] = varies ? next : NULL;
        next += varies ? layout.cells : 0;
    }
    return taken;
}

size_t hex_decode_chunk(const uint8_t *bytes, size_t size, hex_chunk_layout layout, hex_chunk *view) {
    *view = (hex_chunk){0};
    size_t taken = 0;
    for (int group = 0; group < HEX_MOST_GROUPS; group++) {
        const size_t own = decode_group(bytes + taken, size - taken, group, layout, view);
        if (!own) return 0;
        if (!(bytes[taken] & MORE_GROUPS)) return hex_plane_out_of_range(view, layout.cells) < 0 ? taken + own : 0;
        taken += own;
    }
    return 0;
}
