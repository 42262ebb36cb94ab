/* C's fixed widths on the graph's exact integers: wrapping, bytes and counts of bits. */
#include "vectorise/graph/graph.h"

hex_graph_node *hex_as_unsigned(hex_graph_node *value, int bits) {
    return bits >= 64 ? hex_flatten(value) : hex_with(OP_AND, value, (int64_t)(((uint64_t)1 << bits) - 1));
}

hex_graph_node *hex_as_signed(hex_graph_node *value, int bits) {
    return bits >= 64 ? hex_flatten(value)
                      : hex_make((hex_graph_node){OP_SIGN_EXTEND, 1, .operands = {value}, .k = bits});
}

hex_graph_node *hex_wrap(hex_graph_node *value, int bits) {
    if (value->is_pointer || value->op == OP_CONCATENATE || bits >= 64) return value;
    return hex_is_within(value, 0, (int64_t)(((uint64_t)1 << bits) - 1)) ? value : hex_as_signed(value, bits);
}

hex_graph_node *hex_concatenate(hex_graph_node *low, int low_size, hex_graph_node *high, int high_size) {
    const hex_graph_node model = {OP_CONCATENATE, 2, .operands = {low, high}, .k = low_size, .k2 = high_size};
    return hex_leaf(low->graph, model, HEX_MAX(low->variability, high->variability), INT64_MIN, INT64_MAX);
}

hex_graph_node *hex_lost_pointer(hex_graph *graph) {
    return hex_leaf(graph, (hex_graph_node){OP_LOST_POINTER, .is_pointer = true}, CONSTANT, 0, 0);
}

bool hex_has_pointer(const hex_graph_node *value) {
    return value->is_pointer || (value->op == OP_CONCATENATE &&
                                 (hex_has_pointer(value->operands[0]) || hex_has_pointer(value->operands[1])));
}

hex_graph_node *hex_extract(hex_graph_node *value, int offset, int size) {
    if (value->is_pointer) return offset == 0 && size == 8 ? value : hex_lost_pointer(value->graph);
    if (value->op == OP_UNDEFINED) return value;
    if (value->op != OP_CONCATENATE)
        return hex_wrap(hex_with(OP_SHIFT_RIGHT, value, HEX_MIN(8 * offset, 63)), 8 * size);
    const int low_size = (int)value->k;
    if (offset == 0 && size == low_size + value->k2) return value;
    if (offset + size <= low_size) return hex_extract(value->operands[0], offset, size);
    if (offset >= low_size) return hex_extract(value->operands[1], offset - low_size, size);
    hex_graph_node *low = hex_extract(value->operands[0], offset, low_size - offset);
    return hex_concatenate(low, low_size - offset, hex_extract(value->operands[1], 0, offset + size - low_size),
                           offset + size - low_size);
}

hex_graph_node *hex_flatten(hex_graph_node *value) {
    if (value->op != OP_CONCATENATE) return value;
    hex_graph_node *low = hex_flatten(value->operands[0]), *high = hex_flatten(value->operands[1]);
    if (low->is_pointer || high->is_pointer) return hex_lost_pointer(value->graph);
    low = hex_as_unsigned(low, 8 * (int)value->k);
    return hex_or(low, hex_with(OP_SHIFT_LEFT, hex_as_unsigned(high, 8 * (int)value->k2), 8 * value->k));
}

hex_graph_node *hex_has_bit(hex_graph_node *value, int bit) {
    return hex_nonzero(hex_with(OP_AND, value, (int64_t)((uint64_t)1 << bit)));
}

static int64_t ones_in(const void *unused, const int64_t *value) {
    (void)unused;
    return __builtin_popcountll((uint64_t)*value);
}

static int64_t zeros_in(const void *limit, const int64_t *value) {
    return *value ? __builtin_ctzll((uint64_t)*value) : *(const int *)limit;
}

static hex_graph_node *nibble_of(hex_graph_node *value, int bit) {
    return hex_with(OP_AND, hex_with(OP_SHIFT_RIGHT, value, bit), 15);
}

bool hex_is_gathered(const hex_graph_node *set) {
    const uint64_t bits = set->range.maybe;
    if (set->op == OP_SELECT) return set->base && !(bits & (bits - 1));
    return set->op == OP_OR && hex_is_gathered(set->operands[0]) && hex_is_gathered(set->operands[1]);
}

hex_graph_node *hex_count_ones(hex_graph_node *value, int bits) {
    value = hex_as_unsigned(value, bits);
    hex_graph_node *count = hex_map(&value, 1, ones_in, NULL, false, SHUFFLE_ENTRIES);
    if (count) return count;
    if (value->op == OP_SHIFT_LEFT && hex_is_constant(value->operands[1]) && hex_is_within(value, 0, UINT32_MAX))
        return hex_count_ones(value->operands[0], bits);
    count = hex_constant(value->graph, 0);
    for (int bit = 0; bit < bits; bit += hex_is_gathered(value) ? 1 : 4) {
        hex_graph_node *part =
            hex_is_gathered(value) ? hex_either(hex_has_bit(value, bit), 1, 0) : nibble_of(value, bit);
        count = hex_apply(OP_ADD, count, hex_map(&part, 1, ones_in, NULL, false, SHUFFLE_ENTRIES));
    }
    return count;
}

hex_graph_node *hex_trailing_zeros(hex_graph_node *value, int bits) {
    value = hex_as_unsigned(value, bits);
    const int highest = 63 - __builtin_clzll(value->range.maybe | 1), none = 0;
    hex_graph_node *zeros = hex_map(&value, 1, zeros_in, &highest, false, SHUFFLE_ENTRIES);
    if (zeros) return zeros;
    const int lowest = __builtin_ctzll(value->range.maybe);
    for (int bit = lowest + (highest - lowest) / 4 * 4; bit >= lowest; bit -= 4) {
        hex_graph_node *nibble = nibble_of(value, bit);
        hex_graph_node *own = hex_with(OP_ADD, hex_map(&nibble, 1, zeros_in, &none, false, SHUFFLE_ENTRIES), bit);
        zeros = zeros ? hex_choose(hex_nonzero(nibble), own, zeros) : own;
    }
    return zeros;
}

hex_graph_node *hex_leading_zeros(hex_graph_node *value, int bits) {
    value = hex_as_unsigned(value, bits);
    for (int step = 1; step < bits; step *= 2) value = hex_or(value, hex_with(OP_SHIFT_RIGHT, value, step));
    return hex_apply(OP_SUBTRACT, hex_constant(value->graph, bits), hex_count_ones(value, bits));
}
