/* Casts an eye's rays, a fan at a time. A ray does work only at a face between two cells that look different. */
#include "agents/eye.h"

#include <stdatomic.h>

#include "agents/eye_shafts.h"

enum { PITCHES = 2 * HEX_MAX_PITCH + 1, KNOWN_STUFFS = 64, LEVEL_FACE = HEX_SIDES };

struct hex_eye {
    hex_optics optics;
    hex_fans *_Atomic pitches[PITCHES]; /* made when first needed */
};

/* What a ray has gathered so far. */
typedef struct light {
    uint64_t sum;     /* of weighted colors */
    uint32_t through; /* the weight that is left */
    int32_t distance; /* of its last face */
} light;

typedef struct gaze {
    hex_images images;
    hex_shafts shafts;
    int32_t range, fog_start, fog_rate;
    int32_t start;      /* how far into its layer the eye is, on the half's way */
    uint16_t own_block; /* that the eye is in */
    uint32_t level_shade;
    const hex_fan *fan;
    const hex_ray *rays;
    uint64_t unnamed; /* the fan's rays that have no depth and block yet */
    light lights[HEX_FAN_RAYS];
    hex_stuff stuffs[KNOWN_STUFFS];
} gaze;

/* Where a ray goes from one look into another. */
typedef struct crossing {
    hex_look from, into;
    int32_t level; /* its distance from the eye's axis */
    int face;      /* the side toward which it goes, or LEVEL_FACE */
    const hex_stride *stride;
} crossing;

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

/* It lasts until the next call. */
HEX_INLINE const hex_stuff *stuff_of(gaze *self, hex_look look) {
    hex_stuff *stuff = &self->stuffs[look * 0x9e3779b1U / (UINT32_MAX / KNOWN_STUFFS + 1)];
    if (__builtin_expect(stuff->look != look, 0)) *stuff = hex_stuff_of(self->shafts.world->registry, look);
    return stuff;
}

HEX_INLINE void blend(light *seen, uint64_t color, uint32_t weight) {
    const uint32_t taken = seen->through * weight >> HEX_WHOLE_BITS;
    seen->sum += color * taken;
    seen->through -= taken;
}

/* The parabola stands for a power of two between whole ones. */
HEX_INLINE void pass_through(gaze *self, light *seen, hex_look medium, int32_t distance) {
    if (medium && distance > seen->distance) {
        const hex_stuff *stuff = stuff_of(self, medium);
        const uint32_t halvings = (uint32_t)((uint64_t)(distance - seen->distance) * stuff->haze / HEX_ONE);
        const uint32_t part = halvings % HEX_WHOLE,
                       left = HEX_WHOLE - part * (2751 - part * 703 / HEX_WHOLE) / HEX_WHOLE;
        blend(seen, stuff->color, HEX_WHOLE - (left >> HEX_MIN(halvings / HEX_WHOLE, 31)));
    }
    seen->distance = distance;
}

HEX_INLINE void name(gaze *self, int ray, int32_t distance, uint16_t block) {
    if (!(self->unnamed >> ray & 1)) return;
    self->unnamed &= ~(UINT64_C(1) << ray);
    const uint32_t pixel = self->rays[ray].pixel;
    if (self->images.depth) self->images.depth[pixel] = (uint16_t)((uint32_t)distance / (HEX_ONE / HEX_DEPTH_UNIT));
    if (self->images.blocks) self->images.blocks[pixel] = block;
}

HEX_INLINE void develop(gaze *self, int ray, const light *seen, uint64_t behind) {
    const uint64_t sum = seen->sum + behind * seen->through;
    uint8_t *pixel = self->images.color + 3 * (size_t)self->rays[ray].pixel;
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = (uint8_t)(sum >> (HEX_WHOLE_BITS + channel * HEX_CHANNEL));
}

