/* Carries out the action of a key or a button. */
#include "ui/actions.h"

#include "ui/checkpoint_actions.h"
#include "ui/sharing_actions.h"

void hex_take_tool(hex_ui *ui, hex_tool tool) {
    hex_brush_release(&ui->brush);
    hex_selection_cancel(&ui->selection);
    if (tool == HEX_SELECT_TOOL && ui->daemon.state) hex_daemon_model_call(&ui->daemon, "stamps", "stamps", NULL);
    if (tool != ui->brush.tool && (tool == HEX_SELECT_TOOL || ui->brush.tool == HEX_SELECT_TOOL))
        ui->palette_scroll.offset = 0;
    ui->brush.tool = tool;
}

void hex_take_form(hex_ui *ui, hex_form form) {
    hex_take_tool(ui, hex_tool_has_forms(ui->brush.tool) ? ui->brush.tool : HEX_PAINT_TOOL);
    ui->brush.form = form;
}

/* Shift makes a shape hollow. The key of the form in hand goes back to the freehand brush. */
static void toggle_form(hex_ui *ui, hex_form form) {
    hex_brush *brush = &ui->brush;
    const bool hollow = hex_is_dragged_out(form) ? (ui->modifiers & KMOD_SHIFT) != 0 : brush->hollow;
    hex_take_form(ui, hex_brush_form(brush) == form && brush->hollow == hollow ? HEX_FREEHAND_FORM : form);
    brush->hollow = hollow;
}

static void change_size(hex_ui *ui, int way) {
    hex_brush *brush = &ui->brush;
    if (ui->selection.is_pasting || ui->selection.drag.active)
        hex_selection_lift(&ui->selection, &ui->daemon, way);
    else if (hex_brush_has_height(brush))
        brush->height = HEX_CLAMP(brush->height + way, 1, HEX_MAX_HEIGHT);
    else
        brush->radius = HEX_CLAMP(brush->radius + way, 0, HEX_MAX_BRUSH);
}

static void toggle_plane(hex_ui *ui) {
    const bool has_cut = ui->view->settings.cut.axis != HEX_NO_AXIS;
    ui->brush.on_plane = !has_cut || !ui->brush.on_plane;
    if (!has_cut) hex_cut_along(ui, HEX_AXIS_Z);
}

static void begin_search(hex_ui *ui) {
    hex_take_tool(ui, HEX_PAINT_TOOL);
    hex_set_typing(ui, HEX_SEARCH_TYPING);
    ui->palette_scroll.offset = 0;
    ui->hidden = ui->help = false;
}

static void change_rate(hex_daemon_model *daemon, int way) {
    static const double rates[] = {0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000};
    const int count = HEX_COUNT(rates);
    for (int i = way > 0 ? 0 : count - 1; daemon->state && i >= 0 && i < count; i += way)
        if ((rates[i] - hex_daemon_model_rate(daemon)) * way > 0) {
            hex_daemon_model_set(daemon, "daemon.rate", json_real(rates[i]));
            return;
        }
}

static void turn_name(const hex_brush *brush, hex_name *name, const json_t *items, int way) {
    const int count = (int)json_array_size(items);
    int at = 0;
    while (at < count && strcmp(hex_member_text(json_array_get(items, (size_t)at), "name"), name->text) != 0) at++;
    for (int i = 1; i <= count; i++) {
        const json_t *item = json_array_get(items, (size_t)((at + count + i * way) % count));
        if (!hex_is_paintable(brush, item)) continue;
        snprintf(name->text, sizeof name->text, "%s", hex_member_text(item, "name"));
        return;
    }
}

static void turn_swatch(hex_ui *ui, int way) {
    hex_brush *brush = &ui->brush;
    if (brush->tool == HEX_GLAZE_TOOL) {
        brush->glaze = (brush->glaze + HEX_GLAZES + way) % HEX_GLAZES;
    } else if (brush->tool == HEX_IMPURITY_TOOL) {
        turn_name(brush, &brush->impurity, json_object_get(ui->daemon.state, "impurities"), way);
    } else {
        turn_name(brush, &brush->block, json_object_get(ui->daemon.state, "blocks"), way);
        hex_take_tool(ui, HEX_PAINT_TOOL);
    }
}

