/* What one agent asks for in one tick. Private to core/motion. */
#ifndef HEX_MOTION_MOVE_H
#define HEX_MOTION_MOVE_H

#include "base/mix.h"
#include "fields/flow/current.h"
#include "grid/motion_record.h"

enum { HEX_MOST_CHANGES = 3 };

typedef struct hex_change {
    hex_point at;
    hex_cell before, after;
} hex_change;

typedef struct hex_agent_move {
    const hex_world *world;
    const hex_flowing *flowing; /* or null */
    int32_t body;               /* the block */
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
} hex_agent_move;

static inline hex_cell hex_move_get(const hex_agent_move *move, hex_offset at) {
    return hex_world_get(move->world, hex_point_plus(move->agent.at, at));
}

/* Call it before the agent's place is changed. */
static inline void hex_move_set(hex_agent_move *move, hex_offset at, hex_cell cell) {
    move->changes[move->change_count++] =
        (hex_change){hex_point_plus(move->agent.at, at), hex_move_get(move, at), cell};
}

/* That of the cell at an offset, which is none outside the world. */
static inline hex_motion_record hex_move_record(const hex_agent_move *move, hex_offset at) {
    const hex_grid *grid = &move->world->grid;
    const hex_point place = hex_point_plus(move->agent.at, at);
    const int32_t chunk = hex_grid_holds(grid, place) ? hex_grid_chunk_of(grid, place) : -1;
    return hex_read_motion(hex_world_chunk(move->world, chunk), hex_wrapped_index(place));
}

static inline const hex_properties *hex_move_properties(const hex_agent_move *move, hex_cell cell) {
    return &move->world->registry->blocks[cell.block].properties;
}

/* Whatever the config makes of the block, bodies do not pass through each other. */
static inline int32_t hex_move_phase(const hex_agent_move *move, hex_cell cell) {
    return cell.block == move->body ? HEX_SOLID : hex_move_properties(move, cell)->phase;
}

static inline bool hex_move_is_open(const hex_agent_move *move, hex_offset at) {
    return hex_move_phase(move, hex_move_get(move, at)) != HEX_SOLID;
}

/* The set of directions in which the neighbour has this phase. */
static inline uint32_t hex_move_ways_to(const hex_agent_move *move, int32_t phase) {
    uint32_t ways = 0;
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++)
        ways |= (uint32_t)(hex_move_phase(move, move->around[way]) == phase) << way;
    return ways;
}

/* From 0 to `count` - 1. */
static inline int32_t hex_move_draw(hex_agent_move *move, int32_t count) {
    move->restless = true;
    move->draws = hex_mix(move->draws, 0);
    return (int32_t)((move->draws >> 32) * (uint64_t)count >> 32);
}

/* One of a set of directions, which is not empty. */
static inline int hex_move_pick(hex_agent_move *move, uint32_t ways) {
    for (int32_t skip = hex_move_draw(move, __builtin_popcount(ways)); skip; skip--) ways &= ways - 1;
    return __builtin_ctz(ways);
}

/* damage.c: breath, heat and blows. */
void hex_suffer(hex_agent_move *move);
/* For the dead: puts the load in the place of the body, or else of some air near it. */
void hex_leave_load(hex_agent_move *move, bool has_body);

/* locomotion.c: turns, and moves by its own will or not. Digging and placing are left to hex_use_hands, which it calls.
 */
void hex_move_body(hex_agent_move *move);

/* digging.c: false if the action cannot be done. */
bool hex_use_hands(hex_agent_move *move);
/* A way from a place to some air next to it: up if that can be, or else any. HEX_STILL if there is none. */
int hex_way_to_air(hex_agent_move *move, hex_offset from);

#endif
