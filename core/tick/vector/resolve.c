/* The second pass: finds, for each cell of a chunk, the highest-ranking call that claims it. */
#include "tick/vector/exchange.h"

typedef struct contest {
    hex_source intents[AROUND], priorities[AROUND];
    bool prioritised;
} contest;

typedef struct contested_layer {
    stencil intents, priorities;
    const uint8_t *ring;    /* moved on by the chunk's x */
    const uint32_t *places; /* of its first row */
    const uint8_t *soon[2]; /* the layers to fetch ahead */
    bool coin, prioritised;
} contested_layer;

void ISA(hex_draw_ranks)(hex_sim *sim) { hex_fill_rank_ring(&sim->ranks, &sim->ring); }

/* Chunks come in lines along x, which share their places. */
static void find_rank_places(hex_rank_places *places, hex_stream stream, hex_point origin) {
    const uint32_t counter = hex_counter_at(stream, 0, origin);
    if (places->known && places->counter == counter && places->key == stream.key) return;
    for (int y = 0; y < CHUNK_Y + 2; y++)
        for (int z = 0; z < PLACES_ROW; z++)
            places->rows[y * PLACES_ROW + z] =
                hex_rank_place(stream, (hex_point){-1, origin.y + y - 1, origin.z + z - 1});
    places->known = true;
    places->counter = counter;
    places->key = stream.key;
}

/* The mask of the intents that point in a direction. */
HEX_INLINE hex_lanes pointing(hex_lanes intents, int direction) {
#ifdef __AVX2__
    return (hex_lanes)_mm256_shuffle_epi8((__m256i)load(hex_exchange_lanes.picks[direction]), (__m256i)intents);
#else
    return (intents & INTENT_DIRECTION) == hex_lanes_of(direction);
#endif
}

/* A claimant takes the lead only if it ranks strictly higher, so they are taken in the order that settles ties. */
HEX_INLINE hex_lanes find_winners(const contested_layer *layer, int x, size_t z, bool odd) {
    static const int by_place[9] = {HEX_TO_UP, 2, 3, 1, HEX_STILL, 4, 6, 5, HEX_TO_DOWN};
    const vicinity intents = vicinity_of(&layer->intents, x, z, odd);
    const vicinity priorities = layer->prioritised ? vicinity_of(&layer->priorities, x, z, odd) : intents;
    const uint32_t *places = layer->places + z;
    hex_lanes winner = {0}, best = {0}, best_priority = hex_lanes_of(INT8_MIN);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        const int order = layer->coin ? i : 8 - i, from = by_place[order], back = by_place[8 - order];
        const hex_point step = hex_point_plus((hex_point){.z = odd}, hex_toward(from));
        const hex_lanes intent = intents.toward[from],
                        as_winner = from ? intent : intent ^ load(hex_exchange_lanes.flip);
        const hex_lanes draw = load(layer->ring + places[step.y * PLACES_ROW + step.z - odd] + 1 + x + step.x);
        const hex_lanes claims = from ? pointing(intent, back) : intent > 0, rank = claims & draw;
        if (layer->prioritised) {
            const hex_lanes priority = priorities.toward[from];
            const hex_lanes leads =
                claims & ((priority > best_priority) | ((priority == best_priority) & (rank > best)));
            best_priority = select_by_sign(leads, priority, best_priority);
            best = select_by_sign(leads, rank, best);
            winner = select_by_sign(leads, as_winner, winner);
        } else {
            winner = i ? select_by_sign(rank > best, as_winner, winner) : claims & as_winner;
            best = i ? larger(rank, best) : rank;
        }
    }
    return winner;
}

/* Returns all the bits that the winners have. */
HEX_INLINE hex_lanes resolve_pair(const contested_layer *layer, size_t z, uint8_t *winners) {
    hex_lanes all = {0};
    for (int i = 0; i < 2; i++) __builtin_prefetch(layer->soon[i] + z * CHUNK_X, 0, 2);
    FOR_LANES (x) {
        const hex_lanes even = find_winners(layer, x, z, false), odd = find_winners(layer, x, z + 1, true);
        store(winners + z * CHUNK_X + x, even);
        store(winners + (z + 1) * CHUNK_X + x, odd);
        all |= even | odd;
    }
    return all;
}

/* Returns whether a winner may be a swap. */
HEX_INLINE bool resolve_pairs(const hex_visit *visit, const contest *round, int y, uint8_t *winners, bool whole,
                              bool coin, bool prioritised) {
    const contested_layer layer = {
        .intents = stencil_of(round->intents, y),
        .priorities = stencil_of(prioritised ? round->priorities : round->intents, y),
        .ring = visit->sim->ring.draws + (uint32_t)visit->self->origin.x % HEX_RANK_RING,
        .places = &visit->scratch->places.rows[(y + 1) * PLACES_ROW + 1],
        .soon = {visit->soon[0].read + hex_cell_index(0, y, 0), visit->soon[0].written + hex_cell_index(0, y, 0)},
        .coin = coin,
        .prioritised = prioritised};
    hex_lanes all = {0};
    if (whole) {
        UNROLL_ROWS
        for (size_t z = 0; z < CHUNK_Z; z += 2) all |= resolve_pair(&layer, z, winners);
    } else {
        FOR_BITS (z, row_pairs(visit->self->contested[y])) all |= resolve_pair(&layer, z, winners);
    }
    return to_bits((all & INTENT_SWAP) != 0) != 0;
}

/* Apart, so that `restrict` holds and a row that is shifted for one pair is kept for the next. Each call in it is a
 * loop of its own, with no test left in it. */
