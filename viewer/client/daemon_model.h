/* What the interface knows of the daemon: its state, what was asked of it, and what it has said. */
#ifndef HEX_VIEWER_CLIENT_DAEMON_MODEL_H
#define HEX_VIEWER_CLIENT_DAEMON_MODEL_H

#include <hexworld/plugin.h>

#include "base/error.h"
#include "base/memory.h"
#include "client/rpc_client.h"

typedef enum hex_toast_level { HEX_INFO_TOAST, HEX_WARNING_TOAST, HEX_ERROR_TOAST, HEX_LOG_TOAST } hex_toast_level;

typedef struct hex_toast {
    char text[sizeof(hex_error)];
    hex_toast_level level;
    double until; /* when it has faded */
} hex_toast;

typedef HEX_ARRAY(hex_toast) hex_toasts; /* the newest last */

typedef struct hex_daemon_model {
    hex_rpc_client *rpc;
    bool connected, settled;
    json_t *state;   /* as docs/protocol.md describes it, though any member may be missing; null with no connection */
    json_t *pending; /* settings that were asked for and not yet answered, which the controls show meanwhile */
    json_t *choices; /* the last answer to `scenes`, or null */
    uint64_t tick;
    hex_toasts toasts, log;

    bool has_pick;
    hex_point pick;
    json_t *cell;    /* the picked cell's fields, or null */
    json_t *answers; /* the results that were last taken, by method; or null */
    json_t *sensed;  /* the last answer to `sense`, until it is taken */
} hex_daemon_model;

/* Finish it whether or not this succeeds. */
bool hex_daemon_model_init(hex_daemon_model *daemon, const char *socket_path, void (*wake)(void), hex_error *error);
void hex_daemon_model_finish(hex_daemon_model *daemon);
void hex_daemon_model_take_replies(hex_daemon_model *daemon);

/* As hex_rpc_client_call, and says on screen if the call cannot be made. */
void hex_daemon_model_call(hex_daemon_model *daemon, const char *topic, const char *method, json_t *params);
/* Sets a key of the config, and takes ownership of the value. Null goes back to the file's value. */
void hex_daemon_model_set(hex_daemon_model *daemon, const char *key, json_t *value);
/* The value that was last asked for, or else `known`. */
const json_t *hex_daemon_model_value(const hex_daemon_model *daemon, const char *key, const json_t *known);

bool hex_daemon_model_is_paused(const hex_daemon_model *daemon);
/* Neither paused nor at rest. */
bool hex_daemon_model_is_ticking(const hex_daemon_model *daemon);
double hex_daemon_model_rate(const hex_daemon_model *daemon);
void hex_daemon_model_pause(hex_daemon_model *daemon, bool paused);
void hex_daemon_model_step(hex_daemon_model *daemon, int ticks);

/* Asks for the picked cell's fields anew, if there is one. */
void hex_daemon_model_refresh_pick(hex_daemon_model *daemon);
void hex_daemon_model_toast(hex_daemon_model *daemon, hex_toast_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A member of an object; "" or 0 if it is missing or of another type. */
const char *hex_member_text(const json_t *object, const char *key);
double hex_member_number(const json_t *object, const char *key);
/* Its `color`, as 0xRRGGBBAA. */
uint32_t hex_member_color(const json_t *object);
/* The element of the state's `blocks` or `impurities` with this name, or null. */
const json_t *hex_daemon_model_find(const hex_daemon_model *daemon, const char *list, const char *name);

#endif
