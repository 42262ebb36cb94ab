/* The panel of view modes and the cutting plane, and the legend. */
#include "model/legend.h"
#include "ui/panels/panels.h"

static void list_cut(hex_ui *ui, hex_rect *rows) {
    static const char *const axes[] = {"off", "x", "y", "z"};
    hex_widgets *widgets = &ui->widgets;
    hex_world_view *view = ui->view;
    hex_list_heading(widgets, rows, "Cutting plane");
    hex_rect row = hex_take_top(rows, 28);
    for (hex_axis axis = 0; axis <= HEX_AXIS_Z; axis++)
        if (hex_widget_choice(widgets, axes[axis], hex_rect_inset(hex_take_left(&row, rows->width / 4), 2, 2),
                              axes[axis], view->settings.cut.axis == axis))
            hex_cut_along(ui, axis);
    hex_view_settings settings = view->settings;
    if (settings.cut.axis == HEX_NO_AXIS) return;
    hex_take_top(rows, 4);
    char label[24];
    snprintf(label, sizeof label, "Keep %s %s", axes[settings.cut.axis], settings.cut.keeps_high ? "from" : "up to");
    if (hex_list_number(widgets, rows, label, 0, HEX_MAX(hex_along(view->size, settings.cut.axis) - 1, 0),
                        &settings.cut.at))
        hex_world_view_set_settings(view, settings);
    if (hex_widget_choice(widgets, "flip", hex_rect_inset(hex_take_top(rows, 28), 2, 2), "Keep the other side", false))
        hex_ui_act(ui, HEX_FLIP_CUT);
}

/* The slider stops short of distances that may exhaust memory; the F key goes farther. */
static void list_distance(hex_ui *ui, hex_rect *rows) {
    enum { FARTHEST = 1024 };
    int distance = ui->view->distance;
    hex_take_top(rows, 8);
    if (hex_list_number(&ui->widgets, rows, "View distance", HEX_LEAST_DISTANCE, HEX_MAX(distance, FARTHEST),
                        &distance))
        hex_world_view_set_distance(ui->view, distance);
}

void hex_list_views(hex_ui *ui, hex_rect *rows) {
    hex_world_view *view = ui->view;
    enum { COLUMNS = 3 };
    hex_rect row = {0};
    for (hex_mode mode = 0; mode < HEX_MODES; mode++) {
        if (mode % COLUMNS == 0) row = hex_take_top(rows, 28);
        const hex_rect rect = hex_rect_inset(hex_take_left(&row, rows->width / COLUMNS), 2, 2);
        if (mode) hex_widget_tip(&ui->widgets, rect, hex_legend_of(mode, NULL).title);
        if (hex_widget_choice(&ui->widgets, hex_mode_names[mode], rect, hex_mode_names[mode],
                              view->settings.mode == mode))
            hex_world_view_set_settings(view, (hex_view_settings){mode, view->settings.cut});
    }
    list_cut(ui, rows);
    list_distance(ui, rows);
}

static hex_rgba mixed(const hex_swatch *from, const hex_swatch *to, float share) {
    hex_rgba color = 0;
    for (int i = 0; i < 3; i++) color = color << 8 | (uint8_t)glm_lerp(from->color[i], to->color[i], share);
    return color << 8 | 255;
}

static void draw_ramp(hex_canvas *canvas, hex_rect rect, const hex_legend *legend) {
    enum { SLICES = 64 };
    const hex_rect bar = hex_take_top(&rect, 12);
    const int last = legend->count - 1;
    for (int i = 0; i < SLICES; i++) {
        const float place = (float)(i * last) / (SLICES - 1), width = bar.width / SLICES;
        const int stop = HEX_MIN((int)place, last - 1);
        hex_canvas_rect(canvas, (hex_rect){bar.x + width * (float)i, bar.y, width, bar.height}, 0,
                        mixed(&legend->swatches[stop], &legend->swatches[stop + 1], place - (float)stop));
    }
    float free_until = INFINITY; /* a label that would run into the next is left out */
    for (int i = last; i >= 0; i--) {
        const char *label = legend->swatches[i].label;
        const float width = hex_text_width(canvas, HEX_SMALL_FONT, label);
        const float x = glm_clamp(bar.width * (float)i / (float)last - width / 2, 0, bar.width - width);
        if (!label[0] || x + width + 4 > free_until) continue;
        free_until = x;
        hex_text_line(canvas, (hex_rect){bar.x + x, rect.y + 2, width, HEX_LINE_HEIGHT},
                      (hex_text_style){HEX_DIM_COLOR, HEX_SMALL_FONT, HEX_TO_LEFT}, label);
    }
}

void hex_show_legend(hex_ui *ui, hex_rect *room) {
    enum { LINE = 18, TITLE = 28 };
    hex_canvas *canvas = &ui->widgets.canvas;
    if (ui->view->settings.mode == HEX_MODE_NATURAL || room->width < 120) return;
    const hex_legend legend = hex_legend_of(ui->view->settings.mode, hex_streamer_borrow_replica(ui->view->streamer));
    hex_streamer_return_replica(ui->view->streamer);

    float column = 0;
    for (int i = 0; i < legend.count; i++)
        column = fmaxf(column, fminf(hex_text_width(canvas, HEX_SMALL_FONT, legend.swatches[i].label), 160) + 28);
    const float wanted = fmaxf(hex_text_width(canvas, HEX_BOLD_FONT, legend.title), legend.is_ramp ? 200 : column);
    const float width = fminf(fmaxf(wanted, legend.count > 5 && !legend.is_ramp ? 2 * column : 0) + 24, room->width);
    const int columns = HEX_MAX((int)((width - 23) / column), 1), lines = (legend.count + columns - 1) / columns;
    hex_rect frame = hex_take_bottom(room, TITLE + (legend.is_ramp ? 30 : (float)lines * LINE) + 8);
    frame = hex_take_right(&frame, width);
    hex_take_bottom(room, HEX_GAP);
    hex_widget_panel(&ui->widgets, "legend", frame, HEX_PANEL_COLOR);
    frame = hex_rect_inset(frame, 12, 0);
    hex_text_line(canvas, hex_take_top(&frame, TITLE), (hex_text_style){HEX_TEXT_COLOR, HEX_BOLD_FONT, HEX_TO_LEFT},
                  legend.title);
    if (legend.is_ramp) draw_ramp(canvas, frame, &legend);
    for (int i = 0; !legend.is_ramp && i < legend.count; i++) {
        const hex_swatch *swatch = &legend.swatches[i];
        const int across = i / lines, down = i % lines;
        hex_rect row = {frame.x + (float)across * column, frame.y + (float)down * LINE, fminf(column, frame.width),
                        LINE};
        hex_widget_hexagon(&ui->widgets, hex_take_left(&row, 12), 12, mixed(swatch, swatch, 0));
        hex_take_left(&row, 6);
        hex_text_line(canvas, row, (hex_text_style){HEX_TEXT_COLOR, HEX_SMALL_FONT, HEX_TO_LEFT}, swatch->label);
    }
}
