/* Runs a function's blocks in order, each once for all the lanes that reach it. */
#include <string.h>

#include "vectorise/translate/state.h"

/* Past these a kernel would take too long to make or to compile, and the rest of the rule is left to `execute`. */
enum { MOST_CODE = 8000, STEPS_A_COUNT = 4096, MOST_STEPS = 4000000, MOST_BYTES = 1 << 30 };
enum { LARGEST_LOCAL = 4096, MOST_RECURSION = 6, MOST_ARGUMENTS = 32 };

static hex_node *address_of(hex_translation *job, int object) {
    return hex_address(hex_constant(job->graph, 0), object);
}

static hex_node *as_stored(hex_node *value) { return value->is_mask ? hex_either(value, 1, 0) : value; }

static hex_node *load_as(hex_translation *job, hex_node *address, LLVMTypeRef type) {
    const int size = hex_size_of(job->ir, type);
    if (!size || size > LARGEST_LOCAL) return hex_leave(job, "it copies a struct that is empty, or over 4 KiB");
    hex_node *value = hex_load(job, hex_flatten(address), size);
    return value && hex_bits_of(type) == 1 ? hex_has_bit(value, 0) : value;
}

static void store_value(hex_translation *job, hex_node *address, LLVMValueRef value) {
    hex_store(job, hex_flatten(address), as_stored(hex_value_of(job, value)), hex_size_of(job->ir, LLVMTypeOf(value)));
}

static hex_node *allocate(hex_translation *job, LLVMTypeRef type) {
    const int size = hex_size_of(job->ir, type);
    /* It is only lost, so that the paths that do not use it are still translated. */
    return size > LARGEST_LOCAL ? hex_lost_pointer(job->graph) : address_of(job, hex_add_object(job, size));
}

/* A phi is a variable, which is stored on the way to its block. */
static void go_to(hex_translation *job, hex_state *state, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    hex_state *current = job->state == state ? NULL : job->state;
    job->state = state;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); state && LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi, i) != from) i++;
        hex_node *variable = job->frame->values[job->frame->routine->value_count + hex_number_of(job->ir, phi)];
        if (job->state) store_value(job, variable, LLVMGetIncomingValue(phi, i));
    }
    hex_wait_for(job, job->state, hex_block_number(job->ir, to));
    job->state = current;
}

static hex_node *condition_of(hex_translation *job, LLVMValueRef value) {
    hex_node *mask = hex_value_of(job, value);
    return mask->is_mask ? mask : hex_leave(job, "it tests a value that cannot be traced");
}

static void branch(hex_translation *job, LLVMValueRef instruction) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(instruction);
    const bool is_conditional = LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction);
    hex_node *mask = is_conditional ? condition_of(job, LLVMGetCondition(instruction)) : NULL;
    if (mask) go_to(job, hex_split(job, mask), from, LLVMGetSuccessor(instruction, 0));
    go_to(job, job->state, from, LLVMGetSuccessor(instruction, is_conditional));
}

static void run_switch(hex_translation *job, LLVMValueRef instruction) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(instruction);
    const int bits = hex_bits_of(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    hex_node *value = hex_flatten(hex_value_of(job, LLVMGetOperand(instruction, 0)));
    if (value->is_pointer || bits < 2) hex_leave(job, "it tests a value that cannot be traced");
    for (unsigned i = 1; job->state && i < LLVMGetNumSuccessors(instruction); i++) {
        hex_node *mask =
            hex_apply(OP_EQUAL, hex_as_signed(value, bits), hex_value_of(job, LLVMGetOperand(instruction, 2 * i)));
        go_to(job, hex_split(job, mask), from, LLVMGetSuccessor(instruction, i));
    }
    go_to(job, job->state, from, LLVMGetSuccessor(instruction, 0));
}

static void run_return(hex_translation *job, LLVMValueRef instruction) {
    const hex_frame *frame = job->frame;
    if (LLVMGetNumOperands(instruction))
        store_value(job, address_of(job, frame->result), LLVMGetOperand(instruction, 0));
    if (job->state) job->state->count = frame->result + 1;
    hex_wait_for(job, job->state, frame->routine->block_count);
    job->state = NULL;
}

static hex_node *call_through(hex_translation *job, LLVMValueRef instruction, hex_node *pointer, hex_node **arguments);

/* A pointer that picks one of several functions is a branch. */
static hex_node *call_either(hex_translation *job, LLVMValueRef instruction, const hex_node *pointer,
                             hex_node **arguments) {
    const bool is_void = LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind;
    const int size = is_void ? 0 : hex_size_of(job->ir, LLVMTypeOf(instruction)), result = hex_add_object(job, size);
    hex_state *sides[2];
    sides[0] = hex_split(job, pointer->operands[0]);
    sides[1] = job->state;
    for (int i = 0; i < 2; i++) {
        hex_enter(job, sides[i]);
        hex_node *value = job->state ? call_through(job, instruction, pointer->operands[1 + i], arguments) : NULL;
        if (value && job->state) hex_store(job, address_of(job, result), as_stored(value), size);
        hex_release_request(job);
        sides[i] = job->state;
    }
    hex_enter(job, hex_join(job, sides[0], sides[1]));
    hex_node *value = job->state && size ? load_as(job, address_of(job, result), LLVMTypeOf(instruction)) : NULL;
    if (job->state) job->state->count = result;
    return value;
}

