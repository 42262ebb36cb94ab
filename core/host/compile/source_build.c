/* Builds a source's plugin and its kernels, unless the cache has them. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/mix.h"
#include "host/compile/build_cache.h"
#include "host/compile/source.h"

/* The kinds of entry in the cache. */
#define PLUGIN "so"
#define KERNELS "kernels.so"
#define LAST_GOOD "last"

static bool find_image(uint64_t key, const char *kind, hex_image *image) {
    char *path = hex_build_cache_find(key, kind);
    hex_error unused;
    const bool found = path && hex_image_init(image, path, &unused);
    free(path);
    return found;
}

static hex_compilation start_job(const hex_plugin_source *source, const hex_toolchain *tools, const char *scratch,
                                 hex_bytes *messages) {
    return (hex_compilation){.recipe = &source->record.recipe,
                             .install_paths = tools->install_paths,
                             .scratch = scratch,
                             .messages = messages,
                             .cancelled = tools->cancelled,
                             .in_background = tools->in_background};
}

/* Tools that read a file while it was saved may have seen any text. */
static bool keep_output(const hex_plugin_source *source, const char *output, uint64_t key, const char *kind,
                        hex_image *image, hex_error *error) {
    if (hex_plugin_source_changed(source)) return hex_fail(error, "was saved again while it was built");
    if (!hex_image_init(image, output, error)) return false;
    if (source->is_listed) hex_build_cache_put(key, kind, image->bytes.items, image->bytes.count);
    return true;
}

/* The compiler ran in another folder, so it has its own name for the source. */
static void explain_failure(const hex_plugin_source *source, const hex_bytes *messages, hex_error *error) {
    int count = 0;
    char *line = hex_first_error(messages, &count), more[48] = "";
    if (count > 1) snprintf(more, sizeof more, " (and %d more error%s)", count - 1, count > 2 ? "s" : "");
    const char *name = hex_file_name_of(source->path), *place = line ? strchr(line, ':') : NULL;
    char *file = place ? hex_format("%.*s", (int)(place - line), line) : NULL;
    if (file && strcmp(hex_file_name_of(file), name) == 0)
        hex_error_set(error, "%s%.700s%s", source->path, place, more);
    else if (line)
        hex_error_set(error, "%s: %.700s%s", source->path, line, more);
    else
        hex_error_locate(error, "%s", source->path);
    free(file);
    free(line);
}

bool hex_plugin_source_build(const hex_plugin_source *source, const hex_toolchain *tools, hex_image *image,
                             hex_error *error) {
    if (source->is_listed && find_image(source->record.key, PLUGIN, image)) return true;
    char *scratch = hex_build_cache_scratch(error);
    if (!scratch) return hex_fail_at(error, "%s", source->path);
    char *output = hex_format("%s/plugin.so", scratch);
    hex_bytes messages = {0};
    const hex_compilation job = start_job(source, tools, scratch, &messages);
    const bool built = hex_compile_plugin(&job, (const char *[]){NULL}, output, error) &&
                       keep_output(source, output, source->record.key, PLUGIN, image, error);
    if (!built) explain_failure(source, &messages, error);
    const bool is_wanted = !tools->cancelled || !*tools->cancelled;
    if (tools->prints_messages && messages.count && is_wanted) fwrite(messages.items, 1, messages.count, stderr);
    free(messages.items);
    free(output);
    hex_scratch_destroy(scratch);
    return built;
}

static uint64_t kernels_key(const hex_plugin_source *source, const hex_toolchain *tools) {
    return hex_mix_tool(source->record.key, tools->install_paths->vectoriser);
}

bool hex_plugin_source_find_kernels(const hex_plugin_source *source, const hex_toolchain *tools, hex_image *image) {
    return source->is_listed && find_image(kernels_key(source, tools), KERNELS, image);
}

bool hex_plugin_source_build_kernels(const hex_plugin_source *source, const hex_toolchain *tools, hex_image *image,
                                     hex_error *error) {
    if (!source->is_listed) return hex_fail(error, "the compiler cannot list the headers that it includes");
    if (hex_plugin_source_find_kernels(source, tools, image)) return true;
    if (hex_plugin_source_changed(source)) return hex_fail(error, "it has been saved again");
    char *scratch = hex_build_cache_scratch(error);
    if (!scratch) return false;
    char *object = hex_format("%s/kernels.o", scratch), *output = hex_format("%s/kernels.so", scratch);
    hex_bytes dropped = {0};
    const hex_compilation job = start_job(source, tools, scratch, &dropped);
    const uint64_t key = kernels_key(source, tools);
    const bool built = hex_run_vectoriser(&job, object, NULL, error) && hex_link_kernels(&job, object, output, error) &&
                       keep_output(source, output, key, KERNELS, image, error);
    free(dropped.items);
    free(output);
    free(object);
    hex_scratch_destroy(scratch);
    return built;
}

typedef struct last_good {
    uint64_t key;
    int64_t saved; /* when its files were */
} last_good;

void hex_plugin_source_mark_good(const hex_plugin_source *source) {
    const last_good note = {source->record.key, source->record.files.fingerprint.newest};
    hex_build_cache_put(hex_recipe_key(&source->record.recipe), LAST_GOOD, &note, sizeof note);
}

char *hex_plugin_source_last_good(const hex_plugin_source *source, const char *library) {
    hex_bytes bytes = {0};
    last_good note = {0};
    if (hex_build_cache_read(hex_recipe_key(&source->record.recipe), LAST_GOOD, &bytes) && bytes.count == sizeof note)
        memcpy(&note, bytes.items, sizeof note);
    free(bytes.items);
    struct stat status;
    if (library && stat(library, &status) == 0 && hex_nanoseconds_of(status.st_mtim) > note.saved) return NULL;
    return note.key ? hex_build_cache_find(note.key, PLUGIN) : NULL;
}
