/* The window and its GL context. */
#ifndef HEX_VIEWER_WINDOW_H
#define HEX_VIEWER_WINDOW_H

#include <SDL.h>

#include "base/error.h"

typedef struct hex_window {
    SDL_Window *handle;
    SDL_GLContext context;
    bool software; /* there is no GPU behind it */
} hex_window;

/* Finish it whether or not this succeeds. */
bool hex_window_init(hex_window *window, int width, int height, bool hidden, hex_error *error);
void hex_window_finish(hex_window *window);

#endif
