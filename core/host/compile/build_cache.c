/* Keeps each entry in a file, whose time of modification is that of its last use. */
#include "host/compile/build_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "host/compile/tool.h"

enum { MOST_ENTRIES = 1000, MOST_BYTES = 256 << 20, ABANDONED_SECONDS = 3600 };

typedef struct entry {
    char *path;
    int64_t used, size;
} entry;

/* Null if there is no home folder. */
static char *path_of(const char *name) {
    hex_error unused;
    char *folder = hex_user_folder("XDG_CACHE_HOME", ".cache", &unused);
    char *path = folder ? hex_format("%s/builds/%s", folder, name) : NULL;
    free(folder);
    return path;
}

static char *entry_path(uint64_t key, const char *kind) {
    char name[64];
    snprintf(name, sizeof name, "%016" PRIx64 ".%s", key, kind);
    return path_of(name);
}

char *hex_build_cache_find(uint64_t key, const char *kind) {
    char *path = entry_path(key, kind);
    if (path && (utimensat(AT_FDCWD, path, NULL, 0) == 0 || access(path, R_OK) == 0)) return path;
    free(path);
    return NULL;
}

bool hex_build_cache_read(uint64_t key, const char *kind, hex_bytes *bytes) {
    char *path = hex_build_cache_find(key, kind);
    hex_error unused;
    const bool found = path && hex_read_plain_file(path, MOST_BYTES, bytes, &unused);
    free(path);
    return found;
}

static int latest_first(const void *one, const void *other) {
    const entry *a = one, *b = other;
    return (a->used < b->used) - (a->used > b->used);
}

/* A hidden name is work in progress, unless its process was killed. */
static void prune(const char *folder) {
    HEX_ARRAY(entry) entries = {0};
    DIR *listing = opendir(folder);
    for (const struct dirent *each = NULL; listing && (each = readdir(listing));) {
        struct stat status;
        if (strspn(each->d_name, ".") == strlen(each->d_name)) continue;
        if (fstatat(dirfd(listing), each->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
        if (each->d_name[0] != '.')
            *HEX_PUSH(entries) =
                (entry){hex_format("%s/%s", folder, each->d_name), hex_nanoseconds_of(status.st_mtim), status.st_size};
        else if (status.st_mtime < time(NULL) - ABANDONED_SECONDS)
            hex_scratch_destroy(hex_format("%s/%s", folder, each->d_name));
    }
    if (listing) closedir(listing);
    if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, latest_first);
    int64_t size = 0;
    for (size_t i = 0; i < entries.count; i++) {
        size += entries.items[i].size;
        if (i >= MOST_ENTRIES || size > MOST_BYTES) unlink(entries.items[i].path);
        free(entries.items[i].path);
    }
    free(entries.items);
}

void hex_build_cache_put(uint64_t key, const char *kind, const void *bytes, size_t size) {
    char *path = entry_path(key, kind), *draft = path_of(".draft-XXXXXX");
    const int file = path && draft && hex_make_folders_for(path) ? mkostemp(draft, O_CLOEXEC) : -1;
    if (file >= 0) {
        const bool written = write(file, bytes, size) == (ssize_t)size;
        if (close(file) != 0 || !written || rename(draft, path) != 0) unlink(draft);
        char *folder = hex_folder_of(path);
        prune(folder);
        free(folder);
    }
    free(draft);
    free(path);
}

char *hex_build_cache_scratch(hex_error *error) {
    char *inside = path_of("");
    char *scratch = inside && hex_make_folders_for(inside) ? hex_scratch_create(inside, error) : NULL;
    free(inside);
    const char *temporary = getenv("TMPDIR");
    return scratch ? scratch : hex_scratch_create(temporary && temporary[0] ? temporary : "/tmp", error);
}
