/* Unrolls a loop if that comes to an end soon enough. Otherwise it stays a loop, which turns until no lane is left in
 * it: what it changes becomes variables, whose ranges are widened until they hold all that it stores. */
#include <string.h>

#include "vectorise/translate/state.h"

enum { MOST_TURNS = 600, MOST_DIVERGING_TURNS = 24, MOST_UNROLLED = 1000, MOST_ATTEMPTS = 12 };

/* A piece of an object that one turn hands to the next. */
typedef struct carried {
    int object, offset, size;
    const hex_graph_node *pointer; /* a like one, if it is a pointer: the variable is then its operand */
    hex_value_range range;
    hex_variability variability;
    int widenings;
    hex_graph_node *variable;
} carried;

typedef struct loop {
    hex_translation *job;
    int header, last;
    const hex_state *entry;
    hex_graph_mark start;
    size_t line_count;
    hex_state **outer; /* what waited before the loop */
    HEX_ARRAY(carried) pieces;
} loop;

static void restart(loop *run) {
    hex_translation *job = run->job;
    hex_roll_back(job->graph, run->start);
    job->rule->lines.count = run->line_count;
    job->rule->is_scalar = job->is_too_long = false;
    hex_add_parts(run->entry->path, 1 - run->entry->path->parts);
    memset(job->frame->waiting, 0, ((size_t)job->frame->routine->block_count + 1) * sizeof(hex_state *));
    job->state = hex_copy_state(job, run->entry);
}

static bool unroll(const loop *run) {
    hex_translation *job = run->job;
    for (int turns = 0, diverging = 0; job->state; turns++) {
        const hex_path *before = job->state->path;
        if (turns > MOST_TURNS || diverging > MOST_DIVERGING_TURNS ||
            hex_code_size(job, run->start.count) > MOST_UNROLLED)
            return false;
        hex_run_blocks(job, run->header, run->last);
        hex_enter(job, hex_gather(job, run->header));
        diverging += job->state && job->state->path != before;
    }
    return true;
}

static bool is_wrapper(const hex_graph_node *value) { return value->op == OP_ADDRESS || value->op == OP_PROPERTIES; }

static hex_graph_node *unwrap(hex_graph_node *value) { return is_wrapper(value) ? value->operands[0] : value; }

static hex_graph_node *wrap_like(const hex_graph_node *pointer, hex_graph_node *value) {
    if (!pointer) return value;
    if (!is_wrapper(pointer)) return hex_lost_pointer(value->graph);
    const hex_graph_node model = {pointer->op, 1, .operands = {value}, .k = pointer->k, .is_pointer = true};
    return hex_leaf(value->graph, model, value->variability, 0, 0);
}

static hex_graph_node *new_variable(hex_graph *graph, hex_value_range range, hex_variability variability,
                                    bool is_mask) {
    return hex_intern(
        graph, &(hex_graph_node){.op = OP_VARIABLE, .range = range, .variability = variability, .is_mask = is_mask});
}

static hex_graph_node *load(hex_graph_node *variable) {
    const hex_graph_node model = {OP_LOAD,
                                  1,
                                  .operands = {variable},
                                  .range = variable->range,
                                  .variability = variable->variability,
                                  .is_mask = variable->is_mask};
    return hex_intern(variable->graph, &model);
}

static void assign(hex_graph_node *variable, hex_graph_node *value) {
    hex_effect(variable->graph, (hex_graph_node){OP_ASSIGN, 2, .operands = {variable, value}});
}

static hex_graph_node *value_in(const loop *run, const hex_state *state, const carried *piece) {
    hex_graph_node *value =
        hex_flatten(hex_read_object(run->job->graph, state->objects[piece->object], piece->offset, piece->size));
    return piece->widenings > 1 && !value->is_pointer ? hex_as_signed(value, 8 * piece->size) : value;
}

static void assign_piece(const loop *run, const carried *piece, const hex_state *state) {
    hex_graph_node *value = unwrap(value_in(run, state, piece));
    if (!value->is_pointer && value->op != OP_UNDEFINED) assign(piece->variable, value);
}

