/* Keeps each part's detours: how far out of its way the air must go to leave the world from there, and to get there.
 *
 * They are shortest paths on which a step downwind has a negative cost, and whose length stops at 0. So they are 0 in
 * the open, and an obstacle is felt only within a wedge of about its own size. Every cycle has a positive cost, so the
 * equations have one solution, which relaxing them finds from any start and in any order. */
#include "fields/wind/wind.h"

/* Bhaskara's approximation, from 0 to 180 degrees. */
static int32_t sine(int32_t degrees) {
    const int32_t product = degrees * (180 - degrees);
    return 4 * product * WIND_ONE / (40500 - product);
}

void hex_set_heading(hex_wind_state *wind, int degrees) {
    /* The slopes of the wedges: the wind climbs 1 in 2 before an obstacle, and comes down 1 in 4 behind it. */
    static const int32_t gains[DETOURS] = {[AHEAD] = WIND_ONE / 2, [BEHIND] = WIND_ONE / 4};
    const int bearing = (degrees % 360 + 360) % 360, side = bearing / 60;
    const int32_t first = sine(60 - bearing % 60) * WIND_ONE / sine(60);
    const int32_t second = sine(bearing % 60) * WIND_ONE / sine(60);
    const hex_wind_vector a = hex_way_vector(side), b = hex_way_vector((side + 1) % HEX_SIDES);
    wind->heading =
        (hex_wind_vector){(a.q * first + b.q * second) / WIND_ONE, (a.r * first + b.r * second) / WIND_ONE, 0};

    /* A path zigzags if the wind blows between two sides, which must not count as a detour. */
    const int32_t straightest = HEX_MAX(hex_wind_dot(a, wind->heading), hex_wind_dot(b, wind->heading));
    for (int way = 0; way < WAYS; way++)
        for (int detour = 0; detour < DETOURS; detour++) {
            const int32_t along =
                hex_wind_dot(hex_way_vector(detour == AHEAD ? way : hex_opposite_way(way)), wind->heading);
            const int32_t credit = BRICK_LENGTH * (along * WIND_ONE / straightest + along * gains[detour] / WIND_ONE);
            wind->costs[detour][way] = BRICK_LENGTH - (credit + (credit < 0 ? -WIND_ONE : WIND_ONE) / 2) / WIND_ONE;
        }
}

void hex_queue_brick(hex_wind_state *wind, hex_point origin) {
    hex_brick *brick = hex_brick_at(wind, origin);
    if (brick->is_queued || brick->is_beyond || brick->shape == SOLID_SHAPE) return;
    brick->is_queued = true;
    *HEX_PUSH(wind->queue) = origin;
}

/* The brick's shape or detours have changed, and so the wind in it and next to it. */
static void alter(hex_wind_state *wind, hex_point origin) {
    const hex_grid *grid = &wind->fields->world->grid;
    const int32_t chunk =
        hex_grid_chunk_of(grid, (hex_point){HEX_CLAMP(origin.x, 0, grid->size.x - 1), origin.y, origin.z});
    hex_forget_velocities(wind, hex_brick_at(wind, origin));
    if (!wind->chunks[chunk].is_altered) *HEX_PUSH(wind->altered) = chunk;
    wind->chunks[chunk].is_altered = true;
}

void hex_set_brick(hex_wind_state *wind, hex_point origin, uint64_t known, uint64_t solid) {
    hex_brick *brick = hex_brick_at(wind, origin);
    const uint64_t before = hex_shape_of(wind, brick)->solid, after = (before & ~known) | (solid & known);
    if (before == after) return;
    const uint32_t links = hex_links_of(wind, brick);
    hex_store_shape(wind, brick, after);
    alter(wind, origin);
    hex_queue_brick(wind, origin);
    FOR_BITS (bit, links ^ hex_links_of(wind, brick))
        hex_queue_brick(wind, hex_along_way(origin, (int)bit / BRICK_PARTS % WAYS, BRICK));
}

static void relax(hex_wind_state *wind, hex_point origin) {
    hex_brick *brick = hex_brick_at(wind, origin);
    brick->is_queued = false;
    uint8_t least[BRICK_PARTS][DETOURS];
    for (int part = 0; part < BRICK_PARTS; part++)
        memset(least[part], hex_shape_of(wind, brick)->parts[part] ? NO_ROUTE : 0, DETOURS);
    const uint32_t links = hex_links_of(wind, brick);
    unsigned ways = 0;
    FOR_BITS (bit, links) {
        const uint32_t part = bit / BRICK_PARTS / WAYS, way = bit / BRICK_PARTS % WAYS;
        const uint8_t *beyond = brick[wind->neighbours[way]].detours[bit % BRICK_PARTS];
        ways |= 1U << way;
        for (int detour = 0; detour < DETOURS; detour++)
            if (beyond[detour] != NO_ROUTE)
                least[part][detour] =
                    (uint8_t)HEX_CLAMP(beyond[detour] + wind->costs[detour][way], 0, least[part][detour]);
    }
    if (!memcmp(least, brick->detours, sizeof least)) return;
    memcpy(brick->detours, least, sizeof least);
    alter(wind, origin);
    FOR_BITS (way, ways) hex_queue_brick(wind, hex_along_way(origin, (int)way, BRICK));
}

/* The detours of a room that has been shut count up until they are NO_ROUTE. */
void hex_settle_detours(hex_wind_state *wind) {
    while (wind->queue.count) {
        const size_t count = wind->queue.count;
        for (size_t i = 0; i < count; i++) relax(wind, wind->queue.items[i]);
        wind->queue.count -= count;
        memmove(wind->queue.items, wind->queue.items + count, wind->queue.count * sizeof *wind->queue.items);
    }
}
