/* Vectors with a byte for each cell of a row, for row kernels. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_LANES_H
#define HEXWORLD_LANES_H

#include <stddef.h>

#include "cell.h"

/* On x86 a kernel is built for AVX2, and a machine without it gets `execute`. -DHEX_LANES=16 builds it for all. */
#ifndef HEX_LANES
#ifdef __x86_64__
#define HEX_LANES 32
#else
#define HEX_LANES 16
#endif
#endif

#if HEX_LANES != 16 && !(HEX_LANES == 32 && defined(__x86_64__))
#error "HEX_LANES must be 16, or on x86 32"
#endif

/* No vector is passed in a real call, since all that take one are inlined. */
#pragma GCC diagnostic ignored "-Wpsabi"

/* C's operators work on these, lane by lane. A comparison gives a mask: -1 where it holds and 0 elsewhere. */
typedef signed char hex_lanes __attribute__((vector_size(HEX_LANES)));
/* Cast to this for sums that may wrap around, and to compare values over 127. */
typedef unsigned char hex_unsigned_lanes __attribute__((vector_size(HEX_LANES)));
typedef uint16_t hex_pairs_ __attribute__((vector_size(HEX_LANES)));
typedef uint32_t hex_quads_ __attribute__((vector_size(HEX_LANES)));
typedef uint64_t hex_octets_ __attribute__((vector_size(HEX_LANES)));

HEX_INLINE hex_lanes hex_select(hex_lanes mask, hex_lanes yes, hex_lanes no) { return (mask & yes) | (~mask & no); }

/* Whether any lane of a mask is set. In a kernel hex_row_any is quicker, and leaves out the cells of other blocks. */
HEX_INLINE bool hex_any(hex_lanes mask) {
    uint64_t words[HEX_LANES / 8], any = 0;
    memcpy(words, &mask, sizeof mask);
    for (int i = 0; i < HEX_LANES / 8; i++) any |= words[i];
    return any != 0;
}

HEX_INLINE hex_lanes hex_lanes_at_(const uint8_t *bytes) {
    hex_lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

/* What C's operators cannot say in one instruction. A kernel's body is compiled for no instruction set until it is
 * inlined into the loop that HEX_KERNEL makes, so it can only call these, and by pointer. They are inlined in turn. */
#if defined(__x86_64__) && HEX_LANES == 32
#if defined(__clang__) || defined(__AVX2__)
#define HEX_TARGET_ __attribute__((target("avx2")))
#else /* With this tuning GCC reads a constant vector from memory. With the usual one it takes three instructions. */
#define HEX_TARGET_ __attribute__((target("avx2,tune=amdfam10")))
#endif
#define HEX_AVX2_ static inline __attribute__((unused)) HEX_TARGET_
typedef char hex_chars_ __attribute__((vector_size(32)));
typedef short hex_shorts_ __attribute__((vector_size(32)));

HEX_AVX2_ void hex_avx2_spread_(hex_lanes *lanes, int value) {
    const hex_lanes zero = {0};
    *lanes = zero + (signed char)value;
}

HEX_AVX2_ uint32_t hex_avx2_bits_(const hex_lanes *mask) {
    return (uint32_t)__builtin_ia32_pmovmskb256((hex_chars_)*mask);
}

HEX_AVX2_ void hex_avx2_look_up_(hex_lanes *places, const uint8_t *twice) {
    hex_chars_ table;
    memcpy(&table, twice, sizeof table);
    *places = (hex_lanes)__builtin_ia32_pshufb256(table, (hex_chars_)*places);
}

HEX_AVX2_ void hex_avx2_scale_(hex_pairs_ *fractions, const hex_pairs_ *counts) {
    *fractions = (hex_pairs_)__builtin_ia32_pmulhuw256((hex_shorts_)*fractions, (hex_shorts_)*counts);
}
#else
#define HEX_TARGET_
#endif

/* For work that is long or seldom needed. Inlined at each use, it would make a kernel slow to compile. But Clang passes
 * no vector from a function for AVX2 to one for any instruction set, and unoptimised GCC keeps what is not used. */
#if defined(__clang__) || !defined(__OPTIMIZE__)
#define HEX_APART_ HEX_INLINE
#else
#define HEX_APART_ static __attribute__((noinline, unused)) HEX_TARGET_
#endif

HEX_INLINE hex_lanes hex_lanes_of(int value) {
    hex_lanes lanes = {0};
#ifdef HEX_AVX2_
    hex_avx2_spread_(&lanes, value); /* here GCC 12 would fill the lanes one by one */
    return lanes;
#else
    return lanes + (signed char)value;
#endif
}

HEX_APART_ void hex_look_up_each_(hex_lanes *places, const uint8_t *table) {
    uint8_t *bytes = (uint8_t *)places;
    for (int lane = 0; lane < HEX_LANES; lane++) bytes[lane] = table[bytes[lane] & 15];
}

/* A bit for each lane of a mask. */
HEX_INLINE uint32_t hex_bits_(hex_lanes mask) {
#if defined(HEX_AVX2_)
    return hex_avx2_bits_(&mask);
#elif defined(__SSE2__)
    typedef char chars __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((chars)mask);
#else
    const hex_octets_ own_bits = (hex_octets_)mask & 0x8040201008040201U;
    const uint64_t sum = 0x0101010101010101U;
    return (uint32_t)(own_bits[0] * sum >> 56 | own_bits[1] * sum >> 56 << 8);
#endif
}

/* Each lane's entry, for places from 0 to 15, in a table whose 16 bytes are there twice over. */
HEX_INLINE hex_lanes hex_look_up_(const uint8_t *twice, hex_lanes places) {
#if defined(HEX_AVX2_)
    hex_avx2_look_up_(&places, twice);
#elif defined(__aarch64__)
    __asm__("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(places) : "w"(hex_lanes_at_(twice)), "w"(places));
#else
    hex_look_up_each_(&places, twice);
#endif
    return places;
}

/* 16-bit fractions of counts up to 255, rounded down. */
HEX_INLINE hex_pairs_ hex_scale_(hex_pairs_ fractions, hex_pairs_ counts) {
#ifdef HEX_AVX2_
    hex_avx2_scale_(&fractions, &counts);
    return fractions;
#else
    return ((fractions >> 8) * counts + ((fractions & 255) * counts >> 8)) >> 8;
#endif
}

#endif
