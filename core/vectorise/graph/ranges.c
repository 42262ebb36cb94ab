/* What each pure operation gives: for known operands, and as an interval with known bits. */
#include "vectorise/graph/graph.h"

__extension__ typedef __int128 wide;

static uint64_t smear(uint64_t bits) { return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0; }

hex_value_range hex_interval(int64_t low, int64_t high) {
    const uint64_t unknown = smear((uint64_t)(low ^ high));
    return (hex_value_range){low, high, (uint64_t)low | unknown, (uint64_t)low & ~unknown};
}

/* Past 64 bits a value wraps around, and may be any. */
static hex_value_range between(wide low, wide high) {
    return low < INT64_MIN || high > INT64_MAX ? hex_interval(INT64_MIN, INT64_MAX)
                                               : hex_interval((int64_t)low, (int64_t)high);
}

static hex_value_range with_bits(hex_value_range range, uint64_t maybe, uint64_t ones) {
    const uint64_t sign = (uint64_t)1 << 63;
    maybe &= range.maybe;
    ones |= range.ones;
    range.low = HEX_MAX(range.low, (int64_t)(ones | (maybe & sign)));
    range.high = HEX_MIN(range.high, (int64_t)(maybe & (ones | ~sign)));
    const hex_value_range narrowed = hex_interval(range.low, HEX_MAX(range.low, range.high));
    return (hex_value_range){narrowed.low, narrowed.high, maybe & narrowed.maybe, ones | narrowed.ones};
}

hex_value_range hex_union(hex_value_range a, hex_value_range b) {
    return (hex_value_range){HEX_MIN(a.low, b.low), HEX_MAX(a.high, b.high), a.maybe | b.maybe, a.ones & b.ones};
}

int hex_width_of(hex_value_range range) {
    int width = 8;
    while (width < 64 && (range.low < 0 ? range.low < -((int64_t)1 << (width - 1)) || range.high >> (width - 1) > 0
                                        : range.high >> width > 0))
        width *= 2;
    return width;
}

static hex_value_range of_corners(wide a, wide b, wide c, wide d) {
    return between(HEX_MIN(HEX_MIN(a, b), HEX_MIN(c, d)), HEX_MAX(HEX_MAX(a, b), HEX_MAX(c, d)));
}

static int low_zeros(hex_value_range range) { return range.maybe ? __builtin_ctzll(range.maybe) : 63; }

static hex_value_range with_low_zeros(hex_value_range range, int zeros) {
    return with_bits(range, UINT64_MAX << HEX_MIN(zeros, 63), 0);
}

static hex_value_range product(hex_value_range a, hex_value_range b) {
    return with_low_zeros(
        of_corners((wide)a.low * b.low, (wide)a.low * b.high, (wide)a.high * b.low, (wide)a.high * b.high),
        low_zeros(a) + low_zeros(b));
}

static wide magnitude(hex_value_range range) { return HEX_MAX(-(wide)range.low, (wide)range.high); }

static hex_value_range quotient(hex_value_range a, hex_value_range b) {
    if (b.low < 0) return between(-magnitude(a), magnitude(a));
    const int64_t least = HEX_MAX(b.low, 1), most = HEX_MAX(b.high, 1);
    return of_corners(a.low / least, a.low / most, a.high / least, a.high / most);
}

static hex_value_range remainder_of(hex_value_range a, hex_value_range b) {
    const wide most = HEX_MAX(magnitude(b) - 1, 0);
    return between(HEX_MIN(HEX_MAX(a.low, -most), 0), HEX_MAX(HEX_MIN(a.high, most), 0));
}

static hex_value_range shifted(hex_op op, hex_value_range a, hex_value_range by) {
    const int least = (int)HEX_CLAMP(by.low, 0, 63), most = (int)HEX_CLAMP(by.high, 0, 63);
    if (op == OP_SHIFT_RIGHT) {
        const hex_value_range range = of_corners(a.low >> least, a.low >> most, a.high >> least, a.high >> most);
        return least < most
                   ? range
                   : with_bits(range, (uint64_t)((int64_t)a.maybe >> most), (uint64_t)((int64_t)a.ones >> most));
    }
    const wide small = (wide)1 << least, large = (wide)1 << most;
    const hex_value_range range = of_corners(a.low * small, a.low * large, a.high * small, a.high * large);
    return least < most ? with_low_zeros(range, least + low_zeros(a))
                        : with_bits(range, a.maybe << most, a.ones << most);
}

static hex_value_range bitwise(hex_op op, hex_value_range a, hex_value_range b) {
    const hex_value_range both = hex_union(a, b);
    const int64_t most = (int64_t)smear((uint64_t)HEX_MAX(~HEX_MIN(both.low, 0), both.high < 0 ? 0 : both.high));
    hex_value_range range = hex_interval(~most, most);
    if (op == OP_OR) return with_bits(range, a.maybe | b.maybe, a.ones | b.ones);
    if (op == OP_XOR) return with_bits(range, (a.maybe | b.maybe) & ~(a.ones & b.ones), 0);
    if (a.low >= 0) range.high = HEX_MIN(range.high, a.high);
    if (b.low >= 0) range.high = HEX_MIN(range.high, b.high);
    return with_bits(range, a.maybe & b.maybe, a.ones & b.ones);
}

