/* All that a key or a button can do. */
#ifndef HEX_VIEWER_UI_ACTIONS_H
#define HEX_VIEWER_UI_ACTIONS_H

#include "ui/ui.h"

typedef enum hex_ui_action {
    HEX_PAUSE,
    HEX_STEP,
    HEX_SLOW_DOWN,
    HEX_SPEED_UP,
    HEX_RESET,
    HEX_SAVE,
    HEX_CHECKPOINT,
    HEX_REWIND,
    HEX_COPY,
    HEX_CUT,
    HEX_PASTE,
    HEX_TURN,
    HEX_TURN_BACK,
    HEX_MIRROR,
    HEX_LIFT,
    HEX_SINK,
    HEX_UNDO,
    HEX_REDO,
    HEX_TAKE_LINE, /* these six are in the order of hex_form */
    HEX_TAKE_BOX,
    HEX_TAKE_PRISM,
    HEX_TAKE_BALL,
    HEX_TAKE_FLOOD,
    HEX_TAKE_REPLACE,
    HEX_DRAW_ON_PLANE,
    HEX_SEARCH,
    HEX_SHRINK_BRUSH,
    HEX_GROW_BRUSH,
    HEX_NEXT_SWATCH,
    HEX_LAST_SWATCH,
    HEX_SHOW_WORLD,
    HEX_SHOW_SCENES,
    HEX_PACK,
    HEX_SHOW_RULES,
    HEX_SHOW_VIEWS,
    HEX_NEXT_MODE,
    HEX_LAST_MODE,
    HEX_NEXT_CUT,
    HEX_FLIP_CUT,
    HEX_RAISE_CUT,
    HEX_LOWER_CUT,
    HEX_SEE_FARTHER,
    HEX_SEE_LESS_FAR,
    HEX_GO_HOME,
    HEX_NEXT_AGENT,
    HEX_LAST_AGENT,
    HEX_FOLLOW_AGENT,
    HEX_STEER_AGENT,
    HEX_SHOOT,
    HEX_RECORD,
    HEX_HIDE,
    HEX_SHOW_HELP,
    HEX_ESCAPE
} hex_ui_action;

void hex_ui_act(hex_ui *ui, hex_ui_action action);

/* These end a stroke. A tool that has no forms gives way to the paint tool. */
void hex_take_tool(hex_ui *ui, hex_tool tool);
void hex_take_form(hex_ui *ui, hex_form form);
/* Through the picked cell, or else the one that the camera orbits, with the side toward the eye cut away. */
void hex_cut_along(hex_ui *ui, hex_axis axis);

#endif
