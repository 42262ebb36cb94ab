/* The pressure, the current and the wind at a cell, as clients are told them. */
#ifndef HEX_SCENE_CELL_FORCES_H
#define HEX_SCENE_CELL_FORCES_H

#include "scene/scene.h"

/* Along the world's axes, in 1/HEX_CURRENT_STEPS_ of a cell a tick. */
typedef struct hex_world_speeds {
    double x, y, z;
} hex_world_speeds;

static inline hex_world_speeds hex_speeds_of(hex_current_ current) {
    const double root_of_3 = 1.7320508075688772;
    return (hex_world_speeds){.x = hex_current_toward_(current, 0),
                              .z = (hex_current_toward_(current, 1) + hex_current_toward_(current, 2)) / root_of_3};
}

static inline hex_world_speeds hex_scene_flow(const hex_scene *scene, hex_point at) {
    return hex_speeds_of(hex_sim_current(scene->sim, at));
}

static inline hex_world_speeds hex_scene_wind(const hex_scene *scene, hex_point at) {
    const int32_t wind = hex_sim_wind(scene->sim, at);
    hex_world_speeds velocity = hex_speeds_of((hex_current_)wind);
    velocity.y = (double)(int8_t)(wind >> 16);
    return velocity;
}

/* The gas pressure and the depth of a liquid cell's middle together, in 1/HEX_PRESSURE_STEPS_ of a cell. */
static inline int hex_scene_head(const hex_scene *scene, hex_point at) {
    const int32_t phase = scene->world->registry->blocks[hex_world_get(scene->world, at).block].properties.phase;
    if (phase == HEX_SOLID) return 0;
    return hex_sim_pressure(scene->sim, at) +
           (phase == HEX_LIQUID ? hex_sim_stress(scene->sim, at) * HEX_PRESSURE_STEPS_ + HEX_PRESSURE_STEPS_ / 2 : 0);
}

#endif
