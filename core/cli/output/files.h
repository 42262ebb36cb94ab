/* The files that a command is told to write. A command that fails leaves the old ones as they were. */
#ifndef HEX_CLI_OUTPUT_FILES_H
#define HEX_CLI_OUTPUT_FILES_H

#include "base/atomic_file.h"
#include "cli/command.h"

/* Finds out before a long run, and without emptying the file, whether it can be written. */
bool hex_check_writable(const char *path, hex_error *error);
/* The same, and that it is not the config or the world that the command reads. `path` may be null. */
bool hex_check_output(const hex_command_line *line, const char *path, hex_error *error);

bool hex_save_cells(const hex_scene *scene, const char *path, hex_error *error);

/* The file of --counts. People watch it, so it grows under its own name, a row at a time. */
typedef struct hex_counts_file {
    hex_atomic_file draft; /* write to its `file` */
    char *backup;          /* where the file that was there waits meanwhile, or null */
} hex_counts_file;

/* With a null path, the draft's file is null. */
bool hex_counts_open(hex_counts_file *counts, const char *path, hex_error *error);
/* True if the run `succeeded` and all was written. If not, the old file is put back, and the error is extended to say
 * where the new rows are. */
bool hex_counts_close(hex_counts_file *counts, bool succeeded, hex_error *error);

#endif
