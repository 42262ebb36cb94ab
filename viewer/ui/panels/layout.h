/* Lays out the whole interface. */
#ifndef HEX_VIEWER_UI_PANELS_LAYOUT_H
#define HEX_VIEWER_UI_PANELS_LAYOUT_H

#include "ui/ui.h"

/* One pass over all the widgets. */
void hex_ui_lay_out(hex_ui *ui);

#endif
