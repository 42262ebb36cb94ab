/* Reloads the scene when its files change, or a client asks. */
#ifndef HEX_DAEMON_RELOADER_H
#define HEX_DAEMON_RELOADER_H

#include <stdatomic.h>

#include "daemon/daemon.h"
#include "daemon/rpc/connection.h"
#include "daemon/watcher.h"

typedef struct hex_reloader {
    hex_watcher *watcher;
    uv_timer_t timer;
    uv_work_t work;
    bool busy; /* a worker thread has `request` and `made` */
    hex_load_request request;
    hex_scene_load *made;
    hex_scene_load *held; /* made but not applied, for the next load to build on; or null */
    bool again;           /* the files changed while it was busy */
    atomic_bool cancelled;
    uint64_t begun;  /* how many loads */
    double since;    /* when the first load of this reload began */
    double held_for; /* the seconds for which the last reload kept the world from ticking */
} hex_reloader;

void hex_reloader_start(hex_daemon *daemon);
/* The loop must run once more, and then `held` is left to destroy. */
void hex_reloader_stop(hex_daemon *daemon);
/* Answers the call once the files as they are now have been applied. */
void hex_reloader_reload_for(hex_connection *connection, const char *id);

#endif
