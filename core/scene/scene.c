/* Builds a scene, and puts a plan in force in it. */
#include "scene/scene.h"

#include "base/crash_record.h"
#include "config/shape_keys.h"
#include "scene/memory_check.h"
#include "scene/painting.h"
#include "world/translate.h"

void hex_scene_report(const hex_scene *scene, hex_severity severity, char *text) {
    hex_make_printable(text);
    if (scene->options.report) scene->options.report(scene->options.context, severity, text);
    free(text);
}

void hex_scene_note_slowness(hex_scene *scene, const char *note) {
    const char *cause = strstr(note, HEX_SLOWER);
    if (hex_texts_contain(&scene->kernel_notes, cause)) return;
    hex_texts_add(&scene->kernel_notes, hex_copy_text(cause));
    hex_scene_report(scene, HEX_WARNING, hex_copy_text(note));
}

static void report_line(void *scene, const char *line) { hex_scene_report(scene, HEX_LOG, hex_copy_text(line)); }

static void report_warnings(hex_scene *scene, hex_texts *warnings) {
    for (size_t i = 0; i < warnings->count; i++) {
        if (!hex_texts_contain(&scene->warnings, warnings->items[i]))
            hex_scene_report(scene, HEX_WARNING, hex_copy_text(warnings->items[i]));
    }
    hex_texts_finish(&scene->warnings);
    scene->warnings = *warnings;
    *warnings = (hex_texts){0};
}

void hex_scene_set_rules(hex_scene *scene, hex_binding *binding) {
    if (binding->registry) {
        hex_translate_counters(scene->world->registry, scene->world->counters, binding->registry,
                               scene->world->counters);
        hex_registry_destroy(scene->world->registry);
        scene->world->registry = binding->registry;
        binding->registry = NULL;
    }
    scene->revision += hex_sim_set_rules(scene->sim, &binding->rules);
    scene->edition++;
}

static void refocus(hex_scene *scene) {
    hex_points all = {0};
    for (size_t i = 0; i < scene->settings.observers.count; i++) *HEX_PUSH(all) = scene->settings.observers.items[i];
    for (size_t i = 0; i < scene->observers.count; i++) *HEX_PUSH(all) = scene->observers.items[i];
    hex_world_focus(scene->world, &scene->settings.rings, &all);
    free(all.items);
    scene->edition++;
}

void hex_scene_set_observers(hex_scene *scene, hex_points observers) {
    free(scene->observers.items);
    scene->observers = observers;
    refocus(scene);
}

static void note_rules(const hex_rule_plugins *plugins, hex_crash_record *record) {
    size_t count = 0;
    for (size_t i = 0; i < plugins->count && count < HEX_MOST_NOTED - 1; i++)
        if (plugins->items[i].enabled && !plugins->items[i].stopped)
            record->rules[count++] = (hex_noted_rule){plugins->items[i].newest, plugins->items[i].name};
    record->rules[count].stamp = 0;
}

void hex_scene_enforce(hex_scene *scene, hex_plan *next, bool new_rules) {
    if (new_rules) hex_scene_set_rules(scene, &next->binding);
    hex_sim_set_engine(scene->sim, &next->settings.engine);
    hex_world_set_threads(scene->world, next->settings.engine.threads);
    hex_settings settings = scene->settings;
    hex_rule_plugins plugins = scene->plugins;
    scene->settings = next->settings;
    scene->plugins = next->plugins;
    next->settings = settings;
    next->plugins = plugins;
    if (hex_own_crash_record) note_rules(&scene->plugins, hex_own_crash_record);
    hex_tune_agents(scene->world, &scene->settings.spawns);
    refocus(scene);

    hex_simd wanted = scene->settings.engine.simd, used = hex_simd_available(wanted);
    if (wanted != HEX_SIMD_AUTO && wanted != used)
        hex_texts_add(&next->binding.warnings, hex_format("this machine has no %s, so the engine uses %s",
                                                          hex_simd_names[wanted], hex_simd_names[used]));
    report_warnings(scene, &next->binding.warnings);
}

static hex_world *build_world(void *context, hex_plan *plan, hex_error *error) {
    const hex_document *document = context;
    if (!hex_check_memory(&plan->binding, &plan->settings, error)) return NULL;
    hex_world *world = hex_world_create(&plan->settings.grid, plan->settings.seed, plan->binding.registry);
    plan->binding.registry = NULL;
    hex_world_set_threads(world, plan->settings.engine.threads);
    if (hex_paint_document(world, document, &plan->binding.warnings, error) &&
        hex_place_agents(world, &plan->settings.spawns, error))
        return world;
    hex_world_destroy(world);
    return NULL;
}

const hex_plugin_candidates *hex_scene_candidates(const hex_scene *scene) {
    return scene->config_error ? &scene->loaded->standing : &scene->loaded->candidates;
}

/* A builder takes the plan's registry, and returns null after an error. */
typedef hex_world *builder(void *context, hex_plan *plan, hex_error *error);

