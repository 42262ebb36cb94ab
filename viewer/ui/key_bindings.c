/* The table of keys, and the search through it. */
#include "ui/key_bindings.h"

#include "camera/controls.h"

enum { CTRL = 1, SHIFT = 2, REPEATS = 4 };

typedef struct binding {
    SDL_Keycode key;
    SDL_Scancode place; /* serves on a layout that has no such key, such as a Cyrillic one */
    int flags;
    hex_ui_action action;
} binding;

/* The first that fits is taken. Shift is needed where it is named, and else allowed. */
static const binding bindings[] = {{SDLK_SPACE, SDL_SCANCODE_SPACE, 0, HEX_PAUSE},
                                   {SDLK_PERIOD, SDL_SCANCODE_PERIOD, REPEATS, HEX_STEP},
                                   {SDLK_MINUS, SDL_SCANCODE_MINUS, 0, HEX_SLOW_DOWN},
                                   {SDLK_KP_MINUS, SDL_SCANCODE_KP_MINUS, 0, HEX_SLOW_DOWN},
                                   {SDLK_PLUS, SDL_SCANCODE_KP_PLUS, 0, HEX_SPEED_UP},
                                   {SDLK_EQUALS, SDL_SCANCODE_EQUALS, 0, HEX_SPEED_UP},
                                   {SDLK_r, SDL_SCANCODE_R, CTRL, HEX_RESET},
                                   {SDLK_s, SDL_SCANCODE_S, CTRL, HEX_SAVE},
                                   {SDLK_e, SDL_SCANCODE_E, CTRL, HEX_PACK},
                                   {SDLK_o, SDL_SCANCODE_O, CTRL, HEX_SHOW_SCENES},
                                   {SDLK_F5, SDL_SCANCODE_F5, 0, HEX_CHECKPOINT},
                                   {SDLK_F6, SDL_SCANCODE_F6, 0, HEX_REWIND},
                                   {SDLK_k, SDL_SCANCODE_K, 0, HEX_SHOW_WORLD},
                                   {SDLK_z, SDL_SCANCODE_Z, CTRL | SHIFT | REPEATS, HEX_REDO},
                                   {SDLK_z, SDL_SCANCODE_Z, CTRL | REPEATS, HEX_UNDO},
                                   {SDLK_y, SDL_SCANCODE_Y, CTRL | REPEATS, HEX_REDO},
                                   {SDLK_c, SDL_SCANCODE_C, CTRL, HEX_COPY},
                                   {SDLK_x, SDL_SCANCODE_X, CTRL, HEX_CUT},
                                   {SDLK_DELETE, SDL_SCANCODE_DELETE, 0, HEX_CUT},
                                   {SDLK_v, SDL_SCANCODE_V, CTRL, HEX_PASTE},
                                   {SDLK_t, SDL_SCANCODE_T, SHIFT, HEX_TURN_BACK},
                                   {SDLK_t, SDL_SCANCODE_T, 0, HEX_TURN},
                                   {SDLK_m, SDL_SCANCODE_M, CTRL, HEX_MIRROR},
                                   {SDLK_UP, SDL_SCANCODE_PAGEUP, CTRL | REPEATS, HEX_LIFT},
                                   {SDLK_DOWN, SDL_SCANCODE_PAGEDOWN, CTRL | REPEATS, HEX_SINK},
                                   {SDLK_l, SDL_SCANCODE_L, 0, HEX_TAKE_LINE},
                                   {SDLK_u, SDL_SCANCODE_U, 0, HEX_TAKE_BOX},
                                   {SDLK_y, SDL_SCANCODE_Y, 0, HEX_TAKE_PRISM},
                                   {SDLK_o, SDL_SCANCODE_O, 0, HEX_TAKE_BALL},
                                   {SDLK_j, SDL_SCANCODE_J, SHIFT, HEX_TAKE_REPLACE},
                                   {SDLK_j, SDL_SCANCODE_J, 0, HEX_TAKE_FLOOD},
                                   {SDLK_i, SDL_SCANCODE_I, 0, HEX_DRAW_ON_PLANE},
                                   {SDLK_f, SDL_SCANCODE_F, CTRL, HEX_SEARCH},
                                   {SDLK_LEFTBRACKET, SDL_SCANCODE_LEFTBRACKET, REPEATS, HEX_SHRINK_BRUSH},
                                   {SDLK_RIGHTBRACKET, SDL_SCANCODE_RIGHTBRACKET, REPEATS, HEX_GROW_BRUSH},
                                   {SDLK_b, SDL_SCANCODE_B, SHIFT | REPEATS, HEX_LAST_SWATCH},
                                   {SDLK_b, SDL_SCANCODE_B, REPEATS, HEX_NEXT_SWATCH},
                                   {SDLK_r, SDL_SCANCODE_R, 0, HEX_SHOW_RULES},
                                   {SDLK_v, SDL_SCANCODE_V, 0, HEX_SHOW_VIEWS},
                                   {SDLK_m, SDL_SCANCODE_M, SHIFT, HEX_LAST_MODE},
                                   {SDLK_m, SDL_SCANCODE_M, 0, HEX_NEXT_MODE},
                                   {SDLK_c, SDL_SCANCODE_C, 0, HEX_NEXT_CUT},
                                   {SDLK_x, SDL_SCANCODE_X, 0, HEX_FLIP_CUT},
                                   {SDLK_UP, SDL_SCANCODE_PAGEUP, REPEATS, HEX_RAISE_CUT},
                                   {SDLK_DOWN, SDL_SCANCODE_PAGEDOWN, REPEATS, HEX_LOWER_CUT},
                                   {SDLK_f, SDL_SCANCODE_F, SHIFT, HEX_SEE_LESS_FAR},
                                   {SDLK_f, SDL_SCANCODE_F, 0, HEX_SEE_FARTHER},
                                   {SDLK_HOME, SDL_SCANCODE_HOME, 0, HEX_GO_HOME},
                                   {SDLK_n, SDL_SCANCODE_N, SHIFT, HEX_LAST_AGENT},
                                   {SDLK_n, SDL_SCANCODE_N, 0, HEX_NEXT_AGENT},
                                   {SDLK_g, SDL_SCANCODE_G, 0, HEX_FOLLOW_AGENT},
                                   {SDLK_RETURN, SDL_SCANCODE_RETURN, 0, HEX_STEER_AGENT},
                                   {SDLK_p, SDL_SCANCODE_P, 0, HEX_SHOOT},
                                   {SDLK_F12, SDL_SCANCODE_F12, 0, HEX_SHOOT},
                                   {SDLK_F9, SDL_SCANCODE_F9, 0, HEX_RECORD},
                                   {SDLK_TAB, SDL_SCANCODE_TAB, 0, HEX_HIDE},
                                   {SDLK_h, SDL_SCANCODE_H, 0, HEX_SHOW_HELP},
                                   {SDLK_F1, SDL_SCANCODE_F1, 0, HEX_SHOW_HELP},
                                   {SDLK_SLASH, SDL_SCANCODE_SLASH, SHIFT, HEX_SHOW_HELP},
                                   {SDLK_ESCAPE, SDL_SCANCODE_ESCAPE, 0, HEX_ESCAPE}};

