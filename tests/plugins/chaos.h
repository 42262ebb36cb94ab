/* The parameters of chaos.so's rules. */
#ifndef HEX_TESTS_CHAOS_H
#define HEX_TESTS_CHAOS_H

enum { CHAOS_SEED, CHAOS_REACH, CHAOS_PERCENT, CHAOS_BLOCK, CHAOS_OTHER_BLOCK, CHAOS_PARAMS };

#endif
