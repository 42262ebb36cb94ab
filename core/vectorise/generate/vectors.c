/* Writes the nodes that differ from lane to lane. runtime/lanes.h says how a wide one lies in its vectors. */
#include <hexworld/plugin.h>
#include <inttypes.h>

#include "vectorise/generate/writer.h"

/* Vectors whose names end in _0, _1 and so on. */
typedef struct named {
    char letter;
    uint32_t id;
    int width;
    bool is_signed;
} named;

static uint64_t low_bits(int width) { return UINT64_MAX >> (64 - width); }

static hex_code convert(named from, int width, int part) {
    const int parts = from.width / 8, shift = part / parts * from.width;
    const hex_code one = hex_code_of("%c%u_%d", from.letter, from.id, part % parts);
    if (width == from.width) return one;
    if (width > from.width && from.is_signed)
        return hex_code_of("(u%dv)((i%dv)((u%dv)%s << %d) >> %d)", width, width, width, one.text,
                           width - from.width - shift, width - from.width);
    if (width > from.width)
        return hex_code_of("((u%dv)%s >> %d & %" PRIu64 "U)", width, one.text, shift, low_bits(from.width));
    hex_code all = {""};
    for (int i = 0; i < from.width / width; i++)
        all = hex_code_of("%s%s(%c%u_%d & %" PRIu64 "U) << %d", all.text, i ? " | " : "", from.letter, from.id,
                          part + i * width / 8, low_bits(width), i * width);
    return hex_code_of("(u%dv)(%s)", width, all.text);
}

hex_code hex_vector(hex_graph_node *node, int width, int part) {
    if (node->variability == VARYING)
        return convert((named){'v', node->id, hex_stored_width(node), node->is_mask || node->range.low < 0}, width,
                       part);
    if (node->variability != INVARIANT)
        return hex_code_of("splat%d(%s%s)", width, node->is_mask ? "-" : "", hex_scalar(node).text);
    node->splats |= (uint32_t)width;
    return hex_code_of("(u%dv)load(k->s%u_%d)", width, node->id, width);
}

static hex_code selection(const hex_graph_node *node, int width, int part) {
    hex_graph_node *yes = node->operands[1], *no = node->operands[2];
    const hex_code mask = hex_vector(node->operands[0], width, part), first = hex_vector(yes, width, part),
                   second = hex_vector(no, width, part);
    if (hex_is_constant(yes) && hex_is_constant(no))
        return hex_code_of("(%s & (%s ^ %s)) ^ %s", mask.text, first.text, second.text, second.text);
    if (hex_is_value(no, 0)) return hex_code_of("%s & %s", mask.text, first.text);
    if (hex_is_value(yes, 0)) return hex_code_of("~%s & %s", mask.text, second.text);
    return hex_code_of("(u%dv)blend((u8v)%s, (u8v)%s, (u8v)%s)", width, mask.text, first.text, second.text);
}

static hex_code division(const hex_graph_node *node, hex_code a, hex_code b) {
    const bool is_short = hex_width_of(hex_union(node->operands[0]->range, node->operands[1]->range)) <= 16;
    const hex_code quotient = hex_code_of("divide_as_%s(%s, %s)", is_short ? "floats" : "doubles", a.text, b.text);
    return node->op == OP_DIVIDE ? quotient : hex_code_of("%s - %s * %s", a.text, quotient.text, b.text);
}

/* An operation whose operands and result are all of one width. */
static hex_code operation(const hex_graph_node *node, int width, int part) {
    static const char *const signs[] = {
        [OP_ADD] = "+",         [OP_SUBTRACT] = "-",     [OP_MULTIPLY] = "*", [OP_DIVIDE] = "/",
        [OP_REMAINDER] = "%",   [OP_AND] = "&",          [OP_OR] = "|",       [OP_XOR] = "^",
        [OP_SHIFT_LEFT] = "<<", [OP_SHIFT_RIGHT] = ">>", [OP_EQUAL] = "==",   [OP_LESS] = "<"};
    if (node->op == OP_SELECT) return selection(node, width, part);
    hex_graph_node *first = node->operands[0], *second = node->operands[node->count > 1];
    const hex_code a = hex_vector(first, width, part), b = hex_vector(second, width, part);
    const hex_value_range both = hex_union(first->range, second->range);
    const bool fits_signed = both.high <= (int64_t)(low_bits(width) >> 1);
    const char type = both.low < 0 || (node->op == OP_LESS && fits_signed) ? 'i' : 'u';
    switch (node->op) {
    case OP_NOT: return hex_code_of("~%s", a.text);
    case OP_ASSUME:
    case OP_LOAD: return a;
    case OP_SIGN_EXTEND:
        return hex_code_of("(u%dv)((i%dv)(%s << %d) >> %d)", width, width, a.text, HEX_MAX(width - (int)node->k, 0),
                           HEX_MAX(width - (int)node->k, 0));
    case OP_MULTIPLY_HIGH: return hex_code_of("multiply_high(%s, %s)", a.text, b.text);
    case OP_SHIFT_LEFT: return hex_code_of("%s << (%s & %d)", a.text, b.text, width - 1);
    case OP_SHIFT_RIGHT:
        return hex_code_of("(u%dv)((%c%dv)%s >> (%s & %d))", width, type, width, a.text, b.text, width - 1);
    case OP_MIN:
    case OP_MAX:
        return hex_code_of("(u%dv)__builtin_elementwise_%s((%c%dv)%s, (%c%dv)%s)", width,
                           node->op == OP_MIN ? "min" : "max", type, width, a.text, type, width, b.text);
    case OP_DIVIDE:
    case OP_REMAINDER:
        if (hex_is_constant(second)) break;
        return division(node, a, b);
    case OP_EQUAL:
    case OP_LESS:
        return hex_code_of("(u%dv)as_mask((u8v)((%c%dv)%s %s (%c%dv)%s))", width, type, width, a.text, signs[node->op],
                           type, width, b.text);
    default: return hex_code_of("%s %s %s", a.text, signs[node->op], b.text);
    }
    return hex_code_of("(u%dv)((%c%dv)%s %s (%c%dv)%s)", width, type, width, a.text, signs[node->op], type, width,
                       b.text);
}

