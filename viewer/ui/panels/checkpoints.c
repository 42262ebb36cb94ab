/* The panel of the kept world: its file, and its checkpoints with the field that names a new one. */
#include "base/text.h"
#include "ui/checkpoint_actions.h"
#include "ui/panels/panels.h"

enum { TALL_ROW = 28 };

static void list_file(hex_ui *ui, hex_rect *rows) {
    hex_widgets *widgets = &ui->widgets;
    const json_t *world = json_object_get(ui->daemon.state, "world");
    const char *file = hex_member_text(world, "file"), *error = hex_member_text(world, "error");
    if (!file[0]) {
        hex_list_text(widgets, rows, HEX_DIM_COLOR,
                      "It is kept in no file, so it ends with the daemon, as do its checkpoints.");
        return;
    }
    hex_list_text(widgets, rows, HEX_DIM_COLOR, file);
    hex_list_text(widgets, rows, HEX_ERROR_COLOR, error);
    hex_rect row = hex_take_top(rows, TALL_ROW);
    const hex_rect button = hex_rect_inset(hex_take_right(&row, 64), 2, 2);
    hex_widget_tip(widgets, button, "Save now (Ctrl+S). It also saves by itself.");
    if (hex_widget_choice(widgets, "save", button, "Save", false)) hex_ui_act(ui, HEX_SAVE);
    hex_text_format(&widgets->canvas, hex_rect_inset(row, 6, 0),
                    (hex_text_style){.color = error[0] ? HEX_ERROR_COLOR : HEX_TEXT_COLOR},
                    error[0] ? "Not being saved" : "Saved at tick %.0f", hex_member_number(world, "saved_tick"));
}

static void list_field(hex_ui *ui, hex_rect *rows) {
    hex_widgets *widgets = &ui->widgets;
    hex_rect row = hex_take_top(rows, TALL_ROW);
    const hex_rect button = hex_rect_inset(hex_take_right(&row, 64), 2, 2), field = hex_rect_inset(row, 2, 2);
    hex_widget_tip(widgets, button, "Keep this moment (F5)");
    if (hex_widget_choice(widgets, "add", button, "Add", false)) hex_make_checkpoint(ui);
    if (hex_widget_field(widgets, "name", field, ui->typing == HEX_CHECKPOINT_TYPING ? ui->typed : NULL,
                         "Name (optional)"))
        hex_set_typing(ui, HEX_CHECKPOINT_TYPING);
}

/* Forgetting cannot be undone, so it takes a second click before the pointer leaves the row. */
static void list_checkpoint(hex_ui *ui, hex_rect *rows, const json_t *checkpoint) {
    hex_widgets *widgets = &ui->widgets;
    hex_rect row = hex_take_top(rows, 26);
    const char *name = hex_member_text(checkpoint, "name");
    char *rewinding = hex_format("Rewind to %s", name), *forgetting = hex_format("Forget %s", name);
    const uint64_t id = hex_name_hash(name) | 1;
    if (ui->confirming == id && !hex_widget_hovers(widgets, row)) ui->confirming = 0;
    const bool confirming = ui->confirming == id;
    const hex_rect cross = hex_rect_inset(hex_take_right(&row, confirming ? 64 : 26), 2, 2);
    hex_widget_tip(widgets, cross, forgetting);
    if (confirming ? hex_widget_choice(widgets, forgetting, cross, "Forget", true)
                   : hex_widget_button(widgets, forgetting, cross, HEX_CLOSE_ICON, HEX_PLAIN)) {
        if (confirming) hex_call_on_checkpoint(ui, "forget", name);
        ui->confirming = confirming ? 0 : id;
    }
    hex_widget_tip(widgets, row, rewinding);
    if (hex_widget_area(widgets, rewinding, row, HEX_PLAIN)) hex_call_on_checkpoint(ui, "rewind", name);
    hex_canvas_icon(&widgets->canvas, hex_take_left(&row, 26), HEX_REWIND_ICON, 15, HEX_ACCENT_COLOR);
    char tick[40];
    snprintf(tick, sizeof tick, "tick %.0f", hex_member_number(checkpoint, "tick"));
    hex_text_line(&widgets->canvas, hex_take_right(&row, hex_text_width(&widgets->canvas, HEX_SMALL_FONT, tick) + 12),
                  (hex_text_style){HEX_DIM_COLOR, HEX_SMALL_FONT, HEX_CENTRED}, tick);
    hex_text_line(&widgets->canvas, row, (hex_text_style){.color = HEX_TEXT_COLOR}, name);
    free(rewinding);
    free(forgetting);
}

void hex_list_world(hex_ui *ui, hex_rect *rows) {
    hex_widgets *widgets = &ui->widgets;
    const json_t *all = hex_checkpoints_of(&ui->daemon);
    if (!ui->daemon.state) {
        hex_list_text(widgets, rows, HEX_DIM_COLOR, "Waiting for a daemon.");
        return;
    }
    list_file(ui, rows);
    hex_list_heading(widgets, rows, "Checkpoints");
    list_field(ui, rows);
    hex_take_top(rows, 4);
    size_t left = json_array_size(all);
    if (!left || hex_is_automatic_checkpoint(json_array_get(all, left - 1)))
        hex_list_text(widgets, rows, HEX_DIM_COLOR, "Keep a moment, change a rule, and rewind to watch it again.");
    for (; left && !hex_is_automatic_checkpoint(json_array_get(all, left - 1)); left--)
        list_checkpoint(ui, rows, json_array_get(all, left - 1));
    if (left) hex_list_heading(widgets, rows, "Kept automatically");
    for (; left; left--) list_checkpoint(ui, rows, json_array_get(all, left - 1));
}
