/* The card of the picked cell's fields. */
#include "ui/panels/panels.h"

#include "model/liquid_column.h"

enum { WIDTH = 176, LINE = 19 };

static const char *const directions[] = {"still", "+x", "+x +z", "-x +z", "-x", "-x -z", "+x -z", "up", "down"};
static const hex_text_style style = {HEX_TEXT_COLOR, HEX_BODY_FONT, HEX_TO_RIGHT};

/* Returns the room for its value. */
static hex_rect name_row(hex_canvas *canvas, hex_rect *rows, const char *name) {
    hex_rect row = hex_rect_inset(hex_take_top(rows, LINE), 6, 0);
    hex_text_line(canvas, hex_take_left(&row, 62), (hex_text_style){.color = HEX_DIM_COLOR}, name);
    return row;
}

static void list_field(hex_canvas *canvas, hex_rect *rows, const char *name, const json_t *value) {
    const hex_rect row = name_row(canvas, rows, name);
    const json_int_t number = json_integer_value(value);
    if (json_is_string(value))
        hex_text_line(canvas, row, style, json_string_value(value));
    else if (!json_is_number(value))
        hex_text_line(canvas, row, style, "none");
    else if (strcmp(name, "direction") == 0 && number >= 0 && number <= HEX_TO_DOWN)
        hex_text_line(canvas, row, style, directions[number]);
    else
        hex_text_format(canvas, row, style, "%g", json_number_value(value));
}

/* Its speed, and the side that is nearest to its heading. */
static void list_velocity(hex_canvas *canvas, hex_rect *rows, const char *name, float x, float y, float z) {
    const float level = hypotf(x, z), speed = hypotf(level, y);
    const long side = lroundf(atan2f(z, x) * HEX_SIDES / (2 * GLM_PIf)) + HEX_SIDES;
    const long direction = speed == 0   ? HEX_STILL
                           : y > level  ? HEX_TO_UP
                           : -y > level ? HEX_TO_DOWN
                                        : HEX_TO_SIDE + side % HEX_SIDES;
    hex_text_format(canvas, name_row(canvas, rows, name), style, "%.2f %s", (double)speed, directions[direction]);
}

static void list_wind(hex_canvas *canvas, hex_rect *rows, const json_t *wind) {
    float along[3];
    for (size_t i = 0; i < 3; i++) along[i] = (float)HEX_CLAMP(json_number_value(json_array_get(wind, i)), -999, 999);
    if (along[0] != 0 || along[1] != 0 || along[2] != 0)
        list_velocity(canvas, rows, "wind", along[0], along[1], along[2]);
}

/* For a cell of a column of liquid, or one under its true surface. */
static void list_column(hex_ui *ui, hex_rect *rows, hex_point at) {
    const hex_replica *replica = hex_streamer_borrow_replica(ui->view->streamer);
    hex_liquid_column column;
    const bool found = replica && hex_liquid_column_at(replica, at, &column) && column.block;
    hex_streamer_return_replica(ui->view->streamer);
    if (!found || (at.y >= column.top && at.y * HEX_FINE_STEPS >= column.surface)) return;
    hex_canvas *canvas = &ui->widgets.canvas;
    hex_text_format(canvas, name_row(canvas, rows, "surface"), style, "%.2f", (double)column.surface / HEX_FINE_STEPS);
    hex_text_format(canvas, name_row(canvas, rows, "depth"), style, "%.2f",
                    (double)hex_fine_depth(&column) / HEX_FINE_STEPS);
    list_velocity(canvas, rows, "current", column.current[0], 0, column.current[1]);
}

void hex_show_cell(hex_ui *ui, hex_rect *room) {
    hex_daemon_model *daemon = &ui->daemon;
    if (!daemon->has_pick || !daemon->cell || room->width < WIDTH / 2.0F) return;
    char title[48];
    snprintf(title, sizeof title, "Cell %d %d %d", daemon->pick.x, daemon->pick.y, daemon->pick.z);
    bool closed = false;
    const hex_rect most = {room->x, room->y, fminf(WIDTH, room->width), room->height};
    hex_card card = hex_begin_card(&ui->widgets, title, most, &ui->cell_scroll, &closed);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (daemon->cell, name, value)
        if (!json_is_array(value)) list_field(&ui->widgets.canvas, &card.rows, name, value);
    list_wind(&ui->widgets.canvas, &card.rows, json_object_get(daemon->cell, "wind"));
    list_column(ui, &card.rows, daemon->pick);
    hex_take_top(&card.rows, 2);
    hex_end_card(&ui->widgets, &card);
    if (room->height - card.frame.height > 160)
        hex_take_top(room, card.frame.height + HEX_GAP);
    else
        hex_take_left(room, card.frame.width + HEX_GAP);
    daemon->has_pick = !closed;
}
