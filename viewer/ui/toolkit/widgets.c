/* The widgets' looks, and which of them has the pointer. */
#include "ui/toolkit/widgets.h"

#include <stdio.h>

#include "base/mix.h"
#include "base/text.h"

enum { KNOB = 12 };

static hex_rect whole(const hex_widgets *widgets) {
    return (hex_rect){0, 0, widgets->canvas.width, widgets->canvas.height};
}
static uint64_t id_of(const hex_widgets *widgets, const char *name) {
    return hex_mix(widgets->panel, hex_name_hash(name)) | 1;
}

void hex_widgets_begin(hex_widgets *widgets, int width, int height, float scale) {
    hex_canvas_begin(&widgets->canvas, width, height, scale);
    widgets->above = widgets->panel = 0;
    widgets->tip[0] = '\0';
}

static void draw_tip(hex_widgets *widgets) {
    hex_canvas *canvas = &widgets->canvas;
    const hex_rect near = widgets->tip_for;
    const float before = near.x - 32, after = canvas->width - near.x - near.width - 32;
    const float widest = widgets->tip_beside ? glm_clamp(fmaxf(before, after), 120, 280) : 280;
    hex_rect box = {.width = fminf(hex_text_width(canvas, HEX_BODY_FONT, widgets->tip) + 1, widest)};
    box.height = hex_text_wrap(canvas, box, (hex_text_style){0}, widgets->tip);
    if (widgets->tip_beside) {
        box.x = before > after ? near.x - 20 - box.width : near.x + near.width + 20;
        box.y = near.y + (near.height - box.height) / 2;
    } else {
        box.x = near.x + (near.width - box.width) / 2;
        box.y = near.y > canvas->height / 2 ? near.y - box.height - 14 : near.y + near.height + 14;
    }
    box.x = glm_clamp(box.x, 12, canvas->width - box.width - 12);
    box.y = glm_clamp(box.y, 8, canvas->height - box.height - 8);
    hex_canvas_rect(canvas, hex_rect_inset(box, -8, -5), 6, 0x05070bf8);
    hex_text_wrap(canvas, box, (hex_text_style){.color = HEX_TEXT_COLOR}, widgets->tip);
}

void hex_widgets_end(hex_widgets *widgets) {
    if (widgets->tip[0] && !widgets->held) draw_tip(widgets);
    if (widgets->released) widgets->held = 0;
    widgets->top = widgets->above;
    widgets->pressed = widgets->released = false;
    widgets->wheel = 0;
    widgets->nudge = 0;
}

void hex_widget_panel(hex_widgets *widgets, const char *name, hex_rect rect, hex_rgba color) {
    widgets->panel = hex_name_hash(name) | 1;
    if (hex_rect_holds(rect, widgets->pointer)) widgets->above = widgets->panel;
    hex_canvas_rect(&widgets->canvas, rect, 9, color);
}

bool hex_widget_hovers(const hex_widgets *widgets, hex_rect rect) {
    return widgets->top == widgets->panel && hex_rect_holds(rect, widgets->pointer) &&
           hex_rect_holds(widgets->canvas.clip, widgets->pointer);
}

bool hex_widget_holds(const hex_widgets *widgets, const char *name) { return widgets->held == id_of(widgets, name); }

void hex_widget_tip(hex_widgets *widgets, hex_rect rect, const char *text) {
    if (!hex_widget_hovers(widgets, rect)) return;
    snprintf(widgets->tip, sizeof widgets->tip, "%s", text);
    const hex_rect list = widgets->canvas.clip;
    widgets->tip_beside = list.width < widgets->canvas.width;
    widgets->tip_for = widgets->tip_beside ? (hex_rect){list.x, rect.y, list.width, rect.height} : rect;
}

static bool grab(hex_widgets *widgets, const char *name, hex_rect rect) {
    if (widgets->pressed && !widgets->held && hex_widget_hovers(widgets, rect)) widgets->held = id_of(widgets, name);
    return widgets->held && hex_widget_holds(widgets, name);
}

