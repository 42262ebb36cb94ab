/* Immediate-mode widgets: each call draws one, and returns what the pointer did to it in this pass. */
#ifndef HEX_VIEWER_UI_TOOLKIT_WIDGETS_H
#define HEX_VIEWER_UI_TOOLKIT_WIDGETS_H

#include "ui/toolkit/text.h"

#define HEX_PANEL_COLOR 0x151a23f2U
#define HEX_TEXT_COLOR 0xe9edf4ffU
#define HEX_DIM_COLOR 0x9aa5b6ffU
#define HEX_IDLE_COLOR 0x596373ffU
#define HEX_HOVER_COLOR 0xffffff1cU
#define HEX_TRACK_COLOR 0xffffff2cU
#define HEX_ACCENT_COLOR 0xffc04dffU
#define HEX_ON_ACCENT_COLOR 0x1c1608ffU
#define HEX_ERROR_COLOR 0xff8a80ffU

enum { HEX_GAP = 8, HEX_BUTTON = 30, HEX_ROW = 24 };

typedef struct hex_widgets {
    hex_canvas canvas;

    /* The input of one pass. */
    vec2 pointer; /* far outside the canvas if it has left the window */
    bool pressed, released;
    float wheel;
    int nudge; /* -1 or 1, for the slider under the pointer */

    uint64_t held;       /* the widget on which the button went down, or 0 */
    uint64_t panel;      /* the one being filled */
    uint64_t top, above; /* the topmost panel under the pointer: by the last pass, and so far in this one */
    char tip[256];
    hex_rect tip_for;
    bool tip_beside; /* it is for a row of a list, whose other rows it must not cover */
} hex_widgets;

/* What a list that scrolls keeps from pass to pass. */
typedef struct hex_scroll {
    float offset, content;
} hex_scroll;

void hex_widgets_begin(hex_widgets *widgets, int width, int height, float scale);
void hex_widgets_end(hex_widgets *widgets);

/* Starts a panel, over those before it. A widget's `name` must be unique within its panel. */
void hex_widget_panel(hex_widgets *widgets, const char *name, hex_rect rect, hex_rgba color);
bool hex_widget_hovers(const hex_widgets *widgets, hex_rect rect);
bool hex_widget_holds(const hex_widgets *widgets, const char *name);
/* Shows the text while the pointer is in `rect`. */
void hex_widget_tip(hex_widgets *widgets, hex_rect rect, const char *text);

/* A sample of a colour, with a rim so that a dark one shows. */
void hex_widget_hexagon(hex_widgets *widgets, hex_rect rect, float size, hex_rgba color);

typedef enum hex_button_state { HEX_PLAIN, HEX_CHOSEN, HEX_DISABLED } hex_button_state;

/* These return whether they were clicked. An area is lit under the pointer, and the caller draws what is in it. */
bool hex_widget_area(hex_widgets *widgets, const char *name, hex_rect rect, hex_button_state state);
bool hex_widget_button(hex_widgets *widgets, const char *name, hex_rect rect, hex_icon icon, hex_button_state state);
bool hex_widget_choice(hex_widgets *widgets, const char *name, hex_rect rect, const char *label, bool chosen);
/* A row with a hexagon of a colour, and a label. */
bool hex_widget_swatch(hex_widgets *widgets, const char *name, hex_rect rect, hex_rgba color, const char *label,
                       bool chosen);
bool hex_widget_switch(hex_widgets *widgets, const char *name, hex_rect rect, bool on);
/* A field of text. `typed` is null unless it is being typed in, and then it takes no click. */
bool hex_widget_field(hex_widgets *widgets, const char *name, hex_rect rect, const char *typed, const char *prompt);

/* `share` is from 0 to 1. Returns whether the slider is being dragged. */
bool hex_widget_slider(hex_widgets *widgets, const char *name, hex_rect rect, float *share);
/* Returns whether the value changed. */
bool hex_widget_whole_slider(hex_widgets *widgets, const char *name, hex_rect rect, int least, int most, int *value);

/* Returns the space to take rows from, off its top. Give what is left of it to the end. */
hex_rect hex_widget_scroll_begin(hex_widgets *widgets, hex_scroll *scroll, hex_rect view);
void hex_widget_scroll_end(hex_widgets *widgets, hex_scroll *scroll, hex_rect view, hex_rect left);

#endif
