/* Reads whole files and builds paths. */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

static bool read_all(int file, size_t limit, hex_bytes *bytes, struct stat *status, hex_error *error) {
    enum { STEP = 1 << 16 };
    if (fstat(file, status) != 0) return hex_fail(error, "%s", strerror(errno));
    if (S_ISDIR(status->st_mode)) return hex_fail(error, "is a folder, not a file");
    fcntl(file, F_SETFL, 0);
    while ((size_t)status->st_size <= limit && bytes->count <= limit) {
        ssize_t size = read(file, HEX_RESERVE(*bytes, STEP) + bytes->count, STEP);
        if (size == 0) return true;
        if (size < 0 && errno != EINTR) return hex_fail(error, "%s", strerror(errno));
        bytes->count += (size_t)HEX_MAX(size, 0);
    }
    return hex_fail(error, "is larger than the limit of %zu MiB", limit >> 20);
}

bool hex_read_file(const char *path, size_t limit, hex_bytes *bytes, struct stat *status, hex_error *error) {
    struct stat unwanted;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a pipe with no writer would wait for ever */
    if (file < 0) return hex_fail(error, "%s", strerror(errno));
    bool done = read_all(file, limit, bytes, status ? status : &unwanted, error);
    close(file);
    return done;
}

bool hex_read_plain_file(const char *path, size_t limit, hex_bytes *bytes, hex_error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return hex_fail(error, "is a pipe or a device, not a file");
    return hex_read_file(path, limit, bytes, NULL, error);
}

char *hex_read_text_or_empty(char *path) {
    hex_bytes bytes = {0};
    hex_error unused;
    if (!hex_read_file(path, 1 << 20, &bytes, NULL, &unused)) bytes.count = 0;
    hex_bytes_add(&bytes, "", 1);
    free(path);
    return (char *)bytes.items;
}

bool hex_is_same_file(const char *path, const char *other) {
    struct stat one, two;
    return strcmp(path, other) == 0 ||
           (stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_ino == two.st_ino && one.st_dev == two.st_dev);
}

DIR *hex_open_folder(const char *path) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (folder >= 0 && !listing) close(folder);
    return listing;
}

bool hex_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

char *hex_folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? hex_format("%.*s", (int)HEX_MAX(slash - path, 1), path) : hex_copy_text(".");
}

const char *hex_file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *hex_stem_of(const char *path) {
    const char *dot = strrchr(hex_file_name_of(path), '.');
    return dot ? hex_format("%.*s", (int)(dot - path), path) : hex_copy_text(path);
}

char *hex_path_join(const char *folder, const char *path) {
    const char *home = getenv("HOME");
    if (home && strncmp(path, "~/", 2) == 0) return hex_format("%s%s", home, path + 1);
    return path[0] == '/' || strcmp(folder, ".") == 0 ? hex_copy_text(path) : hex_format("%s/%s", folder, path);
}

char *hex_program_folder(void) {
    /* Not realpath: the link still names the right folder after a rebuild has replaced the program. */
    char program[4096] = "";
    return hex_folder_of(readlink("/proc/self/exe", program, sizeof program - 1) < 0 ? "/" : program);
}

char *hex_beside_program(const char *path) {
    char *folder = hex_program_folder(), *joined = hex_path_join(folder, path);
    free(folder);
    return joined;
}

bool hex_make_folders_for(const char *path) {
    char *folder = hex_folder_of(path);
    const bool done = mkdir(folder, 0700) == 0 || errno == EEXIST ||
                      (errno == ENOENT && strcmp(folder, path) != 0 && hex_make_folders_for(folder) &&
                       (mkdir(folder, 0700) == 0 || errno == EEXIST));
    const int cause = errno;
    free(folder);
    errno = cause;
    return done;
}

char *hex_user_folder(const char *variable, const char *fallback, hex_error *error) {
    const char *named = getenv(variable), *home = getenv("HOME");
    if (named && named[0] == '/') return hex_format("%s/hexworld", named);
    const struct passwd *user = home && home[0] ? NULL : getpwuid(getuid());
    if (user) home = user->pw_dir;
    if (home && home[0]) return hex_format("%s/%s/hexworld", home, fallback);
    hex_error_set(error, "there is no home folder; set HOME or %s", variable);
    return NULL;
}
