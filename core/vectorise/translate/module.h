/* A plugin's sources as clang's unoptimised IR, with the indices that LLVM's C interface lacks. */
#ifndef HEX_VECTORISE_MODULE_H
#define HEX_VECTORISE_MODULE_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "base/error.h"
#include "base/memory.h"

/* Blocks are in clang's order, which is that of the source: a loop is a stretch of them. */
typedef struct hex_routine {
    LLVMValueRef function;
    char *name; /* as in the source, if it is at file scope */
    int block_count, value_count;
    LLVMBasicBlockRef *blocks;
    LLVMValueRef *values; /* its parameters, and then its instructions */
    int *loop_ends;       /* by block: the last of the loop that starts there, or -1 */
    bool *unsequenced;    /* from order.c: by value; null until it is first needed */
    /* From effects.c */
    bool is_summarised;
    unsigned effects;
    uint32_t sites; /* the set of its parameters that are known to be the site */
} hex_routine;

typedef struct hex_numbered {
    LLVMValueRef value;
    int number;
} hex_numbered;

typedef struct hex_ir {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    HEX_ARRAY(LLVMValueRef) globals; /* functions first, as in `routines` */
    HEX_ARRAY(hex_routine) routines;
    HEX_ARRAY(hex_numbered) numbers;
} hex_ir;

/* Reads files of bitcode, and links them. Finish it whether or not this succeeds. */
bool hex_ir_init(hex_ir *ir, const hex_texts *paths, hex_error *error);
void hex_ir_finish(hex_ir *ir);

/* A global's place in `globals`, or a block's, parameter's or instruction's in its routine; -1 for any other value. */
int hex_number_of(const hex_ir *ir, LLVMValueRef value);
static inline int hex_block_number(const hex_ir *ir, LLVMBasicBlockRef block) {
    return hex_number_of(ir, LLVMBasicBlockAsValue(block));
}
static inline int hex_size_of(const hex_ir *ir, LLVMTypeRef type) {
    return (int)HEX_MIN(LLVMStoreSizeOfType(ir->layout, type), INT32_MAX);
}
/* Moves `type` on to that of one of its members or elements, and gives the offset of that. */
int64_t hex_step_into(const hex_ir *ir, LLVMTypeRef *type, int64_t index);

/* effects.c */
bool hex_may_ask(const hex_ir *ir, hex_routine *routine);

/* order.c. Whether the instruction has operands that C lets a compiler evaluate in any order, though it matters. */
bool hex_is_unsequenced(const hex_ir *ir, hex_routine *routine, int value);

#endif
