/* The bars of buttons: time and history at the top left, panels at the top right, and tools at the bottom. */
#include <inttypes.h>

#include "ui/panels/panels.h"

enum { PAD = 3, BAR_HEIGHT = HEX_BUTTON + 2 * PAD, DIVIDER = 7, RATE_WIDTH = 42, TOOL = 34, SLIDER_WIDTH = 92 };

static hex_rect begin_bar(hex_widgets *widgets, const char *name, hex_rect rect) {
    hex_widget_panel(widgets, name, rect, HEX_PANEL_COLOR);
    return hex_rect_inset(rect, PAD, PAD);
}

static void divide(hex_widgets *widgets, hex_rect *bar) {
    hex_canvas_rect(&widgets->canvas, hex_rect_inset(hex_take_left(bar, DIVIDER), 3, 7), 0, HEX_TRACK_COLOR);
}

static void offer(hex_ui *ui, hex_rect *bar, hex_ui_action action, hex_icon icon, hex_button_state state,
                  const char *tip) {
    const hex_rect rect = hex_take_left(bar, HEX_BUTTON);
    const char name[] = {(char)('A' + action), '\0'};
    hex_widget_tip(&ui->widgets, rect, tip);
    if (hex_widget_button(&ui->widgets, name, rect, icon, state)) hex_ui_act(ui, action);
}

static hex_button_state chosen_if(bool chosen) { return chosen ? HEX_CHOSEN : HEX_PLAIN; }
static hex_button_state enabled_if(bool enabled) { return enabled ? HEX_PLAIN : HEX_DISABLED; }

static void show_time(hex_ui *ui, hex_rect *line) {
    hex_widgets *widgets = &ui->widgets;
    const hex_daemon_model *daemon = &ui->daemon;
    const hex_button_state live = enabled_if(daemon->state);
    const bool paused = hex_daemon_model_is_paused(daemon);
    hex_rect bar = begin_bar(widgets, "time", hex_take_left(line, 7 * HEX_BUTTON + RATE_WIDTH + 2 * DIVIDER + 2 * PAD));
    offer(ui, &bar, HEX_PAUSE, paused ? HEX_PLAY_ICON : HEX_PAUSE_ICON, paused ? HEX_CHOSEN : live,
          paused ? "Resume (Space)" : "Pause (Space)");
    offer(ui, &bar, HEX_STEP, HEX_STEP_ICON, live, "One tick (.)");
    divide(widgets, &bar);
    offer(ui, &bar, HEX_SLOW_DOWN, HEX_MINUS_ICON, live, "Slower (-)");
    const hex_rect rate = hex_take_left(&bar, RATE_WIDTH);
    hex_widget_tip(widgets, rate, "Ticks a second, at most");
    if (daemon->state)
        hex_text_format(&widgets->canvas, hex_rect_inset(rate, -6, 0),
                        (hex_text_style){HEX_TEXT_COLOR, HEX_BODY_FONT, HEX_CENTRED}, "%.4g/s",
                        hex_daemon_model_rate(daemon));
    offer(ui, &bar, HEX_SPEED_UP, HEX_PLUS_ICON, live, "Faster (+)");
    divide(widgets, &bar);
    offer(ui, &bar, HEX_UNDO, HEX_UNDO_ICON, enabled_if(hex_member_number(daemon->state, "undo") > 0), "Undo (Ctrl+Z)");
    offer(ui, &bar, HEX_REDO, HEX_REDO_ICON, enabled_if(hex_member_number(daemon->state, "redo") > 0), "Redo (Ctrl+Y)");
    offer(ui, &bar, HEX_RESET, HEX_RESET_ICON, live, "Reset the world (Ctrl+R)");
}

