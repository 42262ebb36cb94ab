/* What the panel at the left has for the select tool: the selection's size and buttons, and the stamps. */
#include "ui/panels/panels.h"

typedef struct region_button {
    hex_ui_action action;
    hex_icon icon;
    const char *tip;
} region_button;

static void list_buttons(hex_ui *ui, hex_rect *rows) {
    enum { COLUMNS = 4 };
    static const region_button buttons[] = {{HEX_COPY, HEX_COPY_ICON, "Copy (Ctrl+C)"},
                                            {HEX_CUT, HEX_CUT_ICON, "Cut (Ctrl+X)"},
                                            {HEX_PASTE, HEX_PASTE_ICON, "Paste (Ctrl+V)"},
                                            {HEX_MIRROR, HEX_MIRROR_ICON, "Mirror along x (Ctrl+M)"},
                                            {HEX_TURN_BACK, HEX_RESET_ICON, "Turn a sixth anticlockwise (Shift+T)"},
                                            {HEX_TURN, HEX_TURN_ICON, "Turn a sixth clockwise (T)"},
                                            {HEX_LIFT, HEX_UP_ICON, "Move up (Ctrl+Up)"},
                                            {HEX_SINK, HEX_DOWN_ICON, "Move down (Ctrl+Down)"}};
    const hex_select_tool *selection = &ui->selection;
    hex_rect row = {0};
    for (size_t i = 0; i < HEX_COUNT(buttons); i++) {
        const region_button *it = &buttons[i];
        if (i % COLUMNS == 0) row = hex_take_top(rows, HEX_BUTTON);
        const hex_rect rect = hex_take_left(&row, rows->width / COLUMNS);
        const bool is_live = selection->exists || it->action == HEX_PASTE ||
                             (selection->is_pasting && it->action != HEX_COPY && it->action != HEX_CUT);
        hex_widget_tip(&ui->widgets, rect, it->tip);
        if (hex_widget_button(&ui->widgets, it->tip, rect, it->icon, is_live ? HEX_PLAIN : HEX_DISABLED))
            hex_ui_act(ui, it->action);
    }
}

/* Deleting cannot be undone, so it takes a second click before the pointer leaves the row. */
static void list_stamp(hex_ui *ui, hex_rect *rows, const char *name) {
    hex_widgets *widgets = &ui->widgets;
    hex_rect row = hex_take_top(rows, HEX_ROW);
    char *deleting = hex_format("Delete the stamp %s", name), *pasting = hex_format("Paste %s", name);
    const uint64_t id = hex_name_hash(deleting) | 1;
    const bool is_pointed_at = hex_widget_hovers(widgets, row);
    if (ui->confirming == id && !is_pointed_at) ui->confirming = 0;
    const bool confirming = ui->confirming == id;
    const bool chosen = ui->selection.is_pasting && strcmp(ui->selection.stamp, name) == 0;
    if (chosen) hex_canvas_rect(&widgets->canvas, row, 6, 0xffc04d30);
    const hex_rect cross = hex_rect_inset(hex_take_right(&row, confirming ? 58 : 22), 1, 2);
    hex_widget_tip(widgets, cross, deleting);
    if (confirming ? hex_widget_choice(widgets, deleting, cross, "Delete", true)
                   : is_pointed_at && hex_widget_button(widgets, deleting, cross, HEX_CLOSE_ICON, HEX_PLAIN)) {
        if (confirming) hex_daemon_model_call(&ui->daemon, NULL, "delete_stamp", json_pack("{s:s}", "name", name));
        if (confirming) hex_daemon_model_call(&ui->daemon, "stamps", "stamps", NULL);
        ui->confirming = confirming ? 0 : id;
    }
    hex_widget_tip(widgets, row, pasting);
    if (hex_widget_area(widgets, pasting, row, HEX_PLAIN)) hex_selection_begin_paste(&ui->selection, &ui->daemon, name);
    hex_text_line(&widgets->canvas, hex_rect_inset(row, 6, 0),
                  (hex_text_style){.color = chosen ? HEX_ACCENT_COLOR : HEX_TEXT_COLOR}, name);
    free(deleting);
    free(pasting);
}

void hex_list_selection(hex_ui *ui, hex_rect *rows) {
    hex_widgets *widgets = &ui->widgets;
    hex_select_tool *selection = &ui->selection;
    char size[48] = "Drag to select";
    if (selection->exists) hex_figure_describe(&selection->box, size, sizeof size);
    hex_text_line(&widgets->canvas, hex_rect_inset(hex_take_top(rows, 20), 6, 0),
                  (hex_text_style){.color = HEX_DIM_COLOR}, size);
    list_buttons(ui, rows);
    hex_list_heading(widgets, rows, "Stamps");
    const hex_rect field = hex_rect_inset(hex_take_top(rows, 28), 2, 2);
    const bool is_typing = ui->typing == HEX_STAMP_TYPING;
    if (!is_typing) hex_widget_tip(widgets, field, "Keep the selection for any world: type a name, and press Enter");
    widgets->canvas.opacity = selection->exists ? 1 : 0.5F;
    if (hex_widget_field(widgets, "stamp", field, is_typing ? ui->typed : NULL, "Keep as…") && selection->exists)
        hex_set_typing(ui, HEX_STAMP_TYPING);
    widgets->canvas.opacity = 1;
    for (size_t i = 0; i < json_array_size(selection->stamps); i++)
        list_stamp(ui, rows, hex_member_text(json_array_get(selection->stamps, i), "name"));
    if (!selection->exists || selection->is_placed) return;
    hex_figure *box = &selection->box;
    hex_list_heading(widgets, rows, "Layers");
    if (hex_list_number(widgets, rows, "Top", 0, selection->world.y - 1, &box->high.y))
        box->low.y = HEX_MIN(box->low.y, box->high.y);
    if (hex_list_number(widgets, rows, "Bottom", 0, selection->world.y - 1, &box->low.y))
        box->high.y = HEX_MAX(box->low.y, box->high.y);
}
