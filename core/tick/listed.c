/* Calls that are no plain exchange: checks and lists their writes, ranks the wide ones, and stores the winners'. */
#include "tick/state.h"

static int direction_of_move(hex_offset by) {
    int q = hex_offset_q(by), r = hex_offset_r(by), up = hex_offset_up(by);
    if (q == 0 && r == 0) return up > 0 ? HEX_TO_UP : up < 0 ? HEX_TO_DOWN : HEX_STILL;
    if (r == 0) return HEX_TO_SIDE + (q > 0 ? 0 : 3);
    if (q == 0) return HEX_TO_SIDE + (r > 0 ? 1 : 4);
    return q + r == 0 ? HEX_TO_SIDE + (r > 0 ? 2 : 5) : HEX_STILL;
}

/* A call on its way into the list. */
typedef struct draft {
    const hex_visit *visit;
    hex_point local;
    hex_write *writes;
    uint32_t count, chunks;
    hex_offset other; /* a cell that it writes besides its own */
    bool writes_own, wide, cancelled;
} draft;

static void add_write(draft *call, hex_offset at, hex_cell cell) {
    const hex_world *world = call->visit->sim->world;
    hex_point local = hex_point_plus(call->local, at);
    call->cancelled |= !hex_grid_holds(&world->grid, hex_visit_point(call->visit, local)) ||
                       cell.block == HEX_OUTSIDE || !hex_registry_has_block(world->registry, cell.block) ||
                       (cell.impurity && !world->registry->impurities[cell.impurity].name.text[0]);
    cell.stress = (int8_t)HEX_CLAMP(cell.stress, 0, HEX_MAX_STRESS);
    cell.heat = (int8_t)HEX_CLAMP(cell.heat, 0, HEX_MAX_HEAT);
    if (!cell.impurity || !cell.ratio) cell.impurity = cell.ratio = 0;
    if (cell.direction > HEX_TO_DOWN) cell.direction = HEX_STILL;

    int chunk = hex_around_of(local);
    call->writes[call->count++] = (hex_write){hex_cell_bits(cell), (uint16_t)hex_wrapped_index(local), (uint8_t)chunk};
    call->chunks |= 1U << chunk;
    call->writes_own |= at == HEX_HERE;
    call->wide |= at != HEX_HERE && call->other != HEX_HERE && at != call->other;
    if (at != HEX_HERE) call->other = at;
}

static void add_swap(draft *call, const hex_request_ *request) {
    const hex_offset with = request->target;
    const uint64_t *here = call->visit->worker->cells + hex_window_index(call->local.x, call->local.y, call->local.z);
    hex_cell mover = hex_cell_from_bits(request->kind == HEX_ASK_MOVE_ ? request->value : here[0]);
    hex_cell displaced = hex_cell_from_bits(here[hex_window_step(with)]);
    mover.direction = (uint8_t)direction_of_move(with);
    displaced.direction = HEX_STILL;
    add_write(call, HEX_HERE, displaced);
    add_write(call, with, mover);
}

static void keep_call(const draft *call, int cell, int32_t priority) {
    hex_activity *self = call->visit->self;
    int direction = direction_of_move(call->other);
    bool wide = call->wide || !call->writes_own || hex_toward(direction) != call->other;
    hex_call *kept = HEX_PUSH(self->calls);
    *kept = (hex_call){.first_write = (uint32_t)self->writes.count,
                       .write_count = call->count,
                       .chunks = call->chunks,
                       .cell = (uint16_t)cell,
                       .intent = (uint8_t)(wide ? 0 : INTENT_LISTED | direction),
                       .priority = (int8_t)priority};
    self->writes.count += call->count;
    self->listed_chunks |= call->chunks;
    if (wide) {
        self->wide_chunks |= call->chunks;
        return;
    }
    if (!self->has_intents) hex_begin_intents(call->visit);
    self->intents[cell] = kept->intent;
    self->claims.rows[cell / CHUNK_X] |= 1U << cell % CHUNK_X;
    if (call->visit->sim->prioritised) self->priorities[cell] = (uint8_t)priority;
}

