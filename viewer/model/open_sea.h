/* The sea that goes on past a world's open sides: a box that reaches to the horizon, less the world's own part of it.
 */
#ifndef HEX_VIEWER_MODEL_OPEN_SEA_H
#define HEX_VIEWER_MODEL_OPEN_SEA_H

#include "model/replica.h"
#include "model/view_mode.h"

/* Places are as the camera has them. All zero is no sea. */
typedef struct hex_open_sea {
    hex_appearance look;
    /* Along x, y and z: the low end of the box, that of the world's part, and the high ends of that part and of the
     * box. They agree at a side that is closed or cut. */
    float bounds[3][4];
} hex_open_sea;

/* `replica` may be null. A view mode has no open sea, and nor has a liquid that is opaque. */
hex_open_sea hex_open_sea_of(const hex_replica *replica, const hex_view_settings *settings);

static inline bool hex_open_sea_exists(const hex_open_sea *sea) { return sea->look.known; }

/* Whether a place lies in the box, be it within the world or past it. */
bool hex_open_sea_spans(const hex_open_sea *sea, const float place[3]);
/* Whether it lies in the box, and past the world. */
bool hex_open_sea_holds(const hex_open_sea *sea, const float place[3]);
/* Whether it stands between a place and an eye that is not under water. */
bool hex_open_sea_hides(const hex_open_sea *sea, const float eye[3], const float place[3]);

#endif
