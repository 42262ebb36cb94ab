/* Loads changed files on another thread while the world ticks, and applies them between two ticks. */
#include "daemon/reloader.h"

#include "base/clock.h"
#include "daemon/feed/followers.h"
#include "daemon/parts.h"
#include "daemon/peer.h"
#include "daemon/rpc/reader.h"
#include "daemon/status.h"

/* In seconds from a reload's start. Until the first, a load waits for files that changed while it was made, so that
 * they swap together. Until the second, it waits for a file that a linker is still writing. Until the third, a new
 * change ends a trial that hangs. */
static const double GATHERING = 1, WRITING = 0.25, CANCELLING = 10;

static void load_files(uv_work_t *work) {
    hex_reloader *reloader = work->data;
    reloader->made = hex_scene_load_create(&reloader->request);
}

static void on_loaded(uv_work_t *work, int status);

static void begin_load(hex_daemon *daemon) {
    hex_reloader *reloader = &daemon->reloader;
    if (!reloader->held) reloader->since = hex_seconds();
    reloader->busy = true;
    reloader->again = false;
    reloader->cancelled = false;
    reloader->begun++;
    reloader->request = hex_scene_request(daemon->scene);
    reloader->request.cancelled = &reloader->cancelled;
    if (reloader->held) reloader->request.earlier = reloader->held;
    reloader->work.data = reloader;
    uv_timer_stop(&reloader->timer);
    uv_queue_work(&daemon->loop, &reloader->work, load_files, on_loaded);
}

static void reload(hex_daemon *daemon) {
    hex_reloader *reloader = &daemon->reloader;
    if (!reloader->busy) {
        begin_load(daemon);
        return;
    }
    reloader->again = true;
    if (hex_seconds() - reloader->since < CANCELLING) reloader->cancelled = true;
}

static void on_files_changed(void *context) { reload(context); }
static void on_wait_over(uv_timer_t *timer) { reload(timer->loop->data); }

void hex_reloader_reload_for(hex_connection *connection, const char *id) {
    hex_peer_of(connection)->awaited_load = hex_daemon_of(connection)->reloader.begun + 1;
    hex_connection_hold(connection, id);
    reload(hex_daemon_of(connection));
}

static void answer_reloads(hex_daemon *daemon) {
    const uint64_t applied = daemon->reloader.begun;
    FOR_CONNECTIONS (connection, &daemon->server) {
        hex_peer *peer = hex_peer_of(connection);
        if (!peer->awaited_load || peer->awaited_load > applied) continue;
        peer->awaited_load = 0;
        hex_connection_answer_late(connection, hex_status_json(daemon));
        hex_connection_proceed(connection);
    }
}

static void watch_sources(hex_daemon *daemon) {
    hex_error error;
    if (!hex_watcher_watch(daemon->reloader.watcher, &daemon->scene->loaded->sources, &error))
        hex_daemon_announce(daemon, HEX_WARNING, error.text);
}

static void apply(hex_daemon *daemon, hex_scene_load *loaded) {
    const double start = hex_seconds();
    hex_session_apply(&daemon->session, &(hex_input){HEX_RELOAD_INPUT, .loaded = loaded}, &(hex_error){""});
    watch_sources(daemon);
    hex_scheduler_wake(daemon);
    daemon->reloader.held_for = hex_seconds() - start;
    answer_reloads(daemon);
}

static void on_loaded(uv_work_t *work, int status) {
    (void)status;
    hex_daemon *daemon = work->loop->data;
    hex_reloader *reloader = &daemon->reloader;
    hex_scene_load *loaded = reloader->made;
    hex_scene_load_destroy(reloader->held);
    reloader->held = loaded;
    reloader->busy = false;
    if (daemon->quitting) return;

    const double age = hex_seconds() - reloader->since;
    const bool stale = reloader->again || hex_watcher_is_settling(reloader->watcher);
    if (loaded->unfinished && age < WRITING && !stale) {
        uv_timer_start(&reloader->timer, on_wait_over, (uint64_t)((WRITING - age) * 1000), 0);
    } else if (!loaded->cut_short && !(stale && age < GATHERING)) {
        reloader->held = NULL;
        apply(daemon, loaded);
    }
    if (reloader->again && !reloader->busy && !daemon->quitting) begin_load(daemon);
}

void hex_reloader_start(hex_daemon *daemon) {
    uv_timer_init(&daemon->loop, &daemon->reloader.timer);
    daemon->reloader.watcher = hex_watcher_create(&daemon->loop, on_files_changed, daemon);
    watch_sources(daemon);
}

void hex_reloader_stop(hex_daemon *daemon) {
    daemon->reloader.cancelled = true;
    hex_watcher_destroy(daemon->reloader.watcher);
}
