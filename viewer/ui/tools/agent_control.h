/* The agent that a person has chosen: what it sees, the camera that follows it, and the keys that steer it. */
#ifndef HEX_VIEWER_UI_TOOLS_AGENT_CONTROL_H
#define HEX_VIEWER_UI_TOOLS_AGENT_CONTROL_H

#include <SDL.h>

#include "client/daemon_model.h"
#include "render/world_view.h"

enum { HEX_SIGHT_WIDTH = 192, HEX_SIGHT_HEIGHT = 144 };

/* All zero has the first agent, and leaves it alone. */
typedef struct hex_agent_control {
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
} hex_agent_control;

/* Null in a world with no agents. */
const hex_agent_info *hex_agent_control_chosen(const hex_agent_control *control, const hex_world_view *view);

void hex_agent_control_choose_next(hex_agent_control *control, const hex_world_view *view, int way);
/* Steering comes with following, and ends with it. */
void hex_agent_control_follow(hex_agent_control *control, const hex_world_view *view, bool following);
void hex_agent_control_steer(hex_agent_control *control, const hex_world_view *view, bool steering);

/* True if the key is one that steers. */
bool hex_agent_control_take_key(hex_agent_control *control, const hex_world_view *view, hex_daemon_model *daemon,
                                const SDL_KeyboardEvent *key);
/* Takes the daemon model's answer, and asks for a new one if need be. */
void hex_agent_control_update_sight(hex_agent_control *control, const hex_world_view *view, hex_daemon_model *daemon);
/* Moves the camera on, which makes the world view stale until it has arrived. */
void hex_agent_control_move_camera(hex_agent_control *control, hex_world_view *view, double now);

#endif
