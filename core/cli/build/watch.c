/* `hexworld build --watch`: builds on another thread, so that a new save can end a build that it has outdated. */
#include <stdio.h>
#include <string.h>

#include "base/arguments.h"
#include "cli/build/build.h"
#include "daemon/watcher.h"

typedef struct watch {
    hex_build_job *build; /* a worker thread's while `busy`, but that its files can be read */
    hex_watcher *watcher;
    uv_loop_t loop;
    uv_signal_t exit_signals[3];
    uv_work_t work;
    atomic_bool cancelled;
    bool started, busy, must_exit;
} watch;

static void build_on_worker(uv_work_t *work) {
    const watch *self = work->data;
    hex_error error;
    if (!hex_build_plugin(self->build, &error) && !self->cancelled && !hex_build_is_outdated(self->build))
        hex_exit_failed("hexworld", &error);
}

static void on_change(void *context);

static void on_built(uv_work_t *work, int status) {
    (void)status;
    watch *self = work->data;
    self->busy = false;
    if (!self->must_exit) on_change(self);
}

static void on_change(void *context) {
    watch *self = context;
    hex_build_job *build = self->build;
    if (self->started && !hex_build_is_outdated(build)) return;
    self->cancelled = self->busy;
    if (self->busy) return;
    hex_error error;
    hex_build_list_files(build);
    if (!hex_watcher_watch(self->watcher, &build->record.files.paths, &error))
        fprintf(stderr, "hexworld: warning: %.*s\n", (int)strcspn(error.text, ";"), error.text);
    self->started = self->busy = true;
    uv_queue_work(&self->loop, &self->work, build_on_worker, on_built);
}

static void on_exit_signal(uv_signal_t *handle, int number) {
    (void)number;
    watch *self = handle->data;
    self->must_exit = true;
    self->cancelled = true;
    hex_watcher_destroy(self->watcher);
    for (size_t i = 0; i < HEX_COUNT(self->exit_signals); i++) uv_close((uv_handle_t *)&self->exit_signals[i], NULL);
}

bool hex_build_at_every_save(hex_build_job *build, hex_error *error) {
    static const int exit_signals[] = {SIGINT, SIGTERM, SIGHUP};
    watch self = {.build = build};
    const int failure = uv_loop_init(&self.loop);
    if (failure) return hex_fail(error, "cannot watch files: %s", uv_strerror(failure));
    self.work.data = &self;
    self.watcher = hex_watcher_create(&self.loop, on_change, &self);
    for (size_t i = 0; i < HEX_COUNT(exit_signals); i++) {
        struct sigaction current;
        sigaction(exit_signals[i], NULL, &current);
        uv_signal_init(&self.loop, &self.exit_signals[i]);
        self.exit_signals[i].data = &self;
        if (exit_signals[i] == SIGHUP && current.sa_handler == SIG_IGN) continue; /* under nohup */
        uv_signal_start(&self.exit_signals[i], on_exit_signal, exit_signals[i]);
    }
    build->cancelled = &self.cancelled;
    build->plain_first = true;
    fprintf(stderr, "hexworld: watching the sources of %s; Ctrl-C ends it\n", build->output);
    on_change(&self);
    uv_run(&self.loop, UV_RUN_DEFAULT);
    uv_loop_close(&self.loop);
    build->cancelled = NULL;
    return true;
}
