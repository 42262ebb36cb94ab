/* Writes the nodes that are the same in all lanes. Each is an int64_t, and the source is compiled with -fwrapv. */
#include <inttypes.h>
#include <stdarg.h>

#include "vectorise/generate/writer.h"

hex_code hex_code_of(const char *format, ...) {
    hex_code code;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(code.text, sizeof code.text, format, arguments) >= (int)sizeof code.text) abort();
    va_end(arguments);
    return code;
}

static hex_code literal(int64_t value) {
    return hex_code_of(value == INT64_MIN ? "INT64_MIN" : "(%" PRId64 "L)", value);
}

hex_code hex_scalar(const hex_graph_node *node) {
    if (hex_is_constant(node)) return literal(node->k);
    return hex_code_of(node->variability <= INVARIANT ? "k->u%u" : "u%u", node->id);
}

static hex_code input_of(const hex_graph_node *node) {
    const int index = (int)node->k2;
    switch (node->k) {
    case INPUT_PARAMETER: return hex_code_of("settings->params[%d]", index);
    case INPUT_OWN_BLOCK: return hex_code_of("settings->block");
    case INPUT_SIZE: return hex_code_of("settings->size[%d]", index);
    case INPUT_GRAVITY: return hex_code_of("settings->gravity");
    case INPUT_IMPURITIES: return hex_code_of("settings->impurities");
    case INPUT_ANY_BLOCK: return hex_code_of("block");
    case INPUT_TICK: return hex_code_of("(int64_t)job->tick");
    default: return hex_code_of("job->origin[%d] + (int64_t)r.%c", index, "xyz"[index]);
    }
}

hex_code hex_scalar_operation(const hex_graph_node *node, const hex_code *operands) {
    static const char *const forms[] = {[OP_ADD] = "%s + %s",
                                        [OP_SUBTRACT] = "%s - %s",
                                        [OP_MULTIPLY] = "%s * %s",
                                        [OP_MULTIPLY_HIGH] = "%s * %s >> 16",
                                        [OP_DIVIDE] = "quotient_of(%s, %s)",
                                        [OP_REMAINDER] = "remainder_of(%s, %s)",
                                        [OP_DIVIDE_UNSIGNED] = "unsigned_quotient_of(%s, %s)",
                                        [OP_AND] = "%s & %s",
                                        [OP_OR] = "%s | %s",
                                        [OP_XOR] = "%s ^ %s",
                                        [OP_SHIFT_LEFT] = "(int64_t)((uint64_t)%s << (%s & 63))",
                                        [OP_SHIFT_RIGHT] = "%s >> (%s & 63)",
                                        [OP_MIN] = "least(%s, %s)",
                                        [OP_MAX] = "most(%s, %s)",
                                        [OP_EQUAL] = "%s == %s",
                                        [OP_LESS] = "%s < %s",
                                        [OP_NOT] = "!%s",
                                        [OP_SELECT] = "%s ? %s : %s",
                                        [OP_TAG] = "tag_of(settings, %s, %s)",
                                        [OP_WRITABLE] = "is_writable(settings, %s)",
                                        [OP_LOAD] = "%s"};
    const char *a = operands[0].text;
    const int k = (int)node->k;
    switch (node->op) {
    case OP_INPUT: return input_of(node);
    case OP_SIGN_EXTEND: return hex_code_of("(int64_t)((uint64_t)%s << %d) >> %d", a, 64 - k, 64 - k);
    case OP_ASSUME: return hex_code_of("clamp(%s, %s, %s)", a, literal(node->k).text, literal(node->k2).text);
    case OP_PROPERTY: return hex_code_of("property_of(settings, %s, %d, %d)", a, k, (int)node->k2);
    case OP_TABLE:
        return hex_code_of("e%u[clamp(%s - %s, 0, %d)]", node->id, a, literal(node->operands[0]->range.low).text,
                           node->entry_count - 1);
    default: return hex_code_of(forms[node->op], a, operands[1].text, operands[2].text);
    }
}

void hex_write_entries(const hex_code_writer *writer, const hex_graph_node *node) {
    if (node->op != OP_TABLE) return;
    const int width = hex_width_of(node->range);
    fprintf(writer->file, "static const %sint%d_t e%u[] = {", node->range.low < 0 || width == 64 ? "" : "u", width,
            node->id);
    for (int i = 0; i < node->entry_count; i++) fprintf(writer->file, "%s,", literal(node->entries[i]).text);
    fputs("};\n", writer->file);
}

void hex_write_scalar(const hex_code_writer *writer, const hex_graph_node *node) {
    hex_code operands[3] = {0};
    for (int i = 0; i < node->count; i++) operands[i] = hex_scalar(node->operands[i]);
    hex_write_entries(writer, node);
    const bool is_declared = node->variability <= INVARIANT || node->scope != node->home;
    fprintf(writer->file, "%s%s = %s;\n", is_declared ? "" : "const int64_t ", hex_scalar(node).text,
            hex_scalar_operation(node, operands).text);
}
