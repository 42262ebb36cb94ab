/* Folds operations into look-ups. A function of one small value is worked out at build time, and costs one shuffle
 * however long it was. A function of a block is worked out when the rules are set. */
#include <string.h>

#include "vectorise/graph/graph.h"

/* Offsets are wide but few, so they stay an index into a table of up to this many. */
enum { MOST_OFFSETS = 128 };

static hex_graph_node *as_it_is(hex_graph_node model) {
    hex_analyse(&model);
    return hex_intern(model.graph, &model);
}

static hex_graph_node *binary(hex_op op, hex_graph_node *a, hex_graph_node *b) {
    return as_it_is((hex_graph_node){op, 2, .operands = {a, b}});
}

static hex_graph_node *annotate(hex_graph_node *node, hex_graph_node *base, const int64_t *values) {
    const bool is_kept = hex_span(base) <= SHUFFLE_ENTRIES || hex_width_of(node->range) > 8;
    if (node == base || node->base || !is_kept) return node;
    node->base = base;
    node->values = hex_keep(node->graph, values, (size_t)hex_span(base) * sizeof *values);
    return node;
}

static hex_graph_node *mask_for(hex_graph_node *base, const int64_t *values, int count) {
    hex_graph *graph = base->graph;
    int ones = 0, changes = 0, last_change = 0;
    for (int i = 0; i < count; i++) {
        ones += (int)values[i];
        if (i && values[i] != values[i - 1]) changes++, last_change = i;
    }
    if (base->is_mask) return values[1] ? base : as_it_is((hex_graph_node){OP_NOT, 1, .operands = {base}});
    /* Of a mask and its opposite, always the same one is the NOT of the other. */
    const bool inverts = 2 * ones > count || (2 * ones == count && !values[0]);
    int64_t *own = hex_keep(graph, values, (size_t)count * sizeof *values);
    int first = -1;
    for (int i = count; i-- > 0;)
        if ((own[i] ^= inverts)) first = i;
    hex_graph_node *edge = hex_constant(graph, base->range.low + last_change - !own[0]), *mask = NULL;
    if ((inverts ? count - ones : ones) == 1)
        mask = binary(OP_EQUAL, base, hex_constant(graph, base->range.low + first));
    else if (changes == 1)
        mask = own[0] ? binary(OP_LESS, base, edge) : binary(OP_LESS, edge, base);
    else
        mask = as_it_is((hex_graph_node){OP_TABLE, 1, count, .operands = {base}, .entries = own, .is_mask = true});
    annotate(mask, base, own);
    return inverts ? as_it_is((hex_graph_node){OP_NOT, 1, .operands = {mask}}) : mask;
}

static hex_graph_node *table_of(hex_graph_node *base, const int64_t *values, bool is_mask) {
    hex_graph *graph = base->graph;
    const int count = (int)hex_span(base);
    bool level = true, rising = true;
    for (int i = 1; i < count; i++) {
        level &= values[i] == values[0];
        rising &= (uint64_t)values[i] == (uint64_t)values[0] + (uint64_t)i;
    }
    if (level) return is_mask ? hex_truth(graph, values[0]) : hex_constant(graph, values[0]);
    hex_graph_node *node = base;
    if (is_mask)
        node = mask_for(base, values, count);
    else if (base->is_mask)
        node = as_it_is((hex_graph_node){
            OP_SELECT, 3, .operands = {base, hex_constant(graph, values[1]), hex_constant(graph, values[0])}});
    else if (!rising)
        node = as_it_is((hex_graph_node){OP_TABLE, 1, count, .operands = {base}, .entries = values});
    else if (values[0] != base->range.low)
        node = binary(OP_ADD, base, hex_constant(graph, (int64_t)((uint64_t)values[0] - (uint64_t)base->range.low)));
    return annotate(node, base, values);
}

