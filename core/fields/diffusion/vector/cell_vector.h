/* A vector of cells as the diffusion sees it: their neighbours, their blocks' traits, and which of them step. */
#ifndef HEX_FIELDS_DIFFUSION_VECTOR_CELL_VECTOR_H
#define HEX_FIELDS_DIFFUSION_VECTOR_CELL_VECTOR_H

#include "fields/diffusion/diffusion.h"
#include "grid/draw_lanes.h"
#include "grid/stencil.h"
#include "grid/words.h"

/* A vector is then a whole row, too. */
enum { HAS_SHUFFLES = HEX_LANES == CHUNK_X };

/* A row's share of the draws, by direction. The dithers are doubled, and have their finer bit. */
typedef struct edges {
    hex_lanes dithers[HEX_TO_DOWN + 1], thresholds[HEX_TO_DOWN + 1];
    uint32_t last_dithers; /* the set of directions in which a lane has the last */
} edges;

typedef struct chunk_job {
    const hex_diffusion *diffusion;
    const hex_diffusion_traits *traits;
    hex_new_vectors *vectors;
    hex_diffusion_result *result;
    hex_source values[AROUND], envelopes[AROUND], low[AROUND], high[AROUND], latent;
    hex_mask open_air; /* the cells with nothing but gas above them, once `knows_sky` is set */
    edges edges[4];    /* by the parity of y and z */
    hex_point origin;
    uint32_t due[AROUND]; /* the cells in each row of the chunks around that step on this tick */
    bool all_due, any_high, knows_sky;
    bool any_envelope, any_latent; /* false only if no cell has one; and if none has or can get any */
} chunk_job;

/* A vector of cells as it is worked on. */
typedef struct cell_vector {
    vicinity values, envelopes, low, high; /* the envelopes are set only if the job has any */
    hex_lanes unsettled;
    hex_lanes envelope, latent; /* the cells' next */
    chunk_job *job;
    const edges *edges;
    hex_point at;   /* in the chunk */
    bool usual_ids; /* the blocks have only those: see `trait`. Then `high` is not set */
    bool all_due;
} cell_vector;

HEX_INLINE hex_lanes shift_down(hex_lanes lanes, int bits) {
    return (hex_lanes)((hex_pairs)lanes >> bits) & hex_lanes_of(255 >> bits);
}

/* The amount must be 0 where the sign is. */
HEX_INLINE hex_lanes with_sign_of(hex_lanes amount, hex_lanes sign) {
#ifdef __AVX2__
    return (hex_lanes)_mm256_sign_epi8((__m256i)amount, (__m256i)sign);
#else
    return hex_select(sign < 0, -amount, amount);
#endif
}

HEX_INLINE hex_lanes smaller(hex_lanes a, hex_lanes b) { return -larger(-a, -b); }

HEX_INLINE hex_lanes size_of(hex_lanes lanes) { return with_sign_of(lanes, lanes); }

/* A table's entry for each lane's id. A row seldom holds more than two or three. */
static __attribute__((noinline)) hex_lanes look_up(const uint8_t *table, hex_lanes low, hex_lanes high) {
    hex_lanes found = {0};
    for (uint32_t left = to_bits(hex_lanes_of(-1)); left;) {
        int lane = __builtin_ctz(left);
        hex_lanes same = (low == low[lane]) & (high == high[lane]);
        found |= same & hex_lanes_of(table[(uint8_t)low[lane] | (uint8_t)high[lane] << 8]);
        left &= ~to_bits(same);
    }
    return found;
}

/* The same for ids below 16. */
HEX_INLINE hex_lanes look_up_small(const uint8_t *table, hex_lanes ids) {
#ifdef __AVX2__
    const __m256i entries = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table));
    return (hex_lanes)_mm256_shuffle_epi8(entries, (__m256i)ids);
#else
    return look_up(table, ids, hex_lanes_of(0));
#endif
}

/* The usual ids are the first 16 that plugins may ask for, the first 16 that are given out, and the outside's, for
 * which a shuffle gives 0 as every table does. */
enum { GIVEN_BIT = 5, USUAL_IDS = 1 << GIVEN_BIT | 15 };

HEX_INLINE hex_lanes trait(const cell_vector *cells, const uint8_t *table, int direction) {
    const hex_lanes low = cells->low.toward[direction];
    if (!cells->usual_ids) return look_up(table, low, cells->high.toward[direction]);
    return select_by_bit(low, GIVEN_BIT, look_up_small(table + (1 << GIVEN_BIT), low), look_up_small(table, low));
}

/* With shuffles for tables, it is quicker to work out an edge across which nothing moves than to guess that wrongly. */
HEX_INLINE bool is_worth_skipping(const cell_vector *cells, hex_lanes open) {
    return !cells->usual_ids && !to_bits(open);
}

/* The lanes whose neighbour in a direction takes a step on this tick. */
HEX_INLINE hex_lanes due(const cell_vector *cells, int direction) {
    if (cells->all_due) return hex_lanes_of(-1);
    hex_point to = hex_point_plus((hex_point){0, cells->at.y, cells->at.z}, hex_toward(direction));
    const uint32_t *row = &cells->job->due[hex_around_of((hex_point){0, to.y, to.z})];
    uint32_t bits = to.x > 0 ? row[0] >> 1 | row[1] << 31 : to.x < 0 ? row[0] << 1 | row[-1] >> 31 : row[0];
    return to_mask(bits >> cells->at.x);
}

HEX_INLINE hex_point place_of(const cell_vector *cells) {
    const hex_point origin = cells->job->origin;
    return (hex_point){origin.x + cells->at.x, origin.y + cells->at.y, origin.z + cells->at.z};
}

HEX_INLINE lane_stream draws_of(const cell_vector *cells) {
    const hex_stream stream = cells->job->diffusion->draws.losses;
    return (lane_stream){.counter = hex_draw_counter(stream, place_of(cells)), .key = stream.key};
}

#endif
