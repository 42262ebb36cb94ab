/* Whole files and paths. Every returned path is the caller's to free. */
#ifndef HEX_BASE_FILE_H
#define HEX_BASE_FILE_H

#include <dirent.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/memory.h"

/* Appends the file to `bytes`. The error gives the cause without the path. `status` may be null. */
bool hex_read_file(const char *path, size_t limit, hex_bytes *bytes, struct stat *status, hex_error *error);
/* The same, but it refuses a pipe or a device, which could keep the reader waiting. */
bool hex_read_plain_file(const char *path, size_t limit, hex_bytes *bytes, hex_error *error);
/* For the small files of /proc and /sys, which may be missing. It frees the path, and the caller frees the text. */
char *hex_read_text_or_empty(char *path);

static inline int64_t hex_nanoseconds_of(struct timespec time) {
    const int64_t most = INT64_MAX / 1000000000 - 1;
    return HEX_CLAMP(time.tv_sec, -most, most) * 1000000000 + time.tv_nsec;
}

bool hex_is_same_file(const char *path, const char *other);
/* opendir, for any thread. After opendir itself, TSan takes the descriptor for the last that libuv had by its number.
 */
DIR *hex_open_folder(const char *path);
bool hex_is_folder(const char *path);
char *hex_folder_of(const char *path);
const char *hex_file_name_of(const char *path);
/* The path without the last dot of the file's name, and what follows that. */
char *hex_stem_of(const char *path);
/* `path` as seen from `folder`. A leading "~/" is the home folder. */
char *hex_path_join(const char *folder, const char *path);
/* Makes the folders that lead to a file, for the user alone. After a failure, errno says why. */
bool hex_make_folders_for(const char *path);
/* hexworld's folder in the one that an XDG variable names, or else in `fallback` under the home folder; or null. */
char *hex_user_folder(const char *variable, const char *fallback, hex_error *error);
/* The folder that holds the running program. */
char *hex_program_folder(void);
/* `path` as seen from there. */
char *hex_beside_program(const char *path);

#endif
