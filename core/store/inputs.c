/* Turns configs, tweaks, plugins, observers and agents into JSON, and back. */
#include "store/inputs.h"

/* A value from --set may be any bytes. Those that are not UTF-8 can only be in a path, which no replay reads. */
static json_t *text_json(const char *bytes) {
    if (hex_is_utf8(bytes, strlen(bytes))) return json_string(bytes);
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

json_t *hex_live_settings_json(const hex_scene *scene) {
    json_t *tweaks = json_array(), *plugins = json_object(), *observers = json_array();
    for (size_t i = 0; i < scene->tweaks.count; i++) {
        const hex_tweak *tweak = &scene->tweaks.items[i];
        json_array_append_new(
            tweaks, json_pack("[o, o]", json_sprintf("%s.%s", tweak->title, tweak->key), text_json(tweak->value)));
    }
    for (size_t i = 0; i < scene->slots.count; i++) {
        const hex_slot *slot = &scene->slots.items[i];
        json_object_set_new(plugins, slot->name.text,
                            json_pack("{s:s, s:b}", "digest", slot->module->digest.text, "stopped", slot->stopped));
    }
    /* Only an observer's tile matters, and only with the rings on. */
    for (size_t i = 0; scene->settings.rings.enabled && i < scene->observers.count; i++) {
        const hex_point at = scene->observers.items[i];
        json_array_append_new(observers, json_pack("[i, i, i]", at.x & -HEX_TILE, at.y & -HEX_TILE, at.z & -HEX_TILE));
    }
    return json_pack("{s:o, s:o, s:o}", "tweaks", tweaks, "plugins", plugins, "observers", observers);
}

/* The other sections can name files, or belong to the machine. */
static const uint32_t KEPT_TWEAKS = 1U << HEX_DAEMON_SECTION | 1U << HEX_FOCUS_SECTION | 1U << HEX_RULE_SECTION |
                                    1U << HEX_BLOCK_SECTION | 1U << HEX_IMPURITY_SECTION | 1U << HEX_AGENT_SECTION |
                                    1U << HEX_SENSES_SECTION;

hex_tweaks hex_tweaks_from(const json_t *settings, const hex_document *filed) {
    const json_t *list = json_object_get(settings, "tweaks");
    hex_tweaks tweaks = {0};
    hex_error unused;
    for (size_t i = 0; i < json_array_size(list) && i < HEX_MAX_SECTIONS; i++) {
        const char *name = NULL, *value = NULL;
        if (json_unpack(json_array_get(list, i), "[ss]", &name, &value) == 0)
            hex_tweaks_set(&tweaks, filed, name, value, &unused);
        const hex_tweak *last = tweaks.count ? &tweaks.items[tweaks.count - 1] : NULL;
        if (last && !(KEPT_TWEAKS >> last->kind & 1)) hex_tweaks_drop_last(&tweaks);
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

static const char hex_digits[] = "0123456789abcdef";

json_t *hex_agents_json(const hex_world *world) {
    hex_bytes bytes = {0};
    hex_pack_agents(&world->agents, world->registry, &bytes);
    char *text = hex_new(2 * bytes.count + 1, 1);
    for (size_t i = 0; i < 2 * bytes.count; i++) text[i] = hex_digits[bytes.items[i / 2] >> (i % 2 ? 0 : 4) & 15];
    json_t *digits = json_string(text);
    free(text);
    free(bytes.items);
    return digits;
}

bool hex_agents_from(const json_t *digits, hex_world *world, hex_error *error) {
    if (!digits) return true;
    const char *text = json_string_value(digits);
    const size_t length = json_string_length(digits);
    if (!text || length % 2 || strspn(text, hex_digits) != length) return hex_fail(error, "its agents are not in hex");
    uint8_t *bytes = hex_new(length / 2 + 1, 1);
    for (size_t i = 0; i < length; i++)
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | (strchr(hex_digits, text[i]) - hex_digits));
    const bool sound = hex_unpack_agents(world, bytes, length / 2, error);
    free(bytes);
    return sound;
}

bool hex_reads_files(const hex_section *keys) {
    return hex_section_get(keys, "heightmap") || hex_section_get(keys, "vox");
}
