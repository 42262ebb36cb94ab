/* Finds a tile's ring. The rings are boxes around the observers' tiles. */
#include "world/focus.h"

_Static_assert(CHUNK_X == 2 * HEX_TILE && (int)CHUNK_Y == (int)HEX_TILE && (int)CHUNK_Z == (int)HEX_TILE,
               "a chunk is two tiles side by side");

static hex_point tile_of(hex_point at) { return (hex_point){at.x >> 4, at.y >> 4, at.z >> 4}; }

void hex_focus_init(hex_focus *focus, const hex_rings *rings, const hex_points *observers) {
    *focus = (hex_focus){.rings = *rings};
    for (size_t i = 0; rings->enabled && rings->slowdown > 1 && i < observers->count; i++)
        *HEX_PUSH(focus->tiles) = tile_of(observers->items[i]);
    focus->observed = focus->tiles.count;
}

void hex_focus_follow(hex_focus *focus, const hex_agents *agents) {
    focus->tiles.count = focus->observed;
    for (size_t i = 0; focus->rings.enabled && focus->rings.slowdown > 1 && i < agents->count; i++)
        *HEX_PUSH(focus->tiles) = tile_of(agents->items[i].at);
}

void hex_focus_finish(hex_focus *focus) {
    free(focus->tiles.items);
    *focus = (hex_focus){0};
}

uint32_t hex_focus_period(const hex_focus *focus, hex_point at) {
    const hex_rings *rings = &focus->rings;
    const hex_point tile = tile_of(at);
    int32_t distance = focus->tiles.count ? INT32_MAX : 0;
    for (size_t i = 0; i < focus->tiles.count; i++) {
        hex_point observer = focus->tiles.items[i];
        int32_t across = HEX_MAX(abs(tile.x - observer.x), abs(tile.z - observer.z));
        distance = HEX_MIN(distance, HEX_MAX(across, abs(tile.y - observer.y)));
    }
    int64_t period = 1;
    for (; distance > rings->radius && period * rings->slowdown <= rings->slowest; distance -= rings->width)
        period *= rings->slowdown;
    return (uint32_t)period;
}

uint32_t hex_focus_due_cells(const hex_focus *focus, hex_point origin, uint64_t tick, int32_t every) {
    if (!focus->tiles.count) return every == 1 || tick % (uint64_t)every == 0 ? UINT32_MAX : 0;
    uint32_t due = 0;
    for (int x = 0; x < CHUNK_X; x += HEX_TILE) {
        uint64_t period = hex_focus_period(focus, (hex_point){origin.x + x, origin.y, origin.z});
        if (tick % (period * (uint64_t)every) == 0) due |= (uint32_t)UINT16_MAX << x;
    }
    return due;
}
