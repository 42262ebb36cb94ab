/* What an instruction does that could make its order matter. Private to core/vectorise/translate. */
#ifndef HEX_VECTORISE_EFFECTS_H
#define HEX_VECTORISE_EFFECTS_H

#include "vectorise/translate/module.h"

enum { EFFECT_DRAWS = 1, EFFECT_ASKS = 2, EFFECT_READS = 4, EFFECT_WRITES = 8, MEMORY = EFFECT_READS | EFFECT_WRITES };

typedef struct hex_access {
    unsigned effects;
    LLVMValueRef local; /* that is read or written; null if it is by way of a pointer */
} hex_access;

/* Those of one instruction. */
enum { MOST_ACCESSES = 4 };
typedef struct hex_accesses {
    hex_access items[MOST_ACCESSES];
} hex_accesses;

hex_accesses hex_accesses_of(const hex_ir *ir, LLVMValueRef instruction);
/* What a pointer is taken from, by members and casts. */
LLVMValueRef hex_root_of(LLVMValueRef pointer);
/* Whether an instruction that uses a pointer is a call that only puts its result there. */
bool hex_returns_into(LLVMValueRef instruction, LLVMValueRef pointer);
static inline bool hex_is_call(LLVMValueRef value) { return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value); }

#endif
