/* Reads pixels back, and writes them with libpng. */
#include "render/screenshot.h"

#include <epoxy/gl.h>
#include <png.h>
#include <string.h>

#include "base/atomic_file.h"
#include "base/memory.h"

bool hex_save_screenshot(const char *path, int width, int height, bool quickly, hex_error *error) {
    size_t count = (size_t)width * (size_t)height;
    unsigned char *pixels = hex_new(count, 4);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < count; i++) memmove(pixels + 3 * i, pixels + 4 * i, 3);

    /* Not png_image_write_to_file, which deletes whatever is at the path if it fails. GL's rows run upward. */
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB,
                       .flags = quickly ? PNG_IMAGE_FLAG_FAST : 0};
    hex_atomic_file draft;
    bool saved = hex_atomic_file_open(&draft, path, error);
    if (saved) {
        const bool encoded = png_image_write_to_stdio(&image, draft.file, 0, pixels, -3 * width, NULL);
        saved = hex_atomic_file_close(&draft, !quickly, error) &&
                (encoded || hex_fail(error, "%s: %s", path, image.message));
        saved = hex_atomic_file_finish(&draft, saved, error);
    }
    free(pixels);
    return saved;
}
