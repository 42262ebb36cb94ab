/* Planes that exist only while their cells differ, and the arithmetic of the chunk grid. */
#include "base/chunk.h"

#include "base/memory.h"

void hex_chunk_set(hex_chunk *chunk, int index, uint64_t bits) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++, bits >>= 8) {
        if (!chunk->planes[plane]) {
            if (chunk->fill[plane] == (uint8_t)bits) continue;
            chunk->planes[plane] = memset(hex_plane_new(), chunk->fill[plane], CHUNK_CELLS);
        }
        chunk->planes[plane][index] = (uint8_t)bits;
    }
}

void hex_chunk_fill(hex_chunk *chunk, uint64_t bits) {
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        hex_plane_free(chunk->planes[plane]);
        chunk->planes[plane] = NULL;
    }
    memcpy(chunk->fill, &bits, sizeof bits);
}

void hex_chunk_copy(hex_chunk *chunk, const hex_chunk *from) {
    hex_chunk_fill(chunk, 0);
    memcpy(chunk->fill, from->fill, sizeof chunk->fill);
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        if (from->planes[plane]) chunk->planes[plane] = memcpy(hex_plane_new(), from->planes[plane], CHUNK_CELLS);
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

uint32_t hex_mask_spill(const hex_mask *mask, int reach) {
    /* Flatten the layers near the bottom, all of them, and those near the top; then the rows likewise. */
    uint32_t flat[3][CHUNK_Z] = {{0}}, spill = 0;
    for (int y = 0; y < CHUNK_Y; y++)
        for (int z = 0; z < CHUNK_Z; z++) flat[1][z] |= mask->rows[y * CHUNK_Z + z];
    for (int y = 0; y < reach; y++)
        for (int z = 0; z < CHUNK_Z; z++) {
            flat[0][z] |= mask->rows[y * CHUNK_Z + z];
            flat[2][z] |= mask->rows[(CHUNK_Y - 1 - y) * CHUNK_Z + z];
        }
    for (int dy = -1; dy <= 1; dy++) {
        uint32_t rows[3] = {0};
        for (int z = 0; z < CHUNK_Z; z++) rows[1] |= flat[dy + 1][z];
        for (int z = 0; z < reach; z++) rows[0] |= flat[dy + 1][z], rows[2] |= flat[dy + 1][CHUNK_Z - 1 - z];
        for (int dz = -1; dz <= 1; dz++) {
            uint32_t row = rows[dz + 1];
            uint32_t along_x = (row << (CHUNK_X - reach) != 0) | (row != 0) << 1 | (row >> (CHUNK_X - reach) != 0) << 2;
            spill |= along_x << hex_around(-1, dy, dz);
        }
    }
    return spill;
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
