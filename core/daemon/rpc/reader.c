/* Splits what clients send into calls, and shares time out among them. docs/protocol.md states the limits. */
#include "daemon/rpc/reader.h"

#include <string.h>

#include "base/clock.h"
#include "wire/client.h"
#include "wire/socket.h"

enum {
    READ_STEP = 1 << 16,
    MOST_HELD = 64 << 20 /* in all inputs together */
};

/* The bounds of a budget, in seconds, and its share of the time since the last. */
static const double LEAST_BUDGET = 0.002, MOST_BUDGET = 0.02, SHARE = 0.125;
/* The seconds after which a connection with more calls goes to the back. */
static const double TIME_SLICE = 0.0005;

static void take_line(hex_connection *connection, const char *line, size_t size) {
    hex_error error;
    hex_rpc_request request;
    const int code = hex_rpc_request_parse(&request, line, size, &error);
    if (code)
        hex_connection_refuse(connection, request.id, code, error.text);
    else
        connection->server->handlers.on_call(connection, &request);
    hex_rpc_request_finish(&request);
}

/* If too much is held, turns away the connection that has the most, which is more than any one read has added. */
static void shed_input(hex_rpc_server *server, hex_connection *most) {
    size_t held = 0;
    FOR_CONNECTIONS (connection, server) {
        if (connection->leaving) continue;
        held += connection->input.count;
        if (connection->input.count > most->input.count) most = connection;
    }
    if (held <= MOST_HELD) return;
    hex_connection_dismiss(most, HEX_RPC_TURNED_AWAY, "all clients' unfinished lines may have at most 64 MiB together");
}

static void on_room_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    hex_connection *connection = handle->data;
    *buffer = uv_buf_init((char *)HEX_RESERVE(connection->input, READ_STEP) + connection->input.count, READ_STEP);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    hex_connection *connection = stream->data;
    if (size < 0) {
        connection->ended = true;
        hex_bytes_add(&connection->input, "\n", 1); /* the last line may lack its own */
    }
    connection->input.count += (size_t)HEX_MAX(size, 0);
    shed_input(connection->server, connection);
    hex_connection_proceed(connection);
}

static bool must_wait(const hex_connection *connection) {
    return connection->leaving || connection->due > 0 || connection->held || connection->server->suspended ||
           hex_connection_is_stalled(connection);
}

static hex_connection *first_due(const hex_rpc_server *server, bool piled) {
    hex_connection *first = NULL;
    FOR_CONNECTIONS (connection, server)
        if (connection->due > 0 && connection->piled == piled && (!first || connection->due < first->due))
            first = connection;
    return first;
}

static bool serve_next(const hex_rpc_server *server, bool piled) {
    hex_connection *next = first_due(server, piled);
    if (!next) return false;
    next->due = 0;
    hex_connection_proceed(next);
    return true;
}

static void on_turn(uv_idle_t *idle) {
    hex_rpc_server *server = idle->data;
    hex_time_budget *budget = &server->budget;
    const double passed = hex_seconds() - budget->given_at;
    budget->left = HEX_CLAMP(passed * SHARE, LEAST_BUDGET, MOST_BUDGET);
    uv_idle_stop(idle);
    bool any_piled = false;
    while (budget->left > 0)
        if (!serve_next(server, false) && !(any_piled = serve_next(server, true))) break;
    if (!any_piled && budget->left <= 0) { /* or a crowd of single calls could starve them */
        budget->left = TIME_SLICE;
        serve_next(server, true);
    }
    if (first_due(server, false) || first_due(server, true)) uv_idle_start(idle, on_turn);
    budget->given_at = hex_seconds();
}

/* Gives back the room that a long line took. */
static void drop_taken(hex_bytes *input, size_t taken) {
    hex_bytes_drop(input, taken);
    if (!taken || input->capacity <= 2 * (input->count + READ_STEP)) return;
    const hex_bytes kept = {hex_copy(input->items, input->count), input->count, input->count};
    free(input->items);
    *input = kept;
}

/* False if a line is past the limit. */
static bool take_lines(hex_connection *connection) {
    hex_bytes *input = &connection->input;
    hex_time_budget *budget = &connection->server->budget;
    const double least_left = HEX_MAX(budget->left - TIME_SLICE, 0);
    size_t taken = 0, size = 0;
    while (taken < input->count && !must_wait(connection)) {
        const char *line = (const char *)input->items + taken;
        const char *end = memchr(line + connection->searched, '\n', input->count - taken - connection->searched);
        size = connection->searched = end ? (size_t)(end - line) : input->count - taken;
        if (!end || size > HEX_MAX_REQUEST_BYTES) break;
        const double start = hex_seconds();
        if (budget->left <= least_left) {
            connection->due = start;
            connection->piled = taken > 0;
            uv_idle_start(&budget->idle, on_turn);
            break;
        }
        if (strspn(line, " \t\r") < size) take_line(connection, line, size);
        budget->left -= hex_seconds() - start;
        taken += size + 1;
        connection->searched = 0;
    }
    drop_taken(input, taken);
    return size <= HEX_MAX_REQUEST_BYTES;
}

void hex_connection_proceed(hex_connection *connection) {
    uv_stream_t *stream = (uv_stream_t *)&connection->pipe;
    if (connection->leaving) return;
    if (!take_lines(connection))
        hex_connection_dismiss(connection, HEX_RPC_BAD_REQUEST, "a line may have at most 1 MiB");
    else if (must_wait(connection))
        uv_read_stop(stream);
    else if (connection->ended)
        hex_connection_dismiss(connection, 0, NULL);
    else
        uv_read_start(stream, on_room_wanted, on_read);
}
