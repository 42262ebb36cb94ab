/* Sorts the puffs from far to near, and blends them at half the frame's size, or a quarter if they cover much of it:
 * they are soft, and overlap many deep. */
#include "render/billboard_pass.h"

#include <stddef.h>

#include "mesh/billboard_lod.h"
#include "render/render_targets.h"

enum { VEIL, VEIL_DEPTH, CLOUD, TEXTURES };
enum { CORNERS = 3, RANKS = 1 << 14 };

/* A puff of full shine is drawn as if this many cells nearer, so that the core of a fire or a drop shows. */
static const float SHINE_REACH = 5;

/* A puff fades away as its depth falls to its radius, from this many times that. */
static const float FADE_FROM = 3;
/* A lamp whose depth is less than this many radii may light any part of the window. As in point_light.vert. */
static const float NEAR_LAMP = 1.5F;
/* Puffs and lamps with more area than this many windows are drawn at a quarter of the size. */
static const float MOST_WINDOWS = 10, THRIFTY_WINDOWS = 3;

typedef struct sighting {
    hex_puff *puff;
    hex_disc disc;
    float distance;
} sighting;

struct hex_clouds {
    GLuint array, vertices, veil_frame, cloud_frame, textures[TEXTURES];
    int width, height, scale; /* of its buffers, and the frame's pixels across one of theirs */
    hex_puffs in_view, corners;
    HEX_ARRAY(sighting) sightings;
    HEX_ARRAY(uint32_t) order;
    size_t puff_corners; /* the lamps' follow */
    float bounds[4];     /* left, bottom, right and top of what they cover, in clip space */
    bool thrifty;
    hex_thinning thinning;
    uint32_t starts[RANKS + 1];
};

static void describe(GLuint location, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
    glVertexAttribPointer(location, count, type, GL_FALSE, sizeof(hex_puff), (const void *)offset);
}

