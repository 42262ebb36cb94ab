/* What one agent asks for in one tick. Private to core/motion. */
#ifndef HEX_MOTION_MOVE_H
#define HEX_MOTION_MOVE_H

#include "base/mix.h"
#include "world/world.h"

enum { HEX_MOST_CHANGES = 3 };

typedef struct hex_change {
    hex_point at;
    hex_cell before, after;
} hex_change;

typedef struct hex_deed {
    const hex_world *world;
    int32_t body; /* the block */
    hex_agent before;
    hex_agent agent; /* as it will be if the changes are made */
    hex_action action;
    hex_cell around[HEX_TO_DOWN + 1]; /* by direction; its own cell is at HEX_STILL */
    uint64_t draws;
    uint64_t rank;
    bool restless; /* it looked at chance or time */
    hex_change changes[HEX_MOST_CHANGES];
    int change_count;
    hex_agent refused; /* as it will be if they are not */
} hex_deed;

static inline hex_cell hex_deed_get(const hex_deed *deed, hex_offset at) {
    return hex_world_get(deed->world, hex_point_plus(deed->agent.at, at));
}

/* Call it before the agent's place is changed. */
static inline void hex_deed_set(hex_deed *deed, hex_offset at, hex_cell cell) {
    deed->changes[deed->change_count++] =
        (hex_change){hex_point_plus(deed->agent.at, at), hex_deed_get(deed, at), cell};
}

static inline const hex_properties *hex_deed_properties(const hex_deed *deed, hex_cell cell) {
    return &deed->world->registry->blocks[cell.block].properties;
}

/* Whatever the config makes of the block, bodies do not pass through each other. */
static inline int32_t hex_deed_phase(const hex_deed *deed, hex_cell cell) {
    return cell.block == deed->body ? HEX_SOLID : hex_deed_properties(deed, cell)->phase;
}

static inline bool hex_deed_is_open(const hex_deed *deed, hex_offset at) {
    return hex_deed_phase(deed, hex_deed_get(deed, at)) != HEX_SOLID;
}

/* The set of directions in which the neighbour has this phase. */
static inline uint32_t hex_deed_ways_to(const hex_deed *deed, int32_t phase) {
    uint32_t ways = 0;
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++)
        ways |= (uint32_t)(hex_deed_phase(deed, deed->around[way]) == phase) << way;
    return ways;
}

/* From 0 to `count` - 1. */
static inline int32_t hex_deed_draw(hex_deed *deed, int32_t count) {
    deed->restless = true;
    deed->draws = hex_mix(deed->draws, 0);
    return (int32_t)((deed->draws >> 32) * (uint64_t)count >> 32);
}

/* One of a set of directions, which is not empty. */
static inline int hex_deed_pick(hex_deed *deed, uint32_t ways) {
    for (int32_t skip = hex_deed_draw(deed, __builtin_popcount(ways)); skip; skip--) ways &= ways - 1;
    return __builtin_ctz(ways);
}

/* vitals.c: breath, heat and blows. */
void hex_suffer(hex_deed *deed);
/* For the dead: puts the load in the place of the body, or else of some air near it. */
void hex_leave_load(hex_deed *deed, bool has_body);

/* legs.c: turns, and moves by its own will or not. Digging and placing are left to hex_use_hands, which it calls. */
void hex_move_body(hex_deed *deed);

/* hands.c: false if the action cannot be done. */
bool hex_use_hands(hex_deed *deed);
/* A way from a place to some air next to it: up if that can be, or else any. HEX_STILL if there is none. */
int hex_way_to_air(hex_deed *deed, hex_offset from);

#endif
