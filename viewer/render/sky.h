/* The sun or the moon, and the colours of the sky, at a time of day. */
#ifndef HEX_VIEWER_RENDER_SKY_H
#define HEX_VIEWER_RENDER_SKY_H

#include "camera/camera.h"

/* In the order of `sky_colors` in shaders/common.glsl. All are linear light, but the last. */
enum {
    HEX_SUNLIGHT,
    HEX_SKYLIGHT,
    HEX_GROUNDLIGHT,
    HEX_HORIZON,
    HEX_ZENITH,
    HEX_NADIR,
    HEX_GLARE,   /* round the sun or the moon */
    HEX_DIMMING, /* what is left on the screen of a colour that was lit at noon */
    HEX_SKY_COLORS
};

typedef struct hex_sky {
    vec3 sun;    /* a unit vector toward it, or by night toward the moon */
    vec3 caster; /* the same for shadows: it moves in steps, and stays over the horizon */
    vec3 colors[HEX_SKY_COLORS];
    float darkness; /* 0 by day and 1 by night, as the world's light goes */
} hex_sky;

/* `hour` is from 0 to 24. Shadows move every `shadow_step` hours. */
hex_sky hex_sky_at(float hour, float shadow_step);

#endif
