/* Blends impurities in, and makes hot things shine. */
#include "model/cell_color.h"

#include "base/memory.h"

/* Heats. A fluid that glows below COLD_LIGHT does not glow by its heat, and keeps its colour. */
enum { COLD_LIGHT = 30, DULLEST = 36, HOTTEST = 63 };

static float ramp(int heat, int from, int to) { return HEX_CLAMP((float)(heat - from) / (float)(to - from), 0, 1); }
static uint8_t blend(uint8_t from, float to, float share) {
    return (uint8_t)((float)from + (HEX_MIN(to, 255) - (float)from) * share + 0.5F);
}

float hex_impurity_share(uint8_t impurity) {
    float ratio = (float)hex_impurity_ratio(impurity);
    return 1.25F * ratio / (ratio + 6);
}

/* Cooling leaves the strongest channel, and heating brings up the others: orange runs from red to yellow. */
static void shift_by_heat(hex_tint *tint, uint8_t heat) {
    float warmth = ramp(heat, DULLEST, HOTTEST), believed = ramp(heat, COLD_LIGHT, DULLEST);
    for (int i = 0; i < 3; i++) {
        float own = tint->color[i], cool = own * own / 255 * 0.72F, hot = own * 1.8F + 12;
        tint->color[i] = blend(tint->color[i], cool + (hot - cool) * warmth * (0.4F + 0.6F * warmth), believed);
    }
    tint->crust = blend(0, 255 * (1 - warmth), believed);
}

static void smoulder(hex_tint *tint, uint8_t heat) {
    float warmth = ramp(heat, HEX_EMBER_HEAT, HOTTEST), share = 1.12F * warmth / (warmth + 0.2F);
    const float ember[3] = {84 + 76 * warmth, 12 + 14 * warmth, 6};
    for (int i = 0; i < 3; i++) tint->color[i] = blend(tint->color[i], ember[i], share);
    tint->glow = blend(tint->glow, 255, share * 0.8F);
}

hex_tint hex_tint_of(const hex_replica *replica, const hex_appearance *look, uint8_t impurity, uint8_t heat) {
    hex_tint tint = {.glow = look->glow};
    memcpy(tint.color, look->color, sizeof tint.color);
    if (hex_impurity_ratio(impurity)) {
        const uint8_t *impurity_look = replica->impurities[hex_impurity_id(impurity)].color;
        for (int i = 0; i < 3; i++)
            tint.color[i] = blend(tint.color[i], impurity_look[i], hex_impurity_share(impurity));
    }
    bool fluid = look->liquid || look->gas;
    if (fluid && look->glow) shift_by_heat(&tint, heat);
    if (!look->glow && hex_shines(look, heat)) smoulder(&tint, heat);
    return tint;
}
