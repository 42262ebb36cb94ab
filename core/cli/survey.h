/* Describes plugins' files, without letting their code into this process. */
#ifndef HEX_CLI_SURVEY_H
#define HEX_CLI_SURVEY_H

#include <jansson.h>

#include "base/memory.h"

/* An object as docs/commands.md has it for `rules --json`. If the plugin does not load, its `error` says why. */
json_t *hex_survey_plugin(const char *path, const char *trial_program);

/* The paths of the plugins in the folders, in order. */
hex_texts hex_plugins_in(const hex_texts *folders);

#endif
