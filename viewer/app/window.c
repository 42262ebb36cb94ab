/* Opens a window with OpenGL 3.3, or else with OpenGL ES 3.0. */
#include "app/window.h"

#include <SDL_syswm.h>
#include <epoxy/gl.h>

#include "base/clock.h"

static bool start_video(hex_error *error) {
    const char *x11 = SDL_getenv("DISPLAY"), *wayland = SDL_getenv("WAYLAND_DISPLAY");
    bool has_x11 = x11 && x11[0], has_wayland = wayland && wayland[0];
    /* Left to choose, SDL falls back on a driver that shows nothing, and the viewer would seem to hang. */
    if (!SDL_getenv("SDL_VIDEODRIVER")) {
        if (!has_x11 && !has_wayland)
            return hex_fail(error, "there is no display to open a window on; set DISPLAY, or run it under xvfb-run");
        SDL_setenv("SDL_VIDEODRIVER", !has_wayland ? "x11" : has_x11 ? "x11,wayland" : "wayland", 1);
    }
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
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

/* Xlib is SDL's to load, and the viewer does not link it. */
static double xft_dpi(SDL_Window *handle) {
    double dpi = 0;
#ifdef SDL_VIDEO_DRIVER_X11
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    void *xlib =
        SDL_GetWindowWMInfo(handle, &info) && info.subsystem == SDL_SYSWM_X11 ? SDL_LoadObject("libX11.so.6") : NULL;
    if (!xlib) return 0;
    char *(*resources_of)(Display *) = NULL;
    *(void **)&resources_of = SDL_LoadFunction(xlib, "XResourceManagerString");
    const char *resources = resources_of ? resources_of(info.info.x11.display) : NULL;
    const char *line = resources ? strstr(resources, "Xft.dpi:") : NULL;
    if (line) dpi = strtod(line + strlen("Xft.dpi:"), NULL);
    SDL_UnloadObject(xlib);
#endif
    return dpi;
}

/* Elsewhere than on X11, SDL gives the window more pixels than units instead. */
static float find_desktop_scale(SDL_Window *handle) {
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0) return 1;
    const char *gdk = SDL_getenv("GDK_SCALE");
    const double scale = fmax(gdk ? strtod(gdk, NULL) : 1, xft_dpi(handle) / 96);
    return (float)fmin(fmax(scale, 1), 4);
}

static void follow_desktop(const hex_window *window, const hex_window_options *wanted) {
    SDL_Rect screen;
    if (window->desktop_scale == 1 ||
        SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(window->handle), &screen) != 0)
        return;
    const double scale =
        fmin(window->desktop_scale, 0.9 * fmin((double)screen.w / wanted->width, (double)screen.h / wanted->height));
    if (scale <= 1) return;
    SDL_SetWindowSize(window->handle, (int)(wanted->width * scale), (int)(wanted->height * scale));
    SDL_SetWindowPosition(window->handle, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

float hex_window_measure(const hex_window *window, int *width, int *height) {
    int units = 0;
    SDL_GetWindowSize(window->handle, &units, NULL);
    SDL_GL_GetDrawableSize(window->handle, width, height);
    *width = SDL_max(*width, 1);
    *height = SDL_max(*height, 1);
    return (float)*width / (float)SDL_max(units, 1);
}

/* A driver may refuse the swap interval, or take it and not wait, as some do for a hidden window. The cap is a little
 * above the display's rate, which SDL rounds, so that it never holds up a swap that does wait. */
void hex_window_swap(hex_window *window) {
    enum { USUAL_RATE = 60 };
    SDL_GL_SwapWindow(window->handle);
    if (window->uncapped) return;
    SDL_DisplayMode mode = {0};
    SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode);
    const double now = hex_seconds(), period = 1.0 / ((mode.refresh_rate ? mode.refresh_rate : USUAL_RATE) + 1);
    window->next_frame = fmax(window->next_frame + period, now);
    SDL_Delay((Uint32)(1000 * (window->next_frame - now)));
}

bool hex_window_init(hex_window *window, const hex_window_options *wanted, hex_error *error) {
    *window = (hex_window){.uncapped = wanted->uncapped};
    if (!start_video(error)) return false;
    Uint32 flags =
        SDL_WINDOW_OPENGL | (wanted->hidden ? SDL_WINDOW_HIDDEN : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if ((wanted->gles || !open_with(window, wanted->width, wanted->height, flags, SDL_GL_CONTEXT_PROFILE_CORE, 3)) &&
        !open_with(window, wanted->width, wanted->height, flags, SDL_GL_CONTEXT_PROFILE_ES, 0))
        return hex_fail(error, "the display offers %s OpenGL ES 3.0: %s",
                        wanted->gles ? "no" : "neither OpenGL 3.3 nor", SDL_GetError());
    window->desktop_scale = find_desktop_scale(window->handle);
    if (wanted->follows_desktop) follow_desktop(window, wanted);
    SDL_StopTextInput(); /* or an input method would take the keys */
    SDL_GL_SetSwapInterval(wanted->uncapped ? 0 : 1);
    const char *driver = (const char *)glGetString(GL_RENDERER);
    window->software = driver && (strstr(driver, "llvmpipe") || strstr(driver, "softpipe"));
    return true;
}

void hex_window_finish(hex_window *window) {
    if (window->context) SDL_GL_DeleteContext(window->context);
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_Quit();
}
