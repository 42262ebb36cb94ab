/* Lists the shipped scenes, and finds the one that a wrong name is nearest to. */
#include "scene/scene_names.h"

#include <dirent.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

static int is_config(const struct dirent *entry) { return hex_ends_with(entry->d_name, ".ini"); }

static char *stem_of(const char *path) {
    char *stem = hex_copy_text(hex_file_name_of(path));
    if (hex_ends_with(stem, ".ini")) stem[strlen(stem) - strlen(".ini")] = '\0';
    return stem;
}

static void add_names(hex_texts *names, const char *root, const char *within, const char *prefix) {
    char *folder = hex_format("%s/%s", root, within);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_config, alphasort);
    for (int i = 0; i < count; i++) {
        char *stem = stem_of(entries[i]->d_name);
        hex_texts_add(names, hex_format("%s%s", prefix, stem));
        free(stem);
        free(entries[i]);
    }
    free((void *)entries);
    free(folder);
}

/* Folders are left out of the comparison, so that "fire" leads to "tasks/fire". Null if none is near. */
static const char *nearest(const hex_texts *names, const char *path) {
    char *stem = stem_of(path);
    const char *best = NULL;
    int least = 0;
    for (size_t i = 0; i < names->count; i++) {
        hex_guess guess = {.typed = stem};
        hex_guess_offer(&guess, hex_file_name_of(names->items[i]));
        if (guess.advice[0] && (!best || guess.distance < least)) best = names->items[i], least = guess.distance;
    }
    free(stem);
    return best;
}

static void append(hex_error *error, const char *before, const char *name, const char *after) {
    const hex_error cause = *error;
    hex_error_set(error, "%s%s%s%s", cause.text, before, name, after);
}

void hex_suggest_scene(const hex_install_paths *install_paths, const char *path, hex_error *error) {
    struct stat status;
    if (path[0] == '/' || lstat(path, &status) == 0) return;
    hex_texts names = {0};
    add_names(&names, install_paths->scenes, "tasks", "tasks/");
    add_names(&names, install_paths->scenes, ".", "");
    add_names(&names, install_paths->scenes, "large", "");
    add_names(&names, install_paths->example_scenes, ".", "");
    const char *meant = nearest(&names, path);
    if (meant) append(error, "; did you mean \"", meant, "\"?");
    for (size_t i = 0; !meant && !strchr(path, '.') && i < names.count; i++)
        append(error, i ? ", " : "; the shipped scenes are ", names.items[i], "");
    hex_texts_finish(&names);
}
