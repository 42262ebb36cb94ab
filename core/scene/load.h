/* The slow half of a reload: reads the config, finds its plugins, builds, tries and loads those that are new.
 * It changes no scene, so it can run on another thread while the world ticks. */
#ifndef HEX_SCENE_LOAD_H
#define HEX_SCENE_LOAD_H

#include "scene/plugin_loader.h"

/* What the folders hold for one rule section. It has a module or an error; or both, if the module is an
 * older version that stands in. */
typedef struct hex_offer {
    hex_name name;
    size_t load; /* 1 + an index into the fetch's `loads`, or 0 if there is no file */
    hex_module *module;
    char *error;
} hex_offer;
typedef HEX_ARRAY(hex_offer) hex_offers;

typedef struct hex_fetch {
    hex_document *document; /* the config as it is now; null if it cannot be read, and `error` says why */
    hex_error error;
    hex_offers offers;   /* for that */
    hex_offers standing; /* for the config in force, which goes on if the other is refused */
    hex_offers banned;   /* the sections left out of `document`, since `play` forbids loading their plugins */
    hex_loads loads;
    hex_texts sources; /* every path at which a change could matter, whether or not a file is there */
    hex_texts unused;  /* the plugins in the config's own folders that it does not name */
    hex_texts notes;   /* why plugins that were built have no kernels */
    bool cut_short;    /* it was cancelled, so it is good only as the `earlier` of another */
    bool unfinished;   /* a file that was whole is missing or is not, as when a linker is at work */
} hex_fetch;

/* All of it must stay as it is until the fetch is made. */
typedef struct hex_fetch_request {
    const char *path;
    const hex_texts *overrides;
    const char *shipped_plugins, *trial_program;
    hex_source_policy policy;
    hex_document *given; /* taken, in the place of the config's file; these four may be null */
    const hex_document *standing;
    const hex_fetch *earlier; /* its verdicts stand for the files that have not changed */
    const atomic_bool *cancelled;
} hex_fetch_request;

hex_fetch *hex_fetch_create(const hex_fetch_request *request);
/* For another scene of the same config. It shares the code, and has no `sources` to watch. */
hex_fetch *hex_fetch_copy(const hex_fetch *fetch);
void hex_fetch_destroy(hex_fetch *fetch);

#endif
