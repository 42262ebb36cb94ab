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
HEX_INLINE ints sign_of(ints a) { return within(a, 1); }
/* Rounded toward zero. */
HEX_INLINE ints half_of(ints a) { return (a + (ints)((words)a >> 31)) >> 1; }

/* C's a / b, to the bit: no processor divides integers in vectors, but a double holds any quotient of two well enough.
 */
HEX_INLINE ints quotient(ints a, ints b) {
    typedef double doubles __attribute__((vector_size(2 * HEX_LANES)));
    return __builtin_convertvector(__builtin_convertvector(a, doubles) / __builtin_convertvector(b, doubles), ints);
}

#endif
