/* Builds the kernels of a plugin that is running from its source, and puts them in force. */
#include "scene/scene.h"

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
