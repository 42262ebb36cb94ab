/* Offsets as nodes: their reach, their directions, and the cells that lie there. */
#include "grid/chunk.h"
#include "tick/kernel.h"
#include "vectorise/translate/state.h"

/* With more places than this, it is quicker to fetch a lane at a time than to read all and pick. */
enum { MOST_READ = 12 };

static int64_t is_past(const void *reach, const int64_t *at) {
    return hex_distance((hex_offset)*at) > *(const int *)reach;
}

static int64_t in_reach(const void *reach, const int64_t *at) {
    return is_past(reach, at) ? HEX_HERE : (hex_offset)*at;
}

static int64_t toward(const void *unused, const int64_t *direction) {
    (void)unused;
    return hex_toward((int)*direction);
}

static int64_t direction_of(const void *unused, const int64_t *at) {
    int64_t direction = HEX_TO_DOWN;
    while (direction && toward(unused, &direction) != (hex_offset)*at) direction--;
    return direction;
}

static int64_t step_of(const void *unused, const int64_t *offset) {
    (void)unused;
    const hex_offset at = (hex_offset)*offset;
    return hex_offset_q(at) + hex_offset_r(at) * PADDED_ROW + hex_offset_up(at) * PADDED_LAYER;
}

static hex_graph_node *map(hex_graph_node *node, hex_function *function, const void *context, bool is_mask) {
    return hex_map(&node, 1, function, context, is_mask, SHUFFLE_ENTRIES);
}

static hex_graph_node *part_of(hex_graph_node *at, int axis) {
    hex_graph_node *biased = hex_with(OP_SHIFT_RIGHT, hex_with(OP_ADD, at, HEX_OFFSET(512, 512, 512)), 10 * axis);
    return hex_with(OP_ADD, hex_with(OP_AND, biased, 1023), -512);
}

static int64_t up_of(const void *unused, const int64_t *at) {
    (void)unused;
    return hex_offset_up((hex_offset)*at);
}

static hex_graph_node *note_layers(hex_translation *job, hex_graph_node *at) {
    const hex_graph_node *up = map(at, up_of, NULL, false);
    job->rule->below = HEX_MAX(job->rule->below, up ? (int)-up->range.low : job->reach);
    job->rule->above = HEX_MAX(job->rule->above, up ? (int)up->range.high : job->reach);
    return at;
}

hex_graph_node *hex_keep_in_reach(hex_translation *job, hex_graph_node *at) {
    static const char *const reason = "it goes past the rule's reach";
    const int reach = job->reach;
    at = hex_as_signed(at, 32);
    hex_graph_node *past = map(at, is_past, &reach, true);
    if (past) return hex_leave_if(job, past, reason) ? note_layers(job, map(at, in_reach, &reach, false)) : NULL;
    past = hex_outside(hex_apply(OP_ADD, part_of(at, 0), part_of(at, 1)), -reach, reach);
    for (int axis = 0; axis < 3; axis++) past = hex_or(past, hex_outside(part_of(at, axis), -reach, reach));
    return hex_leave_if(job, past, reason) ? note_layers(job, at) : NULL;
}

hex_graph_node *hex_step_toward(hex_graph_node *direction) {
    direction = hex_as_signed(direction, 32);
    hex_graph_node *step = map(direction, toward, NULL, false);
    return step ? step : map(hex_clamp(direction, 0, HEX_TO_DOWN + 1), toward, NULL, false);
}

hex_graph_node *hex_direction_of(hex_graph_node *at) {
    hex_graph_node *direction = map(at, direction_of, NULL, false);
    if (direction) return direction;
    direction = hex_constant(at->graph, HEX_STILL);
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++)
        direction = hex_choose(hex_with(OP_EQUAL, at, hex_toward(way)), hex_constant(at->graph, way), direction);
    return direction;
}

typedef struct offset_set {
    int64_t items[MOST_READ + 1];
    int count;
} offset_set;

static int64_t place_of(const void *context, const int64_t *at) {
    const offset_set *set = context;
    return hex_index_of(set->items, set->count, *at);
}

/* A read of any plane, less its plane. */
static hex_graph_node read_of(hex_translation *job, hex_graph_node *at, offset_set *set) {
    if (hex_is_constant(at)) return (hex_graph_node){OP_READ, .k2 = at->k};
    const bool is_few = at->base || hex_span(at) <= SHUFFLE_ENTRIES;
    int rows = is_few ? 0 : job->reach, layers = rows;
    for (int64_t i = 0; is_few && i < hex_span(hex_base_of(at)); i++) {
        const int64_t offset = hex_value_at(at, i);
        rows = HEX_MAX(rows, abs(hex_offset_r((hex_offset)offset)));
        layers = HEX_MAX(layers, abs(hex_offset_up((hex_offset)offset)));
        if (set->count <= MOST_READ && place_of(set, &offset) == set->count) set->items[set->count++] = offset;
    }
    if (is_few && set->count <= MOST_READ && at->variability == VARYING)
        return (hex_graph_node){OP_READ_ONE_OF, 1, set->count, .operands = {map(at, place_of, set, false)},
                                .entries = set->items};
    hex_graph_node *step = is_few ? map(at, step_of, NULL, false) : hex_constant(job->graph, 0);
    for (int axis = 0; !is_few && axis < 3; axis++) {
        hex_graph_node *part = hex_assume(part_of(at, axis), -job->reach, job->reach);
        step = hex_apply(OP_ADD, step,
                         hex_with(OP_MULTIPLY, part,
                                  axis == 0   ? 1
                                  : axis == 1 ? PADDED_ROW
                                              : PADDED_LAYER));
    }
    return (hex_graph_node){OP_READ_AT, 1 + (step->variability == VARYING), .operands = {step, job->state->path->mask},
                            .k2 = HEX_OFFSET(0, rows, layers)};
}

hex_graph_node *hex_read_cell(hex_translation *job, hex_graph_node *at) {
    offset_set set = {0};
    hex_graph_node read = read_of(job, note_layers(job, at), &set), *cell = NULL;
    for (read.k = CELL_PLANES - 1; read.k > HEX_PLANE_BLOCK_HIGH; read.k--) {
        hex_graph_node *byte = hex_leaf(job->graph, read, VARYING, 0, hex_plane_limit((int)read.k));
        cell = cell ? hex_concatenate(byte, 1, cell, CELL_PLANES - 1 - (int)read.k) : byte;
    }
    read.k = HEX_PLANE_BLOCK; /* no kernel runs near a block whose id needs the high byte */
    hex_graph_node *block =
        hex_is_value(at, HEX_HERE) ? hex_own_block(job->graph) : hex_leaf(job->graph, read, VARYING, 0, UINT8_MAX);
    return hex_concatenate(block, 2, cell, (int)sizeof(hex_cell) - 2);
}