HEX_INLINE void end_in_sky(gaze *self, int ray, hex_look medium, int32_t distance, uint16_t block) {
    name(self, ray, distance, block);
    if (!self->images.color) return;
    pass_through(self, &self->lights[ray], medium, distance);
    develop(self, ray, &self->lights[ray], self->rays[ray].sky);
}

/* The light turns with the agent, so that it is no compass. A face darkens toward its rim, so that cells show. */
HEX_INLINE uint32_t shade_of(const gaze *self, int ray, const crossing *at) {
    static const uint32_t side_shades[HEX_SIDES] = {3050, 3500, 3250, 2800, 2400, 2600};
    int32_t off = 0; /* the face's middle */
    if (at->face == LEVEL_FACE) {
        const int q = (int)at->stride->q, r = (int)at->stride->r, middles[] = {2 * q + r, q + 2 * r, r - q};
        for (int axis = 0; axis < 3; axis++) {
            const int32_t along = (int32_t)((int64_t)self->fan->toward[axis] * at->level >> 16);
            const int32_t apart = abs(along - middles[axis] * (HEX_ONE / 2));
            off = HEX_MAX(off, apart);
        }
    } else {
        off = abs((int32_t)((((int64_t)self->rays[ray].slope * at->level >> 16) + self->start) & (HEX_ONE - 1)) -
                  HEX_ONE / 2);
    }
    const uint32_t rim = (uint32_t)HEX_CLAMP(off - 3 * HEX_ONE / 8, 0, HEX_ONE / 8) / 16;
    return (at->face == LEVEL_FACE ? self->level_shade : side_shades[at->face]) - rim;
}

HEX_INLINE uint64_t face_color(const gaze *self, int ray, const crossing *at, const hex_stuff *stuff,
                               int32_t distance) {
    uint32_t shade = shade_of(self, ray, at);
    shade += (HEX_WHOLE - shade) * stuff->glow >> HEX_WHOLE_BITS;
    const uint32_t fog = (uint32_t)((int64_t)HEX_MAX(distance - self->fog_start, 0) * self->fog_rate >> 24);
    return hex_color_mean(stuff->color * (shade * (HEX_WHOLE - fog) >> HEX_WHOLE_BITS) + self->rays[ray].sky * fog);
}

/* True if the ray ends there. */
HEX_INLINE bool cross(gaze *self, int ray, crossing at) {
    const int64_t far = (int64_t)at.level * self->rays[ray].stretch >> 16;
    const int32_t distance = (int32_t)HEX_MIN(far, self->range);
    const uint16_t block = (uint16_t)at.into;
    if (far >= self->range || block == HEX_OUTSIDE) {
        end_in_sky(self, ray, at.from, distance, far >= self->range ? HEX_AIR : HEX_OUTSIDE);
        return true;
    }
    light *seen = &self->lights[ray];
    if (self->images.color) pass_through(self, seen, at.from, distance);
    if (block == (uint16_t)at.from) return false;
    const hex_stuff *stuff = stuff_of(self, at.into);
    if (stuff->film == HEX_WHOLE || (stuff->shows && block != self->own_block)) name(self, ray, distance, block);
    if (!self->images.color) return !(self->unnamed >> ray & 1);
    if (stuff->film == HEX_WHOLE) {
        develop(self, ray, seen, face_color(self, ray, &at, stuff, distance));
        return true;
    }
    if (stuff->film) blend(seen, face_color(self, ray, &at, stuff, distance), stuff->film);
    return false;
}

HEX_INLINE int layer_of(const gaze *self, int ray, int32_t level) {
    const int64_t layer = ((int64_t)self->rays[ray].slope * level + (int64_t)self->start * HEX_ONE) >> 32;
    return (int)HEX_MIN(layer, 63);
}

HEX_INLINE uint64_t layers_to(int last) { return (UINT64_C(2) << last) - 1; }

