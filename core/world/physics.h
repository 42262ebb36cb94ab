/* The constants of a world's physics: [physics], [sea], and the day of [world]. */
#ifndef HEX_WORLD_PHYSICS_H
#define HEX_WORLD_PHYSICS_H

#include "grid/day.h"

enum { HEX_DEFAULT_GRAVITY = HEX_ONE / 32, HEX_LEAST_GRAVITY = HEX_ONE / 512, HEX_MOST_GRAVITY = HEX_ONE / 4 };

/* Raise it whenever a release makes other ticks of the same cells, config and plugins. */
enum { HEX_PHYSICS_REVISION = 3 };

/* The world's upright sides. */
enum { HEX_LOW_X = 1, HEX_HIGH_X = 2, HEX_LOW_Z = 4, HEX_HIGH_Z = 8 };

typedef struct hex_physics {
    int32_t gravity;    /* cells per tick², as a fraction */
    uint32_t sea_sides; /* the set that are open sea */
    int32_t sea_level;  /* the `y` of the sea's top cells */
    int32_t sea_block;  /* a liquid that flows; otherwise there is no sea */
    hex_day day;
} hex_physics;

#endif
