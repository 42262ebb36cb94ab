/* Quits, on a call or a signal. */
#include "daemon/shutdown.h"

#include "base/crash_record.h"
#include "daemon/parts.h"

void hex_daemon_quit(hex_daemon *daemon) {
    daemon->quitting = daemon->server.suspended = true;
    if (hex_own_crash_record) hex_own_crash_record->quitting = true;
    hex_kernel_builder_update(daemon);
    hex_saving_stop(daemon);
    uv_stop(&daemon->loop);
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    hex_daemon_quit(handle->loop->data);
}

void hex_daemon_quit_on_signals(hex_daemon *daemon) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < HEX_COUNT(endings); i++) {
        struct sigaction current;
        sigaction(endings[i], NULL, &current);
        if (endings[i] == SIGHUP && current.sa_handler == SIG_IGN) continue; /* under nohup */
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        uv_signal_start(&daemon->signals[i], on_signal, endings[i]);
    }
}