static void show_switches(hex_ui *ui, hex_rect *line) {
    const bool recording = ui->recorder->folder;
    const float least = 6 * HEX_BUTTON + 2 * PAD;
    const bool is_roomy = line->width >= least + DIVIDER + HEX_GAP;
    hex_rect bar = begin_bar(&ui->widgets, "switches", hex_take_right(line, least + (is_roomy ? DIVIDER : 0)));
    offer(ui, &bar, HEX_SHOW_WORLD, HEX_FLAG_ICON, chosen_if(ui->drawer == HEX_WORLD_DRAWER),
          "The world's file and checkpoints (K)");
    offer(ui, &bar, HEX_SHOW_RULES, HEX_RULES_ICON, chosen_if(ui->drawer == HEX_RULES_DRAWER), "Rules (R)");
    offer(ui, &bar, HEX_SHOW_VIEWS, HEX_VIEW_ICON, chosen_if(ui->drawer == HEX_VIEW_DRAWER),
          "View modes and the cutting plane (V)");
    if (is_roomy) divide(&ui->widgets, &bar);
    offer(ui, &bar, HEX_SHOOT, HEX_CAMERA_ICON, HEX_PLAIN, "Screenshot (P)");
    offer(ui, &bar, HEX_RECORD, HEX_RECORD_ICON, chosen_if(recording),
          recording ? "Stop recording (F9)" : "Record numbered PNGs (F9)");
    offer(ui, &bar, HEX_SHOW_HELP, HEX_HELP_ICON, chosen_if(ui->help), "Help (H)");
}

/* Between the two bars if there is room, and else under them. It lets the pointer through. */
static void show_rates(hex_ui *ui, hex_rect line, hex_rect *room) {
    const hex_daemon_model *daemon = &ui->daemon;
    const hex_rates *rates = &ui->rates;
    hex_canvas *canvas = &ui->widgets.canvas;
    if (!daemon->state) return;
    char pace[32] = "running", frames[32] = "", recorded[48] = "", clock[32] = "", text[160];
    if (rates->ticks_a_second > 0) snprintf(pace, sizeof pace, "%.0f ticks/s", rates->ticks_a_second);
    if (rates->frames_a_second > 0) snprintf(frames, sizeof frames, "  ·  %.0f fps", rates->frames_a_second);
    if (ui->recorder->folder) snprintf(recorded, sizeof recorded, "  ·  %d saved", ui->recorder->frames);
    const int minutes = (int)((12 + ui->view->since_noon) * 60) % (24 * 60);
    if (ui->view->update.has_day) snprintf(clock, sizeof clock, "  ·  %02d:%02d", minutes / 60, minutes % 60);
    const char *doing = hex_daemon_model_is_paused(daemon)     ? "paused"
                        : !hex_daemon_model_is_ticking(daemon) ? "at rest"
                                                               : pace;
    snprintf(text, sizeof text, "tick %" PRIu64 "%s  ·  %s%s%s", daemon->tick, clock, doing, frames, recorded);

    hex_rect pill = hex_rect_inset(line, HEX_GAP, 6);
    if (pill.width < 320) {
        pill = hex_take_top(room, 20);
        pill.y -= 4;
    }
    pill.width = fminf(pill.width, 8 * ceilf(hex_text_width(canvas, HEX_SMALL_FONT, text) / 8) + 20);
    hex_canvas_rect(canvas, pill, 12, 0x151a23b8);
    hex_text_line(canvas, (hex_rect){pill.x + 11, pill.y, pill.width - 11, pill.height},
                  (hex_text_style){HEX_TEXT_COLOR, HEX_SMALL_FONT, HEX_TO_LEFT}, text);
}

void hex_show_top_bars(hex_ui *ui, hex_rect *room) {
    hex_rect line = hex_take_top(room, BAR_HEIGHT);
    hex_take_top(room, HEX_GAP);
    show_time(ui, &line);
    show_switches(ui, &line);
    show_rates(ui, line, room);
}

