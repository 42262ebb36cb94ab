/* Errors that stand, and news and log lines that fade. */
#include "base/clock.h"
#include "base/mix.h"
#include "base/text.h"
#include "ui/panels/panels.h"

static const double FADE_SECONDS = 0.3;

enum { WIDEST = 620, LOG_LINES = 3 };

void hex_show_problem(hex_hands *hands, hex_rect *room) {
    hex_ui *ui = &hands->ui;
    const hex_news *news = &hands->stage->news;
    const char *text = news->connected ? hex_text_of(hands->desk.state, "problem") : news->message.text;
    if (!text[0]) return;
    const float width = fminf(fminf(room->width, WIDEST), hex_text_width(&ui->canvas, HEX_BODY_TYPE, text) + 52);
    const float height = hex_text_wrap(&ui->canvas, (hex_rect){.width = width - 48}, (hex_pen){0}, text) + 16;
    hex_rect frame = hex_take_top(room, fminf(height, fmaxf(room->height * 0.45F, 32)));
    frame = hex_rect_inset(frame, roundf((frame.width - width) / 2), 0);
    hex_take_top(room, HEX_GAP);
    hex_ui_panel(ui, "problem", frame, news->connected ? 0x8c1d22f4 : HEX_PANEL_INK);
    hex_canvas_icon(&ui->canvas, (hex_rect){frame.x + 4, frame.y, 32, 31}, HEX_WARNING_ICON, 18,
                    news->connected ? HEX_TEXT_INK : HEX_ACCENT_INK);
    const hex_rect view = {frame.x + 38, frame.y + 8, width - 48, frame.height - 16};
    hex_rect rows = hex_ui_scroll_begin(ui, &hands->problem_scroll, view);
    hex_take_top(&rows, hex_text_wrap(&ui->canvas, rows, (hex_pen){.ink = 0xffffffff}, text));
    hex_ui_scroll_end(ui, &hands->problem_scroll, view, rows);
}

void hex_show_new_shapes(hex_hands *hands, hex_rect *room) {
    static const char text[] = "The config's [world] or shapes have changed since this world was built.";
    hex_ui *ui = &hands->ui;
    const json_t *notes = json_object_get(hands->desk.state, "needs_restart");
    const char *first = "";
    uint64_t digest = 0;
    for (size_t i = json_array_size(notes); i-- > 0;) {
        if (json_is_string(json_array_get(notes, i))) first = json_string_value(json_array_get(notes, i));
        digest = hex_mix(digest, hex_name_hash(first));
    }
    if (!digest && hands->desk.state) hands->waived = 0;
    if (!digest || digest == hands->waived) return;
    const float beside = 164, width = fminf(room->width, hex_text_width(&ui->canvas, HEX_BODY_TYPE, text) + beside + 2);
    const float height = hex_text_wrap(&ui->canvas, (hex_rect){.width = width - beside}, (hex_pen){0}, text) + 20;
    hex_rect frame = hex_rect_inset(hex_take_top(room, height), roundf((room->width - width) / 2), 0);
    hex_take_top(room, HEX_GAP);
    hex_ui_panel(ui, "new shapes", frame, HEX_PANEL_INK);
    hex_text_wrap(&ui->canvas, (hex_rect){frame.x + 12, frame.y + 10, width - beside, 0},
                  (hex_pen){.ink = HEX_TEXT_INK}, text);
    frame = hex_rect_inset(frame, 6, (height - HEX_ROW) / 2);
    if (hex_ui_button(ui, "waive", hex_take_right(&frame, HEX_ROW), HEX_CLOSE_ICON, HEX_PLAIN)) hands->waived = digest;
    const hex_rect button = hex_rect_inset(hex_take_right(&frame, 116), 4, 0);
    hex_ui_tip(ui, frame, first);
    hex_ui_tip(ui, button,
               "Build it anew from the config. This world is kept as a checkpoint, and Ctrl+Z brings it back.");
    if (hex_ui_choice(ui, "reset", button, "Reset (Ctrl+R)", true)) hex_act(hands, HEX_RESET);
}

/* It lets the pointer through. `first` may cover other panels, rather than not be seen. */
static void show_note(hex_hands *hands, hex_rect *room, const hex_note *note, bool first) {
    static const hex_ink dots[] = {0x6fdc9aff, HEX_ACCENT_INK, HEX_ERROR_INK, HEX_IDLE_INK};
    hex_canvas *canvas = &hands->ui.canvas;
    const double now = hex_seconds(), left = note->until - now;
    if (left <= 0) return;
    hands->wake_at = fmin(hands->wake_at, left > FADE_SECONDS ? note->until - FADE_SECONDS : now + 0.04);
    const bool is_log = note->tone == HEX_LOG_TONE;
    hex_pen pen = {.type = is_log ? HEX_SMALL_TYPE : HEX_BODY_TYPE};
    const float width = fminf(glm_clamp(room->width, 160, WIDEST), hex_text_width(canvas, pen.type, note->text) + 38);
    const float height = hex_text_wrap(canvas, (hex_rect){.width = width - 36}, pen, note->text) + (is_log ? 6 : 12);
    if (height > room->height && !first) return;
    hex_rect frame = hex_take_bottom(room, height);
    hex_take_bottom(room, 4);
    frame.x = fminf(frame.x, canvas->width - HEX_GAP - width);
    frame.width = width;
    canvas->opacity = (float)fmin(left / FADE_SECONDS, 1);
    hex_canvas_rect(canvas, frame, 8, HEX_PANEL_INK);
    frame = hex_rect_inset(frame, 0, is_log ? 3 : 6);
    hex_canvas_icon(canvas, (hex_rect){frame.x + 2, frame.y, 24, HEX_LINE_HEIGHT}, HEX_DISC_ICON, 8, dots[note->tone]);
    pen.ink = is_log ? HEX_DIM_INK : HEX_TEXT_INK;
    hex_text_wrap(canvas, (hex_rect){frame.x + 26, frame.y, width - 36, 0}, pen, note->text);
    canvas->opacity = 1;
}

void hex_show_notes(hex_hands *hands, hex_rect room) {
    const hex_notes *notes = &hands->desk.notes, *log = &hands->desk.log;
    hex_take_top(&room, room.height * 0.6F); /* the middle of the window stays clear */
    for (size_t i = notes->count; i-- > 0;) show_note(hands, &room, &notes->items[i], i == notes->count - 1);
    for (size_t i = log->count; i-- > 0 && i + LOG_LINES >= log->count;) show_note(hands, &room, &log->items[i], false);
}