static hex_value_range of_entries(const hex_graph_node *node) {
    hex_value_range range = hex_interval(node->entries[0], node->entries[0]);
    for (int i = 1; i < node->entry_count; i++)
        range = hex_union(range, hex_interval(node->entries[i], node->entries[i]));
    return range;
}

static bool negates(const hex_graph_node *a, const hex_graph_node *b) {
    return a->op == OP_SUBTRACT && hex_is_value(a->operands[0], 0) && a->operands[1] == b && b->range.low > INT64_MIN;
}

static hex_value_range of_property(const hex_graph_node *node) {
    if (node->k2 == 1) return hex_interval(0, UINT8_MAX);
    return hex_interval(INT32_MIN, INT32_MAX);
}

static hex_value_range range_of(const hex_graph_node *node) {
    const hex_value_range a = node->operands[0]->range, b = node->operands[node->count > 1]->range;
    switch (node->op) {
    case OP_ADD: return with_low_zeros(between((wide)a.low + b.low, (wide)a.high + b.high), low_zeros(hex_union(a, b)));
    case OP_SUBTRACT: return between((wide)a.low - b.high, (wide)a.high - b.low);
    case OP_MULTIPLY: return product(a, b);
    case OP_MULTIPLY_HIGH: return hex_interval(a.low * b.low >> 16, a.high * b.high >> 16);
    case OP_DIVIDE: return quotient(a, b);
    case OP_REMAINDER: return remainder_of(a, b);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return bitwise(node->op, a, b);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return shifted(node->op, a, b);
    case OP_MIN: return hex_interval(HEX_MIN(a.low, b.low), HEX_MIN(a.high, b.high));
    case OP_MAX:
        if (negates(node->operands[0], node->operands[1]) || negates(node->operands[1], node->operands[0]))
            return hex_interval(0, HEX_MAX(a.high, b.high));
        return hex_interval(HEX_MAX(a.low, b.low), HEX_MAX(a.high, b.high));
    case OP_SIGN_EXTEND: return between(-((wide)1 << (node->k - 1)), ((wide)1 << (node->k - 1)) - 1);
    case OP_ASSUME: return hex_interval(HEX_CLAMP(a.low, node->k, node->k2), HEX_CLAMP(a.high, node->k, node->k2));
    case OP_EQUAL:
        return hex_interval(0, a.low <= b.high && b.low <= a.high && !(a.ones & ~b.maybe) && !(b.ones & ~a.maybe));
    case OP_LESS: return hex_interval(a.high < b.low, a.low < b.high);
    case OP_NOT:
    case OP_WRITABLE: return hex_interval(0, 1);
    case OP_SELECT: return hex_union(b, node->operands[2]->range);
    case OP_TABLE: return of_entries(node);
    case OP_PROPERTY:
    case OP_TAG: return of_property(node);
    case OP_BLOCK_TABLE: return b;
    default: return hex_interval(INT64_MIN, INT64_MAX);
    }
}

void hex_analyse(hex_graph_node *node) {
    const hex_op op = node->op;
    node->graph = node->operands[0]->graph;
    node->range = range_of(node);
    node->variability = op >= OP_PROPERTY && op <= OP_WRITABLE ? INVARIANT : CONSTANT;
    for (int i = 0; i < node->count; i++)
        node->variability = HEX_MAX(node->variability, node->operands[i]->variability);
    const bool inherits = op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_SELECT || op == OP_BLOCK_TABLE;
    if (inherits) node->is_mask = node->operands[1]->is_mask;
    node->is_mask |= op == OP_EQUAL || op == OP_LESS || op == OP_NOT || op == OP_WRITABLE;
    node->is_pointer = op == OP_SELECT && (node->operands[1]->is_pointer || node->operands[2]->is_pointer);
}

int64_t hex_evaluate(const hex_graph_node *node, const int64_t *operands) {
    const int64_t a = operands[0], b = operands[node->count > 1];
    const uint64_t x = (uint64_t)a, y = (uint64_t)b;
    switch (node->op) {
    case OP_ADD: return (int64_t)(x + y);
    case OP_SUBTRACT: return (int64_t)(x - y);
    case OP_MULTIPLY: return (int64_t)(x * y);
    case OP_MULTIPLY_HIGH: return (int64_t)(x * y >> 16);
    case OP_DIVIDE: return (int64_t)((wide)a / (b ? b : 1));
    case OP_REMAINDER: return (int64_t)((wide)a % (b ? b : 1));
    case OP_DIVIDE_UNSIGNED: return (int64_t)(x / (y ? y : 1));
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHIFT_LEFT: return (int64_t)(x << (y & 63));
    case OP_SHIFT_RIGHT: return a >> (y & 63);
    case OP_MIN: return HEX_MIN(a, b);
    case OP_MAX: return HEX_MAX(a, b);
    case OP_SIGN_EXTEND: return (int64_t)(x << (64 - node->k)) >> (64 - node->k);
    case OP_ASSUME: return HEX_CLAMP(a, node->k, node->k2);
    case OP_EQUAL: return a == b;
    case OP_LESS: return a < b;
    case OP_NOT: return !a;
    case OP_SELECT: return a ? b : operands[2];
    default: abort();
    }
}
