/* Where the tick's random numbers come from. With the plugin header's HEX_SCRAMBLE_, this defines every result. */
#ifndef HEX_TICK_DRAWS_H
#define HEX_TICK_DRAWS_H

#include <hexworld/plugin.h>

#include "base/mix.h"

/* One stream of numbers, for one tick. */
typedef struct hex_stream {
    uint32_t start, key;
    bool coin;
} hex_stream;

/* The salt of the stream that ranks calls. A rule's salt is the hash of its name. */
enum { HEX_RANK_SALT = 0 };

static inline hex_stream hex_stream_of(uint64_t seed, uint64_t tick, uint64_t salt) {
    uint64_t bits = hex_mix(hex_mix(hex_mix(0, seed), tick), salt);
    return (hex_stream){(uint32_t)bits, (uint32_t)(bits >> 32), hex_mix(bits, 0) & 1};
}

static inline uint32_t hex_counter_at(hex_stream stream, int32_t column, hex_point at) {
    return stream.start + (uint32_t)column * HEX_NEXT_COLUMN_ + (uint32_t)at.y * 0x85ebca77U +
           (uint32_t)at.z * 0xc2b2ae3dU;
}

/* Cells x and x + 2 take the halves of one word, which is how they lie in a vector of bytes. */
static inline uint32_t hex_draw_counter(hex_stream stream, hex_point at) {
    return hex_counter_at(stream, (at.x >> 2) * 2 + (at.x & 1), at);
}
static inline uint32_t hex_draw_shift(hex_point at) { return (uint32_t)(at.x & 2) * 8; }

/* The draw that a rule's `chance` filter takes comes before the call's first. */
enum { HEX_FILTER_DRAW = -1 };

/* The drawn part of a call's rank, 1 to 127. Four cells take the bytes of one word. */
static inline uint32_t hex_rank_draw(hex_stream ranks, hex_point at) {
    uint32_t word = hex_counter_at(ranks, at.x >> 2, at);
    HEX_SCRAMBLE_(word, ranks.key);
    word = word >> 8 * (at.x & 3) & 127;
    return word ? word : 1;
}

/* A call's whole rank, never 0, and different for every cell: the rule's priority, then the draw, then the cell's
 * place in (y, z, x) order. The tick's coin turns that order round, so that ties favour no direction. */
static inline uint64_t hex_rank(hex_stream ranks, int32_t priority, hex_point at) {
    uint64_t place = (uint64_t)at.y << 32 | (uint64_t)at.z << 16 | (uint64_t)at.x;
    return (uint64_t)(priority + 128) << 56 | (uint64_t)hex_rank_draw(ranks, at) << 48 |
           (ranks.coin ? place : place ^ 0xffffffffffff);
}

#endif
