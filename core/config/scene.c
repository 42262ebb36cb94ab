/* Builds a scene, and reloads it: everything is loaded and checked on the side, then put in force at once. */
#include "config/scene.h"

#include "config/ini_file.h"
#include "config/shape_keys.h"
#include "config/slots.h"

/* All that a config makes, not yet in force. */
typedef struct plan {
    const hex_document *document;
    hex_settings settings;
    hex_slots slots;
    hex_binding binding;
    hex_name culprit;
} plan;

/* Takes the text. */
static void report(const hex_scene *scene, hex_severity severity, char *text) {
    hex_make_printable(text);
    if (scene->options.report) scene->options.report(scene->options.context, severity, text);
    free(text);
}

static hex_document *read_document(hex_scene *scene, hex_error *error) {
    hex_document *document = hex_read_ini(scene->options.path, &scene->sources, error);
    for (size_t i = 0; document && i < scene->options.overrides.count; i++)
        if (!hex_document_override(document, scene->options.overrides.items[i], error)) {
            hex_document_destroy(document);
            document = NULL;
        }
    return document;
}

static bool is_new(const hex_scene *scene, const hex_document *document, uint32_t kinds) {
    return !scene->document || hex_document_digest(document, kinds) != hex_document_digest(scene->document, kinds);
}

static bool bind_afresh(hex_binding *binding, const hex_scene *scene, const hex_document *document, hex_slots *slots,
                        hex_error *error) {
    hex_registry *registry = scene->world ? hex_registry_copy(scene->world->registry) : hex_registry_create();
    *binding = (hex_binding){.document = document, .slots = slots, .registry = registry};
    return hex_bind(binding, error);
}

/* New code can be at fault without being the culprit, as when it takes an id that a later plugin asks for. */
static bool fall_back_one(plan *next, const hex_scene *scene, const hex_error *cause) {
    if (next->binding.culprit && hex_slot_fall_back(next->binding.culprit, &scene->slots, cause)) return true;
    for (size_t i = 0; i < next->slots.count; i++)
        if (hex_slot_fall_back(&next->slots.items[i], &scene->slots, cause)) return true;
    return false;
}

static void keep_stopped_rules_off(plan *next, const hex_scene *scene) {
    for (size_t i = 0; i < next->slots.count; i++) {
        hex_slot *slot = &next->slots.items[i];
        const hex_slot *old = hex_slots_find(&scene->slots, slot->name.text);
        slot->stopped = old && old->stopped && old->module == slot->module && !is_new(scene, next->document, ~0U);
        if (slot->stopped && !slot->error) slot->error = hex_copy_text(old->error);
    }
}

/* Finish the plan whether or not this succeeds. */
static bool plan_init(plan *next, hex_scene *scene, const hex_document *document, hex_error *error) {
    *next = (plan){.document = document};
    if (!hex_settings_init(&next->settings, document, error)) return false;
    if (!hex_slots_load(&next->slots, scene, document, &next->settings, error)) {
        next->culprit = next->slots.items[next->slots.count - 1].name;
        return false;
    }
    keep_stopped_rules_off(next, scene);
    while (!bind_afresh(&next->binding, scene, document, &next->slots, error)) {
        if (!fall_back_one(next, scene, error)) {
            if (next->binding.culprit) next->culprit = next->binding.culprit->name;
            return false;
        }
        hex_binding_finish(&next->binding);
    }
    return true;
}

static void plan_finish(plan *next) {
    hex_binding_finish(&next->binding);
    hex_slots_finish(&next->slots);
    hex_settings_finish(&next->settings);
}

static void report_warnings(hex_scene *scene, hex_texts *warnings) {
    for (size_t i = 0; i < warnings->count; i++) {
        bool known = false;
        for (size_t k = 0; k < scene->warnings.count; k++)
            known |= strcmp(scene->warnings.items[k], warnings->items[i]) == 0;
        if (!known) report(scene, HEX_WARNING, hex_copy_text(warnings->items[i]));
    }
    hex_texts_finish(&scene->warnings);
    scene->warnings = *warnings;
    *warnings = (hex_texts){0};
}

static void install_rules(hex_scene *scene, hex_binding *binding) {
    if (binding->registry) {
        hex_registry_destroy(scene->world->registry);
        scene->world->registry = binding->registry;
        binding->registry = NULL;
    }
    hex_sim_set_rules(scene->sim, &binding->rules);
    scene->revision++;
}

static void refocus(hex_scene *scene) {
    hex_points all = {0};
    for (size_t i = 0; i < scene->settings.observers.count; i++) *HEX_PUSH(all) = scene->settings.observers.items[i];
    for (size_t i = 0; i < scene->observers.count; i++) *HEX_PUSH(all) = scene->observers.items[i];
    hex_world_focus(scene->world, &scene->settings.rings, &all);
    free(all.items);
}

void hex_scene_set_observers(hex_scene *scene, hex_points observers) {
    free(scene->observers.items);
    scene->observers = observers;
    refocus(scene);
}

/* The plan is left with the old settings and slots, so that the old code goes only once nothing points into it. */
static void swap_in(hex_scene *scene, plan *next) {
    hex_settings settings = scene->settings;
    hex_slots slots = scene->slots;
    scene->settings = next->settings;
    scene->slots = next->slots;
    next->settings = settings;
    next->slots = slots;
    refocus(scene);

    hex_simd wanted = scene->settings.engine.simd, used = hex_simd_available(wanted);
    if (wanted != HEX_SIMD_AUTO && wanted != used)
        hex_texts_add(&next->binding.warnings, hex_format("this machine has no %s, so the engine uses %s",
                                                          hex_simd_names[wanted], hex_simd_names[used]));
    report_warnings(scene, &next->binding.warnings);
}

