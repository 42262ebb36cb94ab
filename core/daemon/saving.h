/* When the daemon saves, and the calls that wait for the disk. */
#ifndef HEX_DAEMON_SAVING_H
#define HEX_DAEMON_SAVING_H

#include "daemon/daemon.h"
#include "daemon/rpc/connection.h"
#include "session/keeper.h"

typedef struct hex_saving {
    const char *path;   /* or null */
    hex_keeper *keeper; /* null once the daemon is quitting */
    uv_timer_t timer;
    uv_async_t written;
    char *error;         /* why it cannot save, or null */
    uint64_t saved_tick; /* as the followers know it */
    bool warned;
} hex_saving;

/* Gives the scene its world. */
bool hex_saving_start(hex_daemon *daemon, const char *path, hex_error *error);
/* Saves, and lets go of the file. A failure is left in `error`. */
void hex_saving_stop(hex_daemon *daemon);
/* Call after ticks, and after any input. */
void hex_saving_update(hex_daemon *daemon);
/* hex_connection_answer, once all that has been journalled is durable. A notification holds up the connection's later
 * calls only if many jobs wait for the disk; sooner if it `is_large`, and so can be a copy of the world. */
void hex_saving_answer(hex_connection *connection, const char *id, json_t *result, bool is_large);

#endif
