/* Turns the sun through the sky, and blends the colours of a few times of day. */
#include "render/sky.h"

#include "grid/day.h"

/* The sun goes round through these two, and the moon is opposite. */
static const vec3 AT_NOON = {-0.48F, 0.64F, 0.6F}, AT_SUNSET = {-0.781F, 0, -0.625F};

/* In hours from noon. Neither the sun nor the moon then shines, so that the one can take the other's place. */
static const float MOONRISE = 6.8F;
static const float LOWEST_CASTER = 0.07F;

/* clang-format off */
static const struct {
    float from_noon;
    vec3 colors[HEX_DIMMING];
} times[] = {
    /*       sun or moon            sky                     ground                 horizon                zenith                   nadir                    glare */
    {3.0F, {{1.12F, .98F, .78F},  {.36F, .45F, .62F},    {.24F, .21F, .18F},    {.70F, .81F, .92F},    {.14F, .33F, .74F},    {.27F, .42F, .62F},    {.336F, .294F, .234F}}},
    {5.0F, {{1.55F, 1.0F, .55F},  {.36F, .41F, .56F},    {.24F, .19F, .15F},    {.82F, .76F, .70F},    {.12F, .27F, .62F},    {.25F, .35F, .52F},    {.60F, .38F, .16F}}},
    {5.7F, {{1.35F, .52F, .18F},  {.29F, .28F, .40F},    {.19F, .13F, .11F},    {.84F, .47F, .30F},    {.08F, .15F, .40F},    {.16F, .19F, .33F},    {1.0F, .40F, .10F}}},
    {6.1F, {{0, 0, 0},            {.22F, .19F, .30F},    {.13F, .09F, .09F},    {.52F, .22F, .19F},    {.04F, .07F, .24F},    {.08F, .09F, .20F},    {.85F, .22F, .04F}}},
    {6.8F, {{0, 0, 0},            {.07F, .09F, .18F},    {.035F, .04F, .065F},  {.05F, .05F, .11F},    {.007F, .014F, .06F},  {.015F, .023F, .06F},  {0, 0, 0}}},
    {7.5F, {{.06F, .08F, .13F},   {.04F, .06F, .12F},    {.022F, .028F, .05F},  {.016F, .026F, .06F},  {.002F, .005F, .02F},  {.006F, .012F, .03F},  {.012F, .018F, .035F}}},
};
/* clang-format on */

static void aim(vec3 toward, float hour, bool is_night) {
    const float angle = (hour - 12) * GLM_PIf / 12, sign = is_night ? -1 : 1;
    for (int axis = 0; axis < 3; axis++)
        toward[axis] = sign * (cosf(angle) * AT_NOON[axis] + sinf(angle) * AT_SUNSET[axis]);
}

hex_sky hex_sky_at(float hour, float shadow_step) {
    hex_sky sky = {.darkness = 1 - (float)hex_sky_brightness((int32_t)(hour * HEX_ONE)) / HEX_ONE};
    const float from_noon = fabsf(hour - 12);
    aim(sky.sun, hour, from_noon > MOONRISE);
    aim(sky.caster, 12 + roundf((hour - 12) / shadow_step) * shadow_step, from_noon > MOONRISE);
    sky.caster[1] = fmaxf(sky.caster[1], LOWEST_CASTER);

    size_t later = 1;
    while (later + 1 < HEX_COUNT(times) && times[later].from_noon < from_noon) later++;
    const float share = glm_percentc(times[later - 1].from_noon, times[later].from_noon, from_noon);
    for (int i = 0; i < 3; i++) {
        for (int color = 0; color < HEX_DIMMING; color++)
            sky.colors[color][i] = glm_lerp(times[later - 1].colors[color][i], times[later].colors[color][i], share);
        const float on_ground = sky.colors[HEX_SKYLIGHT][i] + sky.colors[HEX_SUNLIGHT][i] * fmaxf(sky.sun[1], 0.2F);
        const float at_noon = times[0].colors[HEX_SKYLIGHT][i] + times[0].colors[HEX_SUNLIGHT][i] * AT_NOON[1];
        sky.colors[HEX_DIMMING][i] = sqrtf(on_ground / at_noon);
    }
    return sky;
}
