/* Runs a kept world again from its journal, with the plugins that ran then. It never writes to the file. */
#ifndef HEX_SESSION_REPLAY_H
#define HEX_SESSION_REPLAY_H

#include "scene/scene.h"

typedef struct hex_replay {
    uint64_t tick;          /* to reach, with the inputs of that tick; UINT64_MAX for the last */
    uint64_t first_tick;    /* gets the one that it started from */
    size_t inputs, matches; /* get how many were played, and how many saved hashes it was compared with */
} hex_replay;

/* The options' path is the world's file, and their overrides are laid over its config. Null after an error. */
hex_scene *hex_replay_world(const hex_scene_options *options, hex_replay *replay, hex_error *error);

#endif
