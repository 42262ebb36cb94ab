/* The parts of the interface. Each takes its place out of `room`, the space that is still free. */
#ifndef HEX_VIEWER_UI_PANELS_PANELS_H
#define HEX_VIEWER_UI_PANELS_PANELS_H

#include "ui/actions.h"

void hex_show_preview(hex_ui *ui);
void hex_show_top_bars(hex_ui *ui, hex_rect *room);
void hex_show_toolbar(hex_ui *ui, hex_rect *room);
/* Returns where it ends at the bottom. */
float hex_show_palette(hex_ui *ui, hex_rect *room);
void hex_show_problem(hex_ui *ui, hex_rect *room);
void hex_show_new_shapes(hex_ui *ui, hex_rect *room);
void hex_show_cell(hex_ui *ui, hex_rect *room);
void hex_show_agent(hex_ui *ui, hex_rect *room);
void hex_show_legend(hex_ui *ui, hex_rect *room);
void hex_show_toasts(hex_ui *ui, hex_rect room);
void hex_show_help(hex_ui *ui);

/* What is in the drawer. These take rows off the top of `rows`. */
void hex_list_rules(hex_ui *ui, hex_rect *rows);
void hex_list_parameter(hex_ui *ui, hex_rect *rows, const char *rule, const json_t *parameter);
void hex_list_world(hex_ui *ui, hex_rect *rows);
void hex_list_views(hex_ui *ui, hex_rect *rows);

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

bool hex_is_unfolded(const hex_ui *ui, const char *name);
void hex_toggle_fold(hex_ui *ui, const char *name);

#endif
