/* Calls `act` and `sense` for the chosen agent, and eases the camera after it. */
#include "ui/tools/agent_control.h"

#include "base/clock.h"
#include "camera/ray_cast.h"

static const float FOLLOWING_DISTANCE = 22, EASING_SECONDS = 0.12F;
static const double REPEAT_SECONDS = 0.14; /* a held key would otherwise turn an agent five times round a second */

const hex_member *hex_pilot_member(const hex_pilot *pilot, const hex_stage *stage) {
    return stage->crew.count ? &stage->crew.members[pilot->chosen % stage->crew.count] : NULL;
}

void hex_pilot_choose_next(hex_pilot *pilot, const hex_stage *stage, int way) {
    const int32_t count = stage->crew.count;
    if (count < 2) return;
    pilot->chosen = (pilot->chosen + count + way) % count;
    pilot->up_to_date = false;
}

void hex_pilot_follow(hex_pilot *pilot, const hex_stage *stage, bool following) {
    pilot->following = following && stage->crew.count;
    pilot->steering &= pilot->following;
    pilot->turn = 0;
    pilot->zoom = fminf(FOLLOWING_DISTANCE - stage->camera.distance, 0);
    glm_vec3_copy((float *)stage->camera.target, pilot->left_at);
}

void hex_pilot_steer(hex_pilot *pilot, const hex_stage *stage, bool steering) {
    if (steering && !pilot->following) hex_pilot_follow(pilot, stage, true);
    pilot->steering = steering && pilot->following;
    pilot->facing = -1;
}

bool hex_pilot_take_key(hex_pilot *pilot, const hex_stage *stage, hex_desk *desk, const SDL_KeyboardEvent *key) {
    static const struct {
        SDL_Scancode place;
        const char *action;
    } keys[] = {{SDL_SCANCODE_W, "forward"},    {SDL_SCANCODE_S, "back"},     {SDL_SCANCODE_A, "turn_left"},
                {SDL_SCANCODE_D, "turn_right"}, {SDL_SCANCODE_UP, "look_up"}, {SDL_SCANCODE_DOWN, "look_down"},
                {SDL_SCANCODE_E, "jump"},       {SDL_SCANCODE_Q, "dive"},     {SDL_SCANCODE_Z, "dig"},
                {SDL_SCANCODE_X, "place"}};
    const hex_member *member = hex_pilot_member(pilot, stage);
    if (!member || !pilot->steering || key->keysym.mod & (KMOD_CTRL | KMOD_LALT | KMOD_GUI)) return false;
    for (size_t i = 0; i < HEX_COUNT(keys); i++) {
        if (keys[i].place != key->keysym.scancode) continue;
        const double now = hex_seconds();
        if (key->repeat && now < pilot->acted_at + REPEAT_SECONDS) return true;
        pilot->acted_at = now;
        const bool paused = hex_desk_is_paused(desk);
        if (key->repeat && paused && !desk->settled) return true;
        hex_desk_call(desk, paused ? NULL : "act", "act",
                      json_pack("{s:i, s:s}", "agent", (int)(member - stage->crew.members), "action", keys[i].action));
        if (paused) hex_desk_step(desk, 1);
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

void hex_pilot_look(hex_pilot *pilot, const hex_stage *stage, hex_desk *desk) {
    if (desk->sensed) {
        const json_t *color = json_object_get(json_object_get(desk->sensed, "senses"), "color");
        pilot->has_sight = decode(hex_text_of(color, "data"), pilot->sight, sizeof pilot->sight);
        json_decref(desk->sensed);
        desk->sensed = NULL;
    }
    const hex_member *member = hex_pilot_member(pilot, stage);
    pilot->up_to_date &= desk->connected;
    if (!member || pilot->up_to_date || !desk->connected) return;
    json_t *params =
        json_pack("{s:i, s:b, s:b, s:b, s:i, s:i}", "agent", (int)(member - stage->crew.members), "color", true,
                  "depth", false, "blocks", false, "width", HEX_SIGHT_WIDTH, "height", HEX_SIGHT_HEIGHT);
    pilot->up_to_date = hex_remote_call(desk->remote, "sense", "sense", params);
    desk->settled &= !pilot->up_to_date;
}

void hex_pilot_move_camera(hex_pilot *pilot, hex_stage *stage, double now) {
    const hex_member *member = hex_pilot_member(pilot, stage);
    hex_camera *camera = &stage->camera;
    if (!member || !glm_vec3_eqv(camera->target, pilot->left_at)) pilot->following = pilot->steering = false;
    const double since = pilot->moved_at > 0 ? now - pilot->moved_at : 0.016;
    pilot->moved_at = 0;
    if (!pilot->following) return;
    if (pilot->steering && pilot->facing != member->facing) {
        pilot->facing = member->facing;
        pilot->turn = remainderf(-GLM_PI_2f - (float)member->facing * GLM_PIf / 3 - camera->yaw, 2 * GLM_PIf);
    }
    double middle[3];
    hex_cell_centre(member->at, middle);
    vec3 goal = {(float)middle[0], (float)middle[1], (float)middle[2]};
    const float left = glm_vec3_distance(camera->target, goal) + 10 * fabsf(pilot->turn) + fabsf(pilot->zoom);
    if (left == 0) return;
    const float share = left < 0.05F ? 1 : 1 - expf(-(float)since / EASING_SECONDS);
    glm_vec3_lerp(goal, camera->target, 1 - share, camera->target);
    glm_vec3_copy(camera->target, pilot->left_at);
    camera->yaw += share * pilot->turn;
    camera->distance = fmaxf(camera->distance + share * pilot->zoom, 1);
    pilot->turn *= 1 - share;
    pilot->zoom *= 1 - share;
    pilot->moved_at = now;
    stage->stale = true;
}
