/* `hexworld build`: compiles a plugin, once or at every save. */
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/exit_signals.h"
#include "base/file.h"
#include "cli/build/build.h"
#include "cli/shared_options.h"

typedef struct build_arguments {
    hex_command_line line;
    const char *output;
    bool explain, watch;
} build_arguments;

static atomic_int exit_signal; /* the signal that asked for it, or 0 */
static atomic_bool must_exit;

static void note_exit_signal(int number) {
    exit_signal = number;
    must_exit = true;
}

/* A plugin of an older text would pass for up to date, so a save during the build starts it again. */
static bool build_once(hex_build_job *build, hex_error *error) {
    enum { MOST_ATTEMPTS = 5 };
    build->cancelled = &must_exit;
    hex_catch_exit_signals(note_exit_signal);
    bool built = false;
    for (int attempt = 0; !built && !exit_signal && attempt < MOST_ATTEMPTS; attempt++) {
        hex_build_list_files(build);
        built = hex_build_plugin(build, error);
        if (!hex_build_is_outdated(build)) break;
    }
    if (exit_signal) raise(exit_signal);
    return built;
}

static char *output_for(const char *source, const char *given) {
    if (given && !hex_is_folder(given) && !hex_ends_with(given, "/")) return hex_copy_text(given);
    char *beside = hex_format("%.*s.so", (int)(strrchr(source, '.') - source), source);
    if (!given) return beside;
    char *within = hex_format("%s%s%s", given, hex_ends_with(given, "/") ? "" : "/", hex_file_name_of(beside));
    free(beside);
    return within;
}

/* Returns the first source, or null after an error. */
static const char *check_names(const hex_command_line *line, const char *output, hex_error *error) {
    const char *source = NULL;
    for (int i = line->operand_count; i-- > 0;) {
        const hex_language language = hex_language_of(line->operands[i]);
        if (language == HEX_C || language == HEX_CXX) source = line->operands[i];
        if (language != HEX_NO_LANGUAGE) continue;
        hex_error_set(error, "\"%.200s\" is not a source; its name should end in .c, or in .cpp for C++",
                      line->operands[i]);
        return NULL;
    }
    if (!source) hex_error_set(error, "needs a source, such as moss.c");
    if (output && !output[0]) return hex_error_set(error, "--output needs a value"), NULL;
    return source;
}

static bool check_files(const hex_texts *inputs, const char *output, hex_error *error) {
    for (size_t i = 0; i < inputs->count; i++)
        if (access(inputs->items[i], R_OK) != 0) return hex_fail(error, "%s: %s", inputs->items[i], strerror(errno));
    struct stat status;
    if (!hex_ends_with(output, ".so") && lstat(output, &status) == 0)
        return hex_fail(error, "%s: is there already, and only a name that ends in .so is written over", output);
    char *folder = hex_folder_of(output);
    bool sound = hex_is_folder(folder) || hex_fail(error, "%s: there is no folder %s", output, folder);
    free(folder);
    return sound;
}

static int run_build(const hex_command_line *line, hex_error *error) {
    const build_arguments *arguments = (const build_arguments *)line;
    const char *source = check_names(line, arguments->output, error);
    if (!source) return HEX_EXIT_MISUSED;
    char *output = output_for(source, arguments->output);
    hex_build_job build = {.output = output, .install_paths = &line->install_paths, .explains = arguments->explain};
    hex_recipe *recipe = &build.record.recipe;
    for (int i = 0; i < line->operand_count; i++) hex_add_word(&recipe->inputs, line->operands[i]);
    for (int i = 0; i < line->flag_count; i++) hex_add_word(&recipe->flags, line->flags[i]);
    recipe->folder = getcwd(NULL, 0);
    const bool done = (recipe->folder || hex_fail(error, "the current folder: %s", strerror(errno))) &&
                      check_files(&recipe->inputs, output, error) &&
                      (arguments->watch ? hex_build_at_every_save : build_once)(&build, error);
    hex_build_record_finish(&build.record);
    free(output);
    return done ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

static const hex_option option_table[] = {
    {"output", "FILE.so", "the plugin, or its folder; default: beside the first source", .letter = 'o',
     HEX_STORE_IN(build_arguments, output), .completion.files = HEX_ANY_FILE},
    {"explain", NULL, "print each rule's source lines that stay scalar, and why",
     HEX_STORE_IN(build_arguments, explain)},
    {"watch", NULL, "build again whenever a source or one of its headers is saved",
     HEX_STORE_IN(build_arguments, watch)},
    {0},
};

static const build_arguments defaults = {0};

const hex_command hex_build_command = {
    .syntax = {.name = "build",
               .summary = "compile a plugin",
               .usage = "SOURCE... [OPTION]... [-- COMPILER-FLAG...]",
               .description =
                   "Compiles C with $CC, or C++ with $CXX, into one plugin, and adds vector code for its rules, for "
                   "which it needs clang. The old plugin is replaced in one step, and only by a build that succeeds.",
               .options = option_table,
               .operands.files = HEX_SOURCE_PATTERNS " *.[oa]"},
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .expected = "a source, such as moss.c",
    .takes_flags = true,
    .run = run_build,
};
