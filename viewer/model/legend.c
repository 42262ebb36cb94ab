/* A palette is spread from its legend's swatches, so the two cannot disagree. A ramp's lightness runs one way, or for
 * heat and pressure both ways from the ambient, so it keeps its order for the colour-blind. */
#include "model/legend.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "model/cell_color.h"

enum { STOPS = 9, RATE_STEPS = 8 /* values for each doubling of a period */ };
enum { STOP_VALUES = HEX_NO_PRESSURE / 2 }; /* between two stops of a pressure's ramp or a wind's */
enum { PLAIN = 0xb9bcc2, UNDER_ARROWS = 0x868a94 };

typedef struct entry {
    uint32_t color;
    const char *label;
} entry;

typedef struct scale {
    const char *title;
    bool is_ramp;
    entry entries[STOPS + 1];
} scale;

/* clang-format off */
static const scale scales[HEX_MODES] = {
    [HEX_MODE_NATURAL] = {"Natural", false, {{0}}},
    [HEX_MODE_STRESS] = {"Stress, or a liquid's depth", true, {
        {0xdcdcd4, "0"}, {0xe6d27a, "1"}, {0xf0b04e, "4"}, {0xee863c, "9"}, {0xdc5a40, "16"}, {0xb83656, "25"},
        {0x872468, "36"}, {0x541a66, ""}, {0x22123f, "63"}}},
    [HEX_MODE_HEAT] = {"Heat; 20 is the ambient", true, {
        {0xb8f0ff, "0"}, {0x4f9fd8, ""}, {0x5a5e6e, "20"}, {0x96506e, ""}, {0xcc4c54, "34"}, {0xee6c36, ""},
        {0xfa9c2c, "49"}, {0xfdce4a, ""}, {0xfffac0, "63"}}},
    [HEX_MODE_IMPURITY] = {"Impurity", false, {{PLAIN, "pure"}}},
    /* Six hues of one lightness go round with the sides. */
    [HEX_MODE_MOTION] = {"Heading, and a current's speed", false, {
        {PLAIN, "still"}, {0xf0566e, "+x"}, {0xe08a12, "+x +z"}, {0x86ad1c, "-x +z"}, {0x00b598, "-x"},
        {0x1e9cf0, "-x -z"}, {0xb670ec, "+x -z"}, {0xfff27a, "up"}, {0x1c2670, "down"}}},
    [HEX_MODE_PRESSURE] = {"Pressure, in cells of water", true, {
        {0x1848b8, "-9"}, {0x4ea6e6, ""}, {0xdcdcd4, "0"}, {0xf0c45c, ""}, {0xee863c, "9"}, {0xd84c44, ""},
        {0xa02a60, "36"}, {0x5e1c68, ""}, {0x22123f, "81"}}},
    [HEX_MODE_WIND] = {"Wind, in cells a tick", true, {
        {0x241a66, "0"}, {0x24409c, ""}, {0x1470b4, "1/16"}, {0x0c98a8, ""}, {0x28b470, "1/4"}, {0x8cc434, ""},
        {0xe4c820, "9/16"}, {0xffdc5c, ""}, {0xfff6b0, "1"}}},
    /* The few lowest states are the commonest, so each doubling has a hue of its own. */
    [HEX_MODE_STATE] = {"State", true, {
        {0xc8cad0, "0"}, {0xf6c83c, "1"}, {0xf0682c, "3"}, {0xd8305c, "7"}, {0xa030a8, "15"}, {0x5840c8, "31"},
        {0x1c64b4, "63"}, {0x0c5c64, "127"}, {0x0c2c1c, "255"}}},
    [HEX_MODE_LIGHT] = {"Light", true, {
        {0x14142c, "0"}, {0x2a2460, ""}, {0x503484, "4"}, {0x80448c, ""}, {0xb05880, "8"}, {0xd8786c, ""},
        {0xf0a060, "12"}, {0xfad070, ""}, {0xfffbd0, "15"}}},
    [HEX_MODE_CHUNKS] = {"Chunks", false, {
        {PLAIN, "asleep"}, {0xf2c230, "awake"}, {0x3b8fe0, "dirty"}, {0xe0482c, "awake and dirty"}}},
    [HEX_MODE_RATE] = {"Tick rate", true, {
        {0xfff3a0, "full"}, {0xfbc455, ""}, {0xee8f48, "1/4"}, {0xd05f62, ""}, {0x9f4583, "1/16"},
        {0x64429a, ""}, {0x35408a, "1/64"}, {0x1f3260, ""}, {0x14203a, "1/256"}}},
};
/* clang-format on */

static void mix(uint8_t color[3], const uint8_t from[3], const uint8_t to[3], float share) {
    for (int i = 0; i < 3; i++) color[i] = (uint8_t)lroundf((float)from[i] + (float)(to[i] - from[i]) * share);
}

static void unpack(uint8_t color[3], uint32_t rgb) {
    for (int i = 0; i < 3; i++) color[i] = (uint8_t)(rgb >> (16 - 8 * i));
}

