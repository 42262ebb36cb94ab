/* The subscription to a daemon's chunks: one connection, on the streaming thread. */
#ifndef HEX_VIEWER_CLIENT_SUBSCRIPTION_H
#define HEX_VIEWER_CLIENT_SUBSCRIPTION_H

#include "client/mode_queries.h"
#include "client/observer.h"

/* The progress of a hex_streamer_sync. Ask for the backlog, and again after each batch, until there is none; then wait
 * until all has been meshed and taken. */
typedef struct hex_sync {
    enum { HEX_SYNC_IDLE, HEX_SYNC_DUE, HEX_SYNC_ASKED, HEX_SYNC_BEHIND, HEX_SYNC_CAUGHT_UP } phase;
    uint64_t ticket;
    json_int_t tick; /* of the first answer, or -1 */
} hex_sync;

/* Set the first four members, and leave the others zero. */
typedef struct hex_subscription {
    hex_client client;
    hex_update_queue *queue;
    hex_observer *observer;
    bool log_meshes;

    hex_chunk_pipeline *pipeline; /* null until the daemon has answered; the caller may take it over */
    hex_mode_queries queries;
    hex_sync sync;
    hex_bytes batch;
    bool owes_ack, shown; /* for the last batch; and whether its chunks have been meshed */
    hex_error error, problem, notice;
} hex_subscription;

/* Both return false once the connection has ended or a message is damaged, and `error` says which. */
bool hex_subscription_start(hex_subscription *session);
/* Does what is due, and then waits for one thing to happen, and deals with that. */
bool hex_subscription_step(hex_subscription *session);

void hex_subscription_finish(hex_subscription *session);

#endif
