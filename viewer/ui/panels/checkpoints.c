/* The panel of the kept world: its file, and its checkpoints with the field that names a new one. */
#include "base/text.h"
#include "ui/panels/panels.h"

enum { TALL_ROW = 28 };

static const json_t *checkpoints_of(const hex_desk *desk) { return json_object_get(desk->state, "checkpoints"); }

static void call_by_name(hex_hands *hands, const char *method, const char *name) {
    hex_brush_release(&hands->brush);
    hex_desk_call(&hands->desk, NULL, method, json_pack("{s:s*}", "name", name));
}

/* The daemon would replace a checkpoint of the same name. */
static char *free_name(const hex_desk *desk, const char *typed) {
    char *name = hex_copy_text(typed);
    for (int number = 2; hex_desk_find(desk, "checkpoints", name); number++) {
        free(name);
        name = hex_format("%s-%d", typed, number);
    }
    return name;
}

static bool is_automatic(const json_t *checkpoint) { return json_is_true(json_object_get(checkpoint, "automatic")); }

static void set_naming(hex_hands *hands, bool naming) {
    if (naming != hands->naming) (naming ? SDL_StartTextInput : SDL_StopTextInput)();
    hands->naming = naming;
    if (!naming) hands->typed[0] = '\0';
}

void hex_make_checkpoint(hex_hands *hands) {
    const char *typed = hex_trim(hands->typed);
    char *name = typed[0] ? free_name(&hands->desk, typed) : NULL;
    call_by_name(hands, "checkpoint", name);
    free(name);
    set_naming(hands, false);
}

void hex_rewind_to_newest(hex_hands *hands) {
    const json_t *all = checkpoints_of(&hands->desk);
    const json_t *newest = json_array_get(all, json_array_size(all) - 1);
    if (newest && !is_automatic(newest))
        call_by_name(hands, "rewind", hex_text_of(newest, "name"));
    else
        hex_desk_note(&hands->desk, HEX_WARNING_TONE, "There is no checkpoint to rewind to; F5 makes one.");
}

bool hex_take_typing(hex_hands *hands, const SDL_Event *event) {
    if (hands->drawer != HEX_WORLD_DRAWER || hands->hidden || hands->help || hands->brush.down || hands->steering)
        set_naming(hands, false);
    if (!hands->naming || (event->type != SDL_TEXTINPUT && event->type != SDL_KEYDOWN)) return false;
    size_t size = strlen(hands->typed);
    const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (event->type == SDL_TEXTINPUT && size + strlen(event->text.text) < sizeof hands->typed)
        snprintf(hands->typed + size, sizeof hands->typed - size, "%s", event->text.text);
    if (key == SDLK_BACKSPACE && size) {
        while (--size && (hands->typed[size] & 0xc0) == 0x80) {
        }
        hands->typed[size] = '\0';
    }
    if (key == SDLK_RETURN || key == SDLK_KP_ENTER || key == SDLK_F5) hex_make_checkpoint(hands);
    if (key == SDLK_ESCAPE) set_naming(hands, false);
    hands->laid_out = false;
    return true;
}

static void list_file(hex_hands *hands, hex_rect *rows) {
    hex_ui *ui = &hands->ui;
    const json_t *world = json_object_get(hands->desk.state, "world");
    const char *file = hex_text_of(world, "file"), *error = hex_text_of(world, "error");
    if (!file[0]) {
        hex_list_text(ui, rows, HEX_DIM_INK,
                      "It is kept in no file, so it ends with the daemon, as do its checkpoints.");
        return;
    }
    hex_list_text(ui, rows, HEX_DIM_INK, file);
    hex_list_text(ui, rows, HEX_ERROR_INK, error);
    hex_rect row = hex_take_top(rows, TALL_ROW);
    const hex_rect button = hex_rect_inset(hex_take_right(&row, 64), 2, 2);
    hex_ui_tip(ui, button, "Save now (Ctrl+S). It also saves by itself.");
    if (hex_ui_choice(ui, "save", button, "Save", false)) hex_act(hands, HEX_SAVE);
    hex_text_format(&ui->canvas, hex_rect_inset(row, 6, 0), (hex_pen){.ink = error[0] ? HEX_ERROR_INK : HEX_TEXT_INK},
                    error[0] ? "Not being saved" : "Saved at tick %.0f", hex_number_of(world, "saved_tick"));
}

