/* Fuzzes the protocol. An input is all that one client sends to a real daemon, which runs on another thread and is
 * often reset. The client must get only JSON-RPC, and the daemon must go on answering. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>
#include <uv.h>

#include "base/clock.h"
#include "daemon/daemon.h"
#include "daemon/rpc/numbers.h"
#include "target.h"
#include "wire/client.h"
#include "wire/socket.h"

/* What a daemon keeps but should have freed shows only once it has ended. */
enum { INPUTS_FOR_A_DAEMON = 500, INPUTS_FOR_A_WORLD = 10 };
/* The seconds after which a client leaves, as from a `step` with no end. */
static const double PATIENCE = 0.5;

static hex_daemon_options options;
static char *world;
static pthread_t thread;
static hex_client control;

/* Ctrl-C must end the fuzzer, and not just its daemon. */
/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
__typeof__(uv_signal_start) __wrap_uv_signal_start;
int __wrap_uv_signal_start(uv_signal_t *handle, uv_signal_cb callback, int number) {
    (void)handle, (void)callback, (void)number;
    return 0;
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

static void *serve(void *unused) {
    hex_error error;
    if (!hex_serve(&options, &error)) fuzz_fail(__FILE__, __LINE__, error.text);
    return unused;
}

/* False if the daemon has quit. */
static bool call(const char *method) {
    hex_error error;
    int code = 0;
    json_t *result = hex_client_call(&control, method, NULL, &code, &error);
    if (!result && !control.hung_up) fuzz_fail(__FILE__, __LINE__, error.text);
    json_decref(result);
    return !control.hung_up;
}

static void start_daemon(void) {
    hex_error error;
    FUZZ_REQUIRE(pthread_create(&thread, NULL, serve, NULL) == 0);
    while ((control.file = hex_socket_connect(options.socket_path, &error)) < 0) usleep(500);
    FUZZ_REQUIRE(call("reset")); /* by which all of the world's files are open */
}

static void stop_daemon(void) {
    call("quit");
    pthread_join(thread, NULL);
    hex_client_finish(&control);
    unlink(world);
}

/* The first daemon keeps its world, since that one has the most descriptors. */
void fuzz_start(void) {
    static const char text[] = "[world]\nsize = 40 6 6\n[engine]\nthreads = 1\n[rule.water]\n[rule.sand]\n"
                               "[block.stone]\n[impurity.salt]\n[shape.pool]\nblock = water\nbox = 30 2 2 33 3 3\n";
    world = fuzz_path("fuzz.world");
    options = (hex_daemon_options){
        .scene = {.path = fuzz_write("fuzz.ini", text, sizeof text - 1), .shipped_plugins = fuzz_plugins()},
        .socket_path = fuzz_path("socket"),
        .world = world,
        .paused = true};
    start_daemon();
    FUZZ_REQUIRE(atexit(stop_daemon) == 0);
}

static void add_call(hex_bytes *lines, char *words) {
    const char *method = strsep(&words, ";");
    json_t *params = json_object();
    for (char *value = NULL; (value = strsep(&words, ";"));) {
        const char *key = strsep(&value, "=");
        if (value) json_object_set_new(params, key, json_string(value));
    }
    json_t *request = json_pack("{s:i, s:s, s:o}", "id", 1, "method", method, "params", params);
    char *text = json_dumps(request, 0);
    if (text) hex_bytes_add(lines, text, strlen(text));
    *HEX_PUSH(*lines) = '\n';
    free(text);
    json_decref(request);
}

/* Few mutants of JSON are JSON. So that the methods get their share, a line "!METHOD;KEY=VALUE;..." stands for a call.
 */
static hex_bytes expand(const uint8_t *data, size_t size) {
    hex_bytes lines = {0};
    for (size_t at = 0, length = 0; at < size; at += length) {
        const uint8_t *end = memchr(data + at, '\n', size - at);
        length = end ? (size_t)(end - data) - at + 1 : size - at;
        char *words = end && data[at] == '!' ? hex_format("%.*s", (int)length - 2, (const char *)data + at + 1) : NULL;
        if (words)
            add_call(&lines, words);
        else
            hex_bytes_add(&lines, data + at, length);
        free(words);
    }
    return lines;
}

/* Sends in pieces of a size that the input picks, so that lines are cut at all places. */
static hex_bytes converse(int file, const uint8_t *data, size_t size) {
    enum { STEP = 1 << 16 };
    const size_t piece = size % 4 ? size : size / 7 + 1;
    hex_bytes heard = {0};
    for (const double end = hex_seconds() + PATIENCE; hex_seconds() < end;) {
        const ssize_t sent = size ? send(file, data, HEX_MIN(piece, size), MSG_DONTWAIT | MSG_NOSIGNAL) : 0;
        if (sent > 0) data += sent, size -= (size_t)sent;
        if (!size) shutdown(file, SHUT_WR);
        poll(&(struct pollfd){.fd = file, .events = size ? POLLIN | POLLOUT : POLLIN}, 1, 50);
        const ssize_t got = recv(file, HEX_RESERVE(heard, STEP) + heard.count, STEP, MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) break;
        heard.count += (size_t)HEX_MAX(got, 0);
    }
    return heard;
}

static void require_json_rpc(const hex_bytes *heard) {
    const unsigned char *end = NULL;
    for (size_t at = 0; at < heard->count && (end = memchr(heard->items + at, '\n', heard->count - at));) {
        const size_t size = (size_t)(end - heard->items) - at;
        char *line = hex_format("%.*s", (int)size, (const char *)heard->items + at);
        hex_blank_huge_numbers(line); /* an id may be one */
        json_t *message = strlen(line) == size ? json_loads(line, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
        free(line);
        const json_t *params = json_object_get(message, "params"), *cause = json_object_get(message, "error");
        FUZZ_REQUIRE(json_object_size(message) == 3 && json_object_get(message, "jsonrpc"));
        FUZZ_REQUIRE(params || json_object_get(message, "result") ||
                     json_string_length(json_object_get(cause, "message")));
        at += size + 1 + (size_t)json_number_value(json_object_get(params, "bytes"));
        json_decref(message);
    }
}

void fuzz_one(const uint8_t *data, size_t size) {
    static int inputs;
    hex_error error;
    const int file = hex_socket_connect(options.socket_path, &error);
    hex_bytes lines = expand(data, size), heard = {0};
    if (file >= 0) { /* else a `quit` of the last input's came late */
        heard = converse(file, lines.items, lines.count);
        close(file);
    }
    free(lines.items);
    require_json_rpc(&heard);
    free(heard.items);
    const bool runs = call("pause") && (++inputs % INPUTS_FOR_A_WORLD || (call("unset") && call("reset")));
    if (runs && inputs % INPUTS_FOR_A_DAEMON) return;
    stop_daemon();
    options.world = options.world ? NULL : world;
    start_daemon();
}
