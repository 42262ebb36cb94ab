/* Floating point, where it can be worked out at build time, as for `hex_chance(site, wet ? 0.1 : 0.5)`. A node holds
 * such a number as its bits. */
#include <math.h>
#include <string.h>

#include "vectorise/translate/state.h"

static bool is_double(LLVMValueRef value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind; }

static bool is_usual(LLVMValueRef value) {
    return is_double(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind ||
           hex_bits_of(LLVMTypeOf(value));
}

static double number_of(LLVMValueRef like, int64_t bits) {
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &bits, sizeof narrow);
    return is_double(like) ? wide : narrow;
}

/* A float's sum, product or quotient is the double's, rounded. */
static int64_t bits_of(LLVMValueRef like, double wide) {
    const float narrow = (float)wide;
    int64_t bits = 0;
    memcpy(&bits, is_double(like) ? (const void *)&wide : &narrow, is_double(like) ? sizeof wide : sizeof narrow);
    return bits;
}

static int64_t evaluate(const void *context, const int64_t *operands) {
    LLVMValueRef instruction = *(const LLVMValueRef *)context, first = LLVMGetOperand(instruction, 0);
    const double a = number_of(first, operands[0]), b = number_of(first, operands[1]);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd: return bits_of(instruction, a + b);
    case LLVMFSub: return bits_of(instruction, a - b);
    case LLVMFMul: return bits_of(instruction, a * b);
    case LLVMFDiv: return bits_of(instruction, a / b);
    case LLVMFNeg: return bits_of(instruction, -a);
    case LLVMSIToFP:
    case LLVMUIToFP: return bits_of(instruction, (double)operands[0]);
    case LLVMFPToSI:
    case LLVMFPToUI: return fabs(a) < 0x1p62 ? (int64_t)a : INT64_MIN;
    case LLVMFCmp: /* a predicate has a bit each for equal, greater, less and unordered */
        return LLVMGetFCmpPredicate(instruction) >> (a == b ? 0 : a > b ? 1 : a < b ? 2 : 3) & 1;
    default: return bits_of(instruction, a);
    }
}

hex_graph_node *hex_compute_float(hex_translation *job, LLVMValueRef instruction) {
    static const char *const reason = "it computes with floating point";
    const LLVMOpcode code = LLVMGetInstructionOpcode(instruction);
    const int count = LLVMGetNumOperands(instruction), bits = hex_bits_of(LLVMTypeOf(instruction));
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    if (!is_usual(instruction) || !is_usual(first)) return hex_leave(job, reason);
    hex_graph_node *operands[2] = {hex_flatten(hex_value_of(job, first)),
                                   hex_flatten(hex_value_of(job, LLVMGetOperand(instruction, (unsigned)count - 1)))};
    if (operands[0]->is_pointer || operands[1]->is_pointer) return hex_leave(job, reason);
    if (code == LLVMSIToFP || code == LLVMUIToFP) {
        const int from = hex_bits_of(LLVMTypeOf(first));
        if (from > 1)
            operands[0] = code == LLVMSIToFP ? hex_as_signed(operands[0], from) : hex_as_unsigned(operands[0], from);
        if (!hex_is_within(operands[0], code == LLVMSIToFP ? INT32_MIN : 0, UINT32_MAX)) return hex_leave(job, reason);
    }
    hex_graph_node *result = hex_map(operands, count, evaluate, &instruction, code == LLVMFCmp, UINT8_MAX + 1);
    if (!result || (bits == 1 && code != LLVMFCmp)) return hex_leave(job, reason);
    if (bits <= 1) return result;
    const int64_t most = INT64_MAX >> (64 - HEX_MIN(bits + (code == LLVMFPToUI), 64));
    const int64_t least = code == LLVMFPToUI ? 0 : HEX_MAX(~most, INT64_MIN + 1);
    if (!hex_leave_if(job, hex_outside(result, least, most), "it converts a number to a type that cannot hold it"))
        return NULL;
    return hex_wrap(result, bits);
}
