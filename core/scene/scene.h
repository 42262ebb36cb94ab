/* A scene: a config, its plugins and the world that they run, kept in step with the files. */
#ifndef HEX_SCENE_SCENE_H
#define HEX_SCENE_SCENE_H

#include "config/tweaks.h"
#include "scene/plan.h"

typedef enum hex_severity { HEX_NEWS, HEX_WARNING, HEX_FAILURE, HEX_LOG } hex_severity;

/* The strings must outlive the scene. */
typedef struct hex_scene_options {
    const char *path;
    hex_texts overrides;         /* each "SECTION.KEY=VALUE" */
    const char *shipped_plugins; /* the folders that are searched last, separated by ':' */
    const char *trial_program;   /* see host/trial.h; may be null */
    hex_source_policy policy;
    bool is_kept;       /* in a file, so a restart does not build it anew */
    const char *origin; /* the world's file that the config came in, and that a new world begins from; or null */
    const struct hex_package *package; /* the files that came in it */
    void (*report)(void *context, hex_severity severity, const char *text);
    void *context;
} hex_scene_options;

typedef struct hex_scene {
    hex_scene_options options;
    hex_document *filed; /* the last good one, with the overrides */
    hex_tweaks tweaks;
    hex_document *document; /* the one in force: that, with the tweaks */
    hex_document *started;  /* the one that the world was built from */
    hex_scene_load *loaded; /* the files as they were last found */
    hex_settings settings;
    hex_rule_plugins plugins;
    hex_world *world;
    hex_sim *sim;
    char *config_error;      /* why the config's file is not the one in force, or null */
    hex_name config_culprit; /* the rule that is to blame for that, if any */
    hex_texts warnings;      /* those already reported */
    hex_texts kernel_notes;  /* and the same for why plugins have no kernels */
    hex_texts restart_notes; /* what the config in force asks for, which only a new world can have */
    hex_points observers;    /* those that are not the config's */
    uint64_t revision;       /* rises whenever the blocks or impurities have changed */
    uint64_t edition;        /* rises whenever the config, the tweaks, the code or the observers may have */
} hex_scene;

hex_scene *hex_scene_create(const hex_scene_options *options, hex_error *error);
/* The first half of that: it has no world until hex_scene_reset or hex_scene_install succeeds. Unless `given` is
 * null, it is taken in the place of the config's file. */
hex_scene *hex_scene_prepare(const hex_scene_options *options, hex_document *given, hex_error *error);
void hex_scene_destroy(hex_scene *scene);

/* A reload, in two halves. The request's load reads the config and the plugins again. It can be made on any thread
 * while the world ticks and rules fault, but nothing may be applied meanwhile. Applying takes the load over: whatever
 * fails is reported, and its last good version goes on. The world's cells are never touched. */
hex_load_request hex_scene_request(const hex_scene *scene);
void hex_scene_apply(hex_scene *scene, hex_scene_load *loaded);

/* Puts these tweaks in the place of the scene's, all or none. Takes them. */
bool hex_scene_set_tweaks(hex_scene *scene, hex_tweaks tweaks, hex_error *error);

/* Builds the world anew from the config in force, which replaces `world` and `sim`. After a failure all is as it was.
 */
bool hex_scene_reset(hex_scene *scene, hex_error *error);

typedef struct hex_incoming_world {
    hex_world *world;   /* with a registry of its own, and no sim */
    const char *source; /* what to call it in an error */
    bool all_names;     /* as for hex_world_translate */
} hex_incoming_world;

/* The same with a world from elsewhere, which it takes even if this fails. */
bool hex_scene_install(hex_scene *scene, hex_incoming_world incoming, hex_error *error);
/* Destroys the scene, all but its world. */
hex_world *hex_scene_yield_world(hex_scene *scene);
/* Takes the config that such a world was built from, and reports what the one in force would build otherwise. */
void hex_scene_set_origin(hex_scene *scene, hex_document *started);
/* Puts in force those of the tweaks, made when the config was `filed`, that still stand and fit. */
void hex_scene_restore_tweaks(hex_scene *scene, const hex_tweaks *tweaks, const hex_document *filed);

/* An input: the observers, besides the config's, near which time runs at its full rate. Takes the array. */
void hex_scene_set_observers(hex_scene *scene, hex_points observers);

/* The first error that still stands, of the config or of a rule; or null. */
const char *hex_scene_problem(const hex_scene *scene);

/* Puts the previous version in the place of a rule that faulted, or else turns it off; and reports that. */
void hex_scene_recover(hex_scene *scene, const hex_fault *fault);

/* Turns a rule off as a fault would, or on again. */
void hex_scene_set_stopped(hex_scene *scene, hex_plugin_versions *versions, bool stopped);

/* Adds the line of the source to a fault's text, if it can be found. */
void hex_scene_explain(const hex_scene *scene, hex_fault *fault);

/* A running plugin whose kernels are yet to be built, or null. hex_build_kernels can do that while the world ticks. */
hex_module *hex_scene_awaiting_kernels(const hex_scene *scene);
/* Follows such a build, unless it was cancelled: puts the kernels in force, which changes nothing but the speed, and
 * reports the note, which may be null. */
void hex_scene_take_kernels(hex_scene *scene, hex_module *module, const char *note);
/* All of that, for each such plugin. `cancelled` may be null. */
void hex_scene_await_kernels(hex_scene *scene, const atomic_bool *cancelled);

/* The rest is for core/scene and core/session. This takes the text. */
void hex_scene_report(const hex_scene *scene, hex_severity severity, char *text);
/* Leaves the plan with the old settings and plugins, so that the old code goes only once nothing points into it. */
void hex_scene_enforce(hex_scene *scene, hex_plan *plan, bool new_rules);
void hex_scene_set_rules(hex_scene *scene, hex_binding *binding);
/* Binds the plugins' code as it is now. After a failure the rules are as they were. */
bool hex_scene_bind_again(hex_scene *scene);
/* Reports why a plugin has no kernels, unless that cause has been given before. */
void hex_scene_note_slowness(hex_scene *scene, const char *note);
/* The code for the rule sections of `filed`. */
const hex_plugin_candidates *hex_scene_candidates(const hex_scene *scene);
/* Takes the tweaks. After a failure all is as it was, and `culprit` is the rule to blame, if any. */
bool hex_scene_change(hex_scene *scene, const hex_document *filed, hex_tweaks tweaks,
                      const hex_plugin_candidates *candidates, hex_name *culprit, hex_error *error);
/* Copies of the scene's tweaks, but for those that the files override, or that would get them refused. */
hex_tweaks hex_scene_fitting_tweaks(const hex_scene *scene, const hex_document *filed,
                                    const hex_plugin_candidates *candidates);

#endif
