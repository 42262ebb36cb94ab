/* A call's writes. Its first, if that is a new value for its own cell or an exchange with a neighbour, stays in lanes
 * as an intent, and so does a pair of sets that amounts to an exchange. Any other goes into the row's requests, from
 * which the host lists the call. */
#include "grid/chunk.h"
#include "tick/kernel.h"
#include "vectorise/translate/state.h"

static bool is_read(const hex_graph_node *node, int plane) {
    return node->op >= OP_READ && node->op <= OP_READ_AT && node->k == plane;
}

static hex_graph_node *byte_of(hex_graph_node *value, int index) {
    return hex_as_unsigned(hex_extract(value, index, 1), 8);
}

static hex_graph_node *is_writable_block(hex_graph_node *block) {
    if (block == hex_own_block(block->graph) || hex_is_value(block, HEX_AIR)) return hex_truth(block->graph, true);
    if (is_read(block, HEX_PLANE_BLOCK)) return hex_not(hex_with(OP_EQUAL, block, HEX_OUTSIDE));
    if (block->op != OP_SELECT) return hex_make((hex_graph_node){OP_WRITABLE, 1, .operands = {block}});
    hex_graph_node *yes = is_writable_block(block->operands[1]);
    return hex_choose(block->operands[0], yes, is_writable_block(block->operands[2]));
}

/* Gives the byte of an impurity and its ratio as it would be stored, and narrows `writable`. */
static hex_graph_node *tidy_impurity(hex_graph_node *byte, hex_graph_node **writable) {
    hex_graph *graph = byte->graph;
    if (is_read(byte, HEX_PLANE_IMPURITY)) return byte;
    if (byte->op == OP_SELECT) {
        hex_graph_node *sound[2] = {hex_truth(graph, true), hex_truth(graph, true)};
        hex_graph_node *yes = tidy_impurity(byte->operands[1], &sound[0]),
                       *no = tidy_impurity(byte->operands[2], &sound[1]);
        *writable = hex_and(*writable, hex_choose(byte->operands[0], sound[0], sound[1]));
        return hex_choose(byte->operands[0], yes, no);
    }
    hex_graph_node *id = hex_with(OP_AND, byte, 15),
                   *named = hex_input_of(graph, INPUT_IMPURITIES, 0, INVARIANT, 0, UINT16_MAX);
    hex_graph_node *is_named = hex_nonzero(hex_and(named, hex_apply(OP_SHIFT_LEFT, hex_constant(graph, 1), id)));
    *writable = hex_and(*writable, hex_or(hex_with(OP_EQUAL, id, 0), is_named));
    return hex_choose(hex_and(hex_nonzero(id), hex_above(byte, 15)), byte, hex_constant(graph, 0));
}

/* The planes of a cell as tick/general_writes.c would store them. Returns the mask of the cells that it would not
 * cancel. */
static hex_graph_node *tidy(hex_graph_node *cell, hex_graph_node *planes[CELL_PLANES]) {
    hex_graph_node *block = hex_as_unsigned(hex_extract(cell, 0, 2), 16), *writable = is_writable_block(block);
    for (int plane = 0; plane < CELL_PLANES; plane++) planes[plane] = byte_of(plane < 2 ? block : cell, plane);
    planes[HEX_PLANE_IMPURITY] = tidy_impurity(planes[HEX_PLANE_IMPURITY], &writable);
    planes[HEX_PLANE_STRESS] = hex_clamp(hex_as_signed(hex_extract(cell, HEX_PLANE_STRESS, 1), 8), 0, HEX_MAX_STRESS);
    planes[HEX_PLANE_HEAT] = hex_clamp(hex_as_signed(hex_extract(cell, HEX_PLANE_HEAT, 1), 8), 0, HEX_MAX_HEAT);
    hex_graph_node *direction = planes[HEX_PLANE_DIRECTION];
    planes[HEX_PLANE_DIRECTION] =
        hex_choose(hex_above(direction, HEX_TO_DOWN), hex_constant(cell->graph, HEX_STILL), direction);
    return writable;
}

