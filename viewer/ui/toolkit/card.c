/* Draws a card's frame, and the kinds of row that cards share. */
#include "ui/toolkit/card.h"

enum { TITLE_HEIGHT = 32, MARGIN = 6 };

hex_card hex_begin_card(hex_widgets *widgets, const char *title, hex_rect most, hex_scroll *scroll, bool *closed) {
    hex_card card = {.scroll = scroll, .frame = most};
    card.frame.height = fmaxf(fminf(most.height, TITLE_HEIGHT + scroll->content + MARGIN), TITLE_HEIGHT + MARGIN);
    hex_widget_panel(widgets, title, card.frame, HEX_PANEL_COLOR);
    card.view = hex_rect_inset(card.frame, MARGIN, 0);
    hex_rect head = hex_take_top(&card.view, TITLE_HEIGHT);
    card.view.height -= MARGIN;
    if (closed)
        *closed = hex_widget_button(widgets, "close", hex_rect_inset(hex_take_right(&head, 22), 0, 5), HEX_CLOSE_ICON,
                                    HEX_PLAIN);
    hex_text_line(&widgets->canvas, hex_rect_inset(head, 6, 0),
                  (hex_text_style){HEX_TEXT_COLOR, HEX_BOLD_FONT, HEX_TO_LEFT}, title);
    card.rows = hex_widget_scroll_begin(widgets, scroll, card.view);
    return card;
}

void hex_end_card(hex_widgets *widgets, const hex_card *card) {
    hex_widget_scroll_end(widgets, card->scroll, card->view, card->rows);
}

void hex_list_heading(hex_widgets *widgets, hex_rect *rows, const char *text) {
    hex_take_top(rows, 6);
    hex_text_line(&widgets->canvas, hex_rect_inset(hex_take_top(rows, HEX_ROW), 6, 0),
                  (hex_text_style){HEX_TEXT_COLOR, HEX_BOLD_FONT, HEX_TO_LEFT}, text);
}

void hex_list_text(hex_widgets *widgets, hex_rect *rows, hex_rgba color, const char *text) {
    const hex_text_style style = {color, HEX_SMALL_FONT, HEX_TO_LEFT};
    if (text[0]) hex_take_top(rows, hex_text_wrap(&widgets->canvas, hex_rect_inset(*rows, 6, 0), style, text) + 4);
}

bool hex_list_number(hex_widgets *widgets, hex_rect *rows, const char *label, int least, int most, int *value) {
    const hex_rect line = hex_rect_inset(hex_take_top(rows, 20), 6, 0);
    const bool changed =
        hex_widget_whole_slider(widgets, label, hex_rect_inset(hex_take_top(rows, 18), 2, 0), least, most, value);
    hex_text_line(&widgets->canvas, line, (hex_text_style){.color = HEX_DIM_COLOR}, label);
    hex_text_format(&widgets->canvas, line, (hex_text_style){HEX_TEXT_COLOR, HEX_BODY_FONT, HEX_TO_RIGHT}, "%d",
                    *value);
    return changed;
}
