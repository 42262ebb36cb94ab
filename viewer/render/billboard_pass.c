/* Sorts the billboards from far to near, and blends them at half the frame's size, or a quarter if they cover much of
 * it: they are soft, and overlap many deep. */
#include "render/billboard_pass.h"

#include <stddef.h>

#include "mesh/billboard_lod.h"
#include "mesh/point_lights.h"
#include "render/render_targets.h"

enum { FRONT_LAYER, FRONT_LAYER_DEPTH, BLENDED, SMALL_SCENE, TEXTURES };
enum { CORNERS = 3, RANKS = 1 << 14 };

/* A billboard of full shine is drawn as if this many cells nearer, so that the core of a fire or a drop shows. */
static const float SHINE_REACH = 5;

/* A billboard fades away as its depth falls to its radius, from this many times that. */
static const float FADE_FROM = 3;
/* A point light whose depth is less than this many radii may light any part of the window. As in point_light.vert. */
static const float NEAR_LIGHT = 1.5F;
/* Billboards and point lights with more area than this many windows are drawn at a quarter of the size. */
static const float MOST_WINDOWS = 10, LOW_QUALITY_WINDOWS = 3;

typedef struct visible_billboard {
    hex_billboard *billboard;
    hex_disc disc;
    float distance;
} visible_billboard;

struct hex_billboard_pass {
    GLuint array, vertices, front_layer_frame, blend_frame, scene_frame, textures[TEXTURES];
    int width, height, scale; /* of its buffers, and the frame's pixels across one of theirs */
    hex_billboards in_view, corners;
    HEX_ARRAY(visible_billboard) visible;
    HEX_ARRAY(uint32_t) order;
    HEX_ARRAY(hex_billboard *) kept; /* from near to far */
    float darkness;
    size_t billboard_corners; /* the point lights' corners follow these */
    float bounds[4];          /* left, bottom, right and top of what they cover, in clip space */
    bool low_quality;
    hex_billboard_lod lod;
    uint32_t starts[RANKS + 1];
};

static void describe(GLuint location, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
    glVertexAttribPointer(location, count, type, GL_FALSE, sizeof(hex_billboard), (const void *)offset);
}

hex_billboard_pass *hex_billboard_pass_create(bool low_quality) {
    hex_billboard_pass *pass = hex_new(1, sizeof *pass);
    pass->low_quality = low_quality;
    glGenFramebuffers(1, &pass->front_layer_frame);
    glGenFramebuffers(1, &pass->blend_frame);
    glGenFramebuffers(1, &pass->scene_frame);
    glGenTextures(TEXTURES, pass->textures);
    glGenVertexArrays(1, &pass->array);
    glGenBuffers(1, &pass->vertices);
    glBindVertexArray(pass->array);
    glBindBuffer(GL_ARRAY_BUFFER, pass->vertices);
    describe(0, 4, GL_FLOAT, offsetof(hex_billboard, middle));
    describe(1, 1, GL_FLOAT, offsetof(hex_billboard, thickness));
    describe(2, 4, GL_UNSIGNED_BYTE, offsetof(hex_billboard, color));
    describe(3, 4, GL_UNSIGNED_BYTE, offsetof(hex_billboard, immersed));
    return pass;
}

void hex_billboard_pass_destroy(hex_billboard_pass *pass) {
    if (!pass) return;
    glDeleteFramebuffers(3, (GLuint[]){pass->front_layer_frame, pass->blend_frame, pass->scene_frame});
    glDeleteTextures(TEXTURES, pass->textures);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->vertices);
    free(pass->in_view.items);
    free(pass->order.items);
    free(pass->kept.items);
    free(pass->corners.items);
    free(pass->visible.items);
    free(pass);
}

static void resize(hex_billboard_pass *pass, int width, int height) {
    if (width == pass->width && height == pass->height) return;
    pass->width = width;
    pass->height = height;
    for (int i = 0; i < TEXTURES; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, i == SMALL_SCENE ? pass->scene_frame
                                          : i == BLENDED   ? pass->blend_frame
                                                           : pass->front_layer_frame);
        hex_attach_texture(pass->textures[i], HEX_FRONT_LAYER_UNIT + i,
                           i == FRONT_LAYER_DEPTH ? GL_DEPTH_COMPONENT24 : GL_RGBA8, width, height,
                           i == BLENDED ? GL_LINEAR : GL_NEAREST);
    }
}

