/* Draws frames: shadows, opaque blocks, the sky, see-through blocks, and then clouds. */
#ifndef HEX_VIEWER_RENDERER_H
#define HEX_VIEWER_RENDERER_H

#include "camera.h"
#include "geometry.h"

typedef struct hex_renderer hex_renderer;

/* Needs a current GL context. `samples` above 1 smooths edges. Null after an error. */
hex_renderer *hex_renderer_create(int samples, hex_error *error);
void hex_renderer_destroy(hex_renderer *renderer);

/* Leaves the frame in the window's back buffer, and in the framebuffer that is bound for reading. */
bool hex_renderer_draw(hex_renderer *renderer, hex_geometry *geometry, const hex_camera *camera, int width, int height,
                       hex_error *error);

#endif
