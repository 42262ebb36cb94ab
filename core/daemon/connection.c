/* One client's connection: splits its input into JSON-RPC calls, and writes the answers. */
#include <poll.h>

#include "daemon/state.h"
#include "wire/client.h"
#include "wire/socket.h"

/* With more than this unread, a client's calls wait, so that it costs bounded memory. */
enum { STALLED_BYTES = 1 << 20, READ_STEP = 1 << 16 };

typedef struct outgoing {
    uv_write_t request;
    hex_bytes bytes;
} outgoing;

static uv_stream_t *stream_of(hex_connection *connection) { return (uv_stream_t *)&connection->pipe; }

bool hex_connection_is_stalled(const hex_connection *connection) {
    return connection->pipe.write_queue_size > STALLED_BYTES;
}

bool hex_connection_is_deserted(const hex_connection *connection) {
    struct pollfd state = {0};
    return uv_fileno((const uv_handle_t *)&connection->pipe, &state.fd) != 0 || poll(&state, 1, 0) > 0;
}

void hex_connection_reap(hex_connection *connection) {
    if (!connection->closed || (connection->feed && connection->feed->packing)) return;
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
    if (!uv_is_closing((uv_handle_t *)&connection->pipe)) uv_close((uv_handle_t *)&connection->pipe, on_closed);
}

static void on_shut_down(uv_shutdown_t *request, int status) {
    (void)status;
    hex_connection_close(request->handle->data);
}

/* Closes once the answers have gone out. */
static void take_leave(hex_connection *connection) {
    connection->leaving = true;
    if (uv_shutdown(&connection->shutdown, stream_of(connection), on_shut_down) != 0) hex_connection_close(connection);
}

static void on_written(uv_write_t *request, int status) {
    hex_connection *connection = request->handle->data;
    outgoing *message = (outgoing *)request;
    free(message->bytes.items);
    free(message);
    if (status != 0) hex_connection_close(connection);
    hex_connection_proceed(connection);
    if ((connection->feed || connection->followed) && !connection->leaving) hex_feed_all(connection->daemon);
}

static int append(const char *text, size_t size, void *bytes) {
    hex_bytes_add(bytes, text, size);
    return 0;
}

static void send_message(hex_connection *connection, json_t *json, const hex_bytes *payload) {
    outgoing *message = hex_new(1, sizeof *message);
    json_dump_callback(json, append, &message->bytes, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(json);
    hex_bytes_add(&message->bytes, "\n", 1);
    if (payload) hex_bytes_add(&message->bytes, payload->items, payload->count);
    uv_buf_t buffer = uv_buf_init((char *)message->bytes.items, (unsigned)message->bytes.count);
    if (!connection->leaving && uv_write(&message->request, stream_of(connection), &buffer, 1, on_written) == 0) return;
    free(message->bytes.items);
    free(message);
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

static void take_line(hex_connection *connection, const char *line, size_t size) {
    json_error_t problem;
    json_t *request = json_loadb(line, size, JSON_DECODE_ANY, &problem), *id = json_object_get(request, "id");
    const char *method = json_string_value(json_object_get(request, "method"));
    bool sound_id = !id || json_is_string(id) || json_is_number(id) || json_is_null(id);
    if (!request) {
        hex_error error;
        hex_error_set(&error, "not JSON, at byte %d: %s", problem.position, problem.text);
        hex_connection_refuse(connection, json_null(), HEX_RPC_NOT_JSON, error.text);
    } else if (!method || !sound_id) {
        hex_connection_refuse(
            connection, id && sound_id ? id : json_null(), HEX_RPC_BAD_REQUEST,
            "a line must be one object, with a \"method\" and an \"id\" that is a string or a number");
    } else {
        hex_dispatch(connection, id, method, json_object_get(request, "params"));
    }
    json_decref(request);
}

static void on_room_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    hex_connection *connection = handle->data;
    *buffer = uv_buf_init((char *)HEX_RESERVE(connection->inbox, READ_STEP) + connection->inbox.count, READ_STEP);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    hex_connection *connection = stream->data;
    if (size < 0) {
        connection->ended = true;
        hex_bytes_add(&connection->inbox, "\n", 1); /* the last line may lack its own */
    }
    connection->inbox.count += (size_t)HEX_MAX(size, 0);
    hex_connection_proceed(connection);
}

static bool must_wait(const hex_connection *connection) {
    return connection->leaving || connection->stepping || connection->awaited_fetch || connection->unsaved_result ||
           connection->daemon->quitting || hex_connection_is_stalled(connection);
}

/* False if a line is past the limit. */
static bool take_lines(hex_connection *connection) {
    hex_bytes *inbox = &connection->inbox;
    size_t taken = 0, size = 0;
    while (taken < inbox->count && !must_wait(connection)) {
        const char *line = (const char *)inbox->items + taken, *end = memchr(line, '\n', inbox->count - taken);
        size = end ? (size_t)(end - line) : inbox->count - taken;
        if (!end || size > HEX_MAX_REQUEST_BYTES) break;
        if (strspn(line, " \t\r") < size) take_line(connection, line, size);
        taken += size + 1;
    }
    hex_bytes_drop(inbox, taken);
    return size <= HEX_MAX_REQUEST_BYTES;
}

void hex_connection_proceed(hex_connection *connection) {
    if (connection->leaving) return;
    bool sound = take_lines(connection), waits = must_wait(connection);
    if (!sound) hex_connection_refuse(connection, json_null(), HEX_RPC_BAD_REQUEST, "a line may have at most 1 MiB");
    if (sound && !waits && !connection->ended) {
        uv_read_start(stream_of(connection), on_room_wanted, on_read);
        return;
    }
    uv_read_stop(stream_of(connection));
    if (!waits) take_leave(connection);
}

void hex_connection_accept(uv_stream_t *listener, int status) {
    if (status != 0) return;
    hex_daemon *daemon = listener->loop->data;
    hex_connection *connection = hex_new(1, sizeof *connection);
    *connection = (hex_connection){.daemon = daemon, .next = daemon->connections};
    daemon->connections = connection;
    uv_pipe_init(&daemon->loop, &connection->pipe, false);
    connection->pipe.data = connection;
    if (uv_accept(listener, stream_of(connection)) != 0) hex_connection_close(connection);
    hex_connection_proceed(connection);
}
