/* Starts and ends the daemon. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/evidence.h"
#include "daemon/report.h"
#include "daemon/parts.h"
#include "wire/socket.h"

/* A client with this much unread misses notices. */
enum { NOTICES_END = 1 << 20 };

void hex_daemon_announce(void *context, hex_severity severity, const char *text) {
    static const char *const severities[] = {
        [HEX_NEWS] = "news", [HEX_WARNING] = "warning", [HEX_FAILURE] = "error", [HEX_LOG] = "log"};
    const hex_daemon *daemon = context;
    hex_print_report(NULL, severity, text);
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
        if ((connection->feed || connection->followed) && connection->unread < NOTICES_END)
            hex_connection_notify(connection, "notice",
                                  json_pack("{s:s, s:s}", "severity", severities[severity], "text", text), NULL);
}

void hex_daemon_quit(hex_daemon *daemon) {
    daemon->quitting = true;
    if (hex_own_evidence) hex_own_evidence->quitting = true;
    hex_mind_kernels(daemon);
    hex_saving_stop(daemon);
    uv_stop(&daemon->loop);
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    hex_daemon_quit(handle->loop->data);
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
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    uv_loop_t *loop = &daemon->loop;

    for (size_t i = 0; i < HEX_COUNT(endings); i++) {
        struct sigaction current;
        sigaction(endings[i], NULL, &current);
        if (endings[i] == SIGHUP && current.sa_handler == SIG_IGN) continue; /* under nohup */
        uv_signal_init(loop, &daemon->signals[i]);
        uv_signal_start(&daemon->signals[i], on_signal, endings[i]);
    }
    uv_timer_init(loop, &daemon->ticker);
    uv_idle_init(loop, &daemon->stepper);
    uv_idle_init(loop, &daemon->chaser);
    uv_idle_init(loop, &daemon->ration.server);
    uv_pipe_init(loop, &daemon->listener, false);
    uv_pipe_open(&daemon->listener, listener);
    uv_listen((uv_stream_t *)&daemon->listener, SOMAXCONN, hex_connection_accept);
    if (hex_own_evidence) hex_own_evidence->serving = true;
    hex_reloader_start(daemon);
    hex_daemon_stir(daemon);
    fprintf(stderr, "hexworld: serving %s on %s\n", daemon->scene->options.path, socket_path);

    if (daemon->saving.path)
        fprintf(stderr, "hexworld: keeping the world in %s, now at tick %" PRIu64 "; %s starts it afresh\n",
                daemon->saving.path, daemon->scene->world->tick,
                hex_own_evidence ? "Ctrl+R in the window" : "`hexworld ctl reset`");
    ino_t own_socket = inode_of(socket_path);
    uv_run(loop, UV_RUN_DEFAULT);
    if (inode_of(socket_path) == own_socket) unlink(socket_path); /* another daemon may have taken the path over */

    for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
        hex_connection_close(connection);
    hex_reloader_stop(daemon);
}

bool hex_serve(const hex_daemon_options *options, hex_error *error) {
    hex_daemon daemon = {.paused = options->paused};
    hex_scene_options scene = options->scene;
    scene.report = hex_daemon_announce;
    scene.context = &daemon;
    scene.policy.falls_back = true;
    signal(SIGPIPE, SIG_IGN);
    int failure = uv_loop_init(&daemon.loop);
    if (failure) return hex_fail(error, "cannot start the event loop: %s", uv_strerror(failure));

    daemon.loop.data = &daemon;
    daemon.scene = hex_scene_prepare(&scene, NULL, error);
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
    hex_fetch_destroy(daemon.reloader.held);
    free(daemon.saving.error);
    uv_loop_close(&daemon.loop);
    hex_feeding_finish(&daemon.feeding);
    for (size_t i = 0; i < HEX_COUNT(daemon.senses); i++) hex_senses_destroy(daemon.senses[i].senses);
    hex_history_finish(&daemon.history);
    free(daemon.pouring.log.items);
    hex_scene_destroy(daemon.scene);
    return done;
}