/* Lists the billboards or the point lights that are in view, and widens the bounds to hold them. */
static void find_visible(hex_billboard_pass *pass, const hex_geometry *geometry, int kind, hex_view *view) {
    vec4 *to_clip = view->to_clip;
    vec2 zoom;
    for (int axis = 0; axis < 2; axis++)
        zoom[axis] = glm_vec3_norm((vec3){to_clip[0][axis], to_clip[1][axis], to_clip[2][axis]});
    pass->in_view.count = pass->visible.count = 0;
    hex_geometry_billboards(geometry, kind, to_clip, &pass->in_view);
    for (size_t i = 0; i < pass->in_view.count; i++) {
        hex_billboard *billboard = &pass->in_view.items[i];
        vec4 clip;
        glm_mat4_mulv(to_clip, (vec4){billboard->middle[0], billboard->middle[1], billboard->middle[2], 1}, clip);
        const bool is_light = kind == HEX_LIGHTS;
        if (is_light) billboard->radius = hex_point_light_radius(billboard->thickness, pass->darkness);
        const float radii = clip[3] / billboard->radius, stretch = billboard->glow ? HEX_FLAME_HEIGHT : 1;
        if (radii <= (is_light ? -1 : 1)) continue;
        hex_disc disc = {.radius = {1.5F, 1.5F}};
        if (is_light && radii < NEAR_LIGHT) {
            /* Its light must reach the part of the view that is no deeper than its own far side. */
            const float farthest = clip[3] + billboard->radius;
            if (fabsf(clip[0]) > farthest + billboard->radius * zoom[0] ||
                fabsf(clip[1]) > farthest + billboard->radius * zoom[1])
                continue;
        } else {
            const float size = 1 / (is_light ? radii - 0.5F : radii);
            disc = (hex_disc){{clip[0] / clip[3], clip[1] / clip[3]}, {size * zoom[0], size * zoom[1]}};
        }
        if (fabsf(disc.middle[0]) > 1 + disc.radius[0] || fabsf(disc.middle[1]) > 1 + stretch * disc.radius[1])
            continue;
        for (int axis = 0; axis < 2; axis++) {
            pass->bounds[axis] = HEX_MIN(pass->bounds[axis], disc.middle[axis] - stretch * disc.radius[axis]);
            pass->bounds[2 + axis] = HEX_MAX(pass->bounds[2 + axis], disc.middle[axis] + stretch * disc.radius[axis]);
        }
        if (!is_light) billboard->thickness *= glm_smoothstep(1, FADE_FROM, radii);
        float distance =
            glm_vec3_distance(billboard->middle, view->eye) + SHINE_REACH * (1 - (float)billboard->shine / UINT8_MAX);
        *HEX_PUSH(pass->visible) = (visible_billboard){billboard, disc, distance};
    }
}

static size_t rank_of(float distance, float farthest) { return (size_t)(distance / farthest * (RANKS - 1)); }

/* A counting sort, from near to far. */
static const uint32_t *sort_by_depth(hex_billboard_pass *pass) {
    const visible_billboard *seen = pass->visible.items;
    size_t count = pass->visible.count;
    float farthest = 1;
    for (size_t i = 0; i < count; i++) farthest = HEX_MAX(farthest, seen[i].distance);
    memset(pass->starts, 0, sizeof pass->starts);
    for (size_t i = 0; i < count; i++) pass->starts[rank_of(seen[i].distance, farthest) + 1]++;
    for (int rank = 0; rank < RANKS; rank++) pass->starts[rank + 1] += pass->starts[rank];
    uint32_t *order = HEX_RESERVE(pass->order, count);
    for (size_t i = 0; i < count; i++) order[pass->starts[rank_of(seen[i].distance, farthest)]++] = (uint32_t)i;
    return order;
}

/* Adds those that are worth drawing, from far to near, and returns their area in windows. Each is written once for each
 * corner of its triangle, as instances are slow in software. Point lights come with their atlas. */
