/* Calls `act` and `sense` for the chosen agent, and eases the camera after it. */
#include "ui/tools/agent_control.h"

#include "base/clock.h"
#include "camera/ray_cast.h"

static const float FOLLOWING_DISTANCE = 22, EASING_SECONDS = 0.12F;
static const double REPEAT_SECONDS = 0.14; /* a held key would otherwise turn an agent five times round a second */

const hex_agent_info *hex_agent_control_chosen(const hex_agent_control *control, const hex_world_view *view) {
    return view->agents.count ? &view->agents.items[control->chosen % view->agents.count] : NULL;
}

void hex_agent_control_choose_next(hex_agent_control *control, const hex_world_view *view, int way) {
    const int32_t count = view->agents.count;
    if (count < 2) return;
    control->chosen = (control->chosen + count + way) % count;
    control->up_to_date = false;
}

void hex_agent_control_follow(hex_agent_control *control, const hex_world_view *view, bool following) {
    control->following = following && view->agents.count;
    control->steering &= control->following;
    control->turn = 0;
    control->zoom = fminf(FOLLOWING_DISTANCE - view->camera.distance, 0);
    glm_vec3_copy((float *)view->camera.target, control->left_at);
}

void hex_agent_control_steer(hex_agent_control *control, const hex_world_view *view, bool steering) {
    if (steering && !control->following) hex_agent_control_follow(control, view, true);
    control->steering = steering && control->following;
    control->facing = -1;
}

bool hex_agent_control_take_key(hex_agent_control *control, const hex_world_view *view, hex_daemon_model *daemon,
                                const SDL_KeyboardEvent *key) {
    static const struct {
        SDL_Scancode place;
        const char *action;
    } keys[] = {{SDL_SCANCODE_W, "forward"},    {SDL_SCANCODE_S, "back"},     {SDL_SCANCODE_A, "turn_left"},
                {SDL_SCANCODE_D, "turn_right"}, {SDL_SCANCODE_UP, "look_up"}, {SDL_SCANCODE_DOWN, "look_down"},
                {SDL_SCANCODE_E, "jump"},       {SDL_SCANCODE_Q, "dive"},     {SDL_SCANCODE_Z, "dig"},
                {SDL_SCANCODE_X, "place"}};
    const hex_agent_info *agent = hex_agent_control_chosen(control, view);
    if (!agent || !control->steering || key->keysym.mod & (KMOD_CTRL | KMOD_LALT | KMOD_GUI)) return false;
    for (size_t i = 0; i < HEX_COUNT(keys); i++) {
        if (keys[i].place != key->keysym.scancode) continue;
        const double now = hex_seconds();
        if (key->repeat && now < control->acted_at + REPEAT_SECONDS) return true;
        control->acted_at = now;
        const bool paused = hex_daemon_model_is_paused(daemon);
        if (key->repeat && paused && !daemon->settled) return true;
        hex_daemon_model_call(
            daemon, paused ? NULL : "act", "act",
            json_pack("{s:i, s:s}", "agent", (int)(agent - view->agents.items), "action", keys[i].action));
        if (paused) hex_daemon_model_step(daemon, 1);
        return true;
    }
    return false;
}

/* False unless the text is base64 for exactly so many bytes, which are a multiple of 3. */
static bool decode(const char *text, uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (strlen(text) != size / 3 * 4 || text[strspn(text, digits)]) return false;
    uint8_t values[UINT8_MAX + 1] = {0};
    for (uint8_t i = 0; digits[i]; i++) values[(uint8_t)digits[i]] = i;
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (int k = 0; k < 4; k++) group = group << 6 | values[(uint8_t)*text++];
        for (size_t k = 0; k < 3; k++) bytes[i + k] = (uint8_t)(group >> (16 - 8 * k));
    }
    return true;
}

void hex_agent_control_update_sight(hex_agent_control *control, const hex_world_view *view, hex_daemon_model *daemon) {
    if (daemon->sensed) {
        const json_t *color = json_object_get(json_object_get(daemon->sensed, "senses"), "color");
        control->has_sight = decode(hex_member_text(color, "data"), control->sight, sizeof control->sight);
        json_decref(daemon->sensed);
        daemon->sensed = NULL;
    }
    const hex_agent_info *agent = hex_agent_control_chosen(control, view);
    control->up_to_date &= daemon->connected;
    if (!agent || control->up_to_date || !daemon->connected) return;
    json_t *params =
        json_pack("{s:i, s:b, s:b, s:b, s:i, s:i}", "agent", (int)(agent - view->agents.items), "color", true, "depth",
                  false, "blocks", false, "width", HEX_SIGHT_WIDTH, "height", HEX_SIGHT_HEIGHT);
    control->up_to_date = hex_rpc_client_call(daemon->rpc, "sense", "sense", params);
    daemon->settled &= !control->up_to_date;
}

void hex_agent_control_move_camera(hex_agent_control *control, hex_world_view *view, double now) {
    const hex_agent_info *agent = hex_agent_control_chosen(control, view);
    hex_camera *camera = &view->camera;
    if (!agent || !glm_vec3_eqv(camera->target, control->left_at)) control->following = control->steering = false;
    const double since = control->moved_at > 0 ? now - control->moved_at : 0.016;
    control->moved_at = 0;
    if (!control->following) return;
    if (control->steering && control->facing != agent->facing) {
        control->facing = agent->facing;
        control->turn = remainderf(-GLM_PI_2f - (float)agent->facing * GLM_PIf / 3 - camera->yaw, 2 * GLM_PIf);
    }
    double middle[3];
    hex_cell_centre(agent->at, middle);
    hex_add_shift(middle, agent->shift);
    vec3 goal = {(float)middle[0], (float)middle[1], (float)middle[2]};
    const float left = glm_vec3_distance(camera->target, goal) + 10 * fabsf(control->turn) + fabsf(control->zoom);
    if (left == 0) return;
    const float share = left < 0.05F ? 1 : 1 - expf(-(float)since / EASING_SECONDS);
    glm_vec3_lerp(goal, camera->target, 1 - share, camera->target);
    glm_vec3_copy(camera->target, control->left_at);
    camera->yaw += share * control->turn;
    camera->distance = fmaxf(camera->distance + share * control->zoom, 1);
    control->turn *= 1 - share;
    control->zoom *= 1 - share;
    control->moved_at = now;
    view->stale = true;
}
