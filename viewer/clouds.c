/* Sorts the puffs from far to near, and blends them at half the frame's size: they are soft, and overlap many deep. */
#include "clouds.h"

#include <stddef.h>

enum { VEIL, VEIL_DEPTH, CLOUD, TEXTURES };
enum { CORNERS = 3, RANKS = 1 << 14 };

/* A puff of full shine is drawn as if this many cells nearer, so that the core of a fire or a drop shows. */
static const float SHINE_REACH = 5;

struct hex_clouds {
    GLuint array, vertices, veil_frame, cloud_frame, textures[TEXTURES];
    int width, height;
    hex_puffs in_view, corners;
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
    free(clouds->corners.items);
    free(clouds->distances.items);
    free(clouds);
}

static void resize(hex_clouds *clouds, int width, int height) {
    if (width == clouds->width && height == clouds->height) return;
    clouds->width = width;
    clouds->height = height;
    for (int i = 0; i < TEXTURES; i++) {
        bool depth = i == VEIL_DEPTH;
        glActiveTexture(GL_TEXTURE0 + HEX_VEIL_UNIT + (GLenum)i);
        glBindTexture(GL_TEXTURE_2D, clouds->textures[i]);
        glTexImage2D(GL_TEXTURE_2D, 0, depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, width, height, 0,
                     depth ? GL_DEPTH_COMPONENT : GL_RGBA, depth ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, i == CLOUD ? GL_LINEAR : GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, i == CLOUD ? GL_LINEAR : GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glBindFramebuffer(GL_FRAMEBUFFER, i == CLOUD ? clouds->cloud_frame : clouds->veil_frame);
        glFramebufferTexture2D(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               clouds->textures[i], 0);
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
    hex_puff *corners = HEX_RESERVE(clouds->corners, CORNERS * count);
    for (size_t i = 0; i < count; i++) {
        size_t place = clouds->starts[rank_of(distances[i], farthest)]++;
        for (size_t corner = 0; corner < CORNERS; corner++)
            corners[CORNERS * place + corner] = clouds->in_view.items[i];
    }
}

bool hex_clouds_gather(hex_clouds *clouds, const hex_geometry *geometry, hex_view *view, int width, int height) {
    clouds->in_view.count = 0;
    hex_geometry_puffs(geometry, view->to_clip, &clouds->in_view);
    if (clouds->in_view.count == 0) return false;
    resize(clouds, (width + 1) / 2, (height + 1) / 2);
    sort_corners(clouds, view->eye);
    glBindBuffer(GL_ARRAY_BUFFER, clouds->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(CORNERS * clouds->in_view.count * sizeof(hex_puff)),
                 clouds->corners.items, GL_STREAM_DRAW);
    return true;
}

void hex_clouds_draw_veil(const hex_clouds *clouds, hex_geometry *geometry, GLuint program, hex_view *view) {
    glBindFramebuffer(GL_FRAMEBUFFER, clouds->veil_frame);
    glViewport(0, 0, clouds->width, clouds->height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    hex_geometry_draw(geometry, HEX_CLEAR_LAYER, program, view->to_clip, view->eye);
}

void hex_clouds_draw_puffs(const hex_clouds *clouds, GLuint program, const hex_view *view) {
    glBindFramebuffer(GL_FRAMEBUFFER, clouds->cloud_frame);
    glViewport(0, 0, clouds->width, clouds->height);
    glClear(GL_COLOR_BUFFER_BIT);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, view->to_clip[0]);
    glBindVertexArray(clouds->array);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(CORNERS * clouds->in_view.count));
}
