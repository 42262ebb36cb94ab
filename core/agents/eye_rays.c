/* Gathers rays' light from front to back, and writes their pixels. All that the rays at one face share is settled
 * before the loop over them, and the constant arguments of the inline functions leave each loop only its own case. */
#include "agents/eye_rays.h"

enum { FAINTEST = HEX_WHOLE / 12 }; /* a ray with less light left takes the color of the face that it is at */

typedef enum meeting { SKY, OPAQUE, CLEAR } meeting;

typedef struct face {
    bool level;
    bool at_range;        /* it is no face, but the end of the range */
    int32_t away;         /* a level one's height from the eye; a side's distance on the level */
    uint32_t shade, film; /* weights */
    int32_t middles[3];   /* of a level one, toward the sides 0, 1 and 2 */
} face;

void hex_gaze_init(hex_gaze *gaze, const hex_registry *registry, const hex_images *images, int range) {
    /* Fog comes over the last quarter of the range. */
    *gaze = (hex_gaze){.images = *images,
                       .registry = registry,
                       .range = range * HEX_ONE,
                       .fog_start = range * (3 * HEX_ONE / 4),
                       .fog_rate = (HEX_WHOLE << 10) / range};
    for (int i = 0; i < HEX_KNOWN_STUFFS; i++) gaze->media[i].look = gaze->stuffs[i].look = UINT32_MAX;
}

HEX_INLINE const hex_stuff *stuff_of(const hex_gaze *gaze, hex_stuff *cache, hex_cell_look look) {
    hex_stuff *stuff = &cache[look * 0x9e3779b1U / (UINT32_MAX / HEX_KNOWN_STUFFS + 1)];
    if (__builtin_expect(stuff->look != look, 0)) *stuff = hex_stuff_of(gaze->registry, look);
    return stuff;
}

HEX_INLINE int32_t product(int32_t a, int32_t b) { return (int32_t)((int64_t)a * b >> 16); }

HEX_INLINE void blend(hex_radiance *light, uint64_t color, uint32_t weight) {
    const uint32_t taken = light->through * weight >> HEX_WHOLE_BITS;
    light->sum += color * taken;
    light->through -= taken;
}

/* The parabola stands for a power of two between whole ones. */
HEX_INLINE void pass_through(hex_radiance *light, const hex_stuff *medium, int32_t distance) {
    const uint32_t halvings = (uint32_t)product(HEX_MAX(distance - light->distance, 0), medium->haze);
    const uint32_t part = halvings % HEX_WHOLE, left = HEX_WHOLE - part * (2751 - part * 703 / HEX_WHOLE) / HEX_WHOLE;
    blend(light, medium->color, HEX_WHOLE - (left >> HEX_MIN(halvings / HEX_WHOLE, 31)));
}

/* What glows keeps that share of its colour in the dark. `room` takes the result. */
static const hex_stuff *dimmed(const hex_gaze *gaze, const hex_stuff *stuff, hex_stuff *room) {
    *room = *stuff;
    room->color = hex_color_mean(stuff->color *
                                 (gaze->brightness + ((HEX_WHOLE - gaze->brightness) * stuff->glow >> HEX_WHOLE_BITS)));
    return room;
}

HEX_INLINE uint64_t in_fog(const hex_gaze *gaze, const hex_eye_ray *ray, uint64_t color, int32_t distance) {
    if (__builtin_expect(distance <= gaze->fog_start, 1)) return color;
    return hex_color_mix(color, ray->sky, (uint32_t)((int64_t)(distance - gaze->fog_start) * gaze->fog_rate >> 24));
}

/* An opaque face darkens toward its rim, so that cells can be told apart. */
HEX_INLINE uint64_t face_color(const hex_gaze *gaze, const hex_eye_ray *ray, const face *at, const hex_stuff *stuff,
                               int32_t level, int32_t distance) {
    int32_t off = at->level ? 0 : abs(((product(ray->slope, level) + gaze->start) & (HEX_ONE - 1)) - HEX_ONE / 2);
    for (int axis = 0; at->level && axis < 3; axis++) {
        const int32_t apart = abs(product(gaze->fan->toward[axis], level) - at->middles[axis]);
        off = HEX_MAX(off, apart);
    }
    const uint32_t rim = stuff->glow ? 0 : (uint32_t)(HEX_MAX(off, 3 * HEX_ONE / 8) - 3 * HEX_ONE / 8) / 16;
    const uint32_t shade = at->shade - HEX_MIN(rim, HEX_WHOLE / 8);
    return in_fog(gaze, ray, hex_color_mean(stuff->color * shade), distance);
}

