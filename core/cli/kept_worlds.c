/* Lists the worlds that `play` keeps. */
#include "cli/kept_worlds.h"

#include <dirent.h>
#include <errno.h>

#include "base/file.h"

char *hex_worlds_folder(hex_error *error) {
    char *data = hex_user_folder("XDG_DATA_HOME", ".local/share", error);
    char *folder = data ? hex_format("%s/worlds", data) : NULL;
    free(data);
    return folder;
}

static int is_world(const struct dirent *entry) { return hex_ends_with(entry->d_name, HEX_WORLD_EXTENSION); }

static int newest_first(const void *left, const void *right) {
    const hex_summary *a = left, *b = right;
    return a->saved_at == b->saved_at ? strcmp(a->path, b->path) : a->saved_at > b->saved_at ? -1 : 1;
}

bool hex_kept_worlds_init(hex_kept_worlds *worlds, const char *folder, hex_error *error) {
    *worlds = (hex_kept_worlds){0};
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_world, NULL);
    if (count < 0) return errno == ENOENT || hex_fail(error, "%s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        char *path = hex_format("%s/%s", folder, entries[i]->d_name);
        hex_summary_init(HEX_PUSH(*worlds), path);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    if (worlds->count) qsort(worlds->items, worlds->count, sizeof *worlds->items, newest_first);
    return true;
}

void hex_kept_worlds_finish(hex_kept_worlds *worlds) {
    for (size_t i = 0; i < worlds->count; i++) hex_summary_finish(&worlds->items[i]);
    free(worlds->items);
    *worlds = (hex_kept_worlds){0};
}
