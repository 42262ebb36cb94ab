/* Outlines in the world: the brush, the shape that is being dragged out, the cell under the pointer, and the picked
 * cell. */
#include "ui/panels/outlines.h"
#include "ui/panels/panels.h"
#include "ui/tools/shapes.h"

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
    vec3 centre;
    hex_centre_of(middle, centre);
    centre[1] += 0.5F;
    if (brush->tool == HEX_GLAZE_TOOL)
        hex_outline_ring(ui, centre, GLM_YUP, hex_brush_pour_radius(brush), color_of_tool(ui), 70);
    else if (brush->radius > 0)
        hex_outline_ball(ui, middle, (float)brush->radius + 0.5F, color_of_tool(ui), 84);
}

static const char *hint_of(const hex_brush *brush) {
    const bool is_level = brush->drag.axis == HEX_AXIS_Y;
    if (brush->form == HEX_LINE_FORM) return is_level ? "The wheel lifts the end" : "";
    if (brush->form == HEX_BALL_FORM) return "";
    return is_level ? "The wheel sets the height" : brush->form == HEX_BOX_FORM ? "The wheel sets the depth" : "";
}

static void show_drag(hex_ui *ui) {
    const hex_brush *brush = &ui->brush;
    const hex_figure figure = hex_shape_dragged(brush);
    hex_figure hollow = figure;
    if (brush->open && hex_brush_has_height(brush)) hollow.high.y++;
    char size[96];
    hex_figure_describe(&figure, size, sizeof size);
    if (brush->hollow) hex_outline_figure(ui, &hollow, 1, 0xffffff90, 0);
    hex_outline_figure(ui, &figure, 0, color_of_tool(ui), brush->hollow ? 70 : 130);
    hex_label_pointer(ui, size, hint_of(brush));
}

static void show_aim(hex_ui *ui, const hex_pick_query *query, const hex_hit *hit) {
    const hex_brush *brush = &ui->brush;
    const hex_form form = hex_brush_form(brush);
    const hex_point middle = hex_brush_middle(brush, query->cut, hit);
    if (hex_brush_has_size(brush) || form == HEX_LINE_FORM) outline_brush(ui, middle);
    if (brush->tool != HEX_GLAZE_TOOL) hex_outline_cell(ui, middle, 0xffffffff);
    if (form < HEX_FLOOD_FORM || !hex_grid_holds(&query->replica->grid, middle)) return;
    const bool is_limited = ui->selection.exists && hex_box_holds(&ui->selection.box, middle);
    const bool rises = form == HEX_FLOOD_FORM && hex_replica_look(query->replica, middle)->visibility == HEX_FACELESS;
    char text[160];
    const int used = snprintf(text, sizeof text, "%s %.64s", form == HEX_FLOOD_FORM ? "Fill this" : "Replace all",
                              hex_block_name(&ui->daemon, hex_replica_block(query->replica, middle)));
    if (rises) snprintf(text + used, sizeof text - (size_t)used, " up to y = %d", middle.y);
    hex_label_pointer(ui, text,
                      is_limited                              ? "Within the selection"
                      : rises && !(ui->modifiers & KMOD_CTRL) ? "Or to where it would spill"
                                                              : "");
}

void hex_show_preview(hex_ui *ui) {
    const hex_brush *brush = &ui->brush;
    const hex_widgets *widgets = &ui->widgets;
    if (ui->daemon.has_pick) hex_outline_cell(ui, ui->daemon.pick, HEX_ACCENT_COLOR);
    const hex_agent_info *agent = hex_agent_control_chosen(&ui->control, ui->view);
    if (agent && agent->health && ui->control.steering) hex_outline_cell(ui, hex_agent_info_target(agent), 0xffffff7f);
    const bool is_free =
        !widgets->top && !widgets->held && !ui->steering && hex_rect_holds(widgets->canvas.clip, widgets->pointer);
    const bool is_dragging = brush->drag.active || ui->selection.drag.active;
    hex_show_selection_box(ui);
    if (brush->tool == HEX_LOOK_TOOL || !(is_free || brush->down || is_dragging)) return;
    const hex_pick_query query = hex_ui_pick_query(ui, hex_streamer_borrow_replica(ui->view->streamer));
    const hex_ray ray = hex_ui_ray(ui, ui->pointer);
    hex_hit hit;
    const bool found = query.replica && hex_pick_cell(&query, &ray, &hit);
    if (found && query.meets_plane && hex_is_cut_away(query.cut, hit.before))
        hex_outline_plane(ui, hit.cell, query.cut->axis);
    if (query.replica && brush->tool == HEX_SELECT_TOOL)
        hex_show_selecting(ui, &query, found ? &hit : NULL);
    else if (brush->drag.active)
        show_drag(ui);
    else if (found)
        show_aim(ui, &query, &hit);
    hex_streamer_return_replica(ui->view->streamer);
}
