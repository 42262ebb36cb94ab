/* Keeps each entry in a file, named by its key and its kind. */
#include "host/compile/build_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "host/compile/tool.h"
#include "host/eviction.h"

static const hex_cache_bounds BOUNDS = {.most_entries = 1000, .most_bytes = 256 << 20};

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
    if (path && (hex_mark_used(path) || access(path, R_OK) == 0)) return path;
    free(path);
    return NULL;
}

bool hex_build_cache_read(uint64_t key, const char *kind, hex_bytes *bytes) {
    char *path = hex_build_cache_find(key, kind);
    hex_error unused;
    const bool found = path && hex_read_plain_file(path, (size_t)BOUNDS.most_bytes, bytes, &unused);
    free(path);
    return found;
}

void hex_build_cache_put(uint64_t key, const char *kind, const void *bytes, size_t size) {
    char *path = entry_path(key, kind), *draft = path_of(".draft-XXXXXX");
    const int file = path && draft && hex_make_folders_for(path) ? mkostemp(draft, O_CLOEXEC) : -1;
    if (file >= 0) {
        const bool written = write(file, bytes, size) == (ssize_t)size;
        if (close(file) != 0 || !written || rename(draft, path) != 0) unlink(draft);
        char *folder = hex_folder_of(path);
        hex_evict(folder, &BOUNDS);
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
