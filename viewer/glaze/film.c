/* Runs the film's passes over the part of it that moves. */
#include "glaze/film.h"

#include <math.h>

#include "glaze/texture.h"
#include "shaders/program.h"

/* A change travels one texel in a substep, so within a step it cannot cross the margin. */
enum { FLOW_SUBSTEPS = 4, CLASSIC_SUBSTEPS = 2, MARGIN = FLOW_SUBSTEPS + 1 };
enum { FEW_SPLATS = 4 }; /* as in shaders/glaze/film.glsl */

/* Leaves it bound, and all zero. */
static GLuint make_frame(const GLuint *textures, int count, bool integers, bool *complete) {
    static const GLenum targets[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2,
                                     GL_COLOR_ATTACHMENT3};
    GLuint frame = 0;
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    for (int i = 0; i < count; i++) glFramebufferTexture2D(GL_FRAMEBUFFER, targets[i], GL_TEXTURE_2D, textures[i], 0);
    glDrawBuffers(count, targets);
    *complete &= glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    for (int i = 0; *complete && i < count; i++)
        if (integers)
            glClearBufferuiv(GL_COLOR, i, (GLuint[4]){0});
        else
            glClearBufferfv(GL_COLOR, i, (GLfloat[4]){0});
    return frame;
}

static void draw_plainly(void) {
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_SCISSOR_TEST);
}

/* Makes the pigments that the show pass has drawn the present ones. */
static void keep_pigments(const hex_film *film, hex_area area) {
    for (int i = 0; i < 2; i++) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i);
        hex_glaze_select(0, film->maps[HEX_LOW_PIGMENTS + i]);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.z, area.x, area.z, area.end_x - area.x, area.end_z - area.z);
    }
}

static GLuint make_bytes(int width, int height) {
    return hex_glaze_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, width, height, true);
}

static bool make_targets(hex_film *film) {
    const int width = film->ground->film.end_x, height = film->ground->film.end_z;
    bool complete = true;
    draw_plainly();
    for (int i = 0; i < 2; i++) {
        film->states[i] = hex_glaze_texture(GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, width, height, false);
        film->state_frames[i] = make_frame(&film->states[i], 1, true, &complete);
        film->maps[HEX_LOW_PIGMENTS + i] = make_bytes(width, height);
        film->next_pigments[i] = make_bytes(width, height);
    }
    film->tiles = make_bytes(width / HEX_TILE_TEXELS, height / HEX_TILE_TEXELS);
    film->tile_frame = make_frame(&film->tiles, 1, false, &complete);
    film->reach_map = make_bytes(film->ground->width, film->ground->depth);
    film->reach_frame = make_frame(&film->reach_map, 1, false, &complete);
    film->maps[HEX_SHIFT_MAP] =
        hex_glaze_texture(GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, width, height, true);
    film->maps[HEX_RELIEF_MAP] = make_bytes(width, height);
    const GLuint shown[] = {film->next_pigments[0], film->next_pigments[1], film->maps[HEX_SHIFT_MAP],
                            film->maps[HEX_RELIEF_MAP]};
    film->map_frame = make_frame(shown, HEX_COUNT(shown), false, &complete);
    if (complete) keep_pigments(film, film->ground->film);
    return complete;
}

hex_film *hex_film_create(const hex_height_field *ground, hex_glaze_style style, hex_error *error) {
    static const char *const files[][HEX_FILM_PASSES] = {
        [HEX_GLAZE_FLOW] = {"film_flow.frag", "film_show.frag", "film_watch.frag", "film_reach.frag"},
        [HEX_GLAZE_CLASSIC] = {"film_average.frag", "film_classic.frag", "film_watch.frag", "film_reach.frag"}};
    hex_film *film = hex_new(1, sizeof *film);
    *film = (hex_film){.style = style, .ground = ground};
    film->reaches = hex_new((size_t)ground->width, (size_t)ground->depth);
    bool sound = true;
    for (int i = 0; sound && i < HEX_FILM_PASSES; i++)
        sound = (film->programs[0][i] = hex_program_create("film.vert", files[style][i], error));
    for (int i = 0; sound && i <= HEX_SHOW_PASS; i++)
        sound = (film->programs[1][i] =
                     hex_program_create_variant("film.vert", files[style][i], "#define MANY_SPLATS\n", error));
    glGenVertexArrays(1, &film->empty_array);
    if (sound && (make_targets(film) || hex_fail(error, "the driver cannot draw into the glaze's textures")))
        return film;
    hex_film_destroy(film);
    return NULL;
}

