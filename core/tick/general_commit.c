/* Ranks the general calls that are wide, and stores the writes of the general calls that win. */
#include "fields/ballistics/launch.h"
#include "tick/state.h"

/* The visited chunk, as the neighbour `which` numbers it. */
static uint32_t seen_from(int which) { return (uint32_t)(AROUND - 1 - which); }

/* A cell of the neighbour `which`, in the visited chunk's coordinates. */
static hex_point place_from(int which, int cell) {
    hex_point at = hex_cell_place(cell), step = hex_around_step(which);
    return (hex_point){at.x + step.x * CHUNK_X, at.y + step.y * CHUNK_Y, at.z + step.z * CHUNK_Z};
}

static uint8_t *winner_of(const hex_activity *self, int cell) {
    bool contested = self->has_winners && self->contested[cell / CHUNK_LAYER] >> (cell / CHUNK_X % CHUNK_Z) & 1;
    return contested && self->winners[cell] ? &self->winners[cell] : NULL;
}

/* The rank of the best call with an intent on a cell, or 0. */
static uint64_t narrow_rank(const hex_visit *visit, int cell) {
    const uint8_t *winner = winner_of(visit->self, cell);
    if (!winner) return 0;
    hex_point from = hex_cell_place(cell);
    if (!(*winner & WINNER_IS_OWN)) from = hex_point_plus(from, -hex_toward(*winner & INTENT_DIRECTION));
    const hex_activity *home = visit->around[hex_around_of(from)];
    return hex_rank(&visit->sim->ranks, hex_priority_at(home, hex_wrapped_index(from)), hex_visit_point(visit, from));
}

typedef enum round { SEED, COMPETE, JUDGE } round;

HEX_INLINE void rank_wide_call(const hex_visit *visit, round step, int which, hex_general_call *call) {
    uint64_t *best = visit->scratch->cells;
    const hex_point origin = visit->around[which]->origin, local = hex_cell_place(call->cell);
    const hex_point from = {origin.x + local.x, origin.y + local.y, origin.z + local.z};
    const uint64_t rank = hex_rank(&visit->sim->ranks, call->priority, from);
    const hex_write *writes = visit->around[which]->writes.items + call->first_write;
    for (const hex_write *write = writes; write < writes + call->write_count; write++) {
        if (write->chunk != seen_from(which)) continue;
        if (step == SEED) {
            best[write->index] = narrow_rank(visit, write->index);
        } else if (step == COMPETE) {
            best[write->index] = HEX_MAX(best[write->index], rank);
        } else if (best[write->index] != rank) {
            atomic_store_explicit(&call->outranked, true, memory_order_relaxed);
        } else {
            uint8_t *beaten = winner_of(visit->self, write->index);
            if (beaten) *beaten = 0;
        }
    }
}

HEX_INLINE void rank_wide_calls(const hex_visit *visit, round step, uint32_t sources) {
    FOR_BITS (which, sources) {
        const hex_activity *source = visit->around[which];
        for (hex_general_call *call = source->calls.items; call < source->calls.items + source->calls.count; call++)
            if (!call->intent && call->chunks >> seen_from((int)which) & 1)
                rank_wide_call(visit, step, (int)which, call);
    }
}

void hex_resolve_wide(const hex_visit *visit) {
    uint32_t sources = 0;
    for (int which = 0; which < AROUND; which++)
        if (visit->around[which]) sources |= (visit->around[which]->wide_chunks >> seen_from(which) & 1) << which;
    rank_wide_calls(visit, SEED, sources);
    rank_wide_calls(visit, COMPETE, sources);
    rank_wide_calls(visit, JUDGE, sources);
}

/* The cell has been claimed, so its chunk has winners. */
static uint8_t winner_at(const hex_visit *visit, hex_point local) {
    return visit->around[hex_around_of(local)]->winners[hex_wrapped_index(local)];
}

static bool has_won(const hex_visit *visit, int which, const hex_general_call *call) {
    if (!call->intent) return !atomic_load_explicit(&call->outranked, memory_order_relaxed);
    hex_point from = place_from(which, call->cell);
    int direction = call->intent & INTENT_DIRECTION;
    return winner_at(visit, from) == (call->intent ^ WINNER_FLIP) &&
           (direction == HEX_STILL || winner_at(visit, hex_point_plus(from, hex_toward(direction))) == call->intent);
}

void hex_store_throw(hex_activity *self, hex_chunk *chunk, const hex_write *write) {
    hex_launch(chunk, write->index, hex_aim((hex_offset)(uint32_t)write->value, (int32_t)(write->value >> 32)));
    self->replaced |= HEX_LAUNCH_PLANES;
    self->changed.rows[write->index / CHUNK_X] |= 1U << write->index % CHUNK_X;
}

static void commit_call(const hex_visit *visit, int which, const hex_general_call *call, hex_chunk *chunk,
                        hex_mask *new_blocks) {
    /* Of the chunks that a call writes to, the first does its counting. */
    bool counts = (uint32_t)__builtin_ctz(call->chunks) == seen_from(which);
    const hex_write *writes = visit->around[which]->writes.items + call->first_write;
    visit->worker->commits += counts;
    for (const hex_write *write = writes; write < writes + call->write_count; write++) {
        if (write->chunk == seen_from(which) && write->throws)
            hex_store_throw(visit->self, chunk, write);
        else if (write->chunk == seen_from(which))
            hex_store_write(visit->self, chunk, write->index, write->value, new_blocks);
        if (write->chunk == WRITE_COUNTS && counts) visit->worker->counts[write->index] += (int64_t)write->value;
    }
}

void hex_commit_general(const hex_visit *visit, hex_chunk *chunk, hex_mask *new_blocks) {
    for (int which = 0; which < AROUND; which++) {
        const hex_activity *source = visit->around[which];
        if (!source || !(source->general_chunks >> seen_from(which) & 1)) continue;
        for (const hex_general_call *call = source->calls.items; call < source->calls.items + source->calls.count;
             call++)
            if (call->chunks >> seen_from(which) & 1 && has_won(visit, which, call))
                commit_call(visit, which, call, chunk, new_blocks);
    }
}
