/* Measures, cuts and wraps text, a glyph at a time. */
#include "ui/toolkit/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { ELLIPSIS = 0x2026 };

static hex_sprite next_glyph(hex_canvas *canvas, hex_font_style type, const char **text) {
    const uint32_t character = hex_next_character(text);
    return hex_atlas_glyph(canvas->atlas, type, character < ' ' ? ' ' : character);
}

/* Where the part of the text ends that fits in `room` pixels. `used` gets that part's width. */
static const char *fit(hex_canvas *canvas, hex_font_style type, const char *text, float room, float *used) {
    *used = 0;
    for (const char *next = text; *text; text = next) {
        const float advance = next_glyph(canvas, type, &next).advance;
        if (*used + advance > room + 0.5F) break;
        *used += advance;
    }
    return text;
}

static float baseline_of(const hex_canvas *canvas, hex_rect rect, hex_font_style type) {
    return (rect.y + rect.height / 2 + 0.35F * hex_font_size(type)) * canvas->scale;
}

static void set(hex_canvas *canvas, float x, float y, hex_text_style style, const char *text, const char *end) {
    while (text < end) {
        const hex_sprite glyph = next_glyph(canvas, style.type, &text);
        hex_canvas_sprite(canvas, glyph, x, y, style.color);
        x += (float)glyph.advance;
    }
}

float hex_text_width(hex_canvas *canvas, hex_font_style type, const char *text) {
    float used = 0;
    fit(canvas, type, text, INFINITY, &used);
    return used / canvas->scale;
}

void hex_text_line(hex_canvas *canvas, hex_rect rect, hex_text_style style, const char *text) {
    if (rect.y > canvas->clip.y + canvas->clip.height || rect.y + rect.height < canvas->clip.y) return;
    const float room = rect.width * canvas->scale, y = baseline_of(canvas, rect, style.type);
    float used = 0, x = rect.x * canvas->scale;
    const char *end = fit(canvas, style.type, text, room, &used);
    if (*end) {
        const hex_sprite ellipsis = hex_atlas_glyph(canvas->atlas, style.type, ELLIPSIS);
        end = fit(canvas, style.type, text, room - (float)ellipsis.advance, &used);
        hex_canvas_sprite(canvas, ellipsis, x + used, y, style.color);
    } else {
        x += (room - used) * (float)style.align / 2;
    }
    set(canvas, x, y, style, text, end);
}

void hex_text_format(hex_canvas *canvas, hex_rect rect, hex_text_style style, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hex_text_line(canvas, rect, style, text);
}

/* After a space if there is one, else after a path's slash, else anywhere. */
static const char *break_before(const char *text, const char *end) {
    if (!*end || *end == ' ') return end;
    for (const char *mark = " /"; *mark; mark++) {
        const char *found = memrchr(text, *mark, (size_t)(end - text));
        if (found && found - text > (end - text) / 3) return found + 1;
    }
    return end;
}

float hex_text_wrap(hex_canvas *canvas, hex_rect rect, hex_text_style style, const char *text) {
    hex_rect line = {rect.x, rect.y, rect.width, HEX_LINE_HEIGHT};
    for (; *text; line.y += HEX_LINE_HEIGHT) {
        float used = 0;
        const char *end = break_before(text, fit(canvas, style.type, text, rect.width * canvas->scale, &used));
        if (end == text) hex_next_character(&end);
        if (style.color) set(canvas, line.x * canvas->scale, baseline_of(canvas, line, style.type), style, text, end);
        text = end + strspn(end, " ");
    }
    return line.y - rect.y;
}
