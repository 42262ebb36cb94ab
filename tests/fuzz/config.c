/* Fuzzes the config reader. Form feeds part an input into files, each laid over those before it; a part that begins
 * with a dash is a --set. All that follows a vertical tab is a file named "f", for shapes and textures. Rules get the
 * shipped plugins, which are loaded once. */
#include <unistd.h>

#include "config/ini_file.h"
#include "config/restart_notes.h"
#include "scene/scene.h"
#include "target.h"

static hex_scene *shipped;

void fuzz_start(void) {
    static const char text[] = "[world]\nsize = 8 8 8\n[rule.air]\n[rule.drain]\n[rule.earth]\n[rule.erosion]\n"
                               "[rule.evaporate]\n[rule.fire]\n[rule.flow]\n[rule.ice]\n[rule.lava]\n[rule.oil]\n"
                               "[rule.petrify]\n[rule.sand]\n[rule.spring]\n[rule.steam]\n[rule.water]\n[rule.wood]\n";
    const hex_scene_options options = {.path = fuzz_write("shipped.ini", text, sizeof text - 1),
                                       .shipped_plugins = fuzz_plugins()};
    hex_error error;
    shipped = hex_scene_create(&options, &error);
    FUZZ_REQUIRE(shipped);
}

static bool read_part(hex_document *whole, const uint8_t *data, size_t size, hex_error *error) {
    if (size && data[0] == '-') {
        char *setting = hex_format("%.*s", (int)size - 1, (const char *)data + 1);
        const bool sound = hex_document_override(whole, setting, error);
        free(setting);
        return sound;
    }
    hex_bytes bytes = {hex_copy(data, size), size, size};
    hex_document *own = hex_document_create("fuzz.ini");
    const bool sound = hex_parse_ini(own, &bytes, error) && hex_document_overlay(whole, own, error);
    hex_document_destroy(own);
    free(bytes.items);
    return sound;
}

static hex_plugin_candidates candidates_for(const hex_document *document) {
    hex_plugin_candidates candidates = {0};
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        const hex_entry *file = hex_section_get(section, "file");
        const hex_plugin_versions *versions =
            hex_find_versions(&shipped->plugins, file ? file->value : section->name.text);
        *HEX_PUSH(candidates) =
            (hex_plugin_candidate){.name = section->name,
                                   .module = versions ? versions->module : NULL,
                                   .error = versions ? NULL : hex_copy_text("there is no such plugin")};
    }
    return candidates;
}

/* A scene as hex_scene_prepare leaves it, but that it searches no folder. Takes the document. */
static bool build(hex_document *document, hex_error *error) {
    hex_scene *scene = hex_new(1, sizeof *scene);
    *scene = (hex_scene){.filed = document, .document = hex_document_copy(document)};
    scene->loaded = hex_new(1, sizeof *scene->loaded);
    scene->loaded->candidates = candidates_for(document);
    FUZZ_REQUIRE(hex_document_digest(document, ~0U) == hex_document_digest(scene->document, ~0U));
    hex_texts notes = {0};
    hex_restart_notes(shipped->started, document, &notes);
    hex_texts_finish(&notes);
    const bool built = hex_scene_reset(scene, error);
    hex_scene_destroy(scene);
    return built;
}

void fuzz_one(const uint8_t *data, size_t size) {
    const uint8_t *tab = size ? memchr(data, '\v', size) : NULL;
    char *file = tab ? fuzz_write("f", tab + 1, size - (size_t)(tab + 1 - data)) : NULL;
    if (tab) size = (size_t)(tab - data);
    hex_document *document = hex_document_create("fuzz.ini");
    hex_error error = {""};
    bool sound = true;
    for (size_t at = 0; sound && at <= size;) {
        const uint8_t *end = at < size ? memchr(data + at, '\f', size - at) : NULL;
        const size_t length = end ? (size_t)(end - data) - at : size - at;
        sound = read_part(document, data + at, length, &error);
        at += length + 1;
    }
    if (!sound) hex_document_destroy(document);
    FUZZ_REQUIRE((sound && build(document, &error)) || error.text[0]);
    if (file) unlink(file);
    free(file);
}
