/* Where the tick's random numbers come from. With the plugin header's HEX_SCRAMBLE_, this defines every result. */
#ifndef HEX_GRID_DRAWS_H
#define HEX_GRID_DRAWS_H

#include "base/mix.h"
#include "grid/chunk.h"

/* One stream of numbers, for one tick. */
typedef struct hex_stream {
    uint32_t start, key;
} hex_stream;

/* A rule's salt is the hash of its name. These are the host's own. */
enum {
    HEX_RANK_SALT,
    HEX_SPREAD_SALT,
    HEX_FADE_SALT,
    HEX_LEVEL_SALT,
    HEX_AGENT_SALT,
    HEX_FLOW_SALT,
    HEX_THROW_SALT,
    HEX_PIECE_SALT,
    HEX_PRESSURE_SALT,
    HEX_WIND_SALT,
    HEX_HOP_SALT,
    HEX_CONVECTION_SALT
};

static inline hex_stream hex_stream_of(uint64_t seed, uint64_t tick, uint64_t salt) {
    uint64_t bits = hex_mix(hex_mix(hex_mix(0, seed), tick), salt);
    return (hex_stream){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

static inline uint64_t hex_stream_bits(hex_stream stream) { return (uint64_t)stream.key << 32 | stream.start; }

/* What a step along each axis adds to a counter. Generated kernels are compiled with these. */
#define HEX_NEXT_COLUMN 0x9e3779b1U
#define HEX_NEXT_LAYER 0x85ebca77U
#define HEX_NEXT_ROW 0xc2b2ae3dU

static inline uint32_t hex_counter_at(hex_stream stream, int32_t column, hex_point at) {
    return stream.start + (uint32_t)column * HEX_NEXT_COLUMN + (uint32_t)at.y * HEX_NEXT_LAYER +
           (uint32_t)at.z * HEX_NEXT_ROW;
}

/* Cells x and x + 2 take the halves of one word, which is how they lie in a vector of bytes. */
static inline uint32_t hex_draw_counter(hex_stream stream, hex_point at) {
    return hex_counter_at(stream, (at.x >> 2) * 2 + (at.x & 1), at);
}
static inline uint32_t hex_draw_shift(hex_point at) { return (uint32_t)(at.x & 2) * 8; }

/* The draw that a rule's `chance` filter takes comes before the call's first. */
enum { HEX_FILTER_DRAW = -1 };

/* The drawn part of a tick's ranks: a ring of random bytes from 1 to 127, which each row of cells reads from a
 * random place on. So the vector code loads a row's ranks, and need not compute them. */
enum { HEX_RANK_RING = 2048, HEX_RANK_OVERLAP = 64 };

typedef struct hex_ranks {
    hex_stream stream;
    bool coin;
} hex_ranks;

static inline hex_ranks hex_ranks_of(uint64_t seed, uint64_t tick) {
    const hex_stream stream = hex_stream_of(seed, tick, HEX_RANK_SALT);
    return (hex_ranks){stream, hex_mix(hex_stream_bits(stream), HEX_RANK_RING) & 1};
}

/* The ring's eight draws from a multiple of 8 on. */
static inline uint64_t hex_rank_draws(hex_stream stream, size_t at) {
    const uint64_t ones = 0x0101010101010101U, bytes = hex_mix(hex_stream_bits(stream), at) & 127 * ones;
    return bytes | (~(bytes + 127 * ones) >> 7 & ones); /* a 0 becomes a 1 */
}

/* The ring over and over, so that two places can be added. */
typedef struct hex_rank_ring {
    uint8_t draws[2 * HEX_RANK_RING + HEX_RANK_OVERLAP];
} hex_rank_ring;

static inline void hex_fill_rank_ring(const hex_ranks *ranks, hex_rank_ring *ring) {
    const hex_stream stream = ranks->stream;
    for (size_t at = 0; at < HEX_RANK_RING; at += 8) {
        const uint64_t bytes = hex_rank_draws(stream, at);
        memcpy(ring->draws + at, &bytes, sizeof bytes);
    }
    memcpy(ring->draws + HEX_RANK_RING, ring->draws, HEX_RANK_RING);
    memcpy(ring->draws + sizeof ring->draws - HEX_RANK_OVERLAP, ring->draws, HEX_RANK_OVERLAP);
}

/* Where in the ring a cell's draw is. */
static inline uint32_t hex_rank_place(hex_stream stream, hex_point at) {
    uint32_t word = hex_counter_at(stream, 0, at);
    HEX_SCRAMBLE_(word, stream.key);
    return (word + (uint32_t)at.x) % HEX_RANK_RING;
}

/* A call's whole rank, never 0, and different for every cell: the rule's priority, then the draw, then the cell's
 * place in (y, z, x) order. The tick's coin turns that order round, so that ties favour no direction. */
static inline uint64_t hex_rank(const hex_ranks *ranks, int32_t priority, hex_point at) {
    const uint32_t in_ring = hex_rank_place(ranks->stream, at);
    const uint64_t place = hex_place_number(at);
    const uint64_t draw = hex_rank_draws(ranks->stream, in_ring & ~7U) >> in_ring % 8 * 8 & UINT8_MAX;
    return (uint64_t)(priority + 128) << 56 | draw << 48 | (ranks->coin ? place : place ^ 0xffffffffffff);
}

#endif
