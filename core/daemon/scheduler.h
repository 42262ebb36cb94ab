/* Decides when the daemon ticks. */
#ifndef HEX_DAEMON_SCHEDULER_H
#define HEX_DAEMON_SCHEDULER_H

#include "daemon/daemon.h"
#include "daemon/rpc/connection.h"

typedef struct hex_scheduler {
    uv_timer_t ticker;
    uv_idle_t chaser;  /* stands in for the ticker when a tick is overdue */
    uv_idle_t stepper; /* runs while calls of `step` wait */
    bool paused;
    bool resting; /* the last tick found nothing to do */
    double due;   /* the time of the next tick */
} hex_scheduler;

void hex_scheduler_init(hex_scheduler *scheduler, uv_loop_t *loop, bool paused);
/* Call after anything that may have changed the world or its rate: tells the subscribers, and sets the next tick. */
void hex_scheduler_wake(hex_daemon *daemon);
void hex_scheduler_pause(hex_daemon *daemon, bool paused);
/* Pauses, runs the ticks as fast as it can, and then answers the call. */
void hex_scheduler_step(hex_connection *connection, const char *id, uint64_t ticks);
/* Call when a client's position or target as an observer has changed, or it has gone. */
void hex_scheduler_refocus(hex_daemon *daemon);

#endif
