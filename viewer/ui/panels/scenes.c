/* The panel from which to pick a shipped scene or a kept world. */
#include <time.h>

#include "ui/panels/panels.h"
#include "ui/sharing_actions.h"

enum { ROW = 26, RECENT_WORLDS = 5 };

static void describe_age(char text[32], double saved_at) {
    const double minutes = fmax((double)time(NULL) - saved_at, 0) / 60;
    if (minutes < 1)
        snprintf(text, 32, "just now");
    else if (minutes < 100)
        snprintf(text, 32, "%.0f min ago", minutes);
    else if (minutes < 48 * 60)
        snprintf(text, 32, "%.0f hours ago", minutes / 60);
    else
        snprintf(text, 32, "%.0f days ago", minutes / (24 * 60));
}

static bool is_open(const json_t *choice) { return json_is_true(json_object_get(choice, "is_open")); }

static void list_world(hex_ui *ui, hex_rect *rows, const json_t *world) {
    hex_widgets *widgets = &ui->widgets;
    hex_rect row = hex_take_top(rows, ROW);
    const char *file = hex_member_text(world, "file");
    char age[32] = "open";
    if (!is_open(world)) describe_age(age, hex_member_number(world, "saved_at"));
    hex_widget_tip(widgets, row, file);
    if (!is_open(world) && hex_widget_area(widgets, file, row, HEX_PLAIN)) hex_open_choice(ui, world);
    row = hex_rect_inset(row, 6, 0);
    hex_text_line(&widgets->canvas, hex_take_right(&row, 84),
                  (hex_text_style){HEX_DIM_COLOR, HEX_SMALL_FONT, HEX_TO_RIGHT}, age);
    hex_text_line(&widgets->canvas, row, (hex_text_style){.color = is_open(world) ? HEX_ACCENT_COLOR : HEX_TEXT_COLOR},
                  hex_member_text(world, "name"));
}

static void list_worlds(hex_ui *ui, hex_rect *rows, const json_t *worlds) {
    static const char fold[] = "older worlds";
    const size_t count = json_array_size(worlds);
    const bool shows_all = count <= RECENT_WORLDS + 1 || hex_is_unfolded(ui, fold);
    if (count) hex_list_heading(&ui->widgets, rows, "Your worlds");
    for (size_t i = 0; i < (shows_all ? count : RECENT_WORLDS); i++) list_world(ui, rows, json_array_get(worlds, i));
    if (!shows_all &&
        hex_widget_choice(&ui->widgets, fold, hex_rect_inset(hex_take_top(rows, ROW), 2, 1), "Older ones", false))
        hex_toggle_fold(ui, fold);
}

/* Two to a row. */
static void list_group(hex_ui *ui, hex_rect *rows, const json_t *scenes, const char *group, const char *heading) {
    hex_rect row = {0};
    for (size_t i = 0, shown = 0; i < json_array_size(scenes); i++) {
        const json_t *scene = json_array_get(scenes, i);
        if (strcmp(hex_member_text(scene, "group"), group) != 0) continue;
        if (!shown) hex_list_heading(&ui->widgets, rows, heading);
        if (shown++ % 2 == 0) row = hex_take_top(rows, ROW + 2);
        const hex_rect button = hex_rect_inset(hex_take_left(&row, rows->width / 2), 2, 2);
        if (hex_widget_choice(&ui->widgets, hex_member_text(scene, "file"), button, hex_member_text(scene, "name"),
                              is_open(scene)))
            hex_open_choice(ui, scene);
    }
}

void hex_list_scenes(hex_ui *ui, hex_rect *rows) {
    const json_t *choices = ui->daemon.choices, *scenes = json_object_get(choices, "scenes");
    if (!json_is_true(json_object_get(choices, "can_open"))) {
        hex_list_text(&ui->widgets, rows, HEX_DIM_COLOR,
                      choices ? "This daemon serves one scene. To pick from here, start with `hexworld play`."
                              : "Waiting for a daemon.");
        return;
    }
    hex_list_text(&ui->widgets, rows, HEX_DIM_COLOR,
                  json_is_object(json_object_get(ui->daemon.state, "world"))
                      ? "This world is saved, and each goes on where it was left."
                      : "This world is kept in no file, and ends if you leave it.");
    list_worlds(ui, rows, json_object_get(choices, "worlds"));
    list_group(ui, rows, scenes, "scenes", "Scenes");
    list_group(ui, rows, scenes, "examples", "Examples of rules");
}
