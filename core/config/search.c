/* Searches the plugin folders. */
#include "config/search.h"

#include <dirent.h>

#include "base/file.h"

static hex_texts all_folders(const hex_search *search) {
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
static const char *look_at(const hex_search *search, char *path) {
    struct stat status;
    hex_texts_add(search->sources, path);
    return lstat(path, &status) == 0 ? path : NULL;
}

static const char *look_in(const hex_search *search, const char *folder, const hex_section *section, const char *file) {
    if (file) return look_at(search, hex_format("%s/%s%s", folder, file, strchr(file, '.') ? "" : ".so"));
    const char *path = look_at(search, hex_format("%s/%s.so", folder, section->spelling.text));
    if (path || strcmp(section->spelling.text, section->name.text) == 0) return path;
    return look_at(search, hex_format("%s/%s.so", folder, section->name.text));
}

static int is_plugin(const struct dirent *entry) {
    return entry->d_name[0] != '.' && hex_ends_with(entry->d_name, ".so");
}

static void list_folder(const char *folder, hex_texts *paths) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_plugin, alphasort);
    for (int i = 0; i < count; i++) {
        hex_texts_add(paths, hex_format("%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
}

static char *stem_of(const char *name) {
    return hex_format("%.*s", (int)strlen(name) - (hex_ends_with(name, ".so") ? 3 : 0), name);
}

static void report_missing(const hex_texts *folders, const hex_section *section, const hex_entry *file,
                           hex_error *error) {
    const char *typed = file ? file->value : section->spelling.text;
    char *stem = stem_of(typed);
    hex_guess guess = {.typed = stem};
    hex_texts paths = {0};
    hex_error places = {""};
    for (size_t i = 0; i < folders->count; i++) {
        const hex_error before = places;
        hex_error_set(&places, "%s%s%s", before.text, i ? " or " : "", folders->items[i]);
        list_folder(folders->items[i], &paths);
    }
    for (size_t i = 0; i < paths.count; i++) {
        char *candidate = stem_of(hex_file_name_of(paths.items[i]));
        hex_guess_offer(&guess, candidate);
        free(candidate);
    }
    hex_error_set(error, "%s: %s: no %.200s%s in %s%s", file ? file->where : section->where, section->title, typed,
                  strchr(typed, '.') ? "" : ".so", places.text, guess.advice);
    hex_texts_finish(&paths);
    free(stem);
}

const char *hex_find_plugin(const hex_search *search, const hex_section *section, hex_error *error) {
    const hex_entry *entry = hex_section_get(section, "file");
    const char *file = entry ? entry->value : NULL, *path = NULL;
    if (file && strchr(file, '/')) {
        char *given = hex_path_from(search->document, entry, file);
        path = look_at(search, given);
        if (!path) hex_error_set(error, "%s: %s: there is no file %s", entry->where, section->title, given);
        return path;
    }
    hex_texts folders = all_folders(search);
    for (size_t i = 0; !path && i < folders.count; i++) path = look_in(search, folders.items[i], section, file);
    if (!path) report_missing(&folders, section, entry, error);
    hex_texts_finish(&folders);
    return path;
}

hex_texts hex_list_plugins(const hex_search *search) {
    hex_texts paths = {0};
    for (size_t i = 0; i < search->folders->count; i++) {
        hex_texts_add(search->sources, hex_format("%s/*.so", search->folders->items[i]));
        list_folder(search->folders->items[i], &paths);
    }
    return paths;
}

bool hex_is_same_file(const char *path, const char *other) {
    struct stat one, two;
    return strcmp(path, other) == 0 ||
           (stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_ino == two.st_ino && one.st_dev == two.st_dev);
}
