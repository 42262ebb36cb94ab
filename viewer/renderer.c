/* The passes of a frame, and the buffers that they draw into. */
#include "renderer.h"

#include "clouds.h"
#include "program.h"

enum { SHADOW_SIZE = 2048, SHADOW_UNIT = 5, DEPTH_UNIT = 1 };
enum { SKY, SHADOW, OPAQUE, CLEAR, VEIL, PUFF, CLOUDS, PROGRAMS };

/* In a larger world, shadows are drawn only this far from what the camera looks at. */
static const float SHADOW_RADIUS = 224;

/* Toward the sun; a unit vector. */
static vec3 sun = {-0.48F, 0.64F, 0.6F};

struct hex_renderer {
    GLuint programs[PROGRAMS], empty_array;
    hex_clouds *clouds;

    GLuint shadow_frame, shadow_map;
    mat4 to_shadow;
    uint64_t shadow_revision; /* of the opaque meshes in the map */

    /* The scene is drawn into `frame`. `copy` gets its depth, which tells liquids how deep they are, and at the end
     * its colour, with the samples merged. */
    int samples, width, height;
    GLuint frame, copy, buffers[3], depth_map;
};

static GLuint make_depth_map(int width, int height, GLint filter) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, width, height, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void make_shadow_map(hex_renderer *renderer) {
    glGenFramebuffers(1, &renderer->shadow_frame);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_frame);
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    renderer->shadow_map = make_depth_map(SHADOW_SIZE, SHADOW_SIZE, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
}

hex_renderer *hex_renderer_create(int samples, hex_error *error) {
    static const char *const files[PROGRAMS][2] = {
        [SKY] = {"sky.vert", "sky.frag"},         [SHADOW] = {"shadow.vert", "shadow.frag"},
        [OPAQUE] = {"block.vert", "opaque.frag"}, [CLEAR] = {"block.vert", "clear.frag"},
        [VEIL] = {"veil.vert", "veil.frag"},      [PUFF] = {"puff.vert", "puff.frag"},
        [CLOUDS] = {"clouds.vert", "clouds.frag"}};
    hex_renderer *renderer = hex_new_aligned(sizeof *renderer);
    GLint most_samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most_samples);
    *renderer = (hex_renderer){.samples = samples > 1 ? HEX_MIN(samples, most_samples) : 0};
    for (int i = 0; i < PROGRAMS; i++) {
        renderer->programs[i] = hex_program_create(files[i][0], files[i][1], error);
        if (renderer->programs[i]) continue;
        hex_renderer_destroy(renderer);
        return NULL;
    }
    glGenVertexArrays(1, &renderer->empty_array);
    glGenFramebuffers(1, &renderer->frame);
    glGenFramebuffers(1, &renderer->copy);
    glGenRenderbuffers(HEX_COUNT(renderer->buffers), renderer->buffers);
    make_shadow_map(renderer);
    renderer->clouds = hex_clouds_create();
    return renderer;
}

void hex_renderer_destroy(hex_renderer *renderer) {
    if (!renderer) return;
    for (int i = 0; i < PROGRAMS; i++) glDeleteProgram(renderer->programs[i]);
    glDeleteVertexArrays(1, &renderer->empty_array);
    glDeleteFramebuffers(3, (GLuint[]){renderer->frame, renderer->copy, renderer->shadow_frame});
    glDeleteRenderbuffers(HEX_COUNT(renderer->buffers), renderer->buffers);
    glDeleteTextures(2, (GLuint[]){renderer->depth_map, renderer->shadow_map});
    hex_clouds_destroy(renderer->clouds);
    free(renderer);
}

static void attach(const hex_renderer *renderer, int buffer, int samples, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, renderer->buffers[buffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, renderer->width, renderer->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderer->buffers[buffer]);
}

