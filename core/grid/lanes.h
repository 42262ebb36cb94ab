/* Vectors of bytes, as wide as the instruction set that the including file is compiled for. Include it first.
 * A file that the build compiles once for each instruction set names its functions through ISA. */
#ifndef HEX_GRID_LANES_H
#define HEX_GRID_LANES_H

#ifdef __AVX2__
#include <immintrin.h>
#define HEX_LANES 32
#else
#define HEX_LANES 16
#endif
#if defined(__SSE2__) && !defined(__AVX2__)
#include <emmintrin.h>
#endif

#include "grid/chunk.h"

#define ISA_JOIN_(name, isa) name##_##isa
#define ISA_JOIN(name, isa) ISA_JOIN_(name, isa)
#define ISA(name) ISA_JOIN(name, HEX_ISA)

/* Runs the statement that follows for each vector of a chunk's row, with `x` as its first lane. */
#define FOR_LANES(x) for (int x = 0; x < CHUNK_X; x += HEX_LANES) /* NOLINT(bugprone-macro-parentheses): a name */

/* C's operators work on these, lane by lane. A comparison gives a mask: -1 where it holds and 0 elsewhere. */
typedef signed char hex_lanes __attribute__((vector_size(HEX_LANES)));
typedef unsigned char hex_unsigned_lanes __attribute__((vector_size(HEX_LANES)));
typedef uint16_t hex_pairs __attribute__((vector_size(HEX_LANES)));

HEX_INLINE hex_lanes hex_lanes_of(int value) { return (hex_lanes){0} + (signed char)value; }
HEX_INLINE hex_lanes hex_select(hex_lanes mask, hex_lanes yes, hex_lanes no) { return (mask & yes) | (~mask & no); }

HEX_INLINE hex_lanes load(const uint8_t *bytes) {
    hex_lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

HEX_INLINE void store(uint8_t *bytes, hex_lanes lanes) { memcpy(bytes, &lanes, sizeof lanes); }

/* A bit for each lane of a mask. */
HEX_INLINE uint32_t to_bits(hex_lanes mask) {
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_epi8((__m256i)mask);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8((__m128i)mask);
#else
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    const uint64_t own_bit = 0x8040201008040201U, sum = 0x0101010101010101U;
    return (uint32_t)((halves[0] & own_bit) * sum >> 56 | (halves[1] & own_bit) * sum >> 56 << 8);
#endif
}

HEX_INLINE hex_lanes to_mask(uint32_t bits) {
    typedef uint64_t octets __attribute__((vector_size(HEX_LANES)));
    const uint64_t each = 0x0101010101010101U;
#ifdef __AVX2__
    octets byte_numbers = {0, each, 2 * each, 3 * each};
    octets spread = (octets)_mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), (__m256i)byte_numbers);
#else
    octets spread = {(bits & 255) * each, (bits >> 8 & 255) * each};
#endif
    hex_lanes own_bit = (hex_lanes)((octets){0} + 0x8040201008040201U);
    return ((hex_lanes)spread & own_bit) == own_bit;
}

HEX_INLINE hex_lanes larger(hex_lanes a, hex_lanes b) {
#ifdef __AVX2__
    return (hex_lanes)_mm256_max_epi8((__m256i)a, (__m256i)b);
#else
    return hex_select(a > b, a, b);
#endif
}

/* Only the top bit of each lane of `signs` counts. */
HEX_INLINE hex_lanes select_by_sign(hex_lanes signs, hex_lanes yes, hex_lanes no) {
#ifdef __AVX512BW__
    return (hex_lanes)_mm256_mask_blend_epi8(_mm256_movepi8_mask((__m256i)signs), (__m256i)no, (__m256i)yes);
#elif defined(__AVX2__)
    hex_lanes chosen; /* GCC 12 turns the intrinsic into a comparison and a blend */
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(chosen) : "x"(no), "xm"(yes), "x"(signs));
    return chosen;
#else
    return hex_select(signs < 0, yes, no);
#endif
}

/* Moves a bit of each lane to its top. The lower bits are then of no use. */
HEX_INLINE hex_lanes bit_as_sign(hex_lanes bits, int bit) { return (hex_lanes)((hex_pairs)bits << (7 - bit)); }

HEX_INLINE hex_lanes select_by_bit(hex_lanes bits, int bit, hex_lanes yes, hex_lanes no) {
    return select_by_sign(bit_as_sign(bits, bit), yes, no);
}

HEX_INLINE uint32_t sign_bits(hex_lanes signs) {
#ifdef __SSE2__
    return to_bits(signs);
#else
    return to_bits(signs < 0);
#endif
}

/* Of lanes that are read as 0 to 255. */
HEX_INLINE uint32_t sum_of(hex_lanes lanes) {
#ifdef __AVX2__
    const __m256i sums = _mm256_sad_epu8((__m256i)lanes, _mm256_setzero_si256());
    const __m128i halves = _mm256_castsi256_si128(sums) + _mm256_extracti128_si256(sums, 1);
    return (uint32_t)(halves[0] + halves[1]);
#else
    uint32_t sum = 0;
    for (int lane = 0; lane < HEX_LANES; lane++) sum += (uint8_t)lanes[lane];
    return sum;
#endif
}

/* Before a loop over a layer's rows: with each row's place a constant, there is no address to compute. */
#if defined(__AVX2__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define UNROLL_ROWS _Pragma("GCC unroll 16")
#else
#define UNROLL_ROWS _Pragma("GCC unroll 1")
#endif

#endif
