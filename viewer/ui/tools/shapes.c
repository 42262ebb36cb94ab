/* Turns a drag or a click into one stroke of `paint`. */
#include "ui/tools/shapes.h"

#include "ui/tools/spill.h"

static bool lays_pipe(const hex_brush *brush) {
    return brush->tool == HEX_PAINT_TOOL && brush->form == HEX_LINE_FORM && brush->hollow && brush->radius > 0;
}

static void fill_from(hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica, hex_point at,
                      const hex_figure *limits, bool spills) {
    const hex_point size = replica->grid.size;
    if (!hex_grid_holds(&replica->grid, at)) return;
    hex_figure box = {.form = HEX_BOX_FORM, .high = {size.x - 1, size.y - 1, size.z - 1}};
    const bool is_limited = limits && hex_box_holds(limits, at), floods = brush->form == HEX_FLOOD_FORM;
    if (is_limited) box = *limits;
    if (floods && hex_replica_look(replica, at)->visibility == HEX_FACELESS) {
        box.high.y = at.y;
        if (!spills && !is_limited) {
            at = hex_floor_under(replica, at);
            box.high.y = hex_brim_of(replica, at, box.high.y);
        }
        if (box.high.y < at.y) {
            hex_daemon_model_toast(daemon, HEX_WARNING_TOAST,
                                   "Nothing would hold a fill there. Ctrl and a click fills anyway.");
            return;
        }
    }
    json_t *params = hex_figure_params(&box);
    json_object_set_new(params, floods ? "flood" : "replace",
                        floods ? json_pack("[iii]", at.x, at.y, at.z)
                               : json_string(hex_block_name(daemon, hex_replica_block(replica, at))));
    hex_brush_apply(brush, daemon, replica, (hex_point[]){box.low, box.high}, params);
}

void hex_shape_press(hex_brush *brush, hex_daemon_model *daemon, const hex_pick_query *query, const hex_ray *ray,
                     const hex_figure *limits, bool spills) {
    hex_hit hit;
    if (!hex_pick_cell(query, ray, &hit)) return;
    hex_point at = hex_brush_middle(brush, query->cut, &hit);
    brush->strokes++;
    brush->on_cut = hex_is_cut_away(query->cut, hit.before);
    brush->from_floor = !brush->on_cut && hit.before.y > hit.cell.y;
    if (!hex_is_dragged_out(brush->form)) {
        fill_from(brush, daemon, query->replica, at, limits, spills);
        return;
    }
    /* A pipe that starts on a wall goes through it. */
    if (lays_pipe(brush) && hit.before.y == hit.cell.y) at = hit.cell;
    const bool is_inside = memcmp(&at, &hit.cell, sizeof at) == 0, from_below = hit.before.y < hit.cell.y;
    brush->drag = hex_drag_begin(ray, &hit, at, brush->on_cut ? query->cut->axis : HEX_AXIS_Y,
                                 brush->on_cut             ? 0
                                 : is_inside == from_below ? 1
                                                           : -1,
                                 query->replica->grid.size);
}

void hex_shape_aim(hex_brush *brush, const hex_pick_query *query, const hex_ray *ray, bool snaps) {
    hex_drag *drag = &brush->drag;
    hex_hit hit;
    if (snaps && brush->form == HEX_LINE_FORM && hex_pick_cell(query, ray, &hit))
        drag->to = hex_kept_within(
            lays_pipe(brush) && hit.before.y == hit.cell.y ? hit.cell : hex_brush_middle(brush, query->cut, &hit),
            drag->within);
    else
        hex_drag_aim(drag, ray);
}

void hex_shape_take_wheel(hex_brush *brush, int clicks) {
    if (hex_brush_has_height(brush))
        brush->height = HEX_CLAMP(brush->height + clicks, 1, HEX_MAX_HEIGHT);
    else
        hex_drag_lift(&brush->drag, clicks);
}

hex_figure hex_shape_dragged(const hex_brush *brush) {
    hex_figure figure = hex_drag_figure(&brush->drag, brush->form, brush->height, brush->radius);
    if (!lays_pipe(brush) || !brush->from_floor || brush->over_solids) return figure;
    /* A pipe lies on the floor, and an upright one goes through it. */
    if (figure.low.x == figure.high.x && figure.low.z == figure.high.z) {
        figure.low.y = HEX_MAX(figure.low.y - 1, 0);
    } else {
        figure.low.y += figure.radius;
        figure.high.y += figure.radius;
    }
    return figure;
}

void hex_shape_release(hex_brush *brush, hex_daemon_model *daemon, const hex_replica *replica) {
    const hex_figure figure = hex_shape_dragged(brush);
    json_t *params = hex_figure_params(&figure);
    const bool is_line = figure.form == HEX_LINE_FORM;
    if (brush->hollow && (!is_line || figure.radius > 0)) {
        json_object_set_new(params, "hollow", json_integer(1));
        if (brush->open && figure.form != HEX_BALL_FORM)
            json_object_set_new(params, "open", json_string(is_line ? "ends" : "top"));
    }
    if (lays_pipe(brush)) json_object_set_new(params, "inside", json_string(hex_block_name(daemon, HEX_AIR)));
    hex_point box[2];
    hex_figure_bounds(&figure, box);
    hex_brush_apply(brush, daemon, replica, box, params);
    brush->drag.active = false;
}
