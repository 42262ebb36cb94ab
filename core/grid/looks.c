/* Blends the stops of a block's gradients, in integers. */
#include "grid/looks.h"

bool hex_gradient_put(hex_gradient *gradient, uint8_t state, uint32_t value) {
    uint32_t place = 0;
    while (place < gradient->count && gradient->states[place] < state) place++;
    if (place == gradient->count || gradient->states[place] != state) {
        if (gradient->count == HEX_MAX_LOOKS) return false;
        for (uint32_t i = gradient->count++; i > place; i--) {
            gradient->states[i] = gradient->states[i - 1];
            gradient->values[i] = gradient->values[i - 1];
        }
    }
    gradient->states[place] = state;
    gradient->values[place] = value;
    return true;
}

/* Of the values, only the bits that `mask` has after the shift are blended. */
static uint32_t blend(const hex_gradient *gradient, uint32_t own, uint32_t state, int shift, uint32_t mask) {
    uint32_t low = 0, before = own >> shift & mask;
    for (uint32_t i = 0; i < gradient->count; i++) {
        const uint32_t high = gradient->states[i], after = gradient->values[i] >> shift & mask;
        if (state < high) return (before * (high - state) + after * (state - low) + (high - low) / 2) / (high - low);
        low = high;
        before = after;
    }
    return before;
}

uint32_t hex_color_in_state(const hex_looks *looks, uint32_t own, uint8_t state) {
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= blend(&looks->colors, own, state & ~looks->ignored, shift, UINT8_MAX) << shift;
    return color;
}

int32_t hex_glow_in_state(const hex_looks *looks, int32_t own, uint8_t state) {
    return (int32_t)blend(&looks->glows, (uint32_t)own, state & ~looks->ignored, 0, UINT32_MAX);
}
