/* Writes each rule's kernel, the function that prepares its constants, and the list that the host finds them in. */
#include "grid/draws.h"
#include "vectorise/generate/writer.h"
#include "world/registry.h"

#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED(...) TEXT_OF(__VA_ARGS__)

extern const unsigned char hex_kernel_runtime[];

/* Of each padded plane, the layers that are read, as bit `up + HALO`: within one row of the row's own, and from any. */
typedef struct padded_needs {
    uint32_t steps[PADDED_PLANES][2];
} padded_needs;

static void note_read(padded_needs *needs, const hex_graph_node *node, hex_offset at, bool mirrored) {
    const int up = hex_offset_up(at);
    for (int layer = mirrored ? -up : up; layer <= up; layer++)
        needs->steps[node->k][abs(hex_offset_r(at)) > 1] |= 1U << (layer + HALO);
}

/* `had` gains what the scope needs. */
static void write_needs(FILE *file, const hex_region *scope, padded_needs *had) {
    padded_needs needs = {0};
    for (const hex_graph_node *node = scope->first; node; node = node->next) {
        if ((node->op == OP_READ && !hex_is_stored_read(node)) || node->op == OP_READ_AT)
            note_read(&needs, node, (hex_offset)node->k2, node->op == OP_READ_AT);
        for (int i = 0; node->op == OP_READ_ONE_OF && i < node->entry_count; i++)
            note_read(&needs, node, (hex_offset)node->entries[i], false);
    }
    for (int padded = 0; padded < PADDED_PLANES; padded++)
        for (int far = 1; far >= 0; far--) {
            const uint32_t steps = needs.steps[padded][far] & ~had->steps[padded][far];
            if (steps)
                fprintf(file, scope->parent ? "need(&r, %d, %d, %u);\n" : "need_for_all(job, %d, %d, %u, layers);\n",
                        padded, far, steps);
            for (int near = 0; near <= far; near++) {
                had->steps[padded][near] |= steps;
                had->steps[HEX_PLANE_BLOCK][near] |= padded >= KERNEL_PLANES ? steps : 0;
            }
        }
}

static void write_declaration(FILE *file, const hex_graph_node *node) {
    if (node->variability < VARYING) fprintf(file, "int64_t u%u = 0;\n", node->id);
    for (int part = 0; node->variability == VARYING && part < hex_stored_width(node) / 8; part++)
        fprintf(file, "u%dv v%u_%d = {0};\n", hex_stored_width(node), node->id, part);
}

static void write_assignment(FILE *file, const hex_graph_node *variable, hex_graph_node *value) {
    if (variable->variability < VARYING) fprintf(file, "u%u = %s;\n", variable->id, hex_scalar(value).text);
    for (int part = 0; variable->variability == VARYING && part < hex_stored_width(variable) / 8; part++)
        fprintf(file, "v%u_%d = %s;\n", variable->id, part, hex_vector(value, hex_stored_width(variable), part).text);
}

static void write_yield(FILE *file, const hex_graph_node *node) {
    static const char *const outputs[] = {"left", "restless", "intents", "intents"};
    const hex_code output = node->k < YIELD_DELTA ? hex_code_of("%s", outputs[node->k])
                                                  : hex_code_of("deltas[%d]", (int)node->k - YIELD_DELTA);
    fprintf(file, "r.%s |= %s;\n", output.text, hex_vector(node->operands[0], 8, 0).text);
}

static void write_request(FILE *file, const hex_graph_node *node) {
    fprintf(file, "if ((request = add_request(&r, %s, %d))) {\n", hex_vector(node->operands[0], 8, 0).text,
            (int)node->k);
    for (int i = 0; i + 1 < node->count; i++)
        fprintf(file, "store(request->%s[%d] + r.x, %s);\n", i < KERNEL_PLANES ? "value" : "target", i % KERNEL_PLANES,
                hex_vector(node->operands[1 + i], 8, 0).text);
    fputs("}\n", file);
}

