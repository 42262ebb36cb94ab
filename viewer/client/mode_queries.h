/* Asks the daemon for what a view mode needs and the chunks do not carry: depths, pressures, the wind, light, which
 * chunks are awake, and the tiles' periods. It asks in rounds, and only after something has happened that could change
 * the answers. */
#ifndef HEX_VIEWER_CLIENT_MODE_QUERIES_H
#define HEX_VIEWER_CLIENT_MODE_QUERIES_H

#include "client/chunk_pipeline.h"
#include "wire/client.h"

enum { HEX_FIRST_QUERY_ID = 3 }; /* its calls have ids from this one up */

typedef struct hex_mode_queries {
    hex_chunk_pipeline *pipeline;
    bool following, ticking, paused; /* whether `follow` has been called; and the last state that the daemon reported */
    bool stale;                      /* another round is needed */
    bool urgent;                     /* and the view settings are new, so meshing should wait for it */
    bool awaited;                    /* meshing waits for the round under way */
    int unanswered;
    double began, due;   /* when the round under way began; and the earliest time for the next, unless it is urgent */
    double changed;      /* the time of the last change */
    uint64_t dirty_from; /* a chunk shows as dirty if a batch from this number on changed it */
    uint64_t changes;    /* counts the world's changes, from 1 */
    uint64_t *field_asked_at; /* by chunk: what `changes` was when its field was last asked for */
    hex_mode asked_for;       /* the mode of the round under way */
    hex_span asked;           /* of the last call of `activity` */
    hex_dirty wanted;         /* the chunks whose fields this round has yet to ask for */
} hex_mode_queries;

void hex_mode_queries_init(hex_mode_queries *queries, hex_chunk_pipeline *pipeline);
void hex_mode_queries_finish(hex_mode_queries *queries);

void hex_mode_queries_note_change(hex_mode_queries *queries);
void hex_mode_queries_note_move(hex_mode_queries *queries);
void hex_mode_queries_note_settings(hex_mode_queries *queries, bool new_mode);
/* Starts a full round at once, and has meshing wait for it. */
void hex_mode_queries_hurry(hex_mode_queries *queries);

/* Sends what is due. Sets how many milliseconds may pass until the next call, or -1 for no limit. */
bool hex_mode_queries_ask(hex_mode_queries *queries, hex_client *client, int *timeout_ms, hex_error *error);
/* Takes the parameters of a `state` notification. */
bool hex_mode_queries_take_state(hex_mode_queries *queries, json_t *state, hex_error *error);
/* Takes an answer, and marks the chunks that it recolours. If the daemon has refused, `refusal` gets the reason. */
bool hex_mode_queries_take_answer(hex_mode_queries *queries, json_t *answer, hex_error *refusal, hex_error *error);

static inline bool hex_mode_queries_are_awaited(const hex_mode_queries *queries) {
    return queries->urgent || queries->awaited;
}

#endif
