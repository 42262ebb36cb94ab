/* Keeps the newest of what the remote brings. */
#include "client/daemon_model.h"

#include <stdarg.h>

#include "base/clock.h"
#include "base/parse.h"

enum { MOST_NOTES = 5, MOST_LOG_LINES = 40 };

const char *hex_text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double hex_number_of(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

uint32_t hex_ink_of(const json_t *object) {
    uint32_t color = 0;
    hex_error unused;
    return hex_parse_color(hex_text_of(object, "color"), &color, &unused) ? color << 8 | 255 : 0x808080ff;
}

const json_t *hex_desk_find(const hex_desk *desk, const char *list, const char *name) {
    const json_t *items = json_object_get(desk->state, list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (hex_same_name(hex_text_of(json_array_get(items, i), "name"), name)) return json_array_get(items, i);
    return NULL;
}

bool hex_desk_init(hex_desk *desk, const char *socket_path, void (*wake)(void), hex_error *error) {
    *desk = (hex_desk){.wishes = json_object()}; /* which seeds Jansson's hash before the thread starts */
    desk->remote = hex_remote_create(socket_path, wake);
    return desk->remote || hex_fail(error, "cannot start a thread");
}

void hex_desk_finish(hex_desk *desk) {
    hex_remote_destroy(desk->remote);
    json_decref(desk->state);
    json_decref(desk->wishes);
    json_decref(desk->cell);
    json_decref(desk->sensed);
    free(desk->notes.items);
    free(desk->log.items);
}

static void remove_note(hex_notes *notes, size_t index) {
    memmove(notes->items + index, notes->items + index + 1, (--notes->count - index) * sizeof(hex_note));
}

void hex_desk_note(hex_desk *desk, hex_tone tone, const char *format, ...) {
    hex_note note = {.tone = tone};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.text, sizeof note.text, format, arguments);
    va_end(arguments);
    const bool is_bad = tone == HEX_WARNING_TONE || tone == HEX_ERROR_TONE;
    note.until = hex_seconds() + (is_bad ? 7 : 3) + (double)strlen(note.text) / 40;

    /* A rule that logs a lot must not push the news off the screen. */
    hex_notes *notes = tone == HEX_LOG_TONE ? &desk->log : &desk->notes;
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i].text, note.text) == 0) remove_note(notes, i);
    if (notes->count == (tone == HEX_LOG_TONE ? MOST_LOG_LINES : MOST_NOTES)) remove_note(notes, 0);
    *HEX_PUSH(*notes) = note;
}

static void take_notice(hex_desk *desk, const json_t *notice) {
    static const char *const severities[] = {"news", "warning", "error", "log"};
    hex_tone tone = HEX_NEWS_TONE;
    for (size_t i = 0; i < HEX_COUNT(severities); i++)
        if (strcmp(hex_text_of(notice, "severity"), severities[i]) == 0) tone = (hex_tone)i;
    if (hex_text_of(notice, "text")[0]) hex_desk_note(desk, tone, "%s", hex_text_of(notice, "text"));
}

/* An error that stands has a place of its own, and must not linger once it is mended. */
static void forget_error(hex_desk *desk, const char *problem) {
    for (size_t i = desk->notes.count; problem[0] && i-- > 0;) {
        const hex_note *note = &desk->notes.items[i];
        if (note->tone == HEX_ERROR_TONE && (strstr(note->text, problem) || strstr(problem, note->text)))
            remove_note(&desk->notes, i);
    }
}

static void keep(json_t **place, json_t *value) {
    json_decref(*place);
    *place = json_incref(value);
}

/* These calls may change nothing that can be seen. */
static void confirm(hex_desk *desk, const json_t *results) {
    const json_t *saved = json_object_get(results, "save"), *made = json_object_get(results, "checkpoint"),
                 *rewound = json_object_get(results, "rewind");
    if (saved) hex_desk_note(desk, HEX_NEWS_TONE, "Saved the world at tick %.0f", hex_number_of(saved, "tick"));
    if (made) hex_desk_note(desk, HEX_NEWS_TONE, "Made checkpoint %s; F6 rewinds to it", hex_text_of(made, "name"));
    if (rewound) hex_desk_note(desk, HEX_NEWS_TONE, "Rewound to tick %.0f", hex_number_of(rewound, "tick"));
}

