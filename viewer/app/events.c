/* Waits for input and updates, and hands them on. */
#include <inttypes.h>

#include "app/viewer.h"
#include "base/clock.h"

void hex_viewer_wake(void) { SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT}); }

static void show_title(const hex_viewer *self) {
    const hex_world_update *update = &self->view.update;
    const char *no_font = self->ui.no_font.text, *message = update->message.text[0] ? update->message.text : no_font;
    char *title = update->connected
                      ? hex_format("hexworld: tick %" PRIu64 "%s%s", update->tick, message[0] ? ", " : "", message)
                      : hex_format("hexworld: waiting: %s", message);
    SDL_SetWindowTitle(self->window.handle, title);
    free(title);
}

static void take_update(hex_viewer *self) {
    hex_world_view_take_update(&self->view);
    if (self->ui.view) hex_ui_take_update(&self->ui);
    hex_error *warning = &self->view.warning;
    if (warning->text[0] && !hex_is_scripted(&self->options)) {
        hex_daemon_model_toast(&self->ui.daemon, HEX_ERROR_TOAST, "%s", warning->text);
        fprintf(stderr, "hexworld-view: warning: %s\n", warning->text);
        warning->text[0] = '\0';
    }
    show_title(self);
}

/* Input is placed by the window's size, so that must be known first. */
static void measure_window(hex_viewer *self) {
    hex_world_view *view = &self->view;
    int width = 0, height = 0;
    self->ui.density = hex_window_measure(&self->window, &width, &height);
    if (!self->options.scale) self->ui.scale = HEX_MAX(self->ui.density, self->window.desktop_scale);
    view->stale |= width != view->width || height != view->height;
    view->width = width;
    view->height = height;
}

bool hex_viewer_wait(hex_viewer *self, double seconds, bool *had_events, hex_error *error) {
    /* The wait is short so that `give_up`, and a SIGTERM that comes just before the wait begins, are noticed. */
    SDL_Event event;
    bool any = SDL_WaitEventTimeout(&event, (int)ceil(1000 * HEX_CLAMP(seconds, 0, 0.25))), has_update = false;
    const bool is_open = !hex_is_scripted(&self->options);
    *had_events = any;
    if (is_open) measure_window(self);
    for (; any; any = SDL_PollEvent(&event)) {
        has_update |= event.type == SDL_USEREVENT;
        self->done |= event.type == SDL_QUIT;
        self->exposed |= event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_EXPOSED;
        if (is_open && event.type == SDL_WINDOWEVENT) measure_window(self);
        if (is_open) hex_ui_take_event(&self->ui, &event);
    }
    const hex_world_view *view = &self->view;
    /* While missing chunks keep the rim short of the view distance, upload several budgets of meshes, though the frame
     * is late. */
    enum { MOST_UPLOADS = 8 };
    for (int uploads = 0; has_update && uploads < MOST_UPLOADS; uploads++) {
        take_update(self);
        has_update = view->update.unfinished && hex_world_view_loaded_share(view) < 1;
    }
    const bool too_late =
        !view->has_world && !view->update.connected && self->options.wait >= 0 && hex_seconds() > self->give_up;
    return !(view->update.broken || too_late) || hex_fail(error, "%s", view->update.message.text);
}
