/* A JSON-RPC server's connections: their output, their held calls, and their end. All of rpc/ lives on the event
 * loop's thread, and knows the rest of the program only through hex_rpc_handlers. */
#ifndef HEX_DAEMON_RPC_CONNECTION_H
#define HEX_DAEMON_RPC_CONNECTION_H

#include <jansson.h>
#include <uv.h>

#include "base/memory.h"
#include "daemon/rpc/request.h"

typedef struct hex_connection hex_connection;

typedef struct hex_rpc_handlers {
    /* Returns the connection's `context`. */
    void *(*on_open)(hex_connection *connection);
    /* Must answer, refuse or hold the call. */
    void (*on_call)(hex_connection *connection, const hex_rpc_request *request);
    /* It was stalled, and can be written to again. */
    void (*on_drain)(hex_connection *connection);
    /* It has left the list, and is about to be freed. */
    void (*on_close)(hex_connection *connection);
} hex_rpc_handlers;

/* The time that calls get between two of the event loop's turns, in seconds. */
typedef struct hex_time_budget {
    uv_idle_t idle; /* runs while connections wait for time */
    double left, given_at;
} hex_time_budget;

typedef struct hex_rpc_server {
    hex_rpc_handlers handlers;
    void *context;
    uv_pipe_t listener;
    hex_connection *connections; /* the newest first */
    size_t unread;               /* the sum of theirs */
    hex_time_budget budget;
    bool suspended; /* no more calls are begun */
} hex_rpc_server;

struct hex_connection {
    uv_pipe_t pipe;
    uv_shutdown_t shutdown;
    hex_rpc_server *server;
    hex_connection *next;
    void *context;
    void (*resume)(hex_connection *connection); /* goes on with its calls after a stall */

    hex_bytes input;
    size_t searched; /* this much of the input has no line's end */
    double due;      /* its place among those that wait for time, by hex_seconds; or 0 */
    bool piled;      /* it has just had time, so those that have not go first */
    bool ended;      /* the client will send no more */
    bool held;       /* a call is yet to be answered, and the later ones wait for it */
    char *held_id;

    size_t unread;  /* the bytes of output that are kept for it */
    bool deaf;      /* output cannot reach it */
    bool leaving;   /* it is being shut down or closed */
    bool closed;    /* libuv is done with it */
    void *borrower; /* see hex_connection_lend; or null */
    void (*recall)(void *borrower);
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a name */
#define FOR_CONNECTIONS(connection, server) \
    for (hex_connection *connection = (server)->connections; connection; connection = connection->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Adds one that has no socket yet to the server's list. It is freed on a turn of the loop after it is closed. */
hex_connection *hex_connection_create(hex_rpc_server *server, void (*resume)(hex_connection *connection));
void hex_connection_close(hex_connection *connection);
/* Closes once the answers have gone out, the last of which is this error, unless it is null. */
void hex_connection_dismiss(hex_connection *connection, int code, const char *message);

/* Whether the client has left much of its output unread. */
bool hex_connection_is_stalled(const hex_connection *connection);
/* Whether the client has closed the connection, rather than only ended its input. */
bool hex_connection_is_deserted(const hex_connection *connection);

void hex_connection_write(hex_connection *connection, const void *bytes, size_t size);
/* These take their JSON argument. `id` is a request's, so with a null one nothing is sent. */
void hex_connection_answer(hex_connection *connection, const char *id, json_t *result);
void hex_connection_refuse(hex_connection *connection, const char *id, int code, const char *message);
void hex_connection_notify(hex_connection *connection, const char *method, json_t *params, const hex_bytes *payload);

/* Puts off a call's answer, and with it the connection's later calls. After the late answer, hex_connection_proceed
 * goes on with those. */
void hex_connection_hold(hex_connection *connection, const char *id);
void hex_connection_answer_late(hex_connection *connection, json_t *result);
void hex_connection_refuse_late(hex_connection *connection, int code, const char *message);

/* Lets another thread write to the socket. `recall` is called before each message and before the end, and must leave
 * no message half written. The connection is not freed until hex_connection_end_loan, which may free it. */
void hex_connection_lend(hex_connection *connection, void (*recall)(void *borrower), void *borrower);
void hex_connection_recall(hex_connection *connection);
void hex_connection_end_loan(hex_connection *connection);

#endif
