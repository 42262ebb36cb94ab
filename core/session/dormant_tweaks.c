/* Sets tweaks aside, and brings them back. */
#include "session/dormant_tweaks.h"

enum { MOST_DORMANT = 1024 };

void hex_dormant_tweaks_finish(hex_dormant_tweaks *dormant) {
    hex_tweaks_finish(&dormant->tweaks);
    hex_document_destroy(dormant->config);
    dormant->config = NULL;
}

void hex_dormant_tweaks_add(hex_dormant_tweaks *dormant, const hex_tweaks *tweaks, const hex_document *before,
                            const hex_document *now) {
    hex_error unused;
    for (size_t i = 0; now && i < tweaks->count && dormant->tweaks.count < MOST_DORMANT; i++) {
        const hex_tweak *tweak = &tweaks->items[i];
        const hex_section *old = hex_document_find(before, tweak->kind, tweak->section.text);
        if (!old || hex_document_find(now, tweak->kind, tweak->section.text)) continue;
        if (!dormant->config) dormant->config = hex_document_create("");
        hex_section *section = hex_document_open(dormant->config, tweak->title, "", &unused);
        const hex_entry *own = hex_section_get(old, tweak->key);
        if (section && own) hex_section_put(section, own->key, own->value, "", true, &unused);
        if (section) hex_tweaks_put(&dormant->tweaks, tweak);
    }
}

void hex_dormant_tweaks_wake(hex_dormant_tweaks *dormant, hex_scene *scene) {
    if (!dormant->tweaks.count) return;
    hex_tweaks standing = hex_tweaks_outliving(&dormant->tweaks, dormant->config, scene->filed);
    for (size_t i = 0; standing.count && i < scene->tweaks.count; i++)
        hex_tweaks_put(&standing, &scene->tweaks.items[i]);
    if (standing.count) hex_scene_restore_tweaks(scene, &standing, scene->filed);
    hex_tweaks_finish(&standing);
    hex_dormant_tweaks waiting = {0};
    hex_dormant_tweaks_add(&waiting, &dormant->tweaks, dormant->config, scene->filed);
    hex_dormant_tweaks_finish(dormant);
    *dormant = waiting;
}
