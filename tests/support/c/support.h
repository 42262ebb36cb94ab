/* What the C tests share. */
#ifndef HEX_TESTS_SUPPORT_H
#define HEX_TESTS_SUPPORT_H

#include "cases.h"
#include "host/module.h"
#include "tick/tick.h"

#define FOR_CELLS(at, size)                                                                                \
    for (hex_point at = {0}; (at).y < (size).y; (at).y++) /* NOLINT(bugprone-macro-parentheses): a name */ \
        for ((at).z = 0; (at).z < (size).z; (at).z++)                                                      \
            for ((at).x = 0; (at).x < (size).x; (at).x++)

/* The blocks of a test world. FAR's id needs both bytes. It also has the impurity 1, and the counters 0 and 1. */
enum { STONE = 1, WATER = 2, MOSS = 40, FAR = 700 };

extern const hex_engine plain_engine;

hex_world *test_world(hex_point size, uint64_t seed);
hex_cell fresh(const hex_world *world, int block);
void put(hex_world *world, hex_point at, int block);
int block_at(const hex_world *world, hex_point at);
uint64_t hash_of(hex_world *world);

/* Advances the tick by `ticks`, at rest or not, unless `until_rest`. False after a fault. */
bool run_ticks(hex_sim *sim, uint64_t ticks, bool until_rest);

/* A number below `count`, from a seeded sequence. */
int pick(uint64_t *sequence, int count);
hex_point pick_point(uint64_t *sequence, hex_point size);

/* A rule with no filters, priority or parameters, and a reach of 1. */
hex_bound_rule *add_rule(hex_rules *rules, int block, hex_execute *execute);

hex_module *load_module_at(const char *file);
/* `path` is relative to the test program. */
hex_module *load_module(const char *path);

#endif
