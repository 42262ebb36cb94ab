/* All that a config and its plugins make, checked whole but not yet in force. */
#ifndef HEX_SCENE_PLAN_H
#define HEX_SCENE_PLAN_H

#include "scene/binding.h"

typedef struct hex_plan {
    hex_settings settings;
    hex_rule_plugins plugins;
    hex_binding binding;
    hex_name culprit; /* after a failure, the rule that is to blame, if any */
} hex_plan;

/* What is running. All zero for a scene that is yet to start. */
typedef struct hex_running {
    const hex_registry *registry;
    const hex_world *world; /* if it is given, names that it does not use are freed when the config needs their room */
    hex_rule_plugins plugins;
    bool forgive; /* see hex_choose_versions */
    bool opening; /* a kept world, whose own names the shapes may use; so they are checked once it is loaded */
    const hex_glaze_recipe *recipe;
} hex_running;

/* New code that does not fit the config is refused, and the running code is planned in its place.
 * Finish the plan whether or not this succeeds. */
bool hex_plan_init(hex_plan *plan, const hex_document *document, const hex_plugin_candidates *candidates,
                   const hex_running *running, hex_error *error);
void hex_plan_finish(hex_plan *plan);

bool hex_check_shapes(const hex_document *document, const hex_registry *registry, hex_error *error);

#endif
