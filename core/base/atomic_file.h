/* A file that appears whole or not at all: it is written under a temporary name in the same folder, and renamed. */
#ifndef HEX_BASE_ATOMIC_FILE_H
#define HEX_BASE_ATOMIC_FILE_H

#include <limits.h>
#include <stdio.h>

#include "base/error.h"

typedef struct hex_atomic_file {
    FILE *file;
    char *path, *target;      /* as it was given, and with links followed */
    char temporary[PATH_MAX]; /* empty if there is none; a signal handler may remove it */
} hex_atomic_file;

/* What cannot be replaced is written as it is: a pipe, a device, one of the process's own streams such as /dev/stdout,
 * a mount point, or a file in a folder that the user may not change. After an error there is nothing to finish. */
bool hex_atomic_file_open(hex_atomic_file *self, const char *path, hex_error *error);
/* False unless all was written. With `sync`, it is then on the disk. */
bool hex_atomic_file_close(hex_atomic_file *self, bool sync, hex_error *error);
/* For one that is closed: puts it in place if `keep`, or else removes it. True if it is in place. */
bool hex_atomic_file_finish(hex_atomic_file *self, bool keep, hex_error *error);

#endif
