/* Reads the rules that blocks name, and gives each a section. */
#include "config/block_rules.h"

#include <strings.h>

bool hex_parse_block_rules(const char *value, hex_texts *names, hex_error *error) {
    if (strcasecmp(value, "none") == 0) return true;
    char *copy = hex_copy_text(value), *rest = NULL;
    bool sound = true;
    hex_name name;
    for (char *word = strtok_r(copy, " \t,", &rest); word && sound; word = strtok_r(NULL, " \t,", &rest)) {
        sound = hex_name_init(&name, word, error);
        if (sound) hex_texts_add(names, hex_copy_text(word));
    }
    free(copy);
    return sound;
}

static const hex_entry *entry_of(const hex_section *section) {
    return section->kind == HEX_BLOCK_SECTION ? hex_section_get(section, HEX_RULES_KEY) : NULL;
}

static bool add_sections(hex_document *document, const hex_entry *entry, hex_error *error) {
    hex_texts names = {0};
    bool sound = hex_parse_block_rules(entry->value, &names, error);
    for (size_t i = 0; sound && i < names.count; i++) {
        char *title = hex_format("rule.%s", names.items[i]);
        sound = hex_document_open(document, title, entry->where, error);
        free(title);
    }
    hex_texts_finish(&names);
    return sound;
}

bool hex_add_named_rules(hex_document *document, hex_error *error) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_entry *entry = entry_of(&document->sections.items[i]);
        if (entry && !add_sections(document, entry, error))
            return hex_fail_at(error, "%s: %s " HEX_RULES_KEY, entry->where, document->sections.items[i].title);
    }
    return true;
}

const hex_entry *hex_entry_naming_rule(const hex_section *section, const char *rule) {
    const hex_entry *entry = entry_of(section);
    hex_texts names = {0};
    hex_error unused;
    bool found = false;
    if (entry) hex_parse_block_rules(entry->value, &names, &unused);
    for (size_t i = 0; i < names.count; i++) found |= hex_same_name(names.items[i], rule);
    hex_texts_finish(&names);
    return found ? entry : NULL;
}
