/* Looks across chunk borders: finds the planes that vary, and widens masks. */
#include "tick/vector/passes.h"

static int chunk_step_of_layer(int y) { return (y >= CHUNK_Y) - (y < 0); }

uint32_t ISA(hex_varied_planes)(const hex_visit *visit) {
    uintptr_t stored[CHUNK_PLANES] = {0};
    uint64_t unlike = 0, own = 0, fill = 0;
    memcpy(&own, visit->chunks[AROUND_SELF]->fill, sizeof own);
    for (int which = 0; which < AROUND; which++) {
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

enum { WORDS = HEX_LANES / 4 };

HEX_INLINE hex_quads_ load_words(const uint32_t *words) { return (hex_quads_)load((const uint8_t *)words); }
HEX_INLINE void store_words(uint32_t *words, hex_quads_ value) { store((uint8_t *)words, (hex_lanes)value); }

HEX_INLINE hex_quads_ widen_along_x(hex_quads_ left, hex_quads_ centre, hex_quads_ right, int reach) {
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

HEX_INLINE void widen(const hex_mask *const masks[AROUND], int reach, hex_mask *wide) {
    uint32_t along_x[WINDOW_LAYERS][WORDS + CHUNK_Z + WORDS], along_z[WINDOW_LAYERS][CHUNK_Z];
    for (int y = -reach; y < CHUNK_Y + reach; y++)
#pragma GCC unroll 6
        for (int z = -WORDS; z < CHUNK_Z + WORDS; z += WORDS) {
            const hex_mask *const *middle = &masks[hex_around(0, chunk_step_of_layer(y), (z >= CHUNK_Z) - (z < 0))];
            const int row = (y & (CHUNK_Y - 1)) * CHUNK_Z + (z & (CHUNK_Z - 1));
            store_words(&along_x[y + RIM][z + WORDS],
                        widen_along_x(load_words(middle[-1]->rows + row), load_words(middle[0]->rows + row),
                                      load_words(middle[1]->rows + row), reach));
        }
    for (int y = -reach; y < CHUNK_Y + reach; y++)
        for (int z = 0; z < CHUNK_Z; z += WORDS) {
            hex_quads_ sum = {0};
#pragma GCC unroll 9
            for (int step = -reach; step <= reach; step++) sum |= load_words(&along_x[y + RIM][z + WORDS + step]);
            store_words(&along_z[y + RIM][z], sum);
        }
    for (int y = 0; y < CHUNK_Y; y++)
        for (int z = 0; z < CHUNK_Z; z += WORDS) {
            hex_quads_ sum = {0};
#pragma GCC unroll 9
            for (int step = -reach; step <= reach; step++) sum |= load_words(&along_z[y + RIM + step][z]);
            store_words(&wide->rows[y * CHUNK_Z + z], sum);
        }
}

void ISA(hex_widen)(const hex_mask *const masks[AROUND], int reach, hex_mask *wide) {
    static const hex_mask empty;
    const hex_mask *present[AROUND];
    for (int which = 0; which < AROUND; which++) present[which] = masks[which] ? masks[which] : &empty;
    switch (reach) { /* with a constant reach the inner loops vanish */
    case 1: widen(present, 1, wide); break;
    case 2: widen(present, 2, wide); break;
    case 3: widen(present, 3, wide); break;
    default: widen(present, RIM, wide);
    }
}

uint32_t ISA(hex_rows_of)(const hex_mask *mask, uint16_t rows[CHUNK_Y]) {
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_Y; y++) {
        uint32_t bits = 0;
        for (int z = 0; z < CHUNK_Z; z += WORDS) bits |= nonzero_quads(load_words(&mask->rows[y * CHUNK_Z + z])) << z;
        rows[y] = (uint16_t)bits;
        layers |= (uint32_t)(bits != 0) << (y + RIM);
    }
    return layers;
}
