/* `hexworld worlds`: lists the worlds that `play` keeps. */
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "cli/kept_worlds.h"
#include "cli/shared_options.h"

/* Paths and errors may be any bytes, and a file may be anyone's. */
static json_t *printable_json(const char *text) {
    if (!text) return json_null();
    char *copy = hex_copy_text(text);
    hex_make_printable(copy);
    json_t *value = json_string(copy);
    free(copy);
    return value;
}

static void print_line(const char *indent, const char *text, const char *remark) {
    json_t *printable = printable_json(text);
    printf("%s%s%s\n", indent, json_string_value(printable), remark);
    json_decref(printable);
}

static time_t seconds_of(const hex_summary *world) { return world->saved_at / 1000000000; }

static json_t *world_json(const hex_summary *world) {
    char saved[32] = "";
    struct tm time;
    if (gmtime_r(&(time_t){seconds_of(world)}, &time)) strftime(saved, sizeof saved, "%Y-%m-%dT%H:%M:%SZ", &time);
    const hex_point size = world->size;
    return json_pack("{s:o, s:o, s:o?, s:o?, s:s, s:O?, s:b, s:o}", "file", printable_json(world->path), "scene",
                     printable_json(world->scene), "size",
                     world->error ? NULL : json_pack("[iii]", size.x, size.y, size.z), "tick",
                     world->error ? NULL : json_integer((json_int_t)world->tick), "saved", saved, "checkpoints",
                     world->checkpoints, "in_use", world->is_kept, "error", printable_json(world->error));
}

static void print_json(const hex_kept_worlds *worlds) {
    json_t *list = json_array();
    for (size_t i = 0; i < worlds->count; i++) json_array_append_new(list, world_json(&worlds->items[i]));
    json_t *whole = json_pack("{s:o}", "worlds", list);
    json_dumpf(whole, stdout, 0);
    putchar('\n');
    json_decref(whole);
}

static void print_world(const hex_summary *world) {
    print_line("", world->error ? world->error : world->path, world->is_kept ? " (in use)" : "");
    if (world->error) return; /* it starts with the path */
    if (world->scene) print_line("  scene ", world->scene, access(world->scene, F_OK) == 0 ? "" : " (not there)");
    char saved[32] = "";
    struct tm time;
    if (localtime_r(&(time_t){seconds_of(world)}, &time)) strftime(saved, sizeof saved, "%Y-%m-%d %H:%M", &time);
    const size_t checkpoints = json_array_size(world->checkpoints);
    printf("  %dx%dx%d, tick %" PRIu64 ", %zu checkpoint%s, saved %s\n", world->size.x, world->size.y, world->size.z,
           world->tick, checkpoints, checkpoints == 1 ? "" : "s", saved);
}

static int list_worlds(const hex_command_line *line, hex_error *error) {
    char *folder = hex_worlds_folder(error);
    hex_kept_worlds worlds = {0};
    const bool listed = folder && hex_kept_worlds_init(&worlds, folder, error);
    if (listed && line->json) print_json(&worlds);
    if (listed && !line->json && !worlds.count) print_line("no world is kept in ", folder, "");
    for (size_t i = 0; !line->json && i < worlds.count; i++) print_world(&worlds.items[i]);
    hex_kept_worlds_finish(&worlds);
    free(folder);
    return listed ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

static const hex_option option_table[] = {
    HEX_JSON_OPTION("print one JSON object"),
    {0},
};

const hex_command hex_worlds_command = {
    .syntax = {.name = "worlds",
               .summary = "list the worlds that play keeps",
               .usage = "[OPTION]...",
               .description = "Lists the worlds that `hexworld play` keeps, the last saved first, each with its file, "
                              "scene, size, tick and checkpoints, or with why it cannot be read. Open one with "
                              "`hexworld play SCENE --world FILE`, and drop one by deleting its file.",
               .options = option_table},
    .expected = "only options",
    .run = list_worlds,
};
