/* Rewrites each pure operation, as it is made, into the cheapest that has its value. */
#include "vectorise/graph/graph.h"

static bool commutes(hex_op op) {
    return op == OP_ADD || op == OP_MULTIPLY || op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_MIN ||
           op == OP_MAX || op == OP_EQUAL;
}

static bool has_constant(const hex_graph_node *node, hex_op op) {
    return node->op == op && hex_is_constant(node->operands[1]);
}

static bool are_opposite(const hex_graph_node *a, const hex_graph_node *b) {
    return (a->op == OP_NOT && a->operands[0] == b) || (b->op == OP_NOT && b->operands[0] == a);
}

/* `a` and `b` are the operands of an AND or an OR of masks, in either order. */
static hex_graph_node *absorb(hex_op op, hex_graph_node *a, hex_graph_node *b) {
    if (b->op != OP_AND && b->op != OP_OR) return NULL;
    for (int i = 0; i < 2; i++) {
        if (b->operands[i] == a) return b->op == op ? b : a;
        if (are_opposite(b->operands[i], a))
            return b->op == op ? hex_truth(a->graph, op == OP_OR) : hex_apply(op, a, b->operands[!i]);
    }
    return NULL;
}

static hex_graph_node *simplify_masks(hex_op op, hex_graph_node *a, hex_graph_node *b) {
    if (op == OP_XOR) return !hex_is_constant(b) ? NULL : b->k ? hex_not(a) : a;
    if (hex_is_constant(b)) return b->k == (op == OP_AND) ? a : b;
    if (a == b) return a;
    if (are_opposite(a, b)) return hex_truth(a->graph, op == OP_OR);
    hex_graph_node *absorbed = absorb(op, a, b);
    if (absorbed || (absorbed = absorb(op, b, a))) return absorbed;
    if (a->op != OP_NOT || b->op != OP_NOT) return NULL;
    return hex_not(hex_apply(op == OP_AND ? OP_OR : OP_AND, a->operands[0], b->operands[0]));
}

/* A set that was put together a bit at a time gives a bit back without being put together. */
static hex_graph_node *simplify_and(hex_graph_node *a, hex_graph_node *b) {
    if (a == b || !(a->range.maybe & ~b->range.ones)) return a;
    if (!(b->range.maybe & ~a->range.ones)) return b;
    if (!hex_is_constant(b)) return NULL;
    const uint64_t kept = (uint64_t)b->k;
    if (has_constant(a, OP_AND)) return hex_with(OP_AND, a->operands[0], a->operands[1]->k & b->k);
    if (a->op == OP_SIGN_EXTEND && !(kept >> a->k)) return hex_and(a->operands[0], b);
    if (a->op == OP_SHIFT_RIGHT && kept == 1 && a->operands[0]->range.low >= 0 && !a->base) {
        hex_graph_node *bit = hex_apply(OP_SHIFT_LEFT, b, a->operands[1]);
        return hex_either(hex_nonzero(hex_and(a->operands[0], bit)), 1, 0);
    }
    for (int i = 0; i < 2 && (a->op == OP_AND || a->op == OP_OR); i++) {
        const hex_value_range other = a->operands[!i]->range;
        if (a->op == OP_AND ? !(kept & ~other.ones) : !(kept & other.maybe)) return hex_and(a->operands[i], b);
    }
    return NULL;
}

/* Whether it is a left shift by a constant that loses no bit. */
static bool is_scaled(const hex_graph_node *node) {
    return has_constant(node, OP_SHIFT_LEFT) && node->operands[1]->k < 32 &&
           hex_is_within(node->operands[0], INT32_MIN, UINT32_MAX);
}

static hex_graph_node *simplify_right_shift(hex_graph_node *a, int64_t by) {
    if (has_constant(a, OP_SHIFT_RIGHT))
        return hex_with(OP_SHIFT_RIGHT, a->operands[0], HEX_MIN(a->operands[1]->k + by, 63));
    if (is_scaled(a)) {
        const int64_t left = a->operands[1]->k - by;
        return hex_with(left < 0 ? OP_SHIFT_RIGHT : OP_SHIFT_LEFT, a->operands[0], left < 0 ? -left : left);
    }
    if (has_constant(a, OP_ADD) && is_scaled(a->operands[0]) && a->operands[0]->operands[1]->k == by &&
        hex_span(a) < INT64_MAX)
        return hex_with(OP_ADD, a->operands[0]->operands[0], a->operands[1]->k >> by);
    if (by != 16 || a->op != OP_MULTIPLY) return NULL;
    const bool fits = hex_is_within(a->operands[0], 0, UINT16_MAX) && hex_is_within(a->operands[1], 0, UINT16_MAX);
    return fits ? hex_apply(OP_MULTIPLY_HIGH, a->operands[0], a->operands[1]) : NULL;
}

