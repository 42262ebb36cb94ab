/* Steps a scene with no daemon: saves it, logs its counts and shows progress on the way. */
#ifndef HEX_CLI_STEP_LOOP_H
#define HEX_CLI_STEP_LOOP_H

#include <stdatomic.h>
#include <stdio.h>

#include "session/session.h"

typedef struct hex_step_loop {
    hex_session *session;
    uint64_t ticks;
    bool until_rest;
    struct hex_keeper *keeper; /* saves at the config's interval; may be null */
    FILE *counts;              /* may be null; an error in it stops the run */
    const atomic_bool *stop;   /* may be null */
    double seconds, slowest;   /* the results: the time spent in ticks, and in the longest */
} hex_step_loop;

/* False after a rule's fault. */
bool hex_step_scene(hex_step_loop *job, hex_error *error);

#endif
