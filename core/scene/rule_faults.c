/* Goes on after a rule has faulted: with its previous version, or without it. */
#include "scene/scene.h"

void hex_scene_explain(const hex_scene *scene, hex_fault *fault) {
    const hex_slot *slot = hex_slots_find(&scene->slots, fault->owner.text);
    char *line = fault->at_code ? hex_module_source_line(slot->module, fault->at_code) : NULL;
    const hex_error cause = fault->error;
    if (line) hex_error_set(&fault->error, "%s, in %s", cause.text, line);
    free(line);
}

bool hex_scene_bind_again(hex_scene *scene) {
    hex_binding binding;
    hex_error unused;
    const bool sound = hex_binding_init(&binding, scene->document, &scene->slots, scene->world->registry, &unused);
    if (sound) hex_scene_set_rules(scene, &binding);
    hex_binding_finish(&binding);
    return sound;
}

void hex_scene_set_stopped(hex_scene *scene, hex_slot *slot, bool stopped) {
    if (slot->stopped == stopped) return;
    slot->stopped = stopped;
    hex_scene_bind_again(scene);
}

void hex_scene_recover(hex_scene *scene, const hex_fault *fault) {
    hex_slot *slot = hex_slots_find(&scene->slots, fault->owner.text);
    hex_module *faulty = slot->module, *previous = slot->previous;
    slot->previous = NULL;
    if (previous) slot->module = previous;
    /* The previous version may not fit the config as it is now. What held with the faulty rule holds with it off. */
    slot->stopped = !previous || !hex_scene_bind_again(scene);
    if (slot->stopped) {
        slot->module = faulty;
        hex_scene_bind_again(scene);
    }
    hex_module_release(slot->stopped ? previous : faulty);
    free(slot->fault);
    free(slot->refusal);
    slot->fault = hex_copy_text(fault->error.text);
    slot->refusal = NULL;
    hex_scene_report(scene, HEX_FAILURE,
                     hex_format("%s; the tick was thrown away, and %s", slot->fault,
                                slot->stopped ? "the rule is off" : "the previous version is running"));
}
