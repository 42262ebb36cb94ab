/* Turns what a row kernel yields into intents and listed calls. */
#include "tick/vector/passes.h"

/* Sets of directions, by where they lead. */
enum {
    TO_LATER_ROW = 1 << 2 | 1 << 3,
    TO_EARLIER_ROW = 1 << 5 | 1 << 6,
    TO_LEFT_FROM_ODD = 1 << 4,
    TO_LEFT_FROM_EVEN = 1 << 3 | 1 << 4 | 1 << 5,
    TO_RIGHT_FROM_EVEN = 1 << 1,
    TO_RIGHT_FROM_ODD = 1 << 1 | 1 << 2 | 1 << 6
};

/* For the cells at the ends of the world along x. `last` may be past the chunk. */
static void cancel_at_ends(const hex_batch_ *batch, bool first, int last) {
    static const uint8_t places[CHUNK_X] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                            16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    FOR_LANES (x) {
        const hex_lanes left = load(places + x) == hex_lanes_of(first ? 0 : -1),
                        right = load(places + x) == hex_lanes_of(HEX_MIN(last, CHUNK_X));
        const hex_lanes barred[2] = {(left & (TO_LEFT_FROM_EVEN >> 1)) | (right & (TO_RIGHT_FROM_EVEN >> 1)),
                                     (left & (TO_LEFT_FROM_ODD >> 1)) | (right & (TO_RIGHT_FROM_ODD >> 1))};
        uint8_t *actions = batch->actions + x;
        for (const hex_run_ *run = batch->runs, *end = run + batch->run_count; run < end; run++, actions += CHUNK_X) {
            const hex_lanes action = load(actions), stays = (hex_way_of(action) & barred[run->z & 1]) == 0;
            store(actions, action & (stays | HEX_ACT_RESTLESS_));
        }
    }
}

__attribute__((noinline)) static void cancel_row(uint8_t *actions, uint32_t ways) {
    FOR_LANES (x) {
        const hex_lanes action = load(actions + x);
        hex_lanes leaves = {0};
        FOR_BITS (way, ways) leaves |= (action & INTENT_DIRECTION) == hex_lanes_of((int)way);
        store(actions + x, action & (~leaves | HEX_ACT_RESTLESS_));
    }
}

/* Turns the exchanges with the outside into nothing, but leaves their cells as restless as they were. */
static void cancel_at_edges(const hex_batch_ *batch, hex_point size) {
    const hex_point origin = batch->origin;
    const hex_point last = {size.x - 1 - origin.x, size.y - 1 - origin.y, size.z - 1 - origin.z};
    const hex_run_ *runs = batch->runs;
    const ptrdiff_t count = batch->run_count;
    uint8_t *actions = batch->actions;
    if (origin.x == 0 || last.x < CHUNK_X) cancel_at_ends(batch, origin.x == 0, last.x);
    for (ptrdiff_t run = 0; run < count && runs[run].y == -origin.y; run++)
        cancel_row(&actions[run * CHUNK_X], 1 << HEX_TO_DOWN);
    for (ptrdiff_t run = count - 1; run >= 0 && runs[run].y == last.y; run--)
        cancel_row(&actions[run * CHUNK_X], 1 << HEX_TO_UP);
    for (ptrdiff_t run = 0; (origin.z == 0 || last.z < CHUNK_Z) && run < count; run++) {
        if (runs[run].z == -origin.z) cancel_row(&actions[run * CHUNK_X], TO_EARLIER_ROW);
        if (runs[run].z == last.z) cancel_row(&actions[run * CHUNK_X], TO_LATER_ROW);
    }
}

/* One bit of each action of a row. */
HEX_INLINE uint32_t bit_of_each(const uint8_t *actions, int bit) {
    uint32_t bits = 0;
    FOR_LANES (x) bits |= sign_bits(bit_as_sign(load(actions + x), bit)) << x;
    return bits;
}

/* Lists the puts and moves of a run. Returns the cells that are left to `execute`. */
static uint32_t list_calls(hex_turn *turn, const hex_batch_ *batch, size_t run, uint32_t cells) {
    const int row = batch->runs[run].tag;
    const uint8_t *actions = batch->actions + run * CHUNK_X;
    uint32_t left = 0, asking = 0;
    FOR_LANES (x) left |= to_bits((load(actions + x) & HEX_ACT_EXECUTE_) == HEX_ACT_EXECUTE_) << x;
    left &= cells;
    if (left == cells) return left;

    const uint8_t *planes[CHUNK_PLANES];
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        planes[plane] = batch->edited[run] >> plane & 1
                            ? batch->edits[plane] + run * CHUNK_X
                            : batch->layers[plane][row / CHUNK_Z] + (size_t)(row % CHUNK_Z) * CHUNK_X;
    const uint32_t allowed = turn->allowed->rows[row];
    FOR_BITS (x, cells & ~left) {
        uint64_t value = 0;
#pragma GCC unroll 8
        for (int plane = 0; plane < CHUNK_PLANES; plane++) value |= (uint64_t)planes[plane][x] << 8 * plane;
        asking |= (uint32_t)hex_list_own(turn->visit, row * CHUNK_X + (int)x, turn->rule->priority, value,
                                         actions[x] & INTENT_DIRECTION, allowed >> x & 1)
                  << x;
    }
    turn->restless->rows[row] |= asking | (bit_of_each(actions, 6) & cells & ~left);
    turn->untaken->rows[row] &= ~(asking & allowed);
    turn->writes += (uint64_t)__builtin_popcount(asking & allowed);
    return left;
}

