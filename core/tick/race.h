/* Chooses between a long kernel and `execute`, by timing both. They give one result, but a row pays for every turn of
 * a loop that any of its cells takes, so where cells are few a rule such as a search is quicker one cell at a time. */
#ifndef HEX_TICK_RACE_H
#define HEX_TICK_RACE_H

#include <stdbool.h>

#include "base/memory.h"

/* For the turns of one rule that have about as many cells in a row. */
typedef struct hex_race {
    double kernel, execute; /* the seconds that a call takes, or 0 until that is known */
    unsigned turns;
} hex_race;

/* By the logarithm of the cells in a row. */
typedef struct hex_races {
    hex_race by_density[6];
} hex_races;

static inline bool hex_race_picks_execute(hex_race *race) {
    enum { TURNS_A_TRIAL = 64 };
    const double too_quick_to_lose = 150e-9, lead = 1.5;
    if (race->kernel < too_quick_to_lose) return false;
    const bool execute_leads = race->execute > 0 && lead * race->execute < race->kernel;
    return execute_leads != (++race->turns % TURNS_A_TRIAL == 2);
}

/* A thread can be held up, so a slow turn counts for less than a quick one. */
static inline void hex_race_note(hex_race *race, bool by_execute, double seconds) {
    double *known = by_execute ? &race->execute : &race->kernel;
    *known = *known > 0 ? (*known + HEX_MIN(seconds, 2 * *known)) / 2 : seconds;
}

#endif
