/* Finds where the bytes of a plane change, or equal a value, a row at a time. Include grid/lanes.h first. */
#ifndef HEX_GRID_RUNS_H
#define HEX_GRID_RUNS_H

#include "grid/lanes.h"

/* The cells of a row whose byte is not that of the cell before them in the plane. The plane's first is not one. */
HEX_INLINE uint32_t hex_row_steps(const uint8_t *plane, int row) {
    const uint8_t *bytes = plane + row * CHUNK_X, *before = NULL;
    uint8_t shifted[CHUNK_X];
    if (row) {
        before = bytes - 1;
    } else {
        shifted[0] = bytes[0];
        memcpy(shifted + 1, bytes, CHUNK_X - 1);
        before = shifted;
    }
    uint32_t same = 0;
    FOR_LANES (x) same |= to_bits(load(bytes + x) == load(before + x)) << x;
    return ~same;
}

HEX_INLINE uint32_t hex_row_equals(const hex_chunk *chunk, int plane, int row, uint8_t byte) {
    if (!chunk->planes[plane]) return chunk->fill[plane] == byte ? UINT32_MAX : 0;
    uint32_t same = 0;
    FOR_LANES (x) same |= to_bits(load(chunk->planes[plane] + row * CHUNK_X + x) == (int8_t)byte) << x;
    return same;
}

HEX_INLINE uint32_t hex_row_of_block(const hex_chunk *chunk, int row, int32_t block) {
    return hex_row_equals(chunk, HEX_PLANE_BLOCK, row, (uint8_t)block) &
           hex_row_equals(chunk, HEX_PLANE_BLOCK_HIGH, row, (uint8_t)(block >> 8));
}

#endif
