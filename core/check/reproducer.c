/* Writes a shrunk failure as a config, whose first tick makes the call that failed. */
#include <inttypes.h>
#include <stdio.h>

#include "check/harness.h"

enum { MOST_SHAPES = 64 };

typedef struct reproducer {
    const hex_harness *harness;
    FILE *file;
    bool blocks[HEX_NO_BLOCK + 1], impurities[HEX_MAX_IMPURITIES + 1]; /* those that it needs */
} reproducer;

hex_error hex_param_text(const hex_parameter *param, int32_t value) {
    hex_error line;
    if (param->type == HEX_DECIMAL)
        hex_error_set(&line, "%.6f", (double)value / HEX_ONE);
    else if (param->type == HEX_BOOLEAN)
        hex_error_set(&line, "%s", value ? "true" : "false");
    else
        hex_error_set(&line, "%d", value);
    return line;
}

/* False if there is a cell that no shape can paint, or too many. */
static bool mark_cells(reproducer *job) {
    const hex_test_world *test_world = job->harness->test_world;
    int shapes = 0;
    FOR_TEST_WORLD(at, test_world) {
        const hex_cell cell = hex_test_world_get(test_world, at);
        if (cell.direction || cell.stress) return false;
        job->blocks[cell.block] = job->impurities[cell.impurity] = true;
        shapes += hex_cell_bits(cell) != hex_fresh_bits(job->harness->subject, HEX_AIR);
    }
    return shapes <= MOST_SHAPES;
}

static void mark_names(reproducer *job) {
    const hex_subject *subject = job->harness->subject;
    const hex_descriptor *plugin = &subject->module->descriptor;
    for (size_t i = 0; i < subject->named.count; i++) job->blocks[subject->named.items[i]] = true;
    for (const hex_bound_rule *rule = subject->rules; rule < subject->rules + subject->rule_count; rule++) {
        if (rule->near >= 0) job->blocks[rule->near] = true;
        for (uint32_t i = 0; i < rule->block_count; i++) job->blocks[rule->blocks[i]] = true;
        for (uint32_t i = 0; i < plugin->param_count; i++)
            if (plugin->params[i].type == HEX_IMPURITY) job->impurities[rule->params[i]] = true;
    }
}

static bool needs_block(const reproducer *job, const char *name) {
    return job->blocks[hex_registry_block(job->harness->subject->registry, name)];
}

static bool needs_impurity(const reproducer *job, const char *name) {
    return job->impurities[hex_registry_impurity(job->harness->subject->registry, name)];
}

static void write_entries(const reproducer *job, const hex_section *section) {
    for (size_t i = 0; i < section->entries.count; i++) {
        const hex_entry *entry = &section->entries.items[i];
        if (strcmp(entry->key, "file") != 0 && strcmp(entry->key, "enabled") != 0)
            fprintf(job->file, "%s = %s\n", entry->key, entry->value);
    }
}

static void write_rule(const reproducer *job, const hex_plugin_versions *versions) {
    const hex_subject *subject = job->harness->subject;
    const hex_descriptor *plugin = &versions->module->descriptor;
    const bool is_own = versions->module == subject->module;
    bool needed = is_own;
    for (uint32_t i = 0; i < plugin->block_count; i++) needed |= needs_block(job, plugin->blocks[i].name);
    for (uint32_t i = 0; i < plugin->impurity_count; i++) needed |= needs_impurity(job, plugin->impurities[i].name);
    char *path = needed ? realpath(versions->module->path, NULL) : NULL;
    if (!path) return;
    const char *quote = !strpbrk(path, ";#") ? "" : strchr(path, '"') ? "'" : "\"";
    hex_make_printable(path);
    fprintf(job->file, "[rule.%s]\nfile = %s%s%s\n%s", versions->name.text, quote, path, quote,
            is_own ? "" : "enabled = false\n");
    free(path);
    if (!is_own) return;
    write_entries(job, hex_document_find(subject->document, HEX_RULE_SECTION, versions->name.text));
    for (uint32_t i = 0; i < plugin->param_count; i++)
        if (job->harness->test_world->varied[i])
            fprintf(job->file, "%s = %s\n", plugin->params[i].name,
                    hex_param_text(&plugin->params[i], job->harness->test_world->params[i]).text);
}

static void write_shapes(const reproducer *job) {
    const hex_subject *subject = job->harness->subject;
    int count = 0;
    FOR_TEST_WORLD(at, job->harness->test_world) {
        const hex_cell cell = hex_test_world_get(job->harness->test_world, at);
        const hex_cell fresh = hex_cell_from_bits(hex_fresh_bits(subject, cell.block));
        if (hex_cell_bits(cell) == hex_fresh_bits(subject, HEX_AIR)) continue;
        fprintf(job->file, "[shape.cell%d]\nblock = %s\nbox = %d %d %d %d %d %d\n", ++count,
                hex_block_name(subject, cell.block), at.x, at.y, at.z, at.x, at.y, at.z);
        if (cell.state != fresh.state) fprintf(job->file, "state = %d\n", cell.state);
        if (cell.heat != fresh.heat) fprintf(job->file, "heat = %d\n", cell.heat);
        if (cell.ratio)
            fprintf(job->file, "impurity = %s %d\n", subject->registry->impurities[cell.impurity].name.text,
                    cell.ratio);
    }
}

char *hex_write_reproducer(const hex_harness *harness) {
    const hex_subject *subject = harness->subject;
    const hex_test_world *test_world = harness->test_world;
    reproducer job = {.harness = harness};
    char *text = NULL;
    size_t size = 0;
    if (test_world->tick == 0 && mark_cells(&job)) job.file = open_memstream(&text, &size);
    if (!job.file) return NULL;
    mark_names(&job);
    fprintf(job.file, "[world]\nsize = %d %d %d\nseed = %" PRIu64 "\n", test_world->size.x, test_world->size.y,
            test_world->size.z, test_world->seed);
    for (size_t i = 0; i < subject->plugins.count; i++) write_rule(&job, &subject->plugins.items[i]);
    for (size_t i = 0; i < subject->document->sections.count; i++) {
        const hex_section *section = &subject->document->sections.items[i];
        if (section->kind == HEX_BLOCK_SECTION
                ? !needs_block(&job, section->name.text)
                : section->kind != HEX_IMPURITY_SECTION || !needs_impurity(&job, section->name.text))
            continue;
        fprintf(job.file, "%s\n", section->title);
        write_entries(&job, section);
    }
    write_shapes(&job);
    fclose(job.file);
    return text;
}
