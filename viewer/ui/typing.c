/* Edits the text of a field, and acts on it at Enter. */
#include "ui/typing.h"

#include "ui/actions.h"
#include "ui/checkpoint_actions.h"

static bool field_shows(const hex_ui *ui) {
    if (ui->hidden || ui->help || ui->brush.down || ui->brush.drag.active || ui->selection.drag.active || ui->steering)
        return false;
    if (ui->typing == HEX_CHECKPOINT_TYPING) return ui->drawer == HEX_WORLD_DRAWER;
    return ui->brush.tool == (ui->typing == HEX_STAMP_TYPING ? HEX_SELECT_TOOL : HEX_PAINT_TOOL);
}

/* A space would be refused, and the daemon would replace a stamp of the same name. */
static void keep_stamp(hex_ui *ui) {
    char *typed = hex_trim(ui->typed);
    for (char *space = strchr(typed, ' '); space; space = strchr(space, ' ')) *space = '-';
    char *name = hex_free_name(ui->selection.stamps, typed[0] ? typed : "stamp");
    hex_selection_keep(&ui->selection, &ui->daemon, name);
    free(name);
}

static void take_best_match(hex_ui *ui) {
    const json_t *blocks = json_object_get(ui->daemon.state, "blocks");
    for (int rank = HEX_MATCH_RANKS; rank > 0; rank--)
        for (size_t i = 0; i < json_array_size(blocks); i++) {
            const json_t *block = json_array_get(blocks, i);
            if (!hex_is_paintable(&ui->brush, block) || hex_match_rank(block, ui->typed) != rank) continue;
            snprintf(ui->brush.block.text, sizeof ui->brush.block.text, "%s", hex_member_text(block, "name"));
            return;
        }
}

static void enter(hex_ui *ui) {
    if (ui->typing == HEX_CHECKPOINT_TYPING) hex_make_checkpoint(ui);
    if (ui->typing == HEX_STAMP_TYPING) keep_stamp(ui);
    if (ui->typing == HEX_SEARCH_TYPING && ui->typed[0]) take_best_match(ui);
    hex_set_typing(ui, HEX_NO_TYPING);
}

bool hex_take_typing(hex_ui *ui, const SDL_Event *event) {
    if (ui->typing && !field_shows(ui)) hex_set_typing(ui, HEX_NO_TYPING);
    if (!ui->typing || (event->type != SDL_TEXTINPUT && event->type != SDL_KEYDOWN)) return false;
    size_t size = strlen(ui->typed);
    const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (event->type == SDL_TEXTINPUT && size + strlen(event->text.text) < sizeof ui->typed)
        snprintf(ui->typed + size, sizeof ui->typed - size, "%s", event->text.text);
    if (key == SDLK_BACKSPACE && size) {
        while (--size && (ui->typed[size] & 0xc0) == 0x80) {
        }
        ui->typed[size] = '\0';
    }
    if (key == SDLK_RETURN || key == SDLK_KP_ENTER || (key == SDLK_F5 && ui->typing == HEX_CHECKPOINT_TYPING))
        enter(ui);
    if (key == SDLK_ESCAPE) hex_set_typing(ui, HEX_NO_TYPING);
    ui->laid_out = false;
    return true;
}
