/* Files that appear whole or not at all: each is written under a temporary name, and renamed. */
#ifndef HEX_EXPORT_OUTPUT_H
#define HEX_EXPORT_OUTPUT_H

#include <stdio.h>

#include "base/error.h"

enum { HEX_MOST_OUTPUTS = 2 };

/* All zero is none. A process has one set at a time, since a signal that ends it removes the temporary files. */
typedef struct hex_outputs {
    struct {
        FILE *file;
        char *path, *target; /* as it was given, and with links followed */
    } items[HEX_MOST_OUTPUTS];
    int count;
} hex_outputs;

/* Null after an error. A pipe or a device is written as it is. */
FILE *hex_outputs_open(hex_outputs *outputs, const char *path, hex_error *error);
/* If `keep`, and all were written in full, puts them in place and returns true. */
bool hex_outputs_finish(hex_outputs *outputs, bool keep, hex_error *error);

#endif
