/* `hexworld unpack`: makes a folder of a world's file, to edit. */
#include "cli/shared_options.h"
#include "package/packing.h"

typedef struct unpack_arguments {
    hex_command_line line;
    const char *output;
} unpack_arguments;

static void advise(const hex_stored_scene *stored, const char *folder, const char *world) {
    char *sources = hex_list_sources(&stored->package);
    printf("To play it: hexworld play %s/%s --world %s\n", folder, stored->package.files.items[0].name, world);
    if (sources) printf("That builds and runs the code that came with it, so read this first: %s\n", sources);
    free(sources);
}

static int unpack(const hex_command_line *line, hex_error *error) {
    const char *output = ((const unpack_arguments *)line)->output;
    if (output && line->operand_count > 1) {
        hex_error_set(error, "takes one folder, but is given two");
        return HEX_EXIT_MISUSED;
    }
    if (line->operand_count > 1) output = line->operands[1];
    hex_stored_scene stored;
    hex_scene_options options = line->scene;
    char *folder = output ? hex_copy_text(output) : hex_plain_stem(options.path), *world = NULL;
    if (hex_stored_scene_init(&stored, options.path, error)) {
        hex_stored_scene_apply(&stored, false, &options);
        for (size_t i = 0; i < stored.notes.count; i++)
            hex_scene_report(&(hex_scene){.options = options}, HEX_WARNING,
                             hex_format("%s: %s", stored.file, stored.notes.items[i]));
        world = hex_unpack_scene(&stored, &options, folder, error);
    }
    const int status = world ? HEX_EXIT_OK : HEX_EXIT_FAILED;
    if (world) advise(&stored, folder, world);
    hex_stored_scene_finish(&stored);
    free(world);
    free(folder);
    return status;
}

static const hex_option option_table[] = {
    {"output", "FOLDER", "a new or empty folder; default: the file's name without its ending", 'o',
     HEX_STORE_IN(unpack_arguments, output), .completion.files = HEX_ONLY_FOLDERS},
    {0},
};

static const unpack_arguments defaults = {0};

const hex_command hex_unpack_command = {
    .syntax = {.name = "unpack",
               .summary = "make a folder of a world's file, to edit",
               .usage = "FILE.hexworld [[-o] FOLDER]",
               .description =
                   "Makes a folder with a world, its config, and the files and sources that were packed with "
                   "it. It runs none of them.",
               .options = option_table,
               .operands.files = "*.hexworld"},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .fewest_operands = 1,
    .most_operands = 2,
    .expected = "a world's file, and at most one folder",
    .run = unpack,
};
