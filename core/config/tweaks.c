/* Keeps the list of tweaks, and lays it over a config. */
#include "config/tweaks.h"

#include "config/block_rules.h"

static void finish_tweak(hex_tweak *tweak) {
    free(tweak->title);
    free(tweak->key);
    free(tweak->value);
}

void hex_tweaks_finish(hex_tweaks *tweaks) {
    for (size_t i = 0; i < tweaks->count; i++) finish_tweak(&tweaks->items[i]);
    free(tweaks->items);
    *tweaks = (hex_tweaks){0};
}

void hex_tweaks_put(hex_tweaks *tweaks, const hex_tweak *tweak) {
    size_t kept = 0;
    for (size_t i = 0; i < tweaks->count; i++) {
        hex_tweak *old = &tweaks->items[i];
        if (hex_same_name(old->title, tweak->title) && hex_same_name(old->key, tweak->key))
            finish_tweak(old);
        else
            tweaks->items[kept++] = *old;
    }
    tweaks->count = kept;
    if (tweak->value)
        *HEX_PUSH(*tweaks) = (hex_tweak){tweak->kind, tweak->section, hex_copy_text(tweak->title),
                                         hex_copy_text(tweak->key), hex_copy_text(tweak->value)};
}

void hex_tweaks_drop_last(hex_tweaks *tweaks) { finish_tweak(&tweaks->items[--tweaks->count]); }

static bool check_loaded(const hex_document *from_files, const char *rule, hex_error *error) {
    if (hex_document_find(from_files, HEX_RULE_SECTION, rule)) return true;
    hex_guess guess = {.typed = rule};
    for (size_t i = 0; i < from_files->sections.count; i++)
        if (from_files->sections.items[i].kind == HEX_RULE_SECTION)
            hex_guess_offer(&guess, from_files->sections.items[i].name.text);
    return hex_fail(error, "the config has no [rule.%s]%s", rule, guess.advice);
}

static bool check_block_rules(const hex_document *from_files, const char *value, hex_error *error) {
    hex_texts names = {0};
    bool sound = hex_parse_block_rules(value, &names, error);
    for (size_t i = 0; sound && i < names.count; i++) sound = check_loaded(from_files, names.items[i], error);
    hex_texts_finish(&names);
    return sound;
}

static bool check_allowed(const hex_document *from_files, const hex_section *section, const hex_entry *entry,
                          hex_error *error) {
    const char *key = entry->key;
    const bool is_rule = section->kind == HEX_RULE_SECTION;
    if (section->kind == HEX_PLUGINS_SECTION || (is_rule && strcmp(key, "file") == 0) || strcmp(key, "include") == 0)
        return hex_fail(error, "only the config's file can change what is loaded");
    if (section->kind == HEX_BLOCK_SECTION && strcmp(key, HEX_RULES_KEY) == 0)
        return check_block_rules(from_files, entry->value, error);
    return !is_rule || check_loaded(from_files, section->name.text, error);
}

bool hex_tweaks_set(hex_tweaks *tweaks, const hex_document *from_files, const char *name, const char *value,
                    hex_error *error) {
    hex_document *parsed = hex_document_create("");
    char *setting = hex_format("%s=%s", name, value ? value : "");
    const bool sound = hex_document_put(parsed, setting, "", error) &&
                       check_allowed(from_files, parsed->sections.items, parsed->sections.items->entries.items, error);
    if (sound) {
        const hex_section *section = parsed->sections.items;
        const hex_entry *entry = section->entries.items;
        char *title = hex_format("%.*s", (int)strlen(section->title) - 2, section->title + 1);
        hex_tweaks_put(tweaks,
                       &(hex_tweak){section->kind, section->name, title, entry->key, value ? entry->value : NULL});
        free(title);
    }
    free(setting);
    hex_document_destroy(parsed);
    return sound || hex_fail_at(error, "set %.100s", name);
}

hex_tweaks hex_tweaks_outliving(const hex_tweaks *tweaks, const hex_document *before, const hex_document *now) {
    hex_tweaks kept = {0};
    for (size_t i = 0; i < tweaks->count; i++) {
        const hex_tweak *tweak = &tweaks->items[i];
        const hex_section *old_section = hex_document_find(before, tweak->kind, tweak->section.text);
        const hex_section *section = hex_document_find(now, tweak->kind, tweak->section.text);
        const hex_entry *old = hex_section_get(old_section, tweak->key), *entry = hex_section_get(section, tweak->key);
        const bool is_as_it_was = old && entry ? strcmp(old->value, entry->value) == 0 : old == entry;
        if (is_as_it_was && (section || !old_section)) hex_tweaks_put(&kept, tweak);
    }
    return kept;
}

hex_document *hex_tweaked(const hex_document *from_files, const hex_tweaks *tweaks, hex_error *error) {
    hex_document *document = hex_document_copy(from_files);
    for (size_t i = 0; document && i < tweaks->count; i++) {
        const hex_tweak *tweak = &tweaks->items[i];
        char *where = hex_format("set %s.%s", tweak->title, tweak->key);
        hex_section *section = hex_document_open(document, tweak->title, where, error);
        if (!section || !hex_section_override(section, tweak->key, tweak->value, where, error)) {
            hex_error_locate(error, "%s", where);
            hex_document_destroy(document);
            document = NULL;
        }
        free(where);
    }
    return document;
}
