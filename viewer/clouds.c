/* Sorts the puffs from far to near, and blends them at half the frame's size: they are soft, and overlap many deep. */
#include "clouds.h"

#include <stddef.h>

#include "targets.h"

enum { VEIL, VEIL_DEPTH, CLOUD, TEXTURES };
enum { CORNERS = 3, RANKS = 1 << 14 };

/* A puff of full shine is drawn as if this many cells nearer, so that the core of a fire or a drop shows. */
static const float SHINE_REACH = 5;

struct hex_clouds {
    GLuint array, vertices, veil_frame, cloud_frame, textures[TEXTURES];
    int width, height;
    hex_puffs in_view, lamps, corners;
    int bounds[4]; /* left, bottom, right and top of what they cover, in the pixels of these buffers */
    HEX_ARRAY(float) distances;
    uint32_t starts[RANKS + 1];
};

static void describe(GLuint location, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
    glVertexAttribPointer(location, count, type, GL_FALSE, sizeof(hex_puff), (const void *)offset);
}

hex_clouds *hex_clouds_create(void) {
    hex_clouds *clouds = hex_new(1, sizeof *clouds);
    glGenFramebuffers(1, &clouds->veil_frame);
    glGenFramebuffers(1, &clouds->cloud_frame);
    glGenTextures(TEXTURES, clouds->textures);
    glGenVertexArrays(1, &clouds->array);
    glGenBuffers(1, &clouds->vertices);
    glBindVertexArray(clouds->array);
    glBindBuffer(GL_ARRAY_BUFFER, clouds->vertices);
    describe(0, 4, GL_FLOAT, offsetof(hex_puff, middle));
    describe(1, 1, GL_FLOAT, offsetof(hex_puff, thickness));
    describe(2, 4, GL_UNSIGNED_BYTE, offsetof(hex_puff, color));
    describe(3, 4, GL_UNSIGNED_BYTE, offsetof(hex_puff, immersed));
    return clouds;
}

void hex_clouds_destroy(hex_clouds *clouds) {
    if (!clouds) return;
    glDeleteFramebuffers(2, (GLuint[]){clouds->veil_frame, clouds->cloud_frame});
    glDeleteTextures(TEXTURES, clouds->textures);
    glDeleteVertexArrays(1, &clouds->array);
    glDeleteBuffers(1, &clouds->vertices);
    free(clouds->in_view.items);
    free(clouds->lamps.items);
    free(clouds->corners.items);
    free(clouds->distances.items);
    free(clouds);
}

static void resize(hex_clouds *clouds, int width, int height) {
    if (width == clouds->width && height == clouds->height) return;
    clouds->width = width;
    clouds->height = height;
    for (int i = 0; i < TEXTURES; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, i == CLOUD ? clouds->cloud_frame : clouds->veil_frame);
        hex_attach_texture(clouds->textures[i], HEX_VEIL_UNIT + i, i == VEIL_DEPTH ? GL_DEPTH_COMPONENT24 : GL_RGBA8,
                           width, height, i == CLOUD ? GL_LINEAR : GL_NEAREST);
    }
}

static size_t rank_of(float distance, float farthest) { return (size_t)((1 - distance / farthest) * (RANKS - 1)); }

/* A counting sort. Each puff is written once for each corner of its triangle, as instances are slow in software. */
static void sort_corners(hex_clouds *clouds, vec3 eye) {
    size_t count = clouds->in_view.count;
    float *distances = HEX_RESERVE(clouds->distances, count), farthest = 1;
    for (size_t i = 0; i < count; i++) {
        hex_puff *puff = &clouds->in_view.items[i];
        distances[i] = glm_vec3_distance(puff->middle, eye) + SHINE_REACH * (1 - (float)puff->shine / UINT8_MAX);
        farthest = fmaxf(farthest, distances[i]);
    }
    memset(clouds->starts, 0, sizeof clouds->starts);
    for (size_t i = 0; i < count; i++) clouds->starts[rank_of(distances[i], farthest) + 1]++;
    for (int rank = 0; rank < RANKS; rank++) clouds->starts[rank + 1] += clouds->starts[rank];
    hex_puff *corners = HEX_RESERVE(clouds->corners, CORNERS * (count + clouds->lamps.count));
    for (size_t i = 0; i < CORNERS * clouds->lamps.count; i++)
        corners[CORNERS * count + i] = clouds->lamps.items[i / CORNERS];
    for (size_t i = 0; i < count; i++) {
        size_t place = clouds->starts[rank_of(distances[i], farthest)]++;
        for (size_t corner = 0; corner < CORNERS; corner++)
            corners[CORNERS * place + corner] = clouds->in_view.items[i];
    }
}

