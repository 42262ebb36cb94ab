/* The header's functions that are known by name: those that reach into the site. Its others are translated from their
 * C, but for those in ways.c. */
#include <string.h>

#include "grid/chunk.h"
#include "vectorise/translate/state.h"

static hex_graph_node *as_int(hex_graph_node *value) { return hex_as_signed(value, 32); }

static hex_graph_node *param(hex_translation *job, hex_graph_node **arguments) {
    hex_graph_node *index = as_int(arguments[1]), *value = NULL;
    const int64_t count = (int64_t)job->parameters.count;
    hex_graph_node *undeclared = count ? hex_outside(index, 0, count - 1) : hex_truth(job->graph, true);
    if (!hex_leave_if(job, undeclared, "it reads a parameter that it does not declare")) return NULL;
    for (int64_t i = HEX_CLAMP(index->range.low, 0, count - 1); i <= HEX_CLAMP(index->range.high, 0, count - 1); i++)
        value = value ? hex_choose(hex_with(OP_EQUAL, index, i), job->parameters.items[i], value)
                      : job->parameters.items[i];
    return value;
}

static hex_graph_node *properties_of(hex_translation *job, hex_graph_node **arguments) {
    hex_graph_node *block = as_int(arguments[1]);
    return hex_leaf(job->graph, (hex_graph_node){OP_PROPERTIES, 1, .operands = {block}, .is_pointer = true},
                    block->variability, 0, 0);
}

static hex_graph_node *tag_of(hex_translation *job, hex_graph_node **arguments) {
    (void)job;
    return hex_apply(OP_TAG, as_int(arguments[1]), as_int(arguments[2]));
}

hex_graph_node *hex_cell_at(hex_translation *job, hex_graph_node *at) {
    at = hex_keep_in_reach(job, at);
    return at ? hex_read_cell(job, at) : NULL;
}

static hex_graph_node *get(hex_translation *job, hex_graph_node **arguments) { return hex_cell_at(job, arguments[1]); }

static hex_graph_node *reading(hex_translation *job, hex_graph_node *at, int which) {
    at = hex_keep_in_reach(job, at);
    if (!at) return NULL;
    return hex_leaf(job->graph, (hex_graph_node){OP_READING, 2, .operands = {job->state->path->mask, at}, .k = which},
                    VARYING, 0,
                    which == OF_STRESS  ? HEX_MAX_STRESS
                    : which == OF_LIGHT ? HEX_MAX_LIGHT
                                        : UINT16_MAX);
}

static hex_graph_node *stress(hex_translation *job, hex_graph_node **arguments) {
    return reading(job, arguments[1], OF_STRESS);
}
static hex_graph_node *current(hex_translation *job, hex_graph_node **arguments) {
    return reading(job, arguments[1], OF_CURRENT);
}
static hex_graph_node *pressure(hex_translation *job, hex_graph_node **arguments) {
    return reading(job, arguments[1], OF_PRESSURE);
}
static hex_graph_node *wind(hex_translation *job, hex_graph_node **arguments) {
    return reading(job, arguments[1], OF_WIND);
}
static hex_graph_node *updraft(hex_translation *job, hex_graph_node **arguments) {
    return reading(job, arguments[1], OF_UPDRAFT);
}
static hex_graph_node *light(hex_translation *job, hex_graph_node **arguments) {
    return reading(job, arguments[1], OF_LIGHT);
}

static hex_graph_node *ask(hex_translation *job, int kind, hex_graph_node *at, hex_graph_node *cell) {
    at = hex_keep_in_reach(job, at);
    if (at) hex_request(job, (hex_asked){kind, at, cell});
    return NULL;
}

static hex_graph_node *set(hex_translation *job, hex_graph_node **arguments) {
    return ask(job, HEX_ASK_SET_, arguments[1], arguments[2]);
}
static hex_graph_node *move(hex_translation *job, hex_graph_node **arguments) {
    return ask(job, HEX_ASK_MOVE_, arguments[1], arguments[2]);
}
static hex_graph_node *swap(hex_translation *job, hex_graph_node **arguments) {
    return ask(job, HEX_ASK_SWAP_, arguments[1], NULL);
}
static hex_graph_node *trade(hex_translation *job, hex_graph_node **arguments) {
    return ask(job, HEX_ASK_TRADE_, arguments[1], NULL);
}

static hex_graph_node *throw_cell(hex_translation *job, hex_graph_node **arguments) {
    return ask(job, HEX_ASK_THROW_, arguments[1], arguments[2]);
}

static hex_graph_node *gravity(hex_translation *job, hex_graph_node **arguments) {
    return (void)arguments, hex_input_of(job->graph, INPUT_GRAVITY, 0, INVARIANT, 0, HEX_ONE);
}

static hex_graph_node *count(hex_translation *job, hex_graph_node **arguments) {
    hex_request(job, (hex_asked){HEX_ASK_COUNT_, as_int(arguments[1]), as_int(arguments[2])});
    return NULL;
}

