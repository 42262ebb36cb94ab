/* Finds each agent its place, and makes its body. */
#include "motion/spawning.h"

#include "grid/draws.h"

/* Draws that are tried before a box is searched from end to end. */
enum { TRIES = 4096 };

void hex_spawns_finish(hex_spawns *spawns) {
    for (size_t i = 0; i < spawns->count; i++) free(spawns->items[i].where);
    free(spawns->items);
    *spawns = (hex_spawns){0};
}

static bool can_stand(const hex_world *world, int32_t body, hex_point at) {
    if (hex_world_get(world, at).block != HEX_AIR) return false;
    const int32_t below = hex_world_get(world, hex_point_plus(at, HEX_DOWN)).block;
    return below != body && world->registry->blocks[below].properties.phase == HEX_SOLID;
}

static bool find_place(const hex_world *world, int32_t body, const hex_spawn *spawn, uint64_t draws, hex_point *at,
                       hex_error *error) {
    const hex_point size = world->grid.size;
    const hex_point low = {HEX_MAX(spawn->low.x, 0), HEX_MAX(spawn->low.y, 0), HEX_MAX(spawn->low.z, 0)};
    const hex_point high = {HEX_MIN(spawn->high.x, size.x - 1), HEX_MIN(spawn->high.y, size.y - 1),
                            HEX_MIN(spawn->high.z, size.z - 1)};
    if (low.x > high.x || low.y > high.y || low.z > high.z)
        return hex_fail(error, "it lies outside the world, whose size is %d %d %d", size.x, size.y, size.z);
    const uint64_t width = (uint64_t)(high.x - low.x) + 1, depth = (uint64_t)(high.z - low.z) + 1;
    const uint64_t cells = width * depth * ((uint64_t)(high.y - low.y) + 1);
    for (uint64_t i = 0, cell = 0; i < TRIES + cells; i++) {
        cell = (i < TRIES ? hex_mix(draws, i) : cell + 1) % cells;
        *at = (hex_point){low.x + (int32_t)(cell % width), low.y + (int32_t)(cell / width / depth),
                          low.z + (int32_t)(cell / width % depth)};
        if (spawn->exact || can_stand(world, body, *at)) return true;
    }
    return hex_fail(error, "there is no place to stand, with seed %llu; it needs air on a solid",
                    (unsigned long long)world->seed);
}

static hex_cell fresh_cell(const hex_world *world, int32_t block) {
    return hex_cell_from_bits(world->registry->blocks[block].properties.fresh_);
}

static bool place(hex_world *world, int32_t body, const hex_spawn *spawn, hex_error *error) {
    const uint64_t draws =
        hex_mix(hex_stream_bits(hex_stream_of(world->seed, 0, HEX_AGENT_SALT)), hex_name_hash(spawn->name.text));
    const int32_t load = spawn->carries.text[0] ? hex_registry_block(world->registry, spawn->carries.text) : HEX_AIR;
    hex_point at = {0};
    if (!find_place(world, body, spawn, draws, &at, error)) return false;
    const int32_t found = hex_world_get(world, at).block;
    if (found == body || world->registry->blocks[found].properties.phase == HEX_SOLID)
        return hex_fail(error, "%d %d %d is taken by %s; pick a free cell, or give a box to stand in", at.x, at.y, at.z,
                        world->registry->blocks[found].name.text);
    hex_cell cell = fresh_cell(world, body);
    cell.state = (uint8_t)world->agents.count;
    hex_world_set(world, at, cell);
    *HEX_PUSH(world->agents) =
        (hex_agent){.name = spawn->name,
                    .at = at,
                    .facing = spawn->facing == HEX_ANY_FACING ? (int32_t)(draws % HEX_SIDES) : spawn->facing,
                    .pitch = spawn->pitch,
                    .health = HEX_FULL_HEALTH,
                    .breath = HEX_FULL_BREATH,
                    .load = load != HEX_AIR,
                    .carried = fresh_cell(world, load),
                    .traits = spawn->traits};
    return true;
}

bool hex_place_agents(hex_world *world, const hex_spawns *spawns, hex_error *error) {
    const int32_t body = spawns->count ? hex_registry_block(world->registry, HEX_BODY_NAME) : HEX_NO_BLOCK;
    world->agents.count = 0;
    for (size_t i = 0; i < spawns->count; i++)
        if (!place(world, body, &spawns->items[i], error)) return hex_fail_at(error, "%s", spawns->items[i].where);
    hex_focus_follow(&world->focus, &world->agents);
    return true;
}

void hex_tune_agents(hex_world *world, const hex_spawns *spawns) {
    for (size_t i = 0; i < world->agents.count; i++) world->agents.items[i].traits = hex_default_traits;
    for (size_t i = 0; i < spawns->count; i++) {
        const int32_t number = hex_find_agent(&world->agents, spawns->items[i].name.text);
        if (number >= 0) world->agents.items[number].traits = spawns->items[i].traits;
    }
}
