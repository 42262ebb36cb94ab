/* Draws for a vector of cells along x, the same that hex_draw gives each. */
#ifndef HEX_GRID_DRAW_LANES_H
#define HEX_GRID_DRAW_LANES_H

#include "grid/lanes.h"

#include "grid/draws.h"

/* What they are made from: the first cell's hex_draw_counter, and the stream's key. */
typedef struct lane_stream {
    uint32_t counter, key;
} lane_stream;

/* Those of the even lanes (`odd` = 0) or the odd ones. One scrambled word serves two cells. */
HEX_INLINE hex_pairs draw_pairs(lane_stream stream, int draw, uint32_t odd) {
    static const uint32_t columns[8] = {0, 2, 4, 6, 8, 10, 12, 14};
    uint32_t __attribute__((vector_size(HEX_LANES))) counters;
    memcpy(&counters, columns, sizeof counters);
    counters = (counters + odd) * HEX_NEXT_COLUMN + (stream.counter + (uint32_t)draw * HEX_NEXT_DRAW_);
    HEX_SCRAMBLE_(counters, stream.key);
    return (hex_pairs)counters;
}

/* hex_random, for a count under 256. */
HEX_INLINE hex_lanes random_lanes(lane_stream stream, int draw, uint16_t count) {
    hex_pairs halves[2];
    for (uint32_t odd = 0; odd < 2; odd++) {
        const hex_pairs drawn = draw_pairs(stream, draw, odd);
#ifdef __AVX2__
        halves[odd] = (hex_pairs)_mm256_mulhi_epu16((__m256i)drawn, _mm256_set1_epi16((short)count));
#else
        halves[odd] = ((drawn >> 8) * count + ((drawn & 255) * count >> 8)) >> 8;
#endif
    }
    return (hex_lanes)(halves[0] | halves[1] << 8);
}

/* hex_chance, as a mask. */
HEX_INLINE hex_lanes chance_lanes(lane_stream stream, int draw, int32_t fraction) {
    if (fraction <= 0 || fraction >= HEX_ONE) return hex_lanes_of(-(fraction > 0));
    const hex_pairs even = (hex_pairs)(draw_pairs(stream, draw, 0) < (uint16_t)fraction),
                    odd = (hex_pairs)(draw_pairs(stream, draw, 1) < (uint16_t)fraction);
    return (hex_lanes)((even & 255) | (odd & 0xff00));
}

#endif
