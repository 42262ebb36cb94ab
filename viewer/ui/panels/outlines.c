/* Projects the edges and faces of cells and shapes. */
#include "ui/panels/outlines.h"

#include "model/row_spacing.h"

enum { RING_POINTS = 48 };

static const hex_rgba SHADE = 0x00000070;

bool hex_project(hex_ui *ui, const vec3 place, vec2 point) {
    const hex_canvas *canvas = &ui->widgets.canvas;
    if (!hex_camera_project(&ui->view->camera, place, point) || glm_vec2_norm(point) > 8) return false;
    point[0] = canvas->width / 2 + point[0] * canvas->height;
    point[1] = (0.5F + point[1]) * canvas->height;
    return true;
}

void hex_centre_of(hex_point cell, vec3 centre) {
    double exact[3];
    hex_cell_centre(cell, exact);
    for (int axis = 0; axis < 3; axis++) centre[axis] = (float)exact[axis];
}

/* All dark lines go first, so that the outline shows on any ground. */
static void draw_loop(hex_canvas *canvas, vec2 *points, int count, hex_rgba color, uint8_t fill) {
    const bool is_bright = color & color << 1 & 0x80808000; /* red, green or blue is 3/4 or more */
    const hex_rgba pale =
        (is_bright ? (color >> 1 & 0x7f7f7f00) + 0x80808000 : (color >> 2 & 0x3f3f3f00) + 0xc0c0c000) + (color & 255);
    for (int i = 2; fill && i < count; i++)
        hex_canvas_triangle(canvas, points[0], points[i - 1], points[i], (color & ~255U) | fill);
    for (int i = 0; i < count; i++)
        hex_canvas_line(canvas, points[i], points[(i + 1) % count], 3, SHADE * (color & 255) / 255);
    for (int i = 0; i < count; i++) hex_canvas_line(canvas, points[i], points[(i + 1) % count], 1.4F, pale);
}

bool hex_project_corners(hex_ui *ui, const vec3 centre, vec2 corners[2][HEX_SIDES]) {
    static const vec2 round[HEX_SIDES] = {{0.5F, -0.288675F}, {0.5F, 0.288675F},   {0, 0.57735F},
                                          {-0.5F, 0.288675F}, {-0.5F, -0.288675F}, {0, -0.57735F}};
    for (int i = 0; i < 2 * HEX_SIDES; i++) {
        const float *by = round[i % HEX_SIDES];
        const vec3 place = {centre[0] + by[0], centre[1] + (i < HEX_SIDES ? -0.5F : 0.5F), centre[2] + by[1]};
        if (!hex_project(ui, place, corners[i / HEX_SIDES][i % HEX_SIDES])) return false;
    }
    return true;
}

unsigned hex_faces_toward(const vec3 eye) {
    const float rows = eye[2] * HEX_ROW_SPACING, ways[] = {eye[0], rows + eye[0] / 2, rows - eye[0] / 2};
    unsigned faces = (unsigned)(eye[1] > 0.5F) << HEX_SIDES | (unsigned)(eye[1] < -0.5F) << (HEX_SIDES + 1);
    for (int i = 0; i < 3; i++) faces |= (unsigned)(ways[i] > 0.5F) << i | (unsigned)(ways[i] < -0.5F) << (i + 3);
    return faces;
}

void hex_outline_cell(hex_ui *ui, hex_point cell, hex_rgba color) {
    vec3 centre, eye;
    vec2 corners[2][HEX_SIDES];
    hex_centre_of(cell, centre);
    hex_camera_eye(&ui->view->camera, eye);
    glm_vec3_sub(eye, centre, eye);
    if (!hex_project_corners(ui, centre, corners)) return;
    const unsigned faces = hex_faces_toward(eye);
    for (int side = 0; side < HEX_SIDES; side++) {
        vec2 face[4];
        for (int i = 0; i < 4; i++) glm_vec2_copy(corners[i / 2][i % 3 ? (side + 1) % HEX_SIDES : side], face[i]);
        if (faces >> side & 1) draw_loop(&ui->widgets.canvas, face, 4, color & ~0x60U, 24);
    }
    if (faces >> HEX_SIDES) draw_loop(&ui->widgets.canvas, corners[eye[1] > 0], HEX_SIDES, color, 56);
}

void hex_outline_ring(hex_ui *ui, const vec3 centre, vec3 axis, float radius, hex_rgba color, uint8_t fill) {
    vec3 first, second;
    vec2 points[RING_POINTS];
    glm_vec3_crossn(axis, fabsf(axis[1]) < 0.9F * glm_vec3_norm(axis) ? GLM_YUP : GLM_XUP, first);
    glm_vec3_crossn(axis, first, second);
    for (int i = 0; i < RING_POINTS; i++) {
        const float angle = 2 * GLM_PIf * (float)i / RING_POINTS;
        vec3 place = {centre[0], centre[1], centre[2]};
        glm_vec3_muladds(first, radius * cosf(angle), place);
        glm_vec3_muladds(second, radius * sinf(angle), place);
        if (!hex_project(ui, place, points[i])) return;
    }
    draw_loop(&ui->widgets.canvas, points, RING_POINTS, color, fill);
}

