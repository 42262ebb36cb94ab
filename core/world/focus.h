/* Time near the observers: the world is cut into tiles, and each steps only on the ticks that its period divides. */
#ifndef HEX_WORLD_FOCUS_H
#define HEX_WORLD_FOCUS_H

#include "grid/chunk.h"
#include "world/agent.h"

/* A tile's side in cells. It is part of the result, so it does not follow the chunks' size. */
enum { HEX_TILE = 16, HEX_MAX_PERIOD = 1 << 16 };

typedef HEX_ARRAY(hex_point) hex_points;

typedef struct hex_rings {
    bool enabled;
    int32_t radius, width;     /* in tiles: of the part at the full rate, and of each ring around it */
    int32_t slowdown, slowest; /* a ring's period is that within times `slowdown`, unless that passes `slowest` */
} hex_rings;

/* All zero is the full rate everywhere. */
typedef struct hex_focus {
    hex_rings rings;
    hex_points tiles; /* the observers', and then the agents'; none if the rings are off */
    size_t observed;  /* how many are the observers' */
} hex_focus;

void hex_focus_init(hex_focus *focus, const hex_rings *rings, const hex_points *observers);
void hex_focus_finish(hex_focus *focus);
/* Agents are observers too, wherever they are now. */
void hex_focus_follow(hex_focus *focus, const hex_agents *agents);

/* Of the tile that holds a cell. A longer period is a multiple of every shorter one. */
uint32_t hex_focus_period(const hex_focus *focus, hex_point at);

static inline bool hex_focus_is_due(const hex_focus *focus, hex_point at, uint64_t tick) {
    return !focus->tiles.count || tick % hex_focus_period(focus, at) == 0;
}

/* The cells in each row of a chunk that take a step on this tick: those for which it is a multiple of `every`. */
uint32_t hex_focus_due_cells(const hex_focus *focus, hex_point origin, uint64_t tick, int32_t every);

#endif
