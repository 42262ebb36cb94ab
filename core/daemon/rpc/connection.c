/* One client's output, its held call, and its end. docs/protocol.md states the limits. */
#include "daemon/rpc/connection.h"

#include <poll.h>
#include <string.h>

#include "wire/socket.h"

enum {
    STALLED_BYTES = 64 << 10, /* with more than this unread, a client's calls and notifications wait */
    MOST_UNREAD = 128 << 20   /* by all clients together */
};

typedef struct outgoing {
    uv_write_t request;
    size_t size;
    char bytes[];
} outgoing;

static uv_stream_t *stream_of(hex_connection *connection) { return (uv_stream_t *)&connection->pipe; }

bool hex_connection_is_stalled(const hex_connection *connection) { return connection->unread > STALLED_BYTES; }

bool hex_connection_is_deserted(const hex_connection *connection) {
    struct pollfd state = {0};
    return uv_fileno((const uv_handle_t *)&connection->pipe, &state.fd) != 0 || poll(&state, 1, 0) > 0;
}

hex_connection *hex_connection_create(hex_rpc_server *server, void (*resume)(hex_connection *connection)) {
    hex_connection *connection = hex_new(1, sizeof *connection);
    *connection = (hex_connection){.server = server, .next = server->connections, .resume = resume};
    server->connections = connection;
    uv_pipe_init(server->listener.loop, &connection->pipe, false);
    connection->pipe.data = connection;
    connection->context = server->handlers.on_open(connection);
    return connection;
}

/* Frees a connection once neither libuv nor a borrower has it. */
static void reap(hex_connection *connection) {
    if (!connection->closed || connection->borrower) return;
    hex_connection **link = &connection->server->connections;
    while (*link != connection) link = &(*link)->next;
    *link = connection->next;
    connection->server->handlers.on_close(connection);
    free(connection->held_id);
    free(connection->input.items);
    free(connection);
}

void hex_connection_lend(hex_connection *connection, void (*recall)(void *borrower), void *borrower) {
    connection->recall = recall;
    connection->borrower = borrower;
}

void hex_connection_recall(hex_connection *connection) {
    if (connection->borrower) connection->recall(connection->borrower);
}

void hex_connection_end_loan(hex_connection *connection) {
    connection->borrower = NULL;
    reap(connection);
}

static void on_closed(uv_handle_t *handle) {
    hex_connection *connection = handle->data;
    connection->closed = true;
    reap(connection);
}

void hex_connection_close(hex_connection *connection) {
    connection->leaving = true;
    hex_connection_recall(connection);
    if (!uv_is_closing((uv_handle_t *)&connection->pipe)) uv_close((uv_handle_t *)&connection->pipe, on_closed);
}

static void on_shut_down(uv_shutdown_t *request, int status) {
    (void)status;
    hex_connection_close(request->handle->data);
}

void hex_connection_dismiss(hex_connection *connection, int code, const char *message) {
    hex_connection_recall(connection);
    if (message) hex_connection_refuse(connection, HEX_RPC_NULL_ID, code, message);
    connection->leaving = true;
    uv_read_stop(stream_of(connection));
    free(connection->input.items);
    connection->input = (hex_bytes){0};
    if (!connection->unread || uv_shutdown(&connection->shutdown, stream_of(connection), on_shut_down) != 0)
        hex_connection_close(connection);
}

static void on_written(uv_write_t *request, int status) {
    hex_connection *connection = request->handle->data;
    outgoing *message = (outgoing *)request;
    const bool was_stalled = hex_connection_is_stalled(connection);
    connection->unread -= message->size;
    connection->server->unread -= message->size;
    free(message);
    if (status != 0) hex_connection_close(connection);
    if (connection->leaving || !was_stalled || hex_connection_is_stalled(connection)) return;
    connection->resume(connection);
    connection->server->handlers.on_drain(connection);
}

