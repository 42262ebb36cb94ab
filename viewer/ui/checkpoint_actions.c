/* Calls the daemon's methods for checkpoints. */
#include "ui/checkpoint_actions.h"

#include "base/text.h"

const json_t *hex_checkpoints_of(const hex_daemon_model *daemon) {
    return json_object_get(daemon->state, "checkpoints");
}

void hex_call_on_checkpoint(hex_ui *ui, const char *method, const char *name) {
    hex_brush_release(&ui->brush);
    if (strcmp(method, "rewind") == 0) hex_selection_drop_placed(&ui->selection);
    hex_daemon_model_call(&ui->daemon, NULL, method, json_pack("{s:s*}", "name", name));
}

bool hex_is_automatic_checkpoint(const json_t *checkpoint) {
    return json_is_true(json_object_get(checkpoint, "automatic"));
}

void hex_make_checkpoint(hex_ui *ui) {
    const char *typed = hex_trim(ui->typed);
    /* The daemon would replace a checkpoint of the same name. */
    char *name =
        ui->typing == HEX_CHECKPOINT_TYPING && typed[0] ? hex_free_name(hex_checkpoints_of(&ui->daemon), typed) : NULL;
    hex_call_on_checkpoint(ui, "checkpoint", name);
    free(name);
    hex_set_typing(ui, HEX_NO_TYPING);
}

void hex_rewind_to_newest(hex_ui *ui) {
    const json_t *all = hex_checkpoints_of(&ui->daemon);
    const json_t *newest = json_array_get(all, json_array_size(all) - 1);
    if (newest && !hex_is_automatic_checkpoint(newest))
        hex_call_on_checkpoint(ui, "rewind", hex_member_text(newest, "name"));
    else
        hex_daemon_model_toast(&ui->daemon, HEX_WARNING_TOAST, "There is no checkpoint to rewind to; F5 makes one.");
}
