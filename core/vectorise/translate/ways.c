/* The helpers of ways.h whose loops have a better form in lanes. Each gives just what its C does. */
#include "vectorise/translate/state.h"

static hex_graph_node *blocks_next_to(hex_translation *job, hex_graph_node **arguments) {
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN && job->state; way++) {
        hex_graph_node *cell = hex_cell_at(job, hex_with(OP_ADD, hex_as_signed(arguments[1], 32), hex_toward(way)));
        if (cell)
            hex_store(job, hex_offset_pointer(arguments[2], hex_constant(job->graph, 2 * way)), hex_extract(cell, 0, 2),
                      2);
    }
    return NULL;
}

static hex_graph_node *how_many(hex_translation *job, hex_graph_node **arguments) {
    return (void)job, hex_count_ones(arguments[0], 32);
}

/* The way that is picked is the first by which the set has more ways than the number that is drawn. */
static hex_graph_node *pick_way(hex_translation *job, hex_graph_node **arguments) {
    hex_graph_node *ways = hex_as_unsigned(arguments[1], 32), *zero = hex_constant(job->graph, 0), *counts[32],
                   *all = zero;
    if (!ways->range.maybe) return zero;
    const int first = __builtin_ctzll(ways->range.maybe), last = 63 - __builtin_clzll(ways->range.maybe);
    for (int bit = first; bit <= last; bit++)
        counts[bit] = all = hex_apply(OP_ADD, all, hex_either(hex_has_bit(ways, bit), 1, 0));
    hex_state *choosing = hex_split(job, hex_above(all, 1)), *others = job->state;
    hex_enter(job, choosing);
    /* The other lanes get 0 from any draw. */
    hex_graph_node *skip =
        choosing ? hex_with(OP_SHIFT_RIGHT, hex_apply(OP_MULTIPLY, hex_next_draw(job), all), 16) : zero;
    hex_enter(job, hex_join(job, choosing, others));
    const int end = last + !hex_is_value(hex_on_path(job->state->path, hex_nonzero(ways)), 1);
    hex_graph_node *later = zero;
    for (int bit = first; bit < end; bit++)
        later = hex_apply(OP_ADD, later, hex_either(hex_apply(OP_LESS, skip, counts[bit]), 1, 0));
    hex_graph_node *way = hex_apply(OP_SUBTRACT, hex_constant(job->graph, end), later);
    return hex_step_toward(hex_choose(hex_above(way, last), zero, way));
}

static hex_graph_node *property(hex_graph_node *block, size_t offset) {
    return hex_make((hex_graph_node){OP_PROPERTY, 1, .operands = {block}, .k = (int64_t)offset, .k2 = sizeof(int32_t)});
}

/* The offset is in reach. */
static hex_graph_node *gives_way_at(hex_translation *job, hex_graph_node *at) {
    hex_graph_node *block = hex_extract(hex_read_cell(job, at), 0, 2),
                   *phase = property(block, offsetof(hex_properties, phase));
    hex_graph_node *own = property(hex_own_block(job->graph), offsetof(hex_properties, density));
    hex_graph_node *is_lighter = hex_apply(OP_LESS, property(block, offsetof(hex_properties, density)), own);
    hex_graph_node *is_gas = hex_with(OP_EQUAL, phase, HEX_GAS);
    return hex_or(is_gas, hex_and(hex_with(OP_EQUAL, phase, HEX_LIQUID), is_lighter));
}

static hex_graph_node *gives_way(hex_translation *job, hex_graph_node **arguments) {
    hex_graph_node *at = hex_keep_in_reach(job, arguments[1]);
    return at ? gives_way_at(job, at) : NULL;
}

static hex_graph_node *open_of(hex_translation *job, hex_graph_node *ways, int steps, hex_offset shift) {
    hex_graph_node *open = hex_constant(job->graph, 0);
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++) {
        if (!(ways->range.maybe >> way & 1)) continue;
        hex_graph_node *at = hex_constant(job->graph, steps * hex_toward(way) + shift);
        open = hex_or(open, hex_either(gives_way_at(job, at), 1 << way, 0));
    }
    return hex_and(ways, open);
}

