/* Draws the puffs and the lamps over the rest of a frame. */
#ifndef HEX_VIEWER_RENDER_BILLBOARD_PASS_H
#define HEX_VIEWER_RENDER_BILLBOARD_PASS_H

#include "render/chunk_geometry.h"

typedef struct hex_billboard_pass hex_billboard_pass;

/* `low_quality` clouds are sooner thinned, and drawn small. */
hex_billboard_pass *hex_billboard_pass_create(bool low_quality);
void hex_billboard_pass_destroy(hex_billboard_pass *pass);

/* Takes those in view, for a frame of this size. Returns how many of its pixels lie across one of the
 * clouds' buffers, or 0 if there is nothing to draw. */
int hex_billboard_pass_gather(hex_billboard_pass *pass, const hex_geometry *geometry, hex_view *view, int width,
                              int height);

bool hex_billboard_pass_has_gas(const hex_billboard_pass *pass);

/* Sets the scissor to what they cover: with a `scale` of 1 in the clouds' buffers, or else in the frame. */
void hex_billboard_pass_scissor(const hex_billboard_pass *pass, int scale);
/* Binds and clears the veil: the nearest see-through face at each pixel, which dims the puffs behind it. If the colour
 * that is `around` the eye has any opacity, that is the veil. */
void hex_billboard_pass_begin_front_layer(const hex_billboard_pass *pass, const float around[4]);
/* Blends them into a buffer of their own, after the veil. */
void hex_billboard_pass_draw(const hex_billboard_pass *pass, GLuint light_program, GLuint billboard_program);

#endif
