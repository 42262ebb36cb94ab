/* hexworld-view: the event loop. It sleeps until there is input or news, and draws only what has changed. */
#include <inttypes.h>

#include "base/arguments.h"
#include "base/clock.h"
#include "controls.h"
#include "link.h"
#include "options.h"
#include "renderer.h"
#include "screenshot.h"
#include "window.h"
#include "wire/socket.h"

typedef struct viewer {
    hex_view_options options;
    hex_window window;
    hex_renderer *renderer;
    hex_geometry *geometry;
    hex_observer *observer;
    hex_link *link;
    hex_camera camera;
    hex_news news;
    hex_point size; /* of the world that the camera was set for */
    int width, height;
    double last_frame, give_up; /* times; `give_up` matters only until a daemon has answered */
    bool has_world, stale, flying, done;
} viewer;

static void wake(void) { SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT}); }

static void frame_world(viewer *self) {
    vec3 extent;
    hex_geometry_extent(self->geometry, extent);
    hex_boxes boxes = {0};
    hex_geometry_boxes(self->geometry, &boxes);
    hex_camera_frame(&self->camera, (float)self->width / (float)self->height, extent, &boxes);
    free(boxes.items);
    self->stale = true;
}

static void show_title(const viewer *self) {
    const hex_news *news = &self->news;
    char *title = news->connected ? hex_format("hexworld: tick %" PRIu64 "%s%s", news->tick,
                                               news->message.text[0] ? ", " : "", news->message.text)
                                  : hex_format("hexworld: waiting: %s", news->message.text);
    SDL_SetWindowTitle(self->window.handle, title);
    free(title);
}

static void take_news(viewer *self) {
    hex_news *news = &self->news;
    hex_link_take_news(self->link, news);
    if (news->new_world) hex_geometry_reset(self->geometry, &news->grid);
    for (size_t i = 0; i < news->meshes.count; i++)
        hex_geometry_put(self->geometry, news->meshes.items[i].chunk, news->meshes.items[i].mesh);
    self->stale |= news->meshes.count > 0;
    /* A daemon that comes back with a world of the same size finds the camera where it was. */
    if (news->new_world && memcmp(&self->size, &news->grid.size, sizeof self->size) != 0) {
        if (self->has_world || !self->options.has_camera) frame_world(self);
        self->size = news->grid.size;
        self->has_world = true;
    }
    hex_news_finish(news);
    show_title(self);
}

static void take_event(viewer *self, const SDL_Event *event) {
    SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    int width = 0, height = 0;
    SDL_GetWindowSize(self->window.handle, &width, &height);
    self->done |= event->type == SDL_QUIT || key == SDLK_ESCAPE;
    self->stale |= hex_steer_by_mouse(&self->camera, event, height);
    self->stale |= event->type == SDL_WINDOWEVENT && (event->window.event == SDL_WINDOWEVENT_EXPOSED ||
                                                      event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED);
    if (key == SDLK_HOME) frame_world(self);
}

static void take_input(viewer *self) {
    /* The timeout is for a SIGTERM that comes just before the wait begins, and for `give_up`. */
    SDL_Event event;
    bool any = SDL_WaitEventTimeout(&event, self->flying || self->stale ? 0 : 250), has_news = false;
    for (; any; any = SDL_PollEvent(&event)) {
        has_news |= event.type == SDL_USEREVENT;
        take_event(self, &event);
    }
    if (has_news) take_news(self);

    double now = hex_seconds();
    self->flying =
        hex_steer_by_keys(&self->camera, self->flying ? (float)HEX_MIN(now - self->last_frame, 0.25) : 0.016F);
    self->stale |= self->flying;
    self->last_frame = now;
}

static int32_t whole(float coordinate) { return (int32_t)floorf(glm_clamp(coordinate, -1e6F, 1e6F)); }

static hex_point cell_at(const vec3 place) {
    int32_t row = whole(place[2] / HEX_ROW_SPACING + 0.5F);
    return (hex_point){whole(place[0] + (row & 1 ? 0 : 0.5F)), whole(place[1]), row};
}

/* Without --camera, the camera is nowhere until there is a world to frame. */
static void report_camera(const viewer *self) {
    if (!self->has_world && !self->options.has_camera) return;
    vec3 eye;
    hex_camera_eye(&self->camera, eye);
    hex_observer_move(self->observer, (hex_standpoint){cell_at(eye), cell_at(self->camera.target)});
}

static bool draw(viewer *self, hex_error *error) {
    const char *screenshot = self->options.screenshot;
    self->stale = false;
    if (screenshot && !self->has_world) return true;
    if (!screenshot) SDL_GL_GetDrawableSize(self->window.handle, &self->width, &self->height);
    self->width = HEX_MAX(self->width, 1);
    self->height = HEX_MAX(self->height, 1);
    hex_frame frame = {
        .geometry = self->geometry, .camera = &self->camera, .width = self->width, .height = self->height};
    if (!hex_renderer_draw(self->renderer, &frame, error)) return false;
    if (screenshot) {
        self->done = true;
        return hex_save_screenshot(screenshot, self->width, self->height, error);
    }
    hex_renderer_present(self->renderer);
    SDL_GL_SwapWindow(self->window.handle);
    return true;
}

static bool run(viewer *self, hex_error *error) {
    self->give_up = hex_seconds() + self->options.wait;
    while (!self->done) {
        take_input(self);
        report_camera(self);
        bool too_late =
            !self->has_world && !self->news.connected && self->options.wait >= 0 && hex_seconds() > self->give_up;
        if (self->news.broken || too_late) return hex_fail(error, "%s", self->news.message.text);
        if (self->stale && !draw(self, error)) return false;
    }
    return !self->options.screenshot || self->has_world || hex_fail(error, "ended before there was a frame to save");
}

static bool start(viewer *self, const char *socket_path, hex_error *error) {
    const hex_view_options *options = &self->options;
    self->width = options->width;
    self->height = options->height;
    self->camera = options->has_camera ? options->camera : (hex_camera){.distance = 1};
    self->stale = true;
    if (!hex_window_init(&self->window, self->width, self->height, options->screenshot, error)) return false;
    int samples = options->samples ? options->samples : self->window.software && !options->screenshot ? 1 : 4;
    self->renderer = hex_renderer_create(samples, error);
    if (!self->renderer) return false;
    self->geometry = hex_geometry_create();
    hex_error_set(&self->news.message, "%s: nothing answers there", socket_path);
    self->observer = hex_observer_create();
    if (!self->observer) return hex_fail(error, "too many files are open");
    report_camera(self);
    self->link = hex_link_create(socket_path, self->observer, options->log_meshes, wake);
    return self->link || hex_fail(error, "cannot start a thread");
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
    hex_link_destroy(self.link);
    hex_observer_destroy(self.observer);
    hex_geometry_destroy(self.geometry);
    hex_renderer_destroy(self.renderer);
    hex_window_finish(&self.window);
    free(socket_path);
    return done ? HEX_EXIT_OK : hex_exit_failed("hexworld-view", &error);
}
