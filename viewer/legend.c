/* A palette is spread from its legend's swatches, so the two cannot disagree. Each ramp runs one way in lightness,
 * which keeps its order in grey and for the colour-blind. */
#include "legend.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "tint.h"

enum { STOPS = 9, MOST_FIELD = 63, RATE_STEPS = 8 /* values for each doubling of a period */ };
enum { PLAIN = 0xb9bcc2 };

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
        {0x3d2a70, "0"}, {0x3c4a8c, "1"}, {0x31688e, "4"}, {0x26848e, "9"}, {0x20a087, "16"}, {0x3dba73, "25"},
        {0x77d052, "36"}, {0xbcdf2f, "48"}, {0xfde725, "63"}}},
    [HEX_MODE_HEAT] = {"Heat", true, {
        {0x0c0f3a, "0"}, {0x24246e, ""}, {0x55308c, "16"}, {0x87348a, ""}, {0xb73f76, "32"}, {0xe05a54, ""},
        {0xf8883a, "47"}, {0xfcc044, ""}, {0xfdf7b0, "63"}}},
    [HEX_MODE_IMPURITY] = {"Impurity", false, {{PLAIN, "pure"}}},
    /* Six hues of one lightness go round with the sides. */
    [HEX_MODE_MOTION] = {"Direction of motion", false, {
        {PLAIN, "still"}, {0xf0566e, "+x"}, {0xe08a12, "+x +z"}, {0x86ad1c, "-x +z"}, {0x00b598, "-x"},
        {0x1e9cf0, "-x -z"}, {0xb670ec, "+x -z"}, {0xfff27a, "up"}, {0x1c2670, "down"}}},
    [HEX_MODE_CHUNKS] = {"Chunks", false, {
        {PLAIN, "asleep"}, {0xf2c230, "awake"}, {0x3b8fe0, "dirty"}, {0xe0482c, "awake and dirty"}}},
    [HEX_MODE_RATE] = {"Tick rate", true, {
        {0xfff3a0, "full"}, {0xfbc455, "1/2"}, {0xee8f48, "1/4"}, {0xd05f62, "1/8"}, {0x9f4583, "1/16"},
        {0x64429a, "1/32"}, {0x35408a, "1/64"}, {0x1f3260, ""}, {0x14203a, "1/256"}}},
};
/* clang-format on */

hex_legend hex_legend_of(hex_mode mode, const hex_replica *replica) {
    hex_legend legend = {.title = scales[mode].title, .is_ramp = scales[mode].is_ramp};
    for (const entry *next = scales[mode].entries; next->label; next++) {
        hex_swatch *swatch = &legend.swatches[legend.count++];
        for (int i = 0; i < 3; i++) swatch->color[i] = (uint8_t)(next->color >> (16 - 8 * i));
        snprintf(swatch->label, sizeof swatch->label, "%s", next->label);
    }
    for (size_t id = 1; mode == HEX_MODE_IMPURITY && replica && id < HEX_COUNT(replica->dyes); id++) {
        if (!replica->dyes[id].known) continue;
        hex_swatch *swatch = &legend.swatches[legend.count++];
        memcpy(swatch->color, replica->dyes[id].color, sizeof swatch->color);
        snprintf(swatch->label, sizeof swatch->label, "%s", replica->dyes[id].name);
    }
    return legend;
}

static void mix(uint8_t color[3], const uint8_t from[3], const uint8_t to[3], float share) {
    for (int i = 0; i < 3; i++) color[i] = (uint8_t)lroundf((float)from[i] + (float)(to[i] - from[i]) * share);
}

/* From 0 to 1. Most stresses are small, so theirs is a square root. */
static float place_on_ramp(hex_mode mode, int value) {
    if (mode == HEX_MODE_RATE) return fminf((float)value / (RATE_STEPS * (STOPS - 1)), 1);
    float share = fminf((float)value / MOST_FIELD, 1);
    return mode == HEX_MODE_STRESS ? sqrtf(share) : share;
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
            mix(color, swatches[0].color, replica->dyes[hex_impurity_id((uint8_t)value)].color,
                0.3F + 0.7F * (float)hex_impurity_ratio((uint8_t)value) / 15);
        }
    }
}

uint8_t hex_rate_value(uint32_t period) { return (uint8_t)lroundf(fminf(RATE_STEPS * log2f((float)period), 255)); }