/* Makes the piece's variable hold a value. Returns whether it had to change. */
static bool widen(carried *piece, hex_graph_node *value) {
    if (value->op == OP_UNDEFINED || (piece->pointer && !is_wrapper(piece->pointer))) return false;
    const hex_graph_node *like = piece->pointer ? piece->pointer : value;
    if (value->is_pointer != (piece->pointer != NULL) ||
        (value->is_pointer && (value->op != like->op || value->k != like->k))) {
        piece->pointer = hex_lost_pointer(value->graph);
        return true;
    }
    value = unwrap(value);
    const hex_value_range both = hex_union(piece->range, value->range);
    const bool varies = value->variability > piece->variability, grows = memcmp(&both, &piece->range, sizeof both) != 0;
    piece->variability = HEX_MAX(piece->variability, value->variability);
    if (!grows) return varies;
    const int bits = 8 * piece->size;
    piece->widenings += hex_width_of(both) == 8 ? 1 : 2;
    if (piece->widenings > 1)
        piece->range = hex_interval(INT64_MIN >> (64 - bits), INT64_MAX >> (64 - bits));
    else
        piece->range = both.low < 0 ? hex_interval(INT8_MIN, INT8_MAX) : hex_interval(0, UINT8_MAX);
    return true;
}

static bool is_carried(const loop *run, int object, int offset) {
    for (const carried *piece = run->pieces.items; piece < run->pieces.items + run->pieces.count; piece++)
        if (piece->object == object && offset >= piece->offset && offset < piece->offset + piece->size) return true;
    return false;
}

static void add_piece(loop *run, const hex_state *next, int object, int offset) {
    const hex_object *contents = next->objects[object];
    carried piece = {object, offset, .size = 1};
    const int most = hex_piece_size(contents, offset, contents->size - offset);
    while (piece.size < most && !is_carried(run, object, offset + piece.size)) piece.size++;
    hex_graph_node *value = value_in(run, next, &piece), *first = value_in(run, run->entry, &piece);
    piece.pointer = value->is_pointer ? value : NULL;
    piece.range =
        first->op == OP_UNDEFINED ? unwrap(value)->range : hex_union(unwrap(value)->range, unwrap(first)->range);
    piece.variability = HEX_MAX(HEX_MAX(value->variability, first->variability), UNIFORM);
    widen(&piece, first);
    *HEX_PUSH(run->pieces) = piece;
}

/* Whether the state after a turn is one that the turn was translated for. */
static bool is_stable(loop *run, const hex_state *next) {
    bool stable = true;
    for (carried *piece = run->pieces.items; piece < run->pieces.items + run->pieces.count; piece++)
        stable &= !widen(piece, value_in(run, next, piece));
    for (int object = 0; object < next->count; object++) {
        const hex_object *before = run->entry->objects[object], *after = next->objects[object];
        for (int at = 0; before != after && at < after->size; at++) {
            if (hex_is_same_byte(before, after, at) || is_carried(run, object, at)) continue;
            add_piece(run, next, object, at);
            stable = false;
        }
    }
    return stable;
}

/* Keeps a value for the lanes that now leave the loop. Gives the variable. */
static hex_graph_node *keep_for_later(const loop *run, hex_graph_node *mask, hex_graph_node *value) {
    hex_graph_node *variable =
        new_variable(run->job->graph, value->is_mask ? hex_interval(0, 1) : value->range, VARYING, value->is_mask);
    variable->region = run->start.region;
    assign(variable, hex_choose(mask, value, load(variable)));
    return variable;
}

/* The pieces of a state that were computed in the loop, each by way of a variable. */
typedef struct loop_exit {
    int block;
    hex_state *state;
    hex_graph_node *mask;
    HEX_ARRAY(carried) pieces;
} loop_exit;

static loop_exit take_exit(const loop *run, int block, hex_state *state, uint32_t last_outer) {
    hex_graph *graph = run->job->graph;
    hex_enter(run->job, state);
    loop_exit way = {block, state, keep_for_later(run, state->path->mask, hex_truth(graph, true)), {0}};
    for (int object = 0; object < state->count; object++) {
        const hex_object *contents = state->objects[object];
        for (int at = 0, size = 0; at < contents->size; at += size) {
            size = hex_piece_size(contents, at, contents->size - at);
            const hex_graph_node *stored = contents->bytes[at].value;
            if (!stored || stored->variability < UNIFORM || stored->id <= last_outer) continue;
            hex_graph_node *value = hex_read_object(graph, contents, at, size), *plain = unwrap(value);
            *HEX_PUSH(way.pieces) = (carried){
                object, at, size, value->is_pointer ? value : NULL,
                .variable = keep_for_later(run, state->path->mask, plain->is_pointer ? hex_constant(graph, 0) : plain)};
        }
    }
    return way;
}

