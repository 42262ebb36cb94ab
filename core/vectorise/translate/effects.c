/* Sums up what each function draws, asks for, and reads or writes through pointers. */
#include "vectorise/translate/effects.h"

#include <string.h>

LLVMValueRef hex_root_of(LLVMValueRef pointer) {
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsABitCastInst(pointer) || LLVMIsAConstantExpr(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static hex_access access_to(LLVMValueRef pointer, unsigned effect) {
    LLVMValueRef root = hex_root_of(pointer);
    if (LLVMIsAGlobalVariable(root) && LLVMIsGlobalConstant(root)) return (hex_access){0};
    return (hex_access){effect, LLVMIsAAllocaInst(root)};
}

static bool holds_pointer(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool holds = kind == LLVMPointerTypeKind || (kind == LLVMArrayTypeKind && holds_pointer(LLVMGetElementType(type)));
    for (unsigned i = 0; kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        holds |= holds_pointer(LLVMStructGetTypeAtIndex(type, i));
    return holds;
}

static const hex_routine *summary_of(const hex_ir *ir, LLVMValueRef call);

static bool has_attribute(LLVMValueRef call, unsigned argument, const char *name) {
    return LLVMGetCallSiteEnumAttribute(call, argument + 1, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

bool hex_returns_into(LLVMValueRef instruction, LLVMValueRef pointer) {
    if (!hex_is_call(instruction) || !has_attribute(instruction, 0, "sret")) return false;
    for (unsigned i = 1; i < LLVMGetNumArgOperands(instruction); i++)
        if (LLVMGetOperand(instruction, i) == pointer) return false;
    return true;
}

/* A function that is translated reaches no memory but by its arguments, since it may not use a global variable. */
static hex_accesses accesses_of_call(const hex_ir *ir, LLVMValueRef call) {
    const hex_routine *callee = summary_of(ir, call);
    const unsigned effects = callee ? callee->effects : EFFECT_DRAWS | EFFECT_ASKS | MEMORY;
    hex_accesses found = {{{effects & ~(unsigned)MEMORY}}};
    for (unsigned i = 0, count = 1; effects & MEMORY && i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (!holds_pointer(LLVMTypeOf(argument)) || (callee && i < 32 && callee->sites >> i & 1)) continue;
        const hex_access own = access_to(argument, effects & MEMORY);
        if (own.local && !holds_pointer(LLVMGetAllocatedType(own.local)) && count < MOST_ACCESSES)
            found.items[count++] =
                (hex_access){has_attribute(call, i, "byval") ? EFFECT_READS : own.effects, own.local};
        else
            found.items[0].effects |= own.effects;
    }
    return found;
}

hex_accesses hex_accesses_of(const hex_ir *ir, LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction)) return (hex_accesses){{access_to(LLVMGetOperand(instruction, 0), EFFECT_READS)}};
    if (LLVMIsAStoreInst(instruction))
        return (hex_accesses){{access_to(LLVMGetOperand(instruction, 1), EFFECT_WRITES)}};
    if (!LLVMIsAMemIntrinsic(instruction))
        return hex_is_call(instruction) ? accesses_of_call(ir, instruction) : (hex_accesses){0};
    const hex_access from =
        LLVMIsAMemSetInst(instruction) ? (hex_access){0} : access_to(LLVMGetOperand(instruction, 1), EFFECT_READS);
    return (hex_accesses){{access_to(LLVMGetOperand(instruction, 0), EFFECT_WRITES), from}};
}

/* The set of its parameters that a routine hands on as the site in a call. Each is kept in a local. */
static uint32_t sites_in(const hex_ir *ir, LLVMValueRef call) {
    const hex_routine *callee = summary_of(ir, call);
    uint32_t sites = 0;
    for (unsigned i = 0; callee && i < HEX_MIN(LLVMGetNumArgOperands(call), 32); i++) {
        LLVMValueRef loaded = LLVMIsALoadInst(LLVMGetOperand(call, i));
        LLVMUseRef use = loaded && callee->sites >> i & 1 ? LLVMGetFirstUse(LLVMGetOperand(loaded, 0)) : NULL;
        for (; use; use = LLVMGetNextUse(use)) {
            LLVMValueRef stored = LLVMIsAStoreInst(LLVMGetUser(use)) ? LLVMGetOperand(LLVMGetUser(use), 0) : NULL;
            if (LLVMIsAArgument(stored) && hex_number_of(ir, stored) < 32) sites |= 1U << hex_number_of(ir, stored);
        }
    }
    return sites;
}

static void summarise(const hex_ir *ir, hex_routine *routine) {
    /* The header's functions that reach into the site, which is their first argument. */
    static const struct {
        const char *name;
        unsigned effects;
    } known[] = {{"hex_draw", EFFECT_DRAWS},
                 {"hex_ask_", EFFECT_ASKS},
                 {"hex_blocks_next_to_", EFFECT_WRITES},
                 {"hex_reaches_"},
                 {"hex_param"},
                 {"hex_tick"},
                 {"hex_stress"},
                 {"hex_current_at_"},
                 {"hex_pressure_at_"},
                 {"hex_wind_at_"},
                 {"hex_updraft_at_"},
                 {"hex_light"},
                 {"hex_get"},
                 {"hex_tag_of"},
                 {"hex_properties_of"},
                 {"hex_position"},
                 {"hex_world_size"}};
    routine->is_summarised = true;
    for (size_t i = 0; i < HEX_COUNT(known); i++) {
        if (strcmp(routine->name, known[i].name) != 0) continue;
        routine->effects = known[i].effects;
        routine->sites = 1;
        return;
    }
    unsigned effects = 0;
    routine->effects = EFFECT_DRAWS | EFFECT_ASKS | MEMORY; /* for a call of itself */
    for (int i = 0; i < routine->value_count; i++) {
        const hex_accesses found = hex_accesses_of(ir, routine->values[i]);
        for (int k = 0; k < MOST_ACCESSES; k++) effects |= found.items[k].local ? 0 : found.items[k].effects;
        if (hex_is_call(routine->values[i])) routine->sites |= sites_in(ir, routine->values[i]);
    }
    routine->effects = effects;
}

/* Null for a call through a pointer. */
static const hex_routine *summary_of(const hex_ir *ir, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(hex_root_of(LLVMGetCalledValue(call)));
    hex_routine *routine = callee ? &ir->routines.items[hex_number_of(ir, callee)] : NULL;
    if (routine && !routine->is_summarised) summarise(ir, routine);
    return routine;
}

bool hex_may_ask(const hex_ir *ir, hex_routine *routine) {
    if (!routine->is_summarised) summarise(ir, routine);
    return routine->effects & EFFECT_ASKS;
}
