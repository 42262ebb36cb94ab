/* Makes the framebuffers, and keeps them as large as the frame. */
#include "render/render_targets.h"

#include "base/memory.h"

void hex_attach_texture(GLuint texture, int unit, GLint format, int width, int height, GLint filter) {
    bool depth = format == GL_DEPTH_COMPONENT24;
    GLenum channels = depth ? GL_DEPTH_COMPONENT : format == GL_RGBA ? GL_BGRA : GL_RGBA;
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, channels, depth ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture,
                           0);
}

GLuint hex_make_depth_frame(void) {
    GLuint frame = 0;
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
    return frame;
}

void hex_render_targets_init(hex_render_targets *targets, int samples) {
    GLint most_samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most_samples);
    *targets = (hex_render_targets){.samples = samples > 1 ? HEX_MIN(samples, most_samples) : 0,
                                    .exits = hex_make_depth_frame()};
    glGenFramebuffers(1, &targets->scene);
    glGenFramebuffers(1, &targets->copy);
    glGenFramebuffers(1, &targets->shot);
    glGenRenderbuffers(HEX_COUNT(targets->buffers), targets->buffers);
    glGenTextures(HEX_COUNT(targets->maps), targets->maps);
    targets->merged = targets->samples ? targets->copy : targets->scene;
}

void hex_render_targets_finish(hex_render_targets *targets) {
    glDeleteFramebuffers(4, (GLuint[]){targets->scene, targets->copy, targets->exits, targets->shot});
    glDeleteRenderbuffers(HEX_COUNT(targets->buffers), targets->buffers);
    glDeleteTextures(HEX_COUNT(targets->maps), targets->maps);
}

static void attach(const hex_render_targets *targets, int buffer, int samples, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, targets->buffers[buffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, targets->width, targets->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, targets->buffers[buffer]);
}

static bool is_complete(void) { return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE; }

bool hex_render_targets_resize(hex_render_targets *targets, int width, int height, hex_error *error) {
    if (width == targets->width && height == targets->height) return true;
    targets->width = width;
    targets->height = height;
    glBindFramebuffer(GL_FRAMEBUFFER, targets->scene);
    if (targets->samples || !epoxy_is_desktop_gl())
        attach(targets, 0, targets->samples, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    else
        hex_attach_texture(targets->maps[2], 0, GL_RGBA, width, height, GL_NEAREST);
    attach(targets, 1, targets->samples, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    bool complete = is_complete();

    glBindFramebuffer(GL_FRAMEBUFFER, targets->copy);
    attach(targets, 2, 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    hex_attach_texture(targets->maps[0], HEX_SCENE_DEPTH_UNIT, GL_DEPTH_COMPONENT24, width, height, GL_NEAREST);
    complete &= is_complete();

    glBindFramebuffer(GL_FRAMEBUFFER, targets->shot);
    attach(targets, 3, 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    complete &= is_complete();

    glBindFramebuffer(GL_FRAMEBUFFER, targets->exits);
    hex_attach_texture(targets->maps[1], HEX_EXIT_UNIT, GL_DEPTH_COMPONENT24, width, height, GL_NEAREST);
    return (complete && is_complete()) ||
           hex_fail(error, "the driver cannot draw a frame of %d by %d; try a smaller --size, or --samples 1", width,
                    height);
}

static void blit(const hex_render_targets *targets, GLuint from, GLuint to, GLbitfield what, bool flip) {
    int width = targets->width, height = targets->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, flip ? height : 0, width, flip ? 0 : height, what, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

void hex_render_targets_copy(const hex_render_targets *targets, GLbitfield what) {
    blit(targets, targets->scene, targets->copy, what, false);
}

void hex_render_targets_present(const hex_render_targets *targets, bool to_shot, bool flip) {
    blit(targets, targets->merged, to_shot ? targets->shot : 0, GL_COLOR_BUFFER_BIT, flip);
}

void hex_render_targets_present_shot(const hex_render_targets *targets) {
    blit(targets, targets->shot, 0, GL_COLOR_BUFFER_BIT, false);
}