void hex_outline_ball(hex_ui *ui, hex_point middle, float radius, hex_rgba color, uint8_t fill) {
    vec3 centre, toward;
    hex_centre_of(middle, centre);
    hex_camera_eye(&ui->view->camera, toward);
    glm_vec3_sub(toward, centre, toward);
    const float share = radius / glm_vec3_norm(toward);
    if (share > 0.9F) return;
    hex_outline_ring(ui, centre, toward, radius / sqrtf(1 - share * share), color, fill);
    if (fill) hex_outline_ring(ui, centre, GLM_YUP, radius, 0xffffffb0, 0);
}

/* What is left of a polygon in front of the eye and near the window, so that a shape larger than the view still shows.
 * `places` has room for five more corners. */
static int project_polygon(hex_ui *ui, vec3 *places, int count, vec2 *points) {
    const hex_camera *camera = &ui->view->camera;
    vec3 eye, ahead, edges[4], kept[RING_POINTS];
    hex_camera_eye(camera, eye);
    hex_camera_ray(camera, 0, 0, ahead);
    for (int i = 0; i < 4; i++) hex_camera_ray(camera, i % 3 ? 4 : -4, i < 2 ? -4 : 4, edges[i]);
    for (int side = 0; side < 4; side++) {
        vec3 inward;
        glm_vec3_cross(edges[side], edges[(side + 1) % 4], inward);
        if (glm_vec3_dot(inward, ahead) < 0) glm_vec3_negate(inward);
        int left = 0;
        for (int i = 0; i < count; i++) {
            float *from = places[i], *to = places[(i + 1) % count];
            const float a = glm_vec3_dot(inward, from) - glm_vec3_dot(inward, eye),
                        b = glm_vec3_dot(inward, to) - glm_vec3_dot(inward, eye);
            if (a > 0) glm_vec3_copy(from, kept[left++]);
            if ((a > 0) != (b > 0)) glm_vec3_lerp(from, to, a / (a - b), kept[left++]);
        }
        count = HEX_MIN(left, count + 1);
        memcpy(places, kept, (size_t)count * sizeof *kept);
    }
    for (int i = 0; i < count; i++)
        if (!hex_project(ui, places[i], points[i])) return 0;
    return count;
}

/* An upright prism over a convex base, whose corners go from +x toward +z. */
static void outline_column(hex_ui *ui, vec2 *base, int count, float bottom, float top, hex_rgba color, uint8_t fill) {
    vec3 eye, places[RING_POINTS];
    vec2 points[RING_POINTS];
    hex_camera_eye(&ui->view->camera, eye);
    /* The faces that are turned away go first, and faintly. The last two are the bottom and the top. */
    for (int pass = 0; pass < 2 * (count + 2); pass++) {
        const int face = pass % (count + 2), corners = face < count ? 4 : count;
        const float *from = base[face % count], *to = base[(face + 1) % count];
        const bool is_near = face == count ? eye[1] < bottom
                             : face > count
                                 ? eye[1] > top
                                 : (to[1] - from[1]) * (eye[0] - from[0]) > (to[0] - from[0]) * (eye[2] - from[1]);
        if (is_near != (pass >= count + 2)) continue;
        for (int i = 0; i < corners; i++) {
            const float *corner = face >= count ? base[i] : i % 3 ? to : from;
            glm_vec3_copy((vec3){corner[0], (face < count ? i > 1 : face > count) ? top : bottom, corner[1]},
                          places[i]);
        }
        draw_loop(&ui->widgets.canvas, points, project_polygon(ui, places, corners, points),
                  is_near ? color : (color & ~255U) | (color & 255) / 5,
                  is_near ? (face > count ? fill : fill * 2 / 3) : 0);
    }
}

/* Its two ends, and the band between them. */
static void outline_line(hex_ui *ui, const hex_figure *line, float radius, hex_rgba color, uint8_t fill) {
    vec3 ends[2], eye, along, across, places[RING_POINTS];
    vec2 points[RING_POINTS];
    hex_centre_of(line->low, ends[0]);
    hex_centre_of(line->high, ends[1]);
    hex_camera_eye(&ui->view->camera, eye);
    glm_vec3_sub(ends[1], ends[0], along);
    if (glm_vec3_norm(along) == 0) {
        hex_outline_ball(ui, line->low, radius, color, fill);
        return;
    }
    glm_vec3_sub(eye, ends[0], eye);
    glm_vec3_crossn(along, eye, across);
    for (int i = 0; i < 4; i++) {
        glm_vec3_copy(ends[i / 2], places[i]);
        glm_vec3_muladds(across, i % 3 ? radius : -radius, places[i]);
    }
    const int count = project_polygon(ui, places, 4, points);
    for (int i = 2; i < count; i++)
        hex_canvas_triangle(&ui->widgets.canvas, points[0], points[i - 1], points[i], (color & ~255U) | fill);
    for (int i = 0; count == 4 && i < 2; i++)
        draw_loop(&ui->widgets.canvas, (vec2[]){{points[i][0], points[i][1]}, {points[3 - i][0], points[3 - i][1]}}, 2,
                  color, 0);
    for (int i = 0; i < 2; i++) hex_outline_ring(ui, ends[i], along, radius, color, fill / 2);
}

