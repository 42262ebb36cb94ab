/* Applies a fetch to a running scene: all of it is checked on the side, and then put in force at once. */
#include "base/file.h"
#include "config/restart.h"
#include "config/scene.h"

static const uint32_t RULE_SETTINGS = 1U << HEX_RULE_SECTION | 1U << HEX_BLOCK_SECTION | 1U << HEX_IMPURITY_SECTION;

static bool is_new(const hex_scene *scene, const hex_document *document, uint32_t kinds) {
    return hex_document_digest(document, kinds) != hex_document_digest(scene->document, kinds);
}

static void report_slot(const hex_scene *scene, const hex_slot *slot, const hex_slot *old) {
    const char *name = slot->name.text;
    if (!old || old->module != slot->module)
        hex_scene_report(scene, HEX_NEWS,
                         hex_format("[rule.%s] loaded %s (generation %u)", name, slot->module->path, slot->generation));
    else if (slot->refusal && (!old->refusal || strcmp(old->refusal, slot->refusal) != 0))
        hex_scene_report(scene, HEX_FAILURE,
                         hex_format("%s; %s", slot->refusal,
                                    slot->stopped ? "the rule stays off" : "the previous version is running"));
    else if (hex_slot_error(old) && !hex_slot_error(slot))
        hex_scene_report(scene, HEX_NEWS, hex_format("[rule.%s] is in order again", name));
}

static bool apply(hex_scene *scene, const hex_document *document, const hex_offers *offers, hex_name *culprit,
                  hex_error *error) {
    const hex_running running = {scene->world->registry, scene->slots, is_new(scene, document, RULE_SETTINGS)};
    hex_plan next;
    bool sound = hex_plan_init(&next, document, offers, &running, error), new_rules = running.forgive;
    *culprit = next.culprit;
    for (size_t i = 0; sound && i < next.slots.count; i++) {
        const hex_slot *slot = &next.slots.items[i], *old = hex_slots_find(&scene->slots, slot->name.text);
        report_slot(scene, slot, old);
        new_rules |= !old || old->module != slot->module || old->stopped != slot->stopped;
    }
    if (sound) hex_scene_enforce(scene, &next, new_rules);
    hex_plan_finish(&next);
    return sound;
}

static void adopt_document(hex_scene *scene, hex_document *document) {
    const char *path = scene->options.path;
    if (is_new(scene, document, ~0U) || scene->config_error)
        hex_scene_report(scene, HEX_NEWS, hex_format("applied %s", path));
    if (is_new(scene, document, 1U << HEX_WORLD_SECTION | 1U << HEX_SHAPE_SECTION)) {
        hex_texts_finish(&scene->restart_notes);
        hex_restart_notes(scene->started, document, &scene->restart_notes);
        for (size_t i = 0; i < scene->restart_notes.count; i++)
            hex_scene_report(scene, HEX_WARNING, hex_copy_text(scene->restart_notes.items[i]));
    }
    if (scene->document != scene->started) hex_document_destroy(scene->document);
    scene->document = document;
}

static bool was_seen(const hex_fetch *earlier, const char *path) {
    for (size_t i = 0; earlier && i < earlier->unused.count; i++)
        if (strcmp(earlier->unused.items[i], path) == 0) return true;
    for (size_t i = 0; earlier && i < earlier->loads.count; i++)
        if (strcmp(earlier->loads.items[i].path, path) == 0) return true;
    return false;
}

static void announce_unused(const hex_scene *scene, const hex_fetch *fetch) {
    for (size_t i = 0; i < fetch->unused.count; i++) {
        const char *path = fetch->unused.items[i], *file = hex_file_name_of(path);
        if (was_seen(scene->fetch, path)) continue;
        char *stem = hex_format("%.*s", (int)(strlen(file) - strlen(".so")), file);
        hex_name name;
        hex_error unused;
        const bool plain = hex_name_init(&name, stem, &unused);
        hex_scene_report(scene, HEX_NEWS,
                         hex_format("found %s; to run it, add [rule.%s]%s%s to %s", path, plain ? stem : "NAME",
                                    plain ? "" : " with file = ", plain ? "" : file, scene->options.path));
        free(stem);
    }
}

void hex_scene_apply(hex_scene *scene, hex_fetch *fetch) {
    hex_error error = fetch->error;
    hex_name culprit = {0};
    announce_unused(scene, fetch);
    const bool sound = fetch->document && apply(scene, fetch->document, &fetch->offers, &culprit, &error);
    if (sound) {
        adopt_document(scene, fetch->document);
        fetch->document = NULL;
    } else if (!scene->config_error || strcmp(scene->config_error, error.text) != 0) {
        hex_scene_report(scene, HEX_FAILURE, hex_format("%s; the previous config is running", error.text));
    }
    free(scene->config_error);
    scene->config_error = sound ? NULL : hex_copy_text(error.text);
    scene->config_culprit = culprit;
    /* A broken config does not hold up new code. */
    if (!sound) apply(scene, scene->document, &fetch->standing, &culprit, &error);
    hex_fetch_destroy(scene->fetch);
    scene->fetch = fetch;
}

void hex_scene_reload(hex_scene *scene) {
    const hex_fetch_request request = hex_scene_request(scene);
    hex_scene_apply(scene, hex_fetch_create(&request));
}
