/* The card of the chosen agent: what it sees, and how it is. */
#include "ui/panels/panels.h"

enum { MARGIN = 6, HEAD = 28, LINE = 17, FOOT = HEX_ROW + 4, WIDTH = HEX_SIGHT_WIDTH + 2 * MARGIN };
enum { LEAST_HEIGHT = HEAD + 3 * LINE + FOOT + 2 * MARGIN };

static hex_rect take_line(hex_canvas *canvas, hex_rect *rows, const char *label) {
    hex_rect line = hex_rect_inset(hex_take_top(rows, LINE), 2, 0);
    hex_text_line(canvas, hex_take_left(&line, 50), (hex_text_style){HEX_DIM_COLOR, HEX_SMALL_FONT, HEX_TO_LEFT},
                  label);
    return line;
}

static void list_gauge(hex_canvas *canvas, hex_rect *rows, const char *label, int value, hex_rgba color) {
    hex_rect line = take_line(canvas, rows, label);
    hex_text_format(canvas, hex_take_right(&line, 28), (hex_text_style){HEX_TEXT_COLOR, HEX_SMALL_FONT, HEX_TO_RIGHT},
                    "%d", value);
    hex_rect bar = hex_rect_inset(line, 0, 5.5F);
    hex_canvas_rect(canvas, bar, 3, HEX_TRACK_COLOR);
    bar.width *= (float)value / HEX_FULL_GAUGE;
    hex_canvas_rect(canvas, bar, 3, color);
}

static void list_load(hex_widgets *widgets, hex_rect *rows, const hex_agent_info *agent) {
    hex_rect line = take_line(&widgets->canvas, rows, "Load");
    const bool laden = agent->carried.text[0];
    if (laden) hex_widget_hexagon(widgets, hex_take_left(&line, 14), 13, agent->carried_color << 8 | 255);
    hex_text_line(&widgets->canvas, hex_rect_inset(line, laden ? 4 : 0, 0),
                  (hex_text_style){laden ? HEX_TEXT_COLOR : HEX_DIM_COLOR, HEX_SMALL_FONT, HEX_TO_LEFT},
                  laden ? agent->carried.text : "none");
}

static void list_buttons(hex_ui *ui, hex_rect row) {
    static const struct {
        const char *label, *tip;
        hex_ui_action action;
    } buttons[] = {{"Follow", "The camera follows the agent (G)", HEX_FOLLOW_AGENT},
                   {"Steer", "W A S D and more steer the agent; H lists them (Enter)", HEX_STEER_AGENT},
                   {"Next", "Choose another agent (N)", HEX_NEXT_AGENT}};
    const bool lit[] = {ui->control.following, ui->control.steering, false};
    const int count = ui->view->agents.count > 1 ? 3 : 2;
    const float width = row.width / (float)count;
    for (int i = 0; i < count; i++) {
        const hex_rect place = hex_rect_inset(hex_take_left(&row, width), 1, 0);
        if (!lit[i]) hex_canvas_rect(&ui->widgets.canvas, place, 6, HEX_HOVER_COLOR);
        hex_widget_tip(&ui->widgets, place, buttons[i].tip);
        if (hex_widget_choice(&ui->widgets, buttons[i].label, place, buttons[i].label, lit[i]))
            hex_ui_act(ui, buttons[i].action);
    }
}

void hex_show_agent(hex_ui *ui, hex_rect *room) {
    const hex_agent_control *control = &ui->control;
    const hex_agent_info *agent = hex_agent_control_chosen(control, ui->view);
    if (!agent || room->width < WIDTH || room->height < LEAST_HEIGHT) return;
    hex_widgets *widgets = &ui->widgets;
    const float height = fminf(HEX_SIGHT_HEIGHT, floorf(room->height - LEAST_HEIGHT));
    hex_rect column = hex_take_right(room, WIDTH), rows = hex_take_bottom(&column, LEAST_HEIGHT + height);
    hex_take_right(room, HEX_GAP);
    hex_widget_panel(widgets, "agent", rows, HEX_PANEL_COLOR);
    rows = hex_rect_inset(rows, MARGIN, 0);

    hex_rect head = hex_rect_inset(hex_take_top(&rows, HEAD), 2, 0);
    if (!agent->health || agent->blocked)
        hex_text_line(&widgets->canvas, hex_take_right(&head, 56),
                      (hex_text_style){agent->health ? HEX_DIM_COLOR : HEX_ERROR_COLOR, HEX_SMALL_FONT, HEX_TO_RIGHT},
                      agent->health ? "blocked" : "dead");
    hex_text_line(&widgets->canvas, head, (hex_text_style){HEX_TEXT_COLOR, HEX_BOLD_FONT, HEX_TO_LEFT},
                  agent->name.text);
    const hex_rect sight = hex_take_top(&rows, height);
    if (control->has_sight && height > 0)
        hex_canvas_picture(&widgets->canvas, hex_rect_inset(sight, (HEX_SIGHT_HEIGHT - height) * 2 / 3, 0),
                           control->sight, HEX_SIGHT_WIDTH, HEX_SIGHT_HEIGHT);
    hex_take_top(&rows, MARGIN);
    list_gauge(&widgets->canvas, &rows, "Health", agent->health, 0xf0604eff);
    list_gauge(&widgets->canvas, &rows, "Breath", agent->breath, 0x58b4f0ff);
    list_load(widgets, &rows, agent);
    list_buttons(ui, hex_rect_inset(hex_take_top(&rows, FOOT + 2), 0, 3));
}
