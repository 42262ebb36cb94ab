/* The buffers that a frame is drawn into. */
#ifndef HEX_VIEWER_RENDER_RENDER_TARGETS_H
#define HEX_VIEWER_RENDER_RENDER_TARGETS_H

#include <epoxy/gl.h>

#include "base/error.h"

/* The texture units that the shaders find the buffers on. */
enum {
    HEX_SCENE_DEPTH_UNIT = 1,
    HEX_EXIT_UNIT,
    HEX_SHADOW_UNIT,
    HEX_FRONT_LAYER_UNIT,
    HEX_FRONT_LAYER_DEPTH_UNIT,
    HEX_BILLBOARD_UNIT,
    HEX_SMALL_SCENE_UNIT,
    HEX_GLOW_UNIT
};

typedef struct hex_render_targets {
    int samples, width, height; /* 0 samples is one */
    GLuint scene;
    GLuint copy;   /* of the opaque blocks' depth, and in the end of the scene's colour if that has many samples */
    GLuint exits;  /* the depth at which the line of sight first leaves a liquid */
    GLuint merged; /* whichever of `scene` and `copy` has the colour with one sample */
    GLuint shot;   /* stands for the window in a frame that is to be saved */
    GLuint buffers[4], maps[3];
} hex_render_targets;

void hex_render_targets_init(hex_render_targets *targets, int samples);
void hex_render_targets_finish(hex_render_targets *targets);
bool hex_render_targets_resize(hex_render_targets *targets, int width, int height, hex_error *error);
/* From `scene` to `copy`, and from `merged` to the window or to `shot`. */
void hex_render_targets_copy(const hex_render_targets *targets, GLbitfield what);
void hex_render_targets_present(const hex_render_targets *targets, bool to_shot, bool flip);
/* From `shot` to the window. */
void hex_render_targets_present_shot(const hex_render_targets *targets);

/* Gives a texture its size, and attaches it to the bound framebuffer. `format` is GL_DEPTH_COMPONENT24, GL_RGBA8, or on
 * desktop GL, GL_RGBA for bytes in the order that a window has. */
void hex_attach_texture(GLuint texture, int unit, GLint format, int width, int height, GLint filter);
/* Makes and binds a framebuffer that will have no colour. */
GLuint hex_make_depth_frame(void);

#endif