void hex_film_destroy(hex_film *film) {
    if (!film) return;
    for (int i = 0; i < 2 * HEX_FILM_PASSES; i++) glDeleteProgram(film->programs[i % 2][i / 2]);
    glDeleteVertexArrays(1, &film->empty_array);
    glDeleteFramebuffers(2, film->state_frames);
    glDeleteFramebuffers(3, (GLuint[]){film->map_frame, film->tile_frame, film->reach_frame});
    glDeleteTextures(2, film->states);
    glDeleteTextures(HEX_FILM_MAPS, film->maps);
    glDeleteTextures(2, film->next_pigments);
    glDeleteTextures(2, (GLuint[]){film->tiles, film->reach_map});
    free(film->reaches);
    free(film);
}

static void wake(hex_film *film, hex_area area) {
    film->moving = hex_area_join(film->moving, hex_area_around(area, MARGIN, film->ground->film));
}

bool hex_film_wake(hex_film *film, hex_area area) {
    if (film->style == HEX_GLAZE_CLASSIC) return false;
    area = hex_area_around(area, 0, hex_area_join(film->wet, film->moving));
    wake(film, area);
    return !hex_area_is_empty(area);
}

static GLuint use(const hex_film *film, int pass, const hex_splat *splats, int count, int substeps) {
    const GLuint program = film->programs[count > FEW_SPLATS][pass];
    GLfloat shapes[HEX_SPLATS][4] = {0};
    GLfloat pigments[HEX_SPLATS];
    for (int i = 0; i < HEX_SPLATS; i++) pigments[i] = i < count ? (float)splats[i].pigment : -1;
    for (int i = 0; i < count; i++) {
        /* A paraboloid holds half of what its cylinder would. */
        const float square = splats[i].radius * splats[i].radius;
        const float peak = 2 * HEX_COAT * splats[i].volume / ((float)M_PI * square * (float)substeps);
        memcpy(shapes[i], (GLfloat[]){splats[i].x, splats[i].z, 1 / square, peak}, sizeof shapes[i]);
    }
    glUseProgram(program);
    glUniform4fv(glGetUniformLocation(program, "film_splats"), HEX_SPLATS, shapes[0]);
    glUniform4fv(glGetUniformLocation(program, "film_pigments"), HEX_SPLATS / 4, pigments);
    const hex_area all = film->ground->film, moving = film->moving;
    glUniform2f(glGetUniformLocation(program, "film_texel"), 1 / (float)all.end_x, 1 / (float)all.end_z);
    glUniform4f(glGetUniformLocation(program, "film_moving"), (float)moving.x + 0.5F, (float)moving.z + 0.5F,
                (float)moving.end_x - 0.5F, (float)moving.end_z - 0.5F);
    hex_glaze_sample(program, "floor_map", 1, film->ground->floor_map);
    hex_glaze_sample(program, "state_map", 0, film->states[0]);
    return program;
}

