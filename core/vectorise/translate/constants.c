/* The values of LLVM's constants, and the contents of globals that never change. */
#include <string.h>

#include "vectorise/translate/state.h"

enum { LARGEST_GLOBAL = 1 << 20 };

static hex_graph_node *float_of(hex_graph *graph, LLVMValueRef constant) {
    LLVMBool loses = false;
    const double wide = LLVMConstRealGetDouble(constant, &loses);
    const float narrow = (float)wide;
    int64_t bits = 0;
    switch (LLVMGetTypeKind(LLVMTypeOf(constant))) {
    case LLVMDoubleTypeKind: memcpy(&bits, &wide, sizeof wide); break;
    case LLVMFloatTypeKind: memcpy(&bits, &narrow, sizeof narrow); break;
    default: return hex_lost_pointer(graph);
    }
    return hex_constant(graph, bits);
}

/* What has no value that the graph can hold is a lost pointer, any use of which is left to `execute`. */
hex_graph_node *hex_value_of(hex_translation *job, LLVMValueRef value) {
    hex_graph *graph = job->graph;
    const int number = hex_number_of(job->ir, value), bits = hex_bits_of(LLVMTypeOf(value));
    if (LLVMIsAInstruction(value) || LLVMIsAArgument(value))
        return job->frame->values[number] ? job->frame->values[number] : hex_lost_pointer(graph);
    if (LLVMIsAGlobalValue(value) && number >= 0) return hex_address(hex_constant(graph, 0), -1 - number);
    if (bits == 1 && !LLVMIsAConstantExpr(value))
        return hex_truth(graph, LLVMIsAConstantInt(value) && !LLVMIsNull(value));
    if (LLVMIsAConstantInt(value) && bits) return hex_constant(graph, LLVMConstIntGetSExtValue(value));
    if (LLVMIsAConstantFP(value)) return float_of(graph, value);
    if (LLVMIsAConstantPointerNull(value)) return hex_constant(graph, 0);
    if (LLVMIsUndef(value)) return hex_leaf(graph, (hex_graph_node){.op = OP_UNDEFINED}, CONSTANT, 0, 0);
    if (!LLVMIsAConstantExpr(value)) return hex_lost_pointer(graph);
    if (LLVMGetConstOpcode(value) == LLVMGetElementPtr) return hex_element_address(job, value);
    return LLVMGetConstOpcode(value) == LLVMBitCast ? hex_value_of(job, LLVMGetOperand(value, 0))
                                                    : hex_lost_pointer(graph);
}

hex_graph_node *hex_element_address(hex_translation *job, LLVMValueRef element) {
    hex_graph_node *pointer = hex_value_of(job, LLVMGetOperand(element, 0));
    LLVMTypeRef type = LLVMArrayType(LLVMGetGEPSourceElementType(element), 0);
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(element); i++) {
        LLVMValueRef operand = LLVMGetOperand(element, i);
        hex_graph_node *index = hex_flatten(hex_value_of(job, operand));
        const int bits = hex_bits_of(LLVMTypeOf(operand));
        if (index->is_pointer || bits < 2) return hex_lost_pointer(job->graph);
        index = hex_as_signed(index, bits);
        const bool is_known = hex_is_constant(index);
        const int64_t bytes = hex_step_into(job->ir, &type, is_known ? index->k : 1);
        pointer = hex_offset_pointer(pointer,
                                     is_known ? hex_constant(job->graph, bytes) : hex_with(OP_MULTIPLY, index, bytes));
    }
    return pointer;
}

static void put_constant(hex_translation *job, hex_object *object, int offset, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    const int size = hex_size_of(job->ir, type);
    if (LLVMIsUndef(constant) || LLVMIsNull(constant)) {
        for (int at = 0; at < size; at += 8)
            hex_put_bytes(object, offset + at, hex_constant(job->graph, 0), HEX_MIN(size - at, 8));
    } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) {
        const bool is_packed = LLVMIsAConstantDataSequential(constant);
        const unsigned count = is_packed ? LLVMGetArrayLength(type) : (unsigned)LLVMGetNumOperands(constant);
        for (unsigned i = 0; i < count; i++) {
            LLVMTypeRef member = type;
            put_constant(job, object, offset + (int)hex_step_into(job->ir, &member, i),
                         is_packed ? LLVMGetElementAsConstant(constant, i) : LLVMGetOperand(constant, i));
        }
    } else {
        hex_graph_node *value = hex_value_of(job, constant);
        for (int at = 0; at < size; at += 8)
            hex_put_bytes(object, offset + at, hex_as_stored(value), HEX_MIN(size - at, 8));
    }
}

const hex_object *hex_global_object(hex_translation *job, int64_t object) {
    const size_t number = (size_t)(-1 - object);
    LLVMValueRef global = job->ir->globals.items[number];
    if (job->globals[number]) return job->globals[number];
    if (!LLVMIsAGlobalVariable(global) || !LLVMIsGlobalConstant(global) || !LLVMGetInitializer(global)) return NULL;
    const int size = hex_size_of(job->ir, LLVMGlobalGetValueType(global));
    if (size > LARGEST_GLOBAL) return NULL;
    hex_object *contents = hex_allocate(job->graph, 1, sizeof *contents + (size_t)size * sizeof(hex_byte));
    contents->size = size;
    put_constant(job, contents, 0, LLVMGetInitializer(global));
    return job->globals[number] = contents;
}

hex_routine *hex_routine_at(const hex_translation *job, const hex_graph_node *pointer) {
    const size_t number = (size_t)(-1 - pointer->k);
    const bool is_routine = pointer->op == OP_ADDRESS && pointer->k < 0 && number < job->ir->routines.count;
    return is_routine ? &job->ir->routines.items[number] : NULL;
}