static void write_page(FILE *file, const hex_graph_node *node, int first, int byte, int lead) {
    fputs("TABLE(", file);
    for (int i = 0; i < SHUFFLE_ENTRIES; i++) {
        const int64_t entry = node->entries[HEX_CLAMP(first + i - lead, 0, node->entry_count - 1)];
        fprintf(file, "%s%d", i ? "," : "", (uint8_t)((node->is_mask ? -entry : entry) >> 8 * byte));
    }
    fputs(")", file);
}

static void write_table_byte(FILE *file, const hex_graph_node *node, int byte) {
    hex_graph_node *index = node->operands[0];
    const int64_t low = index->range.low;
    const int lead = hex_is_within(index, 0, SHUFFLE_ENTRIES - 1) ? (int)low : 0;
    for (int first = 0; first < node->entry_count; first += SHUFFLE_ENTRIES) {
        fprintf(file, "%s%s(", first ? " | " : "", node->entry_count > SHUFFLE_ENTRIES ? "page" : "shuffle");
        write_page(file, node, first, byte, lead);
        fprintf(file, ", %s - splat8(%d))", hex_vector(index, 8, 0).text, (uint8_t)((uint8_t)low + first - lead));
    }
}

static hex_code read_at(const hex_graph_node *node, hex_offset at) {
    const int step = hex_offset_q(at) + hex_offset_r(at) * PADDED_ROW + hex_offset_up(at) * PADDED_LAYER;
    return hex_code_of("read_padded(&r, %d, %d)", (int)node->k, step);
}

static void write_choice_of_reads(FILE *file, const hex_graph_node *node) {
    for (int i = 1; i < node->entry_count; i++)
        fprintf(file, "blend(as_mask((u8v)(%s == %d)), %s, ", hex_vector(node->operands[0], 8, 0).text, i,
                read_at(node, (hex_offset)node->entries[i]).text);
    fputs(read_at(node, (hex_offset)node->entries[0]).text, file);
    for (int i = 1; i < node->entry_count; i++) fputs(")", file);
}

static hex_code read_of(const hex_graph_node *node) {
    hex_graph_node *const *operands = node->operands;
    const int padded = (int)node->k;
    if (hex_is_stored_read(node))
        return hex_code_of("read_stored(&r, %d, %d)", padded, hex_offset_up((hex_offset)node->k2));
    if (node->op == OP_READ) return read_at(node, (hex_offset)node->k2);
    if (node->count == 1)
        return hex_code_of("read_padded(&r, %d, within_halo(%s))", padded, hex_scalar(operands[0]).text);
    return hex_code_of("gather(&r, %d, %s, %s, %s)", padded, hex_vector(operands[1], 8, 0).text,
                       hex_vector(operands[0], 16, 0).text, hex_vector(operands[0], 16, 1).text);
}

static void write_reading(FILE *file, const hex_graph_node *node) {
    static const char *const readers[] = {[OF_STRESS] = "stress", [OF_CURRENT] = "current", [OF_PRESSURE] = "pressure",
                                          [OF_WIND] = "wind",     [OF_UPDRAFT] = "updraft", [OF_LIGHT] = "light"};
    hex_graph_node *at = node->operands[1];
    fprintf(file, "ask_at%s(&r, job->%s, %s", at->variability == VARYING ? "_each" : "", readers[node->k],
            hex_vector(node->operands[0], 8, 0).text);
    for (int part = 0; part < 4 && at->variability == VARYING; part++)
        fprintf(file, ", %s", hex_vector(at, 32, part).text);
    fprintf(file, at->variability == VARYING ? ")" : ", %s)", hex_scalar(at).text);
}

