/* A camera that orbits a point, and flies by carrying that point along. */
#ifndef HEX_VIEWER_CAMERA_CAMERA_H
#define HEX_VIEWER_CAMERA_CAMERA_H

#include <cglm/cglm.h>

#include "base/memory.h"
#include "model/view_distance.h"

typedef struct hex_box {
    vec3 corners[2]; /* the least and the greatest */
} hex_box;
typedef HEX_ARRAY(hex_box) hex_boxes;

typedef struct hex_camera {
    vec3 target;
    float yaw;   /* radians; at 0 it looks from +z, and at a quarter turn from +x */
    float pitch; /* radians above the target */
    float distance;
} hex_camera;

/* What a frame is drawn with. */
typedef struct hex_view {
    mat4 to_clip;
    vec3 eye;
    float near, far;
} hex_view;

void hex_camera_eye(const hex_camera *camera, vec3 eye);

/* `extent` is the far corner of a box that starts at the origin and holds all there is to see within the rim. */
hex_view hex_camera_view(const hex_camera *camera, float aspect, const vec3 extent, const hex_rim *rim);

/* Places in the window are to the right of its middle and down from it, in window heights. The second is false for
 * what lies behind the eye. */
void hex_camera_ray(const hex_camera *camera, float right, float down, vec3 along);
bool hex_camera_project(const hex_camera *camera, const vec3 place, vec2 in_window);

/* Looks from the front and above at the boxes, which lie within `extent`. */
void hex_camera_frame(hex_camera *camera, float aspect, const vec3 extent, const hex_boxes *boxes);

/* `right` and `down` are how far the mouse moved, in window heights. */
void hex_camera_orbit(hex_camera *camera, float right, float down);
void hex_camera_look(hex_camera *camera, float right, float down);
void hex_camera_pan(hex_camera *camera, float right, float down);
void hex_camera_zoom(hex_camera *camera, float clicks);

/* `push` is to the right, up and along the line of sight, in seconds of flight. A `level` flight keeps its height
 * however the camera is tilted. */
void hex_camera_fly(hex_camera *camera, const vec3 push, bool level);

#endif
