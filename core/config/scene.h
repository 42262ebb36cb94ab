/* A scene: a config, its plugins and the world that they run, kept in step with the files. */
#ifndef HEX_CONFIG_SCENE_H
#define HEX_CONFIG_SCENE_H

#include "config/binding.h"
#include "config/settings.h"

typedef enum hex_severity { HEX_NEWS, HEX_WARNING, HEX_FAILURE } hex_severity;

/* The strings must outlive the scene. */
typedef struct hex_scene_options {
    const char *path;
    hex_texts overrides;         /* each "SECTION.KEY=VALUE" */
    const char *shipped_plugins; /* the folder that is searched last */
    const char *trial_program;   /* see host/trial.h; may be null */
    void (*report)(void *context, hex_severity severity, const char *text);
    void *context;
} hex_scene_options;

typedef struct hex_scene {
    hex_scene_options options;
    hex_document *document; /* the last good one */
    hex_settings settings;
    hex_slots slots;
    hex_world *world;
    hex_sim *sim;
    char *config_error;      /* why the config's file is not the one in force, or null */
    hex_name config_culprit; /* the rule that is to blame for that, if any */
    hex_texts warnings;      /* those already reported */
    hex_texts sources;       /* every path at which a change could matter, whether or not a file is there */
    hex_points observers;    /* those that are not the config's */
    uint64_t revision;       /* rises whenever the blocks or the rules may have changed */
} hex_scene;

hex_scene *hex_scene_create(const hex_scene_options *options, hex_error *error);
void hex_scene_destroy(hex_scene *scene);

/* Reads the config and the plugins again, and applies what changed. Whatever fails is reported, and its last good
 * version goes on. The world's cells are never touched. */
void hex_scene_reload(hex_scene *scene);

/* An input: the observers, besides the config's, near which time runs at its full rate. Takes the array. */
void hex_scene_set_observers(hex_scene *scene, hex_points observers);

/* The first error that still stands, of the config or of a rule; or null. */
const char *hex_scene_problem(const hex_scene *scene);

/* Turns off a rule that faulted, and reports it. */
void hex_scene_stop_rule(hex_scene *scene, const hex_fault *fault);

#endif
