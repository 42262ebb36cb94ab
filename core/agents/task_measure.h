/* The numbers that a task's rewards and ends go by. */
#ifndef HEX_AGENTS_TASK_MEASURE_H
#define HEX_AGENTS_TASK_MEASURE_H

#include "world/world.h"

enum { HEX_MAX_NEAR = 16 };

typedef enum hex_measure_kind {
    HEX_OF_STEPS,
    HEX_OF_COUNTER,
    HEX_OF_BLOCK,    /* its cells in a region */
    HEX_OF_IMPURITY, /* its units in a region */
    HEX_OF_SMELL,    /* an impurity's most units in a cell that touches the agent */
    HEX_OF_BODY
} hex_measure_kind;

/* What HEX_OF_BODY can measure, up to a null. */
extern const char *const hex_body_measure_names[];

/* It has no padding, so two can be compared as bytes. */
typedef struct hex_task_measure {
    int32_t kind;
    int32_t id;          /* of the counter, block or impurity; or a place in hex_body_measure_names */
    int32_t near;        /* if not 0, the region is the prism that reaches this far from the agent, every way */
    hex_point low, high; /* or else this box, which may reach past the world */
} hex_task_measure;

/* Whether it is the same for every agent. */
static inline bool hex_measure_is_shared(const hex_task_measure *measure) {
    return measure->kind < HEX_OF_SMELL && !measure->near;
}

int64_t hex_measure_take(const hex_task_measure *measure, const hex_world *world, const hex_agent *agent,
                         int64_t steps);

#endif
