/* What the tests of libhexworld share. They see only its public headers, and use yard.ini with a peg in it. */
#ifndef HEX_TESTS_LIBRARY_WORLD_H
#define HEX_TESTS_LIBRARY_WORLD_H

#include <hexworld/agents.h>

#include "cases.h"

enum { AGENTS = 2, ACTIONS = 7, EPISODE = 9, SENSES = 5, MOST_SENSE_BYTES = 1024 };

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ASSERT_REFUSED(result, words) (assert_false(result), assert_error(words))

void assert_error(const char *words);

/* Writes the config, with these lines after those of [rule.peg], into the working folder. */
hexworld_options yard_options(const char *more);
/* `overrides` may be null. */
hexworld *open_yard(const char *const *overrides);

/* So that its rule faults in the next tick. */
void heat_peg(hexworld *world);
int64_t counter_of(hexworld *world, const char *name);

uint64_t fold(uint64_t digest, const void *bytes, size_t size);
/* A digest of all that can be seen of the world now. */
uint64_t look_over(hexworld *world);
/* Takes steps of the task with actions that follow from the tick, and gives a digest of all that was seen. */
uint64_t play(hexworld *world, int steps);

#endif
