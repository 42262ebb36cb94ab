/* The window and its GL context. */
#ifndef HEX_VIEWER_APP_WINDOW_H
#define HEX_VIEWER_APP_WINDOW_H

#include <SDL.h>

#include "base/error.h"

typedef struct hex_window {
    SDL_Window *handle;
    SDL_GLContext context;
    bool software;       /* there is no GPU behind it */
    float desktop_scale; /* how much larger the desktop wants things, where the window's units are pixels */
    bool uncapped;
    double next_frame; /* the time before which no frame is begun */
} hex_window;

typedef struct hex_window_options {
    int width, height;
    bool hidden, gles;
    bool follows_desktop; /* the size is multiplied by the desktop's scale */
    bool uncapped;        /* frames do not wait for the display */
} hex_window_options;

/* Finish it whether or not this succeeds. */
bool hex_window_init(hex_window *window, const hex_window_options *wanted, hex_error *error);
void hex_window_finish(hex_window *window);

/* Shows the back buffer, and returns no more often than the display refreshes. */
void hex_window_swap(hex_window *window);

/* Gives its size in pixels, and returns how many of those there are to each of the units that the mouse moves in. */
float hex_window_measure(const hex_window *window, int *width, int *height);

#endif
