/* Gives the wind at a cell in the form in which rules and other fields read it. */
#include "fields/wind/reading.h"

#include "fields/wind/wind.h"

/* Twice a speed, as a byte. */
static int32_t byte_of(int32_t twice) {
    enum { STEP = 2 * WIND_ONE / HEX_CURRENT_STEPS_ };
    return (twice + (twice < 0 ? -STEP : STEP) / 2) / STEP & UINT8_MAX;
}

int32_t hex_whole_wind_at(const hex_fields *fields, hex_point at) {
    const hex_wind_state *wind = hex_field_state(fields, &hex_wind_field);
    if (!wind) return 0;
    /* Past the world's sides and top it blows as in the open. */
    hex_wind_vector sum = {wind->heading.q * wind->speed / WIND_ONE, wind->heading.r * wind->speed / WIND_ONE, 0};
    const hex_world *world = fields->world;
    if (hex_grid_holds(&world->grid, at)) {
        const hex_chunk *chunk = hex_world_chunk(world, hex_grid_chunk_of(&world->grid, at));
        if (!(wind->traits[hex_chunk_block(chunk, hex_wrapped_index(at))] & FEELS_WIND)) return 0;
        hex_brick_wind spare;
        const hex_wind_velocity velocity =
            hex_velocity_in(hex_wind_in(wind, hex_brick_at(wind, at), &spare), hex_brick_bit(at));
        const hex_offset a = hex_side(velocity.side), b = hex_side(velocity.side + 1);
        sum = (hex_wind_vector){hex_offset_q(a) * velocity.first + hex_offset_q(b) * velocity.second,
                                hex_offset_r(a) * velocity.first + hex_offset_r(b) * velocity.second, velocity.rise};
    } else if (at.y < 0) {
        return 0;
    }
    return byte_of(2 * sum.q + sum.r) | byte_of(2 * sum.r + sum.q) << 8 | byte_of(2 * sum.up) << 16;
}

hex_current_ hex_wind_at(const hex_fields *fields, hex_point at) { return (hex_current_)hex_whole_wind_at(fields, at); }

uint64_t hex_wind_stamp(const hex_fields *fields, int32_t chunk) {
    const hex_wind_state *wind = hex_field_state(fields, &hex_wind_field);
    return wind ? wind->chunks[chunk].stamp : 0;
}

int32_t hex_fastest_wind(const hex_fields *fields) {
    const hex_wind_state *wind = hex_field_state(fields, &hex_wind_field);
    return wind ? wind->speed * (HEX_ONE / WIND_ONE) : 0;
}
