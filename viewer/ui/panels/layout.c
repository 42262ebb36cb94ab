/* Shares the window among the panels. */
#include "ui/panels/layout.h"

#include "ui/panels/panels.h"

/* In a smaller window than this, in points, the interface shrinks. */
static const float LEAST_WIDTH = 480, LEAST_HEIGHT = 300, LEAST_SCALE = 0.5F;

enum { DRAWER_WIDTH = 264 };

/* Returns where it ends at the bottom. */
static float show_drawer(hex_ui *ui, hex_rect *room) {
    const hex_drawer open = ui->drawer;
    static const struct {
        const char *title;
        void (*list)(hex_ui *ui, hex_rect *rows);
    } drawers[] = {[HEX_RULES_DRAWER] = {"Rules", hex_list_rules},
                   [HEX_VIEW_DRAWER] = {"View", hex_list_views},
                   [HEX_WORLD_DRAWER] = {"World", hex_list_world},
                   [HEX_SCENES_DRAWER] = {"Open", hex_list_scenes}};
    if (!drawers[open].list) return 0;
    bool closed = false;
    hex_card card = hex_begin_card(&ui->widgets, drawers[open].title, hex_take_right(room, DRAWER_WIDTH),
                                   &ui->drawer_scroll, &closed);
    drawers[open].list(ui, &card.rows);
    hex_end_card(&ui->widgets, &card);
    if (open == HEX_WORLD_DRAWER) hex_show_world_buttons(ui, card.frame);
    hex_take_right(room, HEX_GAP);
    if (closed) ui->drawer = HEX_NO_DRAWER;
    return card.frame.y + card.frame.height;
}

static void show_banners(hex_ui *ui, hex_rect *room) {
    if (!hex_show_trust_question(ui, room)) hex_show_problem(ui, room);
    hex_show_new_shapes(ui, room);
}

static void show_panels(hex_ui *ui) {
    hex_rect room = hex_rect_inset(ui->widgets.canvas.clip, HEX_GAP, HEX_GAP);
    hex_show_top_bars(ui, &room);
    hex_show_toolbar(ui, &room);
    /* Where room is short, an error comes before all else. */
    const bool is_narrow = room.width < 900;
    if (is_narrow) show_banners(ui, &room);
    const hex_rect all = room;
    const float drawer_end = show_drawer(ui, &room), palette_end = hex_show_palette(ui, &room);
    if (!is_narrow) show_banners(ui, &room);
    const float left = room.x;
    hex_show_forms(ui, &room);
    hex_show_cell(ui, &room);

    /* What lies along the bottom goes into the corners, if the panels at the sides end well above them. */
    const float clear_above = all.y + all.height * 0.6F;
    if (drawer_end < clear_above) room.width = all.x + all.width - room.x;
    if (palette_end < clear_above && room.x == left) hex_take_left(&room, all.x - room.x);
    hex_show_agent(ui, &room);
    hex_show_legend(ui, &room);
    hex_show_toasts(ui, room);
}

void hex_ui_lay_out(hex_ui *ui) {
    const hex_world_view *view = ui->view;
    hex_widgets *widgets = &ui->widgets;
    const float fit = fminf((float)view->width / LEAST_WIDTH, (float)view->height / LEAST_HEIGHT);
    const float scale = fminf(ui->scale, fmaxf(floorf(fit * 16) / 16, LEAST_SCALE));
    glm_vec2_divs(ui->pointer, scale, widgets->pointer);
    hex_widgets_begin(widgets, view->width, view->height, scale);
    if (!ui->hidden) {
        hex_show_preview(ui);
        show_panels(ui);
    }
    if (ui->help) hex_show_help(ui);
    hex_widgets_end(widgets);
    ui->laid_out = true;
}
