/* Decides between the code that was found and the code that is running. */
#include "scene/plugin_versions.h"

#include "base/crash_record.h"

hex_plugin_versions *hex_find_versions(const hex_rule_plugins *plugins, const char *name) {
    for (size_t i = 0; i < plugins->count; i++)
        if (strcmp(plugins->items[i].name.text, name) == 0) return &plugins->items[i];
    return NULL;
}

static void finish_versions(hex_plugin_versions *versions) {
    hex_module_release(versions->module);
    hex_module_release(versions->previous);
    free(versions->fault);
    free(versions->refusal);
}

void hex_rule_plugins_finish(hex_rule_plugins *plugins) {
    for (size_t i = 0; i < plugins->count; i++) finish_versions(&plugins->items[i]);
    free(plugins->items);
    *plugins = (hex_rule_plugins){0};
}

static hex_plugin_versions copy_of(const hex_plugin_versions *running, const char *refusal) {
    hex_plugin_versions versions = *running;
    hex_module_share(versions.module);
    hex_module_share(versions.previous);
    versions.fault = versions.fault ? hex_copy_text(versions.fault) : NULL;
    versions.refusal = refusal ? hex_copy_text(refusal) : NULL;
    return versions;
}

static void take(hex_plugin_versions *versions, hex_module *module) {
    if (!versions->module || versions->module->stamp != module->stamp) {
        hex_module_release(versions->stopped ? versions->module : versions->previous);
        if (!versions->stopped) versions->previous = versions->module;
        versions->module = hex_module_share(module);
        versions->generation += module->stamp != versions->newest;
    }
    versions->newest = module->stamp;
    const hex_ban *ban = hex_ban_on(module->stamp);
    versions->stopped = ban;
    free(versions->fault);
    versions->fault = ban ? hex_copy_text(ban->reason.text) : NULL;
}

bool hex_choose_versions(hex_rule_plugins *plugins, const hex_plugin_candidates *candidates,
                         const hex_rule_plugins *running, bool forgive, hex_error *error) {
    for (size_t i = 0; i < candidates->count; i++) {
        const hex_plugin_candidate *candidate = &candidates->items[i];
        const hex_plugin_versions *old = hex_find_versions(running, candidate->name.text);
        hex_plugin_versions *versions = HEX_PUSH(*plugins);
        *versions = old ? copy_of(old, candidate->error) : (hex_plugin_versions){.name = candidate->name};
        if (!old && !candidate->module) return hex_fail(error, "%s", candidate->error);
        if (candidate->module && (candidate->module->stamp != versions->newest || forgive))
            take(versions, candidate->module);
        if (!old && candidate->error) versions->refusal = hex_copy_text(candidate->error);
        versions->has_later_kernels = hex_module_take_kernels(versions->module);
    }
    return true;
}

bool hex_refuse_version(hex_plugin_versions *versions, const hex_rule_plugins *running, const hex_error *cause) {
    const hex_plugin_versions *old = hex_find_versions(running, versions->name.text);
    if (!old || old->module == versions->module) return false;
    finish_versions(versions);
    *versions = copy_of(old, cause->text);
    return true;
}
