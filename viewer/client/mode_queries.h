/* Asks the daemon for what a view mode needs and the chunks do not carry: liquids' depths, which chunks are awake, and
 * the tiles' periods. It asks in rounds, and only after something has happened that could change the answers. */
#ifndef HEX_VIEWER_CLIENT_MODE_QUERIES_H
#define HEX_VIEWER_CLIENT_MODE_QUERIES_H

#include "client/chunk_pipeline.h"
#include "wire/client.h"

enum { HEX_FIRST_PROBE_ID = 3 }; /* its calls have ids from this one up */

typedef struct hex_probe {
    hex_mirror *mirror;
    bool following, ticking, paused; /* the daemon tells its state; and the last that it told */
    bool stale;                      /* another round is needed */
    bool urgent;                     /* and the lens is new, so meshes should wait for it */
    bool awaited;                    /* the round under way is such a one */
    int unanswered;
    double began, due;   /* times: of the round under way, and before which no other but an urgent one begins */
    double changed;      /* the time of the last change */
    uint64_t dirty_from; /* a chunk shows as dirty if a batch from this number on changed it */
    uint64_t changes;    /* of the world, from 1 */
    uint64_t *sounded;   /* by chunk: what `changes` was when its depths were last asked for */
    hex_span asked;      /* of the last call of `activity` */
    hex_dirty wanted;    /* the chunks whose depths this round has yet to ask for */
} hex_probe;

void hex_probe_init(hex_probe *probe, hex_mirror *mirror);
void hex_probe_finish(hex_probe *probe);

void hex_probe_note_change(hex_probe *probe);
void hex_probe_note_move(hex_probe *probe);
void hex_probe_note_lens(hex_probe *probe, bool new_mode);
/* Has all asked again at once, and awaited. */
void hex_probe_hurry(hex_probe *probe);

/* Sends what is due. Sets how many milliseconds may pass until the next call, or -1 for no limit. */
bool hex_probe_ask(hex_probe *probe, hex_client *client, int *patience, hex_error *error);
/* Takes the parameters of a `state` notification. */
bool hex_probe_take_state(hex_probe *probe, json_t *state, hex_error *error);
/* Takes an answer, and marks the chunks that it recolours. If the daemon has refused, `refusal` gets the reason. */
bool hex_probe_take_answer(hex_probe *probe, json_t *answer, hex_error *refusal, hex_error *error);

static inline bool hex_probe_is_awaited(const hex_probe *probe) { return probe->urgent || probe->awaited; }

#endif
