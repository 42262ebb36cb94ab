/* The one way into a running scene: inputs are applied here, and time advances here. The daemon, `run`, replay,
 * recovery and the library differ only in what they give a session, and in their policy on faults. */
#ifndef HEX_SESSION_SESSION_H
#define HEX_SESSION_SESSION_H

#include "session/dormant_tweaks.h"
#include "session/input.h"
#include "session/undo.h"

/* What keeps a session's inputs. */
typedef struct hex_journal {
    /* Before a paint, while the cells are as they were. */
    void (*prepare)(struct hex_journal *journal, const hex_shape *shape);
    /* After an input that succeeded; or with null, after a fault changed the code in force. `before` is the world that
     * the input replaced, if any. */
    void (*record)(struct hex_journal *journal, const hex_input *input, const hex_undo_step *before);
} hex_journal;

/* With only `scene` set it keeps nothing, and need not be finished. */
typedef struct hex_session {
    hex_scene *scene;
    hex_history *history;        /* null if nothing can be undone */
    hex_dormant_tweaks *dormant; /* null if a tweak goes with its section */
    hex_journal *journal;        /* may be null */
    uint64_t changes;            /* rises whenever the rules or their settings may have changed */
    uint64_t resets;             /* how many inputs have put another world in the place of the scene's */
} hex_session;

/* It takes what the input owns. After a failure the world is as it was. */
bool hex_session_apply(hex_session *session, hex_input *input, hex_error *error);

/* A tick in which a rule faults is thrown away. Then: */
typedef enum hex_fault_policy {
    HEX_FAIL_ON_FAULT,     /* it fails, and the rule stays as it is */
    HEX_RECOVER_AND_FAIL,  /* it fails, once the rule has gone back to its previous version or been turned off */
    HEX_RECOVER_AND_RETRY, /* the same is done to the rule, and the tick is run again */
} hex_fault_policy;

/* Runs one tick. If the world is at rest, its clock moves on to `rest_until` instead, unless that has passed; by one
 * tick only, if the engine does not sleep. */
hex_outcome hex_session_step(hex_session *session, uint64_t rest_until, hex_fault_policy policy, hex_error *error);
/* Steps until the world is at this tick. */
bool hex_session_advance(hex_session *session, uint64_t tick, hex_fault_policy policy, hex_error *error);
/* hex_sim_at_rest, which asks the rules, so with HEX_RECOVER_AND_RETRY for those that fault. */
bool hex_session_at_rest(hex_session *session);

#endif
