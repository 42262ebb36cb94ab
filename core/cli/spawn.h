/* Runs another program to its end, with no shell. */
#ifndef HEX_CLI_SPAWN_H
#define HEX_CLI_SPAWN_H

#include <signal.h>

#include "base/error.h"
#include "base/memory.h"

/* Holds back the signals that would end this process, so that it can tidy up first. They go on to any child that is
 * run meanwhile, and arrive here once they are released. */
sigset_t hex_hold_signals(void);
void hex_release_signals(const sigset_t *before);
/* Takes one that is held, or SIGCHLD. Returns 0 if none came in the time; a negative time has no end. */
int hex_await_signal(double seconds);

enum { HEX_NOT_STARTED = -1, HEX_KILLED = -2 };

/* Finds the program on the PATH. Returns its exit status, or one of those with an error. Given `output`, it adds the
 * child's standard output to that, and drops its standard error. */
int hex_spawn(const hex_texts *command, hex_bytes *output, hex_error *error);

#endif
