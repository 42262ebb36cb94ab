/* Puts agents into a world that has just been painted. */
#ifndef HEX_MOTION_SPAWNING_H
#define HEX_MOTION_SPAWNING_H

#include "world/world.h"

enum { HEX_ANY_FACING = -1 };

/* One [agent.NAME] section. */
typedef struct hex_recruit {
    hex_name name;
    char *where; /* owned; what its errors start with */
    bool exact;  /* it starts at `low`, and not anywhere that it can stand between the corners */
    hex_point low, high;
    int32_t facing, pitch;
    hex_name carries; /* a block, or empty */
    hex_build build;
} hex_recruit;

typedef HEX_ARRAY(hex_recruit) hex_recruits;
void hex_recruits_finish(hex_recruits *recruits);

/* Replaces the world's agents with these, by its seed. Its cells must hold none of the old ones. */
bool hex_place_agents(hex_world *world, const hex_recruits *recruits, hex_error *error);

/* Gives each agent the build of the recruit with its name, or else the usual one. */
void hex_tune_agents(hex_world *world, const hex_recruits *recruits);

#endif
