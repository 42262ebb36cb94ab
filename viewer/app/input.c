/* Decides whether input is for a widget, the brush or the camera. */
#include "app/input.h"

#include "base/clock.h"
#include "camera/controls.h"
#include "ui/key_bindings.h"
#include "ui/panels/layout.h"
#include "ui/tools/shapes.h"
#include "ui/typing.h"

enum { CLICK_SLOP = 3 }; /* how far the pointer may move during a click, in the window's units */

/* Follows the pointer's way from `from` a few pixels at a time, since it may have come far in one event. */
static void drag_brush(hex_ui *ui, const vec2 from, bool dab) {
    enum { STRIDE = 3, MOST_STRIDES = 400 };
    hex_brush *brush = &ui->brush;
    const hex_replica *replica = hex_streamer_borrow_replica(ui->view->streamer);
    const hex_pick_query query = hex_ui_pick_query(ui, replica);
    const float way = hypotf(ui->pointer[0] - from[0], ui->pointer[1] - from[1]);
    const int strides = hex_brush_has_size(brush) ? 1 + (int)fminf(way / STRIDE, MOST_STRIDES) : 1;
    const double last_dab = brush->last_time;
    for (int i = 1; replica && i <= strides; i++) {
        vec2 pixel;
        hex_hit hit;
        glm_vec2_lerp((float *)from, ui->pointer, (float)i / (float)strides, pixel);
        const hex_ray ray = hex_ui_ray(ui, pixel);
        hex_brush_drag(brush, &ui->daemon, &query, hex_pick_cell(&query, &ray, &hit) ? &hit : NULL);
    }
    if (replica && dab && !brush->lifted && brush->last_time == last_dab) hex_brush_dab(brush, &ui->daemon, replica);
    hex_streamer_return_replica(ui->view->streamer);
}

typedef enum drag_step { PRESS, AIM, RELEASE } drag_step;

static bool is_dragging(const hex_ui *ui) { return ui->brush.drag.active || ui->selection.drag.active; }

/* For the select tool, and for every form but the freehand one. */
static void drag_out(hex_ui *ui, drag_step step) {
    hex_select_tool *selection = &ui->selection;
    const hex_replica *replica = hex_streamer_borrow_replica(ui->view->streamer);
    const hex_pick_query query = hex_ui_pick_query(ui, replica);
    const hex_ray ray = hex_ui_ray(ui, ui->pointer);
    const bool ctrl = ui->modifiers & KMOD_CTRL;
    if (replica && ui->brush.tool == HEX_SELECT_TOOL) {
        if (step == PRESS) hex_selection_press(selection, &ui->daemon, &query, &ray);
        if (step == AIM) hex_selection_aim(selection, &query, &ray);
        if (step == RELEASE) hex_selection_release(selection, &ui->daemon);
    } else if (replica) {
        if (step == PRESS)
            hex_shape_press(&ui->brush, &ui->daemon, &query, &ray, selection->exists ? &selection->box : NULL, ctrl);
        if (step == AIM) hex_shape_aim(&ui->brush, &query, &ray, ctrl);
        if (step == RELEASE) hex_shape_release(&ui->brush, &ui->daemon, replica);
    }
    hex_streamer_return_replica(ui->view->streamer);
    if (step == RELEASE) ui->brush.drag.active = selection->drag.active = false;
}

static bool brush_lags(const hex_brush *brush) { return memcmp(&brush->last, &brush->aimed, sizeof brush->last) != 0; }

static void place_pointer(hex_ui *ui, int x, int y) {
    ui->pointer[0] = ((float)x + 0.5F) * ui->density;
    ui->pointer[1] = ((float)y + 0.5F) * ui->density;
    ui->laid_out = false;
}

/* Which panel has the pointer is known only after a layout pass. */
static bool is_over_panel(hex_ui *ui) {
    if (!ui->laid_out) hex_ui_lay_out(ui);
    return ui->widgets.top;
}

static void take_motion(hex_ui *ui, const SDL_MouseMotionEvent *motion) {
    const vec2 from = {ui->pointer[0], ui->pointer[1]};
    place_pointer(ui, motion->x, motion->y);
    if (ui->brush.down) drag_brush(ui, from, false);
    if (is_dragging(ui)) drag_out(ui, AIM);
    ui->clicking &= glm_vec2_distance(ui->pointer, ui->pressed_at) <= CLICK_SLOP * ui->density;
    if (!ui->steering) return;
    const float height = (float)ui->view->height;
    hex_steer_by_drag(&ui->view->camera, ui->steering, ui->modifiers, ui->brush.tool != HEX_LOOK_TOOL,
                      (ui->pointer[0] - from[0]) / height, (ui->pointer[1] - from[1]) / height);
    ui->view->stale = true;
}

