/* The card of the chosen agent: what it sees, and how it is. */
#include "ui/panels/panels.h"

enum { MARGIN = 6, HEAD = 28, LINE = 17, FOOT = HEX_ROW + 4, WIDTH = HEX_SIGHT_WIDTH + 2 * MARGIN };
enum { LEAST_HEIGHT = HEAD + 3 * LINE + FOOT + 2 * MARGIN };

static hex_rect take_line(hex_canvas *canvas, hex_rect *rows, const char *label) {
    hex_rect line = hex_rect_inset(hex_take_top(rows, LINE), 2, 0);
    hex_text_line(canvas, hex_take_left(&line, 50), (hex_pen){HEX_DIM_INK, HEX_SMALL_TYPE, HEX_TO_LEFT}, label);
    return line;
}

static void list_gauge(hex_canvas *canvas, hex_rect *rows, const char *label, int value, hex_ink ink) {
    hex_rect line = take_line(canvas, rows, label);
    hex_text_format(canvas, hex_take_right(&line, 28), (hex_pen){HEX_TEXT_INK, HEX_SMALL_TYPE, HEX_TO_RIGHT}, "%d",
                    value);
    hex_rect bar = hex_rect_inset(line, 0, 5.5F);
    hex_canvas_rect(canvas, bar, 3, HEX_TRACK_INK);
    bar.width *= (float)value / HEX_FULL_GAUGE;
    hex_canvas_rect(canvas, bar, 3, ink);
}

static void list_load(hex_ui *ui, hex_rect *rows, const hex_member *member) {
    hex_rect line = take_line(&ui->canvas, rows, "Load");
    const bool laden = member->carried.text[0];
    if (laden) hex_ui_hexagon(ui, hex_take_left(&line, 14), 13, member->carried_color << 8 | 255);
    hex_text_line(&ui->canvas, hex_rect_inset(line, laden ? 4 : 0, 0),
                  (hex_pen){laden ? HEX_TEXT_INK : HEX_DIM_INK, HEX_SMALL_TYPE, HEX_TO_LEFT},
                  laden ? member->carried.text : "none");
}

static void list_buttons(hex_hands *hands, hex_rect row) {
    static const struct {
        const char *label, *tip;
        hex_action action;
    } buttons[] = {{"Follow", "The camera follows the agent (G)", HEX_FOLLOW_AGENT},
                   {"Steer", "W A S D and more steer the agent; H lists them (Enter)", HEX_STEER_AGENT},
                   {"Next", "Choose another agent (N)", HEX_NEXT_AGENT}};
    const bool lit[] = {hands->pilot.following, hands->pilot.steering, false};
    const int count = hands->stage->crew.count > 1 ? 3 : 2;
    const float width = row.width / (float)count;
    for (int i = 0; i < count; i++) {
        const hex_rect place = hex_rect_inset(hex_take_left(&row, width), 1, 0);
        if (!lit[i]) hex_canvas_rect(&hands->ui.canvas, place, 6, HEX_HOVER_INK);
        hex_ui_tip(&hands->ui, place, buttons[i].tip);
        if (hex_ui_choice(&hands->ui, buttons[i].label, place, buttons[i].label, lit[i]))
            hex_act(hands, buttons[i].action);
    }
}

void hex_show_agent(hex_hands *hands, hex_rect *room) {
    const hex_pilot *pilot = &hands->pilot;
    const hex_member *member = hex_pilot_member(pilot, hands->stage);
    if (!member || room->width < WIDTH || room->height < LEAST_HEIGHT) return;
    hex_ui *ui = &hands->ui;
    const float height = fminf(HEX_SIGHT_HEIGHT, floorf(room->height - LEAST_HEIGHT));
    hex_rect column = hex_take_right(room, WIDTH), rows = hex_take_bottom(&column, LEAST_HEIGHT + height);
    hex_take_right(room, HEX_GAP);
    hex_ui_panel(ui, "agent", rows, HEX_PANEL_INK);
    rows = hex_rect_inset(rows, MARGIN, 0);

    hex_rect head = hex_rect_inset(hex_take_top(&rows, HEAD), 2, 0);
    if (!member->health || member->blocked)
        hex_text_line(&ui->canvas, hex_take_right(&head, 56),
                      (hex_pen){member->health ? HEX_DIM_INK : HEX_ERROR_INK, HEX_SMALL_TYPE, HEX_TO_RIGHT},
                      member->health ? "blocked" : "dead");
    hex_text_line(&ui->canvas, head, (hex_pen){HEX_TEXT_INK, HEX_BOLD_TYPE, HEX_TO_LEFT}, member->name.text);
    const hex_rect sight = hex_take_top(&rows, height);
    if (pilot->has_sight && height > 0)
        hex_canvas_picture(&ui->canvas, hex_rect_inset(sight, (HEX_SIGHT_HEIGHT - height) * 2 / 3, 0), pilot->sight,
                           HEX_SIGHT_WIDTH, HEX_SIGHT_HEIGHT);
    hex_take_top(&rows, MARGIN);
    list_gauge(&ui->canvas, &rows, "Health", member->health, 0xf0604eff);
    list_gauge(&ui->canvas, &rows, "Breath", member->breath, 0x58b4f0ff);
    list_load(ui, &rows, member);
    list_buttons(hands, hex_rect_inset(hex_take_top(&rows, FOOT + 2), 0, 3));
}