static const binding *binding_of(const SDL_Keysym *key, bool by_place) {
    for (const binding *it = bindings; it < bindings + HEX_COUNT(bindings); it++)
        if ((by_place ? it->place == key->scancode : it->key == key->sym) &&
            !(it->flags & CTRL) == !(key->mod & KMOD_CTRL) && (!(it->flags & SHIFT) || key->mod & KMOD_SHIFT))
            return it;
    return NULL;
}

void hex_ui_act_on_key(hex_ui *ui, const SDL_KeyboardEvent *key) {
    const SDL_Keysym *sym = &key->keysym;
    if (sym->mod & (KMOD_LALT | KMOD_GUI) || (hex_is_flight_key(sym->scancode) && !(sym->mod & KMOD_CTRL))) return;
    if (sym->scancode >= SDL_SCANCODE_1 && sym->scancode <= SDL_SCANCODE_0) {
        if (!key->repeat) hex_take_tool(ui, (hex_tool)(sym->scancode - SDL_SCANCODE_1));
        return;
    }
    const binding *found = binding_of(sym, false);
    if (!found && (sym->sym < SDLK_a || sym->sym > SDLK_z)) found = binding_of(sym, true);
    if (!found) return;
    /* A held key must not run ahead of a slow daemon. */
    const bool waits = !ui->daemon.settled && found->action <= HEX_REDO;
    if (!key->repeat || (found->flags & REPEATS && !waits)) hex_ui_act(ui, found->action);
}
