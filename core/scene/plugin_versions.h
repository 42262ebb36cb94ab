/* Which code each rule section runs, and which it can go back to. */
#ifndef HEX_SCENE_PLUGIN_VERSIONS_H
#define HEX_SCENE_PLUGIN_VERSIONS_H

#include "scene/load.h"

/* One [rule.NAME] section. */
typedef struct hex_plugin_versions {
    hex_name name;
    hex_module *module;   /* shared */
    hex_module *previous; /* shared; what takes over if that faults; or null */
    uint64_t newest;      /* the stamp of the last file that was taken, whose code may have faulted since */
    uint32_t generation;  /* how many times its code was loaded */
    bool enabled;
    bool has_later_kernels; /* as its module had, when its rules were bound */
    bool stopped;           /* it faulted with nothing to go back to */
    char *fault;   /* what went wrong as it ran, or null. It stands until the file or the rules' settings change. */
    char *refusal; /* why the file is not the code in force, or null */
} hex_plugin_versions;

typedef HEX_ARRAY(hex_plugin_versions) hex_rule_plugins;

/* Why the last attempt failed, or null. */
static inline const char *hex_plugin_error(const hex_plugin_versions *versions) {
    return versions->refusal ? versions->refusal : versions->fault;
}

/* Null if there is none. */
hex_plugin_versions *hex_find_versions(const hex_rule_plugins *plugins, const char *name);
void hex_rule_plugins_finish(hex_rule_plugins *plugins);

/* Adds a plugin for each candidate. One with no code keeps the running plugin's; if there is none, this fails, with
 * that plugin as the last. With `forgive`, code that has faulted gets another try, unless `play` has banned it. */
bool hex_choose_versions(hex_rule_plugins *plugins, const hex_plugin_candidates *candidates,
                         const hex_rule_plugins *running, bool forgive, hex_error *error);

/* Puts the running code back in a plugin that has newer. False if there is nothing to go back to. */
bool hex_refuse_version(hex_plugin_versions *versions, const hex_rule_plugins *running, const hex_error *cause);

#endif
