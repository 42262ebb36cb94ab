/* Saves on a timer, tells of failures, and answers the calls that wait for the disk. */
#include "daemon/saving.h"

#include "daemon/feed/followers.h"
#include "daemon/parts.h"
#include "daemon/peer.h"
#include "daemon/rpc/reader.h"
#include "wire/client.h"

/* After a failure it tries again at least this often. */
enum { RETRY_MS = 3000 };
enum { MOST_JOBS_AHEAD = 64, MOST_LARGE_JOBS_AHEAD = 8 };

static void on_save_due(uv_timer_t *timer) {
    hex_daemon *daemon = timer->loop->data;
    hex_progress progress;
    if (!daemon->saving.keeper) return;
    hex_keeper_progress(daemon->saving.keeper, &progress);
    if (progress.done == progress.given) hex_keeper_save(daemon->saving.keeper);
    hex_saving_update(daemon);
}

void hex_saving_update(hex_daemon *daemon) {
    hex_saving *saving = &daemon->saving;
    if (!saving->keeper) return;
    const uint64_t interval = (uint64_t)daemon->scene->settings.save_interval * 1000 / HEX_ONE;
    const uint64_t wait = saving->error ? HEX_MIN(interval, RETRY_MS) : interval;
    const bool is_set = uv_is_active((uv_handle_t *)&saving->timer) && uv_timer_get_due_in(&saving->timer) <= wait;
    if (!is_set && hex_keeper_has_unsaved(saving->keeper)) uv_timer_start(&saving->timer, on_save_due, wait, 0);
}

static void report_progress(hex_daemon *daemon, const hex_progress *progress) {
    hex_saving *saving = &daemon->saving;
    saving->saved_tick = progress->saved_tick;
    if (progress->warning.text[0] && !saving->warned) {
        char *text = hex_format("%s; replay will lack that plugin", progress->warning.text);
        hex_daemon_announce(daemon, HEX_WARNING, text);
        free(text);
        saving->warned = true;
    }
    if (!saving->path || progress->broken == (saving->error != NULL)) return;
    free(saving->error);
    saving->error = progress->broken ? hex_format("cannot save %s; the world runs on, and the last save stays whole",
                                                  progress->error.text)
                                     : NULL;
    hex_daemon_announce(daemon, saving->error ? HEX_FAILURE : HEX_NEWS,
                        saving->error ? saving->error : "the world is being saved again");
    daemon->session.changes++;
}

static void answer_waiting(hex_daemon *daemon, const hex_progress *progress) {
    FOR_CONNECTIONS (connection, &daemon->server) {
        hex_peer *peer = hex_peer_of(connection);
        if (!peer->unsaved_result || peer->awaited_job > progress->done) continue;
        json_t *result = peer->unsaved_result;
        peer->unsaved_result = NULL;
        if (peer->awaited_job > progress->durable) {
            hex_error error;
            hex_error_set(&error, "it is in the running world, but not saved: %s", progress->error.text);
            hex_connection_refuse_late(connection, HEX_RPC_NOT_SAVED, error.text);
            json_decref(result);
        } else {
            hex_connection_answer_late(connection, result);
        }
        hex_connection_proceed(connection);
    }
}

static void on_written(uv_async_t *handle) {
    hex_daemon *daemon = handle->loop->data;
    hex_progress progress;
    if (!daemon->saving.keeper) return;
    hex_keeper_progress(daemon->saving.keeper, &progress);
    report_progress(daemon, &progress);
    answer_waiting(daemon, &progress);
    hex_saving_update(daemon);
    hex_feed_publish(daemon);
}

static void wake(void *handle) { uv_async_send(handle); }

bool hex_saving_start(hex_daemon *daemon, const char *path, hex_error *error) {
    hex_saving *saving = &daemon->saving;
    saving->path = path;
    uv_timer_init(&daemon->loop, &saving->timer);
    uv_async_init(&daemon->loop, &saving->written, on_written);
    saving->keeper = hex_keeper_create(&daemon->session, path, wake, &saving->written, error);
    return saving->keeper;
}

void hex_saving_stop(hex_daemon *daemon) {
    hex_saving *saving = &daemon->saving;
    hex_progress progress;
    hex_error error;
    if (!saving->keeper) return;
    hex_keeper_wait(saving->keeper);
    hex_keeper_progress(saving->keeper, &progress);
    answer_waiting(daemon, &progress);
    free(saving->error);
    saving->error = hex_keeper_destroy(saving->keeper, &error) ? NULL : hex_copy_text(error.text);
    saving->keeper = NULL;
}

void hex_saving_answer(hex_connection *connection, const char *id, json_t *result, bool is_large) {
    hex_daemon *daemon = hex_daemon_of(connection);
    hex_saving *saving = &daemon->saving;
    hex_progress progress;
    hex_saving_update(daemon);
    hex_keeper_progress(saving->keeper, &progress);
    const bool waits = id ? progress.durable != progress.given || progress.broken
                          : progress.given - progress.done >= (is_large ? MOST_LARGE_JOBS_AHEAD : MOST_JOBS_AHEAD);
    if (!saving->path || !waits) {
        hex_connection_answer(connection, id, result);
        return;
    }
    hex_peer_of(connection)->awaited_job = progress.given;
    hex_peer_of(connection)->unsaved_result = result;
    hex_connection_hold(connection, id);
    uv_async_send(&saving->written);
}
