/* The daemon's parts, put together. Private to core/daemon. All of it lives on the event loop's thread.
 *
 * Calls run one way: daemon.c, methods/, shutdown, reloader, status, scheduler, saving and kernel_builder, feed/, rpc/.
 */
#ifndef HEX_DAEMON_PARTS_H
#define HEX_DAEMON_PARTS_H

#include "daemon/clipboard.h"
#include "daemon/feed/feed.h"
#include "daemon/feed/glaze_log.h"
#include "daemon/kernel_builder.h"
#include "daemon/reloader.h"
#include "daemon/rpc/connection.h"
#include "daemon/saving.h"
#include "daemon/scheduler.h"
#include "session/session.h"

typedef struct hex_kept_senses {
    hex_sensing sensing;
    hex_senses *senses; /* owned; or null */
} hex_kept_senses;

struct hex_daemon {
    uv_loop_t loop;
    uv_signal_t signals[3];
    hex_rpc_server server;
    hex_feed feed;
    hex_glaze_log glaze;
    hex_saving saving;
    hex_kernel_builder kernel_builder;
    hex_scheduler scheduler;
    hex_reloader reloader;
    bool quitting;

    hex_scene *scene;
    hex_session session; /* the one way to change it */
    hex_history history;
    hex_clipboard clipboard;
    hex_kept_senses senses[3];
};

static inline hex_daemon *hex_daemon_of(const hex_connection *connection) { return connection->server->context; }

/* The first error that still stands, or null. */
static inline const char *hex_daemon_problem(const hex_daemon *daemon) {
    return daemon->saving.error ? daemon->saving.error : hex_scene_problem(daemon->scene);
}

#endif
