/* An eye's rays at one pitch. The eye is always on its column's axis and turns in sixths, so in the agent's frame they
 * never change. Those with one bearing make a *fan*, and share one walk through the columns.
 * Lengths and ratios are fractions of HEX_ONE. */
#ifndef HEX_AGENTS_EYE_FANS_H
#define HEX_AGENTS_EYE_FANS_H

#include "agents/eye.h"

enum { HEX_FAN_RAYS = 64, HEX_NEAR_LAYERS = 16, HEX_EYE_HEIGHT = 3 * HEX_ONE / 4 };

typedef enum hex_half { HEX_DOWNWARD, HEX_UPWARD, HEX_HALVES } hex_half;

/* How far into its layer the eye is, on that way. */
static inline int32_t hex_start_of(hex_half half) {
    return half == HEX_UPWARD ? HEX_EYE_HEIGHT : HEX_ONE - HEX_EYE_HEIGHT;
}

typedef struct hex_eye_ray {
    int32_t slope, run;     /* how far it rises or sinks for each cell on the level, and the inverse */
    int32_t stretch, slant; /* its length for each cell on the level, and for each of height */
    uint32_t pixel;
    uint64_t sky; /* see eye_colors.h */
} hex_eye_ray;

/* The layer that it is in, at a distance from the eye's axis. */
static inline int64_t hex_ray_layer(const hex_eye_ray *ray, int32_t start, int32_t level) {
    return ((int64_t)ray->slope * level + (int64_t)start * HEX_ONE) >> 32;
}

typedef struct hex_stride {
    int32_t leaves;                /* how far from the eye, on the level */
    int8_t q, r;                   /* the column, with side 0 straight ahead */
    uint8_t side;                  /* toward which the fan came into it */
    uint8_t past[HEX_NEAR_LAYERS]; /* how many of the rays have come to each layer by then, counted from the eye's */
} hex_stride;

typedef struct hex_fan {
    uint32_t first_ray, ray_count;       /* the steepest first */
    uint32_t first_stride, stride_count; /* before the first is one that ends at the eye */
    int32_t toward[3];                   /* how much of its bearing is toward the sides 0, 1 and 2 */
} hex_fan;

typedef struct hex_fans {
    hex_eye_ray *rays;
    HEX_ARRAY(hex_stride) strides;
    HEX_ARRAY(hex_fan) halves[HEX_HALVES];
} hex_fans;

/* A ray is within half a pixel of its pixel's middle, and right on it at a pitch of 0. */
hex_fans *hex_fans_create(const hex_optics *optics, int pitch);
/* Accepts null. */
void hex_fans_destroy(hex_fans *fans);

#endif
