/* Casts an eye's rays, a fan at a time. A ray does work only at a face between two cells that look different. */
#include "agents/eye.h"

#include <stdatomic.h>

#include "agents/eye_rays.h"
#include "agents/eye_shafts.h"

enum { PITCHES = 2 * HEX_MAX_PITCH + 1 };

struct hex_eye {
    hex_optics optics;
    hex_fans *_Atomic pitches[PITCHES]; /* made when first needed */
};

hex_eye *hex_eye_create(const hex_optics *optics) {
    hex_eye *eye = hex_new(1, sizeof *eye);
    eye->optics = *optics;
    return eye;
}

void hex_eye_destroy(hex_eye *eye) {
    for (int i = 0; eye && i < PITCHES; i++) hex_fans_destroy(eye->pitches[i]);
    free(eye);
}

static const hex_fans *fans_for(hex_eye *eye, int pitch) {
    hex_fans *known = eye->pitches[pitch + HEX_MAX_PITCH];
    if (known) return known;
    hex_fans *made = hex_fans_create(&eye->optics, pitch);
    if (atomic_compare_exchange_strong(&eye->pitches[pitch + HEX_MAX_PITCH], &known, made)) return made;
    hex_fans_destroy(made);
    return known;
}

HEX_INLINE uint64_t bits_to(int last) { return (UINT64_C(2) << last) - 1; }

/* `level` is the distance from the eye's axis. */
HEX_INLINE int layer_of(const hex_gaze *gaze, int ray, int32_t level) {
    const int64_t layer = ((int64_t)gaze->rays[ray].slope * level + (int64_t)gaze->start * HEX_ONE) >> 32;
    return (int)HEX_MIN(layer, 63);
}

/* Those of the rays that have not come as far as the layer by then. */
HEX_INLINE uint64_t short_of(const hex_gaze *gaze, uint64_t rays, int layer, int32_t level) {
    const int64_t height = (int64_t)(layer * HEX_ONE - gaze->start) * HEX_ONE;
    if (!rays || (int64_t)gaze->rays[63 - __builtin_clzll(rays)].slope * level >= height) return 0;
    const hex_ray *ray = &gaze->rays[__builtin_ctzll(rays)];
    while ((int64_t)ray->slope * level >= height) ray++;
    return rays & UINT64_MAX << (ray - gaze->rays);
}

/* Takes the open rays into a column and through it. */
HEX_INLINE void advance(hex_gaze *gaze, const hex_shaft *before, const hex_shaft *shaft, const hex_stride *stride,
                        int32_t enters) {
    const uint64_t swept = bits_to(layer_of(gaze, __builtin_ctzll(gaze->open), stride->leaves)) &
                           UINT64_MAX << layer_of(gaze, 63 - __builtin_clzll(gaze->open), enters);
    uint64_t walls = (before->filled ^ shaft->filled) & swept;
    for (uint64_t both = before->filled & shaft->filled & swept; both; both &= both - 1) {
        const int layer = __builtin_ctzll(both);
        walls |= (uint64_t)(before->looks[layer] != shaft->looks[layer]) << layer;
    }
    for (uint64_t busy = walls | (shaft->faces & swept); busy && gaze->open; busy &= busy - 1) {
        const int layer = __builtin_ctzll(busy);
        const uint64_t open = gaze->open, not_yet = short_of(gaze, open, layer, enters);
        const uint64_t sideways = walls >> layer & 1 ? short_of(gaze, open ^ not_yet, layer + 1, enters) : 0;
        const uint64_t upright =
            shaft->faces >> layer & 1 ? not_yet ^ short_of(gaze, not_yet, layer, stride->leaves) : 0;
        if (sideways) hex_cross_side(gaze, sideways, before->looks[layer], shaft->looks[layer], stride->side, enters);
        if (upright) hex_cross_level(gaze, upright, shaft->looks[layer - 1], shaft->looks[layer], stride, layer);
    }
}

static void cast(hex_gaze *gaze, hex_shafts *shafts, const hex_fans *fans, const hex_fan *fan) {
    const hex_stride *stride = &fans->strides.items[fan->first_stride], *end = stride + fan->stride_count;
    gaze->fan = fan;
    gaze->rays = &fans->rays[fan->first_ray];
    gaze->open = gaze->unnamed = bits_to((int)fan->ray_count - 1);
    gaze->dimmed = gaze->spent = 0;
    const hex_shaft *before = hex_shaft_at(shafts, 0, 0);
    int32_t enters = 0;
    for (; gaze->open && stride < end; enters = stride++->leaves) {
        const hex_shaft *shaft = hex_shaft_at(shafts, stride->q, stride->r);
        advance(gaze, before, shaft, stride, enters);
        before = shaft;
    }
    while (gaze->open) {
        const int layer = layer_of(gaze, __builtin_ctzll(gaze->open), enters);
        hex_run_out(gaze, gaze->open ^ short_of(gaze, gaze->open, layer, enters), before->looks[layer]);
    }
}

void hex_eye_look(hex_eye *eye, const hex_world *world, const hex_agent *agent, const hex_images *images) {
    const hex_fans *fans = fans_for(eye, agent->pitch);
    const int32_t range = eye->optics.range;
    hex_gaze gaze;
    hex_shafts shafts;
    hex_gaze_init(&gaze, world->registry, images, range);
    hex_shafts_init(&shafts, world, agent, range);
    for (hex_half half = 0; half < HEX_HALVES; half++) {
        hex_shafts_turn(&shafts, half, range);
        gaze.half = half;
        gaze.start = half == HEX_UPWARD ? HEX_EYE_HEIGHT : HEX_ONE - HEX_EYE_HEIGHT;
        gaze.own_block = (uint16_t)hex_shaft_at(&shafts, 0, 0)->looks[0];
        for (size_t i = 0; i < fans->halves[half].count; i++) cast(&gaze, &shafts, fans, &fans->halves[half].items[i]);
    }
    hex_shafts_finish(&shafts);
}
