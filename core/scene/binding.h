/* Joins a config and its loaded plugins into a registry and rules, without touching a running world. */
#ifndef HEX_SCENE_BINDING_H
#define HEX_SCENE_BINDING_H

#include "scene/plugin_versions.h"

typedef struct hex_binding {
    const hex_document *document;
    hex_rule_plugins *plugins; /* one for each rule section, in order */
    hex_registry *registry;    /* a new one, or a copy of the world's, so that names keep their ids */

    hex_rules rules;
    hex_texts warnings;
    hex_plugin_versions *culprit; /* after a failure, if one plugin is to blame */
} hex_binding;

/* `running` is the world's registry, or null. Finish the binding whether or not this succeeds. */
bool hex_binding_init(hex_binding *binding, const hex_document *document, hex_rule_plugins *plugins,
                      const hex_registry *running, hex_error *error);
void hex_binding_finish(hex_binding *binding);

/* The first part of hex_binding_init: defines the blocks and impurities. */
bool hex_bind_blocks(hex_binding *binding, hex_error *error);

#endif
