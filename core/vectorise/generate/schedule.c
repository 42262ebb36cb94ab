/* Decides what of a graph is computed, at what width, and where. */
#include <hexworld/plugin.h>

#include "vectorise/generate/writer.h"

/* In vector instructions: from what cost on it pays to test whether a region has any lane, and what the test costs. */
enum { WORTH_SKIPPING = 14, TEST_COST = 3 };
/* With fewer reads, a table is looked up at each and gets no padded plane. */
enum { WORTH_PADDING = 3 };

int hex_stored_width(const hex_graph_node *node) {
    return node->is_mask ? 8 : HEX_MIN(hex_width_of(node->range), node->demand);
}

static int width_for_shift(int width, const hex_graph_node *by) {
    while (width < 64 && by->range.high >= width) width *= 2;
    return width;
}

int hex_working_width(const hex_graph_node *node) {
    const hex_graph_node *a = node->operands[0], *b = node->operands[node->count > 1];
    const hex_value_range both = node->count ? hex_union(a->range, b->range) : node->range;
    switch (node->op) {
    case OP_SHIFT_LEFT: return width_for_shift(hex_stored_width(node), b);
    case OP_SHIFT_RIGHT: return width_for_shift(hex_width_of(a->range), b);
    case OP_MULTIPLY_HIGH: return 16;
    case OP_DIVIDE:
    case OP_REMAINDER: {
        const int width = hex_width_of(hex_union(both, node->range));
        return hex_is_constant(b)
                   ? width
                   : HEX_MAX(hex_width_of(hex_union(hex_union(both, node->range), hex_interval(-1, 0))), 32);
    }
    case OP_EQUAL: {
        const uint64_t gap = (uint64_t)both.high - (uint64_t)both.low;
        return gap > INT64_MAX ? 64 : hex_width_of(hex_interval(0, (int64_t)gap));
    }
    case OP_MIN:
    case OP_MAX:
    case OP_LESS: return hex_width_of(both);
    default: return hex_stored_width(node);
    }
}

bool hex_is_done_by_lane(const hex_graph_node *node) {
    enum { MOST_SHUFFLES = 32 };
    if (node->op == OP_DIVIDE || node->op == OP_REMAINDER) return hex_working_width(node) == 64;
    if (node->op == OP_TABLE)
        return node->entry_count > UINT8_MAX + 1 ||
               node->entry_count * hex_width_of(node->range) / 8 > MOST_SHUFFLES * SHUFFLE_ENTRIES;
    return node->op == OP_DIVIDE_UNSIGNED || (node->op >= OP_PROPERTY && node->op <= OP_WRITABLE);
}

bool hex_is_stored_read(const hex_graph_node *node) {
    return node->op == OP_READ && node->k < KERNEL_PLANES &&
           (node->k2 == HEX_HERE || node->k2 == HEX_UP || node->k2 == HEX_DOWN);
}

static int demand_on(const hex_graph_node *node, int operand) {
    if (node->op == OP_ASSIGN) return operand ? hex_stored_width(node->operands[0]) : 0;
    if (node->variability < VARYING || hex_is_done_by_lane(node)) return 64;
    switch (node->op) {
    case OP_SHIFT_LEFT: return operand ? 8 : hex_stored_width(node);
    case OP_TABLE:
    case OP_READ_ONE_OF:
    case OP_BLOCK_TABLE: return 8;
    case OP_READ_AT: return 16;
    case OP_DRAW:
    case OP_READING: return 32;
    default: return hex_working_width(node);
    }
}

static int cost_of(const hex_graph_node *node) {
    if (node->variability < VARYING) return node->op == OP_DIVIDE || node->op == OP_REMAINDER ? 8 : 0;
    if (hex_is_done_by_lane(node)) return 100;
    const int parts = hex_working_width(node) / 8;
    switch (node->op) {
    case OP_NOT:
    case OP_VARIABLE:
    case OP_LOAD: return 0;
    case OP_TABLE: return parts * (node->entry_count > SHUFFLE_ENTRIES ? node->entry_count / 4 : 1);
    case OP_BLOCK_TABLE: return 8 * parts;
    case OP_READ: return hex_is_stored_read(node) ? 1 : 3;
    case OP_READ_ONE_OF: return 3 * node->entry_count;
    case OP_DIVIDE:
    case OP_REMAINDER: return 8 * parts;
    case OP_READ_AT: return node->count > 1 ? 30 : 4;
    case OP_DRAW: return 24;
    case OP_READING:
    case OP_REQUEST: return WORTH_SKIPPING;
    default: return parts;
    }
}

/* Returns whether that is more than before. */
static bool demand(hex_graph_node *node, int bits) {
    if (bits && node->variability < VARYING) bits = 64;
    if (bits <= node->demand) return false;
    node->demand = bits;
    return true;
}

/* A region is worth skipping for its own nodes, and for those that only it uses and that would sink into it. */
static bool is_used(hex_graph_node *node, int worth_skipping) {
    if (node->op == OP_REGION) {
        hex_region *region = node->opens;
        const int cost = region->cost + region->sunk_cost;
        region->is_scope |= region->is_loop || cost >= worth_skipping;
        node->region->cost += region->is_loop ? WORTH_SKIPPING : region->is_scope ? TEST_COST : cost;
        region->cost = 0;
        return region->is_scope;
    }
    if (node->op == OP_ASSIGN) return node->operands[0]->demand;
    return node->op > OP_REGION || node->demand;
}

