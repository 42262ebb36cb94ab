/* How cells and the sky look to an eye. */
#ifndef HEX_AGENTS_EYE_COLORS_H
#define HEX_AGENTS_EYE_COLORS_H

#include "grid/chunk.h"
#include "world/registry.h"

/* A *color* has its channels 21 bits apart, so that one product weighs all three. Weights are out of HEX_WHOLE. */
enum { HEX_CHANNEL = 21, HEX_WHOLE_BITS = 12, HEX_WHOLE = 1 << HEX_WHOLE_BITS };

static inline uint64_t hex_color_of(uint32_t rgb) {
    return (uint64_t)(rgb >> 16 & 255) | (uint64_t)(rgb >> 8 & 255) << HEX_CHANNEL |
           (uint64_t)(rgb & 255) << 2 * HEX_CHANNEL;
}

/* Of a sum of colors whose weights come to no more than HEX_WHOLE. */
static inline uint64_t hex_color_mean(uint64_t sum) { return sum >> HEX_WHOLE_BITS & hex_color_of(0xffffff); }

static inline uint64_t hex_color_mix(uint64_t from, uint64_t to, uint32_t weight) {
    return hex_color_mean(from * (HEX_WHOLE - weight) + to * weight);
}

/* `rise` is the sine of the angle over the horizon, as a fraction. */
uint64_t hex_sky_color(int32_t rise);

/* What is left of the noon sky's red, green and blue at an hour, as 0xRRGGBB. */
uint32_t hex_sky_filter(int32_t hour);

static inline uint64_t hex_color_filtered(uint64_t color, uint32_t filter) {
    uint64_t left = 0;
    for (int channel = 0; channel < 3; channel++)
        left |= (color >> channel * HEX_CHANNEL & 255) * ((filter >> (16 - 8 * channel) & 255) + 1) >>
                8 << channel * HEX_CHANNEL;
    return left;
}

/* A weight for a level of light. Shapes can just be made out in the dark. */
static inline uint32_t hex_brightness_of(int light) {
    return HEX_WHOLE / 8 + (uint32_t)light * (7 * HEX_WHOLE / 8) / HEX_MAX_LIGHT;
}

/* All of a cell that shows: its block, its byte of impurity, and its state if its look goes by that. Clean air is 0. */
typedef uint32_t hex_cell_look;

/* In air a ratio is rounded down to a multiple of 4, or every cell of a cloud would be a face. */
static inline hex_cell_look hex_look_from(uint32_t block, uint32_t impurity) {
    const uint32_t coarse = impurity >= 0x40 ? impurity & 0xcf : 0;
    return block | (block == HEX_AIR ? coarse : impurity) << 16;
}

/* What a state adds to that. */
static inline hex_cell_look hex_look_of_state(const hex_registry *registry, uint16_t block, uint8_t state) {
    const hex_looks *looks = &registry->blocks[block].looks;
    return hex_goes_by_state(looks) ? (hex_cell_look)(state & ~looks->ignored) << 24 : 0;
}

static inline hex_cell_look hex_look_of(const hex_registry *registry, hex_cell cell) {
    return hex_look_from(cell.block, hex_cell_byte(hex_cell_bits(cell), HEX_PLANE_IMPURITY)) |
           hex_look_of_state(registry, cell.block, cell.state);
}

typedef struct hex_stuff {
    hex_cell_look look;
    uint16_t haze; /* how often a cell of it halves the light, in weights */
    uint16_t film; /* the weight of its faces: HEX_WHOLE if it is opaque */
    uint64_t color;
    uint16_t glow; /* a weight */
    bool shows;    /* its block is not wholly clear */
} hex_stuff;

hex_stuff hex_stuff_of(const hex_registry *registry, hex_cell_look look);

#endif
