/* Saves a screenshot, or a fixed number of frames, with no window on show. No frame depends on the machine's speed. */
#include "app/viewer.h"
#include "base/clock.h"
#include "render/screenshot.h"

typedef bool condition(const hex_viewer *self, uint64_t ticket);

static bool has_world(const hex_viewer *self, uint64_t ticket) {
    (void)ticket;
    const hex_daemon_model *daemon = &self->ui.daemon;
    return self->view.has_world && !self->view.filling && (!self->ui.view || daemon->state || daemon->toasts.count);
}

static bool has_answers(const hex_viewer *self, uint64_t ticket) {
    (void)ticket;
    return self->ui.daemon.settled;
}

/* In a running world a call for the agent's picture may always be in flight, so there one picture is enough. */
static bool has_sight(const hex_viewer *self, uint64_t ticket) {
    return has_answers(self, ticket) || (self->ui.control.has_sight && hex_daemon_model_is_ticking(&self->ui.daemon));
}

static bool is_synced(const hex_viewer *self, uint64_t ticket) { return self->view.update.synced >= ticket; }

static bool wait_until(hex_viewer *self, condition *holds, uint64_t ticket, hex_error *error) {
    bool had_events = false;
    double last_update = hex_seconds();
    for (bool first = true; first || !holds(self, ticket); first = false) {
        /* The timeout measures only silence: a large world may take long to arrive and to mesh, and many ticks long to
         * run. */
        const double silence = hex_seconds() - fmax(last_update, hex_streamer_idle_since(self->view.streamer));
        if (!hex_viewer_wait(self, first ? 0 : INFINITY, &had_events, error)) return false;
        if (self->done) return hex_fail(error, "ended before there was a frame to save");
        if (holds != has_world && !self->view.update.connected)
            return hex_fail(error, "%s", self->view.update.message.text);
        if (had_events) last_update = hex_seconds();
        if (!had_events && holds == has_world && !first && silence > self->options.wait)
            return hex_fail(error, "%s: the daemon has sent nothing for %d s; a larger --wait allows more",
                            self->socket_path, self->options.wait);
    }
    return true;
}

/* Steps the world, which also pauses it, and waits until the meshes show the result. */
static bool step(hex_viewer *self, int ticks, hex_error *error) {
    hex_daemon_model *daemon = &self->ui.daemon;
    if (!daemon->connected) return hex_fail(error, "the daemon takes no calls, so it cannot be stepped");
    if (ticks)
        hex_daemon_model_step(daemon, ticks);
    else
        hex_daemon_model_pause(daemon, true);
    return wait_until(self, has_answers, 0, error) &&
           wait_until(self, is_synced, hex_streamer_sync(self->view.streamer), error);
}

static bool draw(hex_viewer *self, hex_error *error) {
    const bool has_interface = self->options.interface == HEX_SHOWN_INTERFACE;
    if (has_interface && self->view.agents.count && !wait_until(self, has_sight, 0, error)) return false;
    if (!hex_world_view_draw(&self->view, error)) return false;
    if (!has_interface) return true;
    hex_ui_update(&self->ui);
    hex_canvas_draw(&self->ui.widgets.canvas);
    return true;
}

bool hex_run_capture(hex_viewer *self, hex_error *error) {
    const hex_view_options *options = &self->options;
    hex_world_view *view = &self->view;
    if (!wait_until(self, has_world, 0, error)) return false;
    if (view->warning.text[0]) return hex_fail(error, "%s", view->warning.text);
    view->exact = true;
    hex_world_view_advance(view, 0);
    /* Tick rates depend on the camera, which may only just have been placed. And while a wide world streams in, a view
     * mode's queries lag behind it. In both cases, sync first. */
    const bool lags =
        view->settings.mode == HEX_MODE_RATE || (view->settings.mode && hex_world_view_rim(view).radius > 0);
    if (lags && !wait_until(self, is_synced, hex_streamer_sync(view->streamer), error)) return false;
    if (options->screenshot)
        return draw(self, error) && hex_save_screenshot(options->screenshot, view->width, view->height, false, error);

    const float yaw = view->camera.yaw;
    for (int frame = 0; frame < options->frames; frame++) {
        const bool sound =
            options->ticks >= 0 ? step(self, frame ? options->ticks : 0, error) : wait_until(self, has_world, 0, error);
        view->camera.yaw = yaw + glm_rad((float)options->orbit) * (float)frame / (float)options->frames;
        if (!sound) return false;
        hex_world_view_advance(view, frame ? 1.0 / options->fps : 0);
        if (!draw(self, error) || !hex_recorder_add(&self->recorder, view->width, view->height, error)) return false;
    }
    return true;
}
