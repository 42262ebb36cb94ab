/* Joins a config and its loaded plugins into a registry and rules, without touching a running world. */
#ifndef HEX_CONFIG_BINDING_H
#define HEX_CONFIG_BINDING_H

#include "config/document.h"
#include "host/module.h"
#include "tick/tick.h"

/* One [rule.NAME] section, and the plugin that it runs. */
typedef struct hex_slot {
    hex_name name;
    hex_module *module;  /* shared; null if it has never loaded */
    uint32_t generation; /* how many times its code was loaded */
    bool enabled;
    bool stopped;     /* it faulted, and is off until its code or the config changes */
    char *error;      /* why the last attempt failed, or null */
    uint64_t refused; /* the stamp of a file that would not load, which is not tried again */
} hex_slot;

typedef HEX_ARRAY(hex_slot) hex_slots;

typedef struct hex_binding {
    const hex_document *document;
    hex_slots *slots;       /* one for each rule section, in order */
    hex_registry *registry; /* a new one, or a copy of the world's, so that names keep their ids */

    hex_rules rules;
    hex_texts warnings;
    hex_slot *culprit; /* after a failure, if one plugin is to blame */
} hex_binding;

/* Set the first three members. Finish it whether or not this succeeds. */
bool hex_bind(hex_binding *binding, hex_error *error);
void hex_binding_finish(hex_binding *binding);

/* The first part of hex_bind: defines the blocks and impurities. */
bool hex_bind_blocks(hex_binding *binding, hex_error *error);

#endif