static float add_corners(hex_billboard_pass *pass, hex_glow_atlas *glows) {
    if (pass->visible.count == 0) return 0;
    const uint32_t *order = sort_by_depth(pass);
    visible_billboard *seen = pass->visible.items;
    pass->lod = (hex_billboard_lod){.high_quality = !pass->low_quality};
    pass->kept.count = 0;
    for (size_t i = 0; i < pass->visible.count && !(glows && pass->kept.count == HEX_MOST_POINT_LIGHTS); i++)
        if (hex_billboard_lod_keeps(&pass->lod, seen[order[i]].billboard, &seen[order[i]].disc))
            *HEX_PUSH(pass->kept) = seen[order[i]].billboard;
    if (glows) hex_glow_atlas_place(glows, pass->kept.items, pass->kept.count);
    for (size_t i = pass->kept.count; i-- > 0;)
        for (int corner = 0; corner < CORNERS; corner++) *HEX_PUSH(pass->corners) = *pass->kept.items[i];
    return pass->lod.windows;
}

int hex_billboard_pass_gather(hex_billboard_pass *pass, const hex_frame *frame, hex_view *view, float darkness) {
    const hex_geometry *geometry = frame->geometry;
    pass->darkness = darkness;
    memcpy(pass->bounds, (float[4]){1, 1, -1, -1}, sizeof pass->bounds);
    pass->corners.count = 0;
    find_visible(pass, geometry, HEX_BILLBOARDS, view);
    float windows = add_corners(pass, NULL);
    pass->billboard_corners = pass->corners.count;
    find_visible(pass, geometry, HEX_LIGHTS, view);
    windows += add_corners(pass, frame->glows);
    if (pass->corners.count == 0) return 0;

    /* With hysteresis, so that it does not flicker between the two scales. */
    const float most = pass->low_quality ? LOW_QUALITY_WINDOWS : MOST_WINDOWS;
    int scale = pass->scale = windows > most * (pass->scale == 4 ? 0.8F : 1) ? 4 : 2;
    resize(pass, (frame->width + scale - 1) / scale, (frame->height + scale - 1) / scale);
    glBindBuffer(GL_ARRAY_BUFFER, pass->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(pass->corners.count * sizeof(hex_billboard)), pass->corners.items,
                 GL_STREAM_DRAW);
    return scale;
}

bool hex_billboard_pass_has_gas(const hex_billboard_pass *pass) { return pass->billboard_corners > 0; }

void hex_billboard_pass_scissor(const hex_billboard_pass *pass, int scale) {
    enum { MARGIN = 4 }; /* pixels, for the billboards that are drawn larger than they are */
    int edges[4];
    for (int i = 0; i < 4; i++) {
        float size = (float)(i & 1 ? pass->height : pass->width);
        edges[i] = scale * (int)glm_clamp((pass->bounds[i] + 1) / 2 * size + (i < 2 ? -MARGIN : MARGIN), 0, size);
    }
    glEnable(GL_SCISSOR_TEST);
    glScissor(edges[0], edges[1], edges[2] - edges[0], edges[3] - edges[1]);
}

void hex_billboard_pass_copy_scene(const hex_billboard_pass *pass, GLuint scene, const hex_frame *frame) {
    if (pass->corners.count == pass->billboard_corners) return;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, scene);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, pass->scene_frame);
    glBlitFramebuffer(0, 0, frame->width, frame->height, 0, 0, pass->width, pass->height, GL_COLOR_BUFFER_BIT,
                      GL_LINEAR);
}

void hex_billboard_pass_begin_front_layer(const hex_billboard_pass *pass, const float around[4]) {
    glBindFramebuffer(GL_FRAMEBUFFER, pass->front_layer_frame);
    glViewport(0, 0, pass->width, pass->height);
    glClearBufferfv(GL_COLOR, 0, around);
    glClearBufferfv(GL_DEPTH, 0, &(float){around[3] > 0 ? 0 : 1});
}

void hex_billboard_pass_draw(const hex_billboard_pass *pass, GLuint light_program, GLuint billboard_program) {
    glBindFramebuffer(GL_FRAMEBUFFER, pass->blend_frame);
    glDisable(GL_SCISSOR_TEST);
    glClearBufferfv(GL_COLOR, 0, GLM_VEC4_ZERO);
    glBindVertexArray(pass->array);
    GLsizei corners = (GLsizei)pass->billboard_corners;
    glUseProgram(light_program);
    glDrawArrays(GL_TRIANGLES, corners, (GLsizei)pass->corners.count - corners);
    glUseProgram(billboard_program);
    glDrawArrays(GL_TRIANGLES, 0, corners);
}