void hex_desk_take_mail(hex_desk *desk) {
    const hex_mail mail = hex_remote_take_mail(desk->remote);
    json_t *state = json_object_get(mail.results, "state"), *cell = json_object_get(mail.results, "cell");
    desk->connected = mail.connected;
    desk->settled = mail.settled;
    for (size_t i = 0; i < json_array_size(mail.notices); i++) take_notice(desk, json_array_get(mail.notices, i));
    confirm(desk, mail.results);
    if (cell) keep(&desk->cell, cell);
    if (json_object_get(mail.results, "sense")) keep(&desk->sensed, json_object_get(mail.results, "sense"));
    if (state) {
        keep(&desk->state, state);
        desk->tick = (uint64_t)json_integer_value(json_object_get(state, "tick"));
        hex_desk_refresh_pick(desk);
    }
    forget_error(desk, hex_text_of(desk->state, "problem"));
    if (!mail.connected) keep(&desk->state, NULL), keep(&desk->cell, NULL);
    if (mail.settled) json_object_clear(desk->wishes);
    json_decref(mail.results);
    json_decref(mail.notices);
}

void hex_desk_call(hex_desk *desk, const char *topic, const char *method, json_t *params) {
    desk->settled = false;
    if (hex_remote_call(desk->remote, topic, method, params)) return;
    hex_desk_note(desk, HEX_WARNING_TONE,
                  desk->connected ? "The daemon is not keeping up, so some edits were dropped."
                                  : "There is no daemon to do that.");
}

/* The state is asked for after the call, so that it has come by the time that the wish is forgotten. */
static void wish(hex_desk *desk, const char *key, json_t *value) {
    if (value && desk->connected)
        json_object_set(desk->wishes, key, value);
    else
        json_object_del(desk->wishes, key);
    hex_remote_call(desk->remote, "state", "state", NULL);
}

void hex_desk_set(hex_desk *desk, const char *key, json_t *value) {
    if (value)
        hex_desk_call(desk, key, "set", json_pack("{s:o}", key, json_copy(value)));
    else
        hex_desk_call(desk, NULL, "unset", json_pack("{s:s}", "key", key));
    wish(desk, key, value);
    json_decref(value);
}

const json_t *hex_desk_value(const hex_desk *desk, const char *key, const json_t *known) {
    const json_t *wished = json_object_get(desk->wishes, key);
    return wished ? wished : known;
}

bool hex_desk_is_paused(const hex_desk *desk) {
    return json_is_true(hex_desk_value(desk, "paused", json_object_get(desk->state, "paused")));
}

bool hex_desk_is_ticking(const hex_desk *desk) {
    return desk->state && !hex_desk_is_paused(desk) && !json_is_true(json_object_get(desk->state, "resting"));
}

double hex_desk_rate(const hex_desk *desk) {
    return json_number_value(hex_desk_value(desk, "daemon.rate", json_object_get(desk->state, "rate")));
}

void hex_desk_pause(hex_desk *desk, bool paused) {
    hex_desk_call(desk, NULL, paused ? "pause" : "resume", NULL);
    wish(desk, "paused", json_boolean(paused));
}

void hex_desk_step(hex_desk *desk, int ticks) {
    hex_desk_call(desk, NULL, "step", json_pack("{s:i}", "ticks", ticks));
    wish(desk, "paused", json_true());
}

void hex_desk_refresh_pick(hex_desk *desk) {
    const hex_point at = desk->pick;
    if (desk->has_pick) hex_remote_call(desk->remote, "cell", "cell", json_pack("{s:[iii]}", "at", at.x, at.y, at.z));
}
