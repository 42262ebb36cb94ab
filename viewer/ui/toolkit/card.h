/* A card: a panel with a title and rows that scroll. */
#ifndef HEX_VIEWER_UI_TOOLKIT_CARD_H
#define HEX_VIEWER_UI_TOOLKIT_CARD_H

#include "ui/toolkit/widgets.h"

/* A panel with a title, as high as its rows need and `most` allows. Take them off the top of `rows`.
 * If `closed` is given it has a button to close it, and that is set when it is clicked. */
typedef struct hex_card {
    hex_scroll *scroll;
    hex_rect frame, view, rows;
} hex_card;

hex_card hex_begin_card(hex_widgets *widgets, const char *title, hex_rect most, hex_scroll *scroll, bool *closed);
void hex_end_card(hex_widgets *widgets, const hex_card *card);

/* Rows that cards share. */
void hex_list_heading(hex_widgets *widgets, hex_rect *rows, const char *text);
void hex_list_text(hex_widgets *widgets, hex_rect *rows, hex_rgba color, const char *text);
bool hex_list_number(hex_widgets *widgets, hex_rect *rows, const char *label, int least, int most, int *value);

#endif
