/* The calls that only look at a world. */
#include "embed/handle.h"
#include "world/census.h"

uint64_t hexworld_tick(hexworld *world) { return HEX_GIVEN(world) ? world->scene->world->tick : 0; }

uint64_t hexworld_seed(hexworld *world) { return HEX_GIVEN(world) ? world->scene->world->seed : 0; }

uint64_t hexworld_hash(hexworld *world) {
    if (!HEX_GIVEN(world)) return 0;
    hex_census census;
    hex_take_census(world->scene->world, &census);
    return census.hash;
}

bool hexworld_at_rest(hexworld *world) { return HEX_GIVEN(world) && hex_sim_at_rest(world->scene->sim); }

hex_point hexworld_size(hexworld *world) { return HEX_GIVEN(world) ? world->scene->world->grid.size : (hex_point){0}; }

int hexworld_block_id(hexworld *world, const char *name) {
    return HEX_GIVEN(world) && name ? hex_registry_block(world->scene->world->registry, name) : HEX_NO_BLOCK;
}

const char *hexworld_block_name(hexworld *world, int block) {
    if (!HEX_GIVEN(world)) return NULL;
    const hex_registry *registry = world->scene->world->registry;
    return hex_registry_has_block(registry, (uint32_t)block) ? registry->blocks[block].name.text : NULL;
}

const char *hexworld_impurity_name(hexworld *world, int impurity) {
    if (!HEX_GIVEN(world) || impurity < 1 || impurity > HEX_MAX_IMPURITIES) return NULL;
    const char *name = world->scene->world->registry->impurities[impurity].name.text;
    return name[0] ? name : NULL;
}

int64_t hexworld_block_count(hexworld *world, int block) {
    if (!HEX_GIVEN(world)) return -1;
    if (block == HEX_OUTSIDE || !hexworld_block_name(world, block)) return 0;
    hex_census census;
    hex_take_census(world->scene->world, &census);
    return census.counts[block];
}

const char *hexworld_counter_name(hexworld *world, int counter) {
    if (!HEX_GIVEN(world)) return NULL;
    const hex_registry *registry = world->scene->world->registry;
    return counter >= 0 && counter < registry->counter_count ? registry->counters[counter].text : NULL;
}

int64_t hexworld_counter(hexworld *world, int counter) {
    if (!HEX_GIVEN(world)) return -1;
    if (hexworld_counter_name(world, counter)) return world->scene->world->counters[counter];
    hex_set_last_error("hexworld_counter: there is no counter %d", counter);
    return -1;
}
