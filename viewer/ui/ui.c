/* Sets up the interface's state, and answers what several of its parts ask of it. */
#include "ui/ui.h"

bool hex_ui_init(hex_ui *ui, hex_world_view *view, hex_recorder *recorder, const char *socket_path, void (*wake)(void),
                 hex_error *error) {
    *ui = (hex_ui){.view = view,
                   .recorder = recorder,
                   .scale = 1,
                   .density = 1,
                   .pointer = {HEX_NOWHERE, HEX_NOWHERE},
                   .unfolded = json_object()};
    hex_brush_init(&ui->brush);
    ui->fonts = hex_fonts_create(&ui->no_font);
    if (!ui->fonts) fprintf(stderr, "hexworld-view: warning: %s\n", ui->no_font.text);
    return hex_canvas_init(&ui->widgets.canvas, ui->fonts, error) &&
           hex_daemon_model_init(&ui->daemon, socket_path, wake, error);
}

void hex_ui_finish(hex_ui *ui) {
    hex_brush_release(&ui->brush);
    hex_daemon_model_finish(&ui->daemon);
    hex_canvas_finish(&ui->widgets.canvas);
    hex_fonts_destroy(ui->fonts);
    json_decref(ui->unfolded);
}

hex_pick_query hex_ui_pick_query(hex_ui *ui, const hex_replica *replica) {
    hex_brush *brush = &ui->brush;
    const bool edits = hex_brush_has_size(brush);
    return (hex_pick_query){replica,
                            &ui->view->settings.cut,
                            edits && brush->down ? &brush->snapshot : NULL,
                            !edits,
                            hex_shows_surfaces(ui->view->settings.mode),
                            hex_world_view_rim(ui->view),
                            hex_open_sea_of(replica, &ui->view->settings)};
}

hex_ray hex_ui_ray(const hex_ui *ui, const vec2 pixel) {
    const hex_world_view *view = ui->view;
    const float height = (float)view->height;
    vec3 eye, along;
    hex_camera_eye(&view->camera, eye);
    hex_camera_ray(&view->camera, (pixel[0] - (float)view->width / 2) / height, pixel[1] / height - 0.5F, along);
    return (hex_ray){{eye[0], eye[1], eye[2]}, {along[0], along[1], along[2]}};
}

bool hex_is_unfolded(const hex_ui *ui, const char *name) { return json_object_get(ui->unfolded, name); }

void hex_toggle_fold(hex_ui *ui, const char *name) {
    if (json_object_del(ui->unfolded, name) != 0) json_object_set_new(ui->unfolded, name, json_true());
}
