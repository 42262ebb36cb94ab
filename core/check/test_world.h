/* A small world in one flat array, on which rules can be called one cell at a time. */
#ifndef HEX_CHECK_TEST_WORLD_H
#define HEX_CHECK_TEST_WORLD_H

#include "check/subject.h"

enum { HEX_TEST_WORLD_CAPACITY = 1 << 17 };

/* It holds all that a call can depend on. Its rows are skewed, so that an offset is the same stride everywhere. */
typedef struct hex_test_world {
    hex_point size;
    int32_t row, layer, count; /* in cells, with a rim of the outside, and with rows of whole runs */
    uint64_t seed, tick;
    bool varied[HEX_MAX_PARAMS]; /* the parameters that have the value below, and not the rule's own */
    int32_t params[HEX_MAX_PARAMS];
    uint64_t cells[HEX_TEST_WORLD_CAPACITY];
} hex_test_world;

#define FOR_TEST_WORLD(at, test_world)                                                                       \
    for (hex_point at = {0}; (at).y < (test_world)->size.y; /* NOLINT(bugprone-macro-parentheses): a name */ \
         (at).x = (at).x + 1 < (test_world)->size.x ? (at).x + 1 : 0,                                        \
                   (at).z = (at).x ? (at).z : ((at).z + 1) % (test_world)->size.z, (at).y += !(at).x && !(at).z)

static inline int32_t hex_test_world_index(const hex_test_world *test_world, hex_point at) {
    const int32_t z = at.z + HEX_MAX_REACH;
    return (at.y + HEX_MAX_REACH) * test_world->layer + z * test_world->row - (z >> 1) + at.x + HEX_MAX_REACH;
}

static inline int32_t hex_test_world_step(const hex_test_world *test_world, hex_offset by) {
    return hex_offset_q(by) + hex_offset_r(by) * test_world->row + hex_offset_up(by) * test_world->layer;
}

/* `at` may lie within the widest reach of the test world. */
static inline hex_cell hex_test_world_get(const hex_test_world *test_world, hex_point at) {
    return hex_cell_from_bits(test_world->cells[hex_test_world_index(test_world, at)]);
}

static inline uint64_t hex_fresh_bits(const hex_subject *subject, int block) {
    return subject->registry->blocks[block].properties.fresh_;
}

/* A test world has no records, so a fluid's current is made from its stored stress: any heading, and most speeds. */
static inline hex_current_ hex_test_current(const hex_subject *subject, hex_cell cell) {
    if (subject->registry->blocks[cell.block].properties.phase == HEX_SOLID) return 0;
    const int slowing = 1 << (cell.stress & 3);
    return (hex_current_)((uint8_t)((int8_t)(cell.stress * 157) / slowing) |
                          (uint8_t)((int8_t)(cell.stress * 59) / slowing) << 8);
}

static inline bool hex_same_point(hex_point a, hex_point b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static inline hex_offset hex_offset_between(hex_point from, hex_point to) {
    return HEX_OFFSET(to.x - (to.z >> 1) - from.x + (from.z >> 1), to.z - from.z, to.y - from.y);
}

/* test_world.c */
/* Gives it a size, and fills it with fresh air. */
void hex_test_world_clear(hex_test_world *test_world, const hex_subject *subject, hex_point size);
void hex_test_world_copy(hex_test_world *to, const hex_test_world *from);
/* Makes a test world in shared memory read-only, or writable again. */
void hex_test_world_lock(hex_test_world *test_world, bool locked);
/* The plugin's parameters, as a rule has them in this test world. */
void hex_test_world_params(const hex_test_world *test_world, const hex_bound_rule *rule, int32_t *params);
/* A copy of a rule with those, and with no filter of chance or time, so that a few ticks go a long way. */
hex_bound_rule hex_test_world_rule(const hex_test_world *test_world, const hex_bound_rule *rule);
/* A world of air, with the test world's size and seed. */
hex_world *hex_test_world_build(const hex_test_world *test_world, const hex_subject *subject);
/* The world has the test world's size. */
void hex_test_world_store(const hex_test_world *test_world, hex_world *world);
void hex_test_world_load(hex_test_world *test_world, const hex_world *world);

/* random_worlds.c */
/* Makes the random world with this number, and returns how many ticks to follow it for. */
int32_t hex_random_world(hex_test_world *test_world, const hex_subject *subject, int32_t world);
/* Gives it other cells. */
void hex_random_cells(hex_test_world *test_world, const hex_subject *subject, int32_t world);

#endif
