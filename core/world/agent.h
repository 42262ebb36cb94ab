/* An agent's state, which is part of the world as its cells are. */
#ifndef HEX_WORLD_AGENT_H
#define HEX_WORLD_AGENT_H

#include "base/memory.h"
#include "world/registry.h"

enum { HEX_MAX_AGENTS = 64, HEX_FULL_HEALTH = 100, HEX_FULL_BREATH = 100, HEX_MAX_PITCH = 2 };

/* The same numbers as in <hexworld/agents.h>. */
typedef enum hex_action {
    HEX_WAIT,
    HEX_FORWARD,
    HEX_BACK,
    HEX_TURN_LEFT,
    HEX_TURN_RIGHT,
    HEX_LOOK_UP,
    HEX_LOOK_DOWN,
    HEX_JUMP, /* in a liquid, swims up */
    HEX_DIVE,
    HEX_DIG,
    HEX_PLACE,
    HEX_ACTIONS
} hex_action;

typedef struct hex_agent {
    hex_name name;
    hex_point at;   /* of its cell, or where it died */
    int32_t facing; /* a side, 0 to 5 */
    int32_t pitch;  /* -HEX_MAX_PITCH is straight down, 0 level, and HEX_MAX_PITCH straight up */
    int32_t health; /* 0 once it is dead */
    int32_t breath;
    int32_t load;     /* how many cells it carries: 0 or 1 */
    hex_cell carried; /* if it has a load */
    int32_t action;   /* for the next tick; HEX_WAIT after it */
    bool blocked;     /* its last action could not be done */
} hex_agent;

typedef HEX_ARRAY(hex_agent) hex_agents;

#endif