/* Two sources have different types for a pointer to one struct. */
static bool is_like(LLVMTypeRef a, LLVMTypeRef b) {
    return a == b || (LLVMGetTypeKind(a) == LLVMPointerTypeKind && LLVMGetTypeKind(b) == LLVMPointerTypeKind);
}

static bool takes_arguments_of(const hex_routine *routine, LLVMValueRef call) {
    LLVMTypeRef type = LLVMGlobalGetValueType(routine->function);
    bool takes = !LLVMIsFunctionVarArg(type) && LLVMCountParamTypes(type) == LLVMGetNumArgOperands(call) &&
                 is_like(LLVMGetReturnType(type), LLVMTypeOf(call));
    for (unsigned i = 0; takes && i < LLVMGetNumArgOperands(call); i++)
        takes = is_like(LLVMTypeOf(routine->values[i]), LLVMTypeOf(LLVMGetOperand(call, i)));
    return takes;
}

static hex_node *call_through(hex_translation *job, LLVMValueRef instruction, hex_node *pointer, hex_node **arguments) {
    if (pointer->op == OP_SELECT) return call_either(job, instruction, pointer, arguments);
    hex_routine *routine = hex_routine_at(job, pointer);
    if (!routine) return hex_leave(job, "it calls through a pointer that cannot be traced, or has assembly");
    if (!routine->block_count) return hex_call_builtin(job, routine, arguments);
    if (!takes_arguments_of(routine, instruction))
        return hex_leave(job, "it calls a function with no fixed list of arguments");
    hex_node *result = NULL;
    if (hex_call_header(job, routine->name, arguments, &result)) return result;
    /* A set stays held through a call that asks for nothing, such as the hex_fresh in the set that follows it. */
    if (hex_may_ask(job->ir, routine)) hex_release_request(job);
    const hex_asked held = job->held;
    job->held.target = NULL;
    result = hex_call(job, routine, arguments);
    if (held.target && job->state) job->held = held;
    return result;
}

static hex_node *run_call(hex_translation *job, LLVMValueRef instruction) {
    hex_node *arguments[MOST_ARGUMENTS] = {0};
    if (LLVMGetNumArgOperands(instruction) > MOST_ARGUMENTS) return hex_leave(job, "it passes over 32 arguments");
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
        arguments[i] = hex_value_of(job, LLVMGetOperand(instruction, i));
    hex_node *result =
        call_through(job, instruction, hex_flatten(hex_value_of(job, LLVMGetCalledValue(instruction))), arguments);
    job->frame->values[hex_number_of(job->ir, instruction)] = result;
    if (!LLVMIsAInvokeInst(instruction)) return result;
    hex_release_request(job);
    branch(job, instruction); /* whatever could throw is left */
    return result;
}

static hex_node *extract_member(hex_translation *job, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    int64_t offset = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
        offset += hex_step_into(job->ir, &type, LLVMGetIndices(instruction)[i]);
    return hex_extract(hex_value_of(job, LLVMGetOperand(instruction, 0)), (int)offset, hex_size_of(job->ir, type));
}

static hex_node *run_instruction(hex_translation *job, LLVMValueRef instruction, int number) {
    const LLVMOpcode code = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef first = LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    switch (code) {
    case LLVMBr: branch(job, instruction); return NULL;
    case LLVMSwitch: run_switch(job, instruction); return NULL;
    case LLVMRet: run_return(job, instruction); return NULL;
    case LLVMCall:
    case LLVMInvoke: return run_call(job, instruction);
    case LLVMAlloca:
        if (job->frame->values[number]) return job->frame->values[number];
        return hex_leave(job, "it has an array whose length varies");
    case LLVMPHI:
        return load_as(job, job->frame->values[job->frame->routine->value_count + number], LLVMTypeOf(instruction));
    case LLVMLoad: return load_as(job, hex_value_of(job, first), LLVMTypeOf(instruction));
    case LLVMStore: store_value(job, hex_value_of(job, LLVMGetOperand(instruction, 1)), first); return NULL;
    case LLVMGetElementPtr: return hex_element_address(job, instruction);
    case LLVMExtractValue: return extract_member(job, instruction);
    case LLVMPtrToInt:
        if (hex_bits_of(LLVMTypeOf(instruction)) != 64) break;
        return hex_value_of(job, first);
    case LLVMBitCast:
    case LLVMFreeze: return hex_value_of(job, first);
    case LLVMSelect:
        if (!condition_of(job, first)) return NULL;
        return hex_choose(hex_value_of(job, first), hex_value_of(job, LLVMGetOperand(instruction, 1)),
                          hex_value_of(job, LLVMGetOperand(instruction, 2)));
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFNeg:
    case LLVMFCmp:
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt: return hex_compute_float(job, instruction);
    case LLVMUnreachable: return hex_leave(job, "it does not return");
    default:
        if (code != LLVMFRem &&
            ((code >= LLVMAdd && code <= LLVMXor) || (code >= LLVMTrunc && code <= LLVMSExt) || code == LLVMICmp))
            return hex_compute(job, instruction);
    }
    return hex_leave(job, "it does something that has no vector form");
}

