/* The buttons that pack a world and write its config, and the question about code that came with one. */
#include "base/text.h"
#include "ui/panels/panels.h"
#include "ui/sharing_actions.h"

enum { WIDEST = 520, PAD = 12 };

void hex_show_world_buttons(hex_ui *ui, hex_rect card) {
    hex_widgets *widgets = &ui->widgets;
    hex_rect head = hex_rect_inset(hex_take_top(&card, 32), 0, 4);
    hex_take_right(&head, 32);
    const hex_rect pack = hex_rect_inset(hex_take_right(&head, 64), 2, 0);
    const hex_rect open = hex_rect_inset(hex_take_right(&head, 64), 2, 0);
    hex_widget_tip(widgets, pack, "Make one file of this world and all that it needs, to share (Ctrl+E)");
    if (hex_widget_choice(widgets, "pack", pack, "Pack", false)) hex_pack_world(ui);
    hex_widget_tip(widgets, open, "Go to another scene or world (Ctrl+O)");
    if (hex_widget_choice(widgets, "open", open, "Open", false)) hex_toggle_scenes(ui);
}

void hex_list_write_back(hex_ui *ui, hex_rect *rows) {
    const json_t *tweaks = json_object_get(ui->daemon.state, "tweaks");
    if (json_object_size(tweaks) == (json_object_get(tweaks, "daemon.rate") != NULL)) return;
    hex_take_top(rows, 4);
    const hex_rect button = hex_take_top(rows, HEX_ROW);
    hex_widget_tip(&ui->widgets, button, "Put the changed values in the config's file. Its comments stay.");
    if (hex_widget_choice(&ui->widgets, "write config", button, "Write the changes to the file", false))
        hex_daemon_model_call(&ui->daemon, "write_config", "write_config", NULL);
}

static void ask(hex_ui *ui, hex_rect *room, const json_t *code, uint64_t id) {
    hex_widgets *widgets = &ui->widgets;
    const bool can_trust = json_is_true(json_object_get(code, "can_trust"));
    char *text = hex_format("This world comes with code, which could do anything that you can. Until you trust it, its "
                            "blocks are inert.%s",
                            can_trust ? "" : " To run it, start the daemon with --trust.");
    const char *sources = hex_member_text(code, "sources");
    const hex_text_style plain = {.color = HEX_TEXT_COLOR}, named = {HEX_ACCENT_COLOR, HEX_BOLD_FONT, HEX_TO_LEFT};
    const hex_rect measure = {.width = fminf(room->width, WIDEST) - 2 * PAD};
    const float height = hex_text_wrap(&widgets->canvas, measure, (hex_text_style){0}, text) +
                         hex_text_wrap(&widgets->canvas, measure, (hex_text_style){.type = named.type}, sources);
    const float shown = fminf(height + 4, fmaxf(room->height * 0.5F, 48));
    hex_rect frame = hex_take_top(room, shown + HEX_ROW + 2 * PAD + 4);
    frame = hex_rect_inset(frame, roundf((frame.width - measure.width) / 2) - PAD, 0);
    hex_take_top(room, HEX_GAP);
    hex_widget_panel(widgets, "trust", frame, HEX_PANEL_COLOR);
    frame = hex_rect_inset(frame, PAD, PAD);
    hex_rect buttons = hex_take_bottom(&frame, HEX_ROW);
    hex_rect rows = hex_widget_scroll_begin(widgets, &ui->problem_scroll, frame);
    hex_take_top(&rows, hex_text_wrap(&widgets->canvas, rows, plain, text) + 4);
    hex_take_top(&rows, hex_text_wrap(&widgets->canvas, rows, named, sources));
    hex_widget_scroll_end(widgets, &ui->problem_scroll, frame, rows);
    free(text);

    if (hex_widget_choice(widgets, "distrust", hex_take_right(&buttons, 96), "Leave it off", true)) ui->distrusted = id;
    if (!can_trust) return;
    const hex_rect trust = hex_rect_inset(hex_take_right(&buttons, 128), 6, 0);
    char *tip = hex_format("You can read it first in %s", hex_member_text(code, "folder"));
    hex_widget_tip(widgets, trust, tip);
    free(tip);
    if (hex_widget_choice(widgets, "trust", trust, "Trust and run", false))
        hex_daemon_model_call(&ui->daemon, "trust", "trust", NULL);
}

static uint64_t id_of(const json_t *code) { return hex_name_hash(hex_member_text(code, "folder")) | 1; }

bool hex_show_trust_question(hex_ui *ui, hex_rect *room) {
    const json_t *code = json_object_get(ui->daemon.state, "untrusted");
    if (!json_is_object(code)) return false;
    if (ui->distrusted != id_of(code)) ask(ui, room, code, id_of(code));
    return strstr(hex_member_text(ui->daemon.state, "problem"), "only with --trust");
}

void hex_list_untrusted(hex_ui *ui, hex_rect *rows) {
    const json_t *code = json_object_get(ui->daemon.state, "untrusted");
    if (!json_is_object(code) || ui->distrusted != id_of(code)) return;
    hex_take_top(rows, 6);
    if (hex_widget_choice(&ui->widgets, "reconsider", hex_take_top(rows, HEX_ROW), "About the code that is off", false))
        ui->distrusted = 0;
}
