/* Casts an eye's rays, a fan at a time. A ray does work only at a face between two cells that look different. */
#include "agents/eye.h"

#include <stdatomic.h>

#include "agents/eye_columns.h"
#include "agents/eye_rays.h"
#include "fields/light/reading.h"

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

/* At the end of a stride. */
HEX_INLINE int layer_of(const hex_gaze *gaze, int ray, const hex_stride *stride) {
    const int64_t layer = hex_ray_layer(&gaze->rays[ray], gaze->start, stride->leaves);
    return (int)HEX_MIN(layer, 63);
}

/* The rays that have come as far as the layer by the end of a stride. */
HEX_INLINE uint64_t past(const hex_gaze *gaze, int layer, const hex_stride *stride) {
    uint32_t count = stride->past[HEX_MIN(layer, HEX_NEAR_LAYERS - 1)];
    if (layer >= HEX_NEAR_LAYERS)
        while (count && layer_of(gaze, (int)count - 1, stride) < layer) count--;
    return ((uint64_t)(count < 64) << count % 64) - 1;
}

/* What rays meet next is as bright as the cell that they leave. */
HEX_INLINE void take_light(hex_gaze *gaze, const hex_column_views *column_views, const hex_stride *column, int layer) {
    if (__builtin_expect(!gaze->fields, 1)) return;
    const hex_offset by =
        column->q * column_views->ahead + column->r * column_views->right + layer * column_views->step * HEX_UP;
    gaze->brightness = hex_brightness_of(hex_light_at(gaze->fields, hex_point_plus(column_views->eye, by)));
}

/* Takes the open rays into a column and through it. */
HEX_INLINE void advance(hex_gaze *gaze, const hex_column_views *column_views, const hex_column_view *before,
                        const hex_column_view *column_view, const hex_stride *stride) {
    const hex_stride *last = stride - 1;
    const uint64_t swept = bits_to(layer_of(gaze, __builtin_ctzll(gaze->open), stride)) &
                           UINT64_MAX << layer_of(gaze, 63 - __builtin_clzll(gaze->open), last);
    for (uint64_t filled = before == column_view ? 0 : (before->filled | column_view->filled) & swept; filled;
         filled &= filled - 1) {
        const int layer = __builtin_ctzll(filled);
        if (before->looks[layer] == column_view->looks[layer]) continue;
        const uint64_t rays = gaze->open & past(gaze, layer, last) & ~past(gaze, layer + 1, last);
        if (!rays) continue;
        take_light(gaze, column_views, last, layer);
        hex_cross_side(gaze, rays, before->looks[layer], column_view->looks[layer], stride->side, last->leaves);
    }
    for (uint64_t faces = column_view->faces & swept; faces; faces &= faces - 1) {
        const int layer = __builtin_ctzll(faces);
        const uint64_t rays = gaze->open & past(gaze, layer, stride) & ~past(gaze, layer, last);
        if (!rays) continue;
        take_light(gaze, column_views, stride, layer - 1);
        hex_cross_level(gaze, rays, column_view->looks[layer - 1], column_view->looks[layer], stride, layer);
    }
}

/* Copies the fan's rays, with the sky of this hour behind them. */
static const hex_eye_ray *filter_skies(const hex_gaze *gaze, hex_eye_ray *rays) {
    for (size_t i = 0; i < gaze->fan->ray_count; i++) {
        rays[i] = gaze->rays[i];
        rays[i].sky = hex_color_filtered(rays[i].sky, gaze->sky_filter);
    }
    return rays;
}

static void cast(hex_gaze *gaze, hex_column_views *column_views, const hex_fans *fans, const hex_fan *fan,
                 hex_eye_ray *room) {
    const hex_stride *stride = &fans->strides.items[fan->first_stride], *end = stride + fan->stride_count;
    gaze->fan = fan;
    gaze->rays = &fans->rays[fan->first_ray];
    gaze->open = gaze->unnamed = bits_to((int)fan->ray_count - 1);
    gaze->dimmed = gaze->spent = 0;
    if (gaze->fields) gaze->rays = filter_skies(gaze, room);
    const hex_column_view *before = hex_column_view_at(column_views, 0, 0);
    for (; gaze->open && stride < end; stride++) {
        const hex_column_view *column_view = hex_column_view_at(column_views, stride->q, stride->r);
        advance(gaze, column_views, before, column_view, stride);
        before = column_view;
    }
    while (gaze->open) {
        const int layer = layer_of(gaze, __builtin_ctzll(gaze->open), end - 1);
        take_light(gaze, column_views, end - 1, layer);
        hex_run_out(gaze, gaze->open & past(gaze, layer, end - 1), before->looks[layer]);
    }
}

void hex_eye_look(hex_eye *eye, const hex_world *world, hex_sim *sim, const hex_agent *agent,
                  const hex_images *images) {
    const hex_fans *fans = fans_for(eye, agent->pitch);
    const int32_t range = eye->optics.range;
    hex_gaze gaze;
    hex_eye_ray room[HEX_FAN_RAYS];
    hex_column_views column_views;
    hex_gaze_init(&gaze, world->registry, images, range);
    const hex_day day = world->registry->physics.day;
    if (images->color && !hex_is_always_noon(day)) {
        gaze.fields = hex_sim_fields(sim);
        gaze.sky_filter = hex_sky_filter(hex_hour_at(day, world->tick));
    }
    hex_column_views_init(&column_views, world, agent, range);
    for (hex_half half = 0; half < HEX_HALVES; half++) {
        hex_column_views_turn(&column_views, half, range);
        gaze.half = half;
        gaze.start = hex_start_of(half);
        gaze.own_block = (uint16_t)hex_column_view_at(&column_views, 0, 0)->looks[0];
        for (size_t i = 0; i < fans->halves[half].count; i++)
            cast(&gaze, &column_views, fans, &fans->halves[half].items[i], room);
    }
    hex_column_views_finish(&column_views);
}
