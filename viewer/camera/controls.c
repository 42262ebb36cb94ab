/* Maps buttons and keys to the camera's moves. Keys are matched by scancode, so WASD works on any layout. */
#include "camera/controls.h"

/* To the right, up and ahead: the key that goes against it, and the one that goes along. */
static const SDL_Scancode flight_keys[3][2] = {
    {SDL_SCANCODE_A, SDL_SCANCODE_D}, {SDL_SCANCODE_Q, SDL_SCANCODE_E}, {SDL_SCANCODE_S, SDL_SCANCODE_W}};

void hex_steer_by_drag(hex_camera *camera, Uint32 buttons, Uint16 modifiers, bool has_tool, float right, float down) {
    if (buttons & SDL_BUTTON_RMASK)
        (has_tool ? hex_camera_orbit : hex_camera_look)(camera, right, down);
    else if (buttons & SDL_BUTTON_MMASK || modifiers & KMOD_SHIFT)
        hex_camera_pan(camera, right, down);
    else
        hex_camera_orbit(camera, right, down);
}

bool hex_steer_by_keys(hex_camera *camera, float seconds, bool level) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    vec3 push;
    for (int axis = 0; axis < 3; axis++) push[axis] = (float)(held[flight_keys[axis][1]] - held[flight_keys[axis][0]]);
    if (glm_vec3_eq(push, 0) || SDL_GetModState() & KMOD_CTRL || SDL_IsTextInputActive()) return false;
    glm_vec3_scale(push, SDL_GetModState() & KMOD_SHIFT ? 4 * seconds : seconds, push);
    hex_camera_fly(camera, push, level);
    return true;
}

bool hex_is_flight_key(SDL_Scancode place) {
    for (int axis = 0; axis < 3; axis++)
        if (place == flight_keys[axis][0] || place == flight_keys[axis][1]) return true;
    return false;
}
