/* Decides whether input is for a widget, the brush or the camera. */
#include "ui/ui.h"

#include "base/clock.h"
#include "camera/controls.h"
#include "ui/actions.h"

static const float NOWHERE = -1e4F;

bool hex_hands_init(hex_hands *hands, hex_stage *stage, hex_recorder *recorder, const char *socket_path,
                    void (*wake)(void), hex_error *error) {
    *hands = (hex_hands){.stage = stage,
                         .recorder = recorder,
                         .scale = 1,
                         .density = 1,
                         .pointer = {NOWHERE, NOWHERE},
                         .unfolded = json_object()};
    hex_brush_init(&hands->brush);
    hands->fonts = hex_fonts_create(&hands->no_font);
    if (!hands->fonts) fprintf(stderr, "hexworld-view: warning: %s\n", hands->no_font.text);
    return hex_canvas_init(&hands->ui.canvas, hands->fonts, error) &&
           hex_desk_init(&hands->desk, socket_path, wake, error);
}

void hex_hands_finish(hex_hands *hands) {
    hex_brush_release(&hands->brush);
    hex_desk_finish(&hands->desk);
    hex_canvas_finish(&hands->ui.canvas);
    hex_fonts_destroy(hands->fonts);
    json_decref(hands->unfolded);
}

hex_sights hex_hands_sights(hex_hands *hands, const hex_replica *replica) {
    hex_brush *brush = &hands->brush;
    const bool edits = hex_brush_has_size(brush);
    return (hex_sights){replica, &hands->stage->lens.cut, edits && brush->down ? &brush->relief : NULL, !edits,
                        hex_stage_rim(hands->stage)};
}

hex_ray hex_hands_ray(const hex_hands *hands, const vec2 pixel) {
    const hex_stage *stage = hands->stage;
    const float height = (float)stage->height;
    vec3 eye, along;
    hex_camera_eye(&stage->camera, eye);
    hex_camera_ray(&stage->camera, (pixel[0] - (float)stage->width / 2) / height, pixel[1] / height - 0.5F, along);
    return (hex_ray){{eye[0], eye[1], eye[2]}, {along[0], along[1], along[2]}};
}

/* Follows the pointer's way from `from` a few pixels at a time, since it may have come far in one event. */
static void drag_brush(hex_hands *hands, const vec2 from, bool dab) {
    enum { STRIDE = 3, MOST_STRIDES = 400 };
    hex_brush *brush = &hands->brush;
    const hex_replica *replica = hex_link_borrow_replica(hands->stage->link);
    const hex_sights sights = hex_hands_sights(hands, replica);
    const float way = hypotf(hands->pointer[0] - from[0], hands->pointer[1] - from[1]);
    const int strides = hex_brush_has_size(brush) ? 1 + (int)fminf(way / STRIDE, MOST_STRIDES) : 1;
    const double last_dab = brush->last_time;
    for (int i = 1; replica && i <= strides; i++) {
        vec2 pixel;
        hex_hit hit;
        glm_vec2_lerp((float *)from, hands->pointer, (float)i / (float)strides, pixel);
        const hex_ray ray = hex_hands_ray(hands, pixel);
        hex_brush_drag(brush, &hands->desk, &sights, hex_aim(&sights, &ray, &hit) ? &hit : NULL);
    }
    if (replica && dab && !brush->lifted && brush->last_time == last_dab) hex_brush_dab(brush, &hands->desk, replica);
    hex_link_return_replica(hands->stage->link);
}

static bool brush_lags(const hex_brush *brush) { return memcmp(&brush->last, &brush->aimed, sizeof brush->last) != 0; }

static void place_pointer(hex_hands *hands, int x, int y) {
    hands->pointer[0] = ((float)x + 0.5F) * hands->density;
    hands->pointer[1] = ((float)y + 0.5F) * hands->density;
    hands->laid_out = false;
}

