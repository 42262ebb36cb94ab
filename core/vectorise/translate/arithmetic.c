/* Integer instructions. A value of an N-bit type is any node that is equal to it modulo 2^N, so it is wrapped only
 * where its sign or its high bits count. What C leaves undefined is left to `execute`, but for signed overflow: rules
 * are compiled with -fwrapv. */
#include <string.h>

#include "vectorise/translate/state.h"

int hex_bits_of(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64
               ? (int)LLVMGetIntTypeWidth(type)
               : 0;
}

static hex_graph_node *divide(hex_translation *job, hex_op op, bool is_signed, hex_graph_node *a, hex_graph_node *b,
                              int bits) {
    a = is_signed ? hex_as_signed(a, bits) : hex_as_unsigned(a, bits);
    b = is_signed ? hex_as_signed(b, bits) : hex_as_unsigned(b, bits);
    hex_graph_node *traps = hex_with(OP_EQUAL, b, 0);
    if (is_signed)
        traps = hex_or(traps, hex_and(hex_with(OP_EQUAL, a, INT64_MIN >> (64 - bits)), hex_with(OP_EQUAL, b, -1)));
    if (!hex_leave_if(job, traps, "it divides by zero")) return NULL;
    if (is_signed || (a->range.low >= 0 && b->range.low >= 0)) return hex_apply(op, a, b);
    hex_graph_node *quotient = hex_apply(OP_DIVIDE_UNSIGNED, a, b);
    if (op == OP_DIVIDE) return quotient;
    hex_graph_node *rest = hex_apply(OP_SUBTRACT, a, hex_apply(OP_MULTIPLY, quotient, b));
    return b->range.low >= 0 ? hex_assume(rest, 0, HEX_MAX(b->range.high - 1, 0)) : rest;
}

static hex_graph_node *shift(hex_translation *job, LLVMOpcode code, hex_graph_node *a, hex_graph_node *by, int bits) {
    by = hex_as_unsigned(by, bits);
    if (!hex_leave_if(job, hex_outside(by, 0, bits - 1), "it shifts by more than the width of a type")) return NULL;
    by = hex_assume(by, 0, bits - 1);
    if (code == LLVMShl) return hex_apply(OP_SHIFT_LEFT, a, by);
    a = code == LLVMAShr ? hex_as_signed(a, bits) : hex_as_unsigned(a, bits);
    hex_graph_node *shifted = hex_apply(OP_SHIFT_RIGHT, a, by);
    if (code == LLVMAShr || a->range.low >= 0) return shifted;
    hex_graph_node *signs =
        hex_with(OP_SHIFT_LEFT, hex_apply(OP_SHIFT_RIGHT, hex_constant(a->graph, INT64_MIN), by), 1);
    return hex_and(shifted, hex_with(OP_XOR, signs, -1));
}

/* Two cells are compared a field at a time, and most fields of a copy are the same nodes. */
static hex_graph_node *equal(hex_graph_node *a, hex_graph_node *b, int bits) {
    const hex_graph_node *parts = a->op == OP_CONCATENATE ? a : b;
    if (parts->op == OP_CONCATENATE) {
        const int low = (int)parts->k, high = (int)parts->k2;
        hex_graph_node *first = equal(hex_extract(a, 0, low), hex_extract(b, 0, low), 8 * low);
        return hex_and(first, equal(hex_extract(a, low, high), hex_extract(b, low, high), 8 * high));
    }
    if (a->range.low < 0 && b->range.low < 0)
        return hex_apply(OP_EQUAL, hex_as_signed(a, bits), hex_as_signed(b, bits));
    if (hex_as_signed(a, bits) == a && hex_as_signed(b, bits) == b) return hex_apply(OP_EQUAL, a, b);
    return hex_apply(OP_EQUAL, hex_as_unsigned(a, bits), hex_as_unsigned(b, bits));
}

