/* Follows the pointer over a plane, and works out the shape. */
#include "ui/tools/drag.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"

int32_t *hex_part_along(hex_point *at, hex_axis axis) {
    return axis == HEX_AXIS_X ? &at->x : axis == HEX_AXIS_Y ? &at->y : &at->z;
}

hex_point hex_kept_within(hex_point at, hex_point size) {
    return (hex_point){HEX_CLAMP(at.x, 0, size.x - 1), HEX_CLAMP(at.y, 0, size.y - 1), HEX_CLAMP(at.z, 0, size.z - 1)};
}

hex_point hex_carried(hex_point at, hex_point from, hex_point to) {
    const int32_t z = at.z + to.z - from.z, q = to.x - from.x - ((to.z >> 1) - (from.z >> 1));
    return (hex_point){at.x + q + (z >> 1) - (at.z >> 1), at.y + to.y - from.y, z};
}

hex_drag hex_drag_begin(const hex_ray *ray, const hex_hit *hit, hex_point from, hex_axis axis, int grows,
                        hex_point within) {
    from = hex_kept_within(from, within);
    hex_drag drag = {.active = true, .from = from, .to = from, .axis = axis, .grows = grows, .within = within};
    double centre[3];
    hex_cell_centre(from, centre);
    for (int i = 0; i < 3; i++) {
        const double met = ray->from[i] + hit->distance * ray->along[i];
        drag.nudge[i] = (centre[i] - met) / 8;
        if (i == (int)axis - HEX_AXIS_X) drag.level = met;
    }
    return drag;
}

void hex_drag_aim(hex_drag *drag, const hex_ray *ray) {
    const int across = (int)drag->axis - HEX_AXIS_X;
    const double distance = (drag->level - ray->from[across]) / ray->along[across];
    if (!isfinite(distance) || distance <= 0) return;
    double place[3];
    for (int i = 0; i < 3; i++) place[i] = HEX_CLAMP(ray->from[i] + distance * ray->along[i] + drag->nudge[i], -9, 1e6);
    hex_point to = hex_cell_holding(place);
    *hex_part_along(&to, drag->axis) = hex_along(drag->from, drag->axis);
    drag->to = hex_kept_within(to, drag->within);
    drag->moved |= drag->to.x != drag->from.x || drag->to.y != drag->from.y || drag->to.z != drag->from.z;
}

void hex_drag_lift(hex_drag *drag, int32_t cells) {
    const int32_t most = hex_along(drag->within, drag->axis);
    drag->rise = HEX_CLAMP(drag->rise + cells, -most, most);
}

hex_point hex_drag_end(const hex_drag *drag) {
    hex_point end = drag->to;
    *hex_part_along(&end, drag->axis) += drag->rise;
    return hex_kept_within(end, drag->within);
}

/* From side to side, whatever their heights. */
static int32_t steps_between(hex_point a, hex_point b) {
    const int32_t r = b.z - a.z, q = b.x - a.x - ((b.z >> 1) - (a.z >> 1));
    return (abs(q) + abs(r) + abs(q + r)) / 2;
}

static int32_t distance_between(hex_point a, hex_point b) {
    double from[3], to[3];
    hex_cell_centre(a, from);
    hex_cell_centre(b, to);
    return (int32_t)lround(hypot(hypot(to[0] - from[0], to[2] - from[2]), to[1] - from[1]));
}

static void deepen(hex_figure *figure, const hex_drag *drag, int32_t depth) {
    const int32_t behind = drag->grows > 0 ? 0 : drag->grows < 0 ? depth - 1 : depth / 2;
    *hex_part_along(&figure->low, drag->axis) -= behind;
    *hex_part_along(&figure->high, drag->axis) += depth - 1 - behind;
    figure->low = hex_kept_within(figure->low, drag->within);
    figure->high = hex_kept_within(figure->high, drag->within);
}

hex_figure hex_drag_figure(const hex_drag *drag, hex_form form, int32_t depth, int32_t radius) {
    const hex_point from = drag->from, to = drag->to;
    hex_figure figure = {form, from, from, 0};
    if (form == HEX_LINE_FORM) {
        figure.high = hex_drag_end(drag);
        figure.radius = radius;
    } else if (form == HEX_BALL_FORM) {
        figure.radius = distance_between(from, to);
    } else if (form == HEX_PRISM_FORM) {
        figure.radius = steps_between(from, to);
        figure.low.y = HEX_MIN(from.y, to.y);
        figure.high.y = HEX_MAX(from.y, to.y);
        if (drag->axis == HEX_AXIS_Y) deepen(&figure, drag, depth);
    } else {
        figure.low = (hex_point){HEX_MIN(from.x, to.x), HEX_MIN(from.y, to.y), HEX_MIN(from.z, to.z)};
        figure.high = (hex_point){HEX_MAX(from.x, to.x), HEX_MAX(from.y, to.y), HEX_MAX(from.z, to.z)};
        deepen(&figure, drag, depth);
    }
    return figure;
}

bool hex_box_holds(const hex_figure *box, hex_point at) {
    const hex_point low = box->low, high = box->high;
    return at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y && at.z >= low.z && at.z <= high.z;
}

void hex_figure_bounds(const hex_figure *figure, hex_point box[2]) {
    const hex_point a = figure->low, b = figure->high;
    const int32_t r = figure->radius, rows = r * 7 / 6 + 1;
    box[0] = (hex_point){HEX_MIN(a.x, b.x) - r - 1, HEX_MIN(a.y, b.y) - r, HEX_MIN(a.z, b.z) - rows};
    box[1] = (hex_point){HEX_MAX(a.x, b.x) + r + 1, HEX_MAX(a.y, b.y) + r, HEX_MAX(a.z, b.z) + rows};
}

json_t *hex_figure_params(const hex_figure *figure) {
    const hex_point a = figure->low, b = figure->high;
    switch (figure->form) {
    case HEX_LINE_FORM: return json_pack("{s:[iiiiiii]}", "line", a.x, a.y, a.z, b.x, b.y, b.z, figure->radius);
    case HEX_BOX_FORM: return json_pack("{s:[iiiiii]}", "box", a.x, a.y, a.z, b.x, b.y, b.z);
    case HEX_PRISM_FORM: return json_pack("{s:[iiiii]}", "prism", a.x, a.y, a.z, figure->radius, b.y - a.y + 1);
    default: return json_pack("{s:[iiii]}", "sphere", a.x, a.y, a.z, figure->radius);
    }
}

void hex_figure_describe(const hex_figure *figure, char *text, size_t size) {
    const hex_point a = figure->low, b = figure->high;
    const int32_t width = 2 * figure->radius + 1, height = b.y - a.y + 1;
    if (figure->form == HEX_BOX_FORM)
        snprintf(text, size, "%d × %d × %d", b.x - a.x + 1, height, b.z - a.z + 1);
    else if (figure->form == HEX_PRISM_FORM)
        snprintf(text, size, "%d wide, %d high", width, height);
    else if (figure->form == HEX_BALL_FORM)
        snprintf(text, size, "%d wide", width);
    else if (a.y == b.y)
        snprintf(text, size, "%d long, %d wide", distance_between(a, b) + 1, width);
    else
        snprintf(text, size, "%d long, %d wide, %d %s", distance_between(a, b) + 1, width, abs(b.y - a.y),
                 b.y > a.y ? "up" : "down");
}