static void cover(GLuint frame, hex_area area) {
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glViewport(area.x, area.z, area.end_x - area.x, area.end_z - area.z);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void flow(const hex_film *film, const hex_splat *splats, int count) {
    const int substeps = film->style == HEX_GLAZE_FLOW ? FLOW_SUBSTEPS : CLASSIC_SUBSTEPS;
    const GLuint program = use(film, HEX_FLOW_PASS, splats, count, substeps);
    /* Fresh glaze takes its pattern from a place that wanders, and so lies in rings. */
    const double seconds = (double)film->steps / HEX_STEPS_A_SECOND;
    glUniform2f(glGetUniformLocation(program, "film_fresh_shift"), (float)(7 * sin(0.21 * seconds)),
                (float)(7 * cos(0.29 * seconds)));
    for (int substep = 0; substep < substeps; substep++) {
        const double turns = ((double)film->steps * substeps + substep) * 0.6180339887;
        glUniform1f(glGetUniformLocation(program, "film_rounding"), (float)(0.99 * (turns - floor(turns))));
        hex_glaze_select(0, film->states[substep % 2]);
        cover(film->state_frames[1 - substep % 2], film->moving);
    }
}

static void show(const hex_film *film, const hex_splat *splats, int count) {
    const GLuint program = use(film, HEX_SHOW_PASS, splats, count, 1);
    hex_glaze_sample(program, "low_map", 2, film->maps[HEX_LOW_PIGMENTS]);
    hex_glaze_sample(program, "high_map", 3, film->maps[HEX_HIGH_PIGMENTS]);
    cover(film->map_frame, film->moving);
    if (film->style == HEX_GLAZE_FLOW) keep_pigments(film, film->moving);
}

/* Four bytes a texel, of which all are alike. Free it. */
static uint32_t *cover_and_read(GLuint frame, hex_area area) {
    const int width = area.end_x - area.x, height = area.end_z - area.z;
    uint32_t *texels = hex_new((size_t)width * (size_t)height, sizeof *texels);
    cover(frame, area);
    glReadPixels(area.x, area.z, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texels;
}

bool hex_film_measure(hex_film *film) {
    const hex_height_field *ground = film->ground;
    const float rows = HEX_ROW_SPACING * HEX_TEXELS;
    const hex_area texels = film->unmeasured;
    if (hex_area_is_empty(texels)) return false;
    film->unmeasured = (hex_area){0};
    const hex_area area =
        hex_area_around((hex_area){texels.x / HEX_TEXELS, (int)((float)texels.z / rows), texels.end_x / HEX_TEXELS + 1,
                                   (int)((float)texels.end_z / rows) + 1},
                        2, (hex_area){0, 0, ground->width, ground->depth});
    if (hex_area_is_empty(area)) return false;
    const GLuint program = use(film, HEX_REACH_PASS, NULL, 0, 1);
    glUniform1i(glGetUniformLocation(program, "first_row"), ground->first.z - 1);
    glUniform1i(glGetUniformLocation(program, "classic"), film->style == HEX_GLAZE_CLASSIC);
    hex_glaze_sample(program, "column_map", 0, ground->column_map);
    hex_glaze_sample(program, "shift_map", 1, film->maps[HEX_SHIFT_MAP]);
    hex_glaze_sample(program, "relief_map", 2, film->maps[HEX_RELIEF_MAP]);
    glActiveTexture(GL_TEXTURE0);
    uint32_t *found = cover_and_read(film->reach_frame, area), *next = found;
    bool changed = false;
    for (int z = area.z; z < area.end_z; z++)
        for (int x = area.x; x < area.end_x; x++) {
            uint8_t *reach = &film->reaches[z * ground->width + x];
            changed |= *reach != (uint8_t)*next;
            *reach = (uint8_t)*next++;
        }
    free(found);
    return changed;
}

void hex_film_freeze(hex_film *film) {
    film->wet = hex_area_join(film->wet, film->moving);
    film->moving = (hex_area){0};
}

/* Narrows the moving part to what the last substep changed. It reads back a texel for each tile. */
static void find_moving_tiles(hex_film *film) {
    const int tile = HEX_TILE_TEXELS;
    const hex_area tiles = {film->moving.x / tile, film->moving.z / tile, (film->moving.end_x + tile - 1) / tile,
                            (film->moving.end_z + tile - 1) / tile};
    const int width = tiles.end_x - tiles.x, height = tiles.end_z - tiles.z;
    hex_glaze_sample(use(film, HEX_WATCH_PASS, NULL, 0, 1), "earlier_map", 1, film->states[1]);
    uint32_t *changed = cover_and_read(film->tile_frame, tiles);
    hex_film_freeze(film);
    for (int i = 0; i < width * height; i++) {
        const int x = (tiles.x + i % width) * tile, z = (tiles.z + i / width) * tile;
        if (changed[i]) wake(film, (hex_area){x, z, x + tile, z + tile});
    }
    free(changed);
}

void hex_film_step(hex_film *film, const hex_splat *splats, int count) {
    for (const hex_splat *splat = splats; splat < splats + count; splat++) {
        const int x = (int)splat->x, z = (int)splat->z;
        wake(film, hex_area_around((hex_area){x, z, x + 1, z + 1}, (int)splat->radius + 1, film->ground->film));
    }
    if (hex_area_is_empty(film->moving)) return;
    draw_plainly();
    glBindVertexArray(film->empty_array);
    flow(film, splats, count);
    show(film, splats, count);
    film->unmeasured = hex_area_join(film->unmeasured, film->moving);
    find_moving_tiles(film);
    film->steps++;
    glActiveTexture(GL_TEXTURE0);
}