/* For the nodes that are found a byte at a time. */
static void write_byte(FILE *file, const hex_graph_node *node, int byte) {
    switch (node->op) {
    case OP_TABLE: write_table_byte(file, node, byte); break;
    case OP_BLOCK_TABLE:
        fprintf(file, "look_up_blocks(&k->tables[%d], %s)", node->operands[1]->table - 1 + byte,
                hex_vector(node->operands[0], 8, 0).text);
        break;
    case OP_READ_ONE_OF: write_choice_of_reads(file, node); break;
    case OP_READING:
        if (byte)
            fputs("r.told_high", file);
        else
            write_reading(file, node);
        break;
    case OP_INPUT:
        /* A row begins at a multiple of its length, so nothing carries into the high byte. */
        fputs(node->k == INPUT_CELLS ? "cells_of(&r)"
              : byte                 ? "splat8(job->origin[0] >> 8)"
                                     : "splat8(job->origin[0] + r.x) + lane_numbers()",
              file);
        break;
    default: fputs(read_of(node).text, file);
    }
}

/* Begins to set one vector of a result. That is the node's own, if it needs no converting. */
static named begin_result(FILE *file, const hex_graph_node *node, int width, int part) {
    const named result = {width == hex_stored_width(node) ? 'v' : 't', node->id, width, node->range.low < 0};
    if (result.letter == 't' || node->scope == node->home) fprintf(file, "const u%dv ", width);
    fprintf(file, "%c%u_%d = ", result.letter, node->id, part);
    return result;
}

static void write_bytes(FILE *file, const hex_graph_node *node) {
    const int width = hex_stored_width(node);
    for (int byte = 0; byte < width / 8; byte++) {
        if (width == 8)
            begin_result(file, node, 8, 0);
        else
            fprintf(file, "const u8v %c%u_0 = ", 'A' + byte, node->id);
        write_byte(file, node, byte);
        fputs(";\n", file);
    }
    for (int part = 0; width > 8 && part < width / 8; part++) {
        begin_result(file, node, width, part);
        for (int byte = 0; byte < width / 8; byte++)
            fprintf(file, "%s%s << %d", byte ? " | " : "",
                    convert((named){(char)('A' + byte), node->id, 8, false}, width, part).text, 8 * byte);
        fputs(";\n", file);
    }
}

static void write_by_lane(const hex_code_writer *writer, const hex_graph_node *node) {
    FILE *file = writer->file;
    const int width = hex_stored_width(node), parts = width / 8;
    hex_code operands[3] = {0};
    hex_write_entries(writer, node);
    for (int i = 0; i < node->count; i++) {
        hex_graph_node *operand = node->operands[i];
        operands[i] = hex_scalar(operand);
        if (operand->variability < VARYING) continue;
        const int own = hex_width_of(operand->range);
        fprintf(file, "const u%dv %c%u[] = {", own, 'a' + i, node->id);
        for (int part = 0; part < own / 8; part++) fprintf(file, "%s, ", hex_vector(operand, own, part).text);
        fputs("};\n", file);
        operands[i] = hex_code_of("(int64_t)((const %sint%d_t *)%c%u)[lane %% %d * (LANES / %d) + lane / %d]",
                                  operand->range.low < 0 ? "" : "u", own, 'a' + i, node->id, own / 8, own / 8, own / 8);
    }
    fprintf(file,
            "uint%d_t r%u[LANES] = {0};\nFOR_BITS (lane, bits_of(cells_of(&r))) r%u[lane %% %d * (LANES / %d) + lane / "
            "%d] = %s(%s);\n",
            width, node->id, node->id, parts, parts, parts, node->is_mask ? "-" : "",
            hex_scalar_operation(node, operands).text);
    for (int part = 0; part < parts; part++) {
        begin_result(file, node, width, part);
        fprintf(file, "(u%dv)load(r%u + %d * LANES / %d);\n", width, node->id, part, parts);
    }
}

static hex_code draw_of(const hex_graph_node *node, int odd) {
    hex_graph_node *before = node->operands[0];
    if (before->variability < VARYING) return hex_code_of("draw(&r, %d, %s)", odd, hex_scalar(before).text);
    return hex_code_of("draw_each(&r, %d, %s, %s)", odd, hex_vector(before, 32, odd).text,
                       hex_vector(before, 32, odd + 2).text);
}

static void write_operation(FILE *file, const hex_graph_node *node) {
    const int width = node->op == OP_DRAW ? 16 : hex_working_width(node), stored = hex_stored_width(node);
    named result;
    int done = 0;
    do {
        result = begin_result(file, node, width, done);
        fprintf(file, "%s;\n", (node->op == OP_DRAW ? draw_of(node, done) : operation(node, width, done)).text);
    } while (++done < width / 8);
    for (int part = 0; width != stored && part < stored / 8; part++) {
        begin_result(file, node, stored, part);
        fprintf(file, "%s;\n", convert(result, stored, part).text);
    }
}

void hex_write_vector(const hex_code_writer *writer, const hex_graph_node *node) {
    if (hex_is_done_by_lane(node))
        write_by_lane(writer, node);
    else if (node->op == OP_INPUT || node->op == OP_TABLE || node->op == OP_READING ||
             (node->op >= OP_BLOCK_TABLE && node->op <= OP_READ_AT))
        write_bytes(writer->file, node);
    else
        write_operation(writer->file, node);
}
