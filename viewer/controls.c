/* Maps buttons and keys to the camera's moves. Keys are known by their place, so WASD works on any layout. */
#include "controls.h"

static bool is_shifted(void) { return SDL_GetModState() & KMOD_SHIFT; }

bool hex_steer_by_mouse(hex_camera *camera, const SDL_Event *event, int window_height) {
    if (event->type == SDL_MOUSEWHEEL) {
        hex_camera_zoom(camera, (float)event->wheel.y);
        return true;
    }
    if (event->type != SDL_MOUSEMOTION || !event->motion.state) return false;
    float right = (float)event->motion.xrel / (float)window_height,
          down = (float)event->motion.yrel / (float)window_height;
    if (event->motion.state & SDL_BUTTON_RMASK)
        hex_camera_look(camera, right, down);
    else if (event->motion.state & SDL_BUTTON_MMASK || is_shifted())
        hex_camera_pan(camera, right, down);
    else
        hex_camera_orbit(camera, right, down);
    return true;
}

bool hex_steer_by_keys(hex_camera *camera, float seconds) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    vec3 push = {(float)(held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A]),
                 (float)(held[SDL_SCANCODE_E] - held[SDL_SCANCODE_Q]),
                 (float)(held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S])};
    if (glm_vec3_eq(push, 0)) return false;
    glm_vec3_scale(push, is_shifted() ? 4 * seconds : seconds, push);
    hex_camera_fly(camera, push);
    return true;
}