void hex_outline_figure(hex_ui *ui, const hex_figure *figure, float inset, hex_rgba color, uint8_t fill) {
    const hex_point a = figure->low, b = figure->high;
    const float radius = (float)figure->radius + 0.5F - inset, bottom = (float)a.y + inset,
                top = (float)b.y + 1 - inset;
    vec2 base[HEX_SIDES];
    vec3 centre;
    hex_centre_of(a, centre);
    if (figure->form == HEX_BOX_FORM) {
        const float shift = a.z == b.z ? (float)(a.z & 1) / 2 : 0.25F;
        const float xs[] = {(float)a.x + shift - 0.5F + inset, (float)b.x + shift + 0.5F - inset},
                    zs[] = {((float)a.z - 0.5F + inset) * HEX_ROW_SPACING,
                            ((float)b.z + 0.5F - inset) * HEX_ROW_SPACING};
        for (int i = 0; i < 4; i++) glm_vec2_copy((vec2){xs[i % 3 > 0], zs[i / 2]}, base[i]);
        if (xs[0] < xs[1] && zs[0] < zs[1] && bottom < top) outline_column(ui, base, 4, bottom, top, color, fill);
    } else if (radius <= 0) {
        return;
    } else if (figure->form == HEX_PRISM_FORM) {
        for (int i = 0; i < HEX_SIDES; i++)
            glm_vec2_copy((vec2){centre[0] + radius * cosf((float)i * GLM_PIf / 3),
                                 centre[2] + radius * sinf((float)i * GLM_PIf / 3)},
                          base[i]);
        if (bottom < top) outline_column(ui, base, HEX_SIDES, bottom, top, color, fill);
    } else if (figure->form == HEX_LINE_FORM) {
        outline_line(ui, figure, radius, color, fill);
    } else {
        hex_outline_ball(ui, a, radius, color, fill);
    }
}

void hex_outline_plane(hex_ui *ui, hex_point cell, hex_axis axis) {
    enum { REACH = 7 };
    const hex_point size = ui->view->size;
    for (int i = -REACH; i <= REACH; i++)
        for (int j = -REACH; j <= REACH; j++) {
            const hex_point at = {cell.x + (axis == HEX_AXIS_X ? 0 : i), cell.y + (axis == HEX_AXIS_Y ? 0 : j),
                                  cell.z + (axis == HEX_AXIS_X   ? i
                                            : axis == HEX_AXIS_Y ? j
                                                                 : 0)};
            const float strength = 1 - hypotf((float)i, (float)j) / REACH;
            vec3 centre;
            vec2 point;
            hex_centre_of(at, centre);
            if (strength <= 0 || at.x < 0 || at.y < 0 || at.z < 0 || at.x >= size.x || at.y >= size.y ||
                at.z >= size.z || !hex_project(ui, centre, point))
                continue;
            const hex_rect dot = {point[0], point[1], 0, 0};
            hex_canvas_icon(&ui->widgets.canvas, dot, HEX_DISC_ICON, 5, (hex_rgba)(110 * strength));
            hex_canvas_icon(&ui->widgets.canvas, dot, HEX_DISC_ICON, 3, 0xffffff00 | (hex_rgba)(255 * strength));
        }
}

void hex_label_pointer(hex_ui *ui, const char *text, const char *hint) {
    enum { BARS_HEIGHT = 90 }; /* those of the tools, which would cover it */
    hex_canvas *canvas = &ui->widgets.canvas;
    const float *pointer = ui->widgets.pointer;
    hex_rect frame = {pointer[0] + 18, pointer[1] + 18,
                      fmaxf(hex_text_width(canvas, HEX_BOLD_FONT, text), hex_text_width(canvas, HEX_SMALL_FONT, hint)) +
                          18,
                      hint[0] ? 40 : 26};
    frame.x = fmaxf(fminf(frame.x, canvas->width - frame.width - 4), 4);
    if (frame.y + frame.height > canvas->height - BARS_HEIGHT) frame.y = pointer[1] - 18 - frame.height;
    frame.y = fmaxf(fminf(frame.y, canvas->height - frame.height - 4), 4);
    hex_canvas_rect(canvas, frame, 6, 0x05070bd8);
    frame = hex_rect_inset(frame, 8, 4);
    hex_text_line(canvas, hex_take_top(&frame, 18), (hex_text_style){HEX_TEXT_COLOR, HEX_BOLD_FONT, HEX_TO_LEFT}, text);
    hex_text_line(canvas, frame, (hex_text_style){HEX_DIM_COLOR, HEX_SMALL_FONT, HEX_TO_LEFT}, hint);
}