static void write_scope(const hex_code_writer *writer, const hex_region *scope, padded_needs had) {
    FILE *file = writer->file;
    for (const hex_graph_node *node = scope->declared; node; node = node->next_declared) write_declaration(file, node);
    write_needs(file, scope, &had);
    for (const hex_graph_node *node = scope->first; node; node = node->next) {
        switch (node->op) {
        case OP_VARIABLE: break;
        case OP_ASSIGN: write_assignment(file, node->operands[0], node->operands[1]); break;
        case OP_YIELD: write_yield(file, node); break;
        case OP_REQUEST: write_request(file, node); break;
        case OP_REGION:
            fprintf(file, node->opens->is_loop ? "while (goes_on(&r, &%s)) {\n" : "if (any(%s)) { /* line %u */\n",
                    hex_vector(node->operands[0], 8, 0).text, node->opens->line);
            write_scope(writer, node->opens, had);
            fputs("}\n", file);
            break;
        default: (node->variability < VARYING ? hex_write_scalar : hex_write_vector)(writer, node);
        }
    }
}

/* The set of hex_outputs. A row whose loops or requests pass their limits is left too. */
static uint32_t outputs_of(const hex_graph *graph) {
    uint32_t outputs = 0, requests = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const hex_graph_node *node = graph->nodes.items[i];
        if (node->op == OP_YIELD) outputs |= 1U << node->k;
        requests += node->op == OP_REQUEST;
        if (requests > MOST_ROW_REQUESTS || (node->opens && node->opens->is_loop)) outputs |= 1U << YIELD_LEFT;
    }
    return outputs;
}

/* The CAN_ bits of runtime/row.h. */
static void write_abilities(FILE *file, const hex_graph *graph) {
    static const char *const names[] = {"CAN_LEAVE", "CAN_STIR", "CAN_PUT", "CAN_EXCHANGE"};
    const uint32_t outputs = outputs_of(graph);
    fprintf(file, "const uint32_t can = %u * CAN_EDIT", outputs >> YIELD_DELTA);
    FOR_BITS (output, outputs % (1U << YIELD_DELTA)) fprintf(file, " | %s", names[output]);
    fputs(";\n", file);
}

static void write_kernel(const hex_code_writer *writer, const char *name) {
    FILE *file = writer->file;
    fprintf(file, "#ifdef VARIANT\nHIDDEN void NAME_FOR(%s, VARIANT)(hex_kernel_job *restrict job) {\n", name);
    fprintf(file, "const struct %s *restrict k = job->constants;\n", name);
    fputs("const hex_kernel_settings *settings = &job->settings;\nconst uint32_t layers = "
          "job->row_layers;\nhex_row_request *request;\n",
          file);
    write_abilities(file, writer->graph);
    padded_needs had = {0};
    write_needs(file, writer->graph->root, &had);
    fputs("FOR_BITS (y, layers) {\nlayer masks = {0};\n"
          "FOR_BITS (z, job->rows[y])\nfor (size_t x = 0; x < ROW_CELLS; x += LANES) {\nrow r = begin_row(job, x, y, "
          "z);\n",
          file);
    write_scope(writer, writer->graph->root, had);
    fputs("end_row(&r, can, &masks);\n}\nend_layer(job, y, &masks);\n}\n}\n#endif\n", file);
}

static void write_constants(const hex_code_writer *writer, const char *name) {
    FILE *file = writer->file;
    const hex_nodes *scalars = &writer->graph->scalars;
    fprintf(file, "struct %s {\n_Alignas(64) hex_block_table tables[%zu];\n", name, HEX_MAX(writer->tables.count, 1));
    for (size_t i = 0; i < scalars->count; i++)
        FOR_BITS (bit, scalars->items[i]->splats)
            fprintf(file, "uint%d_t s%u_%d[%d];\n", 1 << bit, scalars->items[i]->id, 1 << bit, 8 * ROW_CELLS >> bit);
    for (size_t i = 0; i < scalars->count; i++)
        if (scalars->items[i]->demand && scalars->items[i]->variability == INVARIANT)
            fprintf(file, "int64_t u%u;\n", scalars->items[i]->id);
    fputs("};\n", file);
}

static void write_scalars(const hex_code_writer *writer, hex_variability variability) {
    for (size_t i = 0; i < writer->graph->scalars.count; i++) {
        const hex_graph_node *node = writer->graph->scalars.items[i];
        if (!node->demand || node->variability != variability) continue;
        hex_write_scalar(writer, node);
        FOR_BITS (bit, node->splats)
            fprintf(writer->file, "for (int i = 0; i < %d; i++) k->s%u_%d[i] = %sk->u%u;\n", 8 * ROW_CELLS >> bit,
                    node->id, 1 << bit, node->is_mask ? "-" : "", node->id);
    }
}

static bool has_requests(const hex_graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->op == OP_REQUEST) return true;
    return false;
}

