/* Outlines in the world: the brush, the cell under the pointer, and the picked cell. */
#include "ui/panels/panels.h"

enum { RING_POINTS = 48 };

static const hex_rgba SHADE = 0x00000070;

/* False if it is behind the eye, or far out of view. */
static bool project(hex_ui *ui, const vec3 place, vec2 point) {
    const hex_canvas *canvas = &ui->widgets.canvas;
    if (!hex_camera_project(&ui->view->camera, place, point) || glm_vec2_norm(point) > 8) return false;
    point[0] = canvas->width / 2 + point[0] * canvas->height;
    point[1] = (0.5F + point[1]) * canvas->height;
    return true;
}

static void centre_of(hex_point cell, vec3 centre) {
    double exact[3];
    hex_cell_centre(cell, exact);
    for (int axis = 0; axis < 3; axis++) centre[axis] = (float)exact[axis];
}

/* All dark lines go first, so that the outline shows on any ground. */
static void draw_loop(hex_canvas *canvas, vec2 *points, int count, hex_rgba color, uint8_t fill) {
    const hex_rgba pale = (color >> 1 & 0x7f7f7f00) + 0x80808000 + (color & 255);
    for (int i = 2; fill && i < count; i++)
        hex_canvas_triangle(canvas, points[0], points[i - 1], points[i], (color & ~255U) | fill);
    for (int i = 0; i < count; i++)
        hex_canvas_line(canvas, points[i], points[(i + 1) % count], 3, SHADE * (color & 255) / 255);
    for (int i = 0; i < count; i++) hex_canvas_line(canvas, points[i], points[(i + 1) % count], 1.4F, pale);
}

/* The faces that are turned toward the eye. */
static void outline_cell(hex_ui *ui, hex_point cell, hex_rgba color) {
    vec3 centre, eye;
    vec2 corners[2][HEX_SIDES];
    centre_of(cell, centre);
    hex_camera_eye(&ui->view->camera, eye);
    glm_vec3_sub(eye, centre, eye);
    for (int i = 0; i < 2 * HEX_SIDES; i++) {
        const float angle = ((float)i - 0.5F) * GLM_PIf / 3, radius = 0.57735F;
        const vec3 place = {centre[0] + radius * cosf(angle), centre[1] + (i < HEX_SIDES ? -0.5F : 0.5F),
                            centre[2] + radius * sinf(angle)};
        if (!project(ui, place, corners[i / HEX_SIDES][i % HEX_SIDES])) return;
    }
    for (int side = 0; side < HEX_SIDES; side++) {
        const int next = (side + 1) % HEX_SIDES;
        const float angle = (float)side * GLM_PIf / 3;
        if (eye[0] * cosf(angle) + eye[2] * sinf(angle) <= 0.5F) continue;
        vec2 face[4];
        for (int i = 0; i < 4; i++) glm_vec2_copy(corners[i / 2][i % 3 ? next : side], face[i]);
        draw_loop(&ui->widgets.canvas, face, 4, color & ~0x60U, 24);
    }
    if (fabsf(eye[1]) > 0.5F) draw_loop(&ui->widgets.canvas, corners[eye[1] > 0], HEX_SIDES, color, 56);
}

/* A circle round `centre`, square to `axis`. */
static void outline_ring(hex_ui *ui, const vec3 centre, vec3 axis, float radius, hex_rgba color, uint8_t fill) {
    vec3 first, second;
    vec2 points[RING_POINTS];
    glm_vec3_crossn(axis, fabsf(axis[1]) < 0.9F * glm_vec3_norm(axis) ? GLM_YUP : GLM_XUP, first);
    glm_vec3_crossn(axis, first, second);
    for (int i = 0; i < RING_POINTS; i++) {
        const float angle = 2 * GLM_PIf * (float)i / RING_POINTS;
        vec3 place = {centre[0], centre[1], centre[2]};
        glm_vec3_muladds(first, radius * cosf(angle), place);
        glm_vec3_muladds(second, radius * sinf(angle), place);
        if (!project(ui, place, points[i])) return;
    }
    draw_loop(&ui->widgets.canvas, points, RING_POINTS, color, fill);
}

static hex_rgba color_of_tool(const hex_ui *ui) {
    const hex_brush *brush = &ui->brush;
    switch (brush->tool) {
    case HEX_PAINT_TOOL: return hex_member_color(hex_daemon_model_find(&ui->daemon, "blocks", brush->block.text));
    case HEX_IMPURITY_TOOL:
        return hex_member_color(hex_daemon_model_find(&ui->daemon, "impurities", brush->impurity.text));
    case HEX_GLAZE_TOOL: return hex_glaze_colors[brush->glaze].color << 8 | 255;
    case HEX_HEAT_TOOL: return 0xff6a30ff;
    case HEX_COOL_TOOL: return 0x8fdcffff;
    default: return 0xffffffff;
    }
}

static void outline_brush(hex_ui *ui, hex_point middle) {
    const hex_brush *brush = &ui->brush;
    vec3 centre, toward;
    centre_of(middle, centre);
    hex_camera_eye(&ui->view->camera, toward);
    glm_vec3_sub(toward, centre, toward);
    const float radius = (float)brush->radius + 0.5F, distance = glm_vec3_norm(toward);
    if (brush->tool == HEX_GLAZE_TOOL) {
        centre[1] += 0.5F;
        outline_ring(ui, centre, GLM_YUP, hex_brush_pour_radius(brush), color_of_tool(ui), 70);
    } else if (brush->radius > 0 && distance > 1.1F * radius) {
        const float share = radius / distance;
        outline_ring(ui, centre, toward, radius / sqrtf(1 - share * share), color_of_tool(ui), 84);
        outline_ring(ui, centre, GLM_YUP, radius, 0xffffffb0, 0);
    }
}

void hex_show_preview(hex_ui *ui) {
    const hex_brush *brush = &ui->brush;
    const hex_widgets *widgets = &ui->widgets;
    if (ui->daemon.has_pick) outline_cell(ui, ui->daemon.pick, HEX_ACCENT_COLOR);
    const hex_agent_info *agent = hex_agent_control_chosen(&ui->control, ui->view);
    if (agent && agent->health && ui->control.steering) outline_cell(ui, hex_agent_info_target(agent), 0xffffff7f);
    const bool is_free =
        !widgets->top && !widgets->held && !ui->steering && hex_rect_holds(widgets->canvas.clip, widgets->pointer);
    if (brush->tool == HEX_LOOK_TOOL || !(is_free || brush->down)) return;
    const hex_pick_query query = hex_ui_pick_query(ui, hex_streamer_borrow_replica(ui->view->streamer));
    const hex_ray ray = hex_ui_ray(ui, ui->pointer);
    hex_hit hit;
    const bool found = query.replica && hex_pick_cell(&query, &ray, &hit);
    hex_streamer_return_replica(ui->view->streamer);
    if (!found) return;
    const hex_point middle = hex_brush_middle(brush, query.cut, &hit);
    if (hex_brush_has_size(brush)) outline_brush(ui, middle);
    if (brush->tool != HEX_GLAZE_TOOL) outline_cell(ui, middle, 0xffffffff);
}