__attribute__((noinline)) static bool resolve_layer(const hex_visit *visit, const contest *round, int y,
                                                    uint8_t *restrict winners) {
    const bool coin = visit->sim->ranks.coin;
    if (round->prioritised)
        return coin ? resolve_pairs(visit, round, y, winners, false, true, true)
                    : resolve_pairs(visit, round, y, winners, false, false, true);
    if (visit->self->contested[y] != UINT16_MAX)
        return coin ? resolve_pairs(visit, round, y, winners, false, true, false)
                    : resolve_pairs(visit, round, y, winners, false, false, false);
    return coin ? resolve_pairs(visit, round, y, winners, true, true, false)
                : resolve_pairs(visit, round, y, winners, true, false, false);
}

/* The rows that hold a claiming cell, or a neighbour of one. */
static void find_contested_rows(const hex_mask *const claims[AROUND], uint16_t rows[CHUNK_Y]) {
    uint16_t own[CHUNK_Y + 2] = {0}, side[CHUNK_Y];
    const hex_mask *below = claims[hex_around(0, -1, 0)], *above = claims[hex_around(0, 1, 0)];
    if (claims[AROUND_SELF]) ISA(hex_rows_of)(claims[AROUND_SELF], own + 1);
    uint32_t everywhere = UINT16_MAX;
    for (int y = 0; y < CHUNK_Y; y++) everywhere &= rows[y] = (uint16_t)widen_bits(own[y + 1], 1);
    if (everywhere == UINT16_MAX) return;

    hex_mask ends;
    const hex_mask none = {0}, *left = claims[AROUND_SELF - 1], *right = claims[AROUND_SELF + 1];
    for (int row = 0; row < CHUNK_ROWS; row++)
        ends.rows[row] = (left ? left : &none)->rows[row] >> (CHUNK_X - 1) | ((right ? right : &none)->rows[row] & 1);
    ISA(hex_rows_of)(&ends, side);
    for (int z = 0; z < CHUNK_Z; z++) {
        own[0] |= (uint16_t)((below && below->rows[CHUNK_ROWS - CHUNK_Z + z]) << z);
        own[CHUNK_Y + 1] |= (uint16_t)((above && above->rows[z]) << z);
    }
    for (int y = 0; y < CHUNK_Y; y++) rows[y] |= (uint16_t)(own[y] | own[y + 2] | widen_bits(side[y], 1));
    for (int dx = 0; dx < 2; dx++) {
        const hex_mask *before = claims[hex_around(-dx, 0, -1)], *after = claims[hex_around(dx, 0, 1)];
        for (int y = 0; before && y < CHUNK_Y; y++)
            rows[y] |= before->rows[y * CHUNK_Z + CHUNK_Z - 1] >> dx * (CHUNK_X - 1) != 0;
        for (int y = 0; after && y < CHUNK_Y; y++)
            rows[y] |= (uint16_t)((after->rows[y * CHUNK_Z] << dx * (CHUNK_X - 1) != 0) << (CHUNK_Z - 1));
    }
}

/* Calls that write only their own cells never meet, so a cellular automaton needs no winners. */
static bool may_conflict(const hex_visit *visit) {
    FOR_BITS (which, AROUND_TOUCHING) {
        const hex_activity *near = visit->around[which];
        if (near && near->has_intents && !near->only_puts) return true;
    }
    return hex_marks_of(visit->sim, visit->self->index) & MARK_WIDE;
}

void ISA(hex_resolve)(const hex_visit *visit) {
    if (!may_conflict(visit)) return;
    const hex_sim *sim = visit->sim;
    hex_activity *self = visit->self;
    const hex_mask *claims[AROUND];
    contest round;
    int lowest = INT8_MAX, highest = INT8_MIN;
    round.prioritised = false;
    FOR_BITS (which, AROUND_TOUCHING) {
        const hex_activity *near = visit->around[which];
        bool claiming = near && near->has_intents && (near == self || !near->only_puts);
        claims[which] = claiming ? &near->claims : NULL;
        round.intents[which] = source_of(&visit->scratch->uniforms, claiming ? near->intents : NULL, 0);
        if (!claiming) continue;
        round.prioritised |= near->has_priorities;
        lowest = HEX_MIN(lowest, near->priority);
        highest = HEX_MAX(highest, near->priority);
    }
    round.prioritised |= lowest < highest;
    FOR_BITS (which, round.prioritised ? AROUND_TOUCHING : 0) {
        const hex_activity *near = claims[which] ? visit->around[which] : NULL;
        round.priorities[which] =
            source_of(&visit->scratch->uniforms, near && near->has_priorities ? near->priorities : NULL,
                      near ? (uint8_t)near->priority : 0);
    }
    find_contested_rows(claims, self->contested);
    for (int y = 0; y < CHUNK_Y; y++) self->has_winners |= self->contested[y] != 0;
    if (!self->has_winners) return;
    if (!self->ever_contested) memset(self->winners, 0, CHUNK_CELLS);
    self->ever_contested = true;
    find_rank_places(&visit->scratch->places, sim->ranks.stream, self->origin);
    self->may_swap = false;
    for (int y = 0; y < CHUNK_Y; y++) {
        if (!self->contested[y]) continue;
        if (!round.prioritised && __builtin_popcount(row_pairs(self->contested[y])) >= NEARLY_ALL_PAIRS)
            self->contested[y] = UINT16_MAX;
        prefetch_halo(&visit->soon[0], y);
        self->may_swap |= resolve_layer(visit, &round, y, self->winners + hex_cell_index(0, y, 0));
    }
}
