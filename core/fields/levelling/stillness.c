/* Finds out from the surface records whether a component of liquid is still. */
#include "fields/flow/flow.h"
#include "fields/levelling/conduits.h"

/* A record belongs to the liquid in its own cell, or to that up to this far below, with only gas between. */
enum { MOST_LIFT = 2 };

/* A component with more local components is looked for only where the flow is awake. */
enum { FEW_LOCALS = 16 };

static const hex_component *owner_of(const hex_components *components, hex_point at) {
    for (int lift = 0; lift < MOST_LIFT && hex_fluid_at(components, at) == HEX_AIR; lift++) at.y--;
    return at.y < 0 ? NULL : hex_liquid_at(components, at);
}

/* Looks at the layers from `low` to `high`. */
static bool moves_in(const hex_components *components, int32_t chunk, int low, int high, const hex_component *liquid) {
    const hex_world *world = components->world;
    const int only = hex_world_only_byte(world, chunk, HEX_PLANE_LIQUID);
    if (only >= 0 && !(only & HEX_COLUMN_MOVES)) return false;
    hex_peek room;
    const uint8_t *plane = hex_world_peek(world, chunk, &room)->planes[HEX_PLANE_LIQUID];
    const hex_point origin = components->by_chunk[chunk].origin;
    for (int first = low * CHUNK_LAYER; first < (high + 1) * CHUNK_LAYER; first += 8) {
        uint64_t moving = UINT64_MAX;
        if (plane) memcpy(&moving, plane + first, sizeof moving);
        for (moving &= HEX_COLUMN_MOVES * 0x0101010101010101U; moving; moving &= moving - 1) {
            const hex_point at = hex_cell_place(first + __builtin_ctzll(moving) / 8);
            if (owner_of(components, (hex_point){origin.x + at.x, origin.y + at.y, origin.z + at.z}) == liquid)
                return true;
        }
    }
    return false;
}

static bool moves_over(const hex_components *components, const hex_local_component *local) {
    const int high = local->last_cell / CHUNK_LAYER + MOST_LIFT;
    const int32_t above = components->by_chunk[local->chunk].near[ABOVE];
    return moves_in(components, local->chunk, local->is_main ? 0 : local->floor, HEX_MIN(high, CHUNK_Y - 1),
                    local->component) ||
           (high >= CHUNK_Y && above < components->world->grid.count &&
            moves_in(components, above, 0, high - CHUNK_Y, local->component));
}

/* Every column that moves is in a stack that the flow keeps awake. The last chunk that had one is tried first. */
static bool moves_where_awake(hex_conduits *conduits, const hex_component *liquid) {
    const hex_components *components = conduits->components;
    if (moves_in(components, conduits->last_moving, 0, CHUNK_Y - 1, liquid)) return true;
    const hex_flow *flow = hex_field_state(components->fields, &hex_flow_field);
    for (size_t i = 0; i < flow->awake.count; i++)
        for (int32_t chunk = flow->awake.items[i]; chunk < components->world->grid.count; chunk += flow->stack_count)
            if (moves_in(components, chunk, 0, CHUNK_Y - 1, liquid)) {
                conduits->last_moving = chunk;
                return true;
            }
    return false;
}

bool hex_is_still(hex_conduits *conduits, const hex_component *liquid) {
    if (liquid->local_count > FEW_LOCALS) return !moves_where_awake(conduits, liquid);
    for (uint32_t i = liquid->locals.count; i-- > 0;)
        FOR_NODES (node, liquid->locals.items[i].first)
            if (moves_over(conduits->components, OWNER(node, hex_local_component, in_component))) return false;
    return true;
}