static void list_field(hex_hands *hands, hex_rect *rows) {
    hex_ui *ui = &hands->ui;
    hex_canvas *canvas = &ui->canvas;
    hex_rect row = hex_take_top(rows, TALL_ROW);
    const hex_rect button = hex_rect_inset(hex_take_right(&row, 64), 2, 2), field = hex_rect_inset(row, 2, 2);
    hex_ui_tip(ui, button, "Keep this moment (F5)");
    if (hex_ui_choice(ui, "add", button, "Add", false)) hex_make_checkpoint(hands);
    hex_canvas_rect(canvas, field, 6, hands->naming ? HEX_ACCENT_INK : HEX_TRACK_INK);
    hex_canvas_rect(canvas, hex_rect_inset(field, 1, 1), 5, 0x0b0e14ff);
    if (!hands->naming && hex_ui_area(ui, "name", field, HEX_PLAIN)) set_naming(hands, true);

    /* The end of a long name stays in sight. */
    const hex_rect line = hex_rect_inset(field, 7, 0);
    const char *shown = hands->typed;
    while (hex_text_width(canvas, HEX_BODY_TYPE, shown) > line.width - 2 || (*shown & 0xc0) == 0x80) shown++;
    hex_text_line(canvas, line, (hex_pen){.ink = hands->naming ? HEX_TEXT_INK : HEX_DIM_INK},
                  hands->naming ? shown : "Name (optional)");
    const float end = line.x + hex_text_width(canvas, HEX_BODY_TYPE, shown);
    if (hands->naming) hex_canvas_rect(canvas, (hex_rect){end + 1, line.y + 5, 1, line.height - 10}, 0, HEX_TEXT_INK);
}

/* Forgetting cannot be undone, so it takes a second click before the pointer leaves the row. */
static void list_checkpoint(hex_hands *hands, hex_rect *rows, const json_t *checkpoint) {
    hex_ui *ui = &hands->ui;
    hex_rect row = hex_take_top(rows, 26);
    const char *name = hex_text_of(checkpoint, "name");
    char *rewinding = hex_format("Rewind to %s", name), *forgetting = hex_format("Forget %s", name);
    const uint64_t id = hex_name_hash(name) | 1;
    if (hands->doomed == id && !hex_ui_hovers(ui, row)) hands->doomed = 0;
    const bool doomed = hands->doomed == id;
    const hex_rect cross = hex_rect_inset(hex_take_right(&row, doomed ? 64 : 26), 2, 2);
    hex_ui_tip(ui, cross, forgetting);
    if (doomed ? hex_ui_choice(ui, forgetting, cross, "Forget", true)
               : hex_ui_button(ui, forgetting, cross, HEX_CLOSE_ICON, HEX_PLAIN)) {
        if (doomed) call_by_name(hands, "forget", name);
        hands->doomed = doomed ? 0 : id;
    }
    hex_ui_tip(ui, row, rewinding);
    if (hex_ui_area(ui, rewinding, row, HEX_PLAIN)) call_by_name(hands, "rewind", name);
    hex_canvas_icon(&ui->canvas, hex_take_left(&row, 26), HEX_REWIND_ICON, 15, HEX_ACCENT_INK);
    char tick[40];
    snprintf(tick, sizeof tick, "tick %.0f", hex_number_of(checkpoint, "tick"));
    hex_text_line(&ui->canvas, hex_take_right(&row, hex_text_width(&ui->canvas, HEX_SMALL_TYPE, tick) + 12),
                  (hex_pen){HEX_DIM_INK, HEX_SMALL_TYPE, HEX_CENTRED}, tick);
    hex_text_line(&ui->canvas, row, (hex_pen){.ink = HEX_TEXT_INK}, name);
    free(rewinding);
    free(forgetting);
}

void hex_list_world(hex_hands *hands, hex_rect *rows) {
    hex_ui *ui = &hands->ui;
    const json_t *all = checkpoints_of(&hands->desk);
    if (!hands->desk.state) {
        hex_list_text(ui, rows, HEX_DIM_INK, "Waiting for a daemon.");
        return;
    }
    list_file(hands, rows);
    hex_list_heading(ui, rows, "Checkpoints");
    list_field(hands, rows);
    hex_take_top(rows, 4);
    size_t left = json_array_size(all);
    if (!left || is_automatic(json_array_get(all, left - 1)))
        hex_list_text(ui, rows, HEX_DIM_INK, "Keep a moment, change a rule, and rewind to watch it again.");
    for (; left && !is_automatic(json_array_get(all, left - 1)); left--)
        list_checkpoint(hands, rows, json_array_get(all, left - 1));
    if (left) hex_list_heading(ui, rows, "Kept automatically");
    for (; left; left--) list_checkpoint(hands, rows, json_array_get(all, left - 1));
}
