/* Searches the plugin folders. */
#include "scene/plugin_search.h"

#include <dirent.h>

#include "base/file.h"
#include "host/compile/recipe.h"

static hex_texts all_folders(const hex_plugin_search *search) {
    hex_texts folders = {0};
    for (size_t i = 0; i < search->folders->count; i++)
        hex_texts_add(&folders, hex_copy_text(search->folders->items[i]));
    for (const char *rest = search->shipped; *rest; rest += *rest == ':') {
        const size_t size = strcspn(rest, ":");
        hex_texts_add(&folders, hex_format("%.*s", (int)size, rest));
        rest += size;
    }
    return folders;
}

/* Takes the path. Returns it if something is there: even a dead link, which is then an error. */
static const char *look_at(const hex_plugin_search *search, char *path) {
    struct stat status;
    hex_texts_add(search->sources, path);
    return lstat(path, &status) == 0 ? path : NULL;
}

static const char *look_for_source(const hex_plugin_search *search, const char *library) {
    if (!search->install_paths || !hex_ends_with(library, ".so")) return NULL;
    char *stem = hex_stem_of(library);
    const char *path = NULL;
    for (const char *const *ending = hex_source_endings; !path && *ending; ending++)
        path = look_at(search, hex_format("%s%s", stem, *ending));
    free(stem);
    return path;
}

/* Takes the path, and fills in what `files` lacks. A library's name stands for its source too, and a source's for its
 * library. */
static void look_for(const hex_plugin_search *search, char *path, hex_plugin_files *files) {
    const char *found = look_at(search, path);
    if (!search->install_paths || !hex_is_source(path)) {
        if (!files->library) files->library = found;
        if (!files->source) files->source = look_for_source(search, path);
        return;
    }
    char *stem = hex_stem_of(path);
    if (!files->source) files->source = found;
    if (!files->library) files->library = look_at(search, hex_format("%s.so", stem));
    free(stem);
}

static void look_in(const hex_plugin_search *search, const char *folder, const hex_section *section, const char *file,
                    hex_plugin_files *files) {
    const char *name = file ? file : section->spelling.text;
    if (search->install_paths || !hex_is_source(name))
        look_for(search, hex_format("%s/%s%s", folder, name, file && strchr(file, '.') ? "" : ".so"), files);
    if (!file && strcmp(name, section->name.text) != 0)
        look_for(search, hex_format("%s/%s.so", folder, section->name.text), files);
}

/* A source with no HEX_PLUGIN line is a part of some plugin, or of another program. */
static bool is_plugins_source(const char *path) {
    enum { LARGEST = 16 << 20 };
    hex_bytes text = {0};
    hex_error unused;
    const bool found = hex_read_plain_file(path, LARGEST, &text, &unused) &&
                       memmem(text.items, text.count, "HEX_PLUGIN", strlen("HEX_PLUGIN"));
    free(text.items);
    return found;
}

static bool is_listed(const char *path, const hex_install_paths *install_paths) {
    if (hex_ends_with(path, ".so")) return true;
    if (!install_paths || !hex_is_source(path)) return false;
    char *stem = hex_stem_of(path), *library = hex_format("%s.so", stem);
    struct stat status;
    const bool has_library = lstat(library, &status) == 0;
    free(library);
    free(stem);
    return !has_library && !hex_is_shipped_source(install_paths, path) && is_plugins_source(path);
}

static void list_folder(const char *folder, const hex_install_paths *install_paths, hex_texts *paths) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = hex_format("%s/%s", folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && is_listed(path, install_paths)) hex_texts_add(paths, hex_copy_text(path));
        free(path);
        free(entries[i]);
    }
    free(entries);
}

static void report_missing(const hex_plugin_search *search, const hex_texts *folders, const hex_section *section,
                           const hex_entry *file, hex_error *error) {
    const char *typed = file ? file->value : section->spelling.text;
    char *stem = hex_stem_of(typed);
    hex_guess guess = {.typed = stem};
    hex_texts paths = {0};
    hex_error install_paths = {""};
    for (size_t i = 0; i < folders->count; i++) {
        const hex_error before = install_paths;
        hex_error_set(&install_paths, "%s%s%s", before.text, i ? " or " : "", folders->items[i]);
        list_folder(folders->items[i], search->install_paths, &paths);
    }
    for (size_t i = 0; i < paths.count; i++) {
        char *candidate = hex_stem_of(hex_file_name_of(paths.items[i]));
        hex_guess_offer(&guess, candidate);
        free(candidate);
    }
    hex_error nor = {""};
    if (search->install_paths && !strchr(typed, '.')) hex_error_set(&nor, ", and no %.200s.c", typed);
    hex_error_set(error, "%s: %s: no %.200s%s in %s%s%s", file ? file->where : section->where, section->title, typed,
                  strchr(typed, '.') ? "" : ".so", install_paths.text, nor.text, guess.advice);
    hex_texts_finish(&paths);
    free(stem);
}

hex_plugin_files hex_files_named_as(const hex_plugin_search *search, const char *path) {
    hex_plugin_files files = {0};
    char *name = hex_stem_of(hex_file_name_of(path));
    for (size_t i = 0; i < search->folders->count; i++)
        look_for(search, hex_format("%s/%s.so", search->folders->items[i], name), &files);
    free(name);
    return files;
}

static bool find_by_path(const hex_plugin_search *search, const hex_section *section, const hex_entry *entry,
                         hex_plugin_files *files, hex_error *error) {
    char *given = hex_path_from(search->document, entry, entry->value);
    look_for(search, given, files);
    return files->library || files->source ||
           hex_fail(error, "%s: %s: there is no file %s", entry->where, section->title, given);
}

bool hex_find_plugin(const hex_plugin_search *search, const hex_section *section, hex_plugin_files *files,
                     hex_error *error) {
    const hex_entry *entry = hex_section_get(section, "file");
    const char *file = entry ? entry->value : NULL;
    *files = (hex_plugin_files){0};
    if (file && strchr(file, '/')) return find_by_path(search, section, entry, files, error);
    hex_texts folders = all_folders(search);
    hex_plugin_files shipped = {0};
    hex_plugin_search built_only = *search;
    built_only.install_paths = NULL;
    for (size_t i = 0; i < search->folders->count; i++) look_in(search, folders.items[i], section, file, files);
    for (size_t i = search->folders->count; !files->library && !shipped.library && i < folders.count; i++)
        look_in(&built_only, folders.items[i], section, file, &shipped);
    files->shipped = shipped.library;
    if (files->shipped && files->source && hex_is_shipped_source(search->install_paths, files->source))
        files->source = NULL;
    const bool found = files->library || files->source || files->shipped;
    if (!found) report_missing(search, &folders, section, entry, error);
    hex_texts_finish(&folders);
    return found;
}

hex_texts hex_list_plugins(const hex_plugin_search *search) {
    hex_texts paths = {0};
    for (size_t i = 0; i < search->folders->count; i++) {
        const char *folder = search->folders->items[i];
        hex_texts_add(search->sources, hex_format("%s/*.so", folder));
        for (const char *const *ending = hex_source_endings; search->install_paths && *ending; ending++)
            hex_texts_add(search->sources, hex_format("%s/*%s", folder, *ending));
        list_folder(folder, search->install_paths, &paths);
    }
    return paths;
}
