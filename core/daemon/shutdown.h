/* Ends the daemon in good order. */
#ifndef HEX_DAEMON_SHUTDOWN_H
#define HEX_DAEMON_SHUTDOWN_H

#include "daemon/daemon.h"

/* Begins no more calls, saves the world, and stops the loop. */
void hex_daemon_quit(hex_daemon *daemon);
void hex_daemon_quit_on_signals(hex_daemon *daemon);

#endif