static void take_press(hex_ui *ui, int button) {
    const bool is_left = button == SDL_BUTTON_LEFT;
    if (is_over_panel(ui)) {
        ui->widgets.pressed = is_left;
        hex_ui_lay_out(ui);
    } else if (is_left && ui->brush.tool != HEX_LOOK_TOOL && !(ui->modifiers & (KMOD_SHIFT | KMOD_ALT))) {
        if (ui->brush.tool == HEX_SELECT_TOOL || hex_brush_form(&ui->brush) != HEX_FREEHAND_FORM) {
            hex_set_typing(ui, HEX_NO_TYPING);
            drag_out(ui, PRESS);
            return;
        }
        hex_brush_press(&ui->brush);
        drag_brush(ui, ui->pointer, false);
    } else {
        ui->steering |= SDL_BUTTON(button) & (SDL_BUTTON_LMASK | SDL_BUTTON_MMASK | SDL_BUTTON_RMASK);
        ui->clicking = is_left && ui->brush.tool == HEX_LOOK_TOOL;
        glm_vec2_copy(ui->pointer, ui->pressed_at);
    }
}

static void click(hex_ui *ui) {
    const hex_replica *replica = hex_streamer_borrow_replica(ui->view->streamer);
    const hex_pick_query query = hex_ui_pick_query(ui, replica);
    const hex_ray ray = hex_ui_ray(ui, ui->pointer);
    hex_hit hit;
    if (replica && hex_pick_cell(&query, &ray, &hit) && hit.cell.y >= 0) hex_click_cell(&ui->daemon, replica, hit.cell);
    hex_streamer_return_replica(ui->view->streamer);
}

static void take_release(hex_ui *ui, int button) {
    ui->steering &= ~SDL_BUTTON(button);
    if (button != SDL_BUTTON_LEFT) return;
    if (ui->clicking) click(ui);
    ui->clicking = false;
    if (ui->brush.down && brush_lags(&ui->brush) && hex_brush_has_size(&ui->brush)) drag_brush(ui, ui->pointer, true);
    if (is_dragging(ui)) drag_out(ui, RELEASE);
    hex_brush_release(&ui->brush);
    is_over_panel(ui);
    ui->widgets.released = true;
    hex_ui_lay_out(ui);
    ui->laid_out = false;
}

static void take_wheel(hex_ui *ui, int clicks) {
    if (ui->selection.drag.active) {
        hex_selection_lift(&ui->selection, &ui->daemon, clicks);
    } else if (ui->brush.drag.active) {
        hex_shape_take_wheel(&ui->brush, clicks);
    } else if (!ui->steering && !ui->brush.down && is_over_panel(ui)) {
        ui->widgets.wheel = (float)clicks;
        hex_ui_lay_out(ui);
    } else if (ui->modifiers & KMOD_CTRL) {
        if (clicks) hex_ui_act(ui, clicks > 0 ? HEX_GROW_BRUSH : HEX_SHRINK_BRUSH);
    } else {
        hex_camera_zoom(&ui->view->camera, (float)clicks);
        ui->view->stale = true;
    }
}

static void take_key(hex_ui *ui, const SDL_KeyboardEvent *key) {
    ui->modifiers = key->keysym.mod;
    if (key->state != SDL_PRESSED) return;
    const int nudge = (key->keysym.sym == SDLK_RIGHT) - (key->keysym.sym == SDLK_LEFT);
    if (nudge && is_over_panel(ui)) {
        ui->widgets.nudge = nudge;
        hex_ui_lay_out(ui);
    }
    if (!hex_agent_control_take_key(&ui->control, ui->view, &ui->daemon, key)) hex_ui_act_on_key(ui, key);
    ui->laid_out = false;
}

void hex_ui_take_event(hex_ui *ui, const SDL_Event *event) {
    if (hex_take_typing(ui, event)) return;
    switch (event->type) {
    case SDL_MOUSEMOTION: take_motion(ui, &event->motion); break;
    case SDL_MOUSEBUTTONDOWN:
        place_pointer(ui, event->button.x, event->button.y);
        take_press(ui, event->button.button);
        break;
    case SDL_MOUSEBUTTONUP: take_release(ui, event->button.button); break;
    case SDL_MOUSEWHEEL: take_wheel(ui, event->wheel.y); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(ui, &event->key); break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !ui->steering && !ui->brush.down && !is_dragging(ui) &&
            !ui->widgets.held)
            glm_vec2_fill(ui->pointer, HEX_NOWHERE);
        ui->modifiers = (Uint16)SDL_GetModState();
        break;
    default: break;
    }
}

