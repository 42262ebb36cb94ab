/* Draws the puffs and the lamps over the rest of a frame. */
#ifndef HEX_VIEWER_RENDER_BILLBOARD_PASS_H
#define HEX_VIEWER_RENDER_BILLBOARD_PASS_H

#include "render/chunk_geometry.h"

typedef struct hex_clouds hex_clouds;

/* `thrifty` clouds are sooner thinned, and drawn small. */
hex_clouds *hex_clouds_create(bool thrifty);
void hex_clouds_destroy(hex_clouds *clouds);

/* Takes those in view, for a frame of this size. Returns how many of its pixels lie across one of the
 * clouds' buffers, or 0 if there is nothing to draw. */
int hex_clouds_gather(hex_clouds *clouds, const hex_geometry *geometry, hex_view *view, int width, int height);

bool hex_clouds_have_puffs(const hex_clouds *clouds);

/* Sets the scissor to what they cover: with a `scale` of 1 in the clouds' buffers, or else in the frame. */
void hex_clouds_confine(const hex_clouds *clouds, int scale);
/* Binds and clears the veil: the nearest see-through face at each pixel, which dims the puffs behind it. If the colour
 * that is `around` the eye has any opacity, that is the veil. */
void hex_clouds_start_veil(const hex_clouds *clouds, const float around[4]);
/* Blends them into a buffer of their own, after the veil. */
void hex_clouds_draw(const hex_clouds *clouds, GLuint lamp_program, GLuint puff_program);

#endif
