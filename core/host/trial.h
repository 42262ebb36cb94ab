/* Loads a plugin in a child process first, so that one that crashes, hangs or exits as it loads is only refused. */
#ifndef HEX_HOST_TRIAL_H
#define HEX_HOST_TRIAL_H

#include "base/error.h"

/* The child is `PROGRAM try-plugin`, with the plugin open as HEX_TRIAL_FILE. */
#define HEX_TRIAL_COMMAND "try-plugin"
enum { HEX_TRIAL_FILE = 3, HEX_TRIAL_SURVIVED = 73, HEX_TRIAL_SECONDS = 3 };

/* True if the child lived through loading the plugin, whether or not the plugin proved sound. */
bool hex_try_in_child(const char *program, int file, hex_error *error);

#endif