hex_graph_node *hex_map(hex_graph_node *const *operands, int count, hex_function *function, const void *context,
                        bool is_mask, int64_t most) {
    hex_graph_node *base = operands[0];
    for (int i = 0; i < count; i++) {
        if (hex_is_constant(operands[i])) continue;
        if (hex_is_constant(base) || base == operands[i]) base = hex_base_of(operands[i]);
        if (base != hex_base_of(operands[i])) return NULL;
        if (operands[i]->base) most = INT64_MAX;
    }
    if (hex_span(base) > most || base->is_pointer || base->op == OP_CONCATENATE) return NULL;
    int64_t *values = hex_new((size_t)hex_span(base), sizeof *values), arguments[3] = {0};
    for (int64_t index = 0; index < hex_span(base); index++) {
        for (int i = 0; i < count; i++) arguments[i] = hex_value_at(operands[i], index);
        values[index] = function(context, arguments);
    }
    hex_graph_node *result = table_of(base, values, is_mask);
    free(values);
    return result;
}

static int64_t evaluate(const void *node, const int64_t *operands) { return hex_evaluate(node, operands); }

static int64_t entry_of(const void *table, const int64_t *index) {
    const hex_graph_node *node = table;
    return node->entries[HEX_CLAMP(*index - node->k, 0, node->entry_count - 1)];
}

hex_graph_node *hex_look_up(hex_graph_node *index, const int64_t *entries) {
    const hex_graph_node table = {.entries = entries, .entry_count = (int)hex_span(index), .k = index->range.low};
    return hex_map(&index, 1, entry_of, &table, false, INT64_MAX);
}

static bool has_few_values(const hex_graph_node *node) {
    return node->base ? hex_span(node->base) <= MOST_OFFSETS : hex_span(node) <= SHUFFLE_ENTRIES;
}

typedef struct value_set {
    int64_t items[2 * MOST_OFFSETS];
    int count;
} value_set;

static int64_t place_in(const void *context, const int64_t *value) {
    const value_set *set = context;
    return hex_index_of(set->items, set->count, *value);
}

static void add_values(value_set *set, hex_graph_node *node) {
    for (int64_t i = 0; i < hex_span(hex_base_of(node)); i++) {
        const int64_t value = hex_value_at(node, i);
        if (place_in(set, &value) == set->count) set->items[set->count++] = value;
    }
}

static hex_graph_node *index_in(const value_set *set, hex_graph_node *node) {
    return hex_map(&node, 1, place_in, set, false, SHUFFLE_ENTRIES);
}

/* The set begins with the values of the longer table, whose index then serves as it is. */
static hex_graph_node *select_index(const hex_graph_node *node) {
    hex_graph_node *yes = node->operands[1], *no = node->operands[2];
    value_set set = {0};
    const bool yes_first = hex_span(hex_base_of(yes)) > hex_span(hex_base_of(no));
    add_values(&set, yes_first ? yes : no);
    add_values(&set, yes_first ? no : yes);
    if (set.count > MOST_OFFSETS) return NULL;
    hex_graph_node *chosen = index_in(&set, yes), *other = index_in(&set, no);
    hex_graph_node *index = hex_assume(hex_choose(node->operands[0], chosen, other), 0, set.count - 1);
    return hex_look_up(index, set.items + index->range.low);
}

static hex_graph_node *combine_indices(const hex_graph_node *node) {
    value_set sets[2] = {0};
    for (int i = 0; i < 2; i++) add_values(&sets[i], node->operands[i]);
    if (sets[0].count * sets[1].count > MOST_OFFSETS) return NULL;
    int64_t values[MOST_OFFSETS];
    for (int i = 0; i < sets[0].count * sets[1].count; i++)
        values[i] =
            hex_evaluate(node, (int64_t[]){sets[0].items[i / sets[1].count], sets[1].items[i % sets[1].count], 0});
    hex_graph_node *row = hex_with(OP_MULTIPLY, index_in(&sets[0], node->operands[0]), sets[1].count);
    hex_graph_node *index = hex_apply(OP_ADD, row, index_in(&sets[1], node->operands[1]));
    return hex_look_up(index, values + index->range.low);
}

