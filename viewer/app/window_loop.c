/* The loop of an open window. It sleeps until there is input or news, and draws only what has changed. */
#include "app/viewer.h"
#include "base/clock.h"
#include "camera/controls.h"

/* Saves what is wanted of this kind from the framebuffer that is bound. */
static void save(hex_viewer *self, hex_shot kind, bool is_new) {
    hex_recorder *recorder = &self->recorder;
    const hex_stage *stage = &self->stage;
    hex_desk *desk = &self->hands.desk;
    hex_error error;
    if (recorder->film == kind && is_new && stage->has_world &&
        !hex_recorder_add(recorder, stage->width, stage->height, &error)) {
        hex_desk_note(desk, HEX_ERROR_TONE, "Recording has stopped: %s", error.text);
        fprintf(stderr, "hexworld-view: recording has stopped: %s\n", error.text);
        hex_viewer_wake();
    }
    if (recorder->shot != kind) return;
    recorder->shot = HEX_NO_SHOT;
    char *path = hex_save_new_screenshot(stage->width, stage->height, &error);
    hex_desk_note(desk, path ? HEX_NEWS_TONE : HEX_ERROR_TONE, path ? "Saved %s" : "%s", path ? path : error.text);
    fprintf(stderr, path ? "hexworld-view: saved %s\n" : "hexworld-view: %s\n", path ? path : error.text);
    hex_viewer_wake();
    free(path);
}

/* The world's frame is kept, so a change in the interface alone costs only a copy of it. */
static bool draw(hex_viewer *self, hex_error *error) {
    hex_stage *stage = &self->stage;
    hex_canvas *canvas = &self->hands.ui.canvas;
    const bool is_new = stage->stale, has_changed = hex_canvas_has_changed(canvas);
    if (!is_new && !has_changed && !self->exposed) return true;
    self->exposed = false;
    if (is_new) {
        stage->only_shown = self->recorder.film != HEX_CLEAN_SHOT && self->recorder.shot != HEX_CLEAN_SHOT;
        if (!hex_stage_draw(stage, error)) return false;
        self->hands.rates.frames++;
        save(self, HEX_CLEAN_SHOT, true);
    }
    const bool is_saved = self->recorder.film == HEX_FULL_SHOT || self->recorder.shot == HEX_FULL_SHOT;
    hex_renderer_present(stage->renderer, is_saved);
    hex_canvas_draw(canvas);
    hex_bench_lap(stage->bench, "interface");
    if (is_saved) {
        save(self, HEX_FULL_SHOT, is_new || has_changed);
        hex_renderer_present_shot(stage->renderer);
    }
    hex_window_swap(&self->window);
    self->done |= hex_stage_end_frame(stage);
    return true;
}

/* A camera that outruns the chunks slows down, or the haze would close over it. Returns whether it flies. */
static bool fly(hex_stage *stage, float seconds) {
    const float pace = stage->news.connected ? glm_clamp(3 * hex_stage_openness(stage) - 2, 0.05F, 1) : 1;
    return hex_steer_by_keys(&stage->camera, pace * seconds, hex_stage_rim(stage).radius > 0);
}

bool hex_run_window(hex_viewer *self, hex_error *error) {
    hex_stage *stage = &self->stage;
    hex_hands *hands = &self->hands;
    bool flying = false, moving = false, stirred = false;
    for (double last = hex_seconds(); !self->done && !hands->closing;) {
        const double sleep = fmin(hands->wake_at - hex_seconds(), stage->lull - (hex_seconds() - last));
        if (!hex_viewer_wait(self, flying || stage->stale ? 0 : sleep, &stirred, error)) return false;
        const double now = hex_seconds();
        flying = !hands->pilot.steering && fly(stage, flying ? (float)fmin(now - last, 0.25) : 0.016F);
        stage->stale |= flying;
        moving = hex_stage_advance(stage, moving ? now - last : 0);
        last = now;
        if (stirred || stage->stale || now >= hands->wake_at) hex_hands_update(hands);
        if (!draw(self, error)) return false;
    }
    return true;
}