/* Returns the rays for which the face is out of range, and leaves those as they were. */
HEX_INLINE uint64_t meet(hex_gaze *restrict gaze, uint64_t rays, const face *at, const hex_stuff *medium,
                         const hex_stuff *stuff, uint64_t named, meeting kind, bool lit) {
    uint64_t beyond = 0;
    const hex_images images = gaze->images;
    const uint64_t film_color = hex_color_mean(stuff->color * at->shade);
    for (; rays; rays &= rays - 1) {
        const int index = __builtin_ctzll(rays);
        const hex_eye_ray *ray = &gaze->rays[index];
        const int32_t level = at->level ? product(at->away, ray->run) : at->away;
        const int64_t length =
            at->at_range ? gaze->range : (int64_t)at->away * (at->level ? ray->slant : ray->stretch) >> 16;
        if (!at->at_range && length >= gaze->range) {
            beyond |= rays & -rays;
            continue;
        }
        const int32_t distance = (int32_t)length;
        const size_t pixel = ray->pixel;
        if (!lit || named >> index & 1) {
            if (images.depth) images.depth[pixel] = (uint16_t)((uint32_t)distance / (HEX_ONE / HEX_DEPTH_UNIT));
            if (images.blocks) images.blocks[pixel] = (uint16_t)stuff->look;
        }
        if (!images.color) continue;
        hex_radiance light = {.through = HEX_WHOLE};
        if (lit && gaze->dimmed >> index & 1) light = gaze->lights[index];
        if (lit && medium->haze) pass_through(&light, medium, distance);
        if (kind == CLEAR) {
            if (at->film) blend(&light, in_fog(gaze, ray, film_color, distance), at->film);
            if (light.through < FAINTEST)
                blend(&light, in_fog(gaze, ray, at->film ? film_color : medium->color, distance), HEX_WHOLE);
            gaze->lights[index] = (hex_radiance){light.sum, light.through, distance};
            if (light.through) continue;
            gaze->spent |= rays & -rays;
        }
        const uint64_t behind = kind != OPAQUE ? ray->sky : face_color(gaze, ray, at, stuff, level, distance);
        const uint64_t color = lit ? (light.sum + behind * light.through) >> HEX_WHOLE_BITS : behind;
        for (size_t channel = 0; channel < 3; channel++)
            images.color[3 * pixel + channel] = (uint8_t)(color >> channel * HEX_CHANNEL);
    }
    return beyond;
}

void hex_run_out(hex_gaze *gaze, uint64_t rays, hex_cell_look medium) {
    const hex_stuff *last = stuff_of(gaze, gaze->media, medium);
    hex_stuff room;
    if (gaze->fields) last = dimmed(gaze, last, &room);
    meet(gaze, rays, &(face){.at_range = true}, last, &(hex_stuff){.look = HEX_AIR}, gaze->unnamed, SKY, true);
    gaze->open &= ~rays;
}

HEX_INLINE void cross(hex_gaze *gaze, uint64_t rays, hex_cell_look from, hex_cell_look into, face at) {
    const hex_stuff *medium = stuff_of(gaze, gaze->media, from), *stuff = stuff_of(gaze, gaze->stuffs, into);
    hex_stuff rooms[2];
    if (__builtin_expect(gaze->fields != NULL, 0)) {
        medium = dimmed(gaze, medium, &rooms[0]);
        stuff = dimmed(gaze, stuff, &rooms[1]);
    }
    const uint16_t block = (uint16_t)into;
    const bool lit = medium->haze || rays & (gaze->dimmed | ~gaze->unnamed);
    const uint64_t unnamed = gaze->unnamed;
    uint64_t beyond = 0, ended = rays;
    at.shade += (HEX_WHOLE - at.shade) * stuff->glow >> HEX_WHOLE_BITS;
    at.film = block == (uint16_t)from ? 0 : stuff->film;
    if (block == HEX_OUTSIDE) {
        beyond = lit ? meet(gaze, rays, &at, medium, stuff, unnamed, SKY, true)
                     : meet(gaze, rays, &at, medium, stuff, unnamed, SKY, false);
    } else if (at.film == HEX_WHOLE) {
        beyond = lit ? meet(gaze, rays, &at, medium, stuff, unnamed, OPAQUE, true)
                     : meet(gaze, rays, &at, medium, stuff, unnamed, OPAQUE, false);
    } else {
        const uint64_t named = stuff->shows && block != gaze->own_block ? rays & unnamed : 0;
        rays &= named | (gaze->images.color ? ~gaze->spent : 0);
        beyond = meet(gaze, rays, &at, medium, stuff, named, CLEAR, true);
        gaze->unnamed &= ~named | beyond;
        gaze->dimmed |= rays & ~beyond;
        ended = rays & ~gaze->unnamed & (gaze->images.color ? gaze->spent : rays);
    }
    if (beyond) hex_run_out(gaze, beyond, from);
    gaze->open &= ~ended;
}

/* The light turns with the agent, so that it is no compass. */
void hex_cross_side(hex_gaze *gaze, uint64_t rays, hex_cell_look from, hex_cell_look into, int side, int32_t enters) {
    static const uint32_t shades[HEX_SIDES] = {3050, 3500, 3250, 2800, 2400, 2600};
    cross(gaze, rays, from, into, (face){.away = enters, .shade = shades[side]});
}

void hex_cross_level(hex_gaze *gaze, uint64_t rays, hex_cell_look from, hex_cell_look into, const hex_stride *column,
                     int layer) {
    const int q = (int)column->q, r = (int)column->r, half = HEX_ONE / 2, away = layer * HEX_ONE - gaze->start;
    cross(gaze, rays, from, into,
          (face){.level = true,
                 .away = away,
                 .shade = gaze->half == HEX_UPWARD ? HEX_WHOLE / 2 : HEX_WHOLE,
                 .middles = {(2 * q + r) * half, (q + 2 * r) * half, (r - q) * half}});
}
