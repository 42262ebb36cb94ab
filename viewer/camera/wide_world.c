/* Places the rim, and the initial camera. */
#include "camera/wide_world.h"

#include "model/row_spacing.h"

hex_rim hex_wide_world_rim(const hex_camera *camera, int32_t distance, bool whole, const hex_view_range *meshed_range) {
    const float OVERHANG = 2; /* cells: prisms' corners and rounding reach this far past the columns by which the meshed
                                 range is measured */
    const hex_rim clear = {(float)meshed_range->circle.x, (float)meshed_range->circle.z * HEX_ROW_SPACING,
                           fmaxf((float)meshed_range->circle.radius - OVERHANG, 1)};
    if (whole) return meshed_range->whole ? (hex_rim){0} : clear;
    const float x = camera->target[0], z = camera->target[2];
    const float room = meshed_range->whole ? INFINITY : clear.radius - hypotf(x - clear.x, z - clear.z);
    return (hex_rim){x, z, glm_clamp(room, 1, (float)distance)};
}

void hex_wide_world_frame(hex_camera *camera, const hex_grid *grid, int32_t distance) {
    const hex_circle middle = hex_view_range_of(grid, NULL, distance).circle;
    *camera = (hex_camera){.target = {(float)middle.x, (float)grid->size.y / 2, (float)middle.z * HEX_ROW_SPACING},
                           .yaw = 0.3F,
                           .pitch = 0.36F,
                           .distance = 0.6F * (float)distance};
}

/* The top of what has faces in the column nearest to a place, or -1 if that has yet to come. */
static float ground_at(const hex_replica *replica, const vec3 place) {
    const hex_point size = replica->grid.size;
    hex_point at = {(int32_t)glm_clamp(place[0], 0, (float)size.x - 1), size.y - 1,
                    (int32_t)glm_clamp(place[2] / HEX_ROW_SPACING, 0, (float)size.z - 1)};
    if (!hex_replica_has_column(replica, at)) return -1;
    while (at.y >= 0 && hex_replica_look(replica, at)->visibility == HEX_FACELESS) at.y--;
    return (float)at.y + 1;
}

bool hex_wide_world_land(hex_camera *camera, const hex_replica *replica) {
    const float HEADROOM = 8;
    vec3 eye;
    hex_camera_eye(camera, eye);
    const float ahead = ground_at(replica, camera->target), below = ground_at(replica, eye);
    if (ahead >= 0) camera->target[1] = fmaxf(ahead, below + HEADROOM - (eye[1] - camera->target[1]));
    return ahead >= 0 && below >= 0;
}