/* Which panel has the pointer is known only after a pass. */
static bool is_over_panel(hex_hands *hands) {
    if (!hands->laid_out) hex_hands_lay_out(hands);
    return hands->ui.top;
}

static void take_motion(hex_hands *hands, const SDL_MouseMotionEvent *motion) {
    const vec2 from = {hands->pointer[0], hands->pointer[1]};
    place_pointer(hands, motion->x, motion->y);
    if (hands->brush.down) drag_brush(hands, from, false);
    if (!hands->steering) return;
    const float height = (float)hands->stage->height;
    hex_steer_by_drag(&hands->stage->camera, hands->steering, hands->modifiers, hands->brush.tool != HEX_LOOK_TOOL,
                      (hands->pointer[0] - from[0]) / height, (hands->pointer[1] - from[1]) / height);
    hands->stage->stale = true;
}

static void take_press(hex_hands *hands, int button) {
    const bool is_left = button == SDL_BUTTON_LEFT;
    if (is_over_panel(hands)) {
        hands->ui.pressed = is_left;
        hex_hands_lay_out(hands);
    } else if (is_left && hands->brush.tool != HEX_LOOK_TOOL && !(hands->modifiers & (KMOD_SHIFT | KMOD_ALT))) {
        hex_brush_press(&hands->brush);
        drag_brush(hands, hands->pointer, false);
    } else {
        hands->steering |= SDL_BUTTON(button) & (SDL_BUTTON_LMASK | SDL_BUTTON_MMASK | SDL_BUTTON_RMASK);
    }
}

static void take_release(hex_hands *hands, int button) {
    hands->steering &= ~SDL_BUTTON(button);
    if (button != SDL_BUTTON_LEFT) return;
    if (hands->brush.down && brush_lags(&hands->brush) && hex_brush_has_size(&hands->brush))
        drag_brush(hands, hands->pointer, true);
    hex_brush_release(&hands->brush);
    is_over_panel(hands);
    hands->ui.released = true;
    hex_hands_lay_out(hands);
    hands->laid_out = false;
}

static void take_wheel(hex_hands *hands, int clicks) {
    if (!hands->steering && !hands->brush.down && is_over_panel(hands)) {
        hands->ui.wheel = (float)clicks;
        hex_hands_lay_out(hands);
    } else if (hands->modifiers & KMOD_CTRL) {
        if (clicks) hex_act(hands, clicks > 0 ? HEX_GROW_BRUSH : HEX_SHRINK_BRUSH);
    } else {
        hex_camera_zoom(&hands->stage->camera, (float)clicks);
        hands->stage->stale = true;
    }
}

static void take_key(hex_hands *hands, const SDL_KeyboardEvent *key) {
    hands->modifiers = key->keysym.mod;
    if (key->state != SDL_PRESSED) return;
    const int nudge = (key->keysym.sym == SDLK_RIGHT) - (key->keysym.sym == SDLK_LEFT);
    if (nudge && is_over_panel(hands)) {
        hands->ui.nudge = nudge;
        hex_hands_lay_out(hands);
    }
    if (!hex_pilot_take_key(&hands->pilot, hands->stage, &hands->desk, key)) hex_act_on_key(hands, key);
    hands->laid_out = false;
}

void hex_hands_take_event(hex_hands *hands, const SDL_Event *event) {
    if (hex_take_typing(hands, event)) return;
    switch (event->type) {
    case SDL_MOUSEMOTION: take_motion(hands, &event->motion); break;
    case SDL_MOUSEBUTTONDOWN:
        place_pointer(hands, event->button.x, event->button.y);
        take_press(hands, event->button.button);
        break;
    case SDL_MOUSEBUTTONUP: take_release(hands, event->button.button); break;
    case SDL_MOUSEWHEEL: take_wheel(hands, event->wheel.y); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(hands, &event->key); break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !hands->steering && !hands->brush.down && !hands->ui.held)
            glm_vec2_fill(hands->pointer, NOWHERE);
        hands->modifiers = (Uint16)SDL_GetModState();
        break;
    default: break;
    }
}

