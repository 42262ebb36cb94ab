/* The slow half of a reload: reads the config, finds its plugins, builds, tries and loads those that are new.
 * It changes no scene, so it can run on another thread while the world ticks. */
#ifndef HEX_SCENE_LOAD_H
#define HEX_SCENE_LOAD_H

#include "scene/plugin_loader.h"

/* What the folders hold for one rule section. It has a module or an error; or both, if the module is an
 * older version that stands in. */
typedef struct hex_plugin_candidate {
    hex_name name;
    size_t load; /* 1 + an index into the load's `loads`, or 0 if there is no file */
    hex_module *module;
    char *error;
} hex_plugin_candidate;
typedef HEX_ARRAY(hex_plugin_candidate) hex_plugin_candidates;

typedef struct hex_scene_load {
    hex_document *document; /* the config as it is now; null if it cannot be read, and `error` says why */
    hex_error error;
    hex_plugin_candidates candidates; /* for that */
    hex_plugin_candidates standing;   /* for the config in force, which goes on if the other is refused */
    hex_plugin_candidates banned;     /* the sections left out of `document`, since their plugins may not be loaded */
    hex_plugin_loads loads;
    hex_texts sources; /* every path at which a change could matter, whether or not a file is there */
    hex_texts unused;  /* the plugins in the config's own folders that it does not name */
    hex_texts notes;   /* why plugins that were built have no kernels */
    bool cut_short;    /* it was cancelled, so it is good only as the `earlier` of another */
    bool unfinished;   /* a file that was whole is missing or is not, as when a linker is at work */
} hex_scene_load;

/* All of it must stay as it is until the load is made. */
typedef struct hex_load_request {
    const char *path;
    const hex_texts *overrides;
    const char *shipped_plugins, *trial_program;
    hex_source_policy policy;
    hex_document *given; /* taken, in the place of the config's file; these four may be null */
    const hex_document *standing;
    const hex_scene_load *earlier; /* its verdicts stand for the files that have not changed */
    const atomic_bool *cancelled;
} hex_load_request;

hex_scene_load *hex_scene_load_create(const hex_load_request *request);
/* For another scene of the same config. It shares the code, and has no `sources` to watch. */
hex_scene_load *hex_scene_load_copy(const hex_scene_load *loaded);
void hex_scene_load_destroy(hex_scene_load *loaded);

#endif
