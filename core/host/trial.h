/* Loads a plugin in a child process first, so that one that crashes, hangs or exits as it loads is only refused. */
#ifndef HEX_HOST_TRIAL_H
#define HEX_HOST_TRIAL_H

#include <stdatomic.h>

#include "base/child.h"
#include "base/error.h"

/* The child is `PROGRAM try-plugin`. It finds the plugin open as the first of these descriptors, and writes a byte to
 * the second if it survives. An exit status would not do, since a program that ignores SIGCHLD gets none. */
#define HEX_TRIAL_COMMAND "try-plugin"
enum { HEX_TRIAL_PLUGIN_FILE = 3, HEX_TRIAL_VERDICT_FILE, HEX_TRIAL_PROGRAM_FILE };
enum { HEX_TRIAL_SECONDS = 3 };

typedef struct hex_trial {
    hex_child child;
    int verdict; /* the end of the pipe that is read */
} hex_trial;

/* `file` is the plugin. Several trials can run at once. The thread that starts one must also finish it. */
bool hex_trial_start(hex_trial *trial, const char *program, int file, hex_error *error);

/* Waits for the child. True if it survived loading the plugin, whether or not the plugin proved valid.
 * If `cancelled` is not null, and is set meanwhile, a child that is slow is ended and the result means nothing. */
bool hex_trial_finish(hex_trial *trial, double limit, const atomic_bool *cancelled, hex_error *error);

#endif