/* Drops those out of view, and widens `bounds`, in clip space, to hold the rest. */
static void keep_in_view(hex_puffs *puffs, hex_view *view, vec4 bounds) {
    vec4 *to_clip = view->to_clip;
    vec2 zoom;
    for (int axis = 0; axis < 2; axis++)
        zoom[axis] = glm_vec3_norm((vec3){to_clip[0][axis], to_clip[1][axis], to_clip[2][axis]});
    size_t kept = 0;
    for (size_t i = 0; i < puffs->count; i++) {
        hex_puff *puff = &puffs->items[i];
        vec4 clip;
        glm_mat4_mulv(to_clip, (vec4){puff->middle[0], puff->middle[1], puff->middle[2], 1}, clip);
        if (clip[3] < view->near) continue;
        float reach = puff->radius * (puff->glow ? HEX_FLAME_HEIGHT : 1) / clip[3];
        vec2 at = {clip[0] / clip[3], clip[1] / clip[3]};
        if (fabsf(at[0]) > 1 + reach * zoom[0] || fabsf(at[1]) > 1 + reach * zoom[1]) continue;
        for (int axis = 0; axis < 2; axis++) {
            bounds[axis] = HEX_MIN(bounds[axis], at[axis] - reach * zoom[axis]);
            bounds[2 + axis] = HEX_MAX(bounds[2 + axis], at[axis] + reach * zoom[axis]);
        }
        puffs->items[kept++] = *puff;
    }
    puffs->count = kept;
}

bool hex_clouds_gather(hex_clouds *clouds, const hex_geometry *geometry, hex_view *view, int width, int height) {
    enum { RIM = 4 }; /* pixels, for the puffs that are drawn larger than they are */
    vec4 bounds = {1, 1, -1, -1};
    for (int kind = 0; kind < HEX_CLOUD_KINDS; kind++) {
        hex_puffs *puffs = kind == HEX_LAMPS ? &clouds->lamps : &clouds->in_view;
        puffs->count = 0;
        hex_geometry_puffs(geometry, kind, view->to_clip, puffs);
        keep_in_view(puffs, view, bounds);
    }
    size_t count = clouds->in_view.count + clouds->lamps.count;
    if (count == 0) return false;
    resize(clouds, (width + 1) / 2, (height + 1) / 2);
    for (int i = 0; i < 4; i++) {
        float size = (float)(i & 1 ? clouds->height : clouds->width);
        clouds->bounds[i] = (int)glm_clamp((bounds[i] + 1) / 2 * size + (i < 2 ? -RIM : RIM), 0, size);
    }
    sort_corners(clouds, view->eye);
    glBindBuffer(GL_ARRAY_BUFFER, clouds->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(CORNERS * count * sizeof(hex_puff)), clouds->corners.items,
                 GL_STREAM_DRAW);
    return true;
}

bool hex_clouds_have_puffs(const hex_clouds *clouds) { return clouds->in_view.count > 0; }

void hex_clouds_confine(const hex_clouds *clouds, int scale) {
    const int *bounds = clouds->bounds;
    glEnable(GL_SCISSOR_TEST);
    glScissor(scale * bounds[0], scale * bounds[1], scale * (bounds[2] - bounds[0]), scale * (bounds[3] - bounds[1]));
}

void hex_clouds_start_veil(const hex_clouds *clouds, const float around[4]) {
    glBindFramebuffer(GL_FRAMEBUFFER, clouds->veil_frame);
    glViewport(0, 0, clouds->width, clouds->height);
    glClearBufferfv(GL_COLOR, 0, around);
    glClearBufferfv(GL_DEPTH, 0, &(float){around[3] > 0 ? 0 : 1});
}

void hex_clouds_draw(const hex_clouds *clouds, GLuint lamp_program, GLuint puff_program) {
    glBindFramebuffer(GL_FRAMEBUFFER, clouds->cloud_frame);
    glDisable(GL_SCISSOR_TEST);
    glClearBufferfv(GL_COLOR, 0, GLM_VEC4_ZERO);
    glBindVertexArray(clouds->array);
    GLsizei corners = (GLsizei)(CORNERS * clouds->in_view.count);
    glUseProgram(lamp_program);
    glDrawArrays(GL_TRIANGLES, corners, (GLsizei)(CORNERS * clouds->lamps.count));
    glUseProgram(puff_program);
    glDrawArrays(GL_TRIANGLES, 0, corners);
}
