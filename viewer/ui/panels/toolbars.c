/* The bars of buttons: time and history at the top left, panels at the top right, and tools at the bottom. */
#include <inttypes.h>

#include "ui/panels/panels.h"

enum { PAD = 3, BAR_HEIGHT = HEX_BUTTON + 2 * PAD, DIVIDER = 7, RATE_WIDTH = 42, TOOL = 34, SLIDER_WIDTH = 126 };

static hex_rect begin_bar(hex_ui *ui, const char *name, hex_rect rect) {
    hex_ui_panel(ui, name, rect, HEX_PANEL_INK);
    return hex_rect_inset(rect, PAD, PAD);
}

static void divide(hex_ui *ui, hex_rect *bar) {
    hex_canvas_rect(&ui->canvas, hex_rect_inset(hex_take_left(bar, DIVIDER), 3, 7), 0, HEX_TRACK_INK);
}

static void offer(hex_hands *hands, hex_rect *bar, hex_action action, hex_icon icon, hex_mood mood, const char *tip) {
    const hex_rect rect = hex_take_left(bar, HEX_BUTTON);
    const char name[] = {(char)('A' + action), '\0'};
    hex_ui_tip(&hands->ui, rect, tip);
    if (hex_ui_button(&hands->ui, name, rect, icon, mood)) hex_act(hands, action);
}

static hex_mood chosen_if(bool chosen) { return chosen ? HEX_CHOSEN : HEX_PLAIN; }
static hex_mood enabled_if(bool enabled) { return enabled ? HEX_PLAIN : HEX_DISABLED; }

static void show_time(hex_hands *hands, hex_rect *line) {
    hex_ui *ui = &hands->ui;
    const hex_desk *desk = &hands->desk;
    const hex_mood live = enabled_if(desk->state);
    const bool paused = hex_desk_is_paused(desk);
    hex_rect bar = begin_bar(ui, "time", hex_take_left(line, 7 * HEX_BUTTON + RATE_WIDTH + 2 * DIVIDER + 2 * PAD));
    offer(hands, &bar, HEX_PAUSE, paused ? HEX_PLAY_ICON : HEX_PAUSE_ICON, paused ? HEX_CHOSEN : live,
          paused ? "Resume (Space)" : "Pause (Space)");
    offer(hands, &bar, HEX_STEP, HEX_STEP_ICON, live, "One tick (.)");
    divide(ui, &bar);
    offer(hands, &bar, HEX_SLOW_DOWN, HEX_MINUS_ICON, live, "Slower (-)");
    const hex_rect rate = hex_take_left(&bar, RATE_WIDTH);
    hex_ui_tip(ui, rate, "Ticks a second, at most");
    if (desk->state)
        hex_text_format(&ui->canvas, hex_rect_inset(rate, -6, 0), (hex_pen){HEX_TEXT_INK, HEX_BODY_TYPE, HEX_CENTRED},
                        "%.4g/s", hex_desk_rate(desk));
    offer(hands, &bar, HEX_SPEED_UP, HEX_PLUS_ICON, live, "Faster (+)");
    divide(ui, &bar);
    offer(hands, &bar, HEX_UNDO, HEX_UNDO_ICON, enabled_if(hex_number_of(desk->state, "undo") > 0), "Undo (Ctrl+Z)");
    offer(hands, &bar, HEX_REDO, HEX_REDO_ICON, enabled_if(hex_number_of(desk->state, "redo") > 0), "Redo (Ctrl+Y)");
    offer(hands, &bar, HEX_RESET, HEX_RESET_ICON, live, "Reset the world (Ctrl+R)");
}

static void show_switches(hex_hands *hands, hex_rect *line) {
    const bool recording = hands->recorder->folder;
    const float least = 6 * HEX_BUTTON + 2 * PAD;
    const bool is_roomy = line->width >= least + DIVIDER + HEX_GAP;
    hex_rect bar = begin_bar(&hands->ui, "switches", hex_take_right(line, least + (is_roomy ? DIVIDER : 0)));
    offer(hands, &bar, HEX_SHOW_WORLD, HEX_FLAG_ICON, chosen_if(hands->drawer == HEX_WORLD_DRAWER),
          "The world's file and checkpoints (K)");
    offer(hands, &bar, HEX_SHOW_RULES, HEX_RULES_ICON, chosen_if(hands->drawer == HEX_RULES_DRAWER), "Rules (R)");
    offer(hands, &bar, HEX_SHOW_VIEWS, HEX_VIEW_ICON, chosen_if(hands->drawer == HEX_VIEW_DRAWER),
          "View modes and the cutting plane (V)");
    if (is_roomy) divide(&hands->ui, &bar);
    offer(hands, &bar, HEX_SHOOT, HEX_CAMERA_ICON, HEX_PLAIN, "Screenshot (P)");
    offer(hands, &bar, HEX_RECORD, HEX_RECORD_ICON, chosen_if(recording),
          recording ? "Stop recording (F9)" : "Record numbered PNGs (F9)");
    offer(hands, &bar, HEX_SHOW_HELP, HEX_HELP_ICON, chosen_if(hands->help), "Help (H)");
}

