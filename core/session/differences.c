/* Compares a scene's rules, blocks and impurities with a world's saved ones. */
#include "session/differences.h"

#include "config/agent_keys.h"
#include "config/block_rules.h"
#include "config/physics_keys.h"
#include "session/journal_player.h"

enum { MOST_TOLD = 6 };

static bool bears_on_ticks(hex_section_kind kind) {
    return (HEX_BOUND_SECTIONS >> kind & 1) || kind == HEX_FOCUS_SECTION;
}

static bool is_compared(const hex_section *section, const char *key) {
    if (section->kind == HEX_AGENT_SECTION) return !hex_is_starting_key(key);
    if (hex_is_day_key(section->kind, key)) return true;
    return bears_on_ticks(section->kind) && strcmp(key, "file") != 0 && strcmp(key, HEX_DEFINED_BY_KEY) != 0;
}

static void compare_keys(const hex_section *old, const hex_section *now, hex_texts *notes) {
    for (size_t i = 0; i < now->entries.count; i++) {
        const hex_entry *entry = &now->entries.items[i], *was = hex_section_get(old, entry->key);
        if (is_compared(now, entry->key) && (!was || strcmp(was->value, entry->value) != 0))
            hex_texts_add(notes, hex_format("%s %s was %.40s and is %.40s", now->title, entry->key,
                                            was ? was->value : "not set", entry->value));
    }
    for (size_t i = 0; i < old->entries.count; i++) {
        const hex_entry *was = &old->entries.items[i];
        if (is_compared(now, was->key) && !hex_section_get(now, was->key))
            hex_texts_add(notes, hex_format("%s %s was %.40s and is not set", now->title, was->key, was->value));
    }
}

static void compare_sections(const hex_document *saved, const hex_document *filed, hex_texts *notes) {
    const hex_section *last_rule = NULL; /* in `saved` */
    for (size_t i = 0; i < saved->sections.count; i++) {
        const hex_section *old = &saved->sections.items[i];
        if (bears_on_ticks(old->kind) && !hex_document_find(filed, old->kind, old->name.text))
            hex_texts_add(notes, hex_format("%s is gone", old->title));
    }
    for (size_t i = 0; i < filed->sections.count; i++) {
        const hex_section *now = &filed->sections.items[i], *old = hex_document_find(saved, now->kind, now->name.text);
        if (old) compare_keys(old, now, notes);
        if (!old && bears_on_ticks(now->kind)) hex_texts_add(notes, hex_format("%s is new", now->title));
        if (!old || now->kind != HEX_RULE_SECTION) continue;
        if (last_rule && old < last_rule)
            hex_texts_add(notes, hex_format("%s now comes after %s", now->title, last_rule->title));
        last_rule = old;
    }
}

char *hex_describe_differences(const hex_scene *scene, const hex_document *saved, const json_t *settings) {
    hex_texts notes = {0};
    if (!hex_has_present_physics(settings)) hex_texts_add(&notes, hex_copy_text("its physics was another release's"));
    compare_sections(saved, scene->filed, &notes);
    for (size_t i = 0; i < scene->plugins.count; i++) {
        const hex_plugin_versions *versions = &scene->plugins.items[i];
        const char *digest =
            json_string_value(json_object_get(hex_saved_plugin(settings, versions->name.text), "digest"));
        if (digest && strcmp(digest, versions->module->digest.text) != 0)
            hex_texts_add(&notes, hex_format("[rule.%s] has other code", versions->name.text));
    }
    char *line = NULL;
    for (size_t i = 0; i < notes.count && i <= MOST_TOLD; i++) {
        char *longer = !line           ? hex_copy_text(notes.items[i])
                       : i < MOST_TOLD ? hex_format("%s, %s", line, notes.items[i])
                                       : hex_format("%s, and %zu more", line, notes.count - MOST_TOLD);
        free(line);
        line = longer;
    }
    hex_texts_finish(&notes);
    return line;
}
