/* A world's clock, and how bright its sky is at each time of day. The engine and the viewer go by the same. */
#ifndef HEX_GRID_DAY_H
#define HEX_GRID_DAY_H

#include <hexworld/plugin.h>

#include "base/memory.h"

enum { HEX_HOURS = 24, HEX_NOON = 12 * HEX_ONE, HEX_LONGEST_DAY = 1000000000 };

typedef struct hex_day {
    int32_t ticks;      /* in a day and a night; 0 if the sun stands still */
    int32_t first_hour; /* at tick 0, as a fraction */
} hex_day;

static inline bool hex_is_always_noon(hex_day day) { return !day.ticks && day.first_hour == HEX_NOON; }

/* A fraction, from 0 at midnight to under HEX_HOURS. */
static inline int32_t hex_hour_at(hex_day day, uint64_t tick) {
    const uint64_t whole = (uint64_t)HEX_HOURS * HEX_ONE, ticks = (uint64_t)day.ticks;
    return (int32_t)(((uint64_t)day.first_hour + (ticks ? tick % ticks * whole / ticks : 0)) % whole);
}

/* From 0 to HEX_ONE. It rises evenly from 5 to 7, and falls from 17 to 19. */
static inline int32_t hex_sky_brightness(int32_t hour) {
    return HEX_CLAMP((7 * HEX_ONE - __builtin_abs(hour - HEX_NOON)) / 2, 0, HEX_ONE);
}

/* The same as a level of light. */
static inline int hex_daylight(int32_t hour) {
    return (hex_sky_brightness(hour) * HEX_MAX_LIGHT + HEX_ONE / 2) / HEX_ONE;
}

#endif
