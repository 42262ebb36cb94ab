/* Banners for standing errors, and toasts and log lines that fade. */
#include "base/clock.h"
#include "base/mix.h"
#include "base/text.h"
#include "ui/panels/panels.h"

static const double FADE_SECONDS = 0.3;

enum { WIDEST = 620, LOG_LINES = 3 };

void hex_show_problem(hex_ui *ui, hex_rect *room) {
    hex_widgets *widgets = &ui->widgets;
    const hex_world_update *update = &ui->view->update;
    const char *text = update->connected ? hex_member_text(ui->daemon.state, "problem") : update->message.text;
    if (!text[0]) return;
    const float width = fminf(fminf(room->width, WIDEST), hex_text_width(&widgets->canvas, HEX_BODY_FONT, text) + 52);
    const float height =
        hex_text_wrap(&widgets->canvas, (hex_rect){.width = width - 48}, (hex_text_style){0}, text) + 16;
    hex_rect frame = hex_take_top(room, fminf(height, fmaxf(room->height * 0.45F, 32)));
    frame = hex_rect_inset(frame, roundf((frame.width - width) / 2), 0);
    hex_take_top(room, HEX_GAP);
    hex_widget_panel(widgets, "problem", frame, update->connected ? 0x8c1d22f4 : HEX_PANEL_COLOR);
    hex_canvas_icon(&widgets->canvas, (hex_rect){frame.x + 4, frame.y, 32, 31}, HEX_WARNING_ICON, 18,
                    update->connected ? HEX_TEXT_COLOR : HEX_ACCENT_COLOR);
    const hex_rect view = {frame.x + 38, frame.y + 8, width - 48, frame.height - 16};
    hex_rect rows = hex_widget_scroll_begin(widgets, &ui->problem_scroll, view);
    hex_take_top(&rows, hex_text_wrap(&widgets->canvas, rows, (hex_text_style){.color = 0xffffffff}, text));
    hex_widget_scroll_end(widgets, &ui->problem_scroll, view, rows);
}

void hex_show_new_shapes(hex_ui *ui, hex_rect *room) {
    static const char text[] = "The config's [world] or shapes have changed since this world was built.";
    hex_widgets *widgets = &ui->widgets;
    const json_t *notes = json_object_get(ui->daemon.state, "needs_restart");
    const char *first = "";
    uint64_t digest = 0;
    for (size_t i = json_array_size(notes); i-- > 0;) {
        if (json_is_string(json_array_get(notes, i))) first = json_string_value(json_array_get(notes, i));
        digest = hex_mix(digest, hex_name_hash(first));
    }
    if (!digest && ui->daemon.state) ui->dismissed = 0;
    if (!digest || digest == ui->dismissed) return;
    const float beside = 164,
                width = fminf(room->width, hex_text_width(&widgets->canvas, HEX_BODY_FONT, text) + beside + 2);
    const float height =
        hex_text_wrap(&widgets->canvas, (hex_rect){.width = width - beside}, (hex_text_style){0}, text) + 20;
    hex_rect frame = hex_rect_inset(hex_take_top(room, height), roundf((room->width - width) / 2), 0);
    hex_take_top(room, HEX_GAP);
    hex_widget_panel(widgets, "new shapes", frame, HEX_PANEL_COLOR);
    hex_text_wrap(&widgets->canvas, (hex_rect){frame.x + 12, frame.y + 10, width - beside, 0},
                  (hex_text_style){.color = HEX_TEXT_COLOR}, text);
    frame = hex_rect_inset(frame, 6, (height - HEX_ROW) / 2);
    if (hex_widget_button(widgets, "waive", hex_take_right(&frame, HEX_ROW), HEX_CLOSE_ICON, HEX_PLAIN))
        ui->dismissed = digest;
    const hex_rect button = hex_rect_inset(hex_take_right(&frame, 116), 4, 0);
    hex_widget_tip(widgets, frame, first);
    hex_widget_tip(widgets, button,
                   "Build it anew from the config. This world is kept as a checkpoint, and Ctrl+Z brings it back.");
    if (hex_widget_choice(widgets, "reset", button, "Reset (Ctrl+R)", true)) hex_ui_act(ui, HEX_RESET);
}

/* It lets the pointer through. `first` may cover other panels, rather than not be seen. */
static void show_toast(hex_ui *ui, hex_rect *room, const hex_toast *toast, bool first) {
    static const hex_rgba dots[] = {0x6fdc9aff, HEX_ACCENT_COLOR, HEX_ERROR_COLOR, HEX_IDLE_COLOR};
    hex_canvas *canvas = &ui->widgets.canvas;
    const double now = hex_seconds(), left = toast->until - now;
    if (left <= 0) return;
    ui->wake_at = fmin(ui->wake_at, left > FADE_SECONDS ? toast->until - FADE_SECONDS : now + 0.04);
    const bool is_log = toast->level == HEX_LOG_TOAST;
    hex_text_style style = {.type = is_log ? HEX_SMALL_FONT : HEX_BODY_FONT};
    const float width =
        fminf(glm_clamp(room->width, 160, WIDEST), hex_text_width(canvas, style.type, toast->text) + 38);
    const float height = hex_text_wrap(canvas, (hex_rect){.width = width - 36}, style, toast->text) + (is_log ? 6 : 12);
    if (height > room->height && !first) return;
    hex_rect frame = hex_take_bottom(room, height);
    hex_take_bottom(room, 4);
    frame.x = fminf(frame.x, canvas->width - HEX_GAP - width);
    frame.width = width;
    canvas->opacity = (float)fmin(left / FADE_SECONDS, 1);
    hex_canvas_rect(canvas, frame, 8, HEX_PANEL_COLOR);
    frame = hex_rect_inset(frame, 0, is_log ? 3 : 6);
    hex_canvas_icon(canvas, (hex_rect){frame.x + 2, frame.y, 24, HEX_LINE_HEIGHT}, HEX_DISC_ICON, 8,
                    dots[toast->level]);
    style.color = is_log ? HEX_DIM_COLOR : HEX_TEXT_COLOR;
    hex_text_wrap(canvas, (hex_rect){frame.x + 26, frame.y, width - 36, 0}, style, toast->text);
    canvas->opacity = 1;
}

void hex_show_toasts(hex_ui *ui, hex_rect room) {
    const hex_toasts *toasts = &ui->daemon.toasts, *log = &ui->daemon.log;
    hex_take_top(&room, room.height * 0.6F); /* the middle of the window stays clear */
    for (size_t i = toasts->count; i-- > 0;) show_toast(ui, &room, &toasts->items[i], i == toasts->count - 1);
    for (size_t i = log->count; i-- > 0 && i + LOG_LINES >= log->count;) show_toast(ui, &room, &log->items[i], false);
}