static bool is_long(const hex_graph *graph) {
    enum { LONG = 2000 };
    size_t size = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const hex_graph_node *node = graph->nodes.items[i];
        size += node->opens && node->opens->is_loop ? LONG : node->demand != 0;
    }
    return size >= LONG;
}

static void write_descriptor(const hex_code_writer *writer, const hex_translated_rule *rule, const char *name,
                             unsigned variants) {
    FILE *file = writer->file;
    fprintf(file,
            "#ifdef EXPORTS\nstatic void prepare_%s(void *constants, const hex_kernel_settings *settings) {\nstruct %s "
            "*k = constants;\n",
            name, name);
    write_scalars(writer, INVARIANT);
    fputs("for (int block = 0; block < TABLE_BLOCKS; block++) {\n", file);
    write_scalars(writer, BY_BLOCK);
    for (size_t i = 0; i < writer->tables.count; i++) {
        const hex_tabled table = writer->tables.items[i];
        fprintf(file, "k->tables[%zu].entries[block] = %s%s >> %d;\n", i, table.function->is_mask ? "-" : "",
                hex_scalar(table.function).text, 8 * table.byte);
    }
    fputs("}\n}\n", file);
    FOR_BITS (variant, variants) fprintf(file, "HIDDEN void NAME_FOR(%s, %u)(hex_kernel_job *job);\n", name, variant);
    const bool may_leave = outputs_of(rule->graph) >> YIELD_LEFT & 1;
    fprintf(file, "static const hex_kernel %s = {sizeof(struct %s), %zu, %d, %d, %d, %d, prepare_%s, {", name, name,
            writer->tables.count, may_leave ? HALO : rule->below, may_leave ? HALO : rule->above, is_long(rule->graph),
            may_leave || has_requests(rule->graph), name);
    FOR_BITS (variant, variants) fprintf(file, "[%u] = NAME_FOR(%s, %u), ", variant, name, variant);
    fputs("}};\n#endif\n", file);
}

/* The kernel is written first, since only that tells which constants are needed in lanes. */
static void write_rule(FILE *file, const hex_translated_rule *rule, const char *name, unsigned variants) {
    char *kernel = NULL;
    size_t size = 0;
    hex_code_writer writer = {open_memstream(&kernel, &size), rule->graph, {0}};
    if (!writer.file) hex_out_of_memory();
    hex_schedule(&writer);
    write_kernel(&writer, name);
    fclose(writer.file);
    writer.file = file;
    write_constants(&writer, name);
    fputs(kernel, file);
    write_descriptor(&writer, rule, name, variants);
    free(writer.tables.items);
    free(kernel);
}

static void write_preamble(FILE *file) {
    fprintf(file, "enum { OUTSIDE = %d, MOST_TAGS = %d };\n", HEX_OUTSIDE, HEX_MAX_TAGS);
    fprintf(file, "#define NEXT_COLUMN %s\n", EXPANDED(HEX_NEXT_COLUMN));
    fprintf(file, "#define NEXT_LAYER %s\n", EXPANDED(HEX_NEXT_LAYER));
    fprintf(file, "#define NEXT_ROW %s\n", EXPANDED(HEX_NEXT_ROW));
    fprintf(file, "#define NEXT_DRAW %s\n", EXPANDED(HEX_NEXT_DRAW_));
    fprintf(file, "#define SCRAMBLE(word, key) %s\n", EXPANDED(HEX_SCRAMBLE_(word, key)));
    fputs("#define HIDDEN __attribute__((visibility(\"hidden\")))\n"
          "#define JOIN(name, variant) name##_##variant\n"
          "#define NAME_FOR(name, variant) JOIN(name, variant)\n",
          file);
    fputs((const char *)hex_kernel_runtime, file);
}

void hex_generate(FILE *file, const hex_translated_rules *rules, const char *symbol, unsigned variants) {
    write_preamble(file);
    for (size_t i = 0; i < rules->count; i++)
        if (!rules->items[i].is_scalar)
            write_rule(file, &rules->items[i], hex_code_of("%s_%zu", symbol, i).text, variants);
    fputs("#ifdef EXPORTS\nstatic const hex_kernel *const kernels[] = {", file);
    for (size_t i = 0; i < rules->count; i++)
        fprintf(file, rules->items[i].is_scalar ? "NULL, " : "&%s_%zu, ", symbol, i);
    fprintf(file, "NULL};\nconst hex_kernel_list %s = {HEX_KERNEL_VERSION, %zu, kernels};\n#endif\n", symbol,
            rules->count);
}
