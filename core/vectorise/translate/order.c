/* Finds the expressions whose result depends on an order that C leaves open, as in `f(draw(), draw())`. GCC, which
 * compiles `execute`, goes from right to left there, and clang from left to right.
 *
 * In unoptimised IR each operand of an instruction is computed by a stretch of its own, so the test is whether the
 * effects of two such stretches clash. */
#include <limits.h>
#include <string.h>

#include "vectorise/translate/module.h"

typedef struct access {
    unsigned effects;
    LLVMValueRef local; /* that is read or written; null if it is by way of a pointer */
} access;

static LLVMValueRef root_of(LLVMValueRef pointer) {
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsABitCastInst(pointer) || LLVMIsAConstantExpr(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static access access_to(LLVMValueRef pointer, unsigned effect) {
    LLVMValueRef root = root_of(pointer);
    if (LLVMIsAGlobalVariable(root) && LLVMIsGlobalConstant(root)) return (access){0};
    return (access){effect, LLVMIsAAllocaInst(root)};
}

static unsigned effects_of(const hex_ir *ir, LLVMValueRef callee);

/* An instruction makes up to two. */
static void find_accesses(const hex_ir *ir, LLVMValueRef instruction, access found[2]) {
    found[0] = found[1] = (access){0};
    if (LLVMIsALoadInst(instruction)) {
        found[0] = access_to(LLVMGetOperand(instruction, 0), EFFECT_READS);
    } else if (LLVMIsAStoreInst(instruction)) {
        found[0] = access_to(LLVMGetOperand(instruction, 1), EFFECT_WRITES);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        found[0] = access_to(LLVMGetOperand(instruction, 0), EFFECT_WRITES);
        if (!LLVMIsAMemSetInst(instruction)) found[1] = access_to(LLVMGetOperand(instruction, 1), EFFECT_READS);
    } else if (LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)) {
        found[0].effects = effects_of(ir, root_of(LLVMGetCalledValue(instruction)));
    }
}

static unsigned effects_of(const hex_ir *ir, LLVMValueRef callee) {
    const unsigned all = EFFECT_DRAWS | EFFECT_ASKS | EFFECT_READS | EFFECT_WRITES;
    if (!LLVMIsAFunction(callee)) return all;
    hex_routine *routine = &ir->routines.items[hex_number_of(ir, callee)];
    if (routine->has_effects) return routine->effects;
    routine->has_effects = true;
    if (strcmp(routine->name, "hex_draw") == 0) return routine->effects = EFFECT_DRAWS;
    if (strcmp(routine->name, "hex_ask_") == 0) return routine->effects = EFFECT_ASKS;
    /* These touch nothing of the rule's. */
    static const char *const harmless[] = {"hex_reaches_",        "hex_param",     "hex_tick",   "hex_stress",
                                           "hex_blocks_next_to_", "hex_get",       "hex_tag_of", "hex_properties_of",
                                           "hex_position",        "hex_world_size"};
    for (size_t i = 0; i < HEX_COUNT(harmless); i++)
        if (strcmp(routine->name, harmless[i]) == 0) return 0;
    unsigned effects = 0;
    routine->effects = all; /* for a call of itself */
    for (int i = 0; i < routine->value_count; i++) {
        access found[2];
        find_accesses(ir, routine->values[i], found);
        for (int k = 0; k < 2; k++) effects |= found[k].local ? 0 : found[k].effects;
    }
    return routine->effects = effects;
}

bool hex_may_ask(const hex_ir *ir, const hex_routine *routine) {
    return effects_of(ir, routine->function) & EFFECT_ASKS;
}

static bool escapes(LLVMValueRef pointer) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user)) continue;
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) continue;
        if (!(LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user)) || escapes(user)) return true;
    }
    return false;
}

/* A struct goes from one part of an expression to the next through one of these. */
static bool is_temporary(LLVMValueRef local) {
    size_t size = 0;
    const char *name = LLVMGetValueName2(local, &size);
    const LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(local));
    return (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) &&
           (strchr(name, '.') || strncmp(name, "tmp", 3) == 0 || strncmp(name, "coerce", 6) == 0);
}

