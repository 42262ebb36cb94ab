/* When the daemon saves, the calls that wait for the disk, and the methods of saves and checkpoints. */
#include "daemon/methods/call.h"
#include "daemon/report.h"
#include "wire/client.h"

/* After a failure it tries again at least this often. */
enum { RETRY_MS = 3000 };
/* Past this, even notifications wait for the disk, since each job can be a copy of the world. */
enum { MOST_JOBS_AHEAD = 8 };

static void on_save_due(uv_timer_t *timer) {
    hex_daemon *daemon = timer->loop->data;
    hex_progress progress;
    if (!daemon->saving.keeper) return;
    hex_keeper_progress(daemon->saving.keeper, &progress);
    if (progress.done == progress.given) hex_keeper_save(daemon->saving.keeper);
    hex_mind_saves(daemon);
}

void hex_mind_saves(hex_daemon *daemon) {
    hex_saving *saving = &daemon->saving;
    if (!saving->keeper) return;
    hex_keeper_notice(saving->keeper);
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
    daemon->changes++;
}

static void answer_waiting(hex_daemon *daemon, const hex_progress *progress) {
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next) {
        if (!connection->unsaved_result || connection->awaited_job > progress->done) continue;
        json_t *result = connection->unsaved_result;
        connection->unsaved_result = NULL;
        if (connection->awaited_job > progress->durable) {
            hex_error error;
            hex_error_set(&error, "it is in the running world, but not saved: %s", progress->error.text);
            hex_connection_refuse(connection, connection->waiting_id, HEX_RPC_NOT_SAVED, error.text);
            json_decref(connection->waiting_id);
            connection->waiting_id = NULL;
        }
        hex_connection_answer_late(connection, result);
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
    hex_mind_saves(daemon);
    hex_feed_all(daemon);
}

static void wake(void *handle) { uv_async_send(handle); }

bool hex_saving_start(hex_daemon *daemon, const char *path, hex_error *error) {
    hex_saving *saving = &daemon->saving;
    saving->path = path;
    uv_timer_init(&daemon->loop, &saving->timer);
    uv_async_init(&daemon->loop, &saving->written, on_written);
    saving->keeper = hex_keeper_create(daemon->scene, path, wake, &saving->written, error);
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

const char *hex_daemon_problem(const hex_daemon *daemon) {
    return daemon->saving.error ? daemon->saving.error : hex_scene_problem(daemon->scene);
}

json_t *hex_saving_json(const hex_daemon *daemon) {
    const hex_saving *saving = &daemon->saving;
    hex_progress progress;
    if (!saving->path || !saving->keeper) return json_null();
    hex_keeper_progress(saving->keeper, &progress);
    return json_pack("{s:o, s:I, s:o}", "file", hex_report_text(saving->path), "saved_tick",
                     (json_int_t)progress.saved_tick, "error", hex_report_text(saving->error));
}

bool hex_answer_when_saved(const hex_call *call, json_t *result) {
    hex_saving *saving = &call->daemon->saving;
    hex_progress progress;
    hex_mind_saves(call->daemon);
    hex_keeper_progress(saving->keeper, &progress);
    const bool waits = call->id ? progress.durable != progress.given || progress.broken
                                : progress.given - progress.done >= MOST_JOBS_AHEAD;
    if (!saving->path || !waits) return hex_answer(call, result);
    call->connection->awaited_job = progress.given;
    call->connection->unsaved_result = result;
    call->connection->waiting_id = json_incref(call->id);
    uv_async_send(&saving->written);
    return true;
}

bool hex_save_method(hex_call *call) {
    hex_saving *saving = &call->daemon->saving;
    if (!saving->path) {
        hex_connection_refuse(call->connection, call->id, HEX_RPC_NOT_SAVED,
                              "there is no file to save to; start the daemon with --world FILE");
        return true;
    }
    hex_keeper_save(saving->keeper);
    return hex_answer_when_saved(
        call, json_pack("{s:I, s:o}", "tick", hex_tick_of(call), "file", hex_report_text(saving->path)));
}

bool hex_checkpoints_method(hex_call *call) {
    return hex_answer(call, json_deep_copy(hex_keeper_checkpoints(call->daemon->saving.keeper)));
}

static const char *read_name(hex_call *call) {
    const char *name = hex_key_text(&call->keys, "name");
    hex_keys_require(&call->keys, name, "a name, such as name=before-the-flood");
    return hex_keys_finish(&call->keys) ? name : NULL;
}

/* A failure of the disk is not the caller's. */
static bool answer_checkpoint(const hex_call *call, bool done, const char *name) {
    hex_progress progress;
    hex_keeper_progress(call->daemon->saving.keeper, &progress);
    call->daemon->changes++;
    hex_feed_all(call->daemon);
    if (done) return hex_answer(call, json_pack("{s:s, s:I}", "name", name, "tick", hex_tick_of(call)));
    if (progress.broken) hex_connection_refuse(call->connection, call->id, HEX_RPC_NOT_SAVED, call->keys.error->text);
    return progress.broken;
}

bool hex_checkpoint_method(hex_call *call) {
    const char *given = hex_key_text(&call->keys, "name");
    if (!hex_keys_finish(&call->keys)) return false;
    char *name = given ? hex_copy_text(given) : hex_format("tick-%lld", hex_tick_of(call));
    const bool sound =
        answer_checkpoint(call, hex_keeper_checkpoint(call->daemon->saving.keeper, name, call->keys.error), name);
    free(name);
    return sound;
}

bool hex_forget_method(hex_call *call) {
    const char *name = read_name(call);
    return name &&
           answer_checkpoint(call, hex_keeper_forget(call->daemon->saving.keeper, name, call->keys.error), name);
}

bool hex_rewind_method(hex_call *call) {
    const char *name = read_name(call);
    if (!name || !hex_keeper_has_checkpoint(call->daemon->saving.keeper, name, call->keys.error)) return false;
    const hex_point size = hex_before_new_world(call->daemon);
    return hex_keeper_rewind(call->daemon->saving.keeper, name, call->keys.error) && hex_answer_new_world(call, size);
}
