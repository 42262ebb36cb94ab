/* Immediate-mode widgets: each call draws one, and returns what the pointer did to it in this pass. */
#ifndef HEX_VIEWER_UI_TOOLKIT_WIDGETS_H
#define HEX_VIEWER_UI_TOOLKIT_WIDGETS_H

#include "ui/toolkit/text.h"

#define HEX_PANEL_INK 0x151a23f2U
#define HEX_TEXT_INK 0xe9edf4ffU
#define HEX_DIM_INK 0x9aa5b6ffU
#define HEX_IDLE_INK 0x596373ffU
#define HEX_HOVER_INK 0xffffff1cU
#define HEX_TRACK_INK 0xffffff2cU
#define HEX_ACCENT_INK 0xffc04dffU
#define HEX_ON_ACCENT_INK 0x1c1608ffU
#define HEX_ERROR_INK 0xff8a80ffU

enum { HEX_GAP = 8, HEX_BUTTON = 30, HEX_ROW = 24 };

typedef struct hex_ui {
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
} hex_ui;

/* What a list that scrolls keeps from pass to pass. */
typedef struct hex_scroll {
    float offset, content;
} hex_scroll;

void hex_ui_begin(hex_ui *ui, int width, int height, float scale);
void hex_ui_end(hex_ui *ui);

/* Starts a panel, over those before it. A widget's `name` must be unique within its panel. */
void hex_ui_panel(hex_ui *ui, const char *name, hex_rect rect, hex_ink ink);
bool hex_ui_hovers(const hex_ui *ui, hex_rect rect);
bool hex_ui_holds(const hex_ui *ui, const char *name);
/* Shows the text while the pointer is in `rect`. */
void hex_ui_tip(hex_ui *ui, hex_rect rect, const char *text);

/* A sample of a colour, with a rim so that a dark one shows. */
void hex_ui_hexagon(hex_ui *ui, hex_rect rect, float size, hex_ink ink);

typedef enum hex_mood { HEX_PLAIN, HEX_CHOSEN, HEX_DISABLED } hex_mood;

/* These return whether they were clicked. An area is lit under the pointer, and the caller draws what is in it. */
bool hex_ui_area(hex_ui *ui, const char *name, hex_rect rect, hex_mood mood);
bool hex_ui_button(hex_ui *ui, const char *name, hex_rect rect, hex_icon icon, hex_mood mood);
bool hex_ui_choice(hex_ui *ui, const char *name, hex_rect rect, const char *label, bool chosen);
/* A row with a hexagon of a colour, and a label. */
bool hex_ui_swatch(hex_ui *ui, const char *name, hex_rect rect, hex_ink ink, const char *label, bool chosen);
bool hex_ui_switch(hex_ui *ui, const char *name, hex_rect rect, bool on);

/* `share` is from 0 to 1. Returns whether the slider is being dragged. */
bool hex_ui_slider(hex_ui *ui, const char *name, hex_rect rect, float *share);
/* Returns whether the value changed. */
bool hex_ui_whole_slider(hex_ui *ui, const char *name, hex_rect rect, int least, int most, int *value);

/* Returns the space to take rows from, off its top. Give what is left of it to the end. */
hex_rect hex_ui_scroll_begin(hex_ui *ui, hex_scroll *scroll, hex_rect view);
void hex_ui_scroll_end(hex_ui *ui, hex_scroll *scroll, hex_rect view, hex_rect left);

#endif
