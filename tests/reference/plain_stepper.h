/* The meaning of a tick, said plainly: no chunks, threads, vectors or sleep. test_levelling.c covers levelling. */
#ifndef HEX_TESTS_PLAIN_STEPPER_H
#define HEX_TESTS_PLAIN_STEPPER_H

#include "support.h"

typedef struct plain_lights {
    int sky, glow;
} plain_lights;

typedef struct plain_envelope {
    uint8_t heat, ratio;
} plain_envelope;

typedef struct plain_world {
    const hex_registry *registry;
    const hex_focus *focus;
    hex_grid grid;
    uint64_t seed, tick;
    int64_t counters[HEX_MAX_COUNTERS];
    uint64_t commits;
    int32_t row, layer; /* strides */
    size_t count;
    uint64_t *cells;           /* slanted along z, with a rim of outside */
    plain_lights *lights;      /* likewise; null until plain_shine */
    plain_envelope *envelopes; /* laid out as the cells are */
} plain_world;

void plain_world_init(plain_world *plain, const hex_world *world);
void plain_world_finish(plain_world *plain);
uint64_t *plain_cell(const plain_world *plain, hex_point at);
hex_cell plain_get(const plain_world *plain, hex_point from, hex_offset by);

/* Whether the cell at the site's position can react. If it does, the site gets its requests, which have that priority.
 */
bool plain_react(const plain_world *plain, const hex_rules *rules, hex_site *site, int32_t *priority);

/* These advance heat and impurities. Each returns whether they were settled. */
bool plain_convect(plain_world *plain);
bool plain_spread(plain_world *plain);

/* Works out the light. For rules that read it, call it before each step. */
void plain_shine(plain_world *plain);
int plain_light(const plain_world *plain, hex_point at);

/* Returns whether the world was at rest. */
bool plain_step(plain_world *plain, const hex_rules *rules);

#endif
