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
    hex_selection_finish(&ui->selection);
    hex_daemon_model_finish(&ui->daemon);
    hex_canvas_finish(&ui->widgets.canvas);
    hex_fonts_destroy(ui->fonts);
    json_decref(ui->unfolded);
}

hex_pick_query hex_ui_pick_query(hex_ui *ui, const hex_replica *replica) {
    hex_brush *brush = &ui->brush;
    const bool builds = hex_tool_has_forms(brush->tool) || brush->tool == HEX_SELECT_TOOL;
    const bool edits = builds || brush->tool == HEX_GLAZE_TOOL;
    return (hex_pick_query){replica,
                            &ui->view->settings.cut,
                            edits && brush->down ? &brush->snapshot : NULL,
                            !edits,
                            hex_shows_surfaces(ui->view->settings.mode),
                            hex_world_view_rim(ui->view),
                            hex_open_sea_of(replica, &ui->view->settings),
                            builds && brush->on_plane};
}

hex_ray hex_ui_ray(const hex_ui *ui, const vec2 pixel) {
    const hex_world_view *view = ui->view;
    const float height = (float)view->height;
    vec3 eye, along;
    hex_camera_eye(&view->camera, eye);
    hex_camera_ray(&view->camera, (pixel[0] - (float)view->width / 2) / height, pixel[1] / height - 0.5F, along);
    return (hex_ray){{eye[0], eye[1], eye[2]}, {along[0], along[1], along[2]}};
}

void hex_set_typing(hex_ui *ui, hex_typing typing) {
    if (!typing != !ui->typing) (typing ? SDL_StartTextInput : SDL_StopTextInput)();
    if (typing != ui->typing) ui->typed[0] = '\0';
    ui->typing = typing;
}

static bool has_name(const json_t *items, const char *name) {
    for (size_t i = 0; i < json_array_size(items); i++)
        if (hex_same_name(hex_member_text(json_array_get(items, i), "name"), name)) return true;
    return false;
}

char *hex_free_name(const json_t *taken, const char *typed) {
    char *name = hex_copy_text(typed);
    for (int number = 2; has_name(taken, name); number++) {
        free(name);
        name = hex_format("%s-%d", typed, number);
    }
    return name;
}

int hex_match_rank(const json_t *block, const char *wanted) {
    const char *name = hex_member_text(block, "name"), *found = strcasestr(name, wanted);
    if (hex_same_name(name, wanted)) return HEX_MATCH_RANKS;
    if (found) return found == name ? 3 : 2;
    return strcasestr(hex_member_text(block, "group"), wanted) || strcasestr(hex_member_text(block, "help"), wanted);
}

bool hex_is_unfolded(const hex_ui *ui, const char *name) { return json_object_get(ui->unfolded, name); }

void hex_toggle_fold(hex_ui *ui, const char *name) {
    if (json_object_del(ui->unfolded, name) != 0) json_object_set_new(ui->unfolded, name, json_true());
}
