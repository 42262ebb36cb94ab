/* Goes on after a rule has faulted: with its previous version, or without it. */
#include "scene/scene.h"

void hex_scene_explain(const hex_scene *scene, hex_fault *fault) {
    const hex_plugin_versions *versions = hex_find_versions(&scene->plugins, fault->owner.text);
    char *line = fault->at_code ? hex_module_source_line(versions->module, fault->at_code) : NULL;
    const hex_error cause = fault->error;
    if (line) hex_error_set(&fault->error, "%s, in %s", cause.text, line);
    free(line);
}

bool hex_scene_bind_again(hex_scene *scene) {
    hex_binding binding;
    hex_error unused;
    const bool sound = hex_binding_init(&binding, scene->document, &scene->plugins, scene->world->registry, &unused);
    if (sound) hex_scene_set_rules(scene, &binding);
    hex_binding_finish(&binding);
    return sound;
}

void hex_scene_set_stopped(hex_scene *scene, hex_plugin_versions *versions, bool stopped) {
    if (versions->stopped == stopped) return;
    versions->stopped = stopped;
    hex_scene_bind_again(scene);
}

void hex_scene_recover(hex_scene *scene, const hex_fault *fault) {
    hex_plugin_versions *versions = hex_find_versions(&scene->plugins, fault->owner.text);
    hex_module *faulty = versions->module, *previous = versions->previous;
    versions->previous = NULL;
    if (previous) versions->module = previous;
    /* The previous version may not fit the config as it is now. What held with the faulty rule holds with it off. */
    versions->stopped = !previous || !hex_scene_bind_again(scene);
    if (versions->stopped) {
        versions->module = faulty;
        hex_scene_bind_again(scene);
    }
    hex_module_release(versions->stopped ? previous : faulty);
    free(versions->fault);
    free(versions->refusal);
    versions->fault = hex_copy_text(fault->error.text);
    versions->refusal = NULL;
    hex_scene_report(scene, HEX_FAILURE,
                     hex_format("%s; the tick was thrown away, and %s", versions->fault,
                                versions->stopped ? "the rule is off" : "the previous version is running"));
}