void hex_cut_along(hex_ui *ui, hex_axis axis) {
    hex_world_view *view = ui->view;
    const hex_viewpoint camera = hex_world_view_viewpoint(view);
    const int32_t last = HEX_MAX(hex_along(view->size, axis) - 1, 0);
    const int32_t at = HEX_CLAMP(hex_along(ui->daemon.has_pick ? ui->daemon.pick : camera.target, axis), 0, last);
    hex_world_view_set_settings(view,
                                (hex_view_settings){view->settings.mode, {axis, at, hex_along(camera.at, axis) < at}});
}

static void change_settings(hex_world_view *view, hex_ui_action action) {
    hex_view_settings settings = view->settings;
    const int turn = (action == HEX_NEXT_MODE) - (action == HEX_LAST_MODE);
    const int shift = (action == HEX_RAISE_CUT) - (action == HEX_LOWER_CUT);
    const int32_t last = HEX_MAX(hex_along(view->size, settings.cut.axis) - 1, 0);
    settings.mode = (hex_mode)(((int)settings.mode + HEX_MODES + turn) % HEX_MODES);
    settings.cut.keeps_high ^= action == HEX_FLIP_CUT;
    if (shift) settings.cut.at = HEX_CLAMP(settings.cut.at + shift, 0, last);
    hex_world_view_set_settings(view, settings);
}

static void change_distance(hex_ui *ui, bool farther) {
    hex_world_view *view = ui->view;
    hex_world_view_set_distance(view, farther ? view->distance * 5 / 4 : (view->distance * 4 + 4) / 5);
    hex_daemon_model_toast(&ui->daemon, HEX_INFO_TOAST, "View distance: %d cells", view->distance);
}

static void toggle_drawer(hex_ui *ui, hex_drawer drawer) {
    ui->drawer = ui->drawer == drawer && !ui->hidden ? HEX_NO_DRAWER : drawer;
    ui->drawer_scroll.offset = 0;
    ui->hidden = false;
}

static void toggle_recording(hex_ui *ui) {
    hex_recorder *recorder = ui->recorder;
    hex_error error;
    if (recorder->folder) {
        hex_daemon_model_toast(&ui->daemon, HEX_INFO_TOAST, "Saved %d frames in %s", recorder->frames,
                               recorder->folder);
        hex_recorder_stop(recorder);
    } else if (hex_recorder_start(recorder, NULL, ui->modifiers & KMOD_SHIFT, &error)) {
        ui->view->stale = true;
    } else {
        hex_daemon_model_toast(&ui->daemon, HEX_ERROR_TOAST, "%s", error.text);
    }
}

/* Escape closes one thing at a time, and the window only when nothing else is open. */
static void close_something(hex_ui *ui) {
    if (ui->help)
        ui->help = false;
    else if (ui->brush.drag.active)
        hex_brush_release(&ui->brush);
    else if (ui->selection.drag.active || ui->selection.is_pasting)
        hex_selection_cancel(&ui->selection);
    else if (ui->drawer != HEX_NO_DRAWER && !ui->hidden)
        ui->drawer = HEX_NO_DRAWER;
    else if (ui->daemon.has_pick && !ui->hidden)
        ui->daemon.has_pick = false;
    else if (ui->selection.exists && !ui->hidden)
        ui->selection.exists = false;
    else if (ui->control.following)
        hex_agent_control_follow(&ui->control, ui->view, false);
    else
        ui->closing = true;
}