static bool clicked(hex_widgets *widgets, const char *name, hex_rect rect) {
    return grab(widgets, name, rect) && widgets->released && hex_widget_hovers(widgets, rect);
}

bool hex_widget_area(hex_widgets *widgets, const char *name, hex_rect rect, hex_button_state state) {
    if (state == HEX_DISABLED) return false;
    if (state == HEX_CHOSEN)
        hex_canvas_rect(&widgets->canvas, rect, 6, HEX_ACCENT_COLOR);
    else if (hex_widget_hovers(widgets, rect) && (!widgets->held || hex_widget_holds(widgets, name)))
        hex_canvas_rect(&widgets->canvas, rect, 6, widgets->held ? HEX_TRACK_COLOR : HEX_HOVER_COLOR);
    return clicked(widgets, name, rect);
}

bool hex_widget_button(hex_widgets *widgets, const char *name, hex_rect rect, hex_icon icon, hex_button_state state) {
    static const hex_rgba colors[] = {HEX_TEXT_COLOR, HEX_ON_ACCENT_COLOR, HEX_IDLE_COLOR};
    const bool done = hex_widget_area(widgets, name, rect, state);
    hex_canvas_icon(&widgets->canvas, rect, icon, roundf(fminf(rect.width, rect.height) * 0.66F), colors[state]);
    return done;
}

bool hex_widget_choice(hex_widgets *widgets, const char *name, hex_rect rect, const char *label, bool chosen) {
    hex_canvas_rect(&widgets->canvas, rect, 6, 0xffffff12);
    const bool done = hex_widget_area(widgets, name, rect, chosen ? HEX_CHOSEN : HEX_PLAIN);
    hex_text_line(&widgets->canvas, hex_rect_inset(rect, 4, 0),
                  (hex_text_style){chosen ? HEX_ON_ACCENT_COLOR : HEX_TEXT_COLOR, HEX_BODY_FONT, HEX_CENTRED}, label);
    return done;
}

void hex_widget_hexagon(hex_widgets *widgets, hex_rect rect, float size, hex_rgba color) {
    hex_canvas_icon(&widgets->canvas, rect, HEX_SWATCH_ICON, size + 2, 0xffffff50);
    hex_canvas_icon(&widgets->canvas, rect, HEX_SWATCH_ICON, size, color);
}

bool hex_widget_swatch(hex_widgets *widgets, const char *name, hex_rect rect, hex_rgba color, const char *label,
                       bool chosen) {
    if (chosen) hex_canvas_rect(&widgets->canvas, rect, 6, 0xffc04d30);
    const bool done = hex_widget_area(widgets, name, rect, HEX_PLAIN);
    if (hex_text_width(&widgets->canvas, HEX_BODY_FONT, label) > rect.width - 28) hex_widget_tip(widgets, rect, label);
    hex_widget_hexagon(widgets, hex_take_left(&rect, 28), 14, color);
    hex_text_line(&widgets->canvas, rect, (hex_text_style){.color = chosen ? HEX_ACCENT_COLOR : HEX_TEXT_COLOR}, label);
    return done;
}

bool hex_widget_switch(hex_widgets *widgets, const char *name, hex_rect rect, bool on) {
    const hex_rect track = hex_rect_inset(rect, (rect.width - 28) / 2, (rect.height - 16) / 2);
    hex_canvas_rect(&widgets->canvas, track, 8, on ? HEX_ACCENT_COLOR : HEX_TRACK_COLOR);
    hex_canvas_rect(&widgets->canvas, (hex_rect){track.x + (on ? 14 : 2), track.y + 2, 12, 12}, 6,
                    on ? HEX_ON_ACCENT_COLOR : HEX_DIM_COLOR);
    return clicked(widgets, name, rect);
}

