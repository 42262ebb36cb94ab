/* `hexworld new`: writes a first rule, and prints the config that runs it. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/plugin_info.h"

/* A name needs no escaping in C, in a config or in a shell. The code is C++ too. */
#define SOURCE                                                                                                   \
    "/* Flakes of %s drift down and heap up. <hexworld/plugin.h> tells all that a rule can do. */\n"             \
    "#include <hexworld/plugin.h>\n"                                                                             \
    "\n"                                                                                                         \
    "enum { SPEED }; /* indexes of the parameters, which are the keys of the rule's section in a config */\n"    \
    "\n"                                                                                                         \
    "static const hex_parameter params[] = {\n"                                                                  \
    "    {.name = \"speed\", .type = HEX_DECIMAL, .value = 0.25, .help = \"Its chance to move, each tick.\"},\n" \
    "};\n"                                                                                                       \
    "\n"                                                                                                         \
    "static const hex_block blocks[] = {{.name = \"%s\", .color = 0xe0489c}};\n"                                 \
    "\n"                                                                                                         \
    "/* Is called for each cell of the block. It reads the world as the tick began, and keeps no state. */\n"    \
    "static void execute(hex_site *site) {\n"                                                                    \
    "    hex_offset to = HEX_DOWN;\n"                                                                            \
    "    if (!hex_gives_way(site, to)) to = hex_pick_way(site, hex_ways_to_drop(site, HEX_ANY_SIDE, 1));\n"      \
    "    if (to != HEX_HERE && hex_chance(site, hex_param(site, SPEED))) hex_swap(site, to);\n"                  \
    "}\n"                                                                                                        \
    "\n"                                                                                                         \
    "HEX_PLUGIN(.block = \"%s\", .execute = execute, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),\n"  \
    "           .help = \"Flakes drift down and heap up.\");\n"

/* A shape is cut at the world's edge, so this one shows in a world of any size. */
static const char *const shape[][2] = {{"box", "0 0 0 255 255 255"}, {"replace", "air"}, {"density", "0.01"}};

static bool check_not_in(const json_t *plugin, const char *name, hex_error *error) {
    const char *owner = json_string_value(json_object_get(plugin, "name"));
    if (hex_same_name(owner, name)) return hex_fail(error, "\"%s\" is a shipped plugin; pick another name", name);
    size_t index = 0;
    const json_t *block = NULL;
    json_array_foreach (json_object_get(plugin, "blocks"), index, block)
        if (hex_same_name(json_string_value(json_object_get(block, "name")), name))
            return hex_fail(error, "\"%s\" is a block of the shipped plugin %s; pick another name", name, owner);
    return true;
}

/* The examples' names are free: no scene but its own loads one. */
static bool check_free(const hex_command_line *line, const char *name, hex_error *error) {
    if (hex_same_name(name, "outside") || hex_same_name(name, "none"))
        return hex_fail(error, "\"%s\" has a meaning of its own in a config; pick another name", name);
    char *folder = line->install_paths.plugins;
    hex_texts paths = hex_plugins_in(&(hex_texts){.items = &folder, .count = 1}, NULL);
    bool is_free = true;
    for (size_t i = 0; is_free && i < paths.count; i++) {
        json_t *plugin = hex_describe_plugin((hex_plugin_files){.library = paths.items[i]}, NULL, NULL);
        is_free = check_not_in(plugin, name, error);
        json_decref(plugin);
    }
    hex_texts_finish(&paths);
    return is_free;
}

static bool write_source(const char *name, hex_error *error) {
    char *path = hex_format("%s.c", name);
    FILE *file = fopen(path, "wxe");
    bool written = file && fprintf(file, SOURCE, name, name, name) > 0;
    if (file && fclose(file) != 0) written = false;
    if (!written)
        hex_error_set(error, "%s: %s", path,
                      errno == EEXIST ? "is there already; pick another name, or move it away" : strerror(errno));
    if (file && !written) unlink(path);
    free(path);
    return written;
}

/* The whole path, so that the lines work in a config in any folder; unless a config cannot hold it. */
static void print_file_key(const char *name) {
    char *folder = getcwd(NULL, 0), *printable = hex_copy_text(folder ? folder : "");
    hex_make_printable(printable);
    const char *quote = !strpbrk(printable, ";#") ? "" : strchr(printable, '"') ? "'" : "\"";
    if (folder && strcmp(folder, printable) == 0 && !(quote[0] && strstr(folder, quote)))
        printf("file = %s%s/%s.c%s\n", quote, folder, name, quote);
    else
        printf("file = ./%s.c ; from the config's folder\n", name);
    free(printable);
    free(folder);
}

/* All of it is a config's text, so that it can be added to one with >>. */
static void print_advice(const char *name) {
    char *title = hex_format("%s%s", strlen(name) + strlen("new-") <= HEX_MAX_NAME ? "new-" : "", name);
    printf("\n; Wrote %s.c. A world that runs it builds it, at the start and at every save.\n", name);
    printf("; Watch it on the island:\n;   hexworld play --set rule.%s.file=./%s.c --set shape.%s.block=%s", name, name,
           title, name);
    for (size_t i = 0; i < HEX_COUNT(shape); i++) printf(" --set 'shape.%s.%s=%s'", title, shape[i][0], shape[i][1]);
    printf("\n; Or add these lines to a scene, and play it; in a kept world, Ctrl+R brings the shape:\n\n[rule.%s]\n",
           name);
    print_file_key(name);
    printf("; speed = 0.25\n\n[shape.%s]\nblock = %s\n", title, name);
    for (size_t i = 0; i < HEX_COUNT(shape); i++) printf("%s = %s\n", shape[i][0], shape[i][1]);
    free(title);
}

static int start_rule(const hex_command_line *line, const char *name, hex_error *error) {
    hex_name checked;
    if (!hex_name_init(&checked, name, error)) return HEX_EXIT_MISUSED;
    if (!check_free(line, name, error) || !write_source(name, error)) return HEX_EXIT_FAILED;
    print_advice(name);
    return HEX_EXIT_OK;
}

static int new_rule(const hex_command_line *line, hex_error *error) {
    char *name = hex_copy_text(line->operands[0]);
    if (hex_ends_with(name, ".c")) name[strlen(name) - strlen(".c")] = '\0';
    int status = start_rule(line, name, error);
    free(name);
    return status;
}

const hex_command hex_new_command = {
    .syntax = {.name = "new",
               .summary = "write a first rule",
               .usage = "NAME",
               .description = "Writes a short working rule, NAME.c, into the current folder, and prints the lines that "
                              "add it to a scene. It writes over no file."},
    .fewest_operands = 1,
    .most_operands = 1,
    .expected = "one name, such as moss",
    .run = new_rule,
};
