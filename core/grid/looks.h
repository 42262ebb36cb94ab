/* How a block's colour and glow go by a cell's state. */
#ifndef HEX_GRID_LOOKS_H
#define HEX_GRID_LOOKS_H

#include <hexworld/plugin.h>

/* A value at each of a few states. Between two it is blended, and after the last it stays. */
typedef struct hex_gradient {
    uint32_t count;
    uint8_t states[HEX_MAX_LOOKS]; /* rising */
    uint32_t values[HEX_MAX_LOOKS];
} hex_gradient;

/* All zero for a block that looks the same in every state. */
typedef struct hex_looks {
    hex_gradient colors, glows; /* 0xRRGGBB, and fractions */
    uint32_t ignored;           /* the bits of a state that do not count */
} hex_looks;

/* Replaces the stop at that state, if there is one. False if the gradient is full. */
bool hex_gradient_put(hex_gradient *gradient, uint8_t state, uint32_t value);

/* `own` is the block's own value, which holds at state 0 unless a stop is there. */
uint32_t hex_color_in_state(const hex_looks *looks, uint32_t own, uint8_t state);
int32_t hex_glow_in_state(const hex_looks *looks, int32_t own, uint8_t state);

/* The level of light that a glow gives. */
static inline int hex_glow_level(int32_t glow) { return (glow * HEX_MAX_LIGHT + HEX_ONE / 2) / HEX_ONE; }

static inline bool hex_goes_by_state(const hex_looks *looks) { return looks->colors.count || looks->glows.count; }

#endif
