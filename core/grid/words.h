/* The rows of a bit mask, several to a vector. Include it first. */
#ifndef HEX_GRID_WORDS_H
#define HEX_GRID_WORDS_H

#include "grid/lanes.h"

typedef uint32_t words __attribute__((vector_size(HEX_LANES)));
enum { WORDS = HEX_LANES / sizeof(uint32_t), LAYER_VECTORS = CHUNK_Z / WORDS };

/* For loops and large functions that gain from constant arguments. With a sanitizer, all those copies would take
 * minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define UNROLLED _Pragma("GCC unroll 1")
#define SPECIALISED static __attribute__((noinline, unused))
#else
#define UNROLLED _Pragma("GCC unroll 9")
#define SPECIALISED HEX_INLINE
#endif

/* Runs the statement that follows for each vector of a layer's rows, with `z` as its first. */
#define FOR_WORDS(z)                                                                                \
    UNROLLED for (int z = 0; z < CHUNK_Z; z += WORDS) /* NOLINT(bugprone-macro-parentheses): a name \
                                                       */

/* The same for all of a mask's rows. */
#define FOR_MASK(at) for (int at = 0; at < CHUNK_ROWS; at += WORDS) /* NOLINT(bugprone-macro-parentheses): a name */

HEX_INLINE words load_words(const uint32_t *rows) {
    words loaded;
    memcpy(&loaded, rows, sizeof loaded);
    return loaded;
}

HEX_INLINE void store_words(uint32_t *rows, words stored) { memcpy(rows, &stored, sizeof stored); }

/* The highest bit of each word. */
HEX_INLINE uint32_t top_bits(words rows) {
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((__m256)rows);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((__m128)rows);
#else
    return rows[0] >> 31 | rows[1] >> 31 << 1 | rows[2] >> 31 << 2 | rows[3] >> 31 << 3;
#endif
}

/* A bit for each word that is not 0. */
HEX_INLINE uint32_t filled(words rows) { return top_bits((words)(rows == 0)) ^ ((1U << WORDS) - 1); }

HEX_INLINE uint32_t filled_rows(const uint32_t *layer) {
    uint32_t rows = 0;
    FOR_WORDS (z) rows |= filled(load_words(layer + z)) << z;
    return rows;
}

HEX_INLINE int count_layer(const uint32_t *layer) {
    uint64_t pairs[CHUNK_Z / 2];
    memcpy(pairs, layer, sizeof pairs);
    int count = 0;
    for (size_t i = 0; i < CHUNK_Z / 2; i++) count += __builtin_popcountll(pairs[i]);
    return count;
}

static inline bool is_empty(const hex_mask *mask) {
    words any = {0};
    FOR_MASK (at) any |= load_words(mask->rows + at);
    return !filled(any);
}

static inline uint64_t count_cells(const hex_mask *cells) {
    uint64_t count = 0;
    for (int layer = 0; layer < CHUNK_ROWS; layer += CHUNK_Z) count += (uint64_t)count_layer(cells->rows + layer);
    return count;
}

#endif
