/* Vectors of fixed-point numbers. Include it first. */
#ifndef HEX_FIELDS_FLOW_VECTOR_FIXED_H
#define HEX_FIELDS_FLOW_VECTOR_FIXED_H

#include "grid/words.h"

typedef int32_t ints __attribute__((vector_size(HEX_LANES)));

HEX_INLINE ints load_ints(const int32_t *from) { return (ints)load_words((const uint32_t *)from); }
HEX_INLINE void store_ints(int32_t *to, ints stored) { store_words((uint32_t *)to, (words)stored); }
HEX_INLINE ints ints_of(int32_t value) { return (ints){0} + value; }
HEX_INLINE uint32_t lanes_in(ints mask) { return top_bits((words)mask); }
HEX_INLINE ints pick(ints mask, ints yes, ints no) { return (mask & yes) | (~mask & no); }

#ifdef __AVX2__
HEX_INLINE ints least(ints a, ints b) { return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b); }
HEX_INLINE ints most(ints a, ints b) { return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b); }
HEX_INLINE ints magnitude(ints a) { return (ints)_mm256_abs_epi32((__m256i)a); }

/* `size`, its negative or 0, as `sign` is. */
HEX_INLINE ints with_sign(ints size, ints sign) { return (ints)_mm256_sign_epi32((__m256i)size, (__m256i)sign); }
HEX_INLINE ints lane_numbers(void) { return (ints){0, 1, 2, 3, 4, 5, 6, 7}; }

HEX_INLINE ints swap_middle_pairs(ints a) { return (ints)_mm256_permute4x64_epi64((__m256i)a, 0xd8); }
HEX_INLINE ints even_lanes(ints a, ints b) {
    return swap_middle_pairs((ints)_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88));
}
HEX_INLINE ints odd_lanes(ints a, ints b) {
    return swap_middle_pairs((ints)_mm256_shuffle_ps((__m256)a, (__m256)b, 0xdd));
}
HEX_INLINE ints interleave_low(ints a, ints b) {
    return (ints)_mm256_unpacklo_epi32((__m256i)swap_middle_pairs(a), (__m256i)swap_middle_pairs(b));
}
HEX_INLINE ints interleave_high(ints a, ints b) {
    return (ints)_mm256_unpackhi_epi32((__m256i)swap_middle_pairs(a), (__m256i)swap_middle_pairs(b));
}

HEX_INLINE void store_low_bytes(uint8_t *to, ints a) {
    const ints halves = (ints)_mm256_shuffle_epi8((__m256i)a, _mm256_set1_epi32(0x0c080400));
    const ints joined = (ints)_mm256_permutevar8x32_epi32((__m256i)halves, (__m256i)(ints){0, 4});
    memcpy(to, &joined, WORDS);
}

/* 64 bits for each lane. */
typedef struct products {
    __m256i even, odd;
} products;

HEX_INLINE products times(ints a, ints b) {
    return (products){_mm256_mul_epi32((__m256i)a, (__m256i)b),
                      _mm256_mul_epi32(_mm256_srli_epi64((__m256i)a, 32), _mm256_srli_epi64((__m256i)b, 32))};
}

HEX_INLINE products plus(products a, products b) { return (products){a.even + b.even, a.odd + b.odd}; }

/* Rounded to the nearest. `bits` is from 1 to 32. */
HEX_INLINE ints shifted(products a, int bits) {
    const __m256i half = _mm256_set1_epi64x(INT64_C(1) << (bits - 1));
    return (ints)_mm256_blend_epi32(_mm256_srli_epi64(a.even + half, bits), _mm256_slli_epi64(a.odd + half, 32 - bits),
                                    0xaa);
}
#else
HEX_INLINE ints least(ints a, ints b) { return pick(a < b, a, b); }
HEX_INLINE ints most(ints a, ints b) { return pick(a > b, a, b); }
HEX_INLINE ints magnitude(ints a) { return pick(a < 0, -a, a); }
HEX_INLINE ints with_sign(ints size, ints sign) { return pick(sign < 0, -size, size & (sign > 0)); }
HEX_INLINE ints lane_numbers(void) { return (ints){0, 1, 2, 3}; }

HEX_INLINE ints even_lanes(ints a, ints b) { return (ints){a[0], a[2], b[0], b[2]}; }
HEX_INLINE ints odd_lanes(ints a, ints b) { return (ints){a[1], a[3], b[1], b[3]}; }
HEX_INLINE ints interleave_low(ints a, ints b) { return (ints){a[0], b[0], a[1], b[1]}; }
HEX_INLINE ints interleave_high(ints a, ints b) { return (ints){a[2], b[2], a[3], b[3]}; }

HEX_INLINE void store_low_bytes(uint8_t *to, ints a) {
    for (int lane = 0; lane < WORDS; lane++) to[lane] = (uint8_t)a[lane];
}

typedef struct products {
    int64_t lanes[WORDS];
} products;

HEX_INLINE products times(ints a, ints b) {
    products found;
    for (int lane = 0; lane < WORDS; lane++) found.lanes[lane] = (int64_t)a[lane] * b[lane];
    return found;
}

HEX_INLINE products plus(products a, products b) {
    for (int lane = 0; lane < WORDS; lane++) a.lanes[lane] += b.lanes[lane];
    return a;
}

HEX_INLINE ints shifted(products a, int bits) {
    ints found;
    for (int lane = 0; lane < WORDS; lane++)
        found[lane] = (int32_t)((a.lanes[lane] + (INT64_C(1) << (bits - 1))) >> bits);
    return found;
}
#endif

HEX_INLINE ints scaled(ints a, ints b, int bits) { return shifted(times(a, b), bits); }
HEX_INLINE ints within(ints a, int32_t limit) { return least(most(a, ints_of(-limit)), ints_of(limit)); }
/* -1, 0 or 1. */
HEX_INLINE ints sign_of(ints a) { return with_sign(ints_of(1), a); }
/* The lanes whose bit is set, where there are `stride` bits to a lane. */
HEX_INLINE ints mask_of(uint32_t bits, int stride) {
    return (ints_of((int32_t)bits) & ints_of(1) << stride * lane_numbers()) != 0;
}
/* Rounded toward zero. */
HEX_INLINE ints half_of(ints a) { return (a + (ints)((words)a >> 31)) >> 1; }

/* C's a / b, to the bit: no processor divides integers in vectors, but a double holds any quotient of two well enough.
 */
HEX_INLINE ints quotient(ints a, ints b) {
    typedef double doubles __attribute__((vector_size(2 * HEX_LANES)));
    return __builtin_convertvector(__builtin_convertvector(a, doubles) / __builtin_convertvector(b, doubles), ints);
}

#endif
