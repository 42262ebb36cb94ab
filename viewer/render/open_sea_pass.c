/* The open sea's bounds part it into three by three boxes, of which the world is the middle one. Each face of those is
 * one draw call. */
#include "render/open_sea_pass.h"

static bool has_room(const hex_open_sea *sea, const int box[3]) {
    bool has = true;
    for (int axis = 0; axis < 3; axis++)
        has &= box[axis] >= 0 && box[axis] < 3 && sea->bounds[axis][box[axis]] < sea->bounds[axis][box[axis] + 1];
    return has;
}

static bool is_world(const int box[3]) { return box[0] == 1 && box[1] == 1 && box[2] == 1; }

static void draw_face(GLuint program, const hex_open_sea *sea, const int box[3], int axis, int end) {
    vec3 corners[4], normal = {0};
    for (int i = 0; i < 4; i++) {
        const int steps[3] = {end, i % 2, i / 2};
        for (int k = 0; k < 3; k++) {
            const int along = (axis + k) % 3;
            corners[i][along] = sea->bounds[along][box[along] + steps[k]];
        }
    }
    normal[axis] = end ? 1 : -1;
    glUniform3fv(glGetUniformLocation(program, "corners"), 4, corners[0]);
    glUniform3fv(glGetUniformLocation(program, "outward"), 1, normal);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2);
}

/* From under water, the faces are those that bound the whole box, and are seen from behind. */
void hex_draw_open_sea(hex_pass_programs *passes) {
    const hex_open_sea *sea = &passes->frame->sea;
    if (!hex_open_sea_exists(sea)) return;
    const float *eye = passes->view.eye;
    const bool submerged = passes->frame->underwater.liquid && hex_open_sea_spans(sea, eye);
    const GLuint program = hex_pass_programs_use(passes, submerged ? HEX_SUNKEN_SEA_PROGRAM : HEX_OPEN_SEA_PROGRAM);
    const uint8_t *color = sea->look.color;
    glUniform4f(glGetUniformLocation(program, "sea_paint"), (float)color[0] / UINT8_MAX, (float)color[1] / UINT8_MAX,
                (float)color[2] / UINT8_MAX, (float)sea->look.glow / UINT8_MAX);
    glDisable(GL_CULL_FACE);
    for (int i = 0; i < 9 * 6; i++) {
        const int box[3] = {i / 6 % 3, 1, i / 18}, axis = i % 6 / 2, end = i % 2;
        int next[3] = {box[0], box[1], box[2]};
        next[axis] += end ? 1 : -1;
        const bool is_covered = has_room(sea, next) && (submerged || !is_world(next));
        const bool faces_eye = (eye[axis] > sea->bounds[axis][box[axis] + end]) == end;
        if (has_room(sea, box) && !is_world(box) && !is_covered && faces_eye != submerged)
            draw_face(program, sea, box, axis, end);
    }
    glEnable(GL_CULL_FACE);
    hex_profiler_lap(passes->frame->profiler, "sea");
}
