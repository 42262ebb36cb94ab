/* Sets the bricks at the world's edges, where the wind comes in, goes out or is stopped. */
#include "fields/wind/wind.h"

/* How fast the wind blows along x and along z, in some unit. */
static hex_point drift_of(const hex_wind_state *wind) {
    return (hex_point){2 * wind->heading.q + wind->heading.r, 0, wind->heading.r};
}

/* The world's floor and top stop the wind, and so does a side that it runs along. */
static uint64_t walls_of(const hex_wind_state *wind, hex_point origin) {
    const hex_point size = wind->fields->world->grid.size, drift = drift_of(wind);
    uint64_t solid = 0;
    for (int i = 0; i < BRICK; i++) {
        if (!drift.x && (uint32_t)(origin.x + i) >= (uint32_t)size.x) solid |= 0x1111111111111111U << i;
        if (!drift.z && (uint32_t)(origin.z + i) >= (uint32_t)size.z) solid |= 0x000f000f000f000fU << 4 * i;
        if ((uint32_t)(origin.y + i) >= (uint32_t)size.y) solid |= 0xffffULL << 16 * i;
    }
    return solid;
}

/* `beyond` is -1 or 1 along each axis on which the brick lies past the world. */
static void set_beyond(hex_wind_state *wind, hex_point origin, hex_point beyond) {
    const hex_point drift = drift_of(wind);
    const int32_t across_x = beyond.x * drift.x, across_z = beyond.z * drift.z;
    hex_brick *brick = hex_brick_at(wind, origin);
    brick->is_beyond = true;
    hex_store_shape(wind, brick, walls_of(wind, origin));
    brick->detours[0][AHEAD] = across_x > 0 || across_z > 0 ? 0 : NO_ROUTE;
    brick->detours[0][BEHIND] = across_x < 0 || across_z < 0 ? 0 : NO_ROUTE;
}

static int32_t past(int32_t place, int32_t count) { return (place >= count) - (place < 0); }

/* Sets the bricks that are beyond the world, or else those within it that are next to them. */
static void set_edges(hex_wind_state *wind, bool those_beyond) {
    const hex_point count = wind->count;
    for (int32_t y = -1; y <= count.y; y++)
        for (int32_t z = -1; z <= count.z; z++)
            for (int32_t x = -1; x <= count.x; x++) {
                const bool is_inner_row = y >= 0 && y < count.y - 1 && z > 0 && z < count.z - 1;
                if (is_inner_row && x == 1) x = HEX_MAX(x, count.x - 2);
                const hex_point origin = {x * BRICK - hex_brick_lead(z * BRICK), y * BRICK, z * BRICK};
                const hex_point beyond = {past(x, count.x), past(y, count.y), past(z, count.z)};
                if (those_beyond != (beyond.x || beyond.y || beyond.z)) continue;
                if (those_beyond) {
                    set_beyond(wind, origin, beyond);
                    continue;
                }
                hex_set_brick(wind, origin, UINT64_MAX, walls_of(wind, origin));
                hex_queue_brick(wind, origin);
            }
}

void hex_set_edges(hex_wind_state *wind) {
    set_edges(wind, true);
    set_edges(wind, false);
}
