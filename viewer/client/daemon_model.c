/* Keeps the newest of what the RPC client brings. */
#include "client/daemon_model.h"

#include <stdarg.h>

#include "base/clock.h"
#include "base/parse.h"

enum { MOST_TOASTS = 5, MOST_LOG_LINES = 40 };

const char *hex_member_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double hex_member_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

uint32_t hex_member_color(const json_t *object) {
    uint32_t color = 0;
    hex_error unused;
    return hex_parse_color(hex_member_text(object, "color"), &color, &unused) ? color << 8 | 255 : 0x808080ff;
}

const json_t *hex_daemon_model_find(const hex_daemon_model *daemon, const char *list, const char *name) {
    const json_t *items = json_object_get(daemon->state, list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (hex_same_name(hex_member_text(json_array_get(items, i), "name"), name)) return json_array_get(items, i);
    return NULL;
}

bool hex_daemon_model_init(hex_daemon_model *daemon, const char *socket_path, void (*wake)(void), hex_error *error) {
    *daemon = (hex_daemon_model){.pending = json_object()}; /* which seeds Jansson's hash before the thread starts */
    daemon->rpc = hex_rpc_client_create(socket_path, wake);
    return daemon->rpc || hex_fail(error, "cannot start a thread");
}

void hex_daemon_model_finish(hex_daemon_model *daemon) {
    hex_rpc_client_destroy(daemon->rpc);
    json_decref(daemon->state);
    json_decref(daemon->pending);
    json_decref(daemon->choices);
    json_decref(daemon->cell);
    json_decref(daemon->sensed);
    json_decref(daemon->answers);
    free(daemon->toasts.items);
    free(daemon->log.items);
}

static void remove_toast(hex_toasts *toasts, size_t index) {
    memmove(toasts->items + index, toasts->items + index + 1, (--toasts->count - index) * sizeof(hex_toast));
}

void hex_daemon_model_toast(hex_daemon_model *daemon, hex_toast_level level, const char *format, ...) {
    hex_toast toast = {.level = level};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(toast.text, sizeof toast.text, format, arguments);
    va_end(arguments);
    const bool is_bad = level == HEX_WARNING_TOAST || level == HEX_ERROR_TOAST;
    toast.until = hex_seconds() + (is_bad ? 7 : 3) + (double)strlen(toast.text) / 40;

    /* Log lines have a list of their own, so that a rule that logs a lot does not push other toasts off the screen. */
    hex_toasts *toasts = level == HEX_LOG_TOAST ? &daemon->log : &daemon->toasts;
    for (size_t i = 0; i < toasts->count; i++)
        if (strcmp(toasts->items[i].text, toast.text) == 0) remove_toast(toasts, i);
    if (toasts->count == (level == HEX_LOG_TOAST ? MOST_LOG_LINES : MOST_TOASTS)) remove_toast(toasts, 0);
    *HEX_PUSH(*toasts) = toast;
}

static void take_notice(hex_daemon_model *daemon, const json_t *notice) {
    static const char *const severities[] = {"news", "warning", "error", "log"};
    hex_toast_level level = HEX_INFO_TOAST;
    for (size_t i = 0; i < HEX_COUNT(severities); i++)
        if (strcmp(hex_member_text(notice, "severity"), severities[i]) == 0) level = (hex_toast_level)i;
    if (hex_member_text(notice, "text")[0])
        hex_daemon_model_toast(daemon, level, "%s", hex_member_text(notice, "text"));
}

/* A standing error is shown in a banner. Its toast is removed, or it would linger after the error is mended. */
static void forget_error(hex_daemon_model *daemon, const char *problem) {
    for (size_t i = daemon->toasts.count; problem[0] && i-- > 0;) {
        const hex_toast *toast = &daemon->toasts.items[i];
        if (toast->level == HEX_ERROR_TOAST && (strstr(toast->text, problem) || strstr(problem, toast->text)))
            remove_toast(&daemon->toasts, i);
    }
}

static void keep(json_t **place, json_t *value) {
    json_decref(*place);
    *place = json_incref(value);
}

/* These calls may change nothing that can be seen, so a toast confirms them. */
static void confirm(hex_daemon_model *daemon, const json_t *results) {
    const json_t *saved = json_object_get(results, "save"), *update = json_object_get(results, "checkpoint"),
                 *rewound = json_object_get(results, "rewind");
    if (saved)
        hex_daemon_model_toast(daemon, HEX_INFO_TOAST, "Saved the world at tick %.0f",
                               hex_member_number(saved, "tick"));
    if (update)
        hex_daemon_model_toast(daemon, HEX_INFO_TOAST, "Made checkpoint %s; F6 rewinds to it",
                               hex_member_text(update, "name"));
    if (json_object_get(results, "pack"))
        hex_daemon_model_toast(daemon, HEX_INFO_TOAST, "Packed the world into %s",
                               hex_member_text(json_object_get(results, "pack"), "file"));
    if (json_object_get(results, "write_config"))
        hex_daemon_model_toast(daemon, HEX_INFO_TOAST, "Wrote the values to the config");
    if (rewound)
        hex_daemon_model_toast(daemon, HEX_INFO_TOAST, "Rewound to tick %.0f", hex_member_number(rewound, "tick"));
}

void hex_daemon_model_take_replies(hex_daemon_model *daemon) {
    const hex_rpc_replies replies = hex_rpc_client_take_replies(daemon->rpc);
    json_t *state = json_object_get(replies.results, "state"), *cell = json_object_get(replies.results, "cell");
    daemon->connected = replies.connected;
    daemon->settled = replies.settled;
    for (size_t i = 0; i < json_array_size(replies.notices); i++)
        take_notice(daemon, json_array_get(replies.notices, i));
    confirm(daemon, replies.results);
    keep(&daemon->answers, replies.results);
    if (json_object_get(replies.results, "scenes")) keep(&daemon->choices, json_object_get(replies.results, "scenes"));
    if (cell) keep(&daemon->cell, cell);
    if (json_object_get(replies.results, "sense")) keep(&daemon->sensed, json_object_get(replies.results, "sense"));
    if (state) {
        keep(&daemon->state, state);
        daemon->tick = (uint64_t)json_integer_value(json_object_get(state, "tick"));
        hex_daemon_model_refresh_pick(daemon);
    }
    forget_error(daemon, hex_member_text(daemon->state, "problem"));
    if (!replies.connected) keep(&daemon->state, NULL), keep(&daemon->cell, NULL);
    if (replies.settled) json_object_clear(daemon->pending);
    json_decref(replies.results);
    json_decref(replies.notices);
}

void hex_daemon_model_call(hex_daemon_model *daemon, const char *topic, const char *method, json_t *params) {
    daemon->settled = false;
    if (hex_rpc_client_call(daemon->rpc, topic, method, params)) return;
    hex_daemon_model_toast(daemon, HEX_WARNING_TOAST,
                           daemon->connected ? "The daemon is not keeping up, so some edits were dropped."
                                             : "There is no daemon to do that.");
}

/* The state is asked for after the call, so that it has come by the time that the pending value is dropped. */
static void set_pending(hex_daemon_model *daemon, const char *key, json_t *value) {
    if (value && daemon->connected)
        json_object_set(daemon->pending, key, value);
    else
        json_object_del(daemon->pending, key);
    hex_rpc_client_call(daemon->rpc, "state", "state", NULL);
}

void hex_daemon_model_set(hex_daemon_model *daemon, const char *key, json_t *value) {
    if (value)
        hex_daemon_model_call(daemon, key, "set", json_pack("{s:o}", key, json_copy(value)));
    else
        hex_daemon_model_call(daemon, NULL, "unset", json_pack("{s:s}", "key", key));
    set_pending(daemon, key, value);
    json_decref(value);
}

const json_t *hex_daemon_model_value(const hex_daemon_model *daemon, const char *key, const json_t *known) {
    const json_t *requested = json_object_get(daemon->pending, key);
    return requested ? requested : known;
}

bool hex_daemon_model_is_paused(const hex_daemon_model *daemon) {
    return json_is_true(hex_daemon_model_value(daemon, "paused", json_object_get(daemon->state, "paused")));
}

bool hex_daemon_model_is_ticking(const hex_daemon_model *daemon) {
    return daemon->state && !hex_daemon_model_is_paused(daemon) &&
           !json_is_true(json_object_get(daemon->state, "resting"));
}

double hex_daemon_model_rate(const hex_daemon_model *daemon) {
    return json_number_value(hex_daemon_model_value(daemon, "daemon.rate", json_object_get(daemon->state, "rate")));
}

void hex_daemon_model_pause(hex_daemon_model *daemon, bool paused) {
    hex_daemon_model_call(daemon, NULL, paused ? "pause" : "resume", NULL);
    set_pending(daemon, "paused", json_boolean(paused));
}

void hex_daemon_model_step(hex_daemon_model *daemon, int ticks) {
    hex_daemon_model_call(daemon, NULL, "step", json_pack("{s:i}", "ticks", ticks));
    set_pending(daemon, "paused", json_true());
}

void hex_daemon_model_refresh_pick(hex_daemon_model *daemon) {
    const hex_point at = daemon->pick;
    if (daemon->has_pick)
        hex_rpc_client_call(daemon->rpc, "cell", "cell", json_pack("{s:[iii]}", "at", at.x, at.y, at.z));
}
