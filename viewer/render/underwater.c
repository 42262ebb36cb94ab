/* Finds the cell that the eye is in, and the faces near it. */
#include "render/underwater.h"

#include "mesh/draw_list.h"
#include "model/cell_color.h"
#include "model/liquid_surface.h"

static const float SURFACE = (float)HEX_SURFACE_HEIGHT / HEX_FULL_HEIGHT;

static const hex_appearance *look_at(const hex_replica *replica, const hex_cut *cut, hex_point at) {
    static const hex_appearance nothing;
    return hex_is_cut_away(cut, at) ? &nothing : hex_replica_look(replica, at);
}

static bool has_face_between(const hex_appearance *a, const hex_appearance *b) {
    return (a->visibility == HEX_SEE_THROUGH || b->visibility == HEX_SEE_THROUGH) && memcmp(a, b, sizeof *a) != 0;
}

static void middle_of(hex_point at, vec3 middle) {
    glm_vec3_copy((vec3){(float)at.x + (float)(at.z & 1) / 2, (float)at.y, (float)at.z * HEX_ROW_SPACING}, middle);
}

/* The nearer of the cells in the rows before and behind the place. */
static hex_point cell_at(vec3 place) {
    hex_point cells[2];
    vec3 middles[2];
    for (int i = 0; i < 2; i++) {
        int32_t row = (int32_t)floorf(place[2] / HEX_ROW_SPACING) + i;
        cells[i] = (hex_point){(int32_t)floorf(place[0] + (row & 1 ? 0 : 0.5F)), (int32_t)floorf(place[1]), row};
        middle_of(cells[i], middles[i]);
    }
    return cells[glm_vec3_distance2(place, middles[1]) < glm_vec3_distance2(place, middles[0])];
}

static void fill_with(hex_underwater *underwater, const hex_replica *replica, const hex_appearance *look,
                      uint8_t impurity, uint8_t heat) {
    const hex_tint tint = hex_tint_of(replica, look, impurity, heat);
    for (int i = 0; i < 4; i++) underwater->color[i] = (float)tint.color[i] / UINT8_MAX;
    underwater->glow = (float)tint.glow / UINT8_MAX;
    underwater->liquid = look->liquid;
}

hex_underwater hex_underwater_at(const hex_replica *replica, const hex_open_sea *sea, const hex_cut *cut,
                                 const hex_camera *camera, const hex_rim *rim) {
    hex_underwater underwater = {0};
    vec3 eye, from_middle;
    hex_camera_eye(camera, eye);
    if (!replica || !(glm_vec3_norm(eye) < 1e6F)) return underwater;
    hex_point at = cell_at(eye), size = replica->grid.size;
    middle_of(at, from_middle);
    glm_vec3_sub(eye, from_middle, from_middle);
    /* The corners of the near plane lie within this. */
    hex_view view = hex_camera_view(camera, 1, (vec3){(float)size.x, (float)size.y, (float)size.z}, rim);
    float margin = fminf(1.5F * view.near, 0.4F), height = from_middle[1];
    const float sea_top = sea->bounds[1][3];
    if (hex_open_sea_holds(sea, (vec3){eye[0], fminf(eye[1], sea_top - margin), eye[2]})) {
        const bool is_under = eye[1] < sea_top;
        underwater.nudge[1] = is_under ? fminf(sea_top - margin - eye[1], 0) : fmaxf(sea_top + margin - eye[1], 0);
        if (is_under) fill_with(&underwater, replica, &sea->look, 0, HEX_AMBIENT_HEAT);
        return underwater;
    }

    const hex_appearance *own = look_at(replica, cut, at), *above = look_at(replica, cut, hex_point_plus(at, HEX_UP));
    const hex_appearance *below = look_at(replica, cut, hex_point_plus(at, HEX_DOWN));
    float top = own->liquid && own->visibility == HEX_SEE_THROUGH && above->visibility == HEX_FACELESS ? SURFACE : 1;
    bool has_top = has_face_between(own, above);
    float top_margin = margin;
    hex_point tinted = at;
    hex_surface_sample sample;
    const bool shaped = !hex_is_cut_away(cut, at) &&
                        hex_surface_sample_at(replica, at, from_middle[0], from_middle[2], &sample) &&
                        replica->looks[sample.column.block].visibility == HEX_SEE_THROUGH;
    if (shaped) {
        own = &replica->looks[sample.column.block];
        top = fminf(sample.height - (float)at.y, hex_is_cut_away(cut, hex_point_plus(at, HEX_UP)) ? SURFACE : INFINITY);
        top_margin *= hypotf(1, sample.steepness);
        has_top = true;
        tinted.y = HEX_MIN(at.y, hex_top_cell(&sample.column).y);
        if (at.y > sample.column.floor && !hex_is_cut_away(cut, hex_point_plus(at, HEX_DOWN))) below = own;
    }
    /* A film has no room for the eye. */
    if (height >= top || (shaped && sample.height - (float)sample.column.floor < 2 * top_margin)) {
        underwater.nudge[1] = fmaxf(top + top_margin - height, 0);
        return underwater;
    }
    if (has_top) underwater.nudge[1] += fminf(top - top_margin - height, 0);
    if (has_face_between(own, below)) underwater.nudge[1] += fmaxf(margin - height, 0);
    for (int side = 0; side < HEX_SIDES; side++) {
        vec3 normal = {hex_normals[side][0], 0, hex_normals[side][2]};
        float past = glm_vec3_dot(from_middle, normal) + glm_vec3_dot(underwater.nudge, normal) - (0.5F - margin);
        const hex_point beside = hex_point_plus(at, hex_side(side));
        const bool is_joined = shaped && !hex_is_cut_away(cut, beside) && hex_is_headroom(replica, beside);
        if (past > 0 && !is_joined && has_face_between(own, look_at(replica, cut, beside)))
            glm_vec3_muladds(normal, -past, underwater.nudge);
    }
    if (own->visibility != HEX_SEE_THROUGH) return underwater;

    uint64_t cell = hex_replica_cell(replica, tinted);
    own = hex_look_in_state(replica, (uint16_t)(own - replica->looks), (uint8_t)(cell >> 8 * HEX_PLANE_STATE));
    fill_with(&underwater, replica, own, (uint8_t)(cell >> 8 * HEX_PLANE_IMPURITY),
              (uint8_t)(cell >> 8 * HEX_PLANE_HEAT));
    return underwater;
}
