/* Gets plugins' code from their files: builds those that are sources, tries what is new, and loads it. */
#ifndef HEX_SCENE_PLUGIN_LOADER_H
#define HEX_SCENE_PLUGIN_LOADER_H

#include "host/module.h"
#include "scene/plugin_search.h"

/* What is done about plugins' sources. All zero: they are not looked for. */
typedef struct hex_source_policy {
    const hex_install_paths *install_paths;
    bool prints_messages;       /* the compiler's, whole, on standard error */
    bool waits_for_kernels;     /* otherwise a plugin has only those that were built before */
    bool falls_back;            /* at the start, the last good version stands in for a source that is refused */
    const char *package_folder; /* holds the files that came in a world's file; or null */
    bool trusts_package;        /* otherwise no code from there is built or loaded */
} hex_source_policy;

/* One plugin as it was found. */
typedef struct hex_plugin_load {
    hex_plugin_files files; /* not owned */
    char *path;             /* the one of them that was taken */
    uint64_t stamp;         /* 0 if it was no whole library */
    hex_module *module;     /* shared; null if it was refused, unless an older version stands in */
    char *error;
    bool may_gain_kernels; /* a library that is built from the same text would bring nothing else */
} hex_plugin_load;
typedef HEX_ARRAY(hex_plugin_load) hex_plugin_loads;

/* Any member may be null or zero. */
typedef struct hex_plugin_loader {
    hex_source_policy policy;
    const char *trial_program;
    double time_limit;               /* of a trial, in seconds */
    const hex_plugin_loads *earlier; /* their verdicts stand for the files that have not changed */
    const atomic_bool *cancelled;
    hex_texts *watched; /* gains the paths of the sources' headers */
    hex_texts *notes;   /* gains those of hex_build_kernels */
} hex_plugin_loader;

/* Fills in loads that have only their `files`. False if it was cancelled before it had a verdict on each. */
bool hex_load_plugins(hex_plugin_loads *loads, const hex_plugin_loader *loader);
/* The same for one plugin. */
hex_plugin_load hex_load_plugin(hex_plugin_files files, const hex_plugin_loader *loader);

/* It shares the code, and has no `files`. */
hex_plugin_load hex_plugin_load_copy(const hex_plugin_load *load);
void hex_plugin_load_finish(hex_plugin_load *load);
/* Whether `play` forbids loading it. */
bool hex_plugin_load_is_banned(const hex_plugin_load *load);

/* In a note of hex_build_kernels, this comes between the plugin and the cause. */
#define HEX_SLOWER " will run slower, with no vector code: "

/* Builds kernels from a module's `source`, and offers them to it. If that fails, it may return a note for the user,
 * which the caller frees. */
char *hex_build_kernels(hex_module *module, const hex_toolchain *tools);

#endif
