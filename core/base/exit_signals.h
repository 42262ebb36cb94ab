/* The signals that ask a program to end. */
#ifndef HEX_BASE_EXIT_SIGNALS_H
#define HEX_BASE_EXIT_SIGNALS_H

#include <signal.h>

#include "base/memory.h"

/* Each goes to the handler once, and ends the program the next time. One that is ignored, as under nohup, stays so. */
static inline void hex_catch_exit_signals(void (*handler)(int number)) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < HEX_COUNT(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_RESTART},
                      NULL);
    }
}

#endif
