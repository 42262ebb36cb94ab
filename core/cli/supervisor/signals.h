/* Waits for the signals that ask a process to end, and for its children's ends. */
#ifndef HEX_CLI_SUPERVISOR_SIGNALS_H
#define HEX_CLI_SUPERVISOR_SIGNALS_H

#include <signal.h>

/* Holds back the signals that would end this process, so that it can tidy up first. */
void hex_hold_signals(void);
/* Takes one that is held, or SIGCHLD. Returns 0 if none came in the time; a negative time has no end. */
int hex_await_signal(double seconds);

#endif
