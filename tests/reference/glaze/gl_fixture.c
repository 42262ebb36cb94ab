/* Drives the glaze as the viewer does. */
#include "gl_fixture.h"

#include "app/window.h"
#include "shaders/program.h"

static hex_window window;

static void close_context(void) { hex_window_finish(&window); }

void open_context(void) {
    hex_error error;
    if (window.handle) return;
    if (!hex_window_init(&window, &(hex_window_options){16, 16, .hidden = true, .gles = getenv("GLES")}, &error))
        fail_msg("%s", error.text);
    atexit(close_context);
    print_message("context: %s\n", epoxy_is_desktop_gl() ? "desktop" : "embedded");
}

static void follow(fixture *self) {
    hex_error error;
    int32_t chunks[8];
    for (int32_t i = 0; i < self->replica->grid.count; i++) chunks[i] = i;
    if (!hex_glaze_follow(self->glaze, self->replica, chunks, (size_t)self->replica->grid.count, &error))
        fail_msg("%s", error.text);
}

void fill(fixture *self, hex_point low, hex_point high, int block) {
    FOR_CELLS (at, ((hex_point){high.x + 1, high.y + 1, high.z + 1}))
        if (at.x >= low.x && at.y >= low.y && at.z >= low.z)
            hex_chunk_set(&self->replica->chunks[hex_grid_chunk_of(&self->replica->grid, at)], hex_wrapped_index(at),
                          (uint64_t)block);
    follow(self);
}

fixture fixture_with(hex_glaze_style style, const hex_bytes *pattern) {
    open_context();
    hex_grid grid;
    assert_true(hex_grid_init(&grid, (hex_point){SIDE, 16, ROWS}));
    fixture self = {hex_replica_create(&grid), hex_glaze_create(), {0.6F, 0.8F, 0}};
    self.replica->looks[STONE] = (hex_appearance){.visibility = HEX_OPAQUE};
    self.replica->looks[WATER] = (hex_appearance){.visibility = HEX_SEE_THROUGH, .liquid = true};
    hex_glaze_update orders = {.restart = true, .recipe = HEX_DEFAULT_RECIPE};
    orders.recipe.style = style;
    if (pattern) orders.recipe.texture = *pattern;
    hex_glaze_apply(self.glaze, &orders);
    fill(&self, (hex_point){0}, (hex_point){SIDE - 1, 0, ROWS - 1}, STONE);
    return self;
}

void fixture_finish(fixture *self) {
    hex_glaze_destroy(self->glaze);
    hex_replica_destroy(self->replica);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void pour(fixture *self, int x, int z, uint32_t color, double rate) {
    hex_pour one = {.stops = {{x, z}}, .stop_count = 1, .color = color, .seconds = 1, .rate = rate, .radius = 1.5};
    hex_glaze_apply(self->glaze, &(hex_glaze_update){.recipe.pours = {&one, 1, 1}});
    follow(self);
}

void run(fixture *self, double seconds) { hex_glaze_advance(self->glaze, seconds, INFINITY); }

void read_sheet(const fixture *self, sheet *state) {
    static GLuint values[ALL][4];
    assert_int_equal(self->glaze->ground->film.end_x * self->glaze->ground->film.end_z, ALL);
    glBindFramebuffer(GL_FRAMEBUFFER, self->glaze->film->state_frames[0]);
    glReadPixels(0, 0, TEXELS, TEXELS, GL_RGBA_INTEGER, GL_UNSIGNED_INT, values);
    for (int i = 0; i < ALL; i++)
        state->at[i / TEXELS][i % TEXELS] =
            (texel){(int)values[i][0], (int)values[i][1], {(int)values[i][2], (int)values[i][3]}};
}

int64_t volume_of(const sheet *state) {
    int64_t sum = 0;
    for (int i = 0; i < ALL; i++)
        sum += state->at[i / TEXELS][i % TEXELS].amount + state->at[i / TEXELS][i % TEXELS].hung;
    return sum;
}

hex_column texel_of(int x, int z) {
    return (hex_column){(int)((x + 1 + 0.5 * (z & 1)) * HEX_TEXELS), (int)((z * sqrt(0.75) + 1) * HEX_TEXELS)};
}

/* The vectors are the origin, a pixel to the right, one up, and the normal. */
static void draw_patch(const fixture *self, const float vectors[4][3], picture *seen) {
    static const char *const names[] = {"origin", "right", "up", "normal"};
    hex_error error;
    assert_non_null(hex_glaze_defines(self->glaze));
    const GLuint program =
        hex_program_create_variant("film.vert", "patch.frag", hex_glaze_defines(self->glaze), &error);
    if (!program) fail_msg("%s", error.text);
    GLuint frame = 0, buffer = 0, array = 0;
    glGenFramebuffers(1, &frame);
    glGenRenderbuffers(1, &buffer);
    glGenVertexArrays(1, &array);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, TEXELS, TEXELS);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffer);
    glUseProgram(program);
    hex_glaze_bind(self->glaze, program);
    for (int i = 0; i < 4; i++) glUniform3fv(glGetUniformLocation(program, names[i]), 1, vectors[i]);
    glUniform3fv(glGetUniformLocation(program, "sun"), 1, self->sun);
    glUniform3f(glGetUniformLocation(program, "eye"), 15, 1000, 15);
    glViewport(0, 0, TEXELS, TEXELS);
    glBindVertexArray(array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, TEXELS, TEXELS, GL_RGBA, GL_UNSIGNED_BYTE, seen->at);
    glDeleteVertexArrays(1, &array);
    glDeleteRenderbuffers(1, &buffer);
    glDeleteFramebuffers(1, &frame);
    glDeleteProgram(program);
}

void look_down(const fixture *self, float height, picture *seen) {
    const float step = 1.0F / HEX_TEXELS;
    draw_patch(self, (const float[4][3]){{-1, height, -1}, {step, 0, 0}, {0, 0, step}, {0, 1, 0}}, seen);
}

void look_at_wall(const fixture *self, hex_column column, float top, picture *seen) {
    const float edge = 0.577F, x = (float)column.x + 0.5F * (float)(column.z & 1) + 0.5F;
    const float z = (float)column.z * HEX_ROW_SPACING - edge / 2;
    draw_patch(self, (const float[4][3]){{x, top, z}, {0, 0, edge / TEXELS}, {0, -0.125F, 0}, {1, 0, 0}}, seen);
}
