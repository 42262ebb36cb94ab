/* The interface's icons. They are drawn from outlines, so they need no font and are sharp at any scale. */
#ifndef HEX_VIEWER_UI_TOOLKIT_ICONS_H
#define HEX_VIEWER_UI_TOOLKIT_ICONS_H

#include "ui/toolkit/font.h"

typedef enum hex_icon {
    HEX_LOOK_ICON,
    HEX_PICK_ICON,
    HEX_PAINT_ICON,
    HEX_DIG_ICON,
    HEX_HEAT_ICON,
    HEX_COOL_ICON,
    HEX_IMPURITY_ICON,
    HEX_SAMPLE_ICON,
    HEX_GLAZE_ICON,
    HEX_SELECT_ICON,
    HEX_FREEHAND_ICON,
    HEX_LINE_ICON,
    HEX_BOX_ICON,
    HEX_PRISM_ICON,
    HEX_BALL_ICON,
    HEX_FLOOD_ICON,
    HEX_REPLACE_ICON,
    HEX_HOLLOW_ICON,
    HEX_OPEN_ICON,
    HEX_PLANE_ICON,
    HEX_COPY_ICON,
    HEX_CUT_ICON,
    HEX_PASTE_ICON,
    HEX_MIRROR_ICON,
    HEX_TURN_ICON,
    HEX_UP_ICON,
    HEX_DOWN_ICON,
    HEX_SEARCH_ICON,
    HEX_PLAY_ICON,
    HEX_PAUSE_ICON,
    HEX_STEP_ICON,
    HEX_MINUS_ICON,
    HEX_PLUS_ICON,
    HEX_RESET_ICON,
    HEX_UNDO_ICON,
    HEX_REDO_ICON,
    HEX_REWIND_ICON,
    HEX_FLAG_ICON,
    HEX_VIEW_ICON,
    HEX_RULES_ICON,
    HEX_CAMERA_ICON,
    HEX_RECORD_ICON,
    HEX_HELP_ICON,
    HEX_CLOSE_ICON,
    HEX_FOLDED_ICON,
    HEX_UNFOLDED_ICON,
    HEX_WARNING_ICON,
    HEX_SWATCH_ICON,
    HEX_DISC_ICON, /* fills its square */
    HEX_ICONS
} hex_icon;

hex_bitmap hex_icon_bitmap(hex_icon icon, int size);

#endif