static void leave_loop(const loop *run, uint32_t last_outer) {
    hex_translation *job = run->job;
    HEX_ARRAY(loop_exit) exits = {0};
    for (int block = 0; block <= job->frame->routine->block_count; block++)
        if (job->frame->waiting[block]) *HEX_PUSH(exits) = take_exit(run, block, hex_gather(job, block), last_outer);
    while (job->graph->region != run->start.region) hex_close_region(job->graph);
    hex_add_parts(run->entry->path, (int)exits.count - 1);
    for (loop_exit *way = exits.items; way && way < exits.items + exits.count; way++) {
        way->state->path = exits.count == 1 ? run->entry->path : hex_new_path(job, run->entry->path, load(way->mask));
        for (const carried *piece = way->pieces.items; piece && piece < way->pieces.items + way->pieces.count; piece++)
            hex_write_object(job->graph, &way->state->objects[piece->object], piece->offset,
                             wrap_like(piece->pointer, load(piece->variable)), piece->size);
        hex_wait_for(job, way->state, way->block);
        free(way->pieces.items);
    }
    free(exits.items);
    job->state = NULL;
}

/* Returns the variable of the lanes that take the next turn. */
static hex_graph_node *enter_loop(const loop *run) {
    hex_translation *job = run->job;
    hex_graph_node *active = new_variable(job->graph, hex_interval(0, 1), VARYING, true);
    assign(active, run->entry->path->mask);
    for (carried *piece = run->pieces.items; piece && piece < run->pieces.items + run->pieces.count; piece++) {
        piece->variable = new_variable(job->graph, piece->range, piece->variability, false);
        assign_piece(run, piece, run->entry);
    }
    hex_region *body = hex_open_region(job->graph, active, NULL);
    hex_graph_node *mask = load(active);
    const hex_path path = {run->entry->path, NULL,           mask, mask, run->entry->path->depth + 1,
                           .parts = 1,       .is_loop = true};
    body->path = job->state->path = hex_keep(job->graph, &path, sizeof path);
    body->is_loop = true;
    for (const carried *piece = run->pieces.items; piece && piece < run->pieces.items + run->pieces.count; piece++)
        hex_write_object(job->graph, &job->state->objects[piece->object], piece->offset,
                         wrap_like(piece->pointer, load(piece->variable)), piece->size);
    return active;
}

static bool keep_rolled(loop *run) {
    hex_translation *job = run->job;
    const uint32_t last_outer = job->graph->last_id;
    hex_graph_node *active = enter_loop(run);
    assign(active, hex_truth(job->graph, false));
    hex_run_blocks(job, run->header, run->last);
    hex_enter(job, hex_gather(job, run->header));
    if (job->state && !is_stable(run, job->state)) return false;
    if (job->state) assign(active, job->state->path->mask);
    for (size_t i = 0; job->state && i < run->pieces.count; i++) assign_piece(run, &run->pieces.items[i], job->state);
    leave_loop(run, last_outer);
    return true;
}

static void append(hex_state **list, hex_state *newer) {
    if (!newer) return;
    hex_state *oldest = newer;
    while (oldest->next) oldest = oldest->next;
    oldest->next = *list;
    *list = newer;
}

void hex_run_loop(hex_translation *job, int header) {
    hex_call_frame *frame = job->frame;
    hex_state *entry = job->state;
    const int last = frame->routine->loop_ends[header], count = frame->routine->block_count + 1;
    for (int block = header + 1; block <= last; block++) {
        hex_enter(job, hex_gather(job, block));
        if (job->state) hex_leave(job, "it jumps into the middle of a loop");
    }
    hex_enter(job, entry);
    if (!entry) return;
    loop run = {job,
                header,
                last,
                hex_copy_state(job, entry),
                hex_checkpoint_of(job->graph),
                job->rule->lines.count,
                frame->waiting,
                {0}};
    LLVMValueRef at = frame->at;
    frame->waiting = hex_new((size_t)count, sizeof(hex_state *));
    bool done = unroll(&run);
    for (int attempt = 0; !done && attempt <= MOST_ATTEMPTS; attempt++) {
        restart(&run);
        frame->at = at;
        if (attempt == MOST_ATTEMPTS) hex_leave(job, "what this loop changes cannot be traced");
        done = !job->state || keep_rolled(&run);
    }
    for (int block = 0; block < count; block++) append(&run.outer[block], frame->waiting[block]);
    free(frame->waiting);
    free(run.pieces.items);
    frame->waiting = run.outer;
}