static hex_graph_node *less(hex_graph_node *a, hex_graph_node *b, bool is_signed, int bits) {
    if (is_signed) return hex_apply(OP_LESS, hex_as_signed(a, bits), hex_as_signed(b, bits));
    /* `(unsigned)i < count` need not widen a small `i`. */
    if (hex_is_within(a, INT16_MIN, INT16_MAX) && hex_is_within(b, 0, INT16_MAX) && bits >= 16)
        return hex_and(hex_not(hex_with(OP_LESS, a, 0)), hex_apply(OP_LESS, a, b));
    a = hex_as_unsigned(a, bits);
    b = hex_as_unsigned(b, bits);
    if (a->range.low >= 0 && b->range.low >= 0) return hex_apply(OP_LESS, a, b);
    return hex_apply(OP_LESS, hex_with(OP_XOR, a, INT64_MIN), hex_with(OP_XOR, b, INT64_MIN));
}

static hex_graph_node *compare(LLVMIntPredicate test, hex_graph_node *a, hex_graph_node *b, int bits) {
    const bool is_signed = test >= LLVMIntSGT;
    switch (test) {
    case LLVMIntEQ: return equal(a, b, bits);
    case LLVMIntNE: return hex_not(equal(a, b, bits));
    case LLVMIntULT:
    case LLVMIntSLT: return less(a, b, is_signed, bits);
    case LLVMIntUGT:
    case LLVMIntSGT: return less(b, a, is_signed, bits);
    case LLVMIntUGE:
    case LLVMIntSGE: return hex_not(less(a, b, is_signed, bits));
    default: return hex_not(less(b, a, is_signed, bits));
    }
}

/* Null unless they point into one object, or the test is for null. */
static hex_graph_node *compare_pointers(LLVMIntPredicate test, hex_graph_node *a, hex_graph_node *b) {
    for (int i = 0; i < 2; i++) {
        const hex_graph_node *either = i ? b : a;
        if (either->op != OP_SELECT) continue;
        hex_graph_node *yes = compare_pointers(test, i ? a : either->operands[1], i ? either->operands[1] : b);
        hex_graph_node *no = compare_pointers(test, i ? a : either->operands[2], i ? either->operands[2] : b);
        return yes && no ? hex_choose(either->operands[0], yes, no) : NULL;
    }
    if (a->op == OP_ADDRESS && b->op == OP_ADDRESS && a->k == b->k)
        return compare(test < LLVMIntUGT ? test : test + (LLVMIntSGT - LLVMIntUGT), a->operands[0], b->operands[0], 64);
    if (test > LLVMIntNE || a->op == OP_LOST_POINTER || b->op == OP_LOST_POINTER) return NULL;
    if (!hex_is_value(a, 0) && !hex_is_value(b, 0)) return NULL;
    if (!a->is_pointer && !b->is_pointer) return compare(test, a, b, 64);
    return hex_truth(a->graph, test == LLVMIntNE);
}

static hex_graph_node *convert(LLVMOpcode code, hex_graph_node *value, int from, int to) {
    if (from == 1) return hex_either(value, code == LLVMSExt ? -1 : 1, 0);
    if (to == 1) return hex_has_bit(value, 0);
    if (code == LLVMTrunc) return to % 8 ? hex_wrap(hex_flatten(value), to) : hex_extract(value, 0, to / 8);
    return code == LLVMSExt ? hex_as_signed(value, from) : hex_as_unsigned(value, from);
}

static hex_graph_node *combine(hex_translation *job, LLVMOpcode code, hex_graph_node *a, hex_graph_node *b, int bits) {
    switch (code) {
    case LLVMAnd: return hex_and(a, b);
    case LLVMOr: return hex_or(a, b);
    case LLVMXor: return hex_apply(OP_XOR, a, b);
    case LLVMAdd: return hex_apply(OP_ADD, a, b);
    case LLVMSub: return hex_apply(OP_SUBTRACT, a, b);
    case LLVMMul: return hex_apply(OP_MULTIPLY, a, b);
    case LLVMSDiv:
    case LLVMUDiv: return divide(job, OP_DIVIDE, code == LLVMSDiv, a, b, bits);
    case LLVMSRem:
    case LLVMURem: return divide(job, OP_REMAINDER, code == LLVMSRem, a, b, bits);
    default: return shift(job, code, a, b, bits);
    }
}

