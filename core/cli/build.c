/* `hexworld build`: compiles a plugin, once or at every save. */
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mix.h"
#include "cli/cli.h"
#include "cli/compiler.h"
#include "daemon/watcher.h"

typedef struct vigil {
    const hex_recipe *recipe;
    hex_watcher *watcher;
    uv_signal_t endings[2];
    hex_texts paths;
    uint64_t stamp; /* of the paths, as the last build began */
} vigil;

static bool build_once(const hex_recipe *recipe, hex_error *error) {
    if (!hex_compile(recipe, error)) return false;
    fprintf(stderr, "hexworld: built %s\n", recipe->output);
    return true;
}

static uint64_t stamp_of(const hex_texts *paths) {
    uint64_t stamp = 1;
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (stat(paths->items[i], &status) != 0) continue;
        stamp = hex_mix(hex_mix(stamp, status.st_ino), (uint64_t)status.st_size);
        stamp = hex_mix(hex_mix(stamp, (uint64_t)status.st_ctim.tv_sec), (uint64_t)status.st_ctim.tv_nsec);
    }
    return stamp;
}

static void add_unless_there(hex_texts *paths, const char *path) {
    for (size_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], path) == 0) return;
    hex_texts_add(paths, hex_copy_text(path));
}

/* While the compiler cannot list the headers, the fault may lie in any that it listed before. */
static void follow_includes(vigil *watch) {
    hex_texts listed = {0};
    if (hex_list_dependencies(watch->recipe, &listed)) hex_texts_finish(&watch->paths);
    for (size_t i = 0; i < listed.count; i++) add_unless_there(&watch->paths, listed.items[i]);
    hex_texts_finish(&listed);
}

/* The files are stamped before the compiler reads them, so a save during a build is followed by another. */
static void on_change(void *context) {
    vigil *watch = context;
    hex_error error;
    follow_includes(watch);
    if (!hex_watcher_watch(watch->watcher, &watch->paths, &error))
        fprintf(stderr, "hexworld: warning: %.*s\n", (int)strcspn(error.text, ";"), error.text);
    const uint64_t stamp = stamp_of(&watch->paths);
    if (stamp == watch->stamp) return;
    watch->stamp = stamp;
    if (!build_once(watch->recipe, &error)) hex_exit_failed("hexworld", &error);
}

static void on_ending(uv_signal_t *handle, int number) {
    (void)number;
    vigil *watch = handle->data;
    hex_watcher_destroy(watch->watcher);
    for (size_t i = 0; i < HEX_COUNT(watch->endings); i++) uv_close((uv_handle_t *)&watch->endings[i], NULL);
}

static bool build_at_every_save(const hex_recipe *recipe, hex_error *error) {
    uv_loop_t loop;
    int failure = uv_loop_init(&loop);
    if (failure) return hex_fail(error, "cannot watch files: %s", uv_strerror(failure));
    vigil watch = {.recipe = recipe};
    watch.watcher = hex_watcher_create(&loop, on_change, &watch);
    for (size_t i = 0; i < HEX_COUNT(watch.endings); i++) {
        uv_signal_init(&loop, &watch.endings[i]);
        watch.endings[i].data = &watch;
        uv_signal_start(&watch.endings[i], on_ending, i ? SIGTERM : SIGINT);
    }
    fprintf(stderr, "hexworld: watching the sources of %s; Ctrl-C ends it\n", recipe->output);
    on_change(&watch);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    hex_texts_finish(&watch.paths);
    return true;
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
static const char *check_names(const hex_command_line *line, hex_error *error) {
    const char *source = NULL;
    for (int i = line->word_count; i-- > 0;) {
        const hex_language language = hex_language_of(line->words[i]);
        if (language == HEX_C || language == HEX_CXX) source = line->words[i];
        if (language != HEX_NO_LANGUAGE) continue;
        hex_error_set(error, "\"%.200s\" is not a source; its name should end in .c, or in .cpp for C++",
                      line->words[i]);
        return NULL;
    }
    if (!source) hex_error_set(error, "needs a source, such as moss.c");
    if (line->output && !line->output[0]) return hex_error_set(error, "--output needs a value"), NULL;
    return source;
}

static bool check_files(const hex_recipe *recipe, hex_error *error) {
    for (size_t i = 0; i < recipe->inputs.count; i++)
        if (access(recipe->inputs.items[i], R_OK) != 0)
            return hex_fail(error, "%s: %s", recipe->inputs.items[i], strerror(errno));
    struct stat status;
    if (!hex_ends_with(recipe->output, ".so") && lstat(recipe->output, &status) == 0)
        return hex_fail(error, "%s: is there already, and only a name that ends in .so is written over",
                        recipe->output);
    char *folder = hex_folder_of(recipe->output);
    bool sound = hex_is_folder(folder) || hex_fail(error, "%s: there is no folder %s", recipe->output, folder);
    free(folder);
    return sound;
}

static int build(const hex_command_line *line, hex_error *error) {
    const char *source = check_names(line, error);
    if (!source) return HEX_EXIT_MISUSED;
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", false); /* with none, GCC cannot find its own parts */
    char *output = output_for(source, line->output);
    hex_recipe recipe = {
        .output = output, .headers = line->places.headers, .flags = line->flags, .flag_count = line->flag_count};
    for (int i = 0; i < line->word_count; i++) hex_texts_add(&recipe.inputs, hex_copy_text(line->words[i]));
    bool done = check_files(&recipe, error) && (line->watch ? build_at_every_save : build_once)(&recipe, error);
    hex_texts_finish(&recipe.inputs);
    free(output);
    return done ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

const hex_command hex_build_command = {
    .name = "build",
    .summary = "compile a plugin",
    .help = "Usage: hexworld build SOURCE... [OPTION]... [-- COMPILER-FLAG...]\n"
            "Compiles C with $CC, or C++ with $CXX, into one plugin. The old plugin is replaced in\n"
            "one step, and only by a build that succeeds.\n\n"
            "  -o, --output FILE.so     the plugin, or its folder; default: beside the first source\n"
            "  --watch                  build again whenever a source or one of its headers is saved\n",
    .options = "oW",
    .fewest_words = 1,
    .most_words = INT_MAX,
    .words = "a source, such as moss.c",
    .takes_flags = true,
    .run = build};