/* Takes the `open` rays into a column and through it, and returns those that go on. */
HEX_INLINE uint64_t advance(gaze *self, uint64_t open, const hex_shaft *before, const hex_shaft *shaft,
                            const hex_stride *stride, int32_t enters) {
    const uint64_t swept = layers_to(layer_of(self, __builtin_ctzll(open), stride->leaves)) &
                           UINT64_MAX << layer_of(self, 63 - __builtin_clzll(open), enters);
    uint64_t walls = before->filled ^ shaft->filled;
    for (uint64_t both = before->filled & shaft->filled & swept; both; both &= both - 1) {
        const int layer = __builtin_ctzll(both);
        walls |= (uint64_t)(before->looks[layer] != shaft->looks[layer]) << layer;
    }
    const uint64_t busy = (walls | shaft->faces) & swept;
    for (uint64_t left = busy ? open : 0; left; left &= left - 1) {
        const int ray = __builtin_ctzll(left), first = layer_of(self, ray, enters);
        const uint64_t reached = layers_to(layer_of(self, ray, stride->leaves));
        if (!(busy & reached)) break;
        bool ends =
            walls >> first & 1 &&
            cross(self, ray, (crossing){before->looks[first], shaft->looks[first], enters, stride->side, stride});
        for (uint64_t faces = shaft->faces & reached & ~layers_to(first); faces && !ends; faces &= faces - 1) {
            const int layer = __builtin_ctzll(faces);
            const int32_t level = (int32_t)((int64_t)(layer * HEX_ONE - self->start) * self->rays[ray].run >> 16);
            ends =
                cross(self, ray, (crossing){shaft->looks[layer - 1], shaft->looks[layer], level, LEVEL_FACE, stride});
        }
        open &= ~((uint64_t)ends << ray);
    }
    return open;
}

static void cast(gaze *self, const hex_fans *fans, const hex_fan *fan) {
    const hex_stride *stride = &fans->strides.items[fan->first_stride], *end = stride + fan->stride_count;
    uint64_t open = self->unnamed = layers_to((int)fan->ray_count - 1);
    self->fan = fan;
    self->rays = &fans->rays[fan->first_ray];
    for (uint32_t ray = 0; ray < fan->ray_count; ray++) self->lights[ray] = (light){.through = HEX_WHOLE};
    const hex_shaft *before = hex_shaft_at(&self->shafts, 0, 0);
    int32_t enters = 0;
    for (; open && stride < end; enters = stride++->leaves) {
        const hex_shaft *shaft = hex_shaft_at(&self->shafts, stride->q, stride->r);
        open = advance(self, open, before, shaft, stride, enters);
        before = shaft;
    }
    for (; open; open &= open - 1) {
        const int ray = __builtin_ctzll(open);
        end_in_sky(self, ray, before->looks[layer_of(self, ray, enters)], self->range, HEX_AIR);
    }
}

void hex_eye_look(hex_eye *eye, const hex_world *world, const hex_agent *agent, const hex_images *images) {
    const hex_fans *fans = fans_for(eye, agent->pitch);
    const int32_t range = eye->optics.range;
    /* Fog comes over the last quarter of the range. */
    gaze self = {.images = *images,
                 .range = range * HEX_ONE,
                 .fog_start = range * (3 * HEX_ONE / 4),
                 .fog_rate = (HEX_WHOLE << 10) / range};
    for (int i = 0; i < KNOWN_STUFFS; i++) self.stuffs[i].look = UINT32_MAX;
    hex_shafts_init(&self.shafts, world, agent, range);
    for (hex_half half = 0; half < HEX_HALVES; half++) {
        hex_shafts_turn(&self.shafts, half, range);
        self.start = half == HEX_UPWARD ? HEX_EYE_HEIGHT : HEX_ONE - HEX_EYE_HEIGHT;
        self.level_shade = half == HEX_UPWARD ? HEX_WHOLE / 2 : HEX_WHOLE;
        self.own_block = (uint16_t)hex_shaft_at(&self.shafts, 0, 0)->looks[0];
        for (size_t i = 0; i < fans->halves[half].count; i++) cast(&self, fans, &fans->halves[half].items[i]);
    }
    hex_shafts_finish(&self.shafts);
}
