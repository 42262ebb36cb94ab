/* `hexworld pack`: makes one file of a scene and its world. */
#include "cli/shared_options.h"
#include "package/packing.h"
#include "session/keeper.h"

typedef struct pack_arguments {
    hex_command_line line;
    const char *output;
} pack_arguments;

static void print_contents(const char *path, const json_t *result) {
    const json_t *files = json_object_get(result, "files");
    printf("%s has the world at tick %" JSON_INTEGER_FORMAT ", and:\n", path,
           json_integer_value(json_object_get(result, "tick")));
    for (size_t i = 0; i < json_array_size(files); i++) printf("  %s\n", json_string_value(json_array_get(files, i)));
}

static int pack(const hex_command_line *line, hex_error *error) {
    const char *output = ((const pack_arguments *)line)->output;
    if (!output || !output[0]) {
        hex_error_set(error, "needs a file to write, as in -o NAME.hexworld");
        return HEX_EXIT_MISUSED;
    }
    const char *world = line->world ? line->world : line->scene.origin;
    hex_dormant_tweaks dormant = {0};
    hex_session session = {.scene = hex_scene_prepare(&line->scene, NULL, error), .dormant = &dormant};
    const bool has_world =
        session.scene && (world ? hex_visit_in_session(&session, world, error) : hex_scene_reset(session.scene, error));
    json_t *result = has_world ? hex_pack_scene(&session, line->world, output, error) : NULL;
    const int status = result ? HEX_EXIT_OK : HEX_EXIT_FAILED;
    if (result) print_contents(output, result);
    json_decref(result);
    hex_dormant_tweaks_finish(&dormant);
    hex_scene_destroy(session.scene);
    return status;
}

static const hex_option option_table[] = {
    {"output", "FILE", "the file to write, as in NAME.hexworld", 'o', HEX_STORE_IN(pack_arguments, output),
     .completion.files = "*.hexworld"},
    HEX_WORLD_OPTION_AS("pack this saved world; default: a new one"),
    HEX_SET_OPTION,
    {0},
};

static const pack_arguments defaults = {0};

const hex_command hex_pack_command = {
    .syntax = {.name = "pack",
               .summary = "make one file of a world, to share",
               .usage = "CONFIG [--world FILE] -o NAME.hexworld",
               .description = "Makes one file with a world, its config and includes, the files that they use, and the "
                              "sources of its own rules. `play`, `serve` and `run` open it." HEX_SCENE_HELP,
               .options = option_table,
               .operands.files = HEX_SCENE_PATTERNS " *.hexworld"},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .fewest_operands = 1,
    .most_operands = 1,
    .expected = "one config file",
    .takes_scene = true,
    .takes_world = true,
    .run = pack,
};