void hex_ui_take_update(hex_ui *ui) {
    hex_world_view *view = ui->view;
    hex_daemon_model *daemon = &ui->daemon;
    if (view->glazed && !ui->was_glazed && ui->brush.tool == HEX_LOOK_TOOL) ui->brush.tool = HEX_GLAZE_TOOL;
    ui->was_glazed |= view->glazed;
    hex_rpc_client_expect_daemon(daemon->rpc, view->update.connected);
    daemon->has_pick &= hex_grid_holds(&view->update.grid, daemon->pick);
    hex_daemon_model_take_replies(daemon);
    if (memcmp(&ui->selection.world, &view->size, sizeof view->size) != 0) ui->selection.exists = false;
    ui->selection.world = view->size;
    hex_selection_take_replies(&ui->selection, daemon);
    hex_brush_match(&ui->brush, daemon, view->agents.count > 0);
    /* A tick alone brings no notification, and another client may be stepping. */
    if (view->update.tick != ui->update_tick && hex_daemon_model_is_ticking(daemon))
        daemon->tick = view->update.tick;
    else if (view->update.tick != ui->update_tick)
        hex_rpc_client_call(daemon->rpc, "state", "state", NULL);
    ui->update_tick = view->update.tick;
    if (view->cells_changed || view->agents_changed || view->time_changed) ui->control.up_to_date = false;
    if (!ui->hidden) hex_agent_control_update_sight(&ui->control, view, daemon);
    ui->world_changed |= view->cells_changed;
    if (view->cells_changed || view->time_changed) hex_daemon_model_refresh_pick(daemon);
}

/* Nothing is measured or asked for while the world and the picture are still. */
static void measure(hex_ui *ui, double now) {
    hex_rates *rates = &ui->rates;
    hex_daemon_model *daemon = &ui->daemon;
    const bool ticking = hex_daemon_model_is_ticking(daemon);
    if (rates->since > 0 && now >= rates->since + 1) {
        const double ticks = daemon->tick >= rates->first_tick ? (double)(daemon->tick - rates->first_tick) : 0;
        *rates = (hex_rates){.ticks_a_second = ticks / (now - rates->since),
                             .frames_a_second = rates->frames > 1 ? rates->frames / (now - rates->since) : 0};
        if (ticking) hex_rpc_client_call(daemon->rpc, "state", "state", NULL); /* for the tick and the costs */
    }
    if (rates->since == 0 && (ticking || rates->frames > 0 || rates->frames_a_second > 0)) {
        rates->since = now;
        rates->first_tick = daemon->tick;
    }
    if (rates->since > 0) ui->wake_at = fmin(ui->wake_at, rates->since + 1);
}

static void hold_brush(hex_ui *ui, double now) {
    const hex_brush *brush = &ui->brush;
    if (!brush->down || !hex_brush_has_size(brush)) return;
    if (ui->view->stale) drag_brush(ui, ui->pointer, false); /* the camera may have moved */
    const bool pours = brush->tool == HEX_GLAZE_TOOL;
    const bool refills = ui->world_changed && hex_daemon_model_is_ticking(&ui->daemon);
    if (brush->lifted || !(pours || refills || brush_lags(brush))) return;
    if (now >= brush->last_time + HEX_DAB_SECONDS && (pours || ui->daemon.settled)) {
        ui->world_changed = false;
        drag_brush(ui, ui->pointer, true);
    }
    ui->wake_at = fmin(ui->wake_at, fmax(brush->last_time + HEX_DAB_SECONDS, now + 0.01));
}

void hex_ui_update(hex_ui *ui) {
    const double now = hex_seconds();
    ui->wake_at = INFINITY;
    hex_agent_control_move_camera(&ui->control, ui->view, now);
    if (ui->control.moved_at > 0) ui->wake_at = now;
    if (!ui->hidden) hex_agent_control_update_sight(&ui->control, ui->view, &ui->daemon);
    hold_brush(ui, now);
    if (is_dragging(ui) && ui->view->stale) drag_out(ui, AIM); /* the camera may have moved */
    if (ui->hidden)
        ui->rates = (hex_rates){0};
    else
        measure(ui, now);
    /* A layout pass uses the sizes that the last one measured, so after a change it runs twice. */
    hex_ui_lay_out(ui);
    if (hex_canvas_has_changed(&ui->widgets.canvas)) hex_ui_lay_out(ui);
}
