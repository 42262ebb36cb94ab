/* Simplifies selections, which is what branches become once their paths join. */
#include "vectorise/graph/graph.h"

static hex_graph_node *select_masks(hex_graph_node *mask, hex_graph_node *yes, hex_graph_node *no) {
    if (hex_is_value(yes, 1) || yes == mask) return hex_or(mask, no);
    if (hex_is_value(no, 0) || no == mask) return hex_and(mask, yes);
    if (hex_is_value(yes, 0)) return hex_and(hex_not(mask), no);
    return hex_is_value(no, 1) ? hex_or(hex_not(mask), yes) : NULL;
}

static hex_graph_node *select_pointers(hex_graph_node *mask, hex_graph_node *yes, hex_graph_node *no) {
    if (yes->op != no->op || yes->k != no->k || (yes->op != OP_ADDRESS && yes->op != OP_PROPERTIES)) return NULL;
    hex_graph_node *operand = hex_choose(mask, yes->operands[0], no->operands[0]);
    return hex_leaf(mask->graph, (hex_graph_node){yes->op, 1, .operands = {operand}, .k = yes->k, .is_pointer = true},
                    operand->variability, 0, 0);
}

static hex_graph_node *select_extreme(const hex_graph_node *mask, hex_graph_node *yes, hex_graph_node *no) {
    if (mask->op != OP_LESS) return NULL;
    hex_graph_node *less = mask->operands[0], *more = mask->operands[1];
    if (yes == less && no == more) return hex_apply(OP_MIN, yes, no);
    if (yes == more && no == less) return hex_apply(OP_MAX, yes, no);
    const bool negates = yes->op == OP_SUBTRACT && hex_is_value(yes->operands[0], 0) && yes->operands[1] == no;
    return negates && less == no && hex_is_value(more, 0) && no->range.low > INT64_MIN ? hex_apply(OP_MAX, yes, no)
                                                                                       : NULL;
}

/* The mask of the lanes in which a node is `one`, if it is `other` in the rest; or null. */
static hex_graph_node *where_is(hex_graph_node *node, int64_t one, int64_t other) {
    if (hex_is_constant(node))
        return node->k == one || node->k == other ? hex_truth(node->graph, node->k == one) : NULL;
    if (!node->base) return NULL;
    for (int64_t i = 0; i < hex_span(node->base); i++)
        if (node->values[i] != one && node->values[i] != other) return NULL;
    return hex_with(OP_EQUAL, node, one);
}

/* A C boolean stays a mask. */
static hex_graph_node *select_two_values(hex_graph_node *mask, hex_graph_node *yes, hex_graph_node *no,
                                         hex_value_range range) {
    if (hex_is_constant(yes) && hex_is_constant(no)) return NULL;
    hex_graph_node *first = where_is(yes, range.high, range.low),
                   *second = first ? where_is(no, range.high, range.low) : NULL;
    return second ? hex_either(hex_choose(mask, first, second), range.high, range.low) : NULL;
}

/* `if (mask) x += y` is `x += mask ? y : 0`, which needs no blend. */
static hex_graph_node *select_operand(hex_graph_node *mask, const hex_graph_node *changed, hex_graph_node *same) {
    if (changed->op != OP_ADD && changed->op != OP_AND && changed->op != OP_OR && changed->op != OP_XOR) return NULL;
    for (int i = 0; i < 2; i++) {
        if (changed->operands[i] != same) continue;
        hex_graph_node *neutral = hex_constant(mask->graph, changed->op == OP_AND ? -1 : 0);
        return hex_apply(changed->op, same, hex_choose(mask, changed->operands[!i], neutral));
    }
    return NULL;
}

static hex_graph_node *reselect(hex_graph_node *mask, hex_graph_node *yes, hex_graph_node *no) {
    if (yes->op == OP_SELECT && yes->operands[0] == mask) return hex_choose(mask, yes->operands[1], no);
    if (no->op == OP_SELECT && no->operands[0] == mask) return hex_choose(mask, yes, no->operands[2]);
    for (int i = 1; i <= 2; i++) {
        if (yes->op == OP_SELECT && yes->operands[i] == no)
            return hex_choose(hex_and(mask, i == 1 ? hex_not(yes->operands[0]) : yes->operands[0]),
                              yes->operands[3 - i], no);
        if (no->op == OP_SELECT && no->operands[i] == yes)
            return hex_choose(hex_or(mask, i == 1 ? no->operands[0] : hex_not(no->operands[0])), yes,
                              no->operands[3 - i]);
    }
    return NULL;
}

hex_graph_node *hex_simplify_selection(const hex_graph_node *node) {
    hex_graph_node *mask = node->operands[0], *yes = node->operands[1], *no = node->operands[2];
    if (hex_is_constant(mask)) return mask->k ? yes : no;
    if (yes == no || no->op == OP_UNDEFINED) return yes;
    if (yes->op == OP_UNDEFINED) return no;
    if (mask->op == OP_NOT) return hex_choose(mask->operands[0], no, yes);
    if (node->is_pointer) return select_pointers(mask, yes, no);
    if (node->is_mask) return select_masks(mask, yes, no);
    hex_graph_node *simpler = select_extreme(mask, yes, no);
    if (!simpler) simpler = select_two_values(mask, yes, no, node->range);
    if (!simpler) simpler = reselect(mask, yes, no);
    if (simpler || hex_width_of(node->range) > 16) return simpler; /* offsets do better as tables */
    simpler = select_operand(mask, yes, no);
    return simpler ? simpler : select_operand(hex_not(mask), no, yes);
}
