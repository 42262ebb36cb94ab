/* Turns configs and tweaks into JSON, and back. */
#include "store/records.h"

#include "config/physics_keys.h"

/* A value from --set may be any bytes. Those that are not UTF-8 can only be in a path, which no replay reads. */
static json_t *text_json(const char *bytes) {
    if (hex_is_utf8(bytes)) return json_string(bytes);
    char *printable = hex_copy_text(bytes);
    hex_make_printable(printable);
    json_t *text = json_string(printable);
    free(printable);
    return text;
}

json_t *hex_keys_json(const hex_section *section) {
    json_t *keys = json_object();
    for (size_t i = 0; i < section->entries.count; i++)
        json_object_set_new(keys, section->entries.items[i].key, text_json(section->entries.items[i].value));
    return keys;
}

json_t *hex_document_json(const hex_document *document, uint32_t kinds) {
    json_t *sections = json_array();
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (kinds >> section->kind & 1)
            json_array_append_new(sections, json_pack("[s#, o]", section->title + 1, (int)strlen(section->title) - 2,
                                                      hex_keys_json(section)));
    }
    return sections;
}

hex_document *hex_document_from(const json_t *sections, uint32_t kinds, const char *path) {
    hex_document *document = hex_document_create(path);
    char *where = hex_format("%s (its saved config)", path);
    hex_error unused;
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const char *title = NULL, *key = NULL;
        json_t *keys = NULL, *value = NULL;
        if (json_unpack(json_array_get(sections, i), "[so]", &title, &keys) != 0) continue;
        hex_section *section = hex_document_open(document, title, where, &unused);
        if (section && !(kinds >> section->kind & 1)) {
            hex_section_finish(section);
            document->sections.count--;
        } else if (section) {
            json_object_foreach (keys, key, value)
                if (json_is_string(value))
                    hex_section_put(section, key, json_string_value(value), where, true, &unused);
        }
    }
    free(where);
    return document;
}

json_t *hex_tweak_pairs_json(const hex_tweaks *tweaks) {
    json_t *pairs = json_array();
    for (size_t i = 0; i < tweaks->count; i++) {
        const hex_tweak *tweak = &tweaks->items[i];
        json_array_append_new(
            pairs, json_pack("[o, o]", json_sprintf("%s.%s", tweak->title, tweak->key), text_json(tweak->value)));
    }
    return pairs;
}

/* The other sections can name files, or belong to the machine. */
static const uint32_t KEPT_TWEAKS = 1U << HEX_DAEMON_SECTION | 1U << HEX_FOCUS_SECTION | HEX_BOUND_SECTIONS |
                                    1U << HEX_AGENT_SECTION | 1U << HEX_SENSES_SECTION;

hex_tweaks hex_tweaks_from(const json_t *settings, const hex_document *filed) {
    const json_t *list = json_object_get(settings, "tweaks");
    hex_tweaks tweaks = {0};
    hex_error unused;
    for (size_t i = 0; i < json_array_size(list) && i < HEX_MAX_SECTIONS; i++) {
        const char *name = NULL, *value = NULL;
        if (json_unpack(json_array_get(list, i), "[ss]", &name, &value) == 0)
            hex_tweaks_set(&tweaks, filed, name, value, &unused);
        const hex_tweak *last = tweaks.count ? &tweaks.items[tweaks.count - 1] : NULL;
        if (last && !(KEPT_TWEAKS >> last->kind & 1) && !hex_is_day_key(last->kind, last->key))
            hex_tweaks_drop_last(&tweaks);
    }
    return tweaks;
}

hex_points hex_observers_from(const json_t *settings) {
    const json_t *list = json_object_get(settings, "observers");
    hex_points observers = {0};
    hex_point at;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_unpack(json_array_get(list, i), "[iii]", &at.x, &at.y, &at.z) == 0) *HEX_PUSH(observers) = at;
    return observers;
}

bool hex_reads_files(const hex_section *keys) {
    return hex_section_get(keys, "heightmap") || hex_section_get(keys, "vox") || hex_section_get(keys, "stamp");
}