/* Takes the actions that are no exchange, and clears them. Returns whether any cell is left to `execute`. */
static bool take_listed(hex_turn *turn, const hex_batch_ *batch, hex_mask *left) {
    uint32_t any = 0;
    *left = (hex_mask){0};
    for (size_t run = 0; run < (size_t)batch->run_count; run++) {
        uint8_t *actions = batch->actions + run * CHUNK_X;
        const int row = batch->runs[run].tag;
        const uint32_t cells = bit_of_each(actions, 4) & bit_of_each(actions, 5) & turn->cells->rows[row];
        if (!cells) continue;
        any |= left->rows[row] = list_calls(turn, batch, run, cells);
        FOR_LANES (x) store(actions + x, load(actions + x) & ~to_mask(cells >> x));
    }
    return any != 0;
}

/* An exchange that the filters forbid still keeps its cell awake. */
static void cancel_forbidden(const hex_turn *turn, const hex_batch_ *batch) {
    for (size_t run = 0; run < (size_t)batch->run_count; run++)
        FOR_LANES (x) {
            const hex_lanes action = load(batch->actions + run * CHUNK_X + x);
            const hex_lanes allowed = to_mask(turn->allowed->rows[batch->runs[run].tag] >> x);
            store(batch->actions + run * CHUNK_X + x, hex_select(allowed, action, (action > 0) & HEX_ACT_RESTLESS_));
        }
}

typedef struct outcome {
    hex_mask restless, claims;
} outcome;

/* Notes the restless cells of the runs before the first that has an exchange, and returns that run. */
static size_t find_first_exchange(const hex_turn *turn, const hex_batch_ *batch, outcome *found) {
    size_t run = 0;
    for (; run < (size_t)batch->run_count; run++) {
        const uint8_t *actions = batch->actions + run * CHUNK_X;
        const int row = batch->runs[run].tag;
        if ((bit_of_each(actions, 4) | bit_of_each(actions, 5)) & turn->cells->rows[row]) break;
        found->restless.rows[row] = bit_of_each(actions, 6) & turn->cells->rows[row];
    }
    return run;
}

/* `alone`: there are no intents yet, so those of the rows need not be read. */
HEX_INLINE void store_intents(const hex_turn *turn, const hex_batch_ *batch, size_t first, outcome *found,
                              bool prioritised, bool alone) {
    const uint32_t *cells = turn->cells->rows;
    const uint8_t *actions = batch->actions + first * CHUNK_X;
    uint8_t *intents = turn->visit->self->intents, *priorities = turn->visit->self->priorities;
    const hex_lanes priority = hex_lanes_of(turn->rule->priority);
#pragma GCC unroll 2
    for (const hex_run_ *run = batch->runs + first, *end = batch->runs + batch->run_count; run < end;
         run++, actions += CHUNK_X) {
        const size_t row = (uint16_t)run->tag;
        uint32_t restless = 0, claims = 0;
        FOR_LANES (x) {
            const size_t cell = row * CHUNK_X + (size_t)x;
            const hex_lanes action = load(actions + x) & to_mask(cells[row] >> x);
            const hex_lanes intent = action & (INTENT_KIND | INTENT_DIRECTION), claiming = intent > 0;
            restless |= to_bits(action > 0) << x;
            claims |= to_bits(claiming) << x;
            store(intents + cell, alone ? intent : load(intents + cell) | intent);
            if (prioritised) store(priorities + cell, select_by_sign(claiming, priority, load(priorities + cell)));
        }
        found->restless.rows[row] = restless;
        found->claims.rows[row] = claims;
    }
}

static void take_exchanges(hex_turn *turn, const hex_batch_ *batch) {
    const hex_visit *visit = turn->visit;
    outcome found = {0};
    const size_t first = find_first_exchange(turn, batch, &found);
    if (first < (size_t)batch->run_count) {
        const bool alone = !visit->self->has_intents && batch->run_count == CHUNK_ROWS;
        hex_begin_intents(visit->self, turn->rule->priority, !alone);
        if (alone)
            store_intents(turn, batch, 0, &found, false, true);
        else if (visit->self->has_priorities)
            store_intents(turn, batch, first, &found, true, false);
        else
            store_intents(turn, batch, first, &found, false, false);
        uint32_t *restrict untaken = turn->untaken->rows;
        for (int row = 0; row < CHUNK_ROWS; row++) untaken[row] &= ~found.claims.rows[row];
        hex_mask_add(&visit->self->claims, &found.claims);
        turn->writes += count_cells(&found.claims);
    }
    hex_mask_add(turn->restless, &found.restless);
}

bool ISA(hex_take_actions)(hex_turn *turn, const hex_batch_ *batch, hex_mask *left) {
    const bool any_left = (batch->yield & INTENT_KIND) == INTENT_LISTED && take_listed(turn, batch, left);
    if (batch->yield & INTENT_KIND) cancel_at_edges(batch, turn->visit->sim->world->grid.size);
    if (turn->filtered) cancel_forbidden(turn, batch);
    take_exchanges(turn, batch);
    return any_left;
}
