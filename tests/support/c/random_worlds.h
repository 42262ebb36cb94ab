/* Random worlds and rules, for the tests that compare two ways of stepping them. */
#ifndef HEX_TESTS_RANDOM_WORLDS_H
#define HEX_TESTS_RANDOM_WORLDS_H

#include "support.h"

typedef struct rule_kit {
    hex_module *chaos, *flow;
} rule_kit;

rule_kit load_rule_kit(void);
void release_rule_kit(const rule_kit *kit);

/* Odd seeds give full worlds. In the others a few clumps sit on chunks' corners, so that most cells sleep. */
hex_world *random_world(uint64_t seed);
hex_rules random_rules(const rule_kit *kit, uint64_t seed);
/* They have no condition on pressure, and some on light only if `lit`. */
void add_random_reactions(hex_rules *rules, uint64_t seed, bool lit);
/* `far`: its block may be FAR. */
hex_cell pick_cell(uint64_t *sequence, const hex_world *world, bool far);

#endif
