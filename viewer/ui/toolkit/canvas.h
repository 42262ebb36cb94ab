/* Flat shapes and text, gathered in one list of triangles. Lengths are in points: pixels at scale 1. */
#ifndef HEX_VIEWER_UI_TOOLKIT_CANVAS_H
#define HEX_VIEWER_UI_TOOLKIT_CANVAS_H

#include <cglm/cglm.h>

#include "base/memory.h"
#include "ui/toolkit/atlas.h"

typedef struct hex_rect {
    float x, y, width, height;
} hex_rect;

typedef uint32_t hex_rgba; /* 0xRRGGBBAA */

typedef struct hex_flat_vertex {
    float x, y, u, v; /* in pixels and texels */
    uint8_t color[4];
} hex_flat_vertex;

typedef struct hex_picture {
    const uint8_t *rgb; /* null if there is none */
    int width, height;
    size_t first_vertex;
} hex_picture;

typedef struct hex_canvas {
    float scale;         /* pixels for each point */
    float width, height; /* in points */
    hex_rect clip;       /* rectangles, icons and text are cut to it */
    float opacity;       /* of all that is added */

    hex_atlas *atlas;
    HEX_ARRAY(hex_flat_vertex) vertices;
    hex_picture picture;
    uint64_t drawn; /* a digest of what was last drawn */
    unsigned program, picture_program, picture_texture, array, buffer;
} hex_canvas;

/* Needs a current GL context. Finish it whether or not this succeeds. */
bool hex_canvas_init(hex_canvas *canvas, hex_fonts *fonts, hex_error *error);
void hex_canvas_finish(hex_canvas *canvas);

/* Empties it, for a frame of this many pixels. */
void hex_canvas_begin(hex_canvas *canvas, int width, int height, float scale);
/* Whether it holds anything but what was last drawn. */
bool hex_canvas_has_changed(const hex_canvas *canvas);
/* Blends it over the framebuffer that is bound. */
void hex_canvas_draw(hex_canvas *canvas);

void hex_canvas_rect(hex_canvas *canvas, hex_rect rect, float radius, hex_rgba color);
/* In the middle of `rect`. */
void hex_canvas_icon(hex_canvas *canvas, hex_rect rect, hex_icon icon, float size, hex_rgba color);
/* `x` and `y` are the pen's place in pixels. */
void hex_canvas_sprite(hex_canvas *canvas, hex_sprite sprite, float x, float y, hex_rgba color);
/* A canvas has one at most, which is not clipped. Its pixels, row by row from the top, must last until it is drawn. */
void hex_canvas_picture(hex_canvas *canvas, hex_rect rect, const uint8_t *rgb, int width, int height);
void hex_canvas_line(hex_canvas *canvas, const vec2 from, const vec2 to, float width, hex_rgba color);
void hex_canvas_triangle(hex_canvas *canvas, const vec2 a, const vec2 b, const vec2 c, hex_rgba color);

static inline bool hex_rect_holds(hex_rect rect, const vec2 at) {
    return at[0] >= rect.x && at[0] < rect.x + rect.width && at[1] >= rect.y && at[1] < rect.y + rect.height;
}

static inline hex_rect hex_rect_inset(hex_rect rect, float x, float y) {
    return (hex_rect){rect.x + x, rect.y + y, rect.width - 2 * x, rect.height - 2 * y};
}

/* Each takes a strip off one side of `rect`, and returns the strip. */
static inline hex_rect hex_take_left(hex_rect *rect, float width) {
    rect->x += width;
    rect->width -= width;
    return (hex_rect){rect->x - width, rect->y, width, rect->height};
}

static inline hex_rect hex_take_right(hex_rect *rect, float width) {
    rect->width -= width;
    return (hex_rect){rect->x + rect->width, rect->y, width, rect->height};
}

static inline hex_rect hex_take_top(hex_rect *rect, float height) {
    rect->y += height;
    rect->height -= height;
    return (hex_rect){rect->x, rect->y - height, rect->width, height};
}

static inline hex_rect hex_take_bottom(hex_rect *rect, float height) {
    rect->height -= height;
    return (hex_rect){rect->x, rect->y + rect->height, rect->width, height};
}

#endif
