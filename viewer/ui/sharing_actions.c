/* Calls the daemon's methods for packing and for going to another scene. */
#include "ui/sharing_actions.h"

void hex_pack_world(hex_ui *ui) {
    hex_brush_release(&ui->brush);
    hex_daemon_model_call(&ui->daemon, "pack", "pack", NULL);
}

void hex_toggle_scenes(hex_ui *ui) {
    ui->drawer = ui->drawer == HEX_SCENES_DRAWER && !ui->hidden ? HEX_NO_DRAWER : HEX_SCENES_DRAWER;
    ui->drawer_scroll.offset = 0;
    ui->hidden = false;
    if (ui->drawer == HEX_SCENES_DRAWER) hex_daemon_model_call(&ui->daemon, "scenes", "scenes", NULL);
}

void hex_open_choice(hex_ui *ui, const json_t *choice) {
    hex_brush_release(&ui->brush);
    hex_daemon_model_call(&ui->daemon, NULL, "open", json_pack("{s:s}", "file", hex_member_text(choice, "file")));
    hex_daemon_model_toast(&ui->daemon, HEX_INFO_TOAST, "Opening %s", hex_member_text(choice, "name"));
    ui->daemon.has_pick = false;
    ui->drawer = HEX_NO_DRAWER;
}
