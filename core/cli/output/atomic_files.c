/* Keeps a command's drafts where a signal handler finds them. */
#include "cli/output/atomic_files.h"

#include <unistd.h>

#include "base/atomic_file.h"
#include "base/exit_signals.h"

static hex_atomic_file drafts[HEX_MOST_ATOMIC_FILES];

static void on_exit_signal(int number) {
    for (int i = 0; i < HEX_MOST_ATOMIC_FILES; i++)
        if (drafts[i].temporary[0]) unlink(drafts[i].temporary);
    raise(number);
}

FILE *hex_atomic_files_open(hex_atomic_files *outputs, const char *path, hex_error *error) {
    hex_catch_exit_signals(on_exit_signal);
    return hex_atomic_file_open(&drafts[outputs->count], path, error) ? drafts[outputs->count++].file : NULL;
}

bool hex_atomic_files_finish(hex_atomic_files *outputs, bool keep, hex_error *error) {
    hex_error later;
    for (int i = 0; i < outputs->count; i++)
        keep = hex_atomic_file_close(&drafts[i], keep, keep ? error : &later) && keep;
    /* The first comes last, so whoever sees it finds the others. */
    for (int i = outputs->count - 1; i >= 0; i--) keep = hex_atomic_file_finish(&drafts[i], keep, error);
    *outputs = (hex_atomic_files){0};
    return keep;
}