static bool is_cheap_to_clamp(const hex_graph_node *node) {
    return node->variability < VARYING || node->base || node->op == OP_BLOCK_TABLE;
}

/* Comparing narrow lanes with a wide scalar or table need not widen them. */
static hex_graph_node *narrow_comparison(hex_op op, hex_graph_node *lanes, hex_graph_node *other, bool lanes_first) {
    const int width = hex_width_of(lanes->range);
    if (lanes->variability < VARYING || !is_cheap_to_clamp(other) || width > 16 ||
        hex_width_of(hex_union(lanes->range, other->range)) <= width ||
        (other->variability == VARYING && hex_width_of(other->range) <= width))
        return NULL;
    const int64_t low = lanes->range.low, high = lanes->range.high;
    const int margin = hex_width_of(hex_interval(low - 1, high + 1)) == width;
    hex_graph_node *near = hex_clamp(other, low - margin, high + margin);
    hex_graph_node *result = hex_apply(op, lanes_first ? lanes : near, lanes_first ? near : lanes);
    if (margin) return result;
    if (op == OP_EQUAL) return hex_and(result, hex_not(hex_outside(other, low, high)));
    return hex_or(result, lanes_first ? hex_above(other, high) : hex_with(OP_LESS, other, low));
}

static hex_graph_node *simplify_comparison(hex_op op, hex_graph_node *a, hex_graph_node *b) {
    if (a == b) return hex_truth(a->graph, op == OP_EQUAL);
    if (op == OP_EQUAL && hex_is_constant(b) && is_scaled(a))
        return hex_with(OP_EQUAL, a->operands[0], b->k >> a->operands[1]->k);
    if (op == OP_EQUAL && hex_is_constant(b) && has_constant(a, OP_ADD))
        return hex_with(OP_EQUAL, a->operands[0], (int64_t)((uint64_t)b->k - (uint64_t)a->operands[1]->k));
    return NULL;
}

static hex_graph_node *simplify_with_constant(const hex_graph_node *node, hex_graph_node *a, int64_t b) {
    const bool is_power = b > 0 && !(b & (b - 1));
    switch (node->op) {
    case OP_ADD:
        if (!has_constant(a, OP_ADD)) return b ? NULL : a;
        return hex_with(OP_ADD, a->operands[0], (int64_t)((uint64_t)a->operands[1]->k + (uint64_t)b));
    case OP_SUBTRACT: return hex_with(OP_ADD, a, (int64_t)(0 - (uint64_t)b));
    case OP_MULTIPLY: return is_power ? hex_with(OP_SHIFT_LEFT, a, __builtin_ctzll((uint64_t)b)) : NULL;
    case OP_DIVIDE:
        return is_power && a->range.low >= 0 ? hex_with(OP_SHIFT_RIGHT, a, __builtin_ctzll((uint64_t)b)) : NULL;
    case OP_REMAINDER:
        if (b > 0 && hex_is_within(a, 1 - b, b - 1)) return a;
        return is_power && a->range.low >= 0 ? hex_with(OP_AND, a, b - 1) : NULL;
    case OP_OR:
    case OP_XOR:
    case OP_SHIFT_LEFT: return b ? NULL : a;
    case OP_SHIFT_RIGHT: return b ? simplify_right_shift(a, b) : a;
    default: return NULL;
    }
}

/* Small lanes are divided by a parameter through its reciprocal, which is exact while their product is under 2^16. */
static hex_graph_node *divide_by_scalar(hex_op op, hex_graph_node *a, hex_graph_node *b) {
    const int64_t most = HEX_MIN(b->range.high, HEX_CLAMP(a->range.high, 0, UINT16_MAX) + 1);
    if (a->variability < VARYING || b->variability == VARYING || b->range.low < 0 || most < 2 ||
        !hex_is_within(a, 0, UINT16_MAX / (most - 1)))
        return NULL;
    hex_graph_node *divisor = hex_clamp(b, 2, most);
    hex_graph_node *reciprocal = hex_with(OP_ADD, hex_apply(OP_DIVIDE, hex_constant(a->graph, UINT16_MAX), divisor), 1);
    hex_graph_node *quotient = hex_choose(hex_with(OP_LESS, b, 2), a, hex_apply(OP_MULTIPLY_HIGH, a, reciprocal));
    if (op == OP_DIVIDE) return quotient;
    hex_graph_node *rest = hex_apply(OP_SUBTRACT, a, hex_apply(OP_MULTIPLY, quotient, hex_clamp(b, 1, most)));
    return hex_assume(rest, 0, most - 1);
}

