/* Keeps plugins under $XDG_CACHE_HOME/hexworld/plugins. */
#include "store/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/file.h"
#include "host/eviction.h"

/* Unlike a build, an old version of a plugin cannot be made again, so none that was used lately goes. */
static const hex_cache_bounds BOUNDS = {
    .most_entries = SIZE_MAX, .most_bytes = 512 << 20, .least_age = 30 * 24 * 3600L, .drafts = "*.so.*"};

static char *path_of(const char *digest, hex_error *error) {
    char *folder = hex_user_folder("XDG_CACHE_HOME", ".cache", error);
    char *path = folder ? hex_format("%s/plugins/%s.so", folder, digest) : NULL;
    free(folder);
    return path;
}

char *hex_cache_find(const char *digest, hex_error *error) {
    if (strlen(digest) != HEX_DIGEST_DIGITS || digest[strspn(digest, "0123456789abcdef")]) {
        hex_error_set(error, "\"%.60s\" is no plugin's digest", digest);
        return NULL;
    }
    char *path = path_of(digest, error);
    if (path) hex_mark_used(path);
    hex_image image = {0};
    if (path && hex_image_init(&image, path, error) &&
        (strcmp(image.digest.text, digest) == 0 || hex_fail(error, "has been changed"))) {
        hex_image_finish(&image);
        return path;
    }
    if (path) hex_error_locate(error, "%s", path);
    hex_image_finish(&image);
    free(path);
    return NULL;
}

static bool copy_out(const hex_module *module, const char *path) {
    char *draft = hex_format("%s.XXXXXX", path);
    struct stat status;
    const int file = mkostemp(draft, O_CLOEXEC);
    off_t copied = 0;
    bool done = file >= 0 && fstat(module->file, &status) == 0;
    while (done && copied < status.st_size)
        done = sendfile(file, module->file, &copied, (size_t)(status.st_size - copied)) > 0;
    done = done && fsync(file) == 0 && rename(draft, path) == 0;
    const int cause = errno;
    if (file >= 0) close(file);
    if (file >= 0 && !done) unlink(draft);
    free(draft);
    errno = cause;
    return done;
}

bool hex_cache_put(const hex_module *module, hex_error *error) {
    char *found = hex_cache_find(module->digest.text, error),
         *path = found ? found : path_of(module->digest.text, error);
    const bool done = found || (path && ((hex_make_folders_for(path) && copy_out(module, path)) ||
                                         hex_fail(error, "%s: %s", path, strerror(errno))));
    if (path && !found) {
        char *folder = hex_folder_of(path);
        hex_evict(folder, &BOUNDS);
        free(folder);
    }
    free(path);
    return done;
}