static bool resize(hex_renderer *renderer, int width, int height, hex_error *error) {
    if (width == renderer->width && height == renderer->height) return true;
    renderer->width = width;
    renderer->height = height;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->frame);
    attach(renderer, 0, renderer->samples, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(renderer, 1, renderer->samples, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;

    glBindFramebuffer(GL_FRAMEBUFFER, renderer->copy);
    attach(renderer, 2, 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    glActiveTexture(GL_TEXTURE0 + DEPTH_UNIT);
    glDeleteTextures(1, &renderer->depth_map);
    renderer->depth_map = make_depth_map(width, height, GL_NEAREST);
    return (complete && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) ||
           hex_fail(error, "the driver cannot draw a frame of %d by %d; try a smaller --size, or --samples 1", width,
                    height);
}

/* The map is drawn again only when an opaque block has changed, or the camera has gone far. */
static void draw_shadows(hex_renderer *renderer, hex_geometry *geometry, const hex_camera *camera, vec3 extent) {
    vec3 middle, source;
    glm_vec3_scale(extent, 0.5F, middle);
    float depth = glm_vec3_norm(extent) + 2, radius = fminf(depth / 2, SHADOW_RADIUS);
    for (int axis = 0; depth / 2 > SHADOW_RADIUS && axis < 3; axis++)
        middle[axis] = roundf(glm_clamp(camera->target[axis], 0, extent[axis]) / 32) * 32;
    mat4 projection, to_sun, to_shadow;
    glm_vec3_add(middle, sun, source);
    glm_ortho(-radius, radius, -radius, radius, -depth, depth, projection);
    glm_lookat(source, middle, GLM_YUP, to_sun);
    glm_mat4_mul(projection, to_sun, to_shadow);

    uint64_t revision = hex_geometry_revision(geometry, HEX_OPAQUE_LAYER) + 1;
    bool moved = false;
    for (int column = 0; column < 4; column++) moved |= !glm_vec4_eqv(to_shadow[column], renderer->to_shadow[column]);
    if (revision == renderer->shadow_revision && !moved) return;
    renderer->shadow_revision = revision;
    glm_mat4_copy(to_shadow, renderer->to_shadow);

    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_frame);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 2);
    glUseProgram(renderer->programs[SHADOW]);
    glm_vec3_muladds(sun, depth, source);
    hex_geometry_draw(geometry, HEX_OPAQUE_LAYER, renderer->programs[SHADOW], to_shadow, source);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

static GLuint use(const hex_renderer *renderer, int which, const hex_view *view, vec3 extent) {
    GLuint program = renderer->programs[which];
    glUseProgram(program);
    glUniform3fv(glGetUniformLocation(program, "eye"), 1, view->eye);
    glUniform3fv(glGetUniformLocation(program, "sun"), 1, sun);
    glUniform1f(glGetUniformLocation(program, "haze_distance"), fmaxf(900, 3 * glm_vec3_norm(extent)));
    glUniform2f(glGetUniformLocation(program, "near_far"), view->near, view->far);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_shadow"), 1, GL_FALSE, renderer->to_shadow[0]);
    glUniform1i(glGetUniformLocation(program, "shadow_map"), SHADOW_UNIT);
    glUniform1i(glGetUniformLocation(program, "depth_map"), DEPTH_UNIT);
    glUniform1i(glGetUniformLocation(program, "veil_map"), HEX_VEIL_UNIT);
    glUniform1i(glGetUniformLocation(program, "veil_depth_map"), HEX_VEIL_DEPTH_UNIT);
    glUniform1i(glGetUniformLocation(program, "cloud_map"), HEX_CLOUD_UNIT);
    return program;
}

static void blit(const hex_renderer *renderer, GLuint from, GLuint to, GLbitfield what) {
    int width = renderer->width, height = renderer->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, what, GL_NEAREST);
}

static void draw_sky(const hex_renderer *renderer, hex_view *view, vec3 extent) {
    mat4 from_clip;
    glm_mat4_inv(view->to_clip, from_clip);
    glUniformMatrix4fv(glGetUniformLocation(use(renderer, SKY, view, extent), "from_clip"), 1, GL_FALSE, from_clip[0]);
    glBindVertexArray(renderer->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* Blends them into `onto`. */
static void draw_clouds(const hex_renderer *renderer, hex_geometry *geometry, hex_view *view, vec3 extent,
                        GLuint onto) {
    if (!hex_clouds_gather(renderer->clouds, geometry, view, renderer->width, renderer->height)) return;
    glDepthMask(GL_TRUE);
    hex_clouds_draw_veil(renderer->clouds, geometry, use(renderer, VEIL, view, extent), view);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    hex_clouds_draw_puffs(renderer->clouds, use(renderer, PUFF, view, extent), view);

    glBindFramebuffer(GL_FRAMEBUFFER, onto);
    glViewport(0, 0, renderer->width, renderer->height);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    use(renderer, CLOUDS, view, extent);
    glBindVertexArray(renderer->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
}

bool hex_renderer_draw(hex_renderer *renderer, const hex_frame *frame, hex_error *error) {
    hex_geometry *geometry = frame->geometry;
    const hex_camera *camera = frame->camera;
    int width = frame->width, height = frame->height;
    if (!resize(renderer, width, height, error)) return false;
    vec3 extent;
    hex_geometry_extent(geometry, extent);
    hex_view view = hex_camera_view(camera, (float)width / (float)height, extent);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    hex_bench_lap(frame->bench, "input");
    draw_shadows(renderer, geometry, camera, extent);
    hex_bench_lap(frame->bench, "shadows");

    glBindFramebuffer(GL_FRAMEBUFFER, renderer->frame);
    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    hex_geometry_draw(geometry, HEX_OPAQUE_LAYER, use(renderer, OPAQUE, &view, extent), view.to_clip, view.eye);
    glDepthMask(GL_FALSE);
    hex_bench_lap(frame->bench, "opaque");
    draw_sky(renderer, &view, extent);
    hex_bench_lap(frame->bench, "sky");

    blit(renderer, renderer->frame, renderer->copy, GL_DEPTH_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->frame);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    hex_geometry_draw(geometry, HEX_CLEAR_LAYER, use(renderer, CLEAR, &view, extent), view.to_clip, view.eye);
    glDisable(GL_BLEND);
    hex_bench_lap(frame->bench, "clear");

    if (renderer->samples) blit(renderer, renderer->frame, renderer->copy, GL_COLOR_BUFFER_BIT);
    GLuint merged = renderer->samples ? renderer->copy : renderer->frame;
    draw_clouds(renderer, geometry, &view, extent, merged);
    glBindFramebuffer(GL_FRAMEBUFFER, merged);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glActiveTexture(GL_TEXTURE0);
    hex_bench_lap(frame->bench, "clouds");
    GLenum failure = glGetError();
    return failure == GL_NO_ERROR || hex_fail(error, "OpenGL failed with error 0x%04x", failure);
}

void hex_renderer_present(hex_renderer *renderer) {
    glDisable(GL_SCISSOR_TEST);
    blit(renderer, renderer->samples ? renderer->copy : renderer->frame, 0, GL_COLOR_BUFFER_BIT);
}
