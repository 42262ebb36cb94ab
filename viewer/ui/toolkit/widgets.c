/* The widgets' looks, and which of them has the pointer. */
#include "ui/toolkit/widgets.h"

#include <stdio.h>

#include "base/mix.h"
#include "base/text.h"

enum { KNOB = 12 };

static hex_rect whole(const hex_ui *ui) { return (hex_rect){0, 0, ui->canvas.width, ui->canvas.height}; }
static uint64_t id_of(const hex_ui *ui, const char *name) { return hex_mix(ui->panel, hex_name_hash(name)) | 1; }

void hex_ui_begin(hex_ui *ui, int width, int height, float scale) {
    hex_canvas_begin(&ui->canvas, width, height, scale);
    ui->above = ui->panel = 0;
    ui->tip[0] = '\0';
}

static void draw_tip(hex_ui *ui) {
    hex_canvas *canvas = &ui->canvas;
    const hex_rect near = ui->tip_for;
    const float before = near.x - 32, after = canvas->width - near.x - near.width - 32;
    const float widest = ui->tip_beside ? glm_clamp(fmaxf(before, after), 120, 280) : 280;
    hex_rect box = {.width = fminf(hex_text_width(canvas, HEX_BODY_TYPE, ui->tip) + 1, widest)};
    box.height = hex_text_wrap(canvas, box, (hex_pen){0}, ui->tip);
    if (ui->tip_beside) {
        box.x = before > after ? near.x - 20 - box.width : near.x + near.width + 20;
        box.y = near.y + (near.height - box.height) / 2;
    } else {
        box.x = near.x + (near.width - box.width) / 2;
        box.y = near.y > canvas->height / 2 ? near.y - box.height - 14 : near.y + near.height + 14;
    }
    box.x = glm_clamp(box.x, 12, canvas->width - box.width - 12);
    box.y = glm_clamp(box.y, 8, canvas->height - box.height - 8);
    hex_canvas_rect(canvas, hex_rect_inset(box, -8, -5), 6, 0x05070bf8);
    hex_text_wrap(canvas, box, (hex_pen){.ink = HEX_TEXT_INK}, ui->tip);
}

void hex_ui_end(hex_ui *ui) {
    if (ui->tip[0] && !ui->held) draw_tip(ui);
    if (ui->released) ui->held = 0;
    ui->top = ui->above;
    ui->pressed = ui->released = false;
    ui->wheel = 0;
    ui->nudge = 0;
}

void hex_ui_panel(hex_ui *ui, const char *name, hex_rect rect, hex_ink ink) {
    ui->panel = hex_name_hash(name) | 1;
    if (hex_rect_holds(rect, ui->pointer)) ui->above = ui->panel;
    hex_canvas_rect(&ui->canvas, rect, 9, ink);
}

bool hex_ui_hovers(const hex_ui *ui, hex_rect rect) {
    return ui->top == ui->panel && hex_rect_holds(rect, ui->pointer) && hex_rect_holds(ui->canvas.clip, ui->pointer);
}

bool hex_ui_holds(const hex_ui *ui, const char *name) { return ui->held == id_of(ui, name); }

void hex_ui_tip(hex_ui *ui, hex_rect rect, const char *text) {
    if (!hex_ui_hovers(ui, rect)) return;
    snprintf(ui->tip, sizeof ui->tip, "%s", text);
    const hex_rect list = ui->canvas.clip;
    ui->tip_beside = list.width < ui->canvas.width;
    ui->tip_for = ui->tip_beside ? (hex_rect){list.x, rect.y, list.width, rect.height} : rect;
}

static bool grab(hex_ui *ui, const char *name, hex_rect rect) {
    if (ui->pressed && !ui->held && hex_ui_hovers(ui, rect)) ui->held = id_of(ui, name);
    return ui->held && hex_ui_holds(ui, name);
}

static bool clicked(hex_ui *ui, const char *name, hex_rect rect) {
    return grab(ui, name, rect) && ui->released && hex_ui_hovers(ui, rect);
}

bool hex_ui_area(hex_ui *ui, const char *name, hex_rect rect, hex_mood mood) {
    if (mood == HEX_DISABLED) return false;
    if (mood == HEX_CHOSEN)
        hex_canvas_rect(&ui->canvas, rect, 6, HEX_ACCENT_INK);
    else if (hex_ui_hovers(ui, rect) && (!ui->held || hex_ui_holds(ui, name)))
        hex_canvas_rect(&ui->canvas, rect, 6, ui->held ? HEX_TRACK_INK : HEX_HOVER_INK);
    return clicked(ui, name, rect);
}

bool hex_ui_button(hex_ui *ui, const char *name, hex_rect rect, hex_icon icon, hex_mood mood) {
    static const hex_ink inks[] = {HEX_TEXT_INK, HEX_ON_ACCENT_INK, HEX_IDLE_INK};
    const bool done = hex_ui_area(ui, name, rect, mood);
    hex_canvas_icon(&ui->canvas, rect, icon, roundf(fminf(rect.width, rect.height) * 0.66F), inks[mood]);
    return done;
}