/* Such a set need not be put together to be shifted, cut or tested. */
static hex_graph_node *simplify_gathered(hex_op op, const hex_graph_node *set, hex_graph_node *constant) {
    if (op != OP_SHIFT_RIGHT && op != OP_AND && (op != OP_EQUAL || constant->k)) return NULL;
    hex_graph_node *first = hex_apply(op, set->operands[0], constant);
    return hex_apply(op == OP_EQUAL ? OP_AND : OP_OR, first, hex_apply(op, set->operands[1], constant));
}

static hex_graph_node *simplify(const hex_graph_node *node) {
    hex_graph_node *a = node->operands[0], *b = node->operands[node->count > 1];
    hex_graph_node *parted =
        a->op == OP_OR && hex_is_constant(b) && hex_is_gathered(a) ? simplify_gathered(node->op, a, b) : NULL;
    if (parted) return parted;
    switch (node->op) {
    case OP_SELECT: return hex_simplify_selection(node);
    case OP_NOT: return a->op == OP_NOT ? a->operands[0] : NULL;
    case OP_ASSUME: return hex_is_within(a, node->k, node->k2) ? a : NULL;
    case OP_SIGN_EXTEND: return hex_is_within(a, node->range.low, node->range.high) ? a : NULL;
    case OP_EQUAL:
    case OP_LESS: return simplify_comparison(node->op, a, b);
    case OP_MIN: return a == b || a->range.high <= b->range.low ? a : b->range.high <= a->range.low ? b : NULL;
    case OP_MAX: return a == b || a->range.high <= b->range.low ? b : b->range.high <= a->range.low ? a : NULL;
    case OP_AND: return node->is_mask ? simplify_masks(OP_AND, a, b) : simplify_and(a, b);
    case OP_DIVIDE:
    case OP_REMAINDER:
        if (!hex_is_constant(b)) return divide_by_scalar(node->op, a, b);
        break;
    case OP_OR:
        if (node->is_mask) return simplify_masks(OP_OR, a, b);
        break;
    case OP_XOR:
        if (a == b) return node->is_mask ? hex_truth(a->graph, false) : hex_constant(a->graph, 0);
        if (node->is_mask) return simplify_masks(OP_XOR, a, b);
        break;
    default: break;
    }
    return node->count == 2 && hex_is_constant(b) ? simplify_with_constant(node, a, b->k) : NULL;
}

/* A set of the eight directions has bits 1 to 8. It fits in a byte if it is kept as its half. */
static hex_graph_node *halve_set(const hex_graph_node *node) {
    const int first = node->op == OP_SELECT;
    if ((!first && node->op != OP_AND && node->op != OP_OR && node->op != OP_XOR) || node->variability < VARYING ||
        node->is_pointer || node->range.maybe & ~(uint64_t)0x1fe)
        return NULL;
    hex_graph_node halved = {node->op, node->count, .operands = {node->operands[0]}};
    bool gains = node->range.high > UINT8_MAX, constants = true;
    for (int i = first; i < node->count; i++) {
        gains |= is_scaled(node->operands[i]) && node->operands[i]->operands[1]->k == 1;
        constants &= hex_is_constant(node->operands[i]);
    }
    if (!gains || constants) return NULL;
    for (int i = first; i < node->count; i++) halved.operands[i] = hex_with(OP_SHIFT_RIGHT, node->operands[i], 1);
    return hex_with(OP_SHIFT_LEFT, hex_make(halved), 1);
}

hex_graph_node *hex_make(hex_graph_node model) {
    hex_graph_node **operands = model.operands;
    for (int i = 0; i < model.count; i++) operands[i] = hex_flatten(operands[i]);
    if (model.count == 2 && commutes(model.op) && !hex_is_constant(operands[1]) &&
        (hex_is_constant(operands[0]) || operands[0]->id > operands[1]->id)) {
        hex_graph_node *first = operands[0];
        operands[0] = operands[1];
        operands[1] = first;
    }
    hex_analyse(&model);
    if (!model.is_pointer && model.op != OP_SELECT && model.range.low == model.range.high)
        return model.is_mask ? hex_truth(model.graph, model.range.low) : hex_constant(model.graph, model.range.low);
    hex_graph_node *simpler = model.variability == CONSTANT && model.op != OP_SELECT ? NULL : simplify(&model);
    if (!simpler && !model.is_pointer) simpler = hex_fold_block_tables(&model);
    if (!simpler) simpler = halve_set(&model);
    if (!simpler && !model.is_pointer) simpler = hex_fold_tables(&model);
    for (int i = 0; i < 2 && !simpler && (model.op == OP_EQUAL || model.op == OP_LESS); i++)
        simpler = narrow_comparison(model.op, operands[i], operands[!i], i == 0);
    return simpler ? simpler : hex_intern(model.graph, &model);
}
