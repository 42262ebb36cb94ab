/* Planes that exist only while their cells differ, and the arithmetic of the chunk grid. */
#include "grid/chunk.h"

#include "base/memory.h"

uint64_t hex_chunk_set(hex_chunk *chunk, int index, uint64_t bits) {
    uint64_t changed = 0;
#pragma GCC unroll 8
    for (int plane = 0; plane < CELL_PLANES; plane++) {
        const uint8_t byte = hex_cell_byte(bits, plane);
        if (!chunk->planes[plane] && chunk->fill[plane] == byte) continue;
        uint8_t *stored = hex_chunk_open_plane(chunk, plane) + index;
        changed |= hex_byte_in_cell(*stored ^ byte, plane);
        *stored = byte;
    }
    return changed;
}

void hex_chunk_fill(hex_chunk *chunk, uint64_t bits) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        hex_plane_free(chunk->planes[plane]);
        chunk->planes[plane] = NULL;
    }
    memset(chunk->fill, 0, sizeof chunk->fill);
    memcpy(chunk->fill, &bits, CELL_PLANES);
}

void hex_chunk_copy(hex_chunk *chunk, const hex_chunk *from) {
    memcpy(chunk->fill, from->fill, sizeof chunk->fill);
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        uint8_t **kept = &chunk->planes[plane];
        if (from->planes[plane]) {
            *kept = memcpy(*kept ? *kept : hex_plane_new(), from->planes[plane], CHUNK_CELLS);
        } else {
            hex_plane_free(*kept);
            *kept = NULL;
        }
    }
}

void hex_chunk_compact(hex_chunk *chunk) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        uint8_t *bytes = chunk->planes[plane];
        if (!bytes || memcmp(bytes, bytes + 1, CHUNK_CELLS - 1) != 0) continue;
        chunk->fill[plane] = bytes[0];
        chunk->planes[plane] = NULL;
        hex_plane_free(bytes);
    }
}

bool hex_chunk_is_uniform(const hex_chunk *chunk) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        if (chunk->planes[plane]) return false;
    return true;
}

bool hex_chunks_differ(const hex_chunk *one, const hex_chunk *other, hex_mask *places) {
    *places = (hex_mask){0};
    uint32_t any = 0;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        const uint8_t *first = one->planes[plane], *second = other->planes[plane];
        if (first && second ? memcmp(first, second, CHUNK_CELLS) == 0
                            : !first && !second && one->fill[plane] == other->fill[plane])
            continue;
        for (int row = 0; row < CHUNK_ROWS; row++) {
            if (first && second && memcmp(first + row * CHUNK_X, second + row * CHUNK_X, CHUNK_X) == 0) continue;
            uint32_t differing = 0;
            for (int x = 0, cell = row * CHUNK_X; x < CHUNK_X; x++, cell++)
                differing |= (uint32_t)(hex_chunk_byte(one, plane, cell) != hex_chunk_byte(other, plane, cell)) << x;
            any |= places->rows[row] |= differing;
        }
    }
    return any != 0;
}

/* A layer's rows, four to a vector. */
typedef uint32_t quad __attribute__((vector_size(16)));
enum { QUAD = 4, LAYER_QUADS = CHUNK_Z / QUAD };
_Static_assert((int)HEX_MAX_REACH <= QUAD, "the rows within reach of a border are in one vector");

HEX_INLINE uint32_t fold(quad rows) {
    rows |= (quad){rows[2], rows[3], rows[0], rows[1]};
    return rows[0] | rows[1];
}

/* What hex_mask_spill gives for the lowest nine chunks, if the mask's layers from `first` to `end` reach those. */
HEX_INLINE uint32_t spill_sideways(const hex_mask *mask, int first, int end, int reach) {
    quad flat[LAYER_QUADS] = {{0}}, rows;
#pragma GCC unroll 4
    for (int y = first; y < end; y++)
        for (int i = 0; i < LAYER_QUADS; i++)
            flat[i] |= *(quad *)memcpy(&rows, &mask->rows[y * CHUNK_Z + i * QUAD], sizeof rows);
    const uint32_t all = fold(flat[0] | flat[1] | flat[2] | flat[3]);
    if (!all) return 0;
    const uint32_t lines[3] = {fold(flat[0] & (quad)((quad){0, 1, 2, 3} < (uint32_t)reach)), all,
                               fold(flat[LAYER_QUADS - 1] & (quad)((quad){3, 2, 1, 0} < (uint32_t)reach))};
    uint32_t spill = 0;
    for (int dz = 0; dz < 3; dz++) {
        const uint32_t row = lines[dz];
        spill |= (uint32_t)((row << (CHUNK_X - reach) != 0) | (row != 0) << 1 | (row >> (CHUNK_X - reach) != 0) << 2)
                 << 3 * dz;
    }
    return spill;
}

uint32_t hex_mask_spill(const hex_mask *mask, int reach) {
    const uint32_t middle = spill_sideways(mask, 0, CHUNK_Y, reach);
    if (!middle) return 0;
    return spill_sideways(mask, 0, reach, reach) | middle << hex_around(-1, 0, -1) |
           spill_sideways(mask, CHUNK_Y - reach, CHUNK_Y, reach) << hex_around(-1, 1, -1);
}

bool hex_grid_init(hex_grid *grid, hex_point size) {
    if (HEX_MIN(HEX_MIN(size.x, size.y), size.z) < 1 || HEX_MAX(HEX_MAX(size.x, size.y), size.z) > HEX_MAX_SIDE)
        return false;
    hex_point chunks = {(size.x - 1) / CHUNK_X + 1, (size.y - 1) / CHUNK_Y + 1, (size.z - 1) / CHUNK_Z + 1};
    *grid = (hex_grid){size, chunks, chunks.x * chunks.y * chunks.z};
    return grid->count <= HEX_MAX_CHUNKS;
}

void hex_grid_around(const hex_grid *grid, int32_t index, int32_t around[AROUND]) {
    const hex_point at = hex_grid_place(grid, index);
    const bool has_before = at.x > 0, has_after = at.x + 1 < grid->chunks.x;
    for (int dy = -1; dy <= 1; dy++)
        for (int dz = -1; dz <= 1; dz++, around += 3) {
            const int32_t middle = hex_grid_index(grid, (hex_point){at.x, at.y + dy, at.z + dz});
            around[0] = middle >= 0 && has_before ? middle - 1 : -1;
            around[1] = middle;
            around[2] = middle >= 0 && has_after ? middle + 1 : -1;
        }
}
