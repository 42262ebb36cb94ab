/* Calls the daemon's methods for checkpoints, and edits the name that is being typed. */
#include "ui/checkpoint_actions.h"

#include "base/text.h"

const json_t *hex_checkpoints_of(const hex_daemon_model *daemon) {
    return json_object_get(daemon->state, "checkpoints");
}

void hex_call_on_checkpoint(hex_ui *ui, const char *method, const char *name) {
    hex_brush_release(&ui->brush);
    hex_daemon_model_call(&ui->daemon, NULL, method, json_pack("{s:s*}", "name", name));
}

/* The daemon would replace a checkpoint of the same name. */
static char *free_name(const hex_daemon_model *daemon, const char *typed) {
    char *name = hex_copy_text(typed);
    for (int number = 2; hex_daemon_model_find(daemon, "checkpoints", name); number++) {
        free(name);
        name = hex_format("%s-%d", typed, number);
    }
    return name;
}

bool hex_is_automatic_checkpoint(const json_t *checkpoint) {
    return json_is_true(json_object_get(checkpoint, "automatic"));
}

void hex_set_naming(hex_ui *ui, bool naming) {
    if (naming != ui->naming) (naming ? SDL_StartTextInput : SDL_StopTextInput)();
    ui->naming = naming;
    if (!naming) ui->typed[0] = '\0';
}

void hex_make_checkpoint(hex_ui *ui) {
    const char *typed = hex_trim(ui->typed);
    char *name = typed[0] ? free_name(&ui->daemon, typed) : NULL;
    hex_call_on_checkpoint(ui, "checkpoint", name);
    free(name);
    hex_set_naming(ui, false);
}

void hex_rewind_to_newest(hex_ui *ui) {
    const json_t *all = hex_checkpoints_of(&ui->daemon);
    const json_t *newest = json_array_get(all, json_array_size(all) - 1);
    if (newest && !hex_is_automatic_checkpoint(newest))
        hex_call_on_checkpoint(ui, "rewind", hex_member_text(newest, "name"));
    else
        hex_daemon_model_toast(&ui->daemon, HEX_WARNING_TOAST, "There is no checkpoint to rewind to; F5 makes one.");
}

bool hex_take_typing(hex_ui *ui, const SDL_Event *event) {
    if (ui->drawer != HEX_WORLD_DRAWER || ui->hidden || ui->help || ui->brush.down || ui->steering)
        hex_set_naming(ui, false);
    if (!ui->naming || (event->type != SDL_TEXTINPUT && event->type != SDL_KEYDOWN)) return false;
    size_t size = strlen(ui->typed);
    const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (event->type == SDL_TEXTINPUT && size + strlen(event->text.text) < sizeof ui->typed)
        snprintf(ui->typed + size, sizeof ui->typed - size, "%s", event->text.text);
    if (key == SDLK_BACKSPACE && size) {
        while (--size && (ui->typed[size] & 0xc0) == 0x80) {
        }
        ui->typed[size] = '\0';
    }
    if (key == SDLK_RETURN || key == SDLK_KP_ENTER || key == SDLK_F5) hex_make_checkpoint(ui);
    if (key == SDLK_ESCAPE) hex_set_naming(ui, false);
    ui->laid_out = false;
    return true;
}
