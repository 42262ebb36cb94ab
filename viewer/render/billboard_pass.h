/* Draws the billboards and the point lights over the rest of a frame. */
#ifndef HEX_VIEWER_RENDER_BILLBOARD_PASS_H
#define HEX_VIEWER_RENDER_BILLBOARD_PASS_H

#include "render/renderer.h"

typedef struct hex_billboard_pass hex_billboard_pass;

/* At `low_quality`, billboards are dropped sooner, and go to a quarter of the size sooner. */
hex_billboard_pass *hex_billboard_pass_create(bool low_quality);
void hex_billboard_pass_destroy(hex_billboard_pass *pass);

/* Gathers those in view, for a frame of this size. Returns how many of the frame's pixels lie across one pixel of this
 * pass's buffers, or 0 if there is nothing to draw. */
int hex_billboard_pass_gather(hex_billboard_pass *pass, const hex_frame *frame, hex_view *view, float darkness);
/* By night, point lights need the colours of the framebuffer that they light. */
void hex_billboard_pass_copy_scene(const hex_billboard_pass *pass, GLuint scene, const hex_frame *frame);

bool hex_billboard_pass_has_gas(const hex_billboard_pass *pass);

/* Sets the scissor to what they cover: with a `scale` of 1 in this pass's buffers, or else in the frame. */
void hex_billboard_pass_scissor(const hex_billboard_pass *pass, int scale);
/* Binds and clears the front layer: the nearest see-through face at each pixel, which dims the billboards behind it. If
 * the colour that is `around` the eye has any opacity, that is the front layer. */
void hex_billboard_pass_begin_front_layer(const hex_billboard_pass *pass, const float around[4]);
/* Blends them into a buffer of their own, after the front layer. */
void hex_billboard_pass_draw(const hex_billboard_pass *pass, GLuint light_program, GLuint billboard_program);

#endif
