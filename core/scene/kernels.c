/* Builds the kernels of a plugin that is running from its source, and puts them in force. */
#include "scene/scene.h"

#define SLOWER " will run slower, with no vector code: "

/* A source that has been saved again is about to be replaced, which needs no note. */
char *hex_build_kernels(hex_module *module, const hex_toolchain *tools) {
    hex_image image = {0};
    hex_error error;
    const bool built = hex_plugin_source_build_kernels(module->source, tools, &image, &error) &&
                       hex_module_load_kernels(module, &image, &error);
    hex_image_finish(&image);
    if (built || hex_plugin_source_changed(module->source)) return NULL;
    return hex_format("%s" SLOWER "%s", module->path, error.text);
}

void hex_scene_note_slowness(hex_scene *scene, const char *note) {
    const char *cause = strstr(note, SLOWER);
    if (hex_texts_contain(&scene->kernel_notes, cause)) return;
    hex_texts_add(&scene->kernel_notes, hex_copy_text(cause));
    hex_scene_report(scene, HEX_WARNING, hex_copy_text(note));
}

hex_module *hex_scene_awaiting_kernels(const hex_scene *scene) {
    for (size_t i = 0; scene->settings.engine.row_kernels && i < scene->plugins.count; i++) {
        const hex_plugin_versions *versions = &scene->plugins.items[i];
        if (versions->enabled && !versions->stopped && versions->module->source && !versions->has_later_kernels)
            return versions->module;
    }
    return NULL;
}

void hex_scene_take_kernels(hex_scene *scene, hex_module *module, const char *note) {
    hex_plugin_source_destroy(module->source);
    module->source = NULL;
    if (note) hex_scene_note_slowness(scene, note);
    bool any = false;
    for (size_t i = 0; i < scene->plugins.count; i++) {
        hex_plugin_versions *versions = &scene->plugins.items[i];
        if (versions->module == module && hex_module_take_kernels(module)) any = versions->has_later_kernels = true;
    }
    if (any) hex_scene_bind_again(scene);
}

void hex_scene_await_kernels(hex_scene *scene, const atomic_bool *cancelled) {
    const hex_toolchain tools = {.install_paths = scene->options.policy.install_paths, .cancelled = cancelled};
    for (hex_module *module = NULL; !(cancelled && *cancelled) && (module = hex_scene_awaiting_kernels(scene));) {
        char *note = hex_build_kernels(module, &tools);
        if (!cancelled || !*cancelled) hex_scene_take_kernels(scene, module, note);
        free(note);
    }
}