/* Whether the cell of each way that a set may have can be read, whether or not it has it. */
static bool can_read_all(const hex_translation *job, const hex_graph_node *ways, int64_t steps, int64_t shift) {
    bool can = !(ways->range.maybe & ~(uint64_t)HEX_ANY_WAY) && steps >= 0 && steps <= HEX_MAX_REACH &&
               shift > INT32_MIN / 2 && shift < INT32_MAX / 2;
    for (int way = HEX_TO_SIDE; can && way <= HEX_TO_DOWN; way++)
        can = !(ways->range.maybe >> way & 1) ||
              hex_distance((hex_offset)(steps * hex_toward(way) + shift)) <= job->reach;
    return can;
}

static bool can_open_ways(const hex_translation *job, hex_graph_node **arguments) {
    return hex_is_constant(arguments[2]) && hex_is_constant(arguments[3]) &&
           can_read_all(job, arguments[1], arguments[2]->k, arguments[3]->k);
}

static hex_graph_node *open_ways(hex_translation *job, hex_graph_node **arguments) {
    return open_of(job, arguments[1], (int)arguments[2]->k, (hex_offset)arguments[3]->k);
}

static bool can_find_drops(const hex_translation *job, hex_graph_node **arguments) {
    const int64_t sight = arguments[2]->range.high;
    return arguments[2]->range.low >= INT32_MIN && !(arguments[1]->range.maybe & ~(uint64_t)HEX_ANY_SIDE) &&
           can_read_all(job, arguments[1], sight, HEX_DOWN);
}

typedef struct search {
    hex_graph_node *sides, *sight;
    int steps;
} search;

/* Goes on with a search only for the lanes of a mask. The others find nothing. */
static hex_graph_node *only_where(hex_translation *job, hex_graph_node *mask,
                                  hex_graph_node *(*go_on)(hex_translation *, search), search from) {
    hex_state *looking = hex_split(job, mask), *others = job->state;
    hex_graph_node *none = hex_constant(job->graph, 0);
    if (!looking) return none;
    hex_enter(job, looking);
    hex_graph_node *found = go_on(job, from);
    hex_enter(job, hex_join(job, job->state, others));
    return hex_choose(mask, found, none);
}

static hex_graph_node *drops_from(hex_translation *job, search from);

/* Most cells have no drop in sight, which is quicker to tell than the way to one. */
static hex_graph_node *far_drops(hex_translation *job, search from) {
    hex_graph_node *is_seen = hex_truth(job->graph, false);
    for (int steps = from.steps; steps <= from.sight->range.high; steps++)
        for (int way = HEX_TO_SIDE; way <= HEX_SIDES; way++)
            is_seen = hex_or(is_seen, gives_way_at(job, hex_constant(job->graph, steps * hex_toward(way) + HEX_DOWN)));
    return only_where(job, is_seen, drops_from, from);
}

static hex_graph_node *drops_from(hex_translation *job, search from) {
    from.sides = open_of(job, from.sides, from.steps, HEX_HERE);
    hex_graph_node *drops = open_of(job, from.sides, from.steps, HEX_DOWN);
    hex_graph_node *looks_on =
        hex_and(hex_and(hex_nonzero(from.sides), hex_with(OP_EQUAL, drops, 0)), hex_above(from.sight, from.steps));
    from.steps++;
    return hex_or(drops, only_where(job, looks_on, from.steps == 2 ? far_drops : drops_from, from));
}

static hex_graph_node *ways_to_drop(hex_translation *job, hex_graph_node **arguments) {
    const search start = {arguments[1], arguments[2], 1};
    return only_where(job, hex_and(hex_nonzero(start.sides), hex_above(start.sight, 0)), drops_from, start);
}

const hex_known_function hex_way_functions[] = {{"hex_blocks_next_to_", blocks_next_to, "snp"},
                                                {"hex_how_many", how_many, "n"},
                                                {"hex_pick_way", pick_way, "sn"},
                                                {"hex_gives_way", gives_way, "sn"},
                                                {"hex_open_ways", open_ways, "snnn", can_open_ways},
                                                {"hex_ways_to_drop", ways_to_drop, "snn", can_find_drops},
                                                {0}};
