/* Which key does what, and how. */
#include "ui/actions.h"

#include "camera/controls.h"

enum { CTRL = 1, SHIFT = 2, REPEATS = 4 };

typedef struct binding {
    SDL_Keycode key;
    SDL_Scancode place; /* serves on a layout that has no such key, such as a Cyrillic one */
    int flags;
    hex_ui_action action;
} binding;

/* The first that fits is taken. Shift is needed where it is named, and else allowed. */
static const binding bindings[] = {{SDLK_SPACE, SDL_SCANCODE_SPACE, 0, HEX_PAUSE},
                                   {SDLK_PERIOD, SDL_SCANCODE_PERIOD, REPEATS, HEX_STEP},
                                   {SDLK_MINUS, SDL_SCANCODE_MINUS, 0, HEX_SLOW_DOWN},
                                   {SDLK_KP_MINUS, SDL_SCANCODE_KP_MINUS, 0, HEX_SLOW_DOWN},
                                   {SDLK_PLUS, SDL_SCANCODE_KP_PLUS, 0, HEX_SPEED_UP},
                                   {SDLK_EQUALS, SDL_SCANCODE_EQUALS, 0, HEX_SPEED_UP},
                                   {SDLK_r, SDL_SCANCODE_R, CTRL, HEX_RESET},
                                   {SDLK_s, SDL_SCANCODE_S, CTRL, HEX_SAVE},
                                   {SDLK_F5, SDL_SCANCODE_F5, 0, HEX_CHECKPOINT},
                                   {SDLK_F6, SDL_SCANCODE_F6, 0, HEX_REWIND},
                                   {SDLK_k, SDL_SCANCODE_K, 0, HEX_SHOW_WORLD},
                                   {SDLK_z, SDL_SCANCODE_Z, CTRL | SHIFT | REPEATS, HEX_REDO},
                                   {SDLK_z, SDL_SCANCODE_Z, CTRL | REPEATS, HEX_UNDO},
                                   {SDLK_y, SDL_SCANCODE_Y, CTRL | REPEATS, HEX_REDO},
                                   {SDLK_LEFTBRACKET, SDL_SCANCODE_LEFTBRACKET, REPEATS, HEX_SHRINK_BRUSH},
                                   {SDLK_RIGHTBRACKET, SDL_SCANCODE_RIGHTBRACKET, REPEATS, HEX_GROW_BRUSH},
                                   {SDLK_b, SDL_SCANCODE_B, SHIFT | REPEATS, HEX_LAST_SWATCH},
                                   {SDLK_b, SDL_SCANCODE_B, REPEATS, HEX_NEXT_SWATCH},
                                   {SDLK_r, SDL_SCANCODE_R, 0, HEX_SHOW_RULES},
                                   {SDLK_v, SDL_SCANCODE_V, 0, HEX_SHOW_VIEWS},
                                   {SDLK_m, SDL_SCANCODE_M, SHIFT, HEX_LAST_MODE},
                                   {SDLK_m, SDL_SCANCODE_M, 0, HEX_NEXT_MODE},
                                   {SDLK_c, SDL_SCANCODE_C, 0, HEX_NEXT_CUT},
                                   {SDLK_x, SDL_SCANCODE_X, 0, HEX_FLIP_CUT},
                                   {SDLK_UP, SDL_SCANCODE_PAGEUP, REPEATS, HEX_RAISE_CUT},
                                   {SDLK_DOWN, SDL_SCANCODE_PAGEDOWN, REPEATS, HEX_LOWER_CUT},
                                   {SDLK_f, SDL_SCANCODE_F, SHIFT, HEX_SEE_LESS_FAR},
                                   {SDLK_f, SDL_SCANCODE_F, 0, HEX_SEE_FARTHER},
                                   {SDLK_HOME, SDL_SCANCODE_HOME, 0, HEX_GO_HOME},
                                   {SDLK_n, SDL_SCANCODE_N, SHIFT, HEX_LAST_AGENT},
                                   {SDLK_n, SDL_SCANCODE_N, 0, HEX_NEXT_AGENT},
                                   {SDLK_g, SDL_SCANCODE_G, 0, HEX_FOLLOW_AGENT},
                                   {SDLK_RETURN, SDL_SCANCODE_RETURN, 0, HEX_STEER_AGENT},
                                   {SDLK_p, SDL_SCANCODE_P, 0, HEX_SHOOT},
                                   {SDLK_F12, SDL_SCANCODE_F12, 0, HEX_SHOOT},
                                   {SDLK_F9, SDL_SCANCODE_F9, 0, HEX_RECORD},
                                   {SDLK_TAB, SDL_SCANCODE_TAB, 0, HEX_HIDE},
                                   {SDLK_h, SDL_SCANCODE_H, 0, HEX_SHOW_HELP},
                                   {SDLK_F1, SDL_SCANCODE_F1, 0, HEX_SHOW_HELP},
                                   {SDLK_SLASH, SDL_SCANCODE_SLASH, SHIFT, HEX_SHOW_HELP},
                                   {SDLK_ESCAPE, SDL_SCANCODE_ESCAPE, 0, HEX_ESCAPE}};

