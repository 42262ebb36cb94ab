/* The sections of a config that have no name: [world], [engine], [daemon], [plugins], [focus], and [glaze] with its
 * pours. */
#ifndef HEX_CONFIG_SETTINGS_H
#define HEX_CONFIG_SETTINGS_H

#include "agents/senses.h"
#include "agents/task.h"
#include "base/pour.h"
#include "config/document.h"
#include "motion/spawning.h"
#include "tick/tick.h"

typedef struct hex_settings {
    hex_grid grid;
    uint64_t seed;
    hex_engine engine;
    int32_t rate;          /* the daemon's ticks a second, as a fraction */
    int32_t save_interval; /* seconds, as a fraction */
    hex_texts plugin_folders;
    hex_spawns spawns;
    hex_sensing sensing;
    hex_rings rings;
    hex_points observers; /* those that the config places */
    hex_glaze_recipe recipe;
    hex_task task; /* read by the plan, since it names blocks */
} hex_settings;

/* After a failure there is nothing to finish. */
bool hex_settings_init(hex_settings *settings, const hex_document *document, hex_error *error);
void hex_settings_finish(hex_settings *settings);

#endif
