/* Sets UTF-8 text on the canvas. */
#ifndef HEX_VIEWER_UI_TOOLKIT_TEXT_H
#define HEX_VIEWER_UI_TOOLKIT_TEXT_H

#include "ui/toolkit/canvas.h"

typedef enum hex_align { HEX_TO_LEFT, HEX_CENTRED, HEX_TO_RIGHT } hex_align;

typedef struct hex_text_style {
    hex_rgba color;
    hex_font_style type;
    hex_align align;
} hex_text_style;

enum { HEX_LINE_HEIGHT = 16 };

float hex_text_width(hex_canvas *canvas, hex_font_style type, const char *text);
/* One line, half way down `rect`. If it is too long it ends in an ellipsis. */
void hex_text_line(hex_canvas *canvas, hex_rect rect, hex_text_style style, const char *text);
void hex_text_format(hex_canvas *canvas, hex_rect rect, hex_text_style style, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Wraps it from the top of `rect` on, as far down as it takes, and returns that height. With a colour of 0 it only
 * measures. */
float hex_text_wrap(hex_canvas *canvas, hex_rect rect, hex_text_style style, const char *text);

#endif
