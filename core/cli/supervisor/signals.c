/* Blocks signals, and takes them one at a time. */
#include "cli/supervisor/signals.h"

#include <pthread.h>

#include "base/memory.h"

static sigset_t awaited_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < HEX_COUNT(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&signals, endings[i]);
    }
    return signals;
}

void hex_hold_signals(void) {
    const sigset_t signals = awaited_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

int hex_await_signal(double seconds) {
    const sigset_t signals = awaited_signals();
    const struct timespec time = {(time_t)seconds, (long)(seconds * 1e9) % 1000000000};
    const int received = sigtimedwait(&signals, NULL, seconds < 0 ? NULL : &time);
    return HEX_MAX(received, 0);
}