static bool install(hex_scene *scene, builder *build, void *context, hex_error *error) {
    const hex_running running = {.registry = scene->world ? scene->world->registry : NULL,
                                 .plugins = scene->plugins,
                                 .opening = !scene->world && build != build_world,
                                 .recipe = &scene->settings.recipe};
    hex_plan plan;
    const bool planned = hex_plan_init(&plan, scene->document, hex_scene_candidates(scene), &running, error);
    hex_world *world = planned ? build(context, &plan, error) : NULL;
    if (world) {
        if (scene->world) hex_world_succeed(world, scene->world);
        hex_sim_destroy(scene->sim);
        hex_world_destroy(scene->world);
        hex_document_destroy(scene->started);
        hex_texts_finish(&scene->restart_notes);
        scene->started = hex_document_copy(scene->document);
        scene->world = world;
        scene->sim = hex_sim_create(world, &plan.settings.engine);
        hex_sim_set_logger(scene->sim, report_line, scene);
        hex_scene_enforce(scene, &plan, true);
    }
    hex_plan_finish(&plan);
    return world;
}

bool hex_scene_reset(hex_scene *scene, hex_error *error) { return install(scene, build_world, scene->document, error); }

/* The config's shapes may name a block that only the world still knows of. */
static hex_world *take_world(void *context, hex_plan *plan, hex_error *error) {
    hex_incoming_world *incoming = context;
    hex_registry *registry = plan->binding.registry;
    plan->binding.registry = NULL;
    const hex_document *document = plan->binding.document;
    const bool all_names = incoming->all_names || !hex_check_shapes(document, registry, error);
    hex_world *world = incoming->world;
    if (!hex_world_translate(world, registry, all_names, error)) {
        hex_error_locate(error, "%s", incoming->source);
        return NULL;
    }
    if (!hex_check_shapes(document, world->registry, error)) return NULL;
    incoming->world = NULL;
    return world;
}

bool hex_scene_install(hex_scene *scene, hex_incoming_world incoming, hex_error *error) {
    const bool done = install(scene, take_world, &incoming, error);
    hex_world_destroy(incoming.world);
    return done;
}

hex_world *hex_scene_yield_world(hex_scene *scene) {
    hex_world *world = scene->world;
    hex_sim_destroy(scene->sim);
    scene->sim = NULL;
    scene->world = NULL;
    hex_scene_destroy(scene);
    return world;
}

hex_load_request hex_scene_request(const hex_scene *scene) {
    return (hex_load_request){.path = scene->options.path,
                              .overrides = &scene->options.overrides,
                              .shipped_plugins = scene->options.shipped_plugins,
                              .trial_program = scene->options.trial_program,
                              .policy = scene->options.policy,
                              .standing = scene->filed,
                              .earlier = scene->loaded};
}

static void report_start(hex_scene *scene) {
    const hex_scene_load *loaded = scene->loaded;
    for (size_t i = 0; i < loaded->notes.count; i++) hex_scene_note_slowness(scene, loaded->notes.items[i]);
    for (size_t i = 0; i < loaded->banned.count; i++)
        if (!loaded->banned.items[i].load)
            hex_scene_report(scene, HEX_WARNING, hex_copy_text(loaded->banned.items[i].error));
    for (size_t i = 0; i < loaded->loads.count; i++)
        if (loaded->loads.items[i].module && loaded->loads.items[i].error)
            hex_scene_report(scene, HEX_FAILURE,
                             hex_format("%s; the previous version is running", loaded->loads.items[i].error));
}

hex_scene *hex_scene_prepare(const hex_scene_options *options, hex_document *given, hex_error *error) {
    hex_scene *scene = hex_new(1, sizeof *scene);
    scene->options = *options;
    hex_load_request request = hex_scene_request(scene);
    request.given = given;
    scene->loaded = hex_scene_load_create(&request);
    scene->filed = scene->loaded->document;
    scene->loaded->document = NULL;
    if (scene->filed) {
        scene->document = hex_document_copy(scene->filed);
        report_start(scene);
        return scene;
    }
    *error = scene->loaded->error;
    hex_scene_destroy(scene);
    return NULL;
}

hex_scene *hex_scene_create(const hex_scene_options *options, hex_error *error) {
    hex_scene *scene = hex_scene_prepare(options, NULL, error);
    if (!scene || hex_scene_reset(scene, error)) return scene;
    hex_scene_destroy(scene);
    return NULL;
}

void hex_scene_destroy(hex_scene *scene) {
    if (!scene) return;
    hex_sim_destroy(scene->sim);
    hex_world_destroy(scene->world);
    hex_rule_plugins_finish(&scene->plugins);
    hex_settings_finish(&scene->settings);
    hex_scene_load_destroy(scene->loaded);
    hex_tweaks_finish(&scene->tweaks);
    hex_document_destroy(scene->filed);
    hex_document_destroy(scene->started);
    hex_document_destroy(scene->document);
    hex_texts_finish(&scene->warnings);
    hex_texts_finish(&scene->kernel_notes);
    hex_texts_finish(&scene->restart_notes);
    free(scene->observers.items);
    free(scene->config_error);
    free(scene);
}

const char *hex_scene_problem(const hex_scene *scene) {
    const char *problem = scene->config_error;
    for (size_t i = 0; !problem && i < scene->plugins.count; i++) problem = hex_plugin_error(&scene->plugins.items[i]);
    return problem || !scene->loaded->banned.count ? problem : scene->loaded->banned.items[0].error;
}
