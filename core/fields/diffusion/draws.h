/* The random draws by which heat and impurities diffuse. */
#ifndef HEX_FIELDS_DIFFUSION_DRAWS_H
#define HEX_FIELDS_DIFFUSION_DRAWS_H

#include "grid/draws.h"

/* Rates are bytes from 0 to this. An edge is open on the ticks when its threshold is below its rate. */
enum { FULL_RATE = 127 };

/* Only 0 gives 0. */
static inline uint8_t hex_rate_of(int32_t fraction) {
    int32_t rate = (fraction * FULL_RATE + HEX_ONE / 2) / HEX_ONE;
    return (uint8_t)(rate ? rate : fraction > 0);
}

/* Every cell has one edge of each of eight colours: for each axis, those that lead on from an even place and from an
 * odd one. */
enum { EDGE_COLOURS = 8 };

/* One tick's draws for heat and impurities, the same all over the world. */
typedef struct hex_diffusion_draws {
    uint8_t thresholds[EDGE_COLOURS]; /* below FULL_RATE; each is evenly spread over any run of ticks */
    uint8_t dithers[EDGE_COLOURS];    /* 0 to 7, each once */
    uint8_t half;                     /* 0 or 1: the dithers' finer bit */
    hex_stream hops;                  /* see hex_hop_coins */
    hex_stream losses;                /* each cell's own: see the next */
} hex_diffusion_draws;

enum { FADING_DRAW, COOLING_DRAW };

static inline hex_diffusion_draws hex_diffusion_draws_of(uint64_t seed, uint64_t tick) {
    /* Steps of the golden ratio fill a circle evenly. */
    uint64_t angle = hex_mix(seed, HEX_SPREAD_SALT) + tick * 0x9e3779b97f4a7c15U;
    hex_diffusion_draws draws = {.losses = hex_stream_of(seed, tick, HEX_FADE_SALT)};
    uint64_t shuffle = hex_stream_bits(hex_stream_of(seed, tick, HEX_SPREAD_SALT));
    draws.half = (uint8_t)(shuffle >> 63);
    draws.hops = hex_stream_of(seed, tick, HEX_HOP_SALT);
    for (unsigned colour = 0; colour < EDGE_COLOURS; shuffle /= ++colour) {
        draws.thresholds[colour] = (uint8_t)(((angle + ((uint64_t)colour << 61)) >> 32) * FULL_RATE >> 32);
        uint64_t other = shuffle % (colour + 1);
        draws.dithers[colour] = draws.dithers[other];
        draws.dithers[other] = (uint8_t)colour;
    }
    return draws;
}

/* Of the edge from a cell in a direction. The cell at its other end finds the same. */
static inline int hex_edge_colour(hex_point at, int direction) {
    if (direction >= HEX_TO_UP) return 6 + ((at.y + (direction == HEX_TO_DOWN)) & 1);
    int axis = (direction - HEX_TO_SIDE) % 3, backward = direction - HEX_TO_SIDE >= 3;
    return 2 * axis + (((axis ? at.z : at.x) + backward) & 1);
}

/* A unit crosses a difference of 1 only where the edge has the last dither, and its own coin says so. With one coin for
 * all, the units would move in lockstep and never meet. These are the coins of the edges in a direction from a cell and
 * from the 31 after it along x. */
static inline uint32_t hex_hop_coins(const hex_diffusion_draws *draws, hex_point at, int direction) {
    if (direction >= HEX_TO_SIDE + 3 && direction != HEX_TO_UP) at = hex_point_plus(at, hex_toward(direction));
    uint32_t first = hex_counter_at(draws->hops, at.x >> 5, at), second = first + HEX_NEXT_COLUMN;
    HEX_SCRAMBLE_(first, draws->hops.key);
    HEX_SCRAMBLE_(second, draws->hops.key);
    return (uint32_t)(((uint64_t)second << 32 | first) >> (at.x & 31));
}

/* How many steps of an envelope make a unit: see diffusion.h. */
enum { ENVELOPE_UNIT = 128 };

#endif
