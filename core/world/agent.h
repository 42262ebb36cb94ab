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

extern const char *const hex_action_names[]; /* up to a null */

/* The name of the block that agents are made of. The `state` of such a cell is its agent's number. */
#define HEX_BODY_NAME "body"

/* What the config says of an agent. Like a rule's parameters, this is no part of the world's state. */
typedef struct hex_agent_traits {
    int32_t strength;                               /* the hardness that one dig wears away */
    int32_t hang, sink;                             /* ticks: in the air after a jump, and to sink by one cell */
    int32_t drift;                                  /* a fraction */
    int32_t heat_limit, impact_damage;              /* whole units */
    int32_t breath_loss, drown_damage, heat_damage; /* fractions, for each tick */
} hex_agent_traits;

extern const hex_agent_traits hex_default_traits;

enum { HEX_MAX_COUNTDOWN = 1000 }; /* of `hang` and `sink` */

typedef struct hex_agent {
    hex_name name;
    hex_point at;   /* of its cell, or where it died */
    int32_t facing; /* a side, 0 to 5 */
    int32_t pitch;  /* -HEX_MAX_PITCH is straight down, 0 level, and HEX_MAX_PITCH straight up */
    int32_t health; /* 0 once it is dead */
    int32_t breath;
    int32_t load;     /* how many cells it carries: 0 or 1 */
    hex_cell carried; /* its load; without one, the air that it will leave where it digs */
    int32_t action;   /* for the next tick; HEX_WAIT after it */
    bool blocked;     /* its last action could not be done */
    bool struck;      /* by the solid that is on it now */
    int32_t lift;     /* the ticks that are left of a jump */
    int32_t sinking;  /* the ticks since its last stroke, or since it last sank a cell */
    int32_t dug;      /* the hardness that it has worn off the cell before it */
    hex_agent_traits traits;
} hex_agent;

typedef HEX_ARRAY(hex_agent) hex_agents;

/* An input: what it does in the next tick. The dead do nothing. */
static inline void hex_agent_act(hex_agent *agent, hex_action action) {
    if (!agent->health) return;
    agent->action = (int32_t)action;
    agent->blocked = false;
}

/* Its number, or -1. */
int32_t hex_find_agent(const hex_agents *agents, const char *name);
/* Whether all but their traits is the same. */
bool hex_same_agent(const hex_agent *a, const hex_agent *b);

struct hex_world;

/* Their share of the world's hash: 0 for none. */
uint64_t hex_agents_hash(const hex_agents *agents, const hex_registry *registry);

/* Appends all agents' state, in HEX_AGENT_BYTES each. Blocks and impurities go by name. */
enum { HEX_AGENT_BYTES = 192 };
void hex_pack_agents(const hex_agents *agents, const hex_registry *registry, hex_bytes *bytes);
/* Checks such bytes, and puts their agents in the place of the world's, or changes nothing. One that the world already
 * has under that name keeps its traits. */
bool hex_unpack_agents(struct hex_world *world, const void *bytes, size_t size, hex_error *error);
/* Whether every member is in its range, for this world. */
bool hex_check_agent(const struct hex_world *world, const hex_agent *agent, hex_error *error);

#endif
