/* Looks across chunk borders: finds the planes that vary, and widens masks. */
#include "tick/vector/passes.h"

static int chunk_step_of_layer(int y) { return (y >= CHUNK_Y) - (y < 0); }

uint32_t ISA(hex_varied_planes)(const hex_visit *visit, uint32_t chunks) {
    uintptr_t stored[CELL_PLANES] = {0};
    uint64_t unlike = 0, own = 0, fill = 0;
    memcpy(&own, visit->chunks[AROUND_SELF]->fill, sizeof own);
    FOR_BITS (which, chunks) {
        for (int plane = 0; plane < CELL_PLANES; plane++)
            stored[plane] |= (uintptr_t)visit->chunks[which]->planes[plane];
        memcpy(&fill, visit->chunks[which]->fill, sizeof fill);
        unlike |= fill ^ own;
    }
    uint32_t varied = 0;
    for (int plane = 0; plane < CELL_PLANES; plane++)
        varied |= (uint32_t)(stored[plane] || hex_cell_byte(unlike, plane)) << plane;
    return varied;
}

HEX_INLINE words widen_along_x(words left, words centre, words right, int reach) {
    left >>= CHUNK_X - reach;
    right <<= CHUNK_X - reach;
    /* Each step may be as long as what is covered so far. */
    for (int covered = 0; covered < reach;) {
        const int step = HEX_MIN(HEX_MAX(covered, 1), reach - covered);
        centre |= centre << step | centre >> step;
        covered += step;
    }
    for (int step = 1; step < reach; step *= 2) left |= left >> step, right |= right << step;
    return left | centre | right;
}

/* A layer's rows, with a vector more at each end. Returns whether it has a cell. */
HEX_INLINE bool widen_layer(const hex_mask *const masks[AROUND], int y, int reach, bool flanked, uint32_t *along_x) {
    enum { VECTORS = CHUNK_Z / WORDS + 2 };
    words rows[VECTORS][3], any = {0};
#pragma GCC unroll 6
    for (int i = 0; i < VECTORS; i++) {
        const int z = (i - 1) * WORDS, row = (y & (CHUNK_Y - 1)) * CHUNK_Z + (z & (CHUNK_Z - 1));
        const hex_mask *const *left = &masks[hex_around(-1, chunk_step_of_layer(y), (z >= CHUNK_Z) - (z < 0))];
#pragma GCC unroll 3
        for (int side = 0; side < 3; side++)
            any |= rows[i][side] = flanked || side == 1 ? load_words(left[side]->rows + row) : (words){0};
    }
    if (!filled(any)) return false;
#pragma GCC unroll 6
    for (size_t i = 0; i < VECTORS; i++)
        store_words(along_x + i * WORDS, widen_along_x(rows[i][0], rows[i][1], rows[i][2], reach));
    return true;
}

enum { TO_LEFT_OR_RIGHT = 0555555555 }; /* of the chunks around */

HEX_INLINE void widen(const hex_mask *const masks[AROUND], uint32_t given, int reach, hex_layer_reach read,
                      hex_mask *wide) {
    const int first = given % (1U << hex_around(-1, 0, -1)) ? -read.below : 0;
    const int end = given >> hex_around(-1, 1, -1) ? CHUNK_Y + read.above : CHUNK_Y;
    uint32_t along_x[PADDED_LAYERS][WORDS + CHUNK_Z + WORDS], layers = 0;
    if (given & TO_LEFT_OR_RIGHT)
        for (int y = first; y < end; y++)
            layers |= (uint32_t)widen_layer(masks, y, reach, true, along_x[y + HALO]) << (y + HALO);
    else
        for (int y = first; y < end; y++)
            layers |= (uint32_t)widen_layer(masks, y, reach, false, along_x[y + HALO]) << (y + HALO);
    words along_z[PADDED_LAYERS][LAYER_VECTORS];
    for (int layer = HALO - reach; layer < HALO + CHUNK_Y + reach; layer++)
        FOR_WORDS (z) along_z[layer][z / WORDS] = (words){0};
    FOR_BITS (layer, layers)
        FOR_WORDS (z) {
            words sum = {0};
#pragma GCC unroll 9
            for (int step = -reach; step <= reach; step++) sum |= load_words(&along_x[layer][z + WORDS + step]);
            along_z[layer][z / WORDS] = sum;
        }
    for (int y = 0; y < CHUNK_Y; y++)
        FOR_WORDS (z) {
            words sum = {0};
#pragma GCC unroll 9
            for (int step = -reach; step <= reach; step++)
                sum |= along_z[y + HALO + step][z / WORDS] &
                       (reach == 1 || (step >= -read.below && step <= read.above) ? UINT32_MAX : 0);
            store_words(&wide->rows[y * CHUNK_Z + z], sum);
        }
}

void ISA(hex_widen)(const hex_mask *const masks[AROUND], int reach, hex_layer_reach layers, hex_mask *wide) {
    static const hex_mask empty;
    const hex_mask *present[AROUND];
    uint32_t given = 0;
    for (int which = 0; which < AROUND; which++) {
        present[which] = masks[which] ? masks[which] : &empty;
        given |= (uint32_t)(masks[which] != NULL) << which;
    }
    switch (reach) { /* with a constant reach the inner loops vanish */
    case 1: widen(present, given, 1, layers, wide); break;
    case 2: widen(present, given, 2, layers, wide); break;
    case 3: widen(present, given, 3, layers, wide); break;
    default: widen(present, given, HALO, layers, wide);
    }
}

uint32_t ISA(hex_rows_of)(const hex_mask *mask, uint16_t rows[CHUNK_Y]) {
    uint32_t layers = 0;
#ifdef __AVX2__
    const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    for (size_t y = 0; y < CHUNK_Y; y += 2) {
        __m256i empty[4];
        for (size_t i = 0; i < 4; i++) empty[i] = (__m256i)(load_words(mask->rows + y * CHUNK_Z + i * WORDS) == 0);
        const __m256i bytes =
            _mm256_packs_epi16(_mm256_packs_epi32(empty[0], empty[1]), _mm256_packs_epi32(empty[2], empty[3]));
        const uint32_t both = ~to_bits((hex_lanes)_mm256_permutevar8x32_epi32(bytes, in_order));
        memcpy(rows + y, &both, sizeof both);
        layers |= (uint32_t)(((uint16_t)both != 0) | (both > UINT16_MAX) << 1) << y;
    }
#else
    for (size_t y = 0; y < CHUNK_Y; y++) {
        rows[y] = (uint16_t)filled_rows(mask->rows + y * CHUNK_Z);
        layers |= (uint32_t)(rows[y] != 0) << y;
    }
#endif
    return layers << HALO;
}
