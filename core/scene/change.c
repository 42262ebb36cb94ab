/* Changes a running scene's rules and settings: all is checked on the side, and then put in force at once. */
#include "config/agent_keys.h"
#include "config/restart_notes.h"
#include "scene/scene.h"

typedef struct change {
    hex_document *document; /* with the tweaks */
    hex_plan plan;
    bool forgive;
} change;

static bool is_new(const hex_scene *scene, const hex_document *document, uint32_t kinds) {
    return hex_document_digest(document, kinds) != hex_document_digest(scene->document, kinds);
}

/* Finish it whether or not this succeeds. */
static bool change_init(change *next, const hex_scene *scene, const hex_document *filed, const hex_tweaks *tweaks,
                        const hex_plugin_candidates *candidates, hex_error *error) {
    *next = (change){.document = hex_tweaked(filed, tweaks, error)};
    if (!next->document) return false;
    next->forgive = is_new(scene, next->document, HEX_BOUND_SECTIONS);
    const hex_running running = {.registry = scene->world->registry,
                                 .world = scene->world,
                                 .plugins = scene->plugins,
                                 .forgive = next->forgive,
                                 .recipe = &scene->settings.recipe};
    return hex_plan_init(&next->plan, next->document, candidates, &running, error);
}

static void change_finish(change *next) {
    hex_plan_finish(&next->plan);
    hex_document_destroy(next->document);
}

static void report_versions(const hex_scene *scene, const hex_plugin_versions *versions,
                            const hex_plugin_versions *old) {
    const char *name = versions->name.text;
    if (!old || old->module != versions->module)
        hex_scene_report(
            scene, HEX_NEWS,
            hex_format("[rule.%s] loaded %s (generation %u)", name, versions->module->path, versions->generation));
    else if (versions->refusal && (!old->refusal || strcmp(old->refusal, versions->refusal) != 0))
        hex_scene_report(scene, HEX_FAILURE,
                         hex_format("%s; %s", versions->refusal,
                                    versions->stopped ? "the rule stays off" : "the previous version is running"));
    else if (hex_plugin_error(old) && !hex_plugin_error(versions))
        hex_scene_report(scene, HEX_NEWS, hex_format("[rule.%s] is in order again", name));
}

static void note_restarts(hex_scene *scene, const hex_document *document) {
    hex_texts_finish(&scene->restart_notes);
    hex_restart_notes(scene->started, document, &scene->restart_notes);
    for (size_t i = 0; i < scene->restart_notes.count; i++)
        hex_scene_report(scene, HEX_WARNING,
                         hex_format("%s%s", scene->restart_notes.items[i],
                                    scene->options.is_kept ? ", which for a kept world is a reset" : ""));
}

void hex_scene_set_origin(hex_scene *scene, hex_document *started) {
    hex_document_destroy(scene->started);
    scene->started = started;
    note_restarts(scene, scene->document);
}

static void enforce(hex_scene *scene, change *next) {
    const hex_day day = next->plan.binding.registry->physics.day, old_day = scene->world->registry->physics.day;
    bool new_rules = next->forgive || hex_has_agents(next->document) != hex_has_agents(scene->document) ||
                     day.ticks != old_day.ticks || day.first_hour != old_day.first_hour;
    for (size_t i = 0; i < next->plan.plugins.count; i++) {
        const hex_plugin_versions *versions = &next->plan.plugins.items[i],
                                  *old = hex_find_versions(&scene->plugins, versions->name.text);
        report_versions(scene, versions, old);
        new_rules |= !old || old->module != versions->module || old->stopped != versions->stopped ||
                     old->has_later_kernels != versions->has_later_kernels;
    }
    hex_scene_enforce(scene, &next->plan, new_rules);
    if (is_new(scene, next->document, HEX_STARTING_SECTIONS)) note_restarts(scene, next->document);
    hex_document *old = scene->document;
    scene->document = next->document;
    next->document = old;
}

bool hex_scene_change(hex_scene *scene, const hex_document *filed, hex_tweaks tweaks,
                      const hex_plugin_candidates *candidates, hex_name *culprit, hex_error *error) {
    change next;
    const bool sound = change_init(&next, scene, filed, &tweaks, candidates, error);
    *culprit = next.plan.culprit;
    if (sound) enforce(scene, &next);
    hex_tweaks_finish(sound ? &scene->tweaks : &tweaks);
    if (sound) scene->tweaks = tweaks;
    change_finish(&next);
    return sound;
}

/* How many plugins' new code would be refused; or SIZE_MAX if the config would be. */
static size_t count_refusals(const hex_scene *scene, const hex_document *filed, const hex_tweaks *tweaks,
                             const hex_plugin_candidates *candidates) {
    change next;
    hex_error unused;
    size_t count = change_init(&next, scene, filed, tweaks, candidates, &unused) ? 0 : SIZE_MAX;
    for (size_t i = 0; count != SIZE_MAX && i < next.plan.plugins.count; i++)
        count += next.plan.plugins.items[i].refusal != NULL;
    change_finish(&next);
    return count;
}

/* Takes `all`. */
static hex_tweaks keep_fitting(const hex_scene *scene, hex_tweaks all, const hex_document *filed,
                               const hex_plugin_candidates *candidates) {
    hex_tweaks kept = {0};
    const size_t with_all = all.count ? count_refusals(scene, filed, &all, candidates) : 0;
    const size_t with_none = with_all ? count_refusals(scene, filed, &kept, candidates) : 0;
    if (with_all <= with_none) return all;
    for (hex_tweak *tweak = all.items; tweak && tweak < all.items + all.count; tweak++) {
        hex_tweaks_put(&kept, tweak);
        if (count_refusals(scene, filed, &kept, candidates) <= with_none) continue;
        hex_tweaks_put(&kept, &(hex_tweak){.title = tweak->title, .key = tweak->key});
        hex_scene_report(scene, HEX_WARNING,
                         hex_format("%s.%s=%s no longer fits, and is dropped", tweak->title, tweak->key, tweak->value));
    }
    hex_tweaks_finish(&all);
    return kept;
}

hex_tweaks hex_scene_fitting_tweaks(const hex_scene *scene, const hex_document *filed,
                                    const hex_plugin_candidates *candidates) {
    return keep_fitting(scene, hex_tweaks_outliving(&scene->tweaks, scene->filed, filed), filed, candidates);
}

void hex_scene_restore_tweaks(hex_scene *scene, const hex_tweaks *tweaks, const hex_document *filed) {
    hex_error unused;
    const hex_tweaks standing = hex_tweaks_outliving(tweaks, filed, scene->filed);
    if (standing.count || scene->tweaks.count)
        hex_scene_set_tweaks(scene, keep_fitting(scene, standing, scene->filed, hex_scene_candidates(scene)), &unused);
}

bool hex_scene_set_tweaks(hex_scene *scene, hex_tweaks tweaks, hex_error *error) {
    hex_name culprit;
    return hex_scene_change(scene, scene->filed, tweaks, hex_scene_candidates(scene), &culprit, error);
}
