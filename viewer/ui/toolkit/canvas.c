/* Every shape is a piece of the atlas times a colour, which keeps the shader trivial for software GL. */
#include "ui/toolkit/canvas.h"

#include <string.h>
#include <xxhash.h>

#include "shaders/program.h"

bool hex_canvas_init(hex_canvas *canvas, hex_fonts *fonts, hex_error *error) {
    *canvas = (hex_canvas){.atlas = hex_atlas_create(fonts)};
    glGenVertexArrays(1, &canvas->array);
    glGenBuffers(1, &canvas->buffer);
    glBindVertexArray(canvas->array);
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(hex_flat_vertex), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(hex_flat_vertex),
                          (void *)offsetof(hex_flat_vertex, color)); /* NOLINT(performance-no-int-to-ptr): GL's way */
    glBindVertexArray(0);
    canvas->program = hex_program_create("canvas.vert", "canvas.frag", error);
    glGenTextures(1, &canvas->picture_texture);
    if (canvas->program) canvas->picture_program = hex_program_create("canvas.vert", "picture.frag", error);
    return canvas->picture_program;
}

void hex_canvas_finish(hex_canvas *canvas) {
    if (!canvas->atlas) return;
    hex_atlas_destroy(canvas->atlas);
    glDeleteProgram(canvas->program);
    glDeleteProgram(canvas->picture_program);
    glDeleteTextures(1, &canvas->picture_texture);
    glDeleteVertexArrays(1, &canvas->array);
    glDeleteBuffers(1, &canvas->buffer);
    free(canvas->vertices.items);
}

void hex_canvas_begin(hex_canvas *canvas, int width, int height, float scale) {
    if (hex_atlas_prepare(canvas->atlas, scale)) canvas->drawn = 0;
    canvas->scale = scale;
    canvas->width = (float)width / scale;
    canvas->height = (float)height / scale;
    canvas->clip = (hex_rect){0, 0, canvas->width, canvas->height};
    canvas->opacity = 1;
    canvas->vertices.count = 0;
    canvas->picture = (hex_picture){0};
}

static uint64_t digest_of(const hex_canvas *canvas) {
    const hex_picture *picture = &canvas->picture;
    return XXH3_64bits(canvas->vertices.items, canvas->vertices.count * sizeof(hex_flat_vertex)) +
           XXH3_64bits(picture->rgb, 3 * (size_t)picture->width * (size_t)picture->height);
}

bool hex_canvas_has_changed(const hex_canvas *canvas) { return digest_of(canvas) != canvas->drawn; }

static void draw_vertices(const hex_canvas *canvas, unsigned program, size_t first, size_t end) {
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "canvas_size"), roundf(canvas->width * canvas->scale),
                roundf(canvas->height * canvas->scale));
    glDrawArrays(GL_TRIANGLES, (GLint)first, (GLsizei)(end - first));
}

/* It and all that lies under it. Returns the first vertex that is left. */
static size_t draw_picture(hex_canvas *canvas) {
    const hex_picture *picture = &canvas->picture;
    draw_vertices(canvas, canvas->program, 0, picture->first_vertex);
    glBindTexture(GL_TEXTURE_2D, canvas->picture_texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, picture->width, picture->height, 0, GL_RGB, GL_UNSIGNED_BYTE, picture->rgb);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    draw_vertices(canvas, canvas->picture_program, picture->first_vertex, picture->first_vertex + 6);
    hex_atlas_bind(canvas->atlas);
    return picture->first_vertex + 6;
}

void hex_canvas_draw(hex_canvas *canvas) {
    canvas->drawn = digest_of(canvas);
    if (!canvas->vertices.count) return;
    const float width = roundf(canvas->width * canvas->scale), height = roundf(canvas->height * canvas->scale);
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    hex_atlas_bind(canvas->atlas);
    glBindVertexArray(canvas->array);
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(canvas->vertices.count * sizeof(hex_flat_vertex)),
                 canvas->vertices.items, GL_STREAM_DRAW);
    draw_vertices(canvas, canvas->program, canvas->picture.rgb ? draw_picture(canvas) : 0, canvas->vertices.count);
    glBindVertexArray(0);
    glDisable(GL_BLEND);
}

static void add_vertex(hex_canvas *canvas, float x, float y, float u, float v, hex_rgba color) {
    const uint8_t alpha = (uint8_t)((float)(color & 255) * canvas->opacity);
    *HEX_PUSH(canvas->vertices) =
        (hex_flat_vertex){x, y, u, v, {color >> 24, color >> 16 & 255, color >> 8 & 255, alpha}};
}

