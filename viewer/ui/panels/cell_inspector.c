/* The card of the picked cell's fields. */
#include "ui/panels/panels.h"

enum { WIDTH = 176, LINE = 19 };

static void list_field(hex_canvas *canvas, hex_rect *rows, const char *name, const json_t *value) {
    static const char *const directions[] = {"still", "+x", "+x +z", "-x +z", "-x", "-x -z", "+x -z", "up", "down"};
    hex_rect row = hex_rect_inset(hex_take_top(rows, LINE), 6, 0);
    const hex_pen pen = {HEX_TEXT_INK, HEX_BODY_TYPE, HEX_TO_RIGHT};
    const json_int_t number = json_integer_value(value);
    hex_text_line(canvas, hex_take_left(&row, 62), (hex_pen){.ink = HEX_DIM_INK}, name);
    if (json_is_string(value))
        hex_text_line(canvas, row, pen, json_string_value(value));
    else if (!json_is_number(value))
        hex_text_line(canvas, row, pen, "none");
    else if (strcmp(name, "direction") == 0 && number >= 0 && number <= HEX_TO_DOWN)
        hex_text_line(canvas, row, pen, directions[number]);
    else
        hex_text_format(canvas, row, pen, "%g", json_number_value(value));
}

void hex_show_cell(hex_hands *hands, hex_rect *room) {
    hex_desk *desk = &hands->desk;
    if (!desk->has_pick || !desk->cell || room->width < WIDTH / 2.0F) return;
    char title[48];
    snprintf(title, sizeof title, "Cell %d %d %d", desk->pick.x, desk->pick.y, desk->pick.z);
    bool closed = false;
    const hex_rect most = {room->x, room->y, fminf(WIDTH, room->width), room->height};
    hex_card card = hex_begin_card(&hands->ui, title, most, &hands->cell_scroll, &closed);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (desk->cell, name, value) list_field(&hands->ui.canvas, &card.rows, name, value);
    hex_take_top(&card.rows, 2);
    hex_end_card(&hands->ui, &card);
    if (room->height - card.frame.height > 160)
        hex_take_top(room, card.frame.height + HEX_GAP);
    else
        hex_take_left(room, card.frame.width + HEX_GAP);
    desk->has_pick = !closed;
}
