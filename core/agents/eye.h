/* An agent's eye, which casts rays through the world's prisms. It computes in integers alone. */
#ifndef HEX_AGENTS_EYE_H
#define HEX_AGENTS_EYE_H

#include "tick/tick.h"

enum { HEX_MAX_EYE_SIDE = 512, HEX_MIN_FOV = 10, HEX_MAX_FOV = 150, HEX_MAX_RANGE = 60, HEX_DEPTH_UNIT = 256 };

typedef struct hex_optics {
    int32_t width, height; /* in pixels */
    int32_t fov;           /* degrees across the longer side */
    int32_t range;         /* in cells */
} hex_optics;

/* Each is row by row from the top left, or null. */
typedef struct hex_images {
    uint8_t *color;  /* red, green and blue */
    uint16_t *depth; /* HEX_DEPTH_UNIT to a cell */
    uint16_t *blocks;
} hex_images;

typedef struct hex_eye hex_eye;

hex_eye *hex_eye_create(const hex_optics *optics);
/* Accepts null. */
void hex_eye_destroy(hex_eye *eye);

/* Many threads may look through one eye at once. `sim` is asked for the light, unless it is always noon. */
void hex_eye_look(hex_eye *eye, const hex_world *world, hex_sim *sim, const hex_agent *agent, const hex_images *images);

#endif