/* A box of pixels. It shows the atlas from (u, v) on, texel for pixel, or is solid if `u` is 0. */
static void add_box(hex_canvas *canvas, hex_rect box, float u, float v, hex_rgba color) {
    const hex_rect clip = canvas->clip;
    const float scale = canvas->scale;
    const float xs[] = {fmaxf(box.x, roundf(clip.x * scale)),
                        fminf(box.x + box.width, roundf((clip.x + clip.width) * scale))};
    const float ys[] = {fmaxf(box.y, roundf(clip.y * scale)),
                        fminf(box.y + box.height, roundf((clip.y + clip.height) * scale))};
    if (xs[0] >= xs[1] || ys[0] >= ys[1] || !(color & 255)) return;
    static const int corners[] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6; i++) {
        const float x = xs[corners[i] & 1], y = ys[corners[i] >> 1];
        add_vertex(canvas, x, y, u > 0 ? u + x - box.x : 1, u > 0 ? v + y - box.y : 1, color);
    }
}

void hex_canvas_rect(hex_canvas *canvas, hex_rect rect, float radius, hex_rgba color) {
    const float scale = canvas->scale, x = roundf(rect.x * scale), y = roundf(rect.y * scale);
    const float width = roundf((rect.x + rect.width) * scale) - x, height = roundf((rect.y + rect.height) * scale) - y;
    const float r = fmaxf(0, floorf(fminf(roundf(radius * scale), fminf(width, height) / 2)));
    add_box(canvas, (hex_rect){x, y + r, width, height - 2 * r}, 0, 0, color);
    if (r < 1) return;
    const hex_sprite disc = hex_atlas_icon(canvas->atlas, HEX_DISC_ICON, 2 * (int)r);
    for (int low = 0; low < 2; low++) {
        const float top = low ? y + height - r : y, v = (float)disc.y + (low ? r : 0);
        add_box(canvas, (hex_rect){x, top, r, r}, disc.x, v, color);
        add_box(canvas, (hex_rect){x + r, top, width - 2 * r, r}, 0, 0, color);
        add_box(canvas, (hex_rect){x + width - r, top, r, r}, (float)disc.x + r, v, color);
    }
}

void hex_canvas_sprite(hex_canvas *canvas, hex_sprite sprite, float x, float y, hex_rgba color) {
    hex_rect box = {roundf(x) + (float)sprite.left, roundf(y) + (float)sprite.top, sprite.width, sprite.height};
    add_box(canvas, box, sprite.x, sprite.y, color);
}

void hex_canvas_icon(hex_canvas *canvas, hex_rect rect, hex_icon icon, float size, hex_rgba color) {
    const float scale = canvas->scale, pixels = roundf(size * scale);
    hex_canvas_sprite(canvas, hex_atlas_icon(canvas->atlas, icon, (int)pixels),
                      (rect.x + rect.width / 2) * scale - pixels / 2, (rect.y + rect.height / 2) * scale - pixels / 2,
                      color);
}

void hex_canvas_picture(hex_canvas *canvas, hex_rect rect, const uint8_t *rgb, int width, int height) {
    static const int corners[] = {0, 1, 2, 2, 1, 3};
    canvas->picture = (hex_picture){rgb, width, height, canvas->vertices.count};
    for (int i = 0; i < 6; i++) {
        const float right = (float)(corners[i] & 1), down = (float)(corners[i] >> 1);
        add_vertex(canvas, roundf((rect.x + right * rect.width) * canvas->scale),
                   roundf((rect.y + down * rect.height) * canvas->scale), right * (float)width, down * (float)height,
                   0xffffffff);
    }
}

void hex_canvas_line(hex_canvas *canvas, const vec2 from, const vec2 to, float width, hex_rgba color) {
    const float scale = canvas->scale, length = hypotf(to[0] - from[0], to[1] - from[1]), half = width * scale / 2;
    if (length < 0.01F) return;
    /* Three strips along it, of which the outer two fade over a pixel. */
    const float across[] = {-half - 0.5F, -half + 0.5F, half - 0.5F, half + 0.5F};
    const float normal[] = {(from[1] - to[1]) / length, (to[0] - from[0]) / length};
    static const int corners[] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 18; i++) {
        const int edge = i / 6 + (corners[i % 6] >> 1);
        const float *end = corners[i % 6] & 1 ? to : from;
        add_vertex(canvas, end[0] * scale + normal[0] * across[edge], end[1] * scale + normal[1] * across[edge], 1, 1,
                   edge % 3 ? color : color & ~255U);
    }
}

void hex_canvas_triangle(hex_canvas *canvas, const vec2 a, const vec2 b, const vec2 c, hex_rgba color) {
    const float *corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        add_vertex(canvas, corners[i][0] * canvas->scale, corners[i][1] * canvas->scale, 1, 1, color);
}
