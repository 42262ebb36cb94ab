/* Draws the puffs over the rest of a frame. */
#ifndef HEX_VIEWER_CLOUDS_H
#define HEX_VIEWER_CLOUDS_H

#include "geometry.h"

/* The texture units that the shaders find the buffers on. */
enum { HEX_VEIL_UNIT = 2, HEX_VEIL_DEPTH_UNIT, HEX_CLOUD_UNIT };

typedef struct hex_clouds hex_clouds;

hex_clouds *hex_clouds_create(void);
void hex_clouds_destroy(hex_clouds *clouds);

/* Takes the puffs in view, for a frame of this size. False if there are none, and so nothing more to do. */
bool hex_clouds_gather(hex_clouds *clouds, const hex_geometry *geometry, hex_view *view, int width, int height);

/* Each draws with the current program into a buffer of its own, and leaves the framebuffer and the viewport changed.
 * The veil is the nearest see-through face at each pixel, which dims the puffs behind it. */
void hex_clouds_draw_veil(const hex_clouds *clouds, hex_geometry *geometry, GLuint program, hex_view *view);
void hex_clouds_draw_puffs(const hex_clouds *clouds, GLuint program, const hex_view *view);

#endif
