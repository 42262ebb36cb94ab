/* The parts of the interface. Each takes its place out of `room`, the space that is still free. */
#ifndef HEX_VIEWER_UI_PANELS_PANELS_H
#define HEX_VIEWER_UI_PANELS_PANELS_H

#include "ui/actions.h"
#include "ui/toolkit/card.h"

void hex_show_preview(hex_ui *ui);
void hex_show_selection_box(hex_ui *ui);
/* `hit` is what the pointer is on, or null. */
void hex_show_selecting(hex_ui *ui, const hex_pick_query *query, const hex_hit *hit);
void hex_show_top_bars(hex_ui *ui, hex_rect *room);
void hex_show_toolbar(hex_ui *ui, hex_rect *room);
void hex_show_forms(hex_ui *ui, hex_rect *room);
/* Returns where it ends at the bottom. */
float hex_show_palette(hex_ui *ui, hex_rect *room);
void hex_show_problem(hex_ui *ui, hex_rect *room);
void hex_show_new_shapes(hex_ui *ui, hex_rect *room);
/* Returns whether the daemon's problem is only that, so that it needs no banner of its own. */
bool hex_show_trust_question(hex_ui *ui, hex_rect *room);
/* In the title of the world's card. */
void hex_show_world_buttons(hex_ui *ui, hex_rect card);
void hex_show_cell(hex_ui *ui, hex_rect *room);
void hex_show_agent(hex_ui *ui, hex_rect *room);
void hex_show_legend(hex_ui *ui, hex_rect *room);
void hex_show_toasts(hex_ui *ui, hex_rect room);
void hex_show_help(hex_ui *ui);

/* What is in the drawer, or in the palette. These take rows off the top of `rows`. */
void hex_list_rules(hex_ui *ui, hex_rect *rows);
void hex_list_parameter(hex_ui *ui, hex_rect *rows, const char *rule, const json_t *parameter);
void hex_list_world(hex_ui *ui, hex_rect *rows);
void hex_list_selection(hex_ui *ui, hex_rect *rows);
void hex_list_scenes(hex_ui *ui, hex_rect *rows);
void hex_list_write_back(hex_ui *ui, hex_rect *rows);
void hex_list_untrusted(hex_ui *ui, hex_rect *rows);
void hex_list_views(hex_ui *ui, hex_rect *rows);

#endif
