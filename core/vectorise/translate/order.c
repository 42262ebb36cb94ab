/* Finds the expressions whose result depends on an order that C leaves open, as in `f(draw(), draw())`. GCC, which
 * compiles `execute`, goes from right to left there, and clang from left to right.
 *
 * In unoptimised IR each operand of an instruction is computed by a stretch of its own, so the test is whether the
 * effects of two such stretches clash. */
#include <limits.h>
#include <string.h>

#include "vectorise/translate/effects.h"

static bool escapes(LLVMValueRef pointer) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) || hex_returns_into(user, pointer)) continue;
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) continue;
        if (!(LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user)) || escapes(user)) return true;
    }
    return false;
}

/* Clang hands a struct, or a reference's value, from one part of an expression to the next in a local of its own. Most
 * of those have names that C does not allow. */
static bool is_temporary(LLVMValueRef local) {
    size_t size = 0;
    const char *name = LLVMGetValueName2(local, &size);
    return !size || (strpbrk(name, ".-") && !strstr(name, ".addr"));
}

/* The others have names that a variable could have too, so a routine is checked with them taken either way. */
static bool may_be_temporary(LLVMValueRef local) {
    size_t size = 0;
    const char *name = LLVMGetValueName2(local, &size);
    const LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(local));
    const size_t stem = strncmp(name, "tmp", 3) == 0 ? 3 : strncmp(name, "coerce", 6) == 0 ? 6 : 0;
    return is_temporary(local) || ((kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) && stem &&
                                   stem + strspn(name + stem, "0123456789") == size);
}

/* If it is a variable after all, no function can reach it, and C does not define an expression that clashes over it. */
static bool is_private(LLVMValueRef local) {
    return local && (is_temporary(local) || (may_be_temporary(local) && !escapes(local)));
}

static bool clash(hex_access a, hex_access b) {
    if (a.effects & b.effects & (EFFECT_DRAWS | EFFECT_ASKS)) return true;
    if (!(a.effects & MEMORY) || !(b.effects & MEMORY) || !((a.effects | b.effects) & EFFECT_WRITES)) return false;
    if (is_private(a.local) || is_private(b.local)) return false;
    return a.local == b.local || (!(a.local && b.local) && escapes(a.local ? a.local : b.local));
}

static bool stretches_clash(const hex_accesses *all, int first, int middle, int end) {
    for (int i = first; i < middle; i++)
        for (const hex_access *early = all[i].items; early < all[i].items + MOST_ACCESSES; early++)
            for (int k = MOST_ACCESSES * middle; early->effects && k < MOST_ACCESSES * end; k++)
                if (clash(*early, all[k / MOST_ACCESSES].items[k % MOST_ACCESSES])) return true;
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
static bool check_operands(const hex_ir *ir, LLVMValueRef instruction, int index, int *starts, const hex_accesses *all,
                           bool (*is_traced)(LLVMValueRef)) {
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
        found |= stretches_clash(all, HEX_MIN(starts[index], index), HEX_MIN(starts[hex_number_of(ir, operand)], index),
                                 index);
        LLVMValueRef local = LLVMIsAAllocaInst(hex_root_of(operand));
        const bool fills = hex_is_call(instruction) || (LLVMIsAStoreInst(instruction) && i == 1);
        int *start = local && fills && is_traced(local) ? &starts[hex_number_of(ir, local)] : NULL;
        if (start) *start = HEX_MIN(*start, starts[index]);
    }
    return found;
}

static void check_routine(const hex_ir *ir, const hex_routine *routine, bool (*is_traced)(LLVMValueRef)) {
    const size_t count = (size_t)routine->value_count;
    int *starts = hex_new(count, sizeof *starts), *dominators = find_dominators(ir, routine);
    hex_accesses *all = hex_new(count, sizeof *all);
    for (size_t i = 0; i < count; i++) starts[i] = INT_MAX;
    for (int i = (int)LLVMCountParams(routine->function); i < routine->value_count; i++) {
        LLVMValueRef instruction = routine->values[i];
        all[i] = hex_accesses_of(ir, instruction);
        const int above = dominators[hex_block_number(ir, LLVMGetInstructionParent(instruction))];
        if (LLVMIsAPHINode(instruction)) /* of `&&`, `||` or `?:`, which begins with its condition */
            starts[i] = above < 0 ? i : starts[hex_number_of(ir, LLVMGetBasicBlockTerminator(routine->blocks[above]))];
        else if (!LLVMIsAAllocaInst(instruction))
            routine->unsequenced[i] |= check_operands(ir, instruction, i, starts, all, is_traced);
    }
    free(all);
    free(dominators);
    free(starts);
}

bool hex_is_unsequenced(const hex_ir *ir, hex_routine *routine, int value) {
    if (!routine->unsequenced) {
        routine->unsequenced = hex_new((size_t)routine->value_count, sizeof *routine->unsequenced);
        check_routine(ir, routine, is_temporary);
        check_routine(ir, routine, may_be_temporary);
    }
    return routine->unsequenced[value];
}
