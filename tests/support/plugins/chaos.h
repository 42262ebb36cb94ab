/* The parameters and the rules of chaos.so. */
#ifndef HEX_TESTS_CHAOS_H
#define HEX_TESTS_CHAOS_H

enum { CHAOS_SEED, CHAOS_REACH, CHAOS_PERCENT, CHAOS_BLOCK, CHAOS_OTHER_BLOCK, CHAOS_PARAMS };

/* The first few are the ones that CHAOS_PERCENT can calm. */
enum { CHAOS_CALM_RULES = 2, CHAOS_RULES = 6 };

#endif
