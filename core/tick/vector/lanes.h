/* Vector helpers for the passes. The build compiles this folder once for each instruction set, named by HEX_ISA. */
#ifndef HEX_TICK_VECTOR_LANES_H
#define HEX_TICK_VECTOR_LANES_H

#ifdef __AVX2__
#include <immintrin.h>
#define HEX_LANES 32
#else
#define HEX_LANES 16
#endif
#if defined(__SSE2__) && !defined(__AVX2__)
#include <emmintrin.h>
#endif

#include "tick/state.h"

#define ISA_JOIN_(name, isa) name##_##isa
#define ISA_JOIN(name, isa) ISA_JOIN_(name, isa)
#define ISA(name) ISA_JOIN(name, HEX_ISA)

/* Runs the statement that follows for each vector of a chunk's row, with `x` as its first lane. */
#define FOR_LANES(x) for (int x = 0; x < CHUNK_X; x += HEX_LANES) /* NOLINT(bugprone-macro-parentheses): a name */

HEX_INLINE hex_lanes load(const uint8_t *bytes) { return hex_lanes_at_(bytes); }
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

HEX_INLINE int step_toward(int direction) { return hex_window_step(hex_toward(direction)); }

/* Lanes of a small number, read from memory. Short of registers, GCC 12 builds a literal anew in each round of a
 * loop, with three instructions. */
extern const uint8_t hex_small_lanes[16][32];
HEX_INLINE hex_lanes small(int value) { return load(hex_small_lanes[value]); }

HEX_INLINE hex_lanes select_by_bit(hex_lanes bits, int bit, hex_lanes yes, hex_lanes no) {
    hex_lanes at_top = (hex_lanes)((hex_pairs_)bits << (7 - bit));
#ifdef __AVX2__
    return (hex_lanes)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)at_top);
#else
    return hex_select(at_top < 0, yes, no);
#endif
}

/* Asks for one layer of what is about to be used, so that it comes from memory while this layer is computed. */
HEX_INLINE void fetch_layer_ahead(const hex_visit *visit, int y) {
    for (int i = 0; i < 3; i++)
        for (int z = 0; z < CHUNK_Z && visit->ahead.planes[i]; z += 2)
            __builtin_prefetch(visit->ahead.planes[i] + hex_cell_index(0, y, z), 0, 2);
    for (int i = 0; i < 2; i++) __builtin_prefetch(&visit->ahead.masks[i]->rows[y * CHUNK_Z], 0, 2);
}

/* A set of a window's layers has bit y + RIM for layer y. */
static inline uint32_t widen_bits(uint32_t bits, int reach) {
    for (int step = 0; step < reach; step++) bits |= bits << 1 | bits >> 1;
    return bits;
}

/* window.c */
/* Copies these layers of a plane into a window, with a rim that is as deep as the widest reach of a rule. */
void ISA(hex_gather)(const hex_visit *visit, uint8_t *window, int plane, uint32_t layers);
/* The set of planes that are not one value throughout the 27 chunks. */
uint32_t ISA(hex_varied_planes)(const hex_visit *visit);
/* The middle chunk's cells that are within `reach`, along each axis, of a cell in the 27 masks. Null is empty. */
void ISA(hex_widen)(const hex_mask *const masks[AROUND], int reach, hex_mask *wide);
/* A bit for each row of the mask that has a cell. Returns the set of layers that have one. */
uint32_t ISA(hex_rows_of)(const hex_mask *mask, uint16_t rows[CHUNK_Y]);

/* reader.c: what a chunk's rules can read, copied into the worker's windows as it is first needed. */
typedef struct hex_reader {
    const hex_visit *visit;
    uint32_t varied;                   /* a set of planes */
    uint32_t layers[CHUNK_PLANES];     /* those that each plane's window has */
    uint32_t cell_rows[WINDOW_LAYERS]; /* those that `cells` has: bit z + RIM */
} hex_reader;

const uint8_t *ISA(hex_read_plane)(hex_reader *reader, int plane, uint32_t layers);
/* Fills the worker's `cells` for calls on these cells. */
void ISA(hex_read_cells)(hex_reader *reader, const hex_mask *cells, int reach);

/* kernel.c. False, with nothing done, if the turn must go through `execute`. */
bool ISA(hex_turn_kernel)(hex_turn *turn, hex_reader *reader);

void ISA(hex_decide)(const hex_visit *visit);
void ISA(hex_resolve)(const hex_visit *visit);
void ISA(hex_commit)(const hex_visit *visit);

#endif
