/* Opens a window with OpenGL 3.3, or else with OpenGL ES 3.0. */
#include "window.h"

#include <epoxy/gl.h>

static bool start_video(hex_error *error) {
    const char *x11 = SDL_getenv("DISPLAY"), *wayland = SDL_getenv("WAYLAND_DISPLAY");
    bool has_x11 = x11 && x11[0], has_wayland = wayland && wayland[0];
    /* Left to choose, SDL falls back on a driver that shows nothing, and the viewer would seem to hang. */
    if (!SDL_getenv("SDL_VIDEODRIVER")) {
        if (!has_x11 && !has_wayland)
            return hex_fail(error, "there is no display to open a window on; set DISPLAY, or run it under xvfb-run");
        SDL_setenv("SDL_VIDEODRIVER", !has_wayland ? "x11" : has_x11 ? "x11,wayland" : "wayland", 1);
    }
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    return SDL_Init(SDL_INIT_VIDEO) == 0 || hex_fail(error, "cannot open display \"%s\": %s",
                                                     has_x11       ? x11
                                                     : has_wayland ? wayland
                                                                   : "",
                                                     SDL_GetError());
}

static bool open_with(hex_window *window, int width, int height, Uint32 flags, SDL_GLprofile profile, int minor) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, (int)profile);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, minor);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    if (window->handle) SDL_DestroyWindow(window->handle);
    window->handle = SDL_CreateWindow("hexworld", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height, flags);
    window->context = window->handle ? SDL_GL_CreateContext(window->handle) : NULL;
    return window->context;
}

bool hex_window_init(hex_window *window, int width, int height, bool hidden, hex_error *error) {
    *window = (hex_window){0};
    if (!start_video(error)) return false;
    Uint32 flags = SDL_WINDOW_OPENGL | (hidden ? SDL_WINDOW_HIDDEN : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!open_with(window, width, height, flags, SDL_GL_CONTEXT_PROFILE_CORE, 3) &&
        !open_with(window, width, height, flags, SDL_GL_CONTEXT_PROFILE_ES, 0))
        return hex_fail(error, "the display offers neither OpenGL 3.3 nor OpenGL ES 3.0: %s", SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    const char *driver = (const char *)glGetString(GL_RENDERER);
    window->software = driver && (strstr(driver, "llvmpipe") || strstr(driver, "softpipe"));
    return true;
}

void hex_window_finish(hex_window *window) {
    if (window->context) SDL_GL_DeleteContext(window->context);
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_Quit();
}