bool hex_list_call(const hex_visit *visit, int cell, int32_t priority, const hex_request_ *requests, uint32_t count,
                   bool keep) {
    hex_activity *self = visit->self;
    draft call = {.visit = visit, .local = hex_cell_place(cell)};
    call.writes = HEX_RESERVE(self->writes, (size_t)2 * count) + self->writes.count;
    for (const hex_request_ *request = requests; request < requests + count; request++) {
        if (request->kind == HEX_ASK_SET_)
            add_write(&call, request->target, hex_cell_from_bits(request->value));
        else if (request->kind != HEX_ASK_COUNT_)
            add_swap(&call, request);
        else if ((uint32_t)request->target < (uint32_t)visit->sim->world->registry->counter_count)
            call.writes[call.count++] = (hex_write){request->value, (uint16_t)request->target, WRITE_COUNTS};
    }
    if (call.cancelled || !call.chunks) return false;
    if (keep) keep_call(&call, cell, priority);
    return true;
}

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
    int32_t priority = visit->sim->prioritised
                           ? (int8_t)visit->around[hex_around_of(from)]->priorities[hex_wrapped_index(from)]
                           : visit->sim->rules.items[0].priority;
    return hex_rank(&visit->sim->ranks, priority, hex_visit_point(visit, from));
}

typedef enum round { SEED, COMPETE, JUDGE } round;

static void rank_wide_call(const hex_visit *visit, round step, int which, hex_call *call) {
    uint64_t *best = visit->worker->cells;
    uint64_t rank = hex_rank(&visit->sim->ranks, call->priority, hex_visit_point(visit, place_from(which, call->cell)));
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

void hex_resolve_wide(const hex_visit *visit) {
    for (round step = SEED; step <= JUDGE; step++)
        for (int which = 0; which < AROUND; which++) {
            const hex_activity *source = visit->around[which];
            if (!source || !(source->wide_chunks >> seen_from(which) & 1)) continue;
            for (hex_call *call = source->calls.items; call < source->calls.items + source->calls.count; call++)
                if (!call->intent && call->chunks >> seen_from(which) & 1) rank_wide_call(visit, step, which, call);
        }
}

/* The cell has been claimed, so its chunk has winners. */
static uint8_t winner_at(const hex_visit *visit, hex_point local) {
    return visit->around[hex_around_of(local)]->winners[hex_wrapped_index(local)];
}

static bool has_won(const hex_visit *visit, int which, const hex_call *call) {
    if (!call->intent) return !atomic_load_explicit(&call->outranked, memory_order_relaxed);
    hex_point from = place_from(which, call->cell);
    int direction = call->intent & INTENT_DIRECTION;
    return winner_at(visit, from) == (call->intent | WINNER_IS_OWN) &&
           (direction == HEX_STILL || winner_at(visit, hex_point_plus(from, hex_toward(direction))) == call->intent);
}

static void store(const hex_visit *visit, const hex_write *write, hex_mask *new_blocks) {
    hex_activity *self = visit->self;
    int row = write->index / CHUNK_X;
    uint32_t bit = 1U << write->index % CHUNK_X;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        uint8_t value = (uint8_t)(write->value >> 8 * plane);
        uint8_t old = self->replaced >> plane & 1 ? self->next[plane][write->index]
                                                  : hex_chunk_byte(visit->chunks[AROUND_SELF], plane, write->index);
        if (value == old) continue;
        hex_next_plane(visit, plane)[write->index] = value;
        self->changed.rows[row] |= bit;
        if (plane <= HEX_PLANE_BLOCK_HIGH) new_blocks->rows[row] |= bit;
    }
}

static void commit_call(const hex_visit *visit, int which, const hex_call *call, hex_mask *new_blocks) {
    /* Of the chunks that a call writes to, the first does its counting. */
    bool counts = (uint32_t)__builtin_ctz(call->chunks) == seen_from(which);
    const hex_write *writes = visit->around[which]->writes.items + call->first_write;
    visit->worker->commits += counts;
    for (const hex_write *write = writes; write < writes + call->write_count; write++) {
        if (write->chunk == seen_from(which)) store(visit, write, new_blocks);
        if (write->chunk == WRITE_COUNTS && counts) visit->worker->counts[write->index] += (int64_t)write->value;
    }
}

void hex_commit_listed(const hex_visit *visit, hex_mask *new_blocks) {
    for (int which = 0; which < AROUND; which++) {
        const hex_activity *source = visit->around[which];
        if (!source || !(source->listed_chunks >> seen_from(which) & 1)) continue;
        for (const hex_call *call = source->calls.items; call < source->calls.items + source->calls.count; call++)
            if (call->chunks >> seen_from(which) & 1 && has_won(visit, which, call))
                commit_call(visit, which, call, new_blocks);
    }
}
