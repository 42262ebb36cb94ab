/* Saves a frame as a PNG. */
#ifndef HEX_VIEWER_RENDER_SCREENSHOT_H
#define HEX_VIEWER_RENDER_SCREENSHOT_H

#include "base/error.h"

/* Reads the framebuffer that is bound for reading. `quickly` makes a larger file in less time. */
bool hex_save_screenshot(const char *path, int width, int height, bool quickly, hex_error *error);

#endif