static bool clash(access a, access b) {
    const unsigned memory = EFFECT_READS | EFFECT_WRITES;
    if (a.effects & b.effects & (EFFECT_DRAWS | EFFECT_ASKS)) return true;
    if (!(a.effects & memory) || !(b.effects & memory) || !((a.effects | b.effects) & EFFECT_WRITES)) return false;
    if ((a.local && is_temporary(a.local)) || (b.local && is_temporary(b.local))) return false;
    return a.local == b.local || (!(a.local && b.local) && escapes(a.local ? a.local : b.local));
}

static bool stretches_clash(const access (*accesses)[2], int first, int middle, int end) {
    for (int i = 2 * first; i < 2 * middle; i++)
        for (int k = 2 * middle; accesses[i / 2][i % 2].effects && k < 2 * end; k++)
            if (clash(accesses[i / 2][i % 2], accesses[k / 2][k % 2])) return true;
    return false;
}

static int *find_dominators(const hex_ir *ir, const hex_routine *routine) {
    int *dominators =
        memset(hex_new((size_t)routine->block_count, sizeof(int)), -1, (size_t)routine->block_count * sizeof(int));
    for (int block = 0; block < routine->block_count; block++) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(routine->blocks[block]);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
            const int target = hex_block_number(ir, LLVMGetSuccessor(last, i));
            int a = block, b = dominators[target] < 0 ? block : dominators[target];
            while (a != b && a >= 0 && b >= 0) *(a > b ? &a : &b) = dominators[HEX_MAX(a, b)];
            if (target > block && a == b) dominators[target] = a;
        }
    }
    return dominators;
}

/* `starts` has, for each value so far, the first instruction of its expression. */
static bool check_operands(const hex_ir *ir, LLVMValueRef instruction, int index, int *starts,
                           const access (*accesses)[2]) {
    /* The address of a member does not depend on when it is taken. */
    const bool is_fixed = LLVMIsAGetElementPtrInst(instruction) || LLVMIsABitCastInst(instruction);
    starts[index] = is_fixed ? INT_MAX : index;
    const int count = LLVMGetNumOperands(instruction);
    for (int i = 0; i < count; i++)
        if (LLVMIsAInstruction(LLVMGetOperand(instruction, (unsigned)i)))
            starts[index] = HEX_MIN(starts[index], starts[hex_number_of(ir, LLVMGetOperand(instruction, (unsigned)i))]);
    bool found = false;
    for (int i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        if (!LLVMIsAInstruction(operand)) continue;
        found |= stretches_clash(accesses, HEX_MIN(starts[index], index),
                                 HEX_MIN(starts[hex_number_of(ir, operand)], index), index);
        LLVMValueRef local = LLVMIsAAllocaInst(root_of(operand));
        const bool fills = LLVMIsACallInst(instruction) || (LLVMIsAStoreInst(instruction) && i == 1);
        int *start = local && fills && is_temporary(local) ? &starts[hex_number_of(ir, local)] : NULL;
        if (start) *start = HEX_MIN(*start, starts[index]);
    }
    return found;
}

static bool *check_routine(const hex_ir *ir, const hex_routine *routine) {
    const size_t count = (size_t)routine->value_count;
    bool *unsequenced = hex_new(count, sizeof *unsequenced);
    int *starts = hex_new(count, sizeof *starts), *dominators = find_dominators(ir, routine);
    access(*accesses)[2] = hex_new(count, sizeof *accesses);
    for (size_t i = 0; i < count; i++) starts[i] = INT_MAX;
    for (int i = (int)LLVMCountParams(routine->function); i < routine->value_count; i++) {
        LLVMValueRef instruction = routine->values[i];
        find_accesses(ir, instruction, accesses[i]);
        const int above = dominators[hex_block_number(ir, LLVMGetInstructionParent(instruction))];
        if (LLVMIsAPHINode(instruction)) /* of `&&`, `||` or `?:`, which begins with its condition */
            starts[i] = above < 0 ? i : starts[hex_number_of(ir, LLVMGetBasicBlockTerminator(routine->blocks[above]))];
        else if (!LLVMIsAAllocaInst(instruction))
            unsequenced[i] = check_operands(ir, instruction, i, starts, (const access(*)[2])accesses);
    }
    free(accesses);
    free(dominators);
    free(starts);
    return unsequenced;
}

bool hex_is_unsequenced(const hex_ir *ir, hex_routine *routine, int value) {
    if (!routine->unsequenced) routine->unsequenced = check_routine(ir, routine);
    return routine->unsequenced[value];
}