hex_graph_node *hex_fold_tables(const hex_graph_node *node) {
    if (node->op > OP_SELECT) return NULL;
    hex_graph_node *folded = hex_map(node->operands, node->count, evaluate, node, node->is_mask, SHUFFLE_ENTRIES);
    if (folded || node->count == 1 || hex_width_of(node->range) == 8) return folded;
    if (!has_few_values(node->operands[node->count - 2]) || !has_few_values(node->operands[node->count - 1]))
        return NULL;
    return node->op == OP_SELECT ? select_index(node) : combine_indices(node);
}

static bool reads_block(const hex_graph_node *node) {
    return node->op >= OP_READ && node->op <= OP_READ_AT && node->k == 0;
}

static hex_graph_node *any_block(hex_graph *graph) {
    return hex_leaf(graph, (hex_graph_node){OP_INPUT, .k = INPUT_ANY_BLOCK}, BY_BLOCK, 0, UINT8_MAX);
}

/* The node as a function of the block that `read` gives, or null if it depends on more. */
static hex_graph_node *function_of(const hex_graph_node *node, const hex_graph_node *read, int depth) {
    if (node == read) return any_block(node->graph);
    if (node->op == OP_BLOCK_TABLE) return node->operands[0] == read ? node->operands[1] : NULL;
    if (node->op < OP_ADD || node->op > OP_WRITABLE || !depth) return NULL;
    if (node->op == OP_TABLE) {
        hex_graph_node *index = function_of(node->operands[0], read, depth - 1);
        const hex_graph_node table = {
            .entries = node->entries, .entry_count = node->entry_count, .k = node->operands[0]->range.low};
        return index ? hex_map(&index, 1, entry_of, &table, node->is_mask, node->entry_count) : NULL;
    }
    hex_graph_node model = {node->op, node->count, .k = node->k, .k2 = node->k2};
    for (int i = 0; i < node->count; i++) {
        hex_graph_node *operand = node->operands[i];
        model.operands[i] = operand->variability <= INVARIANT ? operand : function_of(operand, read, depth - 1);
        if (!model.operands[i]) return NULL;
    }
    return hex_make(model);
}

static hex_graph_node *tabled_block(const hex_graph_node *node, int depth) {
    if (node->op == OP_BLOCK_TABLE) return node->operands[0];
    if (node->op >= OP_PROPERTY && node->op <= OP_WRITABLE && reads_block(node->operands[0])) return node->operands[0];
    hex_graph_node *read = NULL;
    for (int i = 0; depth && node->op <= OP_WRITABLE && i < node->count && !read; i++)
        read = tabled_block(node->operands[i], depth - 1);
    return read;
}

static hex_graph_node *distribute(const hex_graph_node *node) {
    const hex_graph_node *block = node->operands[0];
    if (node->op < OP_PROPERTY || !block || block->op != OP_SELECT) return NULL;
    hex_graph_node arm = {node->op, node->count, .operands = {block->operands[1], node->operands[1]}, .k = node->k,
                          .k2 = node->k2};
    hex_graph_node *yes = hex_make(arm);
    arm.operands[0] = block->operands[2];
    return hex_choose(block->operands[0], yes, hex_make(arm));
}

/* A mask, its opposite and its bit in a set share one table. */
static bool only_spreads_mask(const hex_graph_node *node) {
    int masks = 0;
    for (int i = 0; i < node->count; i++) {
        const hex_graph_node *operand = node->operands[i];
        if (hex_is_constant(operand)) continue;
        masks += operand->is_mask || (operand->base && operand->base->is_mask) ? 1 : 2;
    }
    return masks == 1;
}

hex_graph_node *hex_fold_block_tables(const hex_graph_node *node) {
    enum { DEPTH = 3 };
    if (node->variability < VARYING || (node->op < OP_PROPERTY && only_spreads_mask(node))) return NULL;
    hex_graph_node *read = tabled_block(node, DEPTH), *function = read ? function_of(node, read, DEPTH) : NULL;
    if (!function) return distribute(node);
    if (function->variability <= INVARIANT) return function;
    if (function->op == OP_NOT) return hex_not(binary(OP_BLOCK_TABLE, read, function->operands[0]));
    if (!function->base || !function->base->is_mask || function->is_mask) return binary(OP_BLOCK_TABLE, read, function);
    return table_of(binary(OP_BLOCK_TABLE, read, function->base), function->values, false);
}
