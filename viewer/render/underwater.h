/* The see-through block that the eye is in. */
#ifndef HEX_VIEWER_RENDER_UNDERWATER_H
#define HEX_VIEWER_RENDER_UNDERWATER_H

#include "camera/camera.h"
#include "model/open_sea.h"

/* All zero is an eye in the open. */
typedef struct hex_underwater {
    float color[4]; /* sRGB and opacity, from 0 to 1 */
    float glow;
    bool liquid;
    /* To be added to the eye. It keeps the near plane from cutting a see-through face, which would put a part of the
     * picture on its other side. */
    vec3 nudge;
} hex_underwater;

/* `replica` may be null. */
hex_underwater hex_underwater_at(const hex_replica *replica, const hex_open_sea *sea, const hex_cut *cut,
                                 const hex_camera *camera, const hex_rim *rim);

#endif
