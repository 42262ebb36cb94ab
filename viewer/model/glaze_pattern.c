/* Turns a PNG file into the glaze's colour texture. */
#include <png.h>

#include "model/glaze_update.h"

enum { SIDE = HEX_PATTERN_SIDE };

/* The pixels along one axis that a texel stands for, blended from `first` to `last`. */
typedef struct span {
    size_t first, last;
    float into_last; /* if the picture is enlarged, the weight of the last; else negative, and all weigh the same */
} span;

static span span_of(size_t texel, size_t pixels) {
    if (pixels >= SIDE) return (span){texel * pixels / SIDE, (texel + 1) * pixels / SIDE - 1, -1};
    const float place = HEX_MAX(((float)texel + 0.5F) * (float)pixels / SIDE - 0.5F, 0);
    const size_t first = (size_t)place;
    return (span){first, HEX_MIN(first + 1, pixels - 1), place - (float)first};
}

static float weight_of(span along, size_t pixel) {
    if (along.into_last < 0 || along.first == along.last) return 1 / (float)(along.last - along.first + 1);
    return pixel == along.last ? along.into_last : 1 - along.into_last;
}

static void resample(const unsigned char *rgb, size_t width, size_t height, unsigned char *texel) {
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++, texel += 4) {
        const span across = span_of(i % SIDE, width), down = span_of(i / SIDE, height);
        float sum[3] = {0.5F, 0.5F, 0.5F};
        for (size_t y = down.first; y <= down.last; y++)
            for (size_t x = across.first; x <= across.last; x++) {
                const float weight = weight_of(across, x) * weight_of(down, y);
                for (size_t c = 0; c < 3; c++) sum[c] += weight * (float)rgb[(y * width + x) * 3 + c];
            }
        for (int c = 0; c < 4; c++) texel[c] = c < 3 ? (unsigned char)sum[c] : UINT8_MAX;
    }
}

bool hex_decode_pattern(const void *file, size_t size, hex_bytes *pixels, hex_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, file, size)) return hex_fail(error, "is damaged: %s", image.message);
    if (image.width > HEX_MAX_TEXTURE_SIDE || image.height > HEX_MAX_TEXTURE_SIDE) {
        png_image_free(&image);
        return hex_fail(error, "has more than %d pixels a side", HEX_MAX_TEXTURE_SIDE);
    }
    image.format = PNG_FORMAT_RGB;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    unsigned char *rgb = hex_new((size_t)image.width * image.height, 3);
    const bool sound = png_image_finish_read(&image, &(png_color){UINT8_MAX, UINT8_MAX, UINT8_MAX}, rgb, 0, NULL);
    if (sound) {
        resample(rgb, image.width, image.height, HEX_RESERVE(*pixels, (size_t)4 * SIDE * SIDE));
        pixels->count = (size_t)4 * SIDE * SIDE;
    }
    free(rgb);
    return sound || hex_fail(error, "is damaged: %s", image.message);
}
