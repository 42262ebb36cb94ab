/* Puts agents into a world that has just been painted. */
#ifndef HEX_MOTION_SPAWNING_H
#define HEX_MOTION_SPAWNING_H

#include "world/world.h"

enum { HEX_ANY_FACING = -1 };

/* One [agent.NAME] section. */
typedef struct hex_spawn {
    hex_name name;
    char *where; /* owned; what its errors start with */
    bool exact;  /* it starts at `low`, and not anywhere that it can stand between the corners */
    hex_point low, high;
    int32_t facing, pitch;
    hex_name carries; /* a block, or empty */
    hex_agent_traits traits;
} hex_spawn;

typedef HEX_ARRAY(hex_spawn) hex_spawns;
void hex_spawns_finish(hex_spawns *spawns);

/* Replaces the world's agents with these, by its seed. Its cells must hold none of the old ones. */
bool hex_place_agents(hex_world *world, const hex_spawns *spawns, hex_error *error);

/* Gives each agent the traits of the spawn with its name, or else the defaults. */
void hex_tune_agents(hex_world *world, const hex_spawns *spawns);

#endif