void hex_show_toolbar(hex_ui *ui, hex_rect *room) {
    static const char *const tips[HEX_TOOLS] = {"Look around (1)", "Pick a cell to see its fields (2)",
                                                "Paint (3)",       "Dig (4)",
                                                "Heat (5)",        "Cool (6)",
                                                "Impurity (7)",    "Sample a cell to paint with (8)",
                                                "Pour glaze (9)",  "Select, copy and paste (0)"};
    hex_widgets *widgets = &ui->widgets;
    hex_brush *brush = &ui->brush;
    const hex_rect line = hex_take_bottom(room, TOOL + 2 * PAD);
    const float width = HEX_TOOLS * TOOL + DIVIDER + SLIDER_WIDTH + 2 * PAD + (line.width > 560 ? 40 : 0);
    hex_rect bar = begin_bar(widgets, "tools", hex_rect_inset(line, roundf((line.width - width) / 2), 0));
    hex_take_bottom(room, HEX_GAP);
    for (hex_tool tool = 0; tool < HEX_TOOLS; tool++) {
        const hex_rect rect = hex_take_left(&bar, TOOL);
        hex_widget_tip(widgets, rect, tips[tool]);
        if (hex_widget_button(widgets, tips[tool], rect, (hex_icon)(HEX_LOOK_ICON + tool),
                              chosen_if(brush->tool == tool)))
            hex_take_tool(ui, tool);
    }
    divide(widgets, &bar);
    const bool is_height = hex_brush_has_height(brush);
    hex_widget_tip(widgets, bar,
                   is_height ? "The height in cells ([ and ], or the wheel while you drag)"
                             : "The width in cells ([ and ])");
    widgets->canvas.opacity =
        is_height || hex_brush_has_size(brush) || hex_brush_form(brush) == HEX_LINE_FORM ? 1 : 0.4F;
    const hex_rect label = hex_take_right(&bar, 28);
    hex_widget_whole_slider(widgets, "size", hex_rect_inset(bar, 2, 0), is_height,
                            is_height ? HEX_MAX_HEIGHT : HEX_MAX_BRUSH, is_height ? &brush->height : &brush->radius);
    hex_text_format(&widgets->canvas, label, (hex_text_style){HEX_TEXT_COLOR, HEX_BODY_FONT, HEX_CENTRED}, "%d",
                    is_height ? brush->height : 2 * brush->radius + 1);
    widgets->canvas.opacity = 1;
}

static bool offer_choice(hex_ui *ui, hex_rect *bar, hex_icon icon, hex_button_state state, const char *tip) {
    const hex_rect rect = hex_take_left(bar, HEX_BUTTON);
    hex_widget_tip(&ui->widgets, rect, tip);
    return hex_widget_button(&ui->widgets, tip, rect, icon, state);
}

/* Over the tools, and as near to the middle as the panels at the sides allow. */
void hex_show_forms(hex_ui *ui, hex_rect *room) {
    static const char *const tips[HEX_FORMS] = {"Freehand",
                                                "Line (L; with Shift a pipe)",
                                                "Box (U; with Shift hollow)",
                                                "Hexagonal prism (Y; with Shift hollow)",
                                                "Ball (O; with Shift hollow)",
                                                "Flood fill (J)",
                                                "Replace all of a block (Shift+J)"};
    hex_brush *brush = &ui->brush;
    const float width = (HEX_FORMS + 3) * HEX_BUTTON + 2 * DIVIDER + 2 * PAD;
    if (!hex_tool_has_forms(brush->tool) || room->width < width) return;
    hex_rect frame = hex_take_bottom(room, BAR_HEIGHT);
    frame.x = glm_clamp(roundf((ui->widgets.canvas.width - width) / 2), room->x, room->x + room->width - width);
    frame.y += HEX_GAP / 2.0F;
    frame.width = width;
    hex_take_bottom(room, HEX_GAP / 2.0F);
    hex_rect bar = begin_bar(&ui->widgets, "forms", frame);
    for (hex_form form = 0; form < HEX_FORMS; form++)
        if (offer_choice(ui, &bar, (hex_icon)(HEX_FREEHAND_ICON + form), chosen_if(brush->form == form), tips[form]))
            hex_take_form(ui, form);
    divide(&ui->widgets, &bar);
    const bool is_shape = hex_is_dragged_out(brush->form),
               can_open = is_shape && brush->hollow && brush->form != HEX_BALL_FORM;
    brush->hollow ^=
        offer_choice(ui, &bar, HEX_HOLLOW_ICON, is_shape ? chosen_if(brush->hollow) : HEX_DISABLED, "Hollow");
    brush->open ^= offer_choice(ui, &bar, HEX_OPEN_ICON, can_open ? chosen_if(brush->open) : HEX_DISABLED,
                                "Leave a hollow shape's top open, or a pipe's ends");
    divide(&ui->widgets, &bar);
    offer(ui, &bar, HEX_DRAW_ON_PLANE, HEX_PLANE_ICON,
          chosen_if(brush->on_plane && ui->view->settings.cut.axis != HEX_NO_AXIS),
          "Draw on the cutting plane, in air too (I)");
}
