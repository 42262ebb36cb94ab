/* What the interface knows of the daemon: its state, what was asked of it, and what it has said. */
#ifndef HEX_VIEWER_CLIENT_DAEMON_MODEL_H
#define HEX_VIEWER_CLIENT_DAEMON_MODEL_H

#include <hexworld/plugin.h>

#include "base/error.h"
#include "base/memory.h"
#include "client/rpc_client.h"

typedef enum hex_tone { HEX_NEWS_TONE, HEX_WARNING_TONE, HEX_ERROR_TONE, HEX_LOG_TONE } hex_tone;

typedef struct hex_note {
    char text[sizeof(hex_error)];
    hex_tone tone;
    double until; /* when it has faded */
} hex_note;

typedef HEX_ARRAY(hex_note) hex_notes; /* the newest last */

typedef struct hex_desk {
    hex_remote *remote;
    bool connected, settled;
    json_t *state;  /* as docs/protocol.md has it, though none of that is relied on; null with no connection */
    json_t *wishes; /* settings that were asked for and not yet answered, which the controls show meanwhile */
    uint64_t tick;
    hex_notes notes, log;

    bool has_pick;
    hex_point pick;
    json_t *cell;   /* the picked cell's fields, or null */
    json_t *sensed; /* the last answer to `sense`, until it is taken */
} hex_desk;

/* Finish it whether or not this succeeds. */
bool hex_desk_init(hex_desk *desk, const char *socket_path, void (*wake)(void), hex_error *error);
void hex_desk_finish(hex_desk *desk);
void hex_desk_take_mail(hex_desk *desk);

/* As hex_remote_call, and says on screen if the call cannot be made. */
void hex_desk_call(hex_desk *desk, const char *topic, const char *method, json_t *params);
/* Sets a key of the config, and takes the value. Null goes back to the file's. */
void hex_desk_set(hex_desk *desk, const char *key, json_t *value);
/* The value that was last asked for, or else `known`. */
const json_t *hex_desk_value(const hex_desk *desk, const char *key, const json_t *known);

bool hex_desk_is_paused(const hex_desk *desk);
/* Neither paused nor at rest. */
bool hex_desk_is_ticking(const hex_desk *desk);
double hex_desk_rate(const hex_desk *desk);
void hex_desk_pause(hex_desk *desk, bool paused);
void hex_desk_step(hex_desk *desk, int ticks);

/* Asks for the picked cell's fields anew, if there is one. */
void hex_desk_refresh_pick(hex_desk *desk);
void hex_desk_note(hex_desk *desk, hex_tone tone, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* A member of an object; "" or 0 if it is missing or of another type. */
const char *hex_text_of(const json_t *object, const char *key);
double hex_number_of(const json_t *object, const char *key);
/* Its `color`, as 0xRRGGBBAA. */
uint32_t hex_ink_of(const json_t *object);
/* The element of the state's `blocks` or `impurities` with this name, or null. */
const json_t *hex_desk_find(const hex_desk *desk, const char *list, const char *name);

#endif
