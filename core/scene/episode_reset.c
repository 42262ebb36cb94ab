/* Builds a scene's next world on the side, and binds the rules again only if the tweaks or the ids differ. */
#include "scene/episode_reset.h"

hex_scene *hex_scene_twin(const hex_scene *scene, void *report_context, hex_error *error) {
    hex_scene *twin = hex_new(1, sizeof *twin);
    *twin = (hex_scene){.options = scene->options,
                        .filed = hex_document_copy(scene->filed),
                        .document = hex_document_copy(scene->filed),
                        .loaded = hex_scene_load_copy(scene->loaded)};
    twin->options.context = report_context;
    if (!hex_scene_reset(twin, error)) {
        hex_scene_destroy(twin);
        return NULL;
    }
    /* The two are equal, and one takes more room than a small world's cells. */
    hex_registry_destroy(twin->world->registry);
    twin->world->registry = hex_registry_share(scene->world->registry);
    return twin;
}

static bool are_same(const hex_tweaks *a, const hex_tweaks *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcmp(a->items[i].title, b->items[i].title) == 0 && strcmp(a->items[i].key, b->items[i].key) == 0 &&
               strcmp(a->items[i].value, b->items[i].value) == 0;
    return same;
}

/* For a world whose registry is another's. */
static void discard(hex_world *world) {
    world->registry = NULL;
    hex_world_destroy(world);
}

/* The new world borrows the registry. Null after an error. */
static hex_world *build(const hex_scene *scene, const hex_document *document, const hex_settings *settings,
                        hex_registry *registry, const hex_episode_reset *reset, hex_error *error) {
    const hex_point size = scene->world->grid.size;
    if (memcmp(&size, &settings->grid.size, sizeof size) != 0) {
        const hex_entry *entry = hex_section_get(hex_document_find(document, HEX_WORLD_SECTION, ""), "size");
        hex_error_set(error, "%s: [world] size: this world stays %d %d %d; open another", entry->where, size.x, size.y,
                      size.z);
        return NULL;
    }
    hex_world *world = hex_world_create(&settings->grid, settings->seed, registry);
    hex_world_set_threads(world, settings->engine.threads);
    if (reset->fill(reset->context, world, document, settings, error)) return world;
    discard(world);
    return NULL;
}

static void take_world(hex_scene *scene, hex_world *world) {
    hex_world *old = scene->world;
    scene->world = world;
    hex_scene_set_observers(scene, (hex_points){0});
    hex_sim_restart(scene->sim, world);
    discard(old);
}

/* Finish the plan whether or not this succeeds. */
static bool plan_world(hex_plan *plan, const hex_scene *scene, const hex_document *document, const hex_registry *names,
                       hex_error *error) {
    const hex_running running = {.registry = names, .plugins = scene->plugins, .recipe = &scene->settings.recipe};
    return hex_plan_init(plan, document, hex_scene_candidates(scene), &running, error);
}

hex_registry *hex_scene_names(const hex_scene *scene, const hex_document *document, const hex_registry *names) {
    hex_plan plan;
    hex_error unused;
    const bool planned = plan_world(&plan, scene, document, names, &unused);
    hex_registry *registry = planned ? hex_registry_share(plan.binding.registry) : NULL;
    hex_plan_finish(&plan);
    return registry;
}

static bool reset_with_rules(hex_scene *scene, const hex_episode_reset *reset, hex_error *error) {
    hex_document *document = hex_tweaked(scene->filed, reset->tweaks, error);
    if (!document) return false;
    hex_plan plan;
    const bool planned = plan_world(&plan, scene, document, reset->names, error);
    hex_world *world = planned ? build(scene, document, &plan.settings, plan.binding.registry, reset, error) : NULL;
    if (world) {
        hex_scene_enforce(scene, &plan, true); /* the old world now has the registry that the new one borrows */
        hex_document *old = scene->document;
        scene->document = document;
        document = old;
        hex_tweaks tweaks = {0}; /* the reset's may be the scene's own */
        for (size_t i = 0; i < reset->tweaks->count; i++) hex_tweaks_put(&tweaks, &reset->tweaks->items[i]);
        hex_tweaks_finish(&scene->tweaks);
        scene->tweaks = tweaks;
        take_world(scene, world);
        hex_scene_set_origin(scene, hex_document_copy(scene->document));
    }
    hex_plan_finish(&plan);
    hex_document_destroy(document);
    return world;
}

bool hex_scene_reset_episode(hex_scene *scene, const hex_episode_reset *reset, hex_error *error) {
    if (reset->renumbers || !are_same(reset->tweaks, &scene->tweaks)) return reset_with_rules(scene, reset, error);
    hex_world *world = build(scene, scene->document, &scene->settings, scene->world->registry, reset, error);
    if (!world) return false;
    take_world(scene, world);
    if (scene->restart_notes.count) hex_scene_set_origin(scene, hex_document_copy(scene->document));
    return true;
}

void hex_scene_switch(hex_scene *scene, hex_plugin_versions *versions, bool on) {
    if (versions->stopped && on) {
        free(versions->fault);
        versions->fault = NULL;
    }
    hex_scene_set_stopped(scene, versions, !on);
}
