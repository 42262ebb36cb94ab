/* Inlines calls. */
#include <string.h>

#include "vectorise/translate/state.h"

enum { MOST_RECURSION = 6, MOST_ARGUMENTS = 32 };

static hex_graph_node *allocate(hex_translation *job, LLVMTypeRef type) {
    const int size = hex_size_of(job->ir, type);
    /* It is only lost, so that the paths that do not use it are still translated. */
    return size > LARGEST_LOCAL ? hex_lost_pointer(job->graph) : hex_start_of(job, hex_add_object(job, size));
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

typedef struct call_site {
    LLVMValueRef instruction;
    hex_graph_node *arguments[MOST_ARGUMENTS];
} call_site;

static hex_graph_node *call_through(hex_translation *job, hex_graph_node *pointer, void *context) {
    call_site *call = context;
    LLVMTypeRef type = LLVMTypeOf(call->instruction);
    if (pointer->op == OP_SELECT) {
        const int size = LLVMGetTypeKind(type) == LLVMVoidTypeKind ? 0 : hex_size_of(job->ir, type);
        return hex_as_type(hex_follow_either(job, pointer, call_through, call, size), type);
    }
    hex_routine *routine = hex_routine_at(job, pointer);
    if (!routine) return hex_leave(job, "it calls through a pointer that cannot be traced, or has assembly");
    if (!routine->block_count) return hex_call_builtin(job, routine, call->arguments);
    if (!takes_arguments_of(routine, call->instruction))
        return hex_leave(job, "it calls a function with no fixed list of arguments");
    hex_graph_node *result = NULL;
    if (hex_call_header(job, routine->name, call->arguments, &result)) return result;
    /* A set stays held through a call that asks for nothing, such as the hex_fresh in the set that follows it. */
    if (hex_may_ask(job->ir, routine)) hex_release_request(job);
    const hex_asked held = job->held;
    job->held.target = NULL;
    result = hex_call(job, routine, call->arguments);
    if (held.target && job->state) job->held = held;
    return result;
}

hex_graph_node *hex_run_call(hex_translation *job, LLVMValueRef instruction) {
    call_site call = {instruction};
    if (LLVMGetNumArgOperands(instruction) > MOST_ARGUMENTS) return hex_leave(job, "it passes over 32 arguments");
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
        call.arguments[i] = hex_value_of(job, LLVMGetOperand(instruction, i));
    return call_through(job, hex_flatten(hex_value_of(job, LLVMGetCalledValue(instruction))), &call);
}

/* All of a call's objects are made at its start, so that any two of its states have the same. */
static void make_locals(hex_translation *job, hex_graph_node **arguments) {
    const hex_routine *routine = job->frame->routine;
    const unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    const int parameters = (int)LLVMCountParams(routine->function);
    for (int i = 0; i < routine->value_count && job->state; i++) {
        LLVMValueRef value = routine->values[i];
        hex_graph_node **place = &job->frame->values[i];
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

hex_graph_node *hex_call(hex_translation *job, hex_routine *routine, hex_graph_node **arguments) {
    int recursion = 0;
    for (const hex_call_frame *frame = job->frame; frame; frame = frame->caller) recursion += frame->routine == routine;
    if (recursion > MOST_RECURSION) return hex_leave(job, "it calls itself over 6 times in a row");
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(routine->function));
    const bool is_void = LLVMGetTypeKind(type) == LLVMVoidTypeKind;
    hex_call_frame frame = {.caller = job->frame,
                            .routine = routine,
                            .values = hex_new(2 * (size_t)routine->value_count, sizeof(hex_graph_node *)),
                            .waiting = hex_new((size_t)routine->block_count + 1, sizeof(hex_state *)),
                            .result = hex_add_object(job, is_void ? 0 : hex_size_of(job->ir, type))};
    job->frame = &frame;
    make_locals(job, arguments);
    hex_run_blocks(job, 0, routine->block_count - 1);
    hex_enter(job, hex_gather(job, routine->block_count));
    hex_graph_node *result = job->state && !is_void ? hex_load_as(job, hex_start_of(job, frame.result), type) : NULL;
    if (job->state) job->state->count = frame.result;
    job->frame = frame.caller;
    free(frame.values);
    free(frame.waiting);
    return result;
}
