/* Saves a screenshot, or a fixed number of frames, with no window on show. No frame depends on the machine's speed. */
#include "app/viewer.h"
#include "base/clock.h"
#include "render/screenshot.h"

typedef bool condition(const hex_viewer *self, uint64_t ticket);

static bool has_world(const hex_viewer *self, uint64_t ticket) {
    (void)ticket;
    const hex_desk *desk = &self->hands.desk;
    return self->stage.has_world && !self->stage.filling && (!self->hands.stage || desk->state || desk->notes.count);
}

static bool has_answers(const hex_viewer *self, uint64_t ticket) {
    (void)ticket;
    return self->hands.desk.settled;
}

/* In a world that runs, a call for an agent's sight may always be on its way. */
static bool has_sight(const hex_viewer *self, uint64_t ticket) {
    return has_answers(self, ticket) || (self->hands.pilot.has_sight && hex_desk_is_ticking(&self->hands.desk));
}

static bool is_synced(const hex_viewer *self, uint64_t ticket) { return self->stage.news.synced >= ticket; }

static bool wait_until(hex_viewer *self, condition *holds, uint64_t ticket, hex_error *error) {
    bool stirred = false;
    double last_news = hex_seconds();
    for (bool first = true; first || !holds(self, ticket); first = false) {
        /* Only silence counts: a large world may take long to come and to mesh, and many ticks to run. */
        const double silence = hex_seconds() - fmax(last_news, hex_link_idle_since(self->stage.link));
        if (!hex_viewer_wait(self, first ? 0 : INFINITY, &stirred, error)) return false;
        if (self->done) return hex_fail(error, "ended before there was a frame to save");
        if (holds != has_world && !self->stage.news.connected)
            return hex_fail(error, "%s", self->stage.news.message.text);
        if (stirred) last_news = hex_seconds();
        if (!stirred && holds == has_world && !first && silence > self->options.wait)
            return hex_fail(error, "%s: the daemon has sent nothing for %d s; a larger --wait allows more",
                            self->socket_path, self->options.wait);
    }
    return true;
}

/* Steps the world, which also pauses it, and waits for all that that changed. */
static bool step(hex_viewer *self, int ticks, hex_error *error) {
    hex_desk *desk = &self->hands.desk;
    if (!desk->connected) return hex_fail(error, "the daemon takes no calls, so it cannot be stepped");
    if (ticks)
        hex_desk_step(desk, ticks);
    else
        hex_desk_pause(desk, true);
    return wait_until(self, has_answers, 0, error) &&
           wait_until(self, is_synced, hex_link_sync(self->stage.link), error);
}

static bool draw(hex_viewer *self, hex_error *error) {
    const bool has_interface = self->options.interface == HEX_SHOWN_INTERFACE;
    if (has_interface && self->stage.crew.count && !wait_until(self, has_sight, 0, error)) return false;
    if (!hex_stage_draw(&self->stage, error)) return false;
    if (!has_interface) return true;
    hex_hands_update(&self->hands);
    hex_canvas_draw(&self->hands.ui.canvas);
    return true;
}

bool hex_run_film(hex_viewer *self, hex_error *error) {
    const hex_view_options *options = &self->options;
    hex_stage *stage = &self->stage;
    if (!wait_until(self, has_world, 0, error)) return false;
    if (stage->trouble.text[0]) return hex_fail(error, "%s", stage->trouble.text);
    stage->exact = true;
    hex_stage_advance(stage, 0);
    /* The rates follow the camera, which may only now have found its place. And a wide world comes bit by bit, while a
     * mode's probes wait their turn. */
    const bool lags = stage->lens.mode == HEX_MODE_RATE || (stage->lens.mode && hex_stage_rim(stage).radius > 0);
    if (lags && !wait_until(self, is_synced, hex_link_sync(stage->link), error)) return false;
    if (options->screenshot)
        return draw(self, error) && hex_save_screenshot(options->screenshot, stage->width, stage->height, false, error);

    const float yaw = stage->camera.yaw;
    for (int frame = 0; frame < options->frames; frame++) {
        const bool sound =
            options->ticks >= 0 ? step(self, frame ? options->ticks : 0, error) : wait_until(self, has_world, 0, error);
        stage->camera.yaw = yaw + glm_rad((float)options->orbit) * (float)frame / (float)options->frames;
        if (!sound) return false;
        hex_stage_advance(stage, frame ? 1.0 / options->fps : 0);
        if (!draw(self, error) || !hex_recorder_add(&self->recorder, stage->width, stage->height, error)) return false;
    }
    return true;
}
