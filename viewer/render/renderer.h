/* Draws frames: shadows, opaque blocks, the sky, see-through blocks, and then point lights and billboards. */
#ifndef HEX_VIEWER_RENDER_RENDERER_H
#define HEX_VIEWER_RENDER_RENDERER_H

#include "glaze/glaze.h"
#include "model/agent_list.h"
#include "render/chunk_geometry.h"
#include "render/glow_atlas.h"
#include "render/profiler.h"
#include "render/sea_skirt.h"
#include "render/underwater.h"

typedef struct hex_renderer hex_renderer;

/* What a frame shows. Past `height`, zero is the default. */
typedef struct hex_frame {
    hex_geometry *geometry;
    hex_glow_atlas *glows;
    const hex_camera *camera;
    int width, height; /* in pixels */
    bool false_color;  /* the cells' colours stand for values, so no glow, foam, shadow or haze may change them */
    /* No one will read it or draw over it before it is presented. So it may be drawn top row first, as a window is
     * stored, which makes presenting it a plain copy. */
    bool only_shown;
    uint64_t tick;    /* currents carry ripples along by it */
    float since_noon; /* in hours, from -12 to 12 */
    hex_rim rim;
    hex_underwater underwater;
    hex_sea_skirt skirt;
    hex_open_sea sea;
    const hex_agent_list *agents;
    hex_cut cut; /* hides some of the agents; the meshes come already cut */
    const hex_glaze *glaze;
    hex_profiler *profiler;
} hex_frame;

/* Needs a current GL context. `samples` above 1 smooths edges. Null after an error. */
hex_renderer *hex_renderer_create(int samples, hex_error *error);
void hex_renderer_destroy(hex_renderer *renderer);

/* Leaves the frame in a framebuffer that is bound for drawing and reading, with one sample a pixel and the viewport
 * over all of it. Blending, culling and the depth test are left off. Until the next frame others may change any state,
 * but that of texture units 1 to 9. */
bool hex_renderer_draw(hex_renderer *renderer, const hex_frame *frame, hex_error *error);
/* Copies that framebuffer to the window's back buffer, and binds the copy. Where the window is covered its pixels are
 * undefined, so a copy that is to be read goes `to_shot`, and from there to the window by the second call. */
void hex_renderer_present(hex_renderer *renderer, bool to_shot);
void hex_renderer_present_shot(hex_renderer *renderer);

#endif
