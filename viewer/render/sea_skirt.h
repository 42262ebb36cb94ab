/* The sea where the world ends, which is shaded as if it went on at the same depth. */
#ifndef HEX_VIEWER_RENDER_SEA_SKIRT_H
#define HEX_VIEWER_RENDER_SEA_SKIRT_H

#include "model/replica.h"
#include "model/view_mode.h"

enum { HEX_SKIRT_SAMPLES = 17 }; /* as in shaders/world/translucent.vert */

typedef struct hex_sea_skirt {
    float span[4]; /* x and z of the first samples, and of the last ones, as the camera has them */
    /* Of the see-through liquid, in cells, at even steps along the sides at low x, high x, low z and high z. */
    float depths[HEX_SKIRT_SAMPLES][4];
} hex_sea_skirt;

/* `replica` may be null. */
hex_sea_skirt hex_sea_skirt_of(const hex_replica *replica, const hex_cut *cut);

#endif
