/* Aims the shadow map, and keeps it up to date. */
#include "render/shadow_map.h"

#include "render/render_targets.h"

enum { SIZE = 2048, FEWEST_TEXELS = 4 }; /* to a cell, if a low-quality map is to have half the size */

/* In a larger world, shadows are drawn only this far from what the camera looks at. */
static const float RADIUS = 224;
/* With a rim they reach well into its haze, up to this far. */
static const float RIM_RADIUS = 352;
static const float STEP = 32; /* cells, by which the map moves and grows */

void hex_shadow_map_init(hex_shadow_map *shadows, bool low_quality) {
    *shadows = (hex_shadow_map){.frame = hex_make_depth_frame(), .low_quality = low_quality};
    glGenTextures(1, &shadows->map);
}

static void resize(hex_shadow_map *shadows, int size) {
    if (size == shadows->size) return;
    shadows->size = size;
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->frame);
    hex_attach_texture(shadows->map, HEX_SHADOW_UNIT, GL_DEPTH_COMPONENT24, size, size, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    /* The outermost texels stay like this, so there are no shadows past the map's edge. */
    glClear(GL_DEPTH_BUFFER_BIT);
}

void hex_shadow_map_finish(hex_shadow_map *shadows) {
    glDeleteFramebuffers(1, &shadows->frame);
    glDeleteTextures(1, &shadows->map);
}

/* Returns whether the map has moved. It does so in coarse steps, since it must then be drawn anew. */
static bool aim(hex_shadow_map *shadows, const hex_geometry *geometry, const hex_camera *camera, const hex_rim *rim) {
    vec3 extent, middle, source;
    hex_geometry_extent(geometry, extent);
    extent[1] = ceilf(extent[1] / 32) * 32;
    glm_vec3_scale(extent, 0.5F, middle);
    float depth = glm_vec3_norm(extent) + 2, radius = fminf(depth / 2, RADIUS);
    const bool follows = depth / 2 > RADIUS || rim->radius > 0;
    if (rim->radius > 0) radius = fminf(ceilf((rim->radius + extent[1] / 2) / STEP + 1) * STEP, RIM_RADIUS);
    for (int axis = 0; follows && axis < 3; axis++)
        middle[axis] = roundf(glm_clamp(camera->target[axis], 0, extent[axis]) / STEP) * STEP;
    if (rim->radius > 0) middle[1] = extent[1] / 2;
    resize(shadows, shadows->low_quality && 2 * radius * FEWEST_TEXELS <= SIZE / 2.0F ? SIZE / 2 : SIZE);
    mat4 projection, to_sun, to_clip,
        halve = {{0.5F, 0, 0, 0}, {0, 0.5F, 0, 0}, {0, 0, 0.5F, 0}, {0.5F, 0.5F, 0.5F, 1}};
    glm_vec3_add(middle, shadows->sun, source);
    glm_ortho(-radius, radius, -radius, radius, -depth, depth, projection);
    glm_lookat(source, middle, GLM_YUP, to_sun);
    glm_mat4_mul(projection, to_sun, to_clip);

    bool moved = false;
    for (int column = 0; column < 4; column++) moved |= !glm_vec4_eqv(to_clip[column], shadows->to_clip[column]);
    glm_mat4_copy(to_clip, shadows->to_clip);
    glm_mat4_mul(halve, to_clip, shadows->to_map);
    return moved;
}

void hex_shadow_map_update(hex_shadow_map *shadows, hex_geometry *geometry, const hex_camera *camera,
                           const hex_rim *rim, GLuint program) {
    hex_box changed, part = {{{0, 0, 0}, {1, 1, 1}}};
    bool any = hex_geometry_take_changes(geometry, &changed), moved = aim(shadows, geometry, camera, rim);
    if (!any && !moved) return;
    if (!moved) glm_aabb_transform(changed.corners, shadows->to_map, part.corners);

    /* In texels, and as a matrix that has only them in view. */
    const float texels = (float)shadows->size;
    int low[2], size[2];
    mat4 crop = GLM_MAT4_IDENTITY_INIT;
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (int)glm_clamp(part.corners[0][axis] * texels - 1, 1, texels - 1);
        size[axis] = (int)glm_clamp(part.corners[1][axis] * texels + 2, 1, texels - 1) - low[axis];
        if (size[axis] <= 0) return;
        crop[axis][axis] = texels / (float)size[axis];
        crop[3][axis] = (float)(shadows->size - 2 * low[axis] - size[axis]) / (float)size[axis];
    }
    glm_mat4_mul(crop, shadows->to_clip, crop);

    glBindFramebuffer(GL_FRAMEBUFFER, shadows->frame);
    glViewport(0, 0, shadows->size, shadows->size);
    glEnable(GL_SCISSOR_TEST);
    glScissor(low[0], low[1], size[0], size[1]);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 2);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, shadows->to_clip[0]);
    vec3 source;
    /* It holds all that is meshed, since the rim moves without it. */
    hex_geometry_set_rim(geometry, &(hex_rim){rim->x, rim->z, rim->radius > 0 ? rim->radius + 4 * STEP : 0});
    glm_vec3_scale(shadows->sun, 1e6F, source);
    hex_geometry_cull(geometry, HEX_OPAQUE_LAYER, crop, source);
    hex_geometry_draw(geometry, &(hex_draw_pass){HEX_OPAQUE_LAYER, (1U << HEX_IMPOSTOR_GROUP) - 1, .program = program},
                      source);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_SCISSOR_TEST);
}
