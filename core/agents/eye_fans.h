/* An eye's rays at one pitch. The eye is always on its column's axis and turns in sixths, so in the agent's frame they
 * never change. Those with one bearing make a *fan*, and share one walk through the columns.
 * Lengths and ratios are fractions of HEX_ONE. */
#ifndef HEX_AGENTS_EYE_FANS_H
#define HEX_AGENTS_EYE_FANS_H

#include "agents/eye.h"

enum { HEX_FAN_RAYS = 64, HEX_EYE_HEIGHT = 3 * HEX_ONE / 4 };

typedef enum hex_half { HEX_DOWNWARD, HEX_UPWARD, HEX_HALVES } hex_half;

typedef struct hex_ray {
    int32_t slope, run; /* how far it rises or sinks for each cell on the level, and the inverse */
    int32_t stretch;    /* its length for each cell on the level */
    uint32_t pixel;
    uint64_t sky; /* see eye_colors.h */
} hex_ray;

typedef struct hex_stride {
    int32_t leaves; /* how far from the eye, on the level */
    int8_t q, r;    /* the column, with side 0 straight ahead */
    uint8_t side;   /* toward which the fan came into it */
} hex_stride;

typedef struct hex_fan {
    uint32_t first_ray, ray_count; /* the steepest first */
    uint32_t first_stride, stride_count;
    int32_t toward[3]; /* how much of its bearing is toward the sides 0, 1 and 2 */
} hex_fan;

typedef struct hex_fans {
    hex_ray *rays;
    HEX_ARRAY(hex_stride) strides;
    HEX_ARRAY(hex_fan) halves[HEX_HALVES];
} hex_fans;

/* A ray is within half a pixel of its pixel's middle, and right on it at a pitch of 0. */
hex_fans *hex_fans_create(const hex_optics *optics, int pitch);
/* Accepts null. */
void hex_fans_destroy(hex_fans *fans);

#endif
