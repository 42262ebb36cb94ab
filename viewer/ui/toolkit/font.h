/* The system's fonts, found by fontconfig and drawn by SDL2_ttf. */
#ifndef HEX_VIEWER_UI_TOOLKIT_FONT_H
#define HEX_VIEWER_UI_TOOLKIT_FONT_H

#include <stdint.h>

#include "base/error.h"

typedef enum hex_type { HEX_BODY_TYPE, HEX_BOLD_TYPE, HEX_SMALL_TYPE, HEX_TYPES } hex_type;

/* A glyph's or an icon's coverage. All in pixels. */
typedef struct hex_bitmap {
    uint8_t *pixels; /* the caller's to free; null if it is blank */
    int width, height;
    int left, top; /* of its corner, from the pen on the baseline; down is positive */
    int advance;
} hex_bitmap;

typedef struct hex_fonts hex_fonts;

/* Null if there is no font. */
hex_fonts *hex_fonts_create(hex_error *error);
void hex_fonts_destroy(hex_fonts *fonts);

/* The size of a type at scale 1, in pixels. */
float hex_type_size(hex_type type);
/* From the first font that has the character. */
hex_bitmap hex_fonts_bitmap(hex_fonts *fonts, hex_type type, float scale, uint32_t character);

/* Takes a character off UTF-8 text that is not at its end. A bad byte gives U+FFFD. */
uint32_t hex_next_character(const char **text);

#endif
