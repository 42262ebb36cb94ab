/* Splits what clients send into JSON-RPC calls, and shares time out among them. docs/protocol.md states the limits. */
#include "base/clock.h"
#include "daemon/parts.h"
#include "wire/client.h"
#include "wire/socket.h"

enum {
    READ_STEP = 1 << 16,
    MOST_DEPTH = 64,
    MOST_VALUES = 1 << 14, /* parsed, each takes a hundred times the room of its text */
    MOST_HELD = 64 << 20   /* in all inboxes together */
};

/* The bounds of a ration, in seconds, and its share of the time since the last. */
static const double LEAST_RATION = 0.002, MOST_RATION = 0.02, SHARE = 0.125;
/* The seconds after which a connection with more calls goes to the back. */
static const double HELPING = 0.0005;

static bool check_bulk(const char *line, size_t size, hex_error *error) {
    int depth = 0, values = 1;
    bool quoted = false;
    for (size_t at = 0; at < size; at++) {
        const char letter = line[at];
        if (letter == '"') quoted = !quoted;
        if (quoted) {
            at += letter == '\\';
            continue;
        }
        const bool opens = letter == '[' || letter == '{';
        depth += opens - (letter == ']' || letter == '}');
        values += opens || letter == ',';
        if (depth > MOST_DEPTH) return hex_fail(error, "at byte %zu: a line may nest at most %d deep", at, MOST_DEPTH);
        if (values > MOST_VALUES)
            return hex_fail(error, "at byte %zu: a line may have at most %d values", at, MOST_VALUES);
    }
    return true;
}

static json_t *parse(const char *line, size_t size, hex_error *error) {
    json_error_t problem;
    if (!check_bulk(line, size, error)) return NULL;
    /* Jansson would overlook one after a number. */
    const char *zero = memchr(line, 0, size);
    json_t *request = zero ? NULL : json_loadb(line, size, JSON_DECODE_ANY, &problem);
    if (!request)
        hex_error_set(error, "not JSON, at byte %td: %s", zero ? zero - line : problem.position,
                      zero ? "a NUL" : problem.text);
    return request;
}

static void take_line(hex_connection *connection, const char *line, size_t size) {
    hex_error error;
    json_t *request = parse(line, size, &error), *id = json_object_get(request, "id");
    const char *method = json_string_value(json_object_get(request, "method"));
    bool sound_id = !id || json_is_string(id) || json_is_number(id) || json_is_null(id);
    if (!request) {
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

/* If too much is held, turns away the connection that has the most, which is more than any one read has added. */
static void shed_input(hex_daemon *daemon, hex_connection *most) {
    size_t held = 0;
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next) {
        if (connection->leaving) continue;
        held += connection->inbox.count;
        if (connection->inbox.count > most->inbox.count) most = connection;
    }
    if (held <= MOST_HELD) return;
    hex_connection_dismiss(most, HEX_RPC_TURNED_AWAY, "all clients' unfinished lines may have at most 64 MiB together");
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
    shed_input(connection->daemon, connection);
    hex_connection_proceed(connection);
}

static bool must_wait(const hex_connection *connection) {
    return connection->leaving || connection->due > 0 || connection->stepping || connection->awaited_fetch ||
           connection->unsaved_result || connection->daemon->quitting || hex_connection_is_stalled(connection);
}

static hex_connection *first_due(const hex_daemon *daemon, bool piled) {
    hex_connection *first = NULL;
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
        if (connection->due > 0 && connection->piled == piled && (!first || connection->due < first->due))
            first = connection;
    return first;
}

static bool serve_next(const hex_daemon *daemon, bool piled) {
    hex_connection *next = first_due(daemon, piled);
    if (!next) return false;
    next->due = 0;
    hex_connection_proceed(next);
    return true;
}

static void on_turn(uv_idle_t *server) {
    hex_daemon *daemon = server->loop->data;
    hex_ration *ration = &daemon->ration;
    const double passed = hex_seconds() - ration->given_at;
    ration->left = HEX_CLAMP(passed * SHARE, LEAST_RATION, MOST_RATION);
    uv_idle_stop(server);
    bool any_piled = false;
    while (ration->left > 0)
        if (!serve_next(daemon, false) && !(any_piled = serve_next(daemon, true))) break;
    if (!any_piled && ration->left <= 0) { /* or a crowd of single calls could starve them */
        ration->left = HELPING;
        serve_next(daemon, true);
    }
    if (first_due(daemon, false) || first_due(daemon, true)) uv_idle_start(server, on_turn);
    ration->given_at = hex_seconds();
}

/* Gives back the room that a long line took. */
static void drop_taken(hex_bytes *inbox, size_t taken) {
    hex_bytes_drop(inbox, taken);
    if (!taken || inbox->capacity <= 2 * (inbox->count + READ_STEP)) return;
    const hex_bytes kept = {hex_copy(inbox->items, inbox->count), inbox->count, inbox->count};
    free(inbox->items);
    *inbox = kept;
}

/* False if a line is past the limit. */
static bool take_lines(hex_connection *connection) {
    hex_bytes *inbox = &connection->inbox;
    hex_ration *ration = &connection->daemon->ration;
    const double least_left = HEX_MAX(ration->left - HELPING, 0);
    size_t taken = 0, size = 0;
    while (taken < inbox->count && !must_wait(connection)) {
        const char *line = (const char *)inbox->items + taken;
        const char *end = memchr(line + connection->searched, '\n', inbox->count - taken - connection->searched);
        size = connection->searched = end ? (size_t)(end - line) : inbox->count - taken;
        if (!end || size > HEX_MAX_REQUEST_BYTES) break;
        const double start = hex_seconds();
        if (ration->left <= least_left) {
            connection->due = start;
            connection->piled = taken > 0;
            uv_idle_start(&ration->server, on_turn);
            break;
        }
        if (strspn(line, " \t\r") < size) take_line(connection, line, size);
        ration->left -= hex_seconds() - start;
        taken += size + 1;
        connection->searched = 0;
    }
    drop_taken(inbox, taken);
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