static const binding *binding_of(const SDL_Keysym *key, bool by_place) {
    for (const binding *it = bindings; it < bindings + HEX_COUNT(bindings); it++)
        if ((by_place ? it->place == key->scancode : it->key == key->sym) &&
            !(it->flags & CTRL) == !(key->mod & KMOD_CTRL) && (!(it->flags & SHIFT) || key->mod & KMOD_SHIFT))
            return it;
    return NULL;
}

void hex_ui_act_on_key(hex_ui *ui, const SDL_KeyboardEvent *key) {
    const SDL_Keysym *sym = &key->keysym;
    if (sym->mod & (KMOD_LALT | KMOD_GUI) || (hex_is_flight_key(sym->scancode) && !(sym->mod & KMOD_CTRL))) return;
    if (sym->scancode >= SDL_SCANCODE_1 && sym->scancode <= SDL_SCANCODE_9) {
        if (!key->repeat) hex_take_tool(ui, (hex_tool)(sym->scancode - SDL_SCANCODE_1));
        return;
    }
    const binding *found = binding_of(sym, false);
    if (!found && (sym->sym < SDLK_a || sym->sym > SDLK_z)) found = binding_of(sym, true);
    if (!found) return;
    /* A held key must not run ahead of a slow daemon. */
    const bool waits = !ui->daemon.settled && found->action <= HEX_REDO;
    if (!key->repeat || (found->flags & REPEATS && !waits)) hex_ui_act(ui, found->action);
}

void hex_take_tool(hex_ui *ui, hex_tool tool) {
    hex_brush_release(&ui->brush);
    ui->brush.tool = tool;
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
    while (at < count && strcmp(hex_json_text(json_array_get(items, (size_t)at), "name"), name->text) != 0) at++;
    for (int i = 1; i <= count; i++) {
        const json_t *item = json_array_get(items, (size_t)((at + count + i * way) % count));
        if (!hex_is_paintable(brush, item)) continue;
        snprintf(name->text, sizeof name->text, "%s", hex_json_text(item, "name"));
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

/* Whoever wants a panel gone must not lose the world by it. */
static void close_something(hex_ui *ui) {
    if (ui->help)
        ui->help = false;
    else if (ui->drawer != HEX_NO_DRAWER && !ui->hidden)
        ui->drawer = HEX_NO_DRAWER;
    else if (ui->daemon.has_pick && !ui->hidden)
        ui->daemon.has_pick = false;
    else if (ui->control.following)
        hex_agent_control_follow(&ui->control, ui->view, false);
    else
        ui->closing = true;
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
        hex_daemon_model_call(daemon, NULL, action == HEX_RESET ? "reset" : action == HEX_UNDO ? "undo" : "redo", NULL);
        break;
    case HEX_SAVE: hex_daemon_model_call(daemon, "save", "save", NULL); break;
    case HEX_CHECKPOINT: hex_make_checkpoint(ui); break;
    case HEX_REWIND: hex_rewind_to_newest(ui); break;
    case HEX_SHOW_WORLD: toggle_drawer(ui, HEX_WORLD_DRAWER); break;
    case HEX_SHRINK_BRUSH: brush->radius = HEX_MAX(brush->radius - 1, 0); break;
    case HEX_GROW_BRUSH: brush->radius = HEX_MIN(brush->radius + 1, HEX_MAX_BRUSH); break;
    case HEX_NEXT_SWATCH: turn_swatch(ui, 1); break;
    case HEX_LAST_SWATCH: turn_swatch(ui, -1); break;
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
    default: change_settings(ui->view, action);
    }
}
