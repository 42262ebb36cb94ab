/* Reads and links bitcode, numbers its values, and finds its loops. */
#include "vectorise/translate/module.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

static void note_diagnostic(LLVMDiagnosticInfoRef info, void *error) {
    char *text = LLVMGetDiagInfoDescription(info);
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
        hex_error_set(error, "LLVM cannot read what clang made: %s", text);
    LLVMDisposeMessage(text);
}

static bool add_file(hex_ir *ir, const char *path, hex_error *error) {
    LLVMMemoryBufferRef buffer = NULL;
    LLVMModuleRef module = NULL;
    char *cause = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &cause)) {
        hex_error_set(error, "clang made no bitcode: %s", cause);
        LLVMDisposeMessage(cause);
        return false;
    }
    const bool failed = LLVMParseBitcodeInContext2(ir->context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    if (failed || ir->module) return !failed && !LLVMLinkModules2(ir->module, module);
    ir->module = module;
    return true;
}

/* Only to learn which static variables are never written. No pass may see the code: they exploit undefined behaviour,
 * where the translation must leave it to `execute`. */
static void find_constant_globals(const hex_ir *ir) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(ir->module, "globalopt", NULL, options));
    LLVMDisposePassBuilderOptions(options);
}

/* C++ mangles `static f` as _ZL1f..., and the linker renames a second static function to f.1. */
static char *source_name(LLVMValueRef function) {
    size_t size = 0;
    const char *name = LLVMGetValueName2(function, &size);
    if (strncmp(name, "_ZL", 3) == 0) {
        char *rest = NULL;
        const int length = (int)strtol(name + 3, &rest, 10);
        return hex_format("%.*s", length, rest);
    }
    return hex_format("%.*s", (int)(LLVMGetIntrinsicID(function) ? size : strcspn(name, ".")), name);
}

static void index_routine(hex_ir *ir, LLVMValueRef function) {
    hex_routine *routine = HEX_PUSH(ir->routines);
    const int count = (int)LLVMCountBasicBlocks(function);
    *routine = (hex_routine){function, source_name(function), count, .blocks = hex_new((size_t)count, sizeof(void *)),
                             .loop_ends = hex_new((size_t)count, sizeof(int))};
    LLVMGetBasicBlocks(function, routine->blocks);
    HEX_ARRAY(LLVMValueRef) values = {0};
    for (LLVMValueRef each = LLVMGetFirstParam(function); each; each = LLVMGetNextParam(each)) *HEX_PUSH(values) = each;
    for (int block = 0; block < count; block++) {
        *HEX_PUSH(ir->numbers) = (hex_numbered){LLVMBasicBlockAsValue(routine->blocks[block]), block};
        for (LLVMValueRef each = LLVMGetFirstInstruction(routine->blocks[block]); each;
             each = LLVMGetNextInstruction(each))
            *HEX_PUSH(values) = each;
    }
    routine->values = values.items;
    routine->value_count = (int)values.count;
    for (int i = 0; i < routine->value_count; i++) *HEX_PUSH(ir->numbers) = (hex_numbered){values.items[i], i};
}

/* With `goto` two loops can overlap, and then the first is taken to hold the second. */
static void find_loops(const hex_ir *ir, const hex_routine *routine) {
    int *ends = routine->loop_ends;
    for (int block = 0; block < routine->block_count; block++) {
        ends[block] = -1;
        LLVMValueRef last = LLVMGetBasicBlockTerminator(routine->blocks[block]);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
            const int target = hex_block_number(ir, LLVMGetSuccessor(last, i));
            if (target <= block) ends[target] = block;
        }
    }
    for (int first = routine->block_count; first-- > 0;)
        for (int inner = first + 1; inner <= ends[first]; inner++) ends[first] = HEX_MAX(ends[first], ends[inner]);
}

static int by_address(const void *one, const void *other) {
    const uintptr_t a = (uintptr_t)((const hex_numbered *)one)->value,
                    b = (uintptr_t)((const hex_numbered *)other)->value;
    return (a > b) - (a < b);
}

static void add_global(hex_ir *ir, LLVMValueRef global) {
    *HEX_PUSH(ir->numbers) = (hex_numbered){global, (int)ir->globals.count};
    *HEX_PUSH(ir->globals) = global;
}

bool hex_ir_init(hex_ir *ir, const hex_texts *paths, hex_error *error) {
    *ir = (hex_ir){.context = LLVMContextCreate()};
    LLVMContextSetDiagnosticHandler(ir->context, note_diagnostic, error);
    for (size_t i = 0; i < paths->count; i++)
        if (!add_file(ir, paths->items[i], error)) return false;
    find_constant_globals(ir);
    ir->layout = LLVMGetModuleDataLayout(ir->module);
    for (LLVMValueRef each = LLVMGetFirstFunction(ir->module); each; each = LLVMGetNextFunction(each)) {
        add_global(ir, each);
        index_routine(ir, each);
    }
    for (LLVMValueRef each = LLVMGetFirstGlobal(ir->module); each; each = LLVMGetNextGlobal(each)) add_global(ir, each);
    qsort(HEX_RESERVE(ir->numbers, 1), ir->numbers.count, sizeof *ir->numbers.items, by_address);
    for (size_t i = 0; i < ir->routines.count; i++) find_loops(ir, &ir->routines.items[i]);
    return true;
}

void hex_ir_finish(hex_ir *ir) {
    for (size_t i = 0; i < ir->routines.count; i++) {
        const hex_routine *routine = &ir->routines.items[i];
        free(routine->name);
        free(routine->blocks);
        free(routine->values);
        free(routine->loop_ends);
        free(routine->unsequenced);
    }
    free(ir->routines.items);
    free(ir->globals.items);
    free(ir->numbers.items);
    if (ir->context) LLVMContextDispose(ir->context);
}

int hex_number_of(const hex_ir *ir, LLVMValueRef value) {
    const hex_numbered *found =
        bsearch(&(hex_numbered){.value = value}, ir->numbers.items, ir->numbers.count, sizeof *found, by_address);
    return found ? found->number : -1;
}

int64_t hex_step_into(const hex_ir *ir, LLVMTypeRef *type, int64_t index) {
    LLVMTypeRef whole = *type;
    if (LLVMGetTypeKind(whole) == LLVMStructTypeKind) {
        *type = LLVMStructGetTypeAtIndex(whole, (unsigned)index);
        return (int64_t)LLVMOffsetOfElement(ir->layout, whole, (unsigned)index);
    }
    *type = LLVMGetElementType(whole);
    return index * (int64_t)LLVMABISizeOfType(ir->layout, *type);
}
