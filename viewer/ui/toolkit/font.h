/* The system's fonts, found by fontconfig and drawn by SDL2_ttf. */
#ifndef HEX_VIEWER_UI_TOOLKIT_FONT_H
#define HEX_VIEWER_UI_TOOLKIT_FONT_H

#include <stdint.h>

#include "base/error.h"

typedef enum hex_font_style { HEX_BODY_FONT, HEX_BOLD_FONT, HEX_SMALL_FONT, HEX_FONT_STYLES } hex_font_style;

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

/* A style's size at scale 1, in pixels. */
float hex_font_size(hex_font_style type);
/* From the first font that has the character. */
hex_bitmap hex_fonts_bitmap(hex_fonts *fonts, hex_font_style type, float scale, uint32_t character);

/* Takes a character off UTF-8 text that is not at its end. A bad byte gives U+FFFD. */
uint32_t hex_next_character(const char **text);

#endif
