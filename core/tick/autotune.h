/* Chooses between a long kernel and `execute`, by timing both. They give one result, but a row pays for every turn of
 * a loop that any of its cells takes, so where cells are few a rule such as a search is quicker one cell at a time. */
#ifndef HEX_TICK_AUTOTUNE_H
#define HEX_TICK_AUTOTUNE_H

#include <stdbool.h>

#include "base/memory.h"

/* For the dispatches of one rule that have about as many cells in a row. */
typedef struct hex_autotune {
    double kernel, execute; /* the seconds that a call takes, or 0 until that is known */
    unsigned dispatches;
} hex_autotune;

/* By the logarithm of the cells in a row. */
typedef struct hex_autotunes {
    hex_autotune by_density[6];
} hex_autotunes;

static inline bool hex_autotune_picks_execute(hex_autotune *tune) {
    enum { DISPATCHES_A_TRIAL = 64 };
    const double too_quick_to_lose = 150e-9, lead = 1.5;
    if (tune->kernel < too_quick_to_lose) return false;
    const bool execute_leads = tune->execute > 0 && lead * tune->execute < tune->kernel;
    return execute_leads != (++tune->dispatches % DISPATCHES_A_TRIAL == 2);
}

/* A thread can be held up, so a slow dispatch counts for less than a quick one. */
static inline void hex_autotune_note(hex_autotune *tune, bool by_execute, double seconds) {
    double *known = by_execute ? &tune->execute : &tune->kernel;
    *known = *known > 0 ? (*known + HEX_MIN(seconds, 2 * *known)) / 2 : seconds;
}

#endif
