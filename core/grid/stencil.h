/* Reads the eight neighbours of a row of cells straight from the chunks' planes. Shifting rows in registers costs
 * far less than copying them into a window, which takes three stores for each. */
#ifndef HEX_GRID_STENCIL_H
#define HEX_GRID_STENCIL_H

#include "grid/lanes.h"

/* One plane of one chunk. A uniform plane is one layer, over and over. */
typedef struct hex_source {
    const uint8_t *bytes;
    size_t layer_stride;
} hex_source;

/* `bytes` may be null, if all are `fill`. */
static inline hex_source source_of(hex_uniforms *uniforms, const uint8_t *bytes, uint8_t fill) {
    if (bytes) return (hex_source){bytes, CHUNK_LAYER};
    uint8_t *layer = uniforms->layers[fill];
    return (hex_source){layer[0] == fill ? layer : memset(layer, fill, CHUNK_LAYER), 0};
}

static inline void plane_sources(hex_uniforms *uniforms, const hex_chunk *const chunks[AROUND], int plane,
                                 hex_source sources[AROUND]) {
    for (int which = 0; which < AROUND; which++)
        sources[which] = source_of(uniforms, chunks[which]->planes[plane], chunks[which]->fill[plane]);
}

HEX_INLINE const uint8_t *source_row(const hex_source sources[AROUND], int which, int y, int z) {
    return sources[which].bytes + (size_t)y * sources[which].layer_stride + (size_t)z * CHUNK_X;
}

/* The first rows of a layer and of those that touch it, and the rows before and after it. */
typedef struct stencil {
    const uint8_t *left, *centre, *right, *up, *down, *before_left, *before, *after, *after_right;
} stencil;

HEX_INLINE stencil stencil_of(const hex_source sources[AROUND], int y) {
    const int top = CHUNK_Y - 1, last = CHUNK_Z - 1;
    return (stencil){.left = source_row(sources, hex_around(-1, 0, 0), y, 0),
                     .centre = source_row(sources, AROUND_SELF, y, 0),
                     .right = source_row(sources, hex_around(1, 0, 0), y, 0),
                     .up = source_row(sources, hex_around(0, y == top, 0), (y + 1) & top, 0),
                     .down = source_row(sources, hex_around(0, -(y == 0), 0), (y - 1) & top, 0),
                     .before_left = source_row(sources, hex_around(-1, 0, -1), y, last),
                     .before = source_row(sources, hex_around(0, 0, -1), y, last),
                     .after = source_row(sources, hex_around(0, 0, 1), y, 0),
                     .after_right = source_row(sources, hex_around(1, 0, 1), y, 0)};
}

/* The lanes from `x` on of a row, each holding its neighbour toward -x. `left` is the row in the chunk there. */
HEX_INLINE hex_lanes from_left(const uint8_t *row, const uint8_t *left, int x) {
    if (x > 0) return load(row + x - 1);
#if defined(__AVX2__)
    __m256i earlier = _mm256_permute2x128_si256((__m256i)load(row), (__m256i)load(left), 0x03);
    return (hex_lanes)_mm256_alignr_epi8((__m256i)load(row), earlier, 15);
#else
    typedef uint64_t halves __attribute__((vector_size(16)));
    return (hex_lanes)((halves)load(row) << 8 | (halves){left[CHUNK_X - 1], row[7]});
#endif
}

HEX_INLINE hex_lanes from_right(const uint8_t *row, const uint8_t *right, int x) {
    if (x + HEX_LANES < CHUNK_X) return load(row + x + 1);
#if defined(__AVX2__)
    __m256i later = _mm256_permute2x128_si256((__m256i)load(row), (__m256i)load(right), 0x21);
    return (hex_lanes)_mm256_alignr_epi8(later, (__m256i)load(row), 1);
#else
    typedef uint64_t halves __attribute__((vector_size(16)));
    return (hex_lanes)((halves)load(row + x) >> 8 | (halves){row[x + 8], right[0]} << 56);
#endif
}

/* A vector of cells and their neighbours, by direction; HEX_STILL is the cells themselves. */
typedef struct vicinity {
    hex_lanes toward[HEX_TO_DOWN + 1];
} vicinity;

/* `odd` is `z & 1`, as a constant. */
HEX_INLINE vicinity vicinity_of(const stencil *layer, int x, size_t z, bool odd) {
    const size_t at = z * CHUNK_X;
    const bool first = !odd && z == 0, last = odd && z == CHUNK_Z - 1;
    const uint8_t *row = layer->centre + at, *left = layer->left + at, *right = layer->right + at;
    const uint8_t *before = first ? layer->before : row - CHUNK_X, *after = last ? layer->after : row + CHUNK_X;
    return (vicinity){{
        load(row + x),
        from_right(row, right, x),
        odd ? from_right(after, last ? layer->after_right : right + CHUNK_X, x) : load(after + x),
        odd ? load(after + x) : from_left(after, left + CHUNK_X, x),
        from_left(row, left, x),
        odd ? load(before + x) : from_left(before, first ? layer->before_left : left - CHUNK_X, x),
        odd ? from_right(before, right - CHUNK_X, x) : load(before + x),
        load(layer->up + at + x),
        load(layer->down + at + x),
    }};
}

/* For FOR_BITS over a layer's rows two at a time: the even row of each pair that has one in the set. */
static inline uint32_t row_pairs(uint32_t rows) { return (rows | rows >> 1) & 0x5555; }

#endif
