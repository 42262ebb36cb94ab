/* A random world, and random settings for some of a plugin's rules in it. Each is a function of a seed. */
#ifndef HEX_TESTS_KERNELS_TRIAL_H
#define HEX_TESTS_KERNELS_TRIAL_H

#include "support.h"

enum { MOST_TRIAL_BLOCKS = 40, MOST_TRIAL_RULES = 4 };

typedef struct trial {
    uint64_t seed;
    uint32_t rules[MOST_TRIAL_RULES]; /* of the plugin */
    int rule_count;

    /* These come from trial_world. */
    uint16_t blocks[MOST_TRIAL_BLOCKS]; /* air is the first */
    int block_count, common_count;      /* most cells have one of the first few */
    int impurity_count;
} trial;

hex_world *trial_world(trial *setup);
/* The rules' reach and the ranges of their parameters are the plugin's. All else is random. */
hex_rules trial_rules(const trial *setup, const hex_descriptor *plugin);

enum { TRIAL_TAGS = 4, TRIAL_COUNTERS = 3 };

#endif
