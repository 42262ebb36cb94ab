/* Finds out how a source is to be built, and whether a library has been built of it already. */
#include "host/compile/source.h"

#include <string.h>

#include "base/file.h"
#include "base/mix.h"
#include "base/text.h"
#include "host/compile/build_cache.h"

#define RECORD "record"

static char *real_folder_of(const char *path) {
    char *folder = hex_folder_of(path), *real = realpath(folder, NULL);
    if (!real) return folder;
    free(folder);
    return real;
}

static bool has_input(const hex_recipe *recipe, const char *folder, const char *path) {
    bool found = false;
    for (size_t i = 0; !found && i < recipe->inputs.count; i++) {
        char *input = hex_path_join(folder, recipe->inputs.items[i]);
        found = hex_is_same_file(input, path);
        free(input);
    }
    return found;
}

/* Whether the source is one of the inputs. The recipe's folder may have been moved or copied with the source in it. */
static bool adopt_recipe(hex_recipe *recipe, const char *path) {
    if (has_input(recipe, recipe->folder, path)) return true;
    free(recipe->folder);
    recipe->folder = real_folder_of(path);
    while (!has_input(recipe, recipe->folder, path)) {
        char *slash = strrchr(recipe->folder, '/');
        if (!slash || slash == recipe->folder) return false;
        *slash = '\0';
    }
    return true;
}

static bool read_librarys_record(hex_build_record *record, const char *library, const char *path) {
    hex_image image;
    hex_error unused;
    if (!library || !hex_image_init(&image, library, &unused)) return false;
    const bool found = hex_build_record_read(record, &image) && adopt_recipe(&record->recipe, path);
    if (!found) hex_build_record_finish(record);
    hex_image_finish(&image);
    return found;
}

/* Takes the files' fingerprint again, and returns whether they hold what they did. */
static bool refresh(hex_dependencies *files, const hex_recipe *recipe) {
    const uint64_t before = files->fingerprint.contents;
    files->fingerprint = hex_fingerprint_of(recipe->folder, &files->paths);
    return files->fingerprint.contents == before;
}

/* The compiler is asked only if the files differ from those that it last listed. */
static void list_files(hex_plugin_source *source, const hex_toolchain *tools) {
    hex_build_record *record = &source->record, cached;
    const hex_compilation job = {
        .recipe = &record->recipe, .install_paths = tools->install_paths, .cancelled = tools->cancelled};
    const uint64_t recipe_key = hex_recipe_key(&record->recipe);
    hex_bytes bytes = {0};
    if (hex_build_cache_read(recipe_key, RECORD, &bytes) &&
        hex_build_record_decode(&cached, bytes.items, bytes.count)) {
        hex_texts_finish(&record->files.paths);
        hex_texts_finish(&record->files.system_headers);
        record->files = cached.files;
        hex_recipe_finish(&cached.recipe);
        source->is_listed =
            refresh(&record->files, &record->recipe) && hex_build_key(&job, &record->files) == cached.key;
    }
    free(bytes.items);
    const bool is_new = !source->is_listed && hex_dependencies_update(&record->files, &job);
    record->key = hex_build_key(&job, &record->files);
    if (!is_new) return;
    source->is_listed = true;
    bytes = hex_build_record_encode(record);
    hex_build_cache_put(recipe_key, RECORD, bytes.items, bytes.count);
    free(bytes.items);
}

static bool is_newer(const char *library, const hex_dependencies *files) {
    struct stat status;
    return library && stat(library, &status) == 0 && hex_nanoseconds_of(status.st_mtim) >= files->fingerprint.newest;
}

hex_plugin_source *hex_plugin_source_create(const char *path, const char *library, const hex_toolchain *tools,
                                            hex_texts *watched) {
    hex_plugin_source *source = hex_new(1, sizeof *source);
    hex_build_record *record = &source->record;
    source->path = hex_copy_text(path);
    bool is_built = false;
    if (read_librarys_record(record, library, path)) {
        is_built = refresh(&record->files, &record->recipe);
        if (!is_built) list_files(source, tools);
    } else {
        record->recipe.folder = real_folder_of(path);
        hex_add_word(&record->recipe.inputs, hex_file_name_of(path));
        list_files(source, tools);
        is_built = is_newer(library, &record->files);
    }
    source->stamp = hex_mix(record->key, record->files.fingerprint.saves) | 1;
    for (size_t i = 0; watched && i < record->files.paths.count; i++)
        hex_texts_add(watched, hex_path_join(record->recipe.folder, record->files.paths.items[i]));
    if (!is_built) return source;
    hex_plugin_source_destroy(source);
    return NULL;
}

void hex_plugin_source_destroy(hex_plugin_source *source) {
    if (!source) return;
    hex_build_record_finish(&source->record);
    free(source->path);
    free(source);
}

bool hex_plugin_source_changed(const hex_plugin_source *source) {
    return hex_dependencies_changed(&source->record.files, &source->record.recipe);
}