/* As a hex_point is returned, with room to spare. */
static hex_graph_node *point_of(hex_translation *job, hex_graph_input input) {
    hex_graph_node *point = hex_constant(job->graph, 0);
    for (int axis = 2; axis >= 0; axis--) {
        const bool is_size = input == INPUT_SIZE;
        hex_graph_node *part = hex_input_of(job->graph, input, axis,
                                            is_size ? INVARIANT
                                            : axis  ? UNIFORM
                                                    : VARYING,
                                            is_size, HEX_MAX_SIDE - !is_size);
        point = hex_concatenate(part, 4, point, 4 * (3 - axis));
    }
    return point;
}

static hex_graph_node *position(hex_translation *job, hex_graph_node **arguments) {
    return (void)arguments, point_of(job, INPUT_POSITION);
}
static hex_graph_node *world_size(hex_translation *job, hex_graph_node **arguments) {
    return (void)arguments, point_of(job, INPUT_SIZE);
}

static hex_graph_node *tick(hex_translation *job, hex_graph_node **arguments) {
    (void)arguments;
    hex_yield(job, YIELD_RESTLESS, hex_truth(job->graph, true));
    return hex_input_of(job->graph, INPUT_TICK, 0, UNIFORM, INT64_MIN, INT64_MAX);
}

hex_graph_node *hex_next_draw(hex_translation *job) {
    const hex_object **draws = &job->state->objects[DRAWS_OBJECT];
    hex_graph_node *before = hex_flatten(hex_read_object(job->graph, *draws, 0, 4));
    hex_write_object(job->graph, draws, 0, hex_wrap(hex_with(OP_ADD, before, 1), 32), 4);
    hex_yield(job, YIELD_RESTLESS, hex_truth(job->graph, true));
    return hex_leaf(job->graph, (hex_graph_node){OP_DRAW, 1, .operands = {before}}, VARYING, 0, HEX_ONE - 1);
}

static hex_graph_node *draw(hex_translation *job, hex_graph_node **arguments) {
    return (void)arguments, hex_next_draw(job);
}

static hex_graph_node *toward(hex_translation *job, hex_graph_node **arguments) {
    return (void)job, hex_step_toward(arguments[0]);
}

static hex_graph_node *side(hex_translation *job, hex_graph_node **arguments) {
    (void)job;
    hex_graph_node *number = as_int(arguments[0]);
    if (hex_is_within(number, -HEX_SIDES, INT32_MAX) && number->range.low < 0)
        number = hex_with(OP_ADD, number, HEX_SIDES);
    number = hex_with(OP_REMAINDER, number, HEX_SIDES);
    if (number->range.low < 0) number = hex_with(OP_REMAINDER, hex_with(OP_ADD, number, HEX_SIDES), HEX_SIDES);
    return hex_step_toward(hex_with(OP_ADD, number, HEX_TO_SIDE));
}

static const hex_known_function functions[] = {{"hex_param", param, "sn"},
                                               {"hex_properties_of", properties_of, "sn"},
                                               {"hex_tag_of", tag_of, "snn"},
                                               {"hex_get", get, "sn"},
                                               {"hex_stress", stress, "sn"},
                                               {"hex_current_at_", current, "sn"},
                                               {"hex_pressure_at_", pressure, "sn"},
                                               {"hex_wind_at_", wind, "sn"},
                                               {"hex_updraft_at_", updraft, "sn"},
                                               {"hex_light", light, "sn"},
                                               {"hex_set", set, "snn"},
                                               {"hex_move", move, "snn"},
                                               {"hex_swap", swap, "sn"},
                                               {"hex_trade_places", trade, "sn"},
                                               {"hex_ask_throw_", throw_cell, "snn"},
                                               {"hex_gravity", gravity, "s"},
                                               {"hex_count", count, "snn"},
                                               {"hex_position", position, "s"},
                                               {"hex_world_size", world_size, "s"},
                                               {"hex_tick", tick, "s"},
                                               {"hex_draw", draw, "s"},
                                               {"hex_toward", toward, "n"},
                                               {"hex_side", side, "n"},
                                               {0}};

static const hex_known_function *find(const hex_known_function *known, const char *name) {
    while (known->name && strcmp(known->name, name) != 0) known++;
    return known->name ? known : NULL;
}

bool hex_call_header(hex_translation *job, const char *name, hex_graph_node **arguments, hex_graph_node **result) {
    const hex_known_function *known = find(functions, name);
    if (!known && !(known = find(hex_way_functions, name))) return false;
    for (int i = 0; known->types[i]; i++) {
        const char type = known->types[i];
        if (!arguments[i] ||
            (type == 's' ? arguments[i]->op != OP_SITE : hex_has_pointer(arguments[i]) != (type == 'p')))
            return false;
    }
    if (known->applies && !known->applies(job, arguments)) return false;
    *result = known->call(job, arguments);
    return true;
}
