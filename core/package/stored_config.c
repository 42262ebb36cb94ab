/* Writes saved sections as text, with no path in them. */
#include "package/stored_config.h"

#include <string.h>

#include "base/file.h"
#include "config/block_rules.h"
#include "config/ini_edit.h"
#include "package/confinement.h"

/* Takes the line, which may be null. */
static void add_line(hex_bytes *text, char *line) {
    if (!line) return;
    hex_bytes_add(text, line, strlen(line));
    hex_bytes_add(text, "\n", 1);
    free(line);
}

/* Wherever the plugin was, only a shipped one of its name can stand in. */
static char *plugin_line(const char *value) {
    char *stem = hex_stem_of(hex_file_name_of(value)), *name = hex_format("%s.so", stem);
    char *line = hex_ini_line("file", name);
    free(name);
    free(stem);
    return line;
}

static const hex_entry *file_entry_of(const hex_section *section) {
    for (size_t i = 0; i < section->entries.count; i++) {
        const hex_entry *entry = &section->entries.items[i];
        if (hex_is_file_key(section->kind, entry->key) && entry->value[0]) return entry;
    }
    return NULL;
}

/* The rule whose own plugin defines the block, or null. */
static const char *owner_of(const hex_document *saved, const json_t *plugins, const char *block) {
    for (size_t i = 0; i < saved->sections.count; i++) {
        const hex_section *rule = &saved->sections.items[i];
        const json_t *names = json_object_get(json_object_get(plugins, rule->name.text), "blocks");
        for (size_t k = 0; rule->kind == HEX_RULE_SECTION && k < json_array_size(names); k++) {
            const char *name = json_string_value(json_array_get(names, k));
            if (name && strcmp(name, block) == 0) return rule->name.text;
        }
    }
    return NULL;
}

hex_bytes hex_stored_config_text(const hex_document *saved, const json_t *plugins, hex_texts *notes) {
    hex_bytes text = {0};
    add_line(&text, hex_copy_text("; The config that this world last ran with."));
    for (size_t i = 0; i < saved->sections.count; i++) {
        const hex_section *section = &saved->sections.items[i];
        const hex_entry *lacking = file_entry_of(section);
        const bool is_shape = section->kind == HEX_SHAPE_SECTION;
        if (lacking)
            hex_texts_add(notes, hex_format("it was not packed, so it lacks %.200s, and %s", lacking->value,
                                            is_shape ? "a reset leaves that shape out" : "the glaze has no texture"));
        if (section->kind == HEX_PLUGINS_SECTION || (lacking && is_shape)) continue;
        add_line(&text, hex_format("\n%s", section->title));
        const bool is_unmarked = section->kind == HEX_BLOCK_SECTION && !hex_section_get(section, HEX_DEFINED_BY_KEY);
        const char *owner = is_unmarked ? owner_of(saved, plugins, section->name.text) : NULL;
        if (owner) add_line(&text, hex_ini_line(HEX_DEFINED_BY_KEY, owner));
        const bool is_rule = section->kind == HEX_RULE_SECTION;
        const bool is_own =
            is_rule && json_is_true(json_object_get(json_object_get(plugins, section->name.text), "own"));
        if (is_own)
            add_line(&text, hex_format("file = own-%s.so ; not the shipped plugin of that name", section->name.text));
        for (size_t k = 0; k < section->entries.count; k++) {
            const hex_entry *entry = &section->entries.items[k];
            if (is_rule && strcmp(entry->key, "file") == 0)
                add_line(&text, is_own ? NULL : plugin_line(entry->value));
            else if (entry != lacking)
                add_line(&text, hex_ini_line(entry->key, entry->value));
        }
    }
    return text;
}
