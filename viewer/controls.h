/* Steers the camera by the mouse and the keyboard. */
#ifndef HEX_VIEWER_CONTROLS_H
#define HEX_VIEWER_CONTROLS_H

#include <SDL.h>

#include "camera.h"

/* Both return whether the camera moved. */
bool hex_steer_by_mouse(hex_camera *camera, const SDL_Event *event, int window_height);
bool hex_steer_by_keys(hex_camera *camera, float seconds);

#endif
