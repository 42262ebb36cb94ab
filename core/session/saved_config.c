/* Makes a config from a world's saved settings. A file is anyone's, so it chooses no path: its code is only what the
 * user has run before, or has under the same name. */
#include "session/journal_player.h"
#include "store/cache.h"
#include "store/records.h"

/* The sections that bear on the result. */
static const uint32_t REPLAYED =
    1U << HEX_WORLD_SECTION | 1U << HEX_FOCUS_SECTION | HEX_BOUND_SECTIONS | 1U << HEX_AGENT_SECTION;

const json_t *hex_saved_plugin(const json_t *settings, const char *rule) {
    return json_object_get(json_object_get(settings, "plugins"), rule);
}

bool hex_has_present_physics(const json_t *settings) {
    return json_integer_value(json_object_get(settings, "physics")) == HEX_PHYSICS_REVISION;
}

static const hex_plugin_candidate *candidate_named(const hex_plugin_candidates *candidates, const char *name) {
    for (size_t i = 0; i < candidates->count; i++)
        if (strcmp(candidates->items[i].name.text, name) == 0) return &candidates->items[i];
    return NULL;
}

static char *find_shipped(const hex_player *player, const hex_document *document, const hex_section *section) {
    hex_texts looked_at = {0};
    hex_plugin_files files;
    const hex_plugin_search search = {document, &(hex_texts){0}, player->options.shipped_plugins, &looked_at, NULL};
    const bool found = !hex_section_get(section, "file") && hex_find_plugin(&search, section, &files, &(hex_error){""});
    char *path = found && files.shipped ? hex_copy_text(files.shipped) : NULL;
    hex_texts_finish(&looked_at);
    return path;
}

/* Null if there is none, and then the error is the cache's. */
static char *find_code(const hex_player *player, const hex_document *document, const hex_section *section,
                       hex_error *error) {
    const char *name = section->name.text;
    const char *digest = json_string_value(json_object_get(hex_saved_plugin(player->settings, name), "digest"));
    const hex_scene_load *loaded = player->own ? player->own->loaded : NULL;
    const hex_plugin_candidate *candidate = loaded ? candidate_named(&loaded->candidates, name) : NULL;
    const hex_module *own = candidate ? candidate->module : NULL;
    if (player->stand_ins == HEX_NO_RULES) return NULL;
    if (own && digest && strcmp(own->digest.text, digest) == 0) return hex_copy_text(own->path);
    char *cached = player->shuns_cache ? NULL : hex_cache_find(digest ? digest : "", error);
    if (cached || player->stand_ins == HEX_NO_STAND_INS) return cached;
    return own ? hex_copy_text(own->path) : find_shipped(player, document, section);
}

static void remove_section(hex_document *document, size_t index) {
    hex_section *section = &document->sections.items[index];
    hex_section_finish(section);
    memmove(section, section + 1, (--document->sections.count - index) * sizeof *section);
}

static bool name_files(hex_player *player, hex_document *document, hex_error *error) {
    player->lacks_rule = false;
    for (size_t i = document->sections.count; i-- > 0;) {
        hex_section *section = &document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        char *path = find_code(player, document, section, error);
        const bool found = path && hex_section_put(section, "file", path, section->where, true, error);
        free(path);
        if (found) continue;
        if (player->stand_ins == HEX_NO_STAND_INS)
            return hex_fail_at(error, "the plugin that %s ran is missing from the cache", section->title);
        hex_error_set(&player->substitution, "the plugin that %s ran is not at hand", section->title);
        player->lacks_rule = true;
        remove_section(document, i);
    }
    /* Its liquid may have gone with a rule. */
    const hex_section *sea = player->lacks_rule ? hex_document_find(document, HEX_SEA_SECTION, "") : NULL;
    if (sea) remove_section(document, (size_t)(sea - document->sections.items));
    /* And so may a reaction's blocks. */
    for (size_t i = document->sections.count; player->lacks_rule && i-- > 0;)
        if (document->sections.items[i].kind == HEX_REACTION_SECTION) remove_section(document, i);
    return true;
}

/* These change no result, but for a rule that needs more time than it is given. */
static void copy_engine(const hex_scene *own, hex_document *document) {
    const hex_section *engine = own ? hex_document_find(own->filed, HEX_ENGINE_SECTION, "") : NULL;
    hex_error unused;
    hex_section *section = engine ? hex_document_open(document, "engine", engine->where, &unused) : NULL;
    for (size_t i = 0; section && i < engine->entries.count; i++) {
        const hex_entry *entry = &engine->entries.items[i];
        hex_section_put(section, entry->key, entry->value, entry->where, true, &unused);
    }
}

hex_document *hex_saved_config(hex_player *player, hex_error *error) {
    const char *path = player->options.path;
    hex_document *filed = hex_document_from(json_object_get(player->settings, "config"), ~0U, path);
    hex_tweaks tweaks = hex_tweaks_from(player->settings, filed);
    hex_document *tweaked = hex_tweaked(filed, &tweaks, error);
    json_t *sections = tweaked ? hex_document_json(tweaked, REPLAYED) : NULL;
    hex_document *document = sections ? hex_document_from(sections, REPLAYED, path) : NULL;
    json_decref(sections);
    hex_document_destroy(tweaked);
    hex_tweaks_finish(&tweaks);
    hex_document_destroy(filed);
    player->substitution = (hex_error){""};
    if (document && name_files(player, document, error)) {
        copy_engine(player->own, document);
        return document;
    }
    hex_document_destroy(document);
    return NULL;
}