/* While too much is unread, closes the connection that has the most. */
static void shed_output(hex_rpc_server *server) {
    while (server->unread > MOST_UNREAD) {
        hex_connection *most = NULL;
        size_t staying = 0;
        FOR_CONNECTIONS (connection, server) {
            if (uv_is_closing((uv_handle_t *)&connection->pipe)) continue;
            staying += connection->unread;
            if (!most || connection->unread > most->unread) most = connection;
        }
        if (staying <= MOST_UNREAD) return;
        hex_connection_close(most);
    }
}

/* Only what the socket has no room for is kept. A client that has gone still has the calls that it sent carried out. */
void hex_connection_write(hex_connection *connection, const void *bytes, size_t size) {
    if (connection->leaving || connection->deaf) return;
    uv_buf_t buffer = uv_buf_init((char *)bytes, (unsigned)size);
    const int written = uv_try_write(stream_of(connection), &buffer, 1);
    connection->deaf = written < 0 && written != UV_EAGAIN;
    const size_t sent = (size_t)HEX_MAX(written, 0), rest = size - sent;
    if (connection->deaf || rest == 0) return;

    outgoing *message = hex_new(1, sizeof *message + rest);
    message->size = sizeof *message + rest;
    buffer = uv_buf_init(memcpy(message->bytes, (const char *)bytes + sent, rest), (unsigned)rest);
    if (uv_write(&message->request, stream_of(connection), &buffer, 1, on_written) != 0) {
        free(message);
        hex_connection_close(connection);
        return;
    }
    connection->unread += message->size;
    connection->server->unread += message->size;
    shed_output(connection->server);
}

static int append(const char *text, size_t size, void *bytes) {
    hex_bytes_add(bytes, text, size);
    return 0;
}

static void send_line(hex_connection *connection, hex_bytes *line, const hex_bytes *payload) {
    hex_bytes_add(line, "\n", 1);
    hex_connection_recall(connection);
    hex_connection_write(connection, line->items, line->count);
    if (payload) hex_connection_write(connection, payload->items, payload->count);
    free(line->items);
}

static void add_text(hex_bytes *line, const char *text) { hex_bytes_add(line, text, strlen(text)); }

static void add_json(hex_bytes *line, const json_t *json) {
    json_dump_callback(json, append, line, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(HEX_REAL_DIGITS));
}

/* `member` is the text between the id and the value, which it takes. */
static void respond(hex_connection *connection, const char *id, const char *member, json_t *value) {
    if (id) {
        hex_bytes line = {0};
        add_text(&line, "{\"jsonrpc\":\"2.0\",\"id\":");
        add_text(&line, id);
        add_text(&line, member);
        add_json(&line, value);
        add_text(&line, "}");
        send_line(connection, &line, NULL);
    }
    json_decref(value);
}

void hex_connection_answer(hex_connection *connection, const char *id, json_t *result) {
    respond(connection, id, ",\"result\":", result);
}

void hex_connection_refuse(hex_connection *connection, const char *id, int code, const char *message) {
    respond(connection, id, ",\"error\":", json_pack("{s:i, s:s}", "code", code, "message", message));
}

void hex_connection_notify(hex_connection *connection, const char *method, json_t *params, const hex_bytes *payload) {
    json_t *message = json_pack("{s:s, s:s, s:o}", "jsonrpc", "2.0", "method", method, "params", params);
    hex_bytes line = {0};
    add_json(&line, message);
    json_decref(message);
    send_line(connection, &line, payload);
}

void hex_connection_hold(hex_connection *connection, const char *id) {
    connection->held = true;
    connection->held_id = id ? hex_copy_text(id) : NULL;
}

static void release(hex_connection *connection) {
    free(connection->held_id);
    connection->held_id = NULL;
    connection->held = false;
}

void hex_connection_answer_late(hex_connection *connection, json_t *result) {
    hex_connection_answer(connection, connection->held_id, result);
    release(connection);
}

void hex_connection_refuse_late(hex_connection *connection, int code, const char *message) {
    hex_connection_refuse(connection, connection->held_id, code, message);
    release(connection);
}
