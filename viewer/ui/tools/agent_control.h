/* The agent that a person has chosen: what it sees, the camera that follows it, and the keys that steer it. */
#ifndef HEX_VIEWER_UI_TOOLS_AGENT_CONTROL_H
#define HEX_VIEWER_UI_TOOLS_AGENT_CONTROL_H

#include <SDL.h>

#include "client/daemon_model.h"
#include "render/world_view.h"

enum { HEX_SIGHT_WIDTH = 192, HEX_SIGHT_HEIGHT = 144 };

/* All zero has the first agent, and leaves it alone. */
typedef struct hex_pilot {
    int32_t chosen;
    bool following, steering;
    bool up_to_date; /* what it sees has been asked for since the world last changed */
    bool has_sight;
    uint8_t sight[HEX_SIGHT_HEIGHT * HEX_SIGHT_WIDTH * 3];

    vec3 left_at;     /* the camera's target; if that differs, the person has taken the camera back */
    float turn, zoom; /* what is left to do of each: in radians, and in cells */
    int32_t facing;   /* that the camera has gone behind */
    double moved_at;  /* a time, or 0 while the camera is still */
    double acted_at;
} hex_pilot;

/* Null in a world with no agents. */
const hex_member *hex_pilot_member(const hex_pilot *pilot, const hex_stage *stage);

void hex_pilot_choose_next(hex_pilot *pilot, const hex_stage *stage, int way);
/* Steering comes with following, and ends with it. */
void hex_pilot_follow(hex_pilot *pilot, const hex_stage *stage, bool following);
void hex_pilot_steer(hex_pilot *pilot, const hex_stage *stage, bool steering);

/* True if the key is one that steers. */
bool hex_pilot_take_key(hex_pilot *pilot, const hex_stage *stage, hex_desk *desk, const SDL_KeyboardEvent *key);
/* Takes the desk's answer, and asks for a new one if need be. */
void hex_pilot_look(hex_pilot *pilot, const hex_stage *stage, hex_desk *desk);
/* Moves the camera on, which makes the stage stale until it has arrived. */
void hex_pilot_move_camera(hex_pilot *pilot, hex_stage *stage, double now);

#endif
