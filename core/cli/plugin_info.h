/* Describes plugins' files, without letting their code into this process. */
#ifndef HEX_CLI_PLUGIN_INFO_H
#define HEX_CLI_PLUGIN_INFO_H

#include <jansson.h>

#include "scene/plugin_search.h"

/* An object as docs/commands.md has it for `rules --json`. If the plugin does not load, its `error` says why. */
json_t *hex_describe_plugin(hex_plugin_files files, const hex_install_paths *install_paths, const char *trial_program);

/* The paths of the plugins in the folders, in order; with `install_paths`, of their sources too. */
hex_texts hex_plugins_in(const hex_texts *folders, const hex_install_paths *install_paths);

#endif