void hex_hands_take_news(hex_hands *hands) {
    hex_stage *stage = hands->stage;
    hex_desk *desk = &hands->desk;
    if (stage->glazed && !hands->was_glazed && hands->brush.tool == HEX_LOOK_TOOL) hands->brush.tool = HEX_GLAZE_TOOL;
    hands->was_glazed |= stage->glazed;
    hex_remote_expect_daemon(desk->remote, stage->news.connected);
    desk->has_pick &= hex_grid_holds(&stage->news.grid, desk->pick);
    hex_desk_take_mail(desk);
    hex_brush_match(&hands->brush, desk, stage->crew.count > 0);
    /* A tick alone brings no notification, and another client may be stepping. */
    if (stage->news.tick != hands->news_tick && hex_desk_is_ticking(desk))
        desk->tick = stage->news.tick;
    else if (stage->news.tick != hands->news_tick)
        hex_remote_call(desk->remote, "state", "state", NULL);
    hands->news_tick = stage->news.tick;
    if (stage->cells_changed || stage->crew_changed) hands->pilot.up_to_date = false;
    if (!hands->hidden) hex_pilot_look(&hands->pilot, stage, desk);
    if (!stage->cells_changed) return;
    hands->world_changed = true;
    hex_desk_refresh_pick(desk);
}

/* Nothing is measured or asked for while the world and the picture are still. */
static void measure(hex_hands *hands, double now) {
    hex_rates *rates = &hands->rates;
    hex_desk *desk = &hands->desk;
    const bool ticking = hex_desk_is_ticking(desk);
    if (rates->since > 0 && now >= rates->since + 1) {
        const double ticks = desk->tick >= rates->first_tick ? (double)(desk->tick - rates->first_tick) : 0;
        *rates = (hex_rates){.ticks_a_second = ticks / (now - rates->since),
                             .frames_a_second = rates->frames > 1 ? rates->frames / (now - rates->since) : 0};
        if (ticking) hex_remote_call(desk->remote, "state", "state", NULL); /* for the tick and the costs */
    }
    if (rates->since == 0 && (ticking || rates->frames > 0 || rates->frames_a_second > 0)) {
        rates->since = now;
        rates->first_tick = desk->tick;
    }
    if (rates->since > 0) hands->wake_at = fmin(hands->wake_at, rates->since + 1);
}

static void hold_brush(hex_hands *hands, double now) {
    const hex_brush *brush = &hands->brush;
    if (!brush->down || !hex_brush_has_size(brush)) return;
    if (hands->stage->stale) drag_brush(hands, hands->pointer, false); /* the camera may have moved */
    const bool pours = brush->tool == HEX_GLAZE_TOOL;
    const bool refills = hands->world_changed && hex_desk_is_ticking(&hands->desk);
    if (brush->lifted || !(pours || refills || brush_lags(brush))) return;
    if (now >= brush->last_time + HEX_DAB_SECONDS && (pours || hands->desk.settled)) {
        hands->world_changed = false;
        drag_brush(hands, hands->pointer, true);
    }
    hands->wake_at = fmin(hands->wake_at, fmax(brush->last_time + HEX_DAB_SECONDS, now + 0.01));
}

void hex_hands_update(hex_hands *hands) {
    const double now = hex_seconds();
    hands->wake_at = INFINITY;
    hex_pilot_move_camera(&hands->pilot, hands->stage, now);
    if (hands->pilot.moved_at > 0) hands->wake_at = now;
    if (!hands->hidden) hex_pilot_look(&hands->pilot, hands->stage, &hands->desk);
    hold_brush(hands, now);
    if (hands->hidden)
        hands->rates = (hex_rates){0};
    else
        measure(hands, now);
    /* A pass goes by the last one's measures, so the first may be out of date. */
    hex_hands_lay_out(hands);
    if (hex_canvas_has_changed(&hands->ui.canvas)) hex_hands_lay_out(hands);
}
