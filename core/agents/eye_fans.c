/* Aims a pinhole's rays, sorts them into fans, and walks each fan through the columns. */
#include "agents/eye_fans.h"

#include "agents/eye_colors.h"

enum { PIXEL = 1024, ROOT_HALF = 46341, SINE_60 = 56756, STEEPEST = 8192 * HEX_ONE };

/* A ray's way, with PIXEL to a pixel. */
typedef struct aim {
    int64_t ahead, right, up;
} aim;

typedef struct aimed_ray {
    int32_t half, ahead, right; /* which fan it is in */
    hex_eye_ray ray;
} aimed_ray;

static int64_t root_of(int64_t square) {
    int64_t root = 0;
    for (int bit = 30; bit >= 0; bit--) {
        const int64_t more = root | INT64_C(1) << bit;
        if (more * more <= square) root = more;
    }
    return root;
}

static int64_t rounded(int64_t dividend, int64_t divisor) {
    return (2 * dividend + (dividend < 0 ? -divisor : divisor)) / (2 * divisor);
}

/* The cotangent is Lambert's continued fraction, since the C library's differs between machines. */
static int64_t focal_length(const hex_optics *optics) {
    const int64_t one = INT64_C(1) << 28, pi = 843314857, angle = pi * optics->fov / 360;
    int64_t tail = 15 * one;
    for (int odd = 13; odd > 0; odd -= 2) tail = odd * one - angle * angle / tail;
    return rounded(tail * HEX_MAX(optics->width, optics->height) * (PIXEL / 2), angle);
}

static aim aim_at(const hex_optics *optics, int64_t focal, int pitch, int x, int y) {
    static const int64_t sines[] = {-HEX_ONE, -ROOT_HALF, 0, ROOT_HALF, HEX_ONE};
    const int64_t sine = sines[pitch + HEX_MAX_PITCH], cosine = sines[2 * HEX_MAX_PITCH - abs(pitch)];
    const int64_t up = (int64_t)(optics->height - 1 - 2 * y) * (PIXEL / 2);
    return (aim){rounded(focal * cosine - up * sine, HEX_ONE), (int64_t)(2 * x + 1 - optics->width) * (PIXEL / 2),
                 rounded(focal * sine + up * cosine, HEX_ONE)};
}

/* Unless `grains` is null, the bearing is rounded so that its longer part is the grain along that axis. */
static aimed_ray ray_of(aim way, const int64_t *grains, uint32_t pixel) {
    if (!way.ahead && !way.right) way.ahead = 1;
    const int64_t longer = HEX_MAX(llabs(way.ahead), llabs(way.right));
    const int64_t grain = grains ? grains[llabs(way.right) == longer] : 0;
    const int64_t level = root_of(way.ahead * way.ahead + way.right * way.right);
    const int64_t slope = HEX_MIN(rounded(llabs(way.up) * HEX_ONE, level), STEEPEST), one = (int64_t)HEX_ONE * HEX_ONE;
    const int64_t stretch = root_of(one + slope * slope);
    return (aimed_ray){.half = way.up < 0 ? HEX_DOWNWARD : HEX_UPWARD,
                       .ahead = (int32_t)(grain ? rounded(way.ahead * grain, longer) : way.ahead),
                       .right = (int32_t)(grain ? rounded(way.right * grain, longer) : way.right),
                       .ray = {.slope = (int32_t)slope,
                               .run = (int32_t)(slope > 2 ? rounded(one, slope) : INT32_MAX),
                               .stretch = (int32_t)stretch,
                               .slant = (int32_t)(slope > 2 ? rounded(stretch * HEX_ONE, slope) : INT32_MAX),
                               .pixel = pixel,
                               .sky = hex_sky_color((int32_t)((way.up < 0 ? -slope : slope) * HEX_ONE / stretch))}};
}

static int by_bearing(const aimed_ray *a, const aimed_ray *b) {
    if (a->half != b->half) return a->half - b->half;
    return a->right != b->right ? a->right - b->right : a->ahead - b->ahead;
}

static int by_fan(const void *first, const void *second) {
    const aimed_ray *a = first, *b = second;
    const int order = by_bearing(a, b);
    return order ? order : b->ray.slope - a->ray.slope;
}

