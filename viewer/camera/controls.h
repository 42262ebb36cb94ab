/* Steers the camera by the mouse and the keyboard. */
#ifndef HEX_VIEWER_CAMERA_CONTROLS_H
#define HEX_VIEWER_CAMERA_CONTROLS_H

#include <SDL.h>

#include "camera/camera.h"

/* `right` and `down` are in window heights. While a tool has the left button, the right one orbits. */
void hex_steer_by_drag(hex_camera *camera, Uint32 buttons, Uint16 modifiers, bool has_tool, float right, float down);
/* Returns whether the camera moved. */
bool hex_steer_by_keys(hex_camera *camera, float seconds, bool level);
bool hex_is_flight_key(SDL_Scancode place);

#endif
