/* Derives looks from the registry's colours, opacities and glows. */
#include "agents/eye_colors.h"

#include "base/memory.h"

enum { HORIZON = 0xc6daee, ZENITH = 0x5c94de, NADIR = 0x7c8ca0, TO_WEIGHT = HEX_ONE / HEX_WHOLE };

uint64_t hex_sky_color(int32_t rise) {
    const uint32_t left = HEX_WHOLE - (uint32_t)abs(rise) / TO_WEIGHT;
    return hex_color_mix(hex_color_of(rise < 0 ? NADIR : ZENITH), hex_color_of(HORIZON), left * left / HEX_WHOLE);
}

uint32_t hex_sky_filter(int32_t hour) {
    enum { NIGHT = 0x121626, TWILIGHT = 0xd0866e, DAY = 0xffffff };
    const uint32_t twice = 2 * (uint32_t)hex_sky_brightness(hour) / TO_WEIGHT;
    const uint64_t color = twice < HEX_WHOLE
                               ? hex_color_mix(hex_color_of(NIGHT), hex_color_of(TWILIGHT), twice)
                               : hex_color_mix(hex_color_of(TWILIGHT), hex_color_of(DAY), twice - HEX_WHOLE);
    return (uint32_t)((color & 255) << 16 | (color >> HEX_CHANNEL & 255) << 8 | color >> 2 * HEX_CHANNEL);
}

hex_stuff hex_stuff_of(const hex_registry *registry, hex_cell_look look) {
    const hex_cell cell =
        hex_cell_from_bits((look & UINT16_MAX) | hex_byte_in_cell((uint8_t)(look >> 16), HEX_PLANE_IMPURITY));
    const hex_block_record *block = &registry->blocks[cell.block];
    const uint8_t state = (uint8_t)(look >> 24);
    const uint32_t color = hex_color_in_state(&block->looks, block->properties.color, state);
    const uint32_t opacity = (uint32_t)block->properties.opacity / TO_WEIGHT;
    const bool opaque = opacity == HEX_WHOLE, gas = block->shown_phase == HEX_GAS;
    /* A gas has no faces, so it must show by its haze. A liquid has to let a diver see. */
    const uint32_t haze = opaque ? 8 * HEX_WHOLE : gas ? 2 * opacity : opacity / 3;
    const uint32_t murk = cell.ratio * (uint32_t)(gas ? HEX_WHOLE / 48 : HEX_WHOLE / 16);
    const uint32_t tint = opaque ? cell.ratio * HEX_WHOLE / 24U : murk ? murk * HEX_WHOLE / (murk + haze) : 0;
    return (hex_stuff){
        .look = look,
        .haze = (uint16_t)(haze + murk),
        .film = (uint16_t)(opaque ? HEX_WHOLE
                           : gas  ? 0
                                  : 2 * opacity / 3),
        .color = hex_color_mix(hex_color_of(color), hex_color_of(registry->impurities[cell.impurity].color), tint),
        .glow = (uint16_t)(hex_glow_in_state(&block->looks, block->properties.glow, state) / TO_WEIGHT),
        .shows = block->properties.opacity > 0};
}