static void yield_intent(hex_translation *job, int kind, hex_graph_node *direction, hex_graph_node *const *planes) {
    if (kind == HEX_ASK_SET_)
        hex_yield(job, YIELD_PUT, hex_constant(job->graph, INTENT_PUT));
    else
        hex_yield(job, YIELD_EXCHANGE,
                  hex_with(OP_ADD, direction, kind == HEX_ASK_TRADE_ ? INTENT_TRADE : INTENT_SWAP));
    hex_graph_node *old = hex_read_cell(job, hex_constant(job->graph, HEX_HERE));
    for (int plane = 0; planes[0] && plane < CELL_PLANES; plane++)
        if (kind != HEX_ASK_MOVE_ || plane != HEX_PLANE_DIRECTION)
            hex_yield(job, YIELD_DELTA + plane, hex_apply(OP_XOR, planes[plane], byte_of(old, plane)));
}

static void yield_request(hex_translation *job, int kind, hex_graph_node *target, hex_graph_node *value) {
    hex_graph_node request = {OP_REQUEST, 1 + CELL_PLANES + 4, .operands = {job->state->path->mask}, .k = kind};
    const int size = kind == HEX_ASK_COUNT_ ? 4 : value ? CELL_PLANES : 0;
    for (int i = 0; i < CELL_PLANES; i++)
        request.operands[1 + i] = i < size ? byte_of(value, i) : hex_constant(job->graph, 0);
    for (int i = 0; i < 4; i++) request.operands[1 + CELL_PLANES + i] = byte_of(target, i);
    hex_effect(job->graph, request);
}

/* Those lanes of the mask that have asked for nothing yet yield `intent`. The others list the requests. */
static void ask(hex_translation *job, hex_graph_node *is_intent, hex_asked intent, hex_graph_node *const *planes,
                const hex_asked *requests, int count) {
    const hex_object **asked = &job->state->objects[ASKED_OBJECT];
    is_intent = hex_and(is_intent, hex_not(hex_has_bit(hex_read_object(job->graph, *asked, 0, 1), 0)));
    hex_write_object(job->graph, asked, 0, hex_constant(job->graph, 1), 1);
    hex_state *intending = hex_split(job, is_intent), *listing = job->state;
    hex_enter(job, intending);
    if (intending) yield_intent(job, intent.kind, hex_direction_of(intent.target), planes);
    hex_enter(job, listing);
    for (int i = 0; listing && i < count; i++)
        yield_request(job, requests[i].kind, requests[i].target, requests[i].value);
    hex_enter(job, hex_join(job, intending, listing));
}

static void ask_one(hex_translation *job, hex_asked request) {
    hex_graph_node *planes[CELL_PLANES] = {0}, *is_intent = hex_truth(job->graph, false);
    if (request.kind == HEX_ASK_SET_)
        is_intent = hex_with(OP_EQUAL, request.target, HEX_HERE);
    else if (request.kind != HEX_ASK_COUNT_ && request.kind != HEX_ASK_THROW_)
        is_intent = hex_nonzero(hex_direction_of(request.target));
    if (request.value && !hex_is_value(is_intent, 0)) is_intent = hex_and(is_intent, tidy(request.value, planes));
    ask(job, is_intent, request, planes, &request, 1);
}

/* Where its own cell is set to what a neighbour was, and that neighbour is set too, the call is a trade. */
static void ask_pair(hex_translation *job, const hex_asked pair[2]) {
    const hex_asked *own = &pair[!hex_is_value(pair[0].target, HEX_HERE)], *other = &pair[own == pair];
    hex_graph_node *kept[CELL_PLANES], *sent[CELL_PLANES], *was = hex_read_cell(job, other->target);
    hex_graph_node *is_trade = hex_and(hex_nonzero(hex_direction_of(other->target)), tidy(other->value, sent));
    is_trade = hex_and(is_trade, tidy(own->value, kept));
    for (int plane = 0; plane < CELL_PLANES; plane++)
        is_trade = hex_and(is_trade, hex_apply(OP_EQUAL, kept[plane], byte_of(was, plane)));
    ask(job, is_trade, (hex_asked){HEX_ASK_TRADE_, other->target}, sent, pair, 2);
}

void hex_release_request(hex_translation *job) {
    const hex_asked held = job->held;
    job->held.target = NULL;
    if (held.target && job->state) ask_one(job, held);
}

void hex_request(hex_translation *job, hex_asked request) {
    const hex_asked pair[2] = {job->held, request};
    const bool is_set = request.kind == HEX_ASK_SET_;
    if (is_set && pair[0].target && hex_is_value(pair[0].target, HEX_HERE) != hex_is_value(request.target, HEX_HERE)) {
        job->held.target = NULL;
        ask_pair(job, pair);
        return;
    }
    hex_release_request(job);
    if (is_set)
        job->held = request;
    else
        ask_one(job, request);
}