/* False if it is no action of the shapes, the selection or the palette. */
static bool act_on_building(hex_ui *ui, hex_ui_action action) {
    hex_daemon_model *daemon = &ui->daemon;
    hex_select_tool *selection = &ui->selection;
    switch (action) {
    case HEX_COPY:
    case HEX_CUT: hex_selection_copy(selection, daemon, action == HEX_CUT); break;
    case HEX_PASTE:
        hex_take_tool(ui, HEX_SELECT_TOOL);
        hex_selection_begin_paste(selection, daemon, "");
        break;
    case HEX_TURN: hex_selection_turn(selection, daemon, 1); break;
    case HEX_TURN_BACK: hex_selection_turn(selection, daemon, -1); break;
    case HEX_MIRROR: hex_selection_mirror(selection, daemon); break;
    case HEX_LIFT: hex_selection_lift(selection, daemon, 1); break;
    case HEX_SINK: hex_selection_lift(selection, daemon, -1); break;
    case HEX_TAKE_LINE:
    case HEX_TAKE_BOX:
    case HEX_TAKE_PRISM:
    case HEX_TAKE_BALL:
    case HEX_TAKE_FLOOD:
    case HEX_TAKE_REPLACE: toggle_form(ui, (hex_form)(HEX_LINE_FORM + (action - HEX_TAKE_LINE))); break;
    case HEX_DRAW_ON_PLANE: toggle_plane(ui); break;
    case HEX_SEARCH: begin_search(ui); break;
    default: return false;
    }
    return true;
}

void hex_ui_act(hex_ui *ui, hex_ui_action action) {
    hex_daemon_model *daemon = &ui->daemon;
    hex_brush *brush = &ui->brush;
    switch (action) {
    case HEX_PAUSE: hex_daemon_model_pause(daemon, !hex_daemon_model_is_paused(daemon)); break;
    case HEX_STEP: hex_daemon_model_step(daemon, 1); break;
    case HEX_SLOW_DOWN: change_rate(daemon, -1); break;
    case HEX_SPEED_UP: change_rate(daemon, 1); break;
    case HEX_RESET:
    case HEX_UNDO:
    case HEX_REDO:
        hex_brush_release(brush);
        hex_selection_drop_placed(&ui->selection);
        hex_daemon_model_call(daemon, NULL, action == HEX_RESET ? "reset" : action == HEX_UNDO ? "undo" : "redo", NULL);
        break;
    case HEX_SAVE: hex_daemon_model_call(daemon, "save", "save", NULL); break;
    case HEX_CHECKPOINT: hex_make_checkpoint(ui); break;
    case HEX_REWIND: hex_rewind_to_newest(ui); break;
    case HEX_SHOW_WORLD: toggle_drawer(ui, HEX_WORLD_DRAWER); break;
    case HEX_SHRINK_BRUSH: change_size(ui, -1); break;
    case HEX_GROW_BRUSH: change_size(ui, 1); break;
    case HEX_NEXT_SWATCH: turn_swatch(ui, 1); break;
    case HEX_LAST_SWATCH: turn_swatch(ui, -1); break;
    case HEX_SHOW_SCENES: hex_toggle_scenes(ui); break;
    case HEX_PACK: hex_pack_world(ui); break;
    case HEX_SHOW_RULES: toggle_drawer(ui, HEX_RULES_DRAWER); break;
    case HEX_SHOW_VIEWS: toggle_drawer(ui, HEX_VIEW_DRAWER); break;
    case HEX_NEXT_CUT: hex_cut_along(ui, (hex_axis)((ui->view->settings.cut.axis + 1) % (HEX_AXIS_Z + 1))); break;
    case HEX_SEE_FARTHER:
    case HEX_SEE_LESS_FAR: change_distance(ui, action == HEX_SEE_FARTHER); break;
    case HEX_GO_HOME: hex_world_view_frame_world(ui->view); break;
    case HEX_NEXT_AGENT: hex_agent_control_choose_next(&ui->control, ui->view, 1); break;
    case HEX_LAST_AGENT: hex_agent_control_choose_next(&ui->control, ui->view, -1); break;
    case HEX_FOLLOW_AGENT: hex_agent_control_follow(&ui->control, ui->view, !ui->control.following); break;
    case HEX_STEER_AGENT: hex_agent_control_steer(&ui->control, ui->view, !ui->control.steering); break;
    case HEX_SHOOT:
        ui->recorder->shot = ui->modifiers & KMOD_SHIFT ? HEX_FULL_SHOT : HEX_CLEAN_SHOT;
        ui->view->stale = true;
        break;
    case HEX_RECORD: toggle_recording(ui); break;
    case HEX_HIDE: ui->hidden = !ui->hidden; break;
    case HEX_SHOW_HELP: ui->help = !ui->help; break;
    case HEX_ESCAPE: close_something(ui); break;
    default:
        if (!act_on_building(ui, action)) change_settings(ui->view, action);
    }
}
