/* Keeps stamps under $XDG_DATA_HOME/hexworld/stamps. */
#include "scene/stamp_folder.h"

#include <errno.h>
#include <unistd.h>

#include "base/atomic_file.h"
#include "base/file.h"

static char *stamp_folder(hex_error *error) {
    char *data = hex_user_folder("XDG_DATA_HOME", ".local/share", error);
    char *folder = data ? hex_format("%s/stamps", data) : NULL;
    free(data);
    return folder;
}

char *hex_stamp_file(const char *name, hex_error *error) {
    hex_name checked;
    char *folder = hex_name_init(&checked, name, error) ? stamp_folder(error) : NULL;
    char *path = folder ? hex_format("%s/%s.csv", folder, checked.text) : NULL;
    free(folder);
    return path;
}

char *hex_find_stamp(const char *name, hex_error *error) {
    char *path = hex_stamp_file(name, error);
    if (!path || access(path, F_OK) == 0) return path;
    hex_texts names = {0};
    hex_guess guess = {.typed = name};
    hex_list_stamps(&names);
    for (size_t i = 0; i < names.count; i++) hex_guess_offer(&guess, names.items[i]);
    hex_error_set(error, "no stamp is named \"%s\", as there is no %s%s", name, path, guess.advice);
    hex_texts_finish(&names);
    free(path);
    return NULL;
}

static int by_text(const void *left, const void *right) { return strcmp(*(char *const *)left, *(char *const *)right); }

void hex_list_stamps(hex_texts *names) {
    hex_error unused;
    char *path = stamp_folder(&unused);
    DIR *folder = path ? hex_open_folder(path) : NULL;
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        char *stem = hex_stem_of(entry->d_name);
        hex_name name;
        if (hex_ends_with(entry->d_name, ".csv") && hex_name_init(&name, stem, &unused) && strcmp(name.text, stem) == 0)
            hex_texts_add(names, stem);
        else
            free(stem);
    }
    if (names->count) qsort((void *)names->items, names->count, sizeof *names->items, by_text);
    if (folder) closedir(folder);
    free(path);
}

bool hex_save_stamp(const char *path, const hex_bytes *text, hex_error *error) {
    hex_atomic_file file;
    if (!hex_make_folders_for(path)) return hex_fail(error, "%s: %s", path, strerror(errno));
    if (!hex_atomic_file_open(&file, path, error)) return false;
    fwrite(text->items, 1, text->count, file.file);
    return hex_atomic_file_finish(&file, hex_atomic_file_close(&file, true, error), error);
}
