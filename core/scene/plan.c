/* Binds a config with the newest code that fits it. */
#include "scene/plan.h"

#include "base/crash_record.h"
#include "config/agent_keys.h"
#include "config/glaze_keys.h"
#include "config/shape_keys.h"
#include "config/task_keys.h"
#include "world/translate.h"

/* New code can be at fault without being the culprit, as when it takes an id that a later plugin asks for. */
static bool refuse_one(hex_plan *plan, const hex_rule_plugins *running, const hex_error *cause) {
    if (plan->binding.culprit && hex_refuse_version(plan->binding.culprit, running, cause)) return true;
    for (size_t i = 0; i < plan->plugins.count; i++)
        if (hex_refuse_version(&plan->plugins.items[i], running, cause)) return true;
    return false;
}

static bool bind(hex_plan *plan, const hex_document *document, const hex_running *running, hex_error *error) {
    if (hex_binding_init(&plan->binding, document, &plan->plugins, running->registry, error)) return true;
    if (!running->world) return false;
    hex_registry *in_use = hex_registry_in_use(running->world);
    hex_binding_finish(&plan->binding);
    const bool sound = hex_binding_init(&plan->binding, document, &plan->plugins, in_use, error);
    hex_registry_destroy(in_use);
    return sound;
}

bool hex_check_shapes(const hex_document *document, const hex_registry *registry, hex_error *error) {
    /* A shape may name a block of a plugin that `play` keeps out. A kept world needs no shapes until it is reset. */
    for (size_t i = 0; !hex_may_lack_names() && i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind == HEX_SHAPE_SECTION && !hex_check_shape(section, registry, error)) return false;
        if (section->kind == HEX_AGENT_SECTION && !hex_check_spawn(section, registry, error)) return false;
    }
    return true;
}

bool hex_plan_init(hex_plan *plan, const hex_document *document, const hex_plugin_candidates *candidates,
                   const hex_running *running, hex_error *error) {
    *plan = (hex_plan){0};
    if (!hex_settings_init(&plan->settings, document, error) ||
        !hex_read_texture(document, &plan->settings.recipe, running->recipe, error))
        return false;
    if (!hex_choose_versions(&plan->plugins, candidates, &running->plugins, running->forgive, error)) {
        plan->culprit = plan->plugins.items[plan->plugins.count - 1].name;
        return false;
    }
    while (!bind(plan, document, running, error)) {
        if (!refuse_one(plan, &running->plugins, error)) {
            if (plan->binding.culprit) plan->culprit = plan->binding.culprit->name;
            return false;
        }
        hex_binding_finish(&plan->binding);
    }
    const hex_registry *names = running->opening || hex_may_lack_names() ? NULL : plan->binding.registry;
    if (!hex_read_task(document, names, &plan->settings.task, error)) return false;
    return running->opening || hex_check_shapes(document, plan->binding.registry, error);
}

void hex_plan_finish(hex_plan *plan) {
    hex_binding_finish(&plan->binding);
    hex_rule_plugins_finish(&plan->plugins);
    hex_settings_finish(&plan->settings);
}
