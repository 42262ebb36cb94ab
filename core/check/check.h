/* Tests a plugin on random worlds. docs/checking.md says what it finds, and what the report holds.
 *
 * The caller never loads the plugin. Its child, the runner, loads it but never calls a rule. Each of the runner's
 * children therefore starts from a plugin that has not yet run, and leaves what it was doing in shared memory. */
#ifndef HEX_CHECK_CHECK_H
#define HEX_CHECK_CHECK_H

#include <jansson.h>
#include <stdint.h>

#include "base/install_paths.h"
#include "base/memory.h"

typedef struct hex_check_options {
    const char *plugin;
    const char *config; /* may be null */
    const hex_texts *overrides;
    const char *shipped_plugins, *trial_program;
    const hex_install_paths *install_paths; /* for building the other plugins that are sources */
    uint64_t seed;
    int32_t worlds; /* 0: the default, or fewer for a plugin that is slow */
} hex_check_options;

/* The report. Call it only while the process has one thread. */
json_t *hex_check_plugin(const hex_check_options *options);

#endif
