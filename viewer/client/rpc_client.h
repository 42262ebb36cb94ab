/* The viewer's second connection, on a thread of its own: it carries the interface's calls, and follows the daemon's
 * state. No function here waits for the daemon. */
#ifndef HEX_VIEWER_CLIENT_RPC_CLIENT_H
#define HEX_VIEWER_CLIENT_RPC_CLIENT_H

#include <jansson.h>
#include <stdbool.h>

/* What has come since the render thread last asked. The caller owns both values, either of which may be null. */
typedef struct hex_rpc_replies {
    json_t *results; /* the newest of each method, by its name; `follow` and its notifications count as `state` */
    json_t *notices; /* the newest few, as the daemon sends them. A refused call is one of severity `error`. */
    bool connected;
    bool settled; /* every call so far has been answered */
} hex_rpc_replies;

typedef struct hex_rpc_client hex_rpc_client;

/* `wake` is called on the client's thread when there are replies. Null if the system refuses a thread or a file. */
hex_rpc_client *hex_rpc_client_create(const char *socket_path, void (*wake)(void));
void hex_rpc_client_destroy(hex_rpc_client *rpc);

/* It connects, and again after a failure, only while there is known to be a daemon. */
void hex_rpc_client_expect_daemon(hex_rpc_client *rpc, bool expected);

/* Takes `params`, which may be null; `method` must last. A call with a `topic` supersedes any of the same topic that
 * is still waiting. False if there is no connection, or too much is waiting. A lost connection drops what waits. */
bool hex_rpc_client_call(hex_rpc_client *rpc, const char *topic, const char *method, json_t *params);

hex_rpc_replies hex_rpc_client_take_replies(hex_rpc_client *rpc);

#endif