static bool is_of_bit_field(LLVMValueRef value) {
    size_t size = 0;
    return strncmp(LLVMGetValueName2(value, &size), "bf.", 3) == 0;
}

/* How many bits clang's steps for reading a bit-field have kept by this one. */
static int field_width(LLVMValueRef step) {
    const int bits = hex_bits_of(LLVMTypeOf(step));
    const LLVMOpcode code = LLVMIsAInstruction(step) ? LLVMGetInstructionOpcode(step) : LLVMLoad;
    if (code == LLVMZExt || code == LLVMSExt) return field_width(LLVMGetOperand(step, 0));
    if ((code != LLVMAnd && code != LLVMLShr && code != LLVMAShr) || !LLVMIsAConstantInt(LLVMGetOperand(step, 1)))
        return bits;
    const uint64_t constant = LLVMConstIntGetZExtValue(LLVMGetOperand(step, 1));
    return code == LLVMAnd ? __builtin_popcountll(constant) : bits - (int)constant;
}

/* GCC's C computes with a bit-field of over 32 bits at that width, and clang's at 64. */
static bool reads_wide_field(LLVMValueRef instruction) {
    LLVMUseRef use = LLVMGetFirstUse(instruction);
    if (!use || !is_of_bit_field(instruction) || hex_bits_of(LLVMTypeOf(instruction)) != 64) return false;
    return !is_of_bit_field(LLVMGetUser(use)) && field_width(instruction) > 32 && field_width(instruction) < 64;
}

hex_graph_node *hex_compute(hex_translation *job, LLVMValueRef instruction) {
    const LLVMOpcode code = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    hex_graph_node *a = hex_value_of(job, first);
    hex_graph_node *b = LLVMGetNumOperands(instruction) > 1 ? hex_value_of(job, LLVMGetOperand(instruction, 1)) : a;
    const int from = hex_bits_of(LLVMTypeOf(first)), bits = hex_bits_of(LLVMTypeOf(instruction));
    if (LLVMGetTypeKind(LLVMTypeOf(first)) == LLVMPointerTypeKind) {
        hex_graph_node *result = compare_pointers(LLVMGetICmpPredicate(instruction), hex_flatten(a), hex_flatten(b));
        return result ? result : hex_leave(job, "it compares pointers to different things");
    }
    if (code == LLVMSub && a->op == OP_ADDRESS && b->op == OP_ADDRESS && a->k == b->k)
        return hex_apply(OP_SUBTRACT, a->operands[0], b->operands[0]);
    if (bits == 1 && code == LLVMAdd && a->is_mask && b->is_mask) return hex_apply(OP_XOR, a, b); /* `flag--` */
    if (!from || !bits || (bits == 1 && from == 1 && code != LLVMAnd && code != LLVMOr && code != LLVMXor))
        return hex_leave(job, "it computes with a vector, or with a type of over 64 bits");
    if (reads_wide_field(instruction))
        return hex_leave(job, "it reads a bit-field of over 32 bits, on which compilers differ");
    if (hex_has_pointer(a) || hex_has_pointer(b)) return hex_leave(job, "it uses a pointer as a number");
    if (code == LLVMICmp) return compare(LLVMGetICmpPredicate(instruction), a, b, from);
    if (code == LLVMTrunc || code == LLVMZExt || code == LLVMSExt) return convert(code, a, from, bits);
    hex_graph_node *result = combine(job, code, a, b, bits);
    return result && bits > 1 ? hex_wrap(result, bits) : result;
}
