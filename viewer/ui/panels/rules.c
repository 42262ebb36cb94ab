/* The panel of rules: a row for each, which unfolds to its help, its cost and its parameters. */
#include "ui/panels/panels.h"

static void show_cost(hex_widgets *widgets, hex_rect *row, const json_t *rule) {
    const float share = glm_clamp_zo((float)hex_member_number(rule, "share"));
    const hex_rect label = hex_take_right(row, 34),
                   track = hex_rect_inset(hex_take_right(row, 36), 2, row->height / 2 - 2);
    hex_widget_tip(widgets, (hex_rect){track.x, label.y, 68, label.height},
                   "Its share of the time that all rules take");
    hex_canvas_rect(&widgets->canvas, track, 2, HEX_HOVER_COLOR);
    hex_canvas_rect(&widgets->canvas, (hex_rect){track.x, track.y, track.width * share, track.height}, 2, 0x7cc4ffff);
    hex_text_format(&widgets->canvas, label, (hex_text_style){HEX_DIM_COLOR, HEX_SMALL_FONT, HEX_TO_RIGHT}, "%.0f%%",
                    100 * share);
}

static void list_head(hex_ui *ui, hex_rect *rows, const char *name, const json_t *rule) {
    hex_widgets *widgets = &ui->widgets;
    hex_rect row = hex_take_top(rows, 26);
    char *key = hex_format("rule.%s.enabled", name);
    const bool on = json_is_true(hex_daemon_model_value(&ui->daemon, key, json_object_get(rule, "enabled")));
    if (hex_widget_switch(widgets, key, hex_take_right(&row, 38), on))
        hex_daemon_model_set(&ui->daemon, key, json_boolean(!on));
    free(key);
    if (hex_widget_area(widgets, name, row, HEX_PLAIN)) hex_toggle_fold(ui, name);
    hex_take_right(&row, 4);
    if (on) show_cost(widgets, &row, rule);
    hex_canvas_icon(&widgets->canvas, hex_take_left(&row, 20),
                    hex_is_unfolded(ui, name) ? HEX_UNFOLDED_ICON : HEX_FOLDED_ICON, 14, HEX_DIM_COLOR);
    const hex_rgba color = hex_member_text(rule, "error")[0] ? HEX_ERROR_COLOR : on ? HEX_TEXT_COLOR : HEX_DIM_COLOR;
    if (hex_text_width(&widgets->canvas, HEX_BODY_FONT, name) > row.width) hex_widget_tip(widgets, row, name);
    hex_text_line(&widgets->canvas, row, (hex_text_style){.color = color}, name);
}

static void abridge(char text[16], double count) {
    const int thousands = count >= 1e9 ? 3 : count >= 1e6 ? 2 : count >= 1e4 ? 1 : 0;
    static const char *const units[] = {"", "k", "M", "G"};
    snprintf(text, 16, "%.*f%s", thousands > 1, count / pow(1000, thousands), units[thousands]);
}

static void list_details(hex_ui *ui, hex_rect *rows, const char *name, const json_t *rule) {
    const double seconds = hex_member_number(rule, "seconds");
    char calls[16], writes[16], cost[96];
    abridge(calls, hex_member_number(rule, "calls"));
    abridge(writes, hex_member_number(rule, "writes"));
    snprintf(cost, sizeof cost, "%s calls, %s writes, %.*f %s", calls, writes, seconds >= 1,
             seconds < 1 ? 1000 * seconds : seconds, seconds < 1 ? "ms" : "s");
    hex_list_text(&ui->widgets, rows, HEX_DIM_COLOR, hex_member_text(rule, "help"));
    hex_list_text(&ui->widgets, rows, 0x7cc4ffff, cost);
    const json_t *parameters = json_object_get(rule, "parameters");
    for (size_t i = 0; i < json_array_size(parameters); i++)
        hex_list_parameter(ui, rows, name, json_array_get(parameters, i));
    hex_take_top(rows, 8);
}

void hex_list_rules(hex_ui *ui, hex_rect *rows) {
    hex_widgets *widgets = &ui->widgets;
    hex_daemon_model *daemon = &ui->daemon;
    json_t *rules = json_object_get(daemon->state, "rules"), *rule = NULL;
    const char *name = NULL;
    if (!json_object_size(rules))
        hex_list_text(widgets, rows, HEX_DIM_COLOR, daemon->state ? "There are no rules." : "Waiting for a daemon.");
    json_object_foreach (rules, name, rule) {
        list_head(ui, rows, name, rule);
        hex_rect inner = {rows->x + 14, rows->y, rows->width - 14, 0};
        hex_list_text(widgets, &inner, HEX_ERROR_COLOR, hex_member_text(rule, "error"));
        if (hex_is_unfolded(ui, name)) list_details(ui, &inner, name, rule);
        rows->y = inner.y;
    }
    if (json_object_size(json_object_get(daemon->state, "tweaks"))) {
        hex_take_top(rows, 6);
        if (hex_widget_choice(widgets, "unset all", hex_take_top(rows, HEX_ROW), "Back to the file's values", false))
            hex_daemon_model_call(daemon, NULL, "unset", NULL);
        hex_list_write_back(ui, rows);
    }
    hex_list_untrusted(ui, rows);
    if (daemon->log.count) hex_list_heading(widgets, rows, "Log");
    for (size_t i = daemon->log.count; i-- > 0;) hex_list_text(widgets, rows, HEX_DIM_COLOR, daemon->log.items[i].text);
}
