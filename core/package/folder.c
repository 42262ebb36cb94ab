/* Writes a package's files, and finds those that were written before. */
#include "package/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "host/eviction.h"

enum { MOST_VERSIONS = 100 };

/* An open world reads its folder again at each reload and reset, so none that was opened lately goes. */
static const hex_cache_bounds BOUNDS = {
    .most_entries = 16, .most_bytes = INT64_MAX, .least_age = 30 * 24 * 3600L, .drafts = "*.*"};

static bool write_new(const char *path, const hex_bytes *bytes, hex_error *error) {
    FILE *file = hex_make_folders_for(path) ? fopen(path, "wxe") : NULL;
    bool done = file && (!bytes->count || fwrite(bytes->items, bytes->count, 1, file) == 1);
    done = file && fclose(file) == 0 && done;
    return done || hex_fail(error, "%s: %s", path, strerror(errno));
}

bool hex_extract_package(const hex_package *package, const char *folder, hex_error *error) {
    bool done = true;
    for (size_t i = 0; done && i < package->files.count; i++) {
        char *path = hex_format("%s/%s", folder, package->files.items[i].name);
        done = write_new(path, &package->files.items[i].bytes, error);
        free(path);
    }
    return done;
}

void hex_remove_extracted(const hex_package *package, const char *folder) {
    for (size_t i = 0; i < package->files.count; i++) {
        char *path = hex_format("%s/%s", folder, package->files.items[i].name);
        unlink(path);
        for (char *slash = NULL; (slash = strrchr(path + strlen(folder), '/')); rmdir(path)) *slash = '\0';
        free(path);
    }
}

/* Anything but a plain file or a folder counts as too many. */
static size_t count_files(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? 1 : HEX_MOST_PACKED_FILES + 1;
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, NULL);
    size_t files = 0;
    for (int i = 0; i < count; i++) {
        char *inner = hex_format("%s/%s", path, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.') files += count_files(inner);
        free(inner);
        free(entries[i]);
    }
    free((void *)entries);
    return files;
}

/* A digest can be forged, and a file in the cache edited, so the bytes are compared. */
static bool holds_just(const char *folder, const hex_package *package) {
    bool same = count_files(folder) == package->files.count;
    for (size_t i = 0; same && i < package->files.count; i++) {
        const hex_bytes *wanted = &package->files.items[i].bytes;
        char *path = hex_format("%s/%s", folder, package->files.items[i].name);
        hex_bytes found = {0};
        same = hex_read_plain_file(path, wanted->count + 1, &found, &(hex_error){""}) && found.count == wanted->count &&
               (!found.count || memcmp(found.items, wanted->items, found.count) == 0);
        free(found.items);
        free(path);
    }
    return same;
}

/* It appears whole. If another process was first, that one's stays. */
static bool make_folder(const char *folder, const hex_package *package, hex_error *error) {
    char *draft = hex_format("%s.XXXXXX", folder);
    const bool made = hex_make_folders_for(draft) && mkdtemp(draft);
    const bool done = made ? hex_extract_package(package, draft, error)
                           : hex_fail(error, "cannot make %s: %s", folder, strerror(errno));
    if (made && (!done || rename(draft, folder) != 0)) hex_remove_extracted(package, draft);
    char *cache = hex_folder_of(folder);
    hex_evict(cache, &BOUNDS);
    free(cache);
    free(draft);
    return done;
}

char *hex_cache_package(const hex_package *package, hex_error *error) {
    char *cache = hex_user_folder("XDG_CACHE_HOME", ".cache", error), *folder = NULL;
    const uint64_t digest = hex_package_digest(package);
    bool sound = cache;
    for (int version = 0; sound && !folder; version++) {
        char *path = hex_format("%s/packages/%016" PRIx64, cache, digest + (uint64_t)version);
        hex_mark_used(path);
        sound = version < MOST_VERSIONS ? access(path, F_OK) == 0 || make_folder(path, package, error)
                                        : hex_fail(error, "%s/packages is in disorder; delete it", cache);
        if (sound && holds_just(path, package)) folder = hex_copy_text(path);
        free(path);
    }
    free(cache);
    return folder;
}
