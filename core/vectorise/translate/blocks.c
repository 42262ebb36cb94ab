/* Runs a function's blocks in order, each once for all the lanes that reach it. */
#include "vectorise/translate/state.h"

/* Past these a kernel would take too long to make or to compile, and the rest of the rule is left to `execute`. */
enum { MOST_CODE = 8000, STEPS_A_COUNT = 4096, MOST_STEPS = 4000000, MOST_BYTES = 1 << 30 };

static void store_value(hex_translation *job, hex_graph_node *address, LLVMValueRef value) {
    hex_store(job, hex_flatten(address), hex_as_stored(hex_value_of(job, value)),
              hex_size_of(job->ir, LLVMTypeOf(value)));
}

/* A phi is a variable, which is stored on the way to its block. */
static void go_to(hex_translation *job, hex_state *state, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    hex_state *current = job->state == state ? NULL : job->state;
    job->state = state;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); state && LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi, i) != from) i++;
        hex_graph_node *variable = job->frame->values[job->frame->routine->value_count + hex_number_of(job->ir, phi)];
        if (job->state) store_value(job, variable, LLVMGetIncomingValue(phi, i));
    }
    hex_wait_for(job, job->state, hex_block_number(job->ir, to));
    job->state = current;
}

static hex_graph_node *condition_of(hex_translation *job, LLVMValueRef value) {
    hex_graph_node *mask = hex_value_of(job, value);
    return mask->is_mask ? mask : hex_leave(job, "it tests a value that cannot be traced");
}

static void branch(hex_translation *job, LLVMValueRef instruction) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(instruction);
    const bool is_conditional = LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction);
    hex_graph_node *mask = is_conditional ? condition_of(job, LLVMGetCondition(instruction)) : NULL;
    if (mask) go_to(job, hex_split(job, mask), from, LLVMGetSuccessor(instruction, 0));
    go_to(job, job->state, from, LLVMGetSuccessor(instruction, is_conditional));
}

static void run_switch(hex_translation *job, LLVMValueRef instruction) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(instruction);
    const int bits = hex_bits_of(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    hex_graph_node *value = hex_flatten(hex_value_of(job, LLVMGetOperand(instruction, 0)));
    if (value->is_pointer || bits < 2) hex_leave(job, "it tests a value that cannot be traced");
    for (unsigned i = 1; job->state && i < LLVMGetNumSuccessors(instruction); i++) {
        hex_graph_node *mask =
            hex_apply(OP_EQUAL, hex_as_signed(value, bits), hex_value_of(job, LLVMGetOperand(instruction, 2 * i)));
        go_to(job, hex_split(job, mask), from, LLVMGetSuccessor(instruction, i));
    }
    go_to(job, job->state, from, LLVMGetSuccessor(instruction, 0));
}

static void run_return(hex_translation *job, LLVMValueRef instruction) {
    const hex_call_frame *frame = job->frame;
    if (LLVMGetNumOperands(instruction))
        store_value(job, hex_start_of(job, frame->result), LLVMGetOperand(instruction, 0));
    if (job->state) job->state->count = frame->result + 1;
    hex_wait_for(job, job->state, frame->routine->block_count);
    job->state = NULL;
}

/* Whatever could throw is left. */
static hex_graph_node *invoke(hex_translation *job, LLVMValueRef instruction, int number) {
    hex_graph_node *result = job->frame->values[number] = hex_run_call(job, instruction);
    hex_release_request(job);
    branch(job, instruction);
    return result;
}

static hex_graph_node *extract_member(hex_translation *job, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    int64_t offset = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
        offset += hex_step_into(job->ir, &type, LLVMGetIndices(instruction)[i]);
    return hex_as_type(
        hex_extract(hex_value_of(job, LLVMGetOperand(instruction, 0)), (int)offset, hex_size_of(job->ir, type)), type);
}

static hex_graph_node *run_instruction(hex_translation *job, LLVMValueRef instruction, int number) {
    const LLVMOpcode code = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef first = LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    switch (code) {
    case LLVMBr: branch(job, instruction); return NULL;
    case LLVMSwitch: run_switch(job, instruction); return NULL;
    case LLVMRet: run_return(job, instruction); return NULL;
    case LLVMCall: return hex_run_call(job, instruction);
    case LLVMInvoke: return invoke(job, instruction, number);
    case LLVMAlloca:
        if (job->frame->values[number]) return job->frame->values[number];
        return hex_leave(job, "it has an array whose length varies");
    case LLVMPHI:
        return hex_load_as(job, job->frame->values[job->frame->routine->value_count + number], LLVMTypeOf(instruction));
    case LLVMLoad: return hex_load_as(job, hex_value_of(job, first), LLVMTypeOf(instruction));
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
    hex_call_frame *frame = job->frame;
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
