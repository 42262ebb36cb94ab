/* Moves the camera, and makes its matrices. */
#include "camera/camera.h"

static const float FIELD_OF_VIEW = 0.66F; /* radians, from the bottom of the window to the top */

typedef struct axes {
    vec3 right, up, back;
} axes;

static axes axes_of(const hex_camera *camera) {
    float level = cosf(camera->pitch);
    axes frame = {.right = {cosf(camera->yaw), 0, -sinf(camera->yaw)},
                  .back = {level * sinf(camera->yaw), sinf(camera->pitch), level * cosf(camera->yaw)}};
    glm_vec3_cross(frame.back, frame.right, frame.up);
    return frame;
}

void hex_camera_eye(const hex_camera *camera, vec3 eye) {
    axes frame = axes_of(camera);
    for (int axis = 0; axis < 3; axis++) eye[axis] = camera->target[axis] + frame.back[axis] * camera->distance;
}

hex_view hex_camera_view(const hex_camera *camera, float aspect, const vec3 extent, const hex_rim *rim) {
    axes frame = axes_of(camera);
    hex_view view = {0};
    hex_camera_eye(camera, view.eye);
    vec3 middle = {extent[0] / 2, extent[1] / 2, extent[2] / 2}, forward;
    view.far = glm_vec3_distance(view.eye, middle) + glm_vec3_norm(middle) + 8;
    if (rim->radius > 0) {
        const float across = hypotf(view.eye[0] - rim->x, view.eye[2] - rim->z) + rim->radius;
        view.far = hypotf(across, fabsf(view.eye[1] - middle[1]) + middle[1]) + 8;
    }
    view.near = fmaxf(0.1F, view.far / 4000);

    mat4 projection, to_eye;
    glm_vec3_negate_to(frame.back, forward);
    glm_perspective(FIELD_OF_VIEW, aspect, view.near, view.far, projection);
    glm_look(view.eye, forward, frame.up, to_eye);
    glm_mat4_mul(projection, to_eye, view.to_clip);
    return view;
}

void hex_camera_ray(const hex_camera *camera, float right, float down, vec3 along) {
    axes frame = axes_of(camera);
    float window_height = 2 * tanf(FIELD_OF_VIEW / 2);
    glm_vec3_negate_to(frame.back, along);
    glm_vec3_muladds(frame.right, right * window_height, along);
    glm_vec3_muladds(frame.up, -down * window_height, along);
}

bool hex_camera_project(const hex_camera *camera, const vec3 place, vec2 in_window) {
    axes frame = axes_of(camera);
    vec3 to = {place[0] - camera->target[0], place[1] - camera->target[1], place[2] - camera->target[2]};
    float window_height = 2 * tanf(FIELD_OF_VIEW / 2) * (camera->distance - glm_vec3_dot(to, frame.back));
    if (window_height < 0.01F) return false;
    in_window[0] = glm_vec3_dot(to, frame.right) / window_height;
    in_window[1] = -glm_vec3_dot(to, frame.up) / window_height;
    return true;
}

void hex_camera_frame(hex_camera *camera, float aspect, const vec3 extent, const hex_boxes *boxes) {
    *camera = (hex_camera){.target = {extent[0] / 2, extent[1] / 3, extent[2] / 2}, .yaw = 0.3F, .pitch = 0.55F};
    axes frame = axes_of(camera);
    /* The low ground at the edges of a wide world may be cut off, so that what stands on it fills the window. */
    float width = fminf(extent[0], extent[2]), lowland_share = glm_clamp(1 - (width - 72) / 110, 0.55F, 1);
    float spread = 0.94F * tanf(FIELD_OF_VIEW / 2), for_top = 2, for_bottom = 2, for_sides = 2; /* distances needed */
    for (size_t i = 0; i < 8 * boxes->count; i++) {
        const hex_box *box = &boxes->items[i / 8];
        vec3 to = {box->corners[i & 1][0], box->corners[i >> 1 & 1][1], box->corners[i >> 2 & 1][2]};
        float share = to[1] < 0.45F * extent[1] ? lowland_share : 1;
        glm_vec3_sub(to, camera->target, to);
        glm_vec3_mul(to, (vec3){share, 1, share}, to);
        float nearer = glm_vec3_dot(to, frame.back), up = glm_vec3_dot(to, frame.up) / spread;
        for_top = fmaxf(for_top, nearer + up);
        for_bottom = fmaxf(for_bottom, nearer - up);
        for_sides = fmaxf(for_sides, nearer + fabsf(glm_vec3_dot(to, frame.right)) / (spread * aspect));
    }
    glm_vec3_muladds(frame.up, (for_top - for_bottom) / 2 * spread, camera->target);
    camera->distance = fmaxf((for_top + for_bottom) / 2, for_sides);
}

void hex_camera_orbit(hex_camera *camera, float right, float down) {
    camera->yaw -= right * GLM_PIf;
    camera->pitch = glm_clamp(camera->pitch + down * GLM_PIf, -GLM_PI_2f, GLM_PI_2f);
}

void hex_camera_look(hex_camera *camera, float right, float down) {
    axes before = axes_of(camera);
    hex_camera_orbit(camera, right / 2, down / 2);
    axes after = axes_of(camera);
    glm_vec3_muladds(before.back, camera->distance, camera->target);
    glm_vec3_muladds(after.back, -camera->distance, camera->target);
}

void hex_camera_pan(hex_camera *camera, float right, float down) {
    axes frame = axes_of(camera);
    float window_height = 2 * camera->distance * tanf(FIELD_OF_VIEW / 2);
    glm_vec3_muladds(frame.right, -right * window_height, camera->target);
    glm_vec3_muladds(frame.up, down * window_height, camera->target);
}

void hex_camera_zoom(hex_camera *camera, float clicks) {
    camera->distance = glm_clamp(camera->distance * powf(0.88F, clicks), 1, 50000);
}

void hex_camera_fly(hex_camera *camera, const vec3 push, bool level) {
    axes frame = axes_of(&(hex_camera){.yaw = camera->yaw, .pitch = level ? 0 : camera->pitch});
    float speed = fmaxf(8, camera->distance / 3);
    glm_vec3_muladds(frame.right, push[0] * speed, camera->target);
    glm_vec3_muladds(frame.back, -push[2] * speed, camera->target);
    camera->target[1] += push[1] * speed;
}
