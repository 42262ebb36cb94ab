/* Starts the daemon, joins its parts to the socket, and frees them. */
#include "daemon/daemon.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/crash_record.h"
#include "daemon/feed/followers.h"
#include "daemon/methods/dispatch.h"
#include "daemon/parts.h"
#include "daemon/peer.h"
#include "daemon/rpc/server.h"
#include "daemon/shutdown.h"
#include "wire/socket.h"

static void *on_open(hex_connection *connection) {
    (void)connection;
    return hex_new(1, sizeof(hex_peer));
}

static void on_drain(hex_connection *connection) { hex_feed_publish(hex_daemon_of(connection)); }

static void on_close(hex_connection *connection) {
    hex_peer *peer = hex_peer_of(connection);
    if (peer->sight_count) hex_scheduler_refocus(hex_daemon_of(connection));
    hex_subscriber_destroy(peer->subscriber);
    json_decref(peer->unsaved_result);
    free(peer);
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

static ino_t inode_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

static void run_loop(hex_daemon *daemon, int listener, const char *socket_path) {
    const hex_rpc_handlers handlers = {
        .on_open = on_open, .on_call = hex_dispatch, .on_drain = on_drain, .on_close = on_close};
    hex_daemon_quit_on_signals(daemon);
    hex_rpc_server_start(&daemon->server, &daemon->loop, listener, handlers, daemon);
    if (hex_own_crash_record) hex_own_crash_record->serving = true;
    hex_reloader_start(daemon);
    hex_scheduler_wake(daemon);
    fprintf(stderr, "hexworld: serving %s on %s\n", daemon->scene->options.path, socket_path);

    if (daemon->saving.path)
        fprintf(stderr, "hexworld: keeping the world in %s, now at tick %" PRIu64 "; %s starts it afresh\n",
                daemon->saving.path, daemon->scene->world->tick,
                hex_own_crash_record ? "Ctrl+R in the window" : "`hexworld ctl reset`");
    ino_t own_socket = inode_of(socket_path);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    if (inode_of(socket_path) == own_socket) unlink(socket_path); /* another daemon may have taken the path over */

    hex_rpc_server_stop(&daemon->server);
    hex_reloader_stop(daemon);
}

bool hex_serve(const hex_daemon_options *options, hex_error *error) {
    hex_daemon daemon = {0};
    hex_scene_options scene = options->scene;
    scene.report = hex_daemon_announce;
    scene.context = &daemon;
    scene.policy.falls_back = true;
    signal(SIGPIPE, SIG_IGN);
    int failure = uv_loop_init(&daemon.loop);
    if (failure) return hex_fail(error, "cannot start the event loop: %s", uv_strerror(failure));

    daemon.loop.data = &daemon;
    hex_scheduler_init(&daemon.scheduler, &daemon.loop, options->paused);
    daemon.scene = hex_scene_prepare(&scene, NULL, error);
    daemon.session = (hex_session){.scene = daemon.scene, .history = &daemon.history};
    /* The socket comes first, so that a second daemon on it touches no file. */
    const int listener = daemon.scene ? hex_socket_listen(options->socket_path, error) : -1;
    bool done = listener >= 0 && hex_saving_start(&daemon, options->world, error);
    if (done) {
        run_loop(&daemon, listener, options->socket_path);
    } else if (listener >= 0) {
        unlink(options->socket_path);
        close(listener);
    }
    if (daemon.saving.error) done = hex_fail(error, "%s", daemon.saving.error);
    uv_walk(&daemon.loop, close_handle, NULL);
    uv_run(&daemon.loop, UV_RUN_DEFAULT);
    hex_scene_load_destroy(daemon.reloader.held);
    free(daemon.saving.error);
    uv_loop_close(&daemon.loop);
    hex_feed_finish(&daemon.feed);
    for (size_t i = 0; i < HEX_COUNT(daemon.senses); i++) hex_senses_destroy(daemon.senses[i].senses);
    hex_history_finish(&daemon.history);
    hex_clipboard_finish(&daemon.clipboard);
    free(daemon.glaze.pours.items);
    hex_scene_destroy(daemon.scene);
    return done;
}