static bool build_world(hex_scene *scene, plan *first, hex_error *error) {
    scene->world = hex_world_create(&first->settings.grid, first->settings.seed, first->binding.registry);
    first->binding.registry = NULL;
    for (size_t i = 0; i < scene->document->sections.count; i++) {
        const hex_section *section = &scene->document->sections.items[i];
        if (section->kind == HEX_SHAPE_SECTION && !hex_paint_section(scene->world, section, 0, NULL, error))
            return false;
    }
    return true;
}

hex_scene *hex_scene_create(const hex_scene_options *options, hex_error *error) {
    hex_scene *scene = hex_new(1, sizeof *scene);
    scene->options = *options;
    plan first = {0};
    scene->document = read_document(scene, error);
    if (scene->document && plan_init(&first, scene, scene->document, error) && build_world(scene, &first, error)) {
        scene->sim = hex_sim_create(scene->world, &first.settings.engine);
        install_rules(scene, &first.binding);
        swap_in(scene, &first);
    } else {
        hex_scene_destroy(scene);
        scene = NULL;
    }
    plan_finish(&first);
    return scene;
}

void hex_scene_destroy(hex_scene *scene) {
    if (!scene) return;
    hex_sim_destroy(scene->sim);
    hex_world_destroy(scene->world);
    hex_slots_finish(&scene->slots);
    hex_settings_finish(&scene->settings);
    hex_document_destroy(scene->document);
    hex_texts_finish(&scene->warnings);
    hex_texts_finish(&scene->sources);
    free(scene->observers.items);
    free(scene->config_error);
    free(scene);
}

/* Returns whether any slot has new code. */
static bool report_slots(const hex_scene *scene, const hex_slots *slots) {
    bool new_code = false;
    for (const hex_slot *slot = slots->items; slot != NULL && slot < slots->items + slots->count; slot++) {
        const hex_slot *old = hex_slots_find(&scene->slots, slot->name.text);
        if (!old || old->module != slot->module) {
            new_code = true;
            report(scene, HEX_NEWS,
                   hex_format("[rule.%s] loaded %s (generation %u)", slot->name.text, slot->module->path,
                              slot->generation));
        } else if (slot->error && (!old->error || strcmp(old->error, slot->error) != 0)) {
            report(scene, HEX_FAILURE,
                   hex_format("%s; %s", slot->error,
                              slot->stopped ? "the rule stays off" : "the previous version is running"));
        } else if (old->error && !slot->error) {
            report(scene, HEX_NEWS, hex_format("[rule.%s] is in order again", slot->name.text));
        }
    }
    return new_code;
}

static bool apply(hex_scene *scene, const hex_document *document, hex_name *culprit, hex_error *error) {
    plan next;
    bool sound = plan_init(&next, scene, document, error);
    *culprit = next.culprit;
    if (sound) {
        if (report_slots(scene, &next.slots) || is_new(scene, document, ~0U)) install_rules(scene, &next.binding);
        hex_sim_set_engine(scene->sim, &next.settings.engine);
        swap_in(scene, &next);
    }
    plan_finish(&next);
    return sound;
}

static void adopt_document(hex_scene *scene, hex_document *document) {
    const char *path = scene->options.path;
    if (is_new(scene, document, ~0U) || scene->config_error) report(scene, HEX_NEWS, hex_format("applied %s", path));
    if (is_new(scene, document, 1U << HEX_WORLD_SECTION | 1U << HEX_SHAPE_SECTION))
        report(scene, HEX_WARNING, hex_format("%s: changes to [world] and to shapes need a restart", path));
    hex_document_destroy(scene->document);
    scene->document = document;
}

void hex_scene_reload(hex_scene *scene) {
    hex_error error;
    hex_name culprit = {0};
    hex_texts_finish(&scene->sources);
    hex_document *document = read_document(scene, &error);
    bool sound = document && apply(scene, document, &culprit, &error);
    if (sound) {
        adopt_document(scene, document);
    } else {
        hex_document_destroy(document);
        if (!scene->config_error || strcmp(scene->config_error, error.text) != 0)
            report(scene, HEX_FAILURE, hex_format("%s; the previous config is running", error.text));
    }
    free(scene->config_error);
    scene->config_error = sound ? NULL : hex_copy_text(error.text);
    scene->config_culprit = culprit;
    /* A broken config does not hold up new code. */
    if (!sound) apply(scene, scene->document, &culprit, &error);
}

void hex_scene_stop_rule(hex_scene *scene, const hex_fault *fault) {
    hex_slot *slot = hex_slots_find(&scene->slots, fault->owner.text);
    slot->stopped = true;
    slot->refused = 0;
    free(slot->error);
    slot->error = hex_copy_text(fault->error.text);
    report(scene, HEX_FAILURE, hex_format("%s; the tick was thrown away, and the rule is off", slot->error));

    /* This binding held with the rule in it, so it holds without. */
    hex_binding binding;
    hex_error unused;
    bind_afresh(&binding, scene, scene->document, &scene->slots, &unused);
    install_rules(scene, &binding);
    hex_binding_finish(&binding);
}

const char *hex_scene_problem(const hex_scene *scene) {
    const char *problem = scene->config_error;
    for (size_t i = 0; !problem && i < scene->slots.count; i++) problem = scene->slots.items[i].error;
    return problem;
}
