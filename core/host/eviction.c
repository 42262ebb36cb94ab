/* An entry is a file or a folder, whose time of modification is that of its last use. */
#include "host/eviction.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "host/compile/tool.h"

enum { ABANDONED_SECONDS = 3600 };

typedef struct entry {
    char *name;
    int64_t used, size; /* in nanoseconds and bytes */
} entry;
typedef HEX_ARRAY(entry) entry_list;

bool hex_mark_used(const char *path) { return utimensat(AT_FDCWD, path, NULL, 0) == 0; }

static int latest_first(const void *one, const void *other) {
    const entry *a = one, *b = other;
    return (a->used < b->used) - (a->used > b->used);
}

static bool is_unused(int folder, const char *name, const entry *listed) {
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           hex_nanoseconds_of(status.st_mtim) == listed->used;
}

/* Another process may use the entry at any moment. Once it is renamed none can, so what is seen then is final. */
static void remove_if_unused(int folder, const char *path, const entry *listed) {
    char *hidden = hex_format(".evicted-%s", listed->name);
    if (is_unused(folder, listed->name, listed) && renameat(folder, listed->name, folder, hidden) == 0) {
        if (is_unused(folder, hidden, listed))
            hex_scratch_destroy(hex_format("%s/%s", path, hidden));
        else
            renameat(folder, hidden, folder, listed->name);
    }
    free(hidden);
}

/* Removes abandoned drafts on the way. */
static entry_list list_entries(DIR *listing, const char *folder, const char *drafts) {
    entry_list entries = {0};
    for (const struct dirent *each = NULL; (each = readdir(listing));) {
        const char *name = each->d_name;
        struct stat status;
        if (strspn(name, ".") == strlen(name) || fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (name[0] != '.' && (!drafts || fnmatch(drafts, name, 0) != 0))
            *HEX_PUSH(entries) = (entry){hex_copy_text(name), hex_nanoseconds_of(status.st_mtim), status.st_size};
        else if (status.st_mtime < time(NULL) - ABANDONED_SECONDS)
            hex_scratch_destroy(hex_format("%s/%s", folder, name));
    }
    if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, latest_first);
    return entries;
}

void hex_evict(const char *folder, const hex_cache_bounds *bounds) {
    DIR *listing = hex_open_folder(folder);
    if (!listing) return;
    const entry_list entries = list_entries(listing, folder, bounds->drafts);
    const int64_t recent =
        bounds->least_age ? hex_nanoseconds_of((struct timespec){.tv_sec = time(NULL) - bounds->least_age}) : INT64_MAX;
    int64_t size = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const entry *each = &entries.items[i];
        size += each->size;
        if ((i >= bounds->most_entries || size > bounds->most_bytes) && each->used < recent)
            remove_if_unused(dirfd(listing), folder, each);
        free(each->name);
    }
    free(entries.items);
    closedir(listing);
}
