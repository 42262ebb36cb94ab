/* Shares the window among the panels, and has the pieces that they have in common. */
#include "ui/panels/panels.h"

/* In a smaller window than this, in points, the interface shrinks. */
static const float LEAST_WIDTH = 480, LEAST_HEIGHT = 300, LEAST_SCALE = 0.5F;

enum { DRAWER_WIDTH = 264, TITLE_HEIGHT = 32, MARGIN = 6 };

hex_card hex_begin_card(hex_ui *ui, const char *title, hex_rect most, hex_scroll *scroll, bool *closed) {
    hex_card card = {.scroll = scroll, .frame = most};
    card.frame.height = fmaxf(fminf(most.height, TITLE_HEIGHT + scroll->content + MARGIN), TITLE_HEIGHT + MARGIN);
    hex_ui_panel(ui, title, card.frame, HEX_PANEL_INK);
    card.view = hex_rect_inset(card.frame, MARGIN, 0);
    hex_rect head = hex_take_top(&card.view, TITLE_HEIGHT);
    card.view.height -= MARGIN;
    if (closed)
        *closed =
            hex_ui_button(ui, "close", hex_rect_inset(hex_take_right(&head, 22), 0, 5), HEX_CLOSE_ICON, HEX_PLAIN);
    hex_text_line(&ui->canvas, hex_rect_inset(head, 6, 0), (hex_pen){HEX_TEXT_INK, HEX_BOLD_TYPE, HEX_TO_LEFT}, title);
    card.rows = hex_ui_scroll_begin(ui, scroll, card.view);
    return card;
}

void hex_end_card(hex_ui *ui, const hex_card *card) { hex_ui_scroll_end(ui, card->scroll, card->view, card->rows); }

void hex_list_heading(hex_ui *ui, hex_rect *rows, const char *text) {
    hex_take_top(rows, 6);
    hex_text_line(&ui->canvas, hex_rect_inset(hex_take_top(rows, HEX_ROW), 6, 0),
                  (hex_pen){HEX_TEXT_INK, HEX_BOLD_TYPE, HEX_TO_LEFT}, text);
}

void hex_list_text(hex_ui *ui, hex_rect *rows, hex_ink ink, const char *text) {
    const hex_pen pen = {ink, HEX_SMALL_TYPE, HEX_TO_LEFT};
    if (text[0]) hex_take_top(rows, hex_text_wrap(&ui->canvas, hex_rect_inset(*rows, 6, 0), pen, text) + 4);
}

bool hex_list_number(hex_ui *ui, hex_rect *rows, const char *label, int least, int most, int *value) {
    const hex_rect line = hex_rect_inset(hex_take_top(rows, 20), 6, 0);
    const bool changed =
        hex_ui_whole_slider(ui, label, hex_rect_inset(hex_take_top(rows, 18), 2, 0), least, most, value);
    hex_text_line(&ui->canvas, line, (hex_pen){.ink = HEX_DIM_INK}, label);
    hex_text_format(&ui->canvas, line, (hex_pen){HEX_TEXT_INK, HEX_BODY_TYPE, HEX_TO_RIGHT}, "%d", *value);
    return changed;
}

bool hex_is_unfolded(const hex_hands *hands, const char *name) { return json_object_get(hands->unfolded, name); }

void hex_toggle_fold(hex_hands *hands, const char *name) {
    if (json_object_del(hands->unfolded, name) != 0) json_object_set_new(hands->unfolded, name, json_true());
}

/* Returns where it ends at the bottom. */
static float show_drawer(hex_hands *hands, hex_rect *room) {
    const hex_drawer open = hands->drawer;
    if (open == HEX_NO_DRAWER) return 0;
    const bool rules = open == HEX_RULES_DRAWER, views = open == HEX_VIEW_DRAWER;
    const char *title = rules ? "Rules" : views ? "View" : "World";
    bool closed = false;
    hex_card card =
        hex_begin_card(&hands->ui, title, hex_take_right(room, DRAWER_WIDTH), &hands->drawer_scroll, &closed);
    (rules ? hex_list_rules : views ? hex_list_views : hex_list_world)(hands, &card.rows);
    hex_end_card(&hands->ui, &card);
    hex_take_right(room, HEX_GAP);
    if (closed) hands->drawer = HEX_NO_DRAWER;
    return card.frame.y + card.frame.height;
}

static void show_banners(hex_hands *hands, hex_rect *room) {
    hex_show_problem(hands, room);
    hex_show_new_shapes(hands, room);
}

static void show_panels(hex_hands *hands) {
    hex_rect room = hex_rect_inset(hands->ui.canvas.clip, HEX_GAP, HEX_GAP);
    hex_show_top_bars(hands, &room);
    hex_show_toolbar(hands, &room);
    /* Where room is short, an error comes before all else. */
    const bool is_narrow = room.width < 900;
    if (is_narrow) show_banners(hands, &room);
    const hex_rect all = room;
    const float drawer_end = show_drawer(hands, &room), palette_end = hex_show_palette(hands, &room);
    if (!is_narrow) show_banners(hands, &room);
    const float left = room.x;
    hex_show_cell(hands, &room);

    /* What lies along the bottom goes into the corners, if the panels at the sides end well above them. */
    const float clear_above = all.y + all.height * 0.6F;
    if (drawer_end < clear_above) room.width = all.x + all.width - room.x;
    if (palette_end < clear_above && room.x == left) hex_take_left(&room, all.x - room.x);
    hex_show_agent(hands, &room);
    hex_show_legend(hands, &room);
    hex_show_notes(hands, room);
}

void hex_hands_lay_out(hex_hands *hands) {
    const hex_stage *stage = hands->stage;
    hex_ui *ui = &hands->ui;
    const float fit = fminf((float)stage->width / LEAST_WIDTH, (float)stage->height / LEAST_HEIGHT);
    const float scale = fminf(hands->scale, fmaxf(floorf(fit * 16) / 16, LEAST_SCALE));
    glm_vec2_divs(hands->pointer, scale, ui->pointer);
    hex_ui_begin(ui, stage->width, stage->height, scale);
    if (!hands->hidden) {
        hex_show_preview(hands);
        show_panels(hands);
    }
    if (hands->help) hex_show_help(hands);
    hex_ui_end(ui);
    hands->laid_out = true;
}