bool hex_ui_choice(hex_ui *ui, const char *name, hex_rect rect, const char *label, bool chosen) {
    hex_canvas_rect(&ui->canvas, rect, 6, 0xffffff12);
    const bool done = hex_ui_area(ui, name, rect, chosen ? HEX_CHOSEN : HEX_PLAIN);
    hex_text_line(&ui->canvas, hex_rect_inset(rect, 4, 0),
                  (hex_pen){chosen ? HEX_ON_ACCENT_INK : HEX_TEXT_INK, HEX_BODY_TYPE, HEX_CENTRED}, label);
    return done;
}

void hex_ui_hexagon(hex_ui *ui, hex_rect rect, float size, hex_ink ink) {
    hex_canvas_icon(&ui->canvas, rect, HEX_SWATCH_ICON, size + 2, 0xffffff50);
    hex_canvas_icon(&ui->canvas, rect, HEX_SWATCH_ICON, size, ink);
}

bool hex_ui_swatch(hex_ui *ui, const char *name, hex_rect rect, hex_ink ink, const char *label, bool chosen) {
    if (chosen) hex_canvas_rect(&ui->canvas, rect, 6, 0xffc04d30);
    const bool done = hex_ui_area(ui, name, rect, HEX_PLAIN);
    if (hex_text_width(&ui->canvas, HEX_BODY_TYPE, label) > rect.width - 28) hex_ui_tip(ui, rect, label);
    hex_ui_hexagon(ui, hex_take_left(&rect, 28), 14, ink);
    hex_text_line(&ui->canvas, rect, (hex_pen){.ink = chosen ? HEX_ACCENT_INK : HEX_TEXT_INK}, label);
    return done;
}

bool hex_ui_switch(hex_ui *ui, const char *name, hex_rect rect, bool on) {
    const hex_rect track = hex_rect_inset(rect, (rect.width - 28) / 2, (rect.height - 16) / 2);
    hex_canvas_rect(&ui->canvas, track, 8, on ? HEX_ACCENT_INK : HEX_TRACK_INK);
    hex_canvas_rect(&ui->canvas, (hex_rect){track.x + (on ? 14 : 2), track.y + 2, 12, 12}, 6,
                    on ? HEX_ON_ACCENT_INK : HEX_DIM_INK);
    return clicked(ui, name, rect);
}

bool hex_ui_slider(hex_ui *ui, const char *name, hex_rect rect, float *share) {
    const hex_rect track = hex_rect_inset(rect, KNOB / 2.0F, rect.height / 2 - 2);
    const bool dragged = grab(ui, name, rect);
    if (dragged) *share = glm_clamp_zo((ui->pointer[0] - track.x) / track.width);
    const float filled = track.width * glm_clamp_zo(*share);
    hex_canvas_rect(&ui->canvas, track, 2, HEX_TRACK_INK);
    hex_canvas_rect(&ui->canvas, (hex_rect){track.x, track.y, filled, track.height}, 2, HEX_ACCENT_INK);
    hex_canvas_icon(&ui->canvas, (hex_rect){track.x + filled, rect.y, 0, rect.height}, HEX_DISC_ICON,
                    dragged || hex_ui_hovers(ui, rect) ? KNOB + 2 : KNOB, HEX_TEXT_INK);
    return dragged;
}

bool hex_ui_whole_slider(hex_ui *ui, const char *name, hex_rect rect, int least, int most, int *value) {
    const int before = *value;
    float share = (float)(*value - least) / (float)HEX_MAX(most - least, 1);
    if (hex_ui_slider(ui, name, rect, &share)) *value = least + (int)lroundf(share * (float)(most - least));
    if (hex_ui_hovers(ui, rect)) *value = HEX_CLAMP(*value + ui->nudge, least, most);
    return *value != before;
}

hex_rect hex_ui_scroll_begin(hex_ui *ui, hex_scroll *scroll, hex_rect view) {
    const float hidden = scroll->content - view.height;
    if (hex_ui_hovers(ui, view)) scroll->offset -= ui->wheel * 2 * HEX_ROW;
    if (hidden > 0.5F) {
        /* The bar lies in the panel's margin, so rows are as wide with it as without. */
        const hex_rect bar = {view.x + view.width - 1, view.y, 7, view.height};
        const float thumb = fminf(view.height / 2, fmaxf(16, view.height * view.height / scroll->content));
        const float travel = fmaxf(view.height - thumb, 1);
        if (grab(ui, "scroll bar", bar)) scroll->offset = (ui->pointer[1] - view.y - thumb / 2) / travel * hidden;
        const float top = view.y + glm_clamp_zo(scroll->offset / hidden) * travel;
        hex_canvas_rect(&ui->canvas, (hex_rect){bar.x + 2, top, 3, thumb}, 1.5F, 0xffffff58);
    }
    scroll->offset = roundf(glm_clamp(scroll->offset, 0, fmaxf(hidden, 0)));
    ui->canvas.clip = view;
    return (hex_rect){view.x, view.y - scroll->offset, view.width, 0};
}

void hex_ui_scroll_end(hex_ui *ui, hex_scroll *scroll, hex_rect view, hex_rect left) {
    scroll->content = left.y - view.y + scroll->offset;
    ui->canvas.clip = whole(ui);
}