hex_clouds *hex_clouds_create(bool thrifty) {
    hex_clouds *clouds = hex_new(1, sizeof *clouds);
    clouds->thrifty = thrifty;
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
    free(clouds->order.items);
    free(clouds->corners.items);
    free(clouds->sightings.items);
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

/* Lists the puffs or the lamps that are in view, and widens the bounds to hold them. */
static void sight(hex_clouds *clouds, const hex_geometry *geometry, int kind, hex_view *view) {
    vec4 *to_clip = view->to_clip;
    vec2 zoom;
    for (int axis = 0; axis < 2; axis++)
        zoom[axis] = glm_vec3_norm((vec3){to_clip[0][axis], to_clip[1][axis], to_clip[2][axis]});
    clouds->in_view.count = clouds->sightings.count = 0;
    hex_geometry_puffs(geometry, kind, to_clip, &clouds->in_view);
    for (size_t i = 0; i < clouds->in_view.count; i++) {
        hex_puff *puff = &clouds->in_view.items[i];
        vec4 clip;
        glm_mat4_mulv(to_clip, (vec4){puff->middle[0], puff->middle[1], puff->middle[2], 1}, clip);
        const bool is_lamp = kind == HEX_LAMPS;
        const float radii = clip[3] / puff->radius, stretch = puff->glow ? HEX_FLAME_HEIGHT : 1;
        if (radii <= (is_lamp ? -1 : 1)) continue;
        hex_disc disc = {.radius = {1.5F, 1.5F}};
        if (is_lamp && radii < NEAR_LAMP) {
            /* Its light must reach the part of the view that is no deeper than its own far side. */
            const float farthest = clip[3] + puff->radius;
            if (fabsf(clip[0]) > farthest + puff->radius * zoom[0] ||
                fabsf(clip[1]) > farthest + puff->radius * zoom[1])
                continue;
        } else {
            const float size = 1 / (is_lamp ? radii - 0.5F : radii);
            disc = (hex_disc){{clip[0] / clip[3], clip[1] / clip[3]}, {size * zoom[0], size * zoom[1]}};
        }
        if (fabsf(disc.middle[0]) > 1 + disc.radius[0] || fabsf(disc.middle[1]) > 1 + stretch * disc.radius[1])
            continue;
        for (int axis = 0; axis < 2; axis++) {
            clouds->bounds[axis] = HEX_MIN(clouds->bounds[axis], disc.middle[axis] - stretch * disc.radius[axis]);
            clouds->bounds[2 + axis] =
                HEX_MAX(clouds->bounds[2 + axis], disc.middle[axis] + stretch * disc.radius[axis]);
        }
        if (!is_lamp) puff->thickness *= glm_smoothstep(1, FADE_FROM, radii);
        float distance =
            glm_vec3_distance(puff->middle, view->eye) + SHINE_REACH * (1 - (float)puff->shine / UINT8_MAX);
        *HEX_PUSH(clouds->sightings) = (sighting){puff, disc, distance};
    }
}

static size_t rank_of(float distance, float farthest) { return (size_t)(distance / farthest * (RANKS - 1)); }

/* A counting sort, from near to far. */
static const uint32_t *sort_sightings(hex_clouds *clouds) {
    const sighting *seen = clouds->sightings.items;
    size_t count = clouds->sightings.count;
    float farthest = 1;
    for (size_t i = 0; i < count; i++) farthest = HEX_MAX(farthest, seen[i].distance);
    memset(clouds->starts, 0, sizeof clouds->starts);
    for (size_t i = 0; i < count; i++) clouds->starts[rank_of(seen[i].distance, farthest) + 1]++;
    for (int rank = 0; rank < RANKS; rank++) clouds->starts[rank + 1] += clouds->starts[rank];
    uint32_t *order = HEX_RESERVE(clouds->order, count);
    for (size_t i = 0; i < count; i++) order[clouds->starts[rank_of(seen[i].distance, farthest)]++] = (uint32_t)i;
    return order;
}

/* Adds those that are worth drawing, from far to near, and returns their area in windows. Each is written once for each
 * corner of its triangle, as instances are slow in software. */
static float add_corners(hex_clouds *clouds) {
    if (clouds->sightings.count == 0) return 0;
    const uint32_t *order = sort_sightings(clouds);
    sighting *seen = clouds->sightings.items;
    clouds->thinning = (hex_thinning){.generous = !clouds->thrifty};
    for (size_t i = 0; i < clouds->sightings.count; i++)
        if (!hex_thinning_keeps(&clouds->thinning, seen[order[i]].puff, &seen[order[i]].disc))
            seen[order[i]].puff = NULL;
    for (size_t i = clouds->sightings.count; i-- > 0;)
        for (int corner = 0; seen[order[i]].puff && corner < CORNERS; corner++)
            *HEX_PUSH(clouds->corners) = *seen[order[i]].puff;
    return clouds->thinning.windows;
}

int hex_clouds_gather(hex_clouds *clouds, const hex_geometry *geometry, hex_view *view, int width, int height) {
    memcpy(clouds->bounds, (float[4]){1, 1, -1, -1}, sizeof clouds->bounds);
    clouds->corners.count = 0;
    sight(clouds, geometry, HEX_PUFFS, view);
    float windows = add_corners(clouds);
    clouds->puff_corners = clouds->corners.count;
    sight(clouds, geometry, HEX_LAMPS, view);
    windows += add_corners(clouds);
    if (clouds->corners.count == 0) return 0;

    /* It goes back a little late, so that it does not flicker between the two. */
    const float most = clouds->thrifty ? THRIFTY_WINDOWS : MOST_WINDOWS;
    int scale = clouds->scale = windows > most * (clouds->scale == 4 ? 0.8F : 1) ? 4 : 2;
    resize(clouds, (width + scale - 1) / scale, (height + scale - 1) / scale);
    glBindBuffer(GL_ARRAY_BUFFER, clouds->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(clouds->corners.count * sizeof(hex_puff)), clouds->corners.items,
                 GL_STREAM_DRAW);
    return scale;
}

bool hex_clouds_have_puffs(const hex_clouds *clouds) { return clouds->puff_corners > 0; }

void hex_clouds_confine(const hex_clouds *clouds, int scale) {
    enum { RIM = 4 }; /* pixels, for the puffs that are drawn larger than they are */
    int edges[4];
    for (int i = 0; i < 4; i++) {
        float size = (float)(i & 1 ? clouds->height : clouds->width);
        edges[i] = scale * (int)glm_clamp((clouds->bounds[i] + 1) / 2 * size + (i < 2 ? -RIM : RIM), 0, size);
    }
    glEnable(GL_SCISSOR_TEST);
    glScissor(edges[0], edges[1], edges[2] - edges[0], edges[3] - edges[1]);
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
    GLsizei corners = (GLsizei)clouds->puff_corners;
    glUseProgram(lamp_program);
    glDrawArrays(GL_TRIANGLES, corners, (GLsizei)clouds->corners.count - corners);
    glUseProgram(puff_program);
    glDrawArrays(GL_TRIANGLES, 0, corners);
}
