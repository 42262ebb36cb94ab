/* Decides when the daemon ticks: at its rate, flat out for `step`, and not at all at rest. */
#include "daemon/scheduler.h"

#include "base/clock.h"
#include "base/crash_record.h"
#include "daemon/parts.h"
#include "daemon/peer.h"
#include "daemon/rpc/reader.h"

/* How long a run of steps may keep the event loop from its other work, in seconds. */
static const double STEP_SLICE = 0.005;

void hex_scheduler_init(hex_scheduler *scheduler, uv_loop_t *loop, bool paused) {
    *scheduler = (hex_scheduler){.paused = paused};
    uv_timer_init(loop, &scheduler->ticker);
    uv_idle_init(loop, &scheduler->stepper);
    uv_idle_init(loop, &scheduler->chaser);
}

static hex_outcome tick(hex_daemon *daemon, uint64_t rest_until) {
    hex_error reported;
    const hex_outcome outcome = hex_session_step(&daemon->session, rest_until, HEX_RECOVER_AND_RETRY, &reported);
    daemon->scheduler.resting = outcome == HEX_RESTED;
    return outcome;
}

static double period_of(const hex_daemon *daemon) { return (double)HEX_ONE / daemon->scene->settings.rate; }

static void on_tick_due(uv_timer_t *timer) {
    hex_daemon *daemon = timer->loop->data;
    if (tick(daemon, 0) == HEX_RESTED) {
        hex_saving_update(daemon);
        hex_feed_publish(daemon);
        return;
    }
    daemon->scheduler.due += period_of(daemon);
    hex_scheduler_wake(daemon);
}

static void on_overdue(uv_idle_t *idle) {
    hex_daemon *daemon = idle->loop->data;
    uv_idle_stop(idle);
    if (!daemon->quitting) on_tick_due(&daemon->scheduler.ticker);
}

void hex_scheduler_wake(hex_daemon *daemon) {
    hex_scheduler *scheduler = &daemon->scheduler;
    hex_saving_update(daemon);
    hex_kernel_builder_update(daemon);
    hex_feed_publish(daemon);
    uv_timer_stop(&scheduler->ticker);
    uv_idle_stop(&scheduler->chaser);
    if (scheduler->paused || daemon->quitting) return;
    /* Lost time is not made up for. A timer with no wait would keep libuv among its timers, away from the clients. */
    double now = hex_seconds();
    scheduler->due = HEX_CLAMP(scheduler->due, now - 0.002, now + period_of(daemon));
    uv_update_time(&daemon->loop);
    if (scheduler->due < now)
        uv_idle_start(&scheduler->chaser, on_overdue);
    else
        uv_timer_start(&scheduler->ticker, on_tick_due, (uint64_t)HEX_MAX((scheduler->due - now) * 1000 + 0.5, 1), 0);
}

/* Answers the calls of `step` that have reached their goal, or whose client has gone, as after Ctrl-C. Returns the
 * nearest goal of the others, or 0 if there are none. */
static uint64_t answer_steps(hex_daemon *daemon) {
    uint64_t now = daemon->scene->world->tick, nearest = 0;
    FOR_CONNECTIONS (connection, &daemon->server) {
        hex_peer *peer = hex_peer_of(connection);
        if (!peer->stepping) continue;
        if (now < peer->goal && !(connection->held_id && hex_connection_is_deserted(connection))) {
            nearest = nearest ? HEX_MIN(nearest, peer->goal) : peer->goal;
            continue;
        }
        peer->stepping = false;
        hex_connection_answer_late(connection, json_pack("{s:I}", "tick", (json_int_t)now));
    }
    return nearest;
}

static void on_step_due(uv_idle_t *idle) {
    hex_daemon *daemon = idle->loop->data;
    hex_world *world = daemon->scene->world;
    uint64_t goal = answer_steps(daemon);
    if (goal == 0) uv_idle_stop(idle);
    for (double end = hex_seconds() + STEP_SLICE; world->tick < goal && hex_seconds() < end;) tick(daemon, goal);
    hex_saving_update(daemon);
    hex_feed_publish(daemon);
    answer_steps(daemon);
    FOR_CONNECTIONS (connection, &daemon->server) hex_connection_proceed(connection);
}

void hex_scheduler_refocus(hex_daemon *daemon) {
    hex_points observers = {0};
    FOR_CONNECTIONS (connection, &daemon->server) {
        hex_peer *peer = hex_peer_of(connection);
        for (int i = 0; i < peer->sight_count; i++) *HEX_PUSH(observers) = peer->sights[i];
    }
    hex_session_apply(&daemon->session, &(hex_input){HEX_OBSERVE_INPUT, .observers = observers}, &(hex_error){""});
    hex_saving_update(daemon);
}

static void set_paused(hex_daemon *daemon, bool paused) {
    daemon->scheduler.paused = paused;
    if (hex_own_crash_record) hex_own_crash_record->paused = paused;
}

void hex_scheduler_pause(hex_daemon *daemon, bool paused) {
    set_paused(daemon, paused);
    FOR_CONNECTIONS (connection, &daemon->server)
        hex_peer_of(connection)->goal = 0; /* the stepper, if it runs, now answers the calls that wait */
    hex_scheduler_wake(daemon);
}

void hex_scheduler_step(hex_connection *connection, const char *id, uint64_t ticks) {
    hex_daemon *daemon = hex_daemon_of(connection);
    uint64_t start = daemon->scene->world->tick; /* its ticks come after those that other calls wait for */
    FOR_CONNECTIONS (other, &daemon->server)
        if (hex_peer_of(other)->stepping) start = HEX_MAX(start, hex_peer_of(other)->goal);
    set_paused(daemon, true);
    hex_peer_of(connection)->stepping = true;
    hex_peer_of(connection)->goal = start + ticks;
    hex_connection_hold(connection, id);
    uv_idle_start(&daemon->scheduler.stepper, on_step_due);
    hex_scheduler_wake(daemon);
}
