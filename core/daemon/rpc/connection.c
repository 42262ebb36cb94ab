/* One client's connection: whether it is let in, its output, and its end. docs/protocol.md states the limits. */
#include <poll.h>
#include <sys/resource.h>

#include "daemon/parts.h"
#include "wire/client.h"
#include "wire/socket.h"

enum {
    MOST_CLIENTS = 512,
    SPARE_DESCRIPTORS = 64,   /* for saves and reloads */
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

void hex_connection_reap(hex_connection *connection) {
    if (!connection->closed || (connection->feed && connection->feed->packer)) return;
    hex_connection **link = &connection->daemon->connections;
    while (*link != connection) link = &(*link)->next;
    *link = connection->next;
    if (connection->sight_count) hex_daemon_refocus(connection->daemon);
    hex_feed_destroy(connection->feed);
    json_decref(connection->unsaved_result);
    json_decref(connection->waiting_id);
    free(connection->inbox.items);
    free(connection);
}

static void on_closed(uv_handle_t *handle) {
    hex_connection *connection = handle->data;
    connection->closed = true;
    hex_connection_reap(connection);
}

void hex_connection_close(hex_connection *connection) {
    connection->leaving = true;
    hex_packer_recall(connection);
    if (!uv_is_closing((uv_handle_t *)&connection->pipe)) uv_close((uv_handle_t *)&connection->pipe, on_closed);
}

static void on_shut_down(uv_shutdown_t *request, int status) {
    (void)status;
    hex_connection_close(request->handle->data);
}

void hex_connection_dismiss(hex_connection *connection, int code, const char *message) {
    hex_packer_recall(connection);
    if (message) hex_connection_refuse(connection, json_null(), code, message);
    connection->leaving = true;
    uv_read_stop(stream_of(connection));
    free(connection->inbox.items);
    connection->inbox = (hex_bytes){0};
    if (!connection->unread || uv_shutdown(&connection->shutdown, stream_of(connection), on_shut_down) != 0)
        hex_connection_close(connection);
}

static void on_written(uv_write_t *request, int status) {
    hex_connection *connection = request->handle->data;
    outgoing *message = (outgoing *)request;
    const bool was_stalled = hex_connection_is_stalled(connection);
    connection->unread -= message->size;
    connection->daemon->unread -= message->size;
    free(message);
    if (status != 0) hex_connection_close(connection);
    if (connection->leaving || !was_stalled || hex_connection_is_stalled(connection)) return;
    hex_connection_proceed(connection);
    hex_feed_all(connection->daemon);
}

/* While too much is unread, closes the connection that has the most. */
static void shed_output(hex_daemon *daemon) {
    while (daemon->unread > MOST_UNREAD) {
        hex_connection *most = NULL;
        size_t staying = 0;
        for (hex_connection *connection = daemon->connections; connection; connection = connection->next) {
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
    connection->daemon->unread += message->size;
    shed_output(connection->daemon);
}

static int append(const char *text, size_t size, void *bytes) {
    hex_bytes_add(bytes, text, size);
    return 0;
}

static void send_message(hex_connection *connection, json_t *json, const hex_bytes *payload) {
    hex_bytes line = {0};
    json_dump_callback(json, append, &line, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(json);
    hex_bytes_add(&line, "\n", 1);
    hex_packer_recall(connection);
    hex_connection_write(connection, line.items, line.count);
    if (payload) hex_connection_write(connection, payload->items, payload->count);
    free(line.items);
}

void hex_connection_answer(hex_connection *connection, json_t *id, json_t *result) {
    if (id) send_message(connection, json_pack("{s:s, s:O, s:O}", "jsonrpc", "2.0", "id", id, "result", result), NULL);
    json_decref(result);
}

void hex_connection_answer_late(hex_connection *connection, json_t *result) {
    hex_connection_answer(connection, connection->waiting_id, result);
    json_decref(connection->waiting_id);
    connection->waiting_id = NULL;
}

void hex_connection_refuse(hex_connection *connection, json_t *id, int code, const char *message) {
    if (!id) return;
    json_t *cause = json_pack("{s:i, s:s}", "code", code, "message", message);
    send_message(connection, json_pack("{s:s, s:O, s:o}", "jsonrpc", "2.0", "id", id, "error", cause), NULL);
}

void hex_connection_notify(hex_connection *connection, const char *method, json_t *params, const hex_bytes *payload) {
    send_message(connection, json_pack("{s:s, s:s, s:o}", "jsonrpc", "2.0", "method", method, "params", params),
                 payload);
}

/* A new descriptor is the lowest that is free, so all below it are in use. */
static bool is_crowded(const hex_daemon *daemon, int file) {
    struct rlimit limit;
    int count = 0;
    for (const hex_connection *other = daemon->connections; other; other = other->next)
        count += !uv_is_closing((const uv_handle_t *)&other->pipe);
    return count > MOST_CLIENTS || (getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
                                    (rlim_t)file >= limit.rlim_cur - HEX_MIN(SPARE_DESCRIPTORS, limit.rlim_cur / 4));
}

/* Clients that have gone, but whose end is yet to be read, must not keep a new one out. */
static bool make_room(const hex_connection *newcomer) {
    bool made = false;
    for (hex_connection *other = newcomer->next; other; other = other->next) {
        if (uv_is_closing((uv_handle_t *)&other->pipe) || !hex_connection_is_deserted(other)) continue;
        hex_connection_close(other);
        made = true;
    }
    return made;
}

void hex_connection_accept(uv_stream_t *listener, int status) {
    if (status != 0) return; /* with no descriptor left, libuv closes those that wait */
    hex_daemon *daemon = listener->loop->data;
    hex_connection *connection = hex_new(1, sizeof *connection);
    *connection = (hex_connection){.daemon = daemon, .next = daemon->connections};
    daemon->connections = connection;
    uv_pipe_init(&daemon->loop, &connection->pipe, false);
    connection->pipe.data = connection;
    int file = -1;
    if (uv_accept(listener, stream_of(connection)) != 0 || uv_fileno((uv_handle_t *)&connection->pipe, &file) != 0)
        hex_connection_close(connection);
    else if (!hex_socket_is_trusted(file))
        hex_connection_dismiss(connection, HEX_RPC_TURNED_AWAY, "this daemon is another user's");
    else if (is_crowded(daemon, file) && !make_room(connection))
        hex_connection_dismiss(connection, HEX_RPC_TURNED_AWAY, "the daemon has all the clients that it can take");
    else
        hex_connection_proceed(connection);
}