/* A loop's variables carry demand backward, so it takes several passes. */
static void find_demands(const hex_graph *graph, int worth_skipping) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = graph->nodes.count; i-- > 0;) {
            hex_graph_node *node = graph->nodes.items[i];
            if (!is_used(node, worth_skipping)) continue;
            if (node->op >= OP_ASSIGN) demand(node, 8);
            if (node->op != OP_REGION && !node->sinks) node->region->cost += cost_of(node);
            for (int k = 0; k < node->count; k++)
                changed |= demand(node->operands[k], demand_on(node, k)) && node->operands[k]->op == OP_VARIABLE;
        }
    }
}

static void add_tables(hex_code_writer *writer, hex_graph_node *function) {
    function->table = (int)writer->tables.count + 1;
    demand(function, 64);
    for (int byte = 0; byte < (function->is_mask ? 1 : hex_width_of(function->range) / 8); byte++)
        *HEX_PUSH(writer->tables) = (hex_tabled){function, byte};
}

static bool could_read_padded(const hex_graph_node *node) {
    return node->demand && node->op == OP_BLOCK_TABLE && hex_width_of(node->range) == 8 &&
           !hex_is_stored_read(node->operands[0]);
}

/* A look-up in a table that has a padded plane becomes a read of that. */
static void choose_padded_tables(hex_code_writer *writer) {
    const hex_nodes *nodes = &writer->graph->nodes;
    for (size_t i = 0; i < nodes->count; i++) {
        const hex_graph_node *node = nodes->items[i];
        if (!could_read_padded(node) || ++node->operands[1]->padded_uses != WORTH_PADDING) continue;
        if (writer->tables.count < PADDED_TABLES) add_tables(writer, node->operands[1]);
    }
    for (size_t i = 0; i < nodes->count; i++) {
        hex_graph_node *node = nodes->items[i];
        if (!could_read_padded(node) || !node->operands[1]->table) continue;
        const hex_graph_node *read = node->operands[0];
        node->k = KERNEL_PLANES + node->operands[1]->table - 1;
        node->op = read->op, node->k2 = read->k2, node->count = read->count;
        node->entries = read->entries, node->entry_count = read->entry_count;
        memcpy(node->operands, read->operands, sizeof node->operands);
    }
}

static hex_region *scope_of(hex_region *region) {
    while (!region->is_scope) region = region->parent;
    return region;
}

static hex_region *common_scope(hex_region *a, hex_region *b) {
    while (a && a != b) *(a->depth > b->depth ? &a : &b) = (a->depth > b->depth ? a : b)->parent;
    return scope_of(b);
}

/* A pure node sinks into the innermost scope that holds all its uses, but not into a loop. Until its turn comes,
 * `scope` is that of its uses. */
static void place(hex_graph_node *node) {
    hex_region *own = scope_of(node->region);
    node->home = own;
    if (node->op < OP_VARIABLE && node->scope && common_scope(node->scope, own) == own) {
        node->home = node->scope;
        for (const hex_region *inner = node->scope; inner != own; inner = inner->parent)
            if (inner->is_loop) node->home = scope_of(inner->parent);
    }
    node->scope = node->op < OP_VARIABLE && node->home != own ? node->home : common_scope(node->scope, own);
    for (int i = 0; i < node->count; i++)
        if (node->operands[i]->region) node->operands[i]->scope = common_scope(node->operands[i]->scope, node->home);
}

/* Tries every region as a scope, to learn what would sink into each. */
static void find_sunk_costs(const hex_graph *graph) {
    for (size_t i = graph->nodes.count; i-- > 0;) {
        hex_graph_node *node = graph->nodes.items[i];
        if (!node->demand) continue;
        place(node);
        node->sinks = node->home->depth > node->region->depth;
        if (node->sinks) node->home->sunk_cost += cost_of(node);
    }
}

static void forget_demands(const hex_graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        hex_graph_node *node = graph->nodes.items[i];
        node->demand = 0;
        node->home = node->scope = NULL;
        if (node->opens) node->opens->is_scope = false;
    }
}

static void add_to_scope(hex_graph_node *node) {
    if (node->op == OP_VARIABLE || node->scope != node->home) {
        node->next_declared = node->scope->declared;
        node->scope->declared = node;
    }
    node->next = node->home->first;
    node->home->first = node;
}

/* In lanes a mask is -1, so subtracting it counts it. */
static void count_with_mask(hex_graph_node *node) {
    for (int i = 0; i < 2 && node->op == OP_ADD && node->variability == VARYING; i++) {
        const hex_graph_node *step = node->operands[i];
        if (step->op != OP_SELECT || !hex_is_value(step->operands[1], 1) || !hex_is_value(step->operands[2], 0))
            continue;
        node->op = OP_SUBTRACT;
        node->operands[0] = node->operands[!i];
        node->operands[1] = step->operands[0];
    }
}

void hex_schedule(hex_code_writer *writer) {
    const hex_graph *graph = writer->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) count_with_mask(graph->nodes.items[i]);
    find_demands(graph, 1);
    choose_padded_tables(writer);
    find_sunk_costs(graph);
    forget_demands(graph);
    find_demands(graph, WORTH_SKIPPING);
    for (size_t i = graph->nodes.count; i-- > 0;) {
        hex_graph_node *node = graph->nodes.items[i];
        if (!node->demand) continue;
        place(node);
        add_to_scope(node);
        if (node->op == OP_BLOCK_TABLE && !node->operands[1]->table) add_tables(writer, node->operands[1]);
    }
    for (size_t i = graph->scalars.count; i-- > 0;) {
        const hex_graph_node *node = graph->scalars.items[i];
        for (int k = 0; node->demand && k < node->count; k++) demand(node->operands[k], 64);
    }
}