bool hex_widget_field(hex_widgets *widgets, const char *name, hex_rect rect, const char *typed, const char *prompt) {
    hex_canvas *canvas = &widgets->canvas;
    const hex_rect line = hex_rect_inset(rect, 7, 0);
    hex_canvas_rect(canvas, rect, 6, typed ? HEX_ACCENT_COLOR : HEX_TRACK_COLOR);
    hex_canvas_rect(canvas, hex_rect_inset(rect, 1, 1), 5, 0x0b0e14ff);
    if (!typed) {
        const bool done = hex_widget_area(widgets, name, rect, HEX_PLAIN);
        hex_text_line(canvas, line, (hex_text_style){.color = HEX_DIM_COLOR}, prompt);
        return done;
    }
    /* The end of a long text stays in sight. */
    while (hex_text_width(canvas, HEX_BODY_FONT, typed) > line.width - 2 || (*typed & 0xc0) == 0x80) typed++;
    hex_text_line(canvas, line, (hex_text_style){.color = HEX_TEXT_COLOR}, typed);
    const float end = line.x + hex_text_width(canvas, HEX_BODY_FONT, typed);
    hex_canvas_rect(canvas, (hex_rect){end + 1, line.y + 5, 1, line.height - 10}, 0, HEX_TEXT_COLOR);
    return false;
}

bool hex_widget_slider(hex_widgets *widgets, const char *name, hex_rect rect, float *share) {
    const hex_rect track = hex_rect_inset(rect, KNOB / 2.0F, rect.height / 2 - 2);
    const bool dragged = grab(widgets, name, rect);
    if (dragged) *share = glm_clamp_zo((widgets->pointer[0] - track.x) / track.width);
    const float filled = track.width * glm_clamp_zo(*share);
    hex_canvas_rect(&widgets->canvas, track, 2, HEX_TRACK_COLOR);
    hex_canvas_rect(&widgets->canvas, (hex_rect){track.x, track.y, filled, track.height}, 2, HEX_ACCENT_COLOR);
    hex_canvas_icon(&widgets->canvas, (hex_rect){track.x + filled, rect.y, 0, rect.height}, HEX_DISC_ICON,
                    dragged || hex_widget_hovers(widgets, rect) ? KNOB + 2 : KNOB, HEX_TEXT_COLOR);
    return dragged;
}

bool hex_widget_whole_slider(hex_widgets *widgets, const char *name, hex_rect rect, int least, int most, int *value) {
    const int before = *value;
    float share = (float)(*value - least) / (float)HEX_MAX(most - least, 1);
    if (hex_widget_slider(widgets, name, rect, &share)) *value = least + (int)lroundf(share * (float)(most - least));
    if (hex_widget_hovers(widgets, rect)) *value = HEX_CLAMP(*value + widgets->nudge, least, most);
    return *value != before;
}

hex_rect hex_widget_scroll_begin(hex_widgets *widgets, hex_scroll *scroll, hex_rect view) {
    const float hidden = scroll->content - view.height;
    if (hex_widget_hovers(widgets, view)) scroll->offset -= widgets->wheel * 2 * HEX_ROW;
    if (hidden > 0.5F) {
        /* The bar lies in the panel's margin, so rows are as wide with it as without. */
        const hex_rect bar = {view.x + view.width - 1, view.y, 7, view.height};
        const float thumb = fminf(view.height / 2, fmaxf(16, view.height * view.height / scroll->content));
        const float travel = fmaxf(view.height - thumb, 1);
        if (grab(widgets, "scroll bar", bar))
            scroll->offset = (widgets->pointer[1] - view.y - thumb / 2) / travel * hidden;
        const float top = view.y + glm_clamp_zo(scroll->offset / hidden) * travel;
        hex_canvas_rect(&widgets->canvas, (hex_rect){bar.x + 2, top, 3, thumb}, 1.5F, 0xffffff58);
    }
    scroll->offset = roundf(glm_clamp(scroll->offset, 0, fmaxf(hidden, 0)));
    widgets->canvas.clip = view;
    return (hex_rect){view.x, view.y - scroll->offset, view.width, 0};
}

void hex_widget_scroll_end(hex_widgets *widgets, hex_scroll *scroll, hex_rect view, hex_rect left) {
    scroll->content = left.y - view.y + scroll->offset;
    widgets->canvas.clip = whole(widgets);
}