static hex_fan walk(hex_fans *fans, int64_t ahead, int64_t right, int32_t range) {
    const int64_t scale = (1 << 29) / HEX_MAX(llabs(ahead), llabs(right));
    const int64_t length = root_of((ahead * ahead + right * right) * scale * scale);
    const int32_t along = (int32_t)rounded(ahead * scale * (HEX_ONE / 2), length);
    const int32_t across = (int32_t)rounded(right * scale * SINE_60, length);
    *HEX_PUSH(fans->strides) = (hex_stride){0};
    hex_fan fan = {.first_stride = (uint32_t)fans->strides.count,
                   .toward = {2 * along, across + along, across - along}};
    for (hex_stride stride = {0}; stride.leaves < range * HEX_ONE; fan.stride_count++) {
        const int middles[] = {2 * stride.q + stride.r, stride.q + 2 * stride.r, stride.r - stride.q}; /* in halves */
        int64_t leaves = INT64_MAX;
        int out = 0;
        for (int side = 0; side < HEX_SIDES; side++) {
            const int64_t sign = side < 3 ? 1 : -1, speed = sign * fan.toward[side % 3];
            const int64_t meets = speed > 0 ? (sign * middles[side % 3] + 1) * HEX_ONE * (HEX_ONE / 2) / speed : leaves;
            if (meets >= leaves) continue;
            leaves = meets;
            out = side;
        }
        stride.leaves = (int32_t)leaves;
        *HEX_PUSH(fans->strides) = stride;
        stride.q = (int8_t)(stride.q + hex_offset_q(hex_side(out)));
        stride.r = (int8_t)(stride.r + hex_offset_r(hex_side(out)));
        stride.side = (uint8_t)out;
    }
    return fan;
}

static void count_rays(hex_fans *fans, const hex_fan *fan, int32_t start) {
    const hex_eye_ray *rays = &fans->rays[fan->first_ray];
    uint8_t past[HEX_NEAR_LAYERS] = {0};
    for (uint32_t i = fan->first_stride - 1; i < fan->first_stride + fan->stride_count; i++) {
        hex_stride *stride = &fans->strides.items[i];
        for (int layer = 0; layer < HEX_NEAR_LAYERS; layer++)
            while (past[layer] < fan->ray_count && hex_ray_layer(&rays[past[layer]], start, stride->leaves) >= layer)
                past[layer]++;
        memcpy(stride->past, past, sizeof past);
    }
}

hex_fans *hex_fans_create(const hex_optics *optics, int pitch) {
    const int64_t width = optics->width, height = optics->height, focal = focal_length(optics);
    /* In pixels: how far any ray goes ahead or back, and to a side. At a pitch of 0 a column has one bearing as it is.
     */
    const int64_t top = llabs(aim_at(optics, focal, pitch, 0, 0).ahead),
                  bottom = llabs(aim_at(optics, focal, pitch, 0, optics->height - 1).ahead);
    const int64_t grains[] = {HEX_MAX(top, bottom) / PIXEL + 1, (width + 1) / 2};
    const uint32_t count = (uint32_t)(width * height);
    aimed_ray *aimed = hex_new(count, sizeof *aimed);
    for (uint32_t i = 0; i < count; i++)
        aimed[i] = ray_of(aim_at(optics, focal, pitch, (int)(i % width), (int)(i / width)), pitch ? grains : NULL, i);
    qsort(aimed, count, sizeof *aimed, by_fan);

    hex_fans *fans = hex_new(1, sizeof *fans);
    fans->rays = hex_new(count, sizeof *fans->rays);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const aimed_ray *lead = &aimed[first];
        for (; end < count && end - first < HEX_FAN_RAYS && !by_bearing(lead, &aimed[end]); end++)
            fans->rays[end] = aimed[end].ray;
        hex_fan fan = walk(fans, lead->ahead, lead->right, optics->range);
        fan.first_ray = first;
        fan.ray_count = end - first;
        count_rays(fans, &fan, hex_start_of((hex_half)lead->half));
        *HEX_PUSH(fans->halves[lead->half]) = fan;
    }
    free(aimed);
    return fans;
}

void hex_fans_destroy(hex_fans *fans) {
    if (!fans) return;
    for (int half = 0; half < HEX_HALVES; half++) free(fans->halves[half].items);
    free(fans->strides.items);
    free(fans->rays);
    free(fans);
}
