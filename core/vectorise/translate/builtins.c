/* LLVM's intrinsics, and the few functions of the C library that a rule has use for. */
#include <stdio.h>
#include <string.h>

#include "vectorise/translate/state.h"

static bool is(const hex_routine *routine, const char *prefix) {
    return strncmp(routine->name, prefix, strlen(prefix)) == 0;
}

static hex_graph_node *copy_or_fill(hex_translation *job, bool fills, hex_graph_node **arguments) {
    enum { LONGEST = 4096 };
    hex_graph_node *size = hex_flatten(arguments[2]);
    if (!hex_is_constant(size) || !hex_is_within(size, 0, LONGEST))
        return hex_leave(job, "it copies or fills memory of a size that varies, or is over 4 KiB");
    if (!fills) {
        hex_copy_memory(job, arguments[0], arguments[1], (int)size->k);
        return NULL;
    }
    hex_graph_node *byte = hex_as_unsigned(arguments[1], 8);
    for (int64_t at = 0, piece = 0; at < size->k && job->state; at += piece) {
        piece = hex_is_constant(byte) ? HEX_MIN(size->k - at, 8) : 1;
        hex_graph_node *value = piece > 1 ? hex_with(OP_MULTIPLY, byte, 0x0101010101010101) : byte;
        hex_store(job, hex_offset_pointer(arguments[0], hex_constant(job->graph, at)), hex_wrap(value, 8 * (int)piece),
                  (int)piece);
    }
    return NULL;
}

static hex_graph_node *count_zeros(hex_translation *job, bool leading, hex_graph_node *value, int bits) {
    hex_graph_node *is_zero = hex_with(OP_EQUAL, hex_as_unsigned(value, bits), 0);
    if (!hex_leave_if(job, is_zero, "it counts the zeros at an end of 0")) return NULL;
    return leading ? hex_leading_zeros(value, bits) : hex_trailing_zeros(value, bits);
}

static hex_graph_node *reverse_bytes(hex_graph_node *value, int size) {
    hex_graph_node *last = hex_extract(value, size - 1, 1);
    return size == 1 ? last : hex_concatenate(last, 1, reverse_bytes(value, size - 1), size - 1);
}

/* llvm.sadd.with.overflow and its kin give a value and a flag. */
static hex_graph_node *with_overflow(hex_translation *job, const hex_routine *routine, hex_graph_node **arguments) {
    const int bits = hex_bits_of(LLVMTypeOf(routine->values[0]));
    if (bits < 8 || bits > 32 || bits & (bits - 1) || hex_has_pointer(arguments[0]) || hex_has_pointer(arguments[1]))
        return hex_leave(job, "it checks for an overflow in over 32 bits");
    hex_graph_node *(*as_typed)(hex_graph_node *, int) = is(routine, "llvm.s") ? hex_as_signed : hex_as_unsigned;
    const hex_op op = strstr(routine->name, "add") ? OP_ADD : strstr(routine->name, "sub") ? OP_SUBTRACT : OP_MULTIPLY;
    hex_graph_node *exact = hex_apply(op, as_typed(arguments[0], bits), as_typed(arguments[1], bits));
    hex_graph_node *wrapped = as_typed(exact, bits);
    return hex_concatenate(wrapped, bits / 8, hex_either(hex_apply(OP_EQUAL, wrapped, exact), 0, 1), bits / 8);
}

static hex_graph_node *refuse(hex_translation *job, const hex_routine *routine) {
    char reason[160];
    const bool is_builtin = is(routine, "llvm.");
    const char *name = routine->name + (is_builtin ? strlen("llvm.") : 0);
    snprintf(reason, sizeof reason,
             is_builtin ? "it uses the builtin %.*s" : "it calls %.*s, which is not in the sources",
             (int)HEX_MIN(strcspn(name, "."), 100), name);
    return hex_leave(job, reason);
}

hex_graph_node *hex_call_builtin(hex_translation *job, const hex_routine *routine, hex_graph_node **arguments) {
    if (is(routine, "llvm.dbg.") || is(routine, "llvm.lifetime.") || is(routine, "llvm.prefetch")) return NULL;
    if (is(routine, "llvm.mem")) return copy_or_fill(job, is(routine, "llvm.memset"), arguments);
    if (is(routine, "llvm.") && strstr(routine->name, ".with.overflow.")) return with_overflow(job, routine, arguments);
    if (is(routine, "llvm.expect")) return arguments[0];
    const int bits = hex_bits_of(LLVMGetReturnType(LLVMGlobalGetValueType(routine->function)));
    if (bits < 8 || !LLVMCountParams(routine->function) || hex_flatten(arguments[0])->is_pointer)
        return refuse(job, routine);
    if (is(routine, "llvm.ctpop")) return hex_count_ones(arguments[0], bits);
    if (is(routine, "llvm.cttz") || is(routine, "llvm.ctlz"))
        return count_zeros(job, is(routine, "llvm.ctlz"), arguments[0], bits);
    if (is(routine, "llvm.bswap")) return reverse_bytes(arguments[0], bits / 8);
    static const char *const absolute[] = {"abs", "labs", "llabs"};
    bool is_absolute = is(routine, "llvm.abs");
    for (size_t i = 0; i < HEX_COUNT(absolute); i++) is_absolute |= strcmp(routine->name, absolute[i]) == 0;
    if (!is_absolute) return refuse(job, routine);
    hex_graph_node *value = hex_as_signed(arguments[0], bits);
    hex_graph_node *negated = hex_apply(OP_SUBTRACT, hex_constant(job->graph, 0), value);
    return hex_wrap(hex_choose(hex_with(OP_LESS, value, 0), negated, value), bits);
}
