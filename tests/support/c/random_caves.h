/* Random worlds of liquids, for the tests of bodies and of levelling. */
#ifndef HEX_TESTS_RANDOM_CAVES_H
#define HEX_TESTS_RANDOM_CAVES_H

#include "support.h"

/* Gauges are a solid that shows its neighbours' stress in its state, and sleeps in between. */
enum { OIL = 50, BRINE = 600, GAUGE = 51, MIST = 52 };

#if defined(__SANITIZE_THREAD__)
enum { SEEDS = 1 };
#elif defined(__SANITIZE_ADDRESS__)
enum { SEEDS = 2 };
#else
enum { SEEDS = 6 };
#endif

/* Empty, with those blocks defined. */
hex_world *world_with_liquids(hex_point size, uint64_t seed);
/* Odd seeds give froth, and even ones halls and pipes. All lie across the borders of chunks. */
hex_world *random_caves(uint64_t seed);

/* A sim with the rules of the liquids and the gauges. */
hex_sim *start_liquids(hex_world *world, const hex_engine *engine);

int pick_fill(uint64_t *sequence);
void paint_box(hex_world *world, uint64_t *sequence, hex_point most, int block);
/* Paints a box in every fourth tick. */
void disturb(hex_world *world);

#endif
