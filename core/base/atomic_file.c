/* Writes a temporary file in the target's folder, and renames it. */
#include "base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static bool writes_to(int stream, const struct stat *file) {
    struct stat status;
    return fstat(stream, &status) == 0 && status.st_dev == file->st_dev && status.st_ino == file->st_ino &&
           (fcntl(stream, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

/* The descriptor by which the process already writes to the file, or -1. The number is that of /dev/fd/N. */
static int stream_of(const char *path, const struct stat *file) {
    const char *number = strstr(path, "/fd/");
    const int streams[] = {number ? (int)strtol(number + strlen("/fd/"), NULL, 10) : -1, STDOUT_FILENO, STDERR_FILENO};
    for (size_t i = 0; i < HEX_COUNT(streams); i++)
        if (writes_to(streams[i], file)) return streams[i];
    return -1;
}

/* A copy shares the stream's position, so `>>` appends, and what is printed later comes after. */
static FILE *open_stream(int stream) {
    const int copy = fcntl(stream, F_DUPFD_CLOEXEC, 0);
    return copy < 0 ? NULL : fdopen(copy, "w");
}

static bool can_replace(const char *target, const char *folder) {
    struct statx file;
    struct stat parent;
    if (statx(AT_FDCWD, target, AT_SYMLINK_NOFOLLOW, STATX_TYPE | STATX_UID, &file) != 0 || stat(folder, &parent) != 0)
        return false;
    const uid_t user = geteuid();
    const bool is_protected = parent.st_mode & S_ISVTX && user != 0 && user != file.stx_uid && user != parent.st_uid;
    return S_ISREG(file.stx_mode) && !(file.stx_attributes & STATX_ATTR_MOUNT_ROOT) && !is_protected &&
           access(target, W_OK) == 0 && access(folder, W_OK) == 0;
}

static FILE *open_beside(const char *folder, const struct stat *old, char *temporary) {
    FILE *file = NULL;
    errno = EEXIST;
    for (int attempt = 0; !file && errno == EEXIST; attempt++) {
        snprintf(temporary, PATH_MAX, "%s/.hexworld-%d-%d.part", folder, getpid(), attempt);
        file = fopen(temporary, "wxe");
    }
    if (!file) temporary[0] = '\0';
    if (file && old) fchmod(fileno(file), old->st_mode & 0777);
    return file;
}

bool hex_atomic_file_open(hex_atomic_file *self, const char *path, hex_error *error) {
    signal(SIGXFSZ, SIG_IGN); /* so that a file past `ulimit -f` is an error like a full disk */
    struct stat old;
    const bool exists = lstat(path, &old) == 0, leads_to_file = stat(path, &old) == 0;
    const int stream = leads_to_file ? stream_of(path, &old) : -1;
    char *target = realpath(path, NULL);
    if (!target) target = hex_copy_text(path);
    char *folder = hex_folder_of(target);
    *self = (hex_atomic_file){0};
    if (stream >= 0)
        self->file = open_stream(stream);
    else if (exists && !can_replace(target, folder))
        self->file = fopen(path, "we");
    else
        self->file = open_beside(folder, exists ? &old : NULL, self->temporary);
    if (!self->file) hex_error_set(error, "%s: %s", path, strerror(errno));
    free(folder);
    if (!self->file) return free(target), false;
    self->path = hex_copy_text(path);
    self->target = target;
    return true;
}

bool hex_atomic_file_close(hex_atomic_file *self, bool sync, hex_error *error) {
    FILE *file = self->file;
    const bool failed = ferror(file);
    if (failed) fputc(' ', file); /* one more write brings back the cause of the earlier failure */
    int cause = fflush(file) != 0 || (sync && self->temporary[0] && fsync(fileno(file)) != 0) ? errno : 0;
    if (failed && !cause) cause = EIO;
    if (fclose(file) != 0 && !cause) cause = errno;
    self->file = NULL;
    return !cause || hex_fail(error, "%s: %s", self->path, strerror(cause));
}

bool hex_atomic_file_finish(hex_atomic_file *self, bool keep, hex_error *error) {
    if (keep && self->temporary[0] && rename(self->temporary, self->target) != 0)
        keep = hex_fail(error, "%s: %s", self->path, strerror(errno));
    if (!keep && self->temporary[0]) unlink(self->temporary);
    free(self->path);
    free(self->target);
    *self = (hex_atomic_file){0};
    return keep;
}
