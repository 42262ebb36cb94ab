/* Steps a trial's world through `execute` and through the kernels of each instruction set, and compares them. */
#ifndef HEX_TESTS_KERNELS_LOCKSTEP_H
#define HEX_TESTS_KERNELS_LOCKSTEP_H

#include "trial.h"

/* Of the runs with kernels. */
typedef struct tally {
    uint64_t calls, vector_calls, writes, faults;
} tally;

/* `reference` gives the `execute`, and `candidate` the rules that run with kernels. */
bool run_in_lockstep(trial *setup, const hex_descriptor *reference, const hex_descriptor *candidate, tally *totals,
                     hex_error *difference);

#endif
