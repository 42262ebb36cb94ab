/* The loop of an open window. It sleeps until there is input or an update, and draws only what has changed. */
#include "app/viewer.h"
#include "base/clock.h"
#include "camera/controls.h"

/* Saves the bound framebuffer, if a screenshot or a recording of this kind is wanted. */
static void save(hex_viewer *self, hex_shot kind, bool is_new) {
    hex_recorder *recorder = &self->recorder;
    const hex_world_view *view = &self->view;
    hex_daemon_model *daemon = &self->ui.daemon;
    hex_error error;
    if (recorder->recording == kind && is_new && view->has_world &&
        !hex_recorder_add(recorder, view->width, view->height, &error)) {
        hex_daemon_model_toast(daemon, HEX_ERROR_TOAST, "Recording has stopped: %s", error.text);
        fprintf(stderr, "hexworld-view: recording has stopped: %s\n", error.text);
        hex_viewer_wake();
    }
    if (recorder->shot != kind) return;
    recorder->shot = HEX_NO_SHOT;
    char *path = hex_save_new_screenshot(view->width, view->height, &error);
    hex_daemon_model_toast(daemon, path ? HEX_INFO_TOAST : HEX_ERROR_TOAST, path ? "Saved %s" : "%s",
                           path ? path : error.text);
    fprintf(stderr, path ? "hexworld-view: saved %s\n" : "hexworld-view: %s\n", path ? path : error.text);
    hex_viewer_wake();
    free(path);
}

/* The world's frame is kept, so a change in the interface alone costs only a copy of it. */
static bool draw(hex_viewer *self, hex_error *error) {
    hex_world_view *view = &self->view;
    hex_canvas *canvas = &self->ui.widgets.canvas;
    const bool is_new = view->stale, has_changed = hex_canvas_has_changed(canvas);
    if (!is_new && !has_changed && !self->exposed) return true;
    self->exposed = false;
    if (is_new) {
        view->only_shown = self->recorder.recording != HEX_CLEAN_SHOT && self->recorder.shot != HEX_CLEAN_SHOT;
        if (!hex_world_view_draw(view, error)) return false;
        self->ui.rates.frames++;
        save(self, HEX_CLEAN_SHOT, true);
    }
    const bool is_saved = self->recorder.recording == HEX_FULL_SHOT || self->recorder.shot == HEX_FULL_SHOT;
    hex_renderer_present(view->renderer, is_saved);
    hex_canvas_draw(canvas);
    hex_profiler_lap(view->profiler, "interface");
    if (is_saved) {
        save(self, HEX_FULL_SHOT, is_new || has_changed);
        hex_renderer_present_shot(view->renderer);
    }
    hex_window_swap(&self->window);
    self->done |= hex_world_view_end_frame(view);
    return true;
}

/* Flight slows down while chunks are missing, or the rim would close in on the camera. Returns whether it flies. */
static bool fly(hex_world_view *view, float seconds) {
    const float pace = view->update.connected ? glm_clamp(3 * hex_world_view_loaded_share(view) - 2, 0.05F, 1) : 1;
    return hex_steer_by_keys(&view->camera, pace * seconds, hex_world_view_rim(view).radius > 0);
}

bool hex_run_window(hex_viewer *self, hex_error *error) {
    hex_world_view *view = &self->view;
    hex_ui *ui = &self->ui;
    bool flying = false, moving = false, had_events = false;
    for (double last = hex_seconds(); !self->done && !ui->closing;) {
        const double sleep = fmin(ui->wake_at - hex_seconds(), view->idle_seconds - (hex_seconds() - last));
        if (!hex_viewer_wait(self, flying || view->stale ? 0 : sleep, &had_events, error)) return false;
        const double now = hex_seconds();
        flying = !ui->control.steering && fly(view, flying ? (float)fmin(now - last, 0.25) : 0.016F);
        view->stale |= flying;
        moving = hex_world_view_advance(view, moving ? now - last : 0);
        last = now;
        if (had_events || view->stale || now >= ui->wake_at) hex_ui_update(ui);
        if (!draw(self, error)) return false;
    }
    return true;
}
