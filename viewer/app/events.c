/* Waits for input and news, and hands them on. */
#include <inttypes.h>

#include "app/viewer.h"
#include "base/clock.h"

void hex_viewer_wake(void) { SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT}); }

static void show_title(const hex_viewer *self) {
    const hex_news *news = &self->stage.news;
    const char *no_font = self->hands.no_font.text, *message = news->message.text[0] ? news->message.text : no_font;
    char *title = news->connected
                      ? hex_format("hexworld: tick %" PRIu64 "%s%s", news->tick, message[0] ? ", " : "", message)
                      : hex_format("hexworld: waiting: %s", message);
    SDL_SetWindowTitle(self->window.handle, title);
    free(title);
}

static void take_news(hex_viewer *self) {
    hex_stage_take_news(&self->stage);
    if (self->hands.stage) hex_hands_take_news(&self->hands);
    hex_error *trouble = &self->stage.trouble;
    if (trouble->text[0] && !hex_is_scripted(&self->options)) {
        hex_desk_note(&self->hands.desk, HEX_ERROR_TONE, "%s", trouble->text);
        fprintf(stderr, "hexworld-view: warning: %s\n", trouble->text);
        trouble->text[0] = '\0';
    }
    show_title(self);
}

/* Input is placed by the window's size, so that must be known first. */
static void measure_window(hex_viewer *self) {
    hex_stage *stage = &self->stage;
    int width = 0, height = 0;
    self->hands.density = hex_window_measure(&self->window, &width, &height);
    if (!self->options.scale) self->hands.scale = HEX_MAX(self->hands.density, self->window.desktop_scale);
    stage->stale |= width != stage->width || height != stage->height;
    stage->width = width;
    stage->height = height;
}

bool hex_viewer_wait(hex_viewer *self, double seconds, bool *stirred, hex_error *error) {
    /* The limit is for a SIGTERM that comes just before the wait begins, and for `give_up`. */
    SDL_Event event;
    bool any = SDL_WaitEventTimeout(&event, (int)ceil(1000 * HEX_CLAMP(seconds, 0, 0.25))), has_news = false;
    const bool is_open = !hex_is_scripted(&self->options);
    *stirred = any;
    if (is_open) measure_window(self);
    for (; any; any = SDL_PollEvent(&event)) {
        has_news |= event.type == SDL_USEREVENT;
        self->done |= event.type == SDL_QUIT;
        self->exposed |= event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_EXPOSED;
        if (is_open && event.type == SDL_WINDOWEVENT) measure_window(self);
        if (is_open) hex_hands_take_event(&self->hands, &event);
    }
    const hex_stage *stage = &self->stage;
    /* While the haze has closed in, the land is worth more than a prompt frame. */
    enum { MOST_HELPINGS = 8 };
    for (int helpings = 0; has_news && helpings < MOST_HELPINGS; helpings++) {
        take_news(self);
        has_news = stage->news.unfinished && hex_stage_openness(stage) < 1;
    }
    const bool too_late =
        !stage->has_world && !stage->news.connected && self->options.wait >= 0 && hex_seconds() > self->give_up;
    return !(stage->news.broken || too_late) || hex_fail(error, "%s", stage->news.message.text);
}
