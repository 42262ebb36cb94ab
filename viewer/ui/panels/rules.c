/* The panel of rules: a row for each, which unfolds to its help, its cost and its parameters. */
#include "ui/panels/panels.h"

static void show_cost(hex_ui *ui, hex_rect *row, const json_t *rule) {
    const float share = glm_clamp_zo((float)hex_number_of(rule, "share"));
    const hex_rect label = hex_take_right(row, 34),
                   track = hex_rect_inset(hex_take_right(row, 36), 2, row->height / 2 - 2);
    hex_ui_tip(ui, (hex_rect){track.x, label.y, 68, label.height}, "Its share of the time that all rules take");
    hex_canvas_rect(&ui->canvas, track, 2, HEX_HOVER_INK);
    hex_canvas_rect(&ui->canvas, (hex_rect){track.x, track.y, track.width * share, track.height}, 2, 0x7cc4ffff);
    hex_text_format(&ui->canvas, label, (hex_pen){HEX_DIM_INK, HEX_SMALL_TYPE, HEX_TO_RIGHT}, "%.0f%%", 100 * share);
}

static void list_head(hex_hands *hands, hex_rect *rows, const char *name, const json_t *rule) {
    hex_ui *ui = &hands->ui;
    hex_rect row = hex_take_top(rows, 26);
    char *key = hex_format("rule.%s.enabled", name);
    const bool on = json_is_true(hex_desk_value(&hands->desk, key, json_object_get(rule, "enabled")));
    if (hex_ui_switch(ui, key, hex_take_right(&row, 38), on)) hex_desk_set(&hands->desk, key, json_boolean(!on));
    free(key);
    if (hex_ui_area(ui, name, row, HEX_PLAIN)) hex_toggle_fold(hands, name);
    hex_take_right(&row, 4);
    if (on) show_cost(ui, &row, rule);
    hex_canvas_icon(&ui->canvas, hex_take_left(&row, 20),
                    hex_is_unfolded(hands, name) ? HEX_UNFOLDED_ICON : HEX_FOLDED_ICON, 14, HEX_DIM_INK);
    const hex_ink ink = hex_text_of(rule, "error")[0] ? HEX_ERROR_INK : on ? HEX_TEXT_INK : HEX_DIM_INK;
    if (hex_text_width(&ui->canvas, HEX_BODY_TYPE, name) > row.width) hex_ui_tip(ui, row, name);
    hex_text_line(&ui->canvas, row, (hex_pen){.ink = ink}, name);
}

static void abridge(char text[16], double count) {
    const int thousands = count >= 1e9 ? 3 : count >= 1e6 ? 2 : count >= 1e4 ? 1 : 0;
    static const char *const units[] = {"", "k", "M", "G"};
    snprintf(text, 16, "%.*f%s", thousands > 1, count / pow(1000, thousands), units[thousands]);
}

static void list_details(hex_hands *hands, hex_rect *rows, const char *name, const json_t *rule) {
    const double seconds = hex_number_of(rule, "seconds");
    char calls[16], writes[16], cost[96];
    abridge(calls, hex_number_of(rule, "calls"));
    abridge(writes, hex_number_of(rule, "writes"));
    snprintf(cost, sizeof cost, "%s calls, %s writes, %.*f %s", calls, writes, seconds >= 1,
             seconds < 1 ? 1000 * seconds : seconds, seconds < 1 ? "ms" : "s");
    hex_list_text(&hands->ui, rows, HEX_DIM_INK, hex_text_of(rule, "help"));
    hex_list_text(&hands->ui, rows, 0x7cc4ffff, cost);
    const json_t *parameters = json_object_get(rule, "parameters");
    for (size_t i = 0; i < json_array_size(parameters); i++)
        hex_list_parameter(hands, rows, name, json_array_get(parameters, i));
    hex_take_top(rows, 8);
}

void hex_list_rules(hex_hands *hands, hex_rect *rows) {
    hex_ui *ui = &hands->ui;
    hex_desk *desk = &hands->desk;
    json_t *rules = json_object_get(desk->state, "rules"), *rule = NULL;
    const char *name = NULL;
    if (!json_object_size(rules))
        hex_list_text(ui, rows, HEX_DIM_INK, desk->state ? "There are no rules." : "Waiting for a daemon.");
    json_object_foreach (rules, name, rule) {
        list_head(hands, rows, name, rule);
        hex_rect inner = {rows->x + 14, rows->y, rows->width - 14, 0};
        hex_list_text(ui, &inner, HEX_ERROR_INK, hex_text_of(rule, "error"));
        if (hex_is_unfolded(hands, name)) list_details(hands, &inner, name, rule);
        rows->y = inner.y;
    }
    if (json_object_size(json_object_get(desk->state, "tweaks"))) {
        hex_take_top(rows, 6);
        if (hex_ui_choice(ui, "unset all", hex_take_top(rows, HEX_ROW), "Back to the file's values", false))
            hex_desk_call(desk, NULL, "unset", NULL);
    }
    if (desk->log.count) hex_list_heading(ui, rows, "Log");
    for (size_t i = desk->log.count; i-- > 0;) hex_list_text(ui, rows, HEX_DIM_INK, desk->log.items[i].text);
}
