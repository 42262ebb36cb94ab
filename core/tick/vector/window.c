/* Looks across chunk borders: finds the planes that vary, and widens masks. */
#include "tick/vector/passes.h"

static int chunk_step_of_layer(int y) { return (y >= CHUNK_Y) - (y < 0); }

uint32_t ISA(hex_varied_planes)(const hex_visit *visit, uint32_t chunks) {
    uintptr_t stored[CHUNK_PLANES] = {0};
    uint64_t unlike = 0, own = 0, fill = 0;
    memcpy(&own, visit->chunks[AROUND_SELF]->fill, sizeof own);
    FOR_BITS (which, chunks) {
        for (int plane = 0; plane < CHUNK_PLANES; plane++)
            stored[plane] |= (uintptr_t)visit->chunks[which]->planes[plane];
        memcpy(&fill, visit->chunks[which]->fill, sizeof fill);
        unlike |= fill ^ own;
    }
    uint32_t varied = 0;
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        varied |= (uint32_t)(stored[plane] || (uint8_t)(unlike >> 8 * plane)) << plane;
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
HEX_INLINE bool widen_layer(const hex_mask *const masks[AROUND], int y, int reach, uint32_t *along_x) {
    enum { VECTORS = CHUNK_Z / WORDS + 2 };
    words rows[VECTORS][3], any = {0};
#pragma GCC unroll 6
    for (int i = 0; i < VECTORS; i++) {
        const int z = (i - 1) * WORDS, row = (y & (CHUNK_Y - 1)) * CHUNK_Z + (z & (CHUNK_Z - 1));
        const hex_mask *const *left = &masks[hex_around(-1, chunk_step_of_layer(y), (z >= CHUNK_Z) - (z < 0))];
#pragma GCC unroll 3
        for (int side = 0; side < 3; side++) any |= rows[i][side] = load_words(left[side]->rows + row);
    }
    if (!filled(any)) return false;
#pragma GCC unroll 6
    for (size_t i = 0; i < VECTORS; i++)
        store_words(along_x + i * WORDS, widen_along_x(rows[i][0], rows[i][1], rows[i][2], reach));
    return true;
}

HEX_INLINE void widen(const hex_mask *const masks[AROUND], int reach, int first, int end, hex_mask *wide) {
    uint32_t along_x[WINDOW_LAYERS][WORDS + CHUNK_Z + WORDS], along_z[WINDOW_LAYERS][CHUNK_Z], layers = 0;
    for (int y = first; y < end; y++) layers |= (uint32_t)widen_layer(masks, y, reach, along_x[y + RIM]) << (y + RIM);
    memset(along_z, 0, sizeof along_z);
    FOR_BITS (layer, layers)
        for (int z = 0; z < CHUNK_Z; z += WORDS) {
            words sum = {0};
#pragma GCC unroll 9
            for (int step = -reach; step <= reach; step++) sum |= load_words(&along_x[layer][z + WORDS + step]);
            store_words(&along_z[layer][z], sum);
        }
    for (int y = 0; y < CHUNK_Y; y++)
        for (int z = 0; z < CHUNK_Z; z += WORDS) {
            words sum = {0};
#pragma GCC unroll 9
            for (int step = -reach; step <= reach; step++) sum |= load_words(&along_z[y + RIM + step][z]);
            store_words(&wide->rows[y * CHUNK_Z + z], sum);
        }
}

void ISA(hex_widen)(const hex_mask *const masks[AROUND], int reach, hex_mask *wide) {
    static const hex_mask empty;
    const hex_mask *present[AROUND];
    uint32_t given = 0;
    for (int which = 0; which < AROUND; which++) {
        present[which] = masks[which] ? masks[which] : &empty;
        given |= (uint32_t)(masks[which] != NULL) << which;
    }
    const int first = given % (1U << hex_around(-1, 0, -1)) ? -reach : 0;
    const int end = given >> hex_around(-1, 1, -1) ? CHUNK_Y + reach : CHUNK_Y;
    switch (reach) { /* with a constant reach the inner loops vanish */
    case 1: widen(present, 1, first, end, wide); break;
    case 2: widen(present, 2, first, end, wide); break;
    case 3: widen(present, 3, first, end, wide); break;
    default: widen(present, RIM, first, end, wide);
    }
}

uint32_t ISA(hex_rows_of)(const hex_mask *mask, uint16_t rows[CHUNK_Y]) {
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_Y; y++) {
        uint32_t bits = 0;
        for (int z = 0; z < CHUNK_Z; z += WORDS) bits |= filled(load_words(&mask->rows[y * CHUNK_Z + z])) << z;
        rows[y] = (uint16_t)bits;
        layers |= (uint32_t)(bits != 0) << (y + RIM);
    }
    return layers;
}