/* The hue lies between those of the two nearest sides. It is full at half a cell a tick, and darker beyond. */
float hex_current_color(uint8_t color[3], const float current[2]) {
    const float turn = atan2f(current[1], current[0]) * HEX_SIDES / (2 * (float)M_PI) + HEX_SIDES;
    const float speed = hypotf(current[0], current[1]), strength = sqrtf(fminf(2 * speed, 1));
    uint8_t hues[2][3], plain[3];
    for (int i = 0; i < 2; i++)
        unpack(hues[i], scales[HEX_MODE_MOTION].entries[HEX_TO_SIDE + ((int)turn + i) % HEX_SIDES].color);
    unpack(plain, PLAIN);
    mix(color, hues[0], hues[1], turn - floorf(turn));
    mix(color, plain, color, strength);
    mix(color, color, (uint8_t[3]){0}, HEX_CLAMP(0.6F * (speed - 0.5F), 0, 0.6F));
    return strength;
}

static void add_speeds(hex_legend *legend) {
    static const struct {
        float speed;
        const char *label;
    } speeds[] = {
        {1.0F / 32, "+x, 1/32 a tick"}, {1.0F / 8, "+x, 1/8"}, {0.5F, "+x, 1/2"}, {1, "+x, 1"}, {1.5F, "+x, 3/2"}};
    for (size_t i = 0; i < HEX_COUNT(speeds); i++) {
        hex_swatch *swatch = &legend->swatches[legend->count++];
        hex_current_color(swatch->color, (float[2]){speeds[i].speed, 0});
        snprintf(swatch->label, sizeof swatch->label, "%s", speeds[i].label);
    }
}

hex_legend hex_legend_of(hex_mode mode, const hex_replica *replica) {
    hex_legend legend = {.title = scales[mode].title, .is_ramp = scales[mode].is_ramp};
    for (const entry *next = scales[mode].entries; next->label; next++) {
        hex_swatch *swatch = &legend.swatches[legend.count++];
        unpack(swatch->color, next->color);
        snprintf(swatch->label, sizeof swatch->label, "%s", next->label);
    }
    for (size_t id = 1; mode == HEX_MODE_IMPURITY && replica && id < HEX_COUNT(replica->impurities); id++) {
        if (!replica->impurities[id].known) continue;
        hex_swatch *swatch = &legend.swatches[legend.count++];
        memcpy(swatch->color, replica->impurities[id].color, sizeof swatch->color);
        snprintf(swatch->label, sizeof swatch->label, "%s", replica->impurities[id].name);
    }
    if (mode == HEX_MODE_MOTION) add_speeds(&legend);
    return legend;
}

/* From 0 to 1. Most stresses are small, so theirs is a square root; and the ambient heat lies on a stop. */
static float place_on_ramp(hex_mode mode, int value) {
    if (mode == HEX_MODE_RATE) return fminf((float)value / (RATE_STEPS * (STOPS - 1)), 1);
    if (mode == HEX_MODE_PRESSURE || mode == HEX_MODE_WIND) return fminf((float)value / (STOP_VALUES * (STOPS - 1)), 1);
    if (mode == HEX_MODE_STATE) return log2f((float)value + 1) / (STOPS - 1);
    if (mode == HEX_MODE_LIGHT) return value >= HEX_MAX_LIGHT ? 1 : (float)value / (2 * (STOPS - 1));
    value = HEX_MIN(value, HEX_MAX_STRESS);
    if (mode == HEX_MODE_STRESS) return sqrtf((float)value / HEX_MAX_STRESS);
    const float ambient = 2.0F / (STOPS - 1), excess = (float)(value - HEX_AMBIENT_HEAT);
    return ambient +
           excess * (excess < 0 ? ambient / HEX_AMBIENT_HEAT : (1 - ambient) / (HEX_MAX_HEAT - HEX_AMBIENT_HEAT));
}

void hex_palette_init(hex_palette *palette, hex_mode mode, const hex_replica *replica) {
    const hex_legend legend = hex_legend_of(mode, NULL);
    const hex_swatch *swatches = legend.swatches;
    for (int value = 0; value <= UINT8_MAX; value++) {
        uint8_t *color = palette->colors[value];
        memcpy(color, swatches[value < legend.count ? value : 0].color, 3);
        if (legend.is_ramp) {
            float place = place_on_ramp(mode, value) * (STOPS - 1);
            int stop = HEX_MIN((int)place, STOPS - 2);
            mix(color, swatches[stop].color, swatches[stop + 1].color, place - (float)stop);
        } else if (mode == HEX_MODE_IMPURITY && hex_impurity_ratio((uint8_t)value)) {
            mix(color, swatches[0].color, replica->impurities[hex_impurity_id((uint8_t)value)].color,
                0.3F + 0.7F * (float)hex_impurity_ratio((uint8_t)value) / 15);
        }
    }
    if (mode == HEX_MODE_WIND) unpack(palette->colors[HEX_NO_WIND], UNDER_ARROWS);
}

/* Both scales are square roots. */
uint8_t hex_pressure_value(float head) {
    const long value = HEX_NO_PRESSURE + lroundf(copysignf(sqrtf(fabsf(head)), head) * 2 / 3 * STOP_VALUES);
    return (uint8_t)HEX_CLAMP(value, 0, UINT8_MAX);
}

uint8_t hex_wind_value(float speed) { return (uint8_t)lroundf(sqrtf(fminf(speed, 1)) * STOP_VALUES * (STOPS - 1)); }

uint8_t hex_rate_value(uint32_t period) { return (uint8_t)lroundf(fminf(RATE_STEPS * log2f((float)period), 255)); }
