/* The second pass: finds, for each cell of a chunk, the highest-ranking call that claims it. */
#include "tick/vector/passes.h"

enum { PLACES_ROW = CHUNK_Z + 8 }; /* whole vectors */

typedef struct contest {
    hex_source intents[AROUND], priorities[AROUND];
    uint32_t places[(CHUNK_Y + 2) * PLACES_ROW]; /* for y and z from -1: hex_rank_place of the cell at x = -1 */
} contest;

typedef struct contested_layer {
    stencil intents, priorities;
    const uint8_t *ring;
    const uint32_t *places; /* of its first row */
    uint8_t *winners;
    bool coin, prioritised;
} contested_layer;

static void find_rank_places(contest *round, const hex_visit *visit) {
    const hex_stream stream = visit->sim->ranks.stream;
    const hex_point origin = visit->self->origin;
    for (int y = 0; y < CHUNK_Y + 2; y++)
        for (int z = 0; z < PLACES_ROW; z++)
            round->places[y * PLACES_ROW + z] =
                hex_rank_place(stream, (hex_point){origin.x - 1, origin.y + y - 1, origin.z + z - 1});
}

/* A claimant takes the lead only if it ranks strictly higher, so they are taken in the order that settles ties. */
HEX_INLINE void find_winners(const contested_layer *layer, int x, size_t z, bool odd) {
    static const int by_place[9] = {HEX_TO_UP, 2, 3, 1, HEX_STILL, 4, 6, 5, HEX_TO_DOWN};
    const vicinity intents = vicinity_of(&layer->intents, x, z, odd);
    const vicinity priorities = layer->prioritised ? vicinity_of(&layer->priorities, x, z, odd) : intents;
    const uint32_t *places = layer->places + z;
    hex_lanes winner = {0}, best = {0}, best_priority = hex_lanes_of(INT8_MIN);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        const int turn = layer->coin ? i : 8 - i, from = by_place[turn], back = by_place[8 - turn];
        const hex_point step = hex_point_plus((hex_point){.z = odd}, hex_toward(from));
        hex_lanes intent = intents.toward[from];
        hex_lanes claims = from == HEX_STILL ? intent > 0 : (intent & INTENT_DIRECTION) == small(back);
        hex_lanes rank = claims & load(layer->ring + places[step.y * PLACES_ROW + step.z - odd] + 1 + x + step.x);
        hex_lanes leads = rank > best;
        if (layer->prioritised) {
            hex_lanes priority = priorities.toward[from];
            leads = claims & ((priority > best_priority) | ((priority == best_priority) & leads));
            best_priority = hex_select(leads, priority, best_priority);
        }
        best = layer->prioritised ? hex_select(leads, rank, best) : larger(rank, best);
        winner = hex_select(leads, from == HEX_STILL ? intent | WINNER_IS_OWN : intent, winner);
    }
    store(layer->winners + z * CHUNK_X + x, winner);
}

HEX_INLINE void resolve_rows(const hex_visit *visit, const contest *round, bool coin, bool prioritised) {
    for (int y = 0; y < CHUNK_Y; y++) {
        if (!visit->self->contested[y]) continue;
        fetch_layer_ahead(visit, y);
        const contested_layer layer = {.intents = stencil_of(round->intents, y),
                                       .priorities = stencil_of(prioritised ? round->priorities : round->intents, y),
                                       .ring = visit->sim->ranks.ring,
                                       .places = &round->places[(y + 1) * PLACES_ROW + 1],
                                       .winners = visit->self->winners + hex_cell_index(0, y, 0),
                                       .coin = coin,
                                       .prioritised = prioritised};
        FOR_BITS (z, row_pairs(visit->self->contested[y])) {
            FOR_LANES (x) find_winners(&layer, x, z, false);
            FOR_LANES (x) find_winners(&layer, x, z + 1, true);
        }
    }
}

/* Returns whether there are any. */
static bool find_contested_rows(const hex_mask *const claims[AROUND], uint16_t rows[CHUNK_Y]) {
    if (claims[AROUND_SELF]) { /* where the chunk's own claims touch every row, the neighbours' add nothing */
        ISA(hex_rows_of)(claims[AROUND_SELF], rows);
        uint32_t everywhere = UINT16_MAX;
        for (int y = 0; y < CHUNK_Y; y++) everywhere &= rows[y] = (uint16_t)widen_bits(rows[y], 1);
        if (everywhere == UINT16_MAX) return true;
    }
    hex_mask contested;
    ISA(hex_widen)(claims, 1, &contested);
    return ISA(hex_rows_of)(&contested, rows) != 0;
}

static void resolve_intents(const hex_visit *visit) {
    const hex_sim *sim = visit->sim;
    const hex_mask *claims[AROUND];
    contest round;
    for (int which = 0; which < AROUND; which++) {
        const hex_activity *near = visit->around[which];
        bool claiming = near && near->has_intents;
        claims[which] = claiming ? &near->claims : NULL;
        round.intents[which] = source_of(&visit->worker->uniforms, claiming ? near->intents : NULL, 0);
        round.priorities[which] = source_of(&visit->worker->uniforms, claiming ? near->priorities : NULL, 0);
    }
    fetch_far_rims(round.intents);
    visit->self->has_winners = find_contested_rows(claims, visit->self->contested);
    if (!visit->self->has_winners) return;
    find_rank_places(&round, visit);

    /* Each call is a loop of its own, with no test left in it. */
    if (sim->prioritised && sim->ranks.coin)
        resolve_rows(visit, &round, true, true);
    else if (sim->prioritised)
        resolve_rows(visit, &round, false, true);
    else if (sim->ranks.coin)
        resolve_rows(visit, &round, true, false);
    else
        resolve_rows(visit, &round, false, false);
}

void ISA(hex_resolve)(const hex_visit *visit) {
    resolve_intents(visit);
    hex_resolve_wide(visit);
}
