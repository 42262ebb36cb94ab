/* Sends and receives lines of JSON. */
#include "wire/client.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "wire/socket.h"

enum { LONGEST_MESSAGE = 4 << 20, READ_STEP = 1 << 16 };

void hex_client_finish(hex_client *client) {
    if (client->file >= 0) close(client->file);
    free(client->inbox.items);
    *client = (hex_client){.file = -1};
}

static bool hang_up(hex_client *client, hex_error *error) {
    client->hung_up = true;
    return hex_fail(error, "the daemon closed the connection");
}

bool hex_client_send(hex_client *client, int id, const char *method, json_t *params, hex_error *error) {
    json_t *request = json_pack("{s:s, s:s, s:o*}", "jsonrpc", "2.0", "method", method, "params", params);
    if (!request) return hex_fail(error, "the method's name is not UTF-8");
    if (id) json_object_set_new(request, "id", json_integer(id));
    char *json = json_dumps(request, JSON_COMPACT | JSON_REAL_PRECISION(HEX_REAL_DIGITS)),
         *line = hex_format("%s\n", json);
    const char *rest = line;
    while (*rest) {
        ssize_t sent = send(client->file, rest, strlen(rest), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) break;
        rest += HEX_MAX(sent, 0);
    }
    bool done = !*rest || hang_up(client, error);
    free(line);
    free(json);
    json_decref(request);
    return done;
}

bool hex_client_await(hex_client *client, size_t size, hex_error *error) {
    while (client->inbox.count < size) {
        const size_t room = HEX_MAX(size - client->inbox.count, READ_STEP);
        ssize_t got = read(client->file, HEX_RESERVE(client->inbox, room) + client->inbox.count, room);
        if (got == 0 || (got < 0 && errno != EINTR)) return hang_up(client, error);
        client->inbox.count += (size_t)HEX_MAX(got, 0);
    }
    return true;
}

json_t *hex_client_receive(hex_client *client, hex_error *error) {
    const unsigned char *end = NULL;
    for (size_t searched = 0; !end && searched < LONGEST_MESSAGE; searched = client->inbox.count) {
        if (!hex_client_await(client, searched + 1, error)) return NULL;
        end = memchr(client->inbox.items + searched, '\n', client->inbox.count - searched);
    }
    if (!end) {
        hex_error_set(error, "a line is longer than %d MiB; is this a hexworld daemon's socket?",
                      LONGEST_MESSAGE >> 20);
        return NULL;
    }
    size_t size = (size_t)(end - client->inbox.items) + 1;
    json_t *message = json_loadb((const char *)client->inbox.items, size, 0, NULL);
    hex_bytes_drop(&client->inbox, size);
    if (json_is_object(message)) return message;
    json_decref(message);
    hex_error_set(error, "the answer is not JSON-RPC; is this a hexworld daemon's socket?");
    return NULL;
}

json_t *hex_client_call(hex_client *client, const char *method, json_t *params, int *code, hex_error *error) {
    /* A daemon that turns a client away says why, and may close before the call is sent. */
    if (!hex_client_send(client, 1, method, params, error) && !client->hung_up) return NULL;
    client->hung_up = false;
    json_t *message = NULL;
    do {
        json_decref(message);
        message = hex_client_receive(client, error);
    } while (json_object_get(message, "method"));
    if (!message) return NULL;

    json_t *result = json_incref(json_object_get(message, "result"));
    const char *cause = "the answer has no result; is this a hexworld daemon's socket?";
    if (!result) {
        json_unpack(message, "{s:{s:i, s:s}}", "error", "code", code, "message", &cause);
        hex_error_set(error, "%s", cause);
    }
    json_decref(message);
    return result;
}
