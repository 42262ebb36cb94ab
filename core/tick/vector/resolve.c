/* The second pass: finds, for each cell of a chunk, the highest-ranking call that claims it. */
#include "tick/vector/lanes.h"

/* hex_rank_draw for a vector of cells, given the counter of the first. */
HEX_INLINE hex_lanes rank_draws(uint32_t counter, uint32_t key) {
    static const uint32_t columns[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    hex_quads_ words = (hex_quads_)load((const uint8_t *)columns) * HEX_NEXT_COLUMN_ + counter;
    HEX_SCRAMBLE_(words, key);
    return larger((hex_lanes)words & 127, hex_lanes_of(1));
}

/* Drawing the ranks again costs less than storing them and reading them back from memory. */
static void draw_ranks(const hex_visit *visit, uint8_t *window, uint32_t layers) {
    const hex_stream ranks = visit->sim->ranks;
    const hex_point origin = visit->self->origin;
    FOR_BITS(layer, layers) {
        int y = (int)layer - RIM;
        for (int z = -1; z <= CHUNK_Z; z++) {
            uint8_t *row = window + hex_window_index(0, y, z);
            uint32_t first = hex_counter_at(ranks, origin.x / 4, (hex_point){0, origin.y + y, origin.z + z});
            FOR_LANES(x) store(row + x - RIM, rank_draws(first + (uint32_t)(x / 4 - 1) * HEX_NEXT_COLUMN_, ranks.key));
            enum { LAST = CHUNK_X + RIM - HEX_LANES };
            store(row + LAST, rank_draws(first + LAST / 4 * HEX_NEXT_COLUMN_, ranks.key));
        }
    }
}

typedef struct windows {
    const uint8_t *intents, *ranks, *priorities;
} windows;

/* A claimant takes the lead only if it ranks strictly higher, so they are taken in the order that settles ties. */
HEX_INLINE hex_lanes find_winners(windows from, int at, bool coin, bool prioritised) {
    static const int by_place[9] = {HEX_TO_DOWN, 5, 6, 4, HEX_STILL, 1, 3, 2, HEX_TO_UP};
    hex_lanes winner = {0}, best = {0}, best_priority = hex_lanes_of(INT8_MIN);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        int direction = by_place[coin ? i : 8 - i], source = at - step_toward(direction);
        hex_lanes intent = load(from.intents + source), claims;
        if (direction == HEX_STILL) {
            claims = intent > 0;
            intent |= WINNER_IS_OWN;
        } else {
            claims = (intent & INTENT_DIRECTION) == hex_lanes_of(direction);
        }
        hex_lanes rank = claims & load(from.ranks + source), leads = rank > best;
        if (prioritised) {
            hex_lanes priority = load(from.priorities + source);
            leads = claims & ((priority > best_priority) | ((priority == best_priority) & leads));
            best_priority = hex_select(leads, priority, best_priority);
        }
        best = prioritised ? hex_select(leads, rank, best) : larger(rank, best);
        winner = hex_select(leads, intent, winner);
    }
    return winner;
}

HEX_INLINE void resolve_rows(hex_activity *self, windows from, bool coin, bool prioritised) {
    uint8_t *winners = self->winners;
    for (int y = 0; y < CHUNK_Y; y++) FOR_BITS(z, self->contested[y]) {
            FOR_LANES(x) {
                store(winners + hex_cell_index(x, y, (int)z),
                      find_winners(from, hex_window_index(x, y, (int)z), coin, prioritised));
            }
        }
}

static void resolve_intents(const hex_visit *visit) {
    const hex_sim *sim = visit->sim;
    hex_activity *self = visit->self;
    hex_worker *worker = visit->worker;
    const hex_mask *claims[AROUND] = {0};
    hex_source intents[AROUND] = {{0}}, priorities[AROUND] = {{0}};
    for (int which = 0; which < AROUND; which++) {
        const hex_activity *near = visit->around[which];
        if (!near || !near->has_intents) continue;
        claims[which] = &near->claims;
        intents[which].bytes = near->intents;
        priorities[which].bytes = near->priorities;
    }
    hex_mask contested;
    ISA(hex_widen)(claims, 1, &contested);
    uint32_t layers = widen_bits(ISA(hex_rows_of)(&contested, self->contested), 1);
    if (!layers) return;

    if (!self->winners) self->winners = memset(hex_new_aligned(CHUNK_CELLS), 0, CHUNK_CELLS);
    self->has_winners = true;
    windows from = {worker->windows[0], worker->windows[1], worker->windows[2]};
    ISA(hex_gather)(worker, worker->windows[0], intents, layers, 1);
    draw_ranks(visit, worker->windows[1], layers);
    if (sim->prioritised) ISA(hex_gather)(worker, worker->windows[2], priorities, layers, 1);

    /* Each call is a loop of its own, with no test left in it. */
    if (sim->prioritised && sim->ranks.coin)
        resolve_rows(self, from, true, true);
    else if (sim->prioritised)
        resolve_rows(self, from, false, true);
    else if (sim->ranks.coin)
        resolve_rows(self, from, true, false);
    else
        resolve_rows(self, from, false, false);
}

void ISA(hex_resolve)(const hex_visit *visit) {
    resolve_intents(visit);
    hex_resolve_wide(visit, visit->sim->prioritised ? visit->worker->windows[2] : NULL);
}
