/* Applies a load to a running scene, and reports what came of it. */
#include "base/file.h"
#include "scene/scene.h"

static bool apply(hex_scene *scene, const hex_document *filed, const hex_plugin_candidates *candidates,
                  hex_name *culprit, hex_error *error) {
    return hex_scene_change(scene, filed, hex_scene_fitting_tweaks(scene, filed, candidates), candidates, culprit,
                            error);
}

static void adopt_document(hex_scene *scene, hex_document *filed) {
    if (hex_document_digest(filed, ~0U) != hex_document_digest(scene->filed, ~0U) || scene->config_error)
        hex_scene_report(scene, HEX_NEWS, hex_format("applied %s", scene->options.path));
    hex_document_destroy(scene->filed);
    scene->filed = filed;
}

static bool was_seen(const hex_scene_load *earlier, const char *path) {
    if (earlier && hex_texts_contain(&earlier->unused, path)) return true;
    for (size_t i = 0; earlier && i < earlier->loads.count; i++)
        if (strcmp(earlier->loads.items[i].path, path) == 0) return true;
    return false;
}

static void announce_unused(const hex_scene *scene, const hex_scene_load *loaded) {
    for (size_t i = 0; i < loaded->unused.count; i++) {
        const char *path = loaded->unused.items[i], *file = hex_file_name_of(path);
        if (was_seen(scene->loaded, path)) continue;
        char *stem = hex_stem_of(file);
        hex_name name;
        hex_error unused;
        const bool plain = hex_name_init(&name, stem, &unused);
        hex_scene_report(scene, HEX_NEWS,
                         hex_format("found %s; to run it, add [rule.%s]%s%s to %s", path, plain ? stem : "NAME",
                                    plain ? "" : " with file = ", plain ? "" : file, scene->options.path));
        free(stem);
    }
}

void hex_scene_apply(hex_scene *scene, hex_scene_load *loaded) {
    hex_error error = loaded->error;
    hex_name culprit = {0};
    announce_unused(scene, loaded);
    for (size_t i = 0; i < loaded->notes.count; i++) hex_scene_note_slowness(scene, loaded->notes.items[i]);
    const bool sound = loaded->document && apply(scene, loaded->document, &loaded->candidates, &culprit, &error);
    if (sound) {
        adopt_document(scene, loaded->document);
        loaded->document = NULL;
    } else if (!scene->config_error || strcmp(scene->config_error, error.text) != 0) {
        hex_scene_report(scene, HEX_FAILURE, hex_format("%s; the previous config is running", error.text));
    }
    free(scene->config_error);
    scene->config_error = sound ? NULL : hex_copy_text(error.text);
    scene->config_culprit = culprit;
    /* A broken config does not hold up new code. */
    if (!sound) apply(scene, scene->filed, &loaded->standing, &culprit, &error);
    hex_scene_load_destroy(scene->loaded);
    scene->loaded = loaded;
}