static void run_block(hex_translation *job, int block) {
    hex_frame *frame = job->frame;
    LLVMValueRef at = LLVMGetFirstInstruction(frame->routine->blocks[block]);
    for (int number = hex_number_of(job->ir, at); job->state; at = frame->routine->values[++number]) {
        if (LLVMGetDebugLocLine(at)) frame->at = at;
        if (LLVMIsATerminatorInst(at)) hex_release_request(job);
        if (++job->steps % STEPS_A_COUNT == 0) job->is_too_long |= hex_code_size(job, 0) > MOST_CODE;
        if (job->steps > MOST_STEPS || job->is_too_long || job->graph->allocated > MOST_BYTES)
            hex_leave(job, "the rule is too long to go on from here");
        else if (hex_is_unsequenced(job->ir, frame->routine, number))
            hex_leave(job, "C leaves the order of its draws or other effects open; give each its own statement");
        else
            frame->values[number] = run_instruction(job, at, number);
        if (!job->state) break;
    }
}

void hex_run_blocks(hex_translation *job, int first, int last) {
    run_block(job, first);
    for (int block = first + 1; block <= last; block++) {
        if (!job->frame->waiting[block] && job->frame->routine->loop_ends[block] < 0) continue;
        hex_enter(job, hex_gather(job, block));
        if (job->frame->routine->loop_ends[block] < 0) {
            run_block(job, block);
            continue;
        }
        hex_run_loop(job, block);
        block = job->frame->routine->loop_ends[block];
    }
}

/* All of a call's objects are made at its start, so that any two of its states have the same. */
static void make_locals(hex_translation *job, hex_node **arguments) {
    const hex_routine *routine = job->frame->routine;
    const unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    const int parameters = (int)LLVMCountParams(routine->function);
    for (int i = 0; i < routine->value_count && job->state; i++) {
        LLVMValueRef value = routine->values[i];
        hex_node **place = &job->frame->values[i];
        LLVMAttributeRef copy =
            i < parameters ? LLVMGetEnumAttributeAtIndex(routine->function, (unsigned)i + 1, by_value) : NULL;
        if (copy) {
            *place = allocate(job, LLVMGetTypeAttributeValue(copy));
            hex_copy_memory(job, *place, arguments[i],
                            HEX_MIN(hex_size_of(job->ir, LLVMGetTypeAttributeValue(copy)), LARGEST_LOCAL));
        } else if (i < parameters) {
            *place = arguments[i];
        } else if (LLVMIsAPHINode(value)) {
            place[routine->value_count] = allocate(job, LLVMTypeOf(value));
        } else if (LLVMIsAAllocaInst(value) && hex_is_value(hex_value_of(job, LLVMGetOperand(value, 0)), 1)) {
            *place = allocate(job, LLVMGetAllocatedType(value));
        }
    }
}

hex_node *hex_call(hex_translation *job, hex_routine *routine, hex_node **arguments) {
    int recursion = 0;
    for (const hex_frame *frame = job->frame; frame; frame = frame->caller) recursion += frame->routine == routine;
    if (recursion > MOST_RECURSION) return hex_leave(job, "it calls itself over 6 times in a row");
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(routine->function));
    const bool is_void = LLVMGetTypeKind(type) == LLVMVoidTypeKind;
    hex_frame frame = {.caller = job->frame,
                       .routine = routine,
                       .values = hex_new(2 * (size_t)routine->value_count, sizeof(hex_node *)),
                       .waiting = hex_new((size_t)routine->block_count + 1, sizeof(hex_state *)),
                       .result = hex_add_object(job, is_void ? 0 : hex_size_of(job->ir, type))};
    job->frame = &frame;
    make_locals(job, arguments);
    hex_run_blocks(job, 0, routine->block_count - 1);
    hex_enter(job, hex_gather(job, routine->block_count));
    hex_node *result = job->state && !is_void ? load_as(job, address_of(job, frame.result), type) : NULL;
    if (job->state) job->state->count = frame.result;
    job->frame = frame.caller;
    free(frame.values);
    free(frame.waiting);
    return result;
}
