/* Loads a plugin in a child process first, so that one that crashes, hangs or exits as it loads is only refused. */
#ifndef HEX_HOST_TRIAL_H
#define HEX_HOST_TRIAL_H

#include <stdatomic.h>

#include "base/child.h"

/* The child is `PROGRAM try-plugin`, with the plugin open as HEX_CHILD_FILE. */
#define HEX_TRIAL_COMMAND "try-plugin"
enum { HEX_TRIAL_SURVIVED = 73, HEX_TRIAL_SECONDS = 3 };

/* Several can run at once. The thread that starts one must also finish it. */
bool hex_trial_start(hex_child *trial, const char *program, int file, hex_error *error);

/* Waits for the child. True if it lived through loading the plugin, whether or not the plugin proved sound.
 * If `cancelled` is not null, and is set meanwhile, a child that is slow is ended and the result means nothing. */
bool hex_trial_finish(hex_child *trial, double limit, const atomic_bool *cancelled, hex_error *error);

#endif
