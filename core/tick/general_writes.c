/* Checks and records the writes of general calls: those that are more than a plain exchange of two neighbours. */
#include "tick/state.h"

void hex_ready_intents(hex_activity *self, int32_t priority) {
    self->has_priorities = self->has_intents;
    if (self->has_priorities) {
        if (!self->priorities) self->priorities = hex_take_plane();
        memset(self->priorities, self->priority, CHUNK_CELLS);
        return;
    }
    /* The thread that visits the chunk before this one may be reading the pointer, to prefetch. */
    if (!self->intents) __atomic_store_n(&self->intents, hex_take_plane(), __ATOMIC_RELAXED);
    memset(self->intents, 0, CHUNK_CELLS);
    self->claims = (hex_mask){0};
    self->priority = (int8_t)priority;
    self->has_intents = true;
}

static int direction_of_move(hex_offset by) {
    int q = hex_offset_q(by), r = hex_offset_r(by), up = hex_offset_up(by);
    if (q == 0 && r == 0) return up > 0 ? HEX_TO_UP : up < 0 ? HEX_TO_DOWN : HEX_STILL;
    if (r == 0) return HEX_TO_SIDE + (q > 0 ? 0 : 3);
    if (q == 0) return HEX_TO_SIDE + (r > 0 ? 1 : 4);
    return q + r == 0 ? HEX_TO_SIDE + (r > 0 ? 2 : 5) : HEX_STILL;
}

/* A call on its way into the list. */
typedef struct pending_call {
    const hex_visit *visit;
    hex_point local;
    hex_write *writes;
    uint32_t count, chunks;
    hex_offset other; /* a cell that it writes besides its own */
    bool writes_own, wide, cancelled;
} pending_call;

/* The cell as it would be stored. */
static uint64_t tidy(hex_cell cell) {
    cell.stress = (int8_t)HEX_CLAMP(cell.stress, 0, HEX_MAX_STRESS);
    cell.heat = (int8_t)HEX_CLAMP(cell.heat, 0, HEX_MAX_HEAT);
    if (!cell.impurity || !cell.ratio) cell.impurity = cell.ratio = 0;
    if (cell.direction > HEX_TO_DOWN) cell.direction = HEX_STILL;
    return hex_cell_bits(cell);
}

static inline void add_claim(pending_call *call, hex_offset at, uint64_t value, bool throws) {
    hex_point local = hex_point_plus(call->local, at);
    call->cancelled |=
        at != HEX_HERE && !hex_grid_holds(&call->visit->sim->world->grid, hex_visit_point(call->visit, local));

    int chunk = at == HEX_HERE ? AROUND_SELF : hex_around_of(local);
    call->writes[call->count++] = (hex_write){value, (uint16_t)hex_wrapped_index(local), (uint8_t)chunk, throws};
    call->chunks |= 1U << chunk;
    call->writes_own |= at == HEX_HERE;
    call->wide |= at != HEX_HERE && call->other != HEX_HERE && at != call->other;
    if (at != HEX_HERE) call->other = at;
}

static inline void add_write(pending_call *call, hex_offset at, hex_cell cell) {
    const hex_registry *registry = call->visit->sim->world->registry;
    call->cancelled |= cell.block == HEX_OUTSIDE || !hex_registry_has_block(registry, cell.block) ||
                       (cell.impurity && !registry->impurities[cell.impurity].name.text[0]);
    add_claim(call, at, tidy(cell), false);
}

static hex_cell cell_at(const hex_visit *visit, hex_point from, hex_offset at) {
    const hex_point local = hex_point_plus(from, at);
    return hex_cell_from_bits(hex_chunk_get(visit->chunks[hex_around_of(local)], hex_wrapped_index(local)));
}

static void add_exchange(pending_call *call, const hex_request_ *request) {
    hex_cell mover = request->kind == HEX_ASK_MOVE_ ? hex_cell_from_bits(request->value)
                                                    : cell_at(call->visit, call->local, HEX_HERE);
    hex_cell displaced = cell_at(call->visit, call->local, request->target);
    if (request->kind != HEX_ASK_TRADE_) {
        mover.direction = (uint8_t)direction_of_move(request->target);
        displaced.direction = HEX_STILL;
    }
    add_write(call, HEX_HERE, displaced);
    add_write(call, request->target, mover);
}

static inline void keep_call(const pending_call *call, int cell, int32_t priority) {
    hex_activity *self = call->visit->self;
    int direction = direction_of_move(call->other);
    bool wide = call->wide || !call->writes_own || hex_toward(direction) != call->other;
    hex_general_call *kept = HEX_PUSH(self->calls);
    *kept = (hex_general_call){.first_write = (uint32_t)self->writes.count,
                               .write_count = call->count,
                               .chunks = call->chunks,
                               .cell = (uint16_t)cell,
                               .intent = (uint8_t)(wide ? 0 : INTENT_GENERAL | direction),
                               .priority = (int8_t)priority};
    self->writes.count += call->count;
    self->general_chunks |= call->chunks;
    if (wide) {
        self->wide_chunks |= call->chunks;
        return;
    }
    hex_begin_intents(self, priority);
    self->intents[cell] = kept->intent;
    self->claims.rows[cell / CHUNK_X] |= 1U << cell % CHUNK_X;
    if (self->has_priorities) self->priorities[cell] = (uint8_t)priority;
}

bool hex_add_general_call(const hex_visit *visit, int cell, int32_t priority, const hex_request_ *requests,
                          uint32_t count, bool keep) {
    hex_activity *self = visit->self;
    pending_call call = {.visit = visit, .local = hex_cell_place(cell)};
    call.writes = HEX_RESERVE(self->writes, (size_t)2 * count) + self->writes.count;
    bool throws = false;
    for (const hex_request_ *request = requests; request < requests + count; request++) {
        if (request->kind == HEX_ASK_SET_)
            add_write(&call, request->target, hex_cell_from_bits(request->value));
        else if (request->kind == HEX_ASK_THROW_)
            throws = true;
        else if (request->kind != HEX_ASK_COUNT_)
            add_exchange(&call, request);
        else if ((uint32_t)request->target < (uint32_t)visit->sim->world->registry->counter_count)
            call.writes[call.count++] = (hex_write){request->value, (uint16_t)request->target, WRITE_COUNTS, false};
    }
    /* They come last, since they are of the cells as the call leaves them. */
    for (const hex_request_ *request = requests; throws && request < requests + count; request++)
        if (request->kind == HEX_ASK_THROW_) add_claim(&call, request->target, request->value, true);
    if (call.cancelled || !call.chunks) return false;
    if (keep) keep_call(&call, cell, priority);
    return true;
}

uint32_t hex_requests_of_intent(const hex_visit *visit, int cell, int intent, uint64_t delta, hex_request_ *requests) {
    const uint64_t value = hex_chunk_get(visit->chunks[AROUND_SELF], cell) ^ delta;
    const hex_offset to = hex_toward(intent & INTENT_DIRECTION);
    const bool trades = !(intent & INTENT_SWAP) && to != HEX_HERE;
    if (trades)
        *requests++ = (hex_request_){hex_cell_bits(cell_at(visit, hex_cell_place(cell), to)), HEX_HERE, HEX_ASK_SET_};
    *requests = (hex_request_){value, to, intent & INTENT_SWAP ? HEX_ASK_MOVE_ : HEX_ASK_SET_};
    return 1 + trades;
}
