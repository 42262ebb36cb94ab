/* hexworld-view: the event loop. It sleeps until there is input or news, and draws only what has changed. */
#include <inttypes.h>

#include "base/arguments.h"
#include "base/clock.h"
#include "controls.h"
#include "screenshot.h"
#include "stage.h"
#include "window.h"
#include "wire/socket.h"

typedef struct viewer {
    hex_view_options options;
    hex_window window;
    hex_stage stage;
    double last_frame, give_up; /* times; `give_up` matters only until a daemon has answered */
    bool flying, moving, done;
} viewer;

static void wake(void) { SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT}); }

static void show_title(const viewer *self) {
    const hex_news *news = &self->stage.news;
    char *title = news->connected ? hex_format("hexworld: tick %" PRIu64 "%s%s", news->tick,
                                               news->message.text[0] ? ", " : "", news->message.text)
                                  : hex_format("hexworld: waiting: %s", news->message.text);
    SDL_SetWindowTitle(self->window.handle, title);
    free(title);
}

static void take_event(viewer *self, const SDL_Event *event) {
    SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    int width = 0, height = 0;
    SDL_GetWindowSize(self->window.handle, &width, &height);
    self->done |= event->type == SDL_QUIT || key == SDLK_ESCAPE;
    self->stage.stale |= hex_steer_by_mouse(&self->stage.camera, event, height);
    self->stage.stale |= event->type == SDL_WINDOWEVENT && (event->window.event == SDL_WINDOWEVENT_EXPOSED ||
                                                            event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED);
    if (key == SDLK_HOME) hex_stage_frame_world(&self->stage);
}

static void take_input(viewer *self) {
    /* The timeout is for a SIGTERM that comes just before the wait begins, and for `give_up`. */
    SDL_Event event;
    bool any = SDL_WaitEventTimeout(&event, self->flying || self->moving || self->stage.stale ? 0 : 250),
         has_news = false;
    for (; any; any = SDL_PollEvent(&event)) {
        has_news |= event.type == SDL_USEREVENT;
        take_event(self, &event);
    }
    if (has_news) {
        hex_stage_take_news(&self->stage);
        show_title(self);
    }

    double now = hex_seconds();
    self->flying =
        hex_steer_by_keys(&self->stage.camera, self->flying ? (float)HEX_MIN(now - self->last_frame, 0.25) : 0.016F);
    self->stage.stale |= self->flying;
    self->moving = hex_stage_advance(&self->stage, self->moving ? now - self->last_frame : 0);
    self->last_frame = now;
}

static bool draw(viewer *self, hex_error *error) {
    const char *screenshot = self->options.screenshot;
    if (screenshot && !self->stage.has_world) {
        self->stage.stale = false;
        return true;
    }
    if (!screenshot) SDL_GL_GetDrawableSize(self->window.handle, &self->stage.width, &self->stage.height);
    self->stage.width = HEX_MAX(self->stage.width, 1);
    self->stage.height = HEX_MAX(self->stage.height, 1);
    if (!hex_stage_draw(&self->stage, error)) return false;
    if (screenshot) {
        self->done = true;
        return hex_save_screenshot(screenshot, self->stage.width, self->stage.height, error);
    }
    hex_renderer_present(self->stage.renderer);
    SDL_GL_SwapWindow(self->window.handle);
    self->done |= hex_stage_end_frame(&self->stage);
    return true;
}

static bool run(viewer *self, hex_error *error) {
    self->give_up = hex_seconds() + self->options.wait;
    while (!self->done) {
        take_input(self);
        bool too_late = !self->stage.has_world && !self->stage.news.connected && self->options.wait >= 0 &&
                        hex_seconds() > self->give_up;
        if (self->stage.news.broken || too_late) return hex_fail(error, "%s", self->stage.news.message.text);
        if (self->stage.stale && !draw(self, error)) return false;
    }
    return !self->options.screenshot || self->stage.has_world ||
           hex_fail(error, "ended before there was a frame to save");
}

static bool start(viewer *self, const char *socket_path, hex_error *error) {
    const hex_view_options *options = &self->options;
    if (!hex_window_init(&self->window, options->width, options->height, options->screenshot, error)) return false;
    if (options->bench) SDL_GL_SetSwapInterval(0);
    int samples = options->samples ? options->samples : self->window.software && !options->screenshot ? 1 : 4;
    return hex_stage_init(&self->stage, options, socket_path, samples, wake, error);
}

int main(int count, char **arguments) {
    hex_error error;
    viewer self = {0};
    if (!hex_view_options_init(&self.options, count, arguments, &error))
        return hex_exit_misused("hexworld-view", &error);
    if (self.options.help) {
        fputs(hex_view_help, stdout);
        return HEX_EXIT_OK;
    }
    char *socket_path = hex_socket_path(self.options.socket, &error);
    bool done = socket_path && start(&self, socket_path, &error) && run(&self, &error);
    hex_stage_finish(&self.stage);
    hex_window_finish(&self.window);
    free(socket_path);
    return done ? HEX_EXIT_OK : hex_exit_failed("hexworld-view", &error);
}