/* Between the two bars if there is room, and else under them. It lets the pointer through. */
static void show_rates(hex_hands *hands, hex_rect line, hex_rect *room) {
    const hex_desk *desk = &hands->desk;
    const hex_rates *rates = &hands->rates;
    hex_canvas *canvas = &hands->ui.canvas;
    if (!desk->state) return;
    char pace[32] = "running", frames[32] = "", recorded[48] = "", text[160];
    if (rates->ticks_a_second > 0) snprintf(pace, sizeof pace, "%.0f ticks/s", rates->ticks_a_second);
    if (rates->frames_a_second > 0) snprintf(frames, sizeof frames, "  ·  %.0f fps", rates->frames_a_second);
    if (hands->recorder->folder) snprintf(recorded, sizeof recorded, "  ·  %d saved", hands->recorder->frames);
    const char *doing = hex_desk_is_paused(desk) ? "paused" : !hex_desk_is_ticking(desk) ? "at rest" : pace;
    snprintf(text, sizeof text, "tick %" PRIu64 "  ·  %s%s%s", desk->tick, doing, frames, recorded);

    hex_rect pill = hex_rect_inset(line, HEX_GAP, 6);
    if (pill.width < 320) {
        pill = hex_take_top(room, 20);
        pill.y -= 4;
    }
    pill.width = fminf(pill.width, 8 * ceilf(hex_text_width(canvas, HEX_SMALL_TYPE, text) / 8) + 20);
    hex_canvas_rect(canvas, pill, 12, 0x151a23b8);
    hex_text_line(canvas, (hex_rect){pill.x + 11, pill.y, pill.width - 11, pill.height},
                  (hex_pen){HEX_TEXT_INK, HEX_SMALL_TYPE, HEX_TO_LEFT}, text);
}

void hex_show_top_bars(hex_hands *hands, hex_rect *room) {
    hex_rect line = hex_take_top(room, BAR_HEIGHT);
    hex_take_top(room, HEX_GAP);
    show_time(hands, &line);
    show_switches(hands, &line);
    show_rates(hands, line, room);
}

void hex_show_toolbar(hex_hands *hands, hex_rect *room) {
    static const char *const tips[HEX_TOOLS] = {
        "Look around (1)", "Pick a cell to see its fields (2)", "Paint (3)",     "Dig (4)", "Heat (5)", "Cool (6)",
        "Impurity (7)",    "Sample a cell to paint with (8)",   "Pour glaze (9)"};
    hex_ui *ui = &hands->ui;
    hex_brush *brush = &hands->brush;
    const hex_rect line = hex_take_bottom(room, TOOL + 2 * PAD);
    const float width = HEX_TOOLS * TOOL + DIVIDER + SLIDER_WIDTH + 2 * PAD;
    hex_rect bar = begin_bar(ui, "tools", hex_rect_inset(line, roundf((line.width - width) / 2), 0));
    hex_take_bottom(room, HEX_GAP);
    for (hex_tool tool = 0; tool < HEX_TOOLS; tool++) {
        const hex_rect rect = hex_take_left(&bar, TOOL);
        hex_ui_tip(ui, rect, tips[tool]);
        if (hex_ui_button(ui, tips[tool], rect, (hex_icon)(HEX_LOOK_ICON + tool), chosen_if(brush->tool == tool)))
            hex_take_tool(hands, tool);
    }
    divide(ui, &bar);
    hex_ui_tip(ui, bar, "The brush's width in cells ([ and ])");
    ui->canvas.opacity = hex_brush_has_size(brush) ? 1 : 0.4F;
    const hex_rect label = hex_take_right(&bar, 28);
    hex_ui_whole_slider(ui, "size", hex_rect_inset(bar, 2, 0), 0, HEX_MAX_BRUSH, &brush->radius);
    hex_text_format(&ui->canvas, label, (hex_pen){HEX_TEXT_INK, HEX_BODY_TYPE, HEX_CENTRED}, "%d",
                    2 * brush->radius + 1);
    ui->canvas.opacity = 1;
}
