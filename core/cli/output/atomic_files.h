/* A command's files, which appear together and whole, or not at all. */
#ifndef HEX_CLI_OUTPUT_ATOMIC_FILES_H
#define HEX_CLI_OUTPUT_ATOMIC_FILES_H

#include <stdio.h>

#include "base/error.h"

enum { HEX_MOST_ATOMIC_FILES = 2 };

/* All zero is none. A process has one set at a time, since a signal that ends it removes the temporary files. */
typedef struct hex_atomic_files {
    int count;
} hex_atomic_files;

/* Null after an error. Each is a draft: see base/atomic_file.h. */
FILE *hex_atomic_files_open(hex_atomic_files *outputs, const char *path, hex_error *error);
/* If `keep`, and all were written in full, puts them in place and returns true. */
bool hex_atomic_files_finish(hex_atomic_files *outputs, bool keep, hex_error *error);

#endif
