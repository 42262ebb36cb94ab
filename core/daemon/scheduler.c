/* Decides when the daemon ticks: at its rate, flat out for `step`, and not at all at rest. */
#include "base/clock.h"
#include "base/evidence.h"
#include "daemon/parts.h"

/* How long a run of steps may keep the event loop from its other work, in seconds. */
static const double STEP_SLICE = 0.005;

/* A rule that faults is replaced or stopped, and the tick is tried again. */
static hex_outcome tick(hex_daemon *daemon) {
    hex_fault fault;
    hex_outcome outcome = HEX_FAULTED;
    hex_mind_saves(daemon);
    while ((outcome = hex_sim_step(daemon->scene->sim, &fault)) == HEX_FAULTED) {
        hex_scene_recover(daemon->scene, &fault);
        hex_mind_saves(daemon);
        daemon->changes++;
    }
    daemon->resting = outcome == HEX_RESTED;
    return outcome;
}

static double period_of(const hex_daemon *daemon) { return (double)HEX_ONE / daemon->scene->settings.rate; }

static void on_tick_due(uv_timer_t *timer) {
    hex_daemon *daemon = timer->loop->data;
    if (tick(daemon) == HEX_RESTED) {
        hex_feed_all(daemon);
        return;
    }
    daemon->due += period_of(daemon);
    hex_daemon_stir(daemon);
}

static void on_overdue(uv_idle_t *idle) {
    hex_daemon *daemon = idle->loop->data;
    uv_idle_stop(idle);
    if (!daemon->quitting) on_tick_due(&daemon->ticker);
}

void hex_daemon_stir(hex_daemon *daemon) {
    hex_mind_saves(daemon);
    hex_mind_kernels(daemon);
    hex_feed_all(daemon);
    uv_timer_stop(&daemon->ticker);
    uv_idle_stop(&daemon->chaser);
    if (daemon->paused || daemon->quitting) return;
    /* Lost time is not made up for. A timer with no wait would keep libuv among its timers, away from the clients. */
    double now = hex_seconds();
    daemon->due = HEX_CLAMP(daemon->due, now - 0.002, now + period_of(daemon));
    uv_update_time(&daemon->loop);
    if (daemon->due < now)
        uv_idle_start(&daemon->chaser, on_overdue);
    else
        uv_timer_start(&daemon->ticker, on_tick_due, (uint64_t)HEX_MAX((daemon->due - now) * 1000 + 0.5, 1), 0);
}

/* Answers the calls of `step` that have reached their goal, or whose client has gone, as after Ctrl-C. Returns the
 * nearest goal of the others, or 0 if there are none. */
static uint64_t answer_steps(hex_daemon *daemon) {
    uint64_t now = daemon->scene->world->tick, nearest = 0;
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next) {
        if (!connection->stepping) continue;
        if (now < connection->goal && !(connection->waiting_id && hex_connection_is_deserted(connection))) {
            nearest = nearest ? HEX_MIN(nearest, connection->goal) : connection->goal;
            continue;
        }
        connection->stepping = false;
        hex_connection_answer_late(connection, json_pack("{s:I}", "tick", (json_int_t)now));
    }
    return nearest;
}

static void on_step_due(uv_idle_t *idle) {
    hex_daemon *daemon = idle->loop->data;
    hex_world *world = daemon->scene->world;
    uint64_t goal = answer_steps(daemon);
    if (goal == 0) uv_idle_stop(idle);
    for (double end = hex_seconds() + STEP_SLICE; world->tick < goal && hex_seconds() < end;)
        if (tick(daemon) == HEX_RESTED) world->tick = goal;
    hex_mind_saves(daemon);
    hex_feed_all(daemon);
    answer_steps(daemon);
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
        hex_connection_proceed(connection);
}

void hex_daemon_refocus(hex_daemon *daemon) {
    hex_points observers = {0};
    for (const hex_connection *connection = daemon->connections; connection; connection = connection->next)
        for (int i = 0; i < connection->sight_count; i++) *HEX_PUSH(observers) = connection->sights[i];
    hex_scene_set_observers(daemon->scene, observers);
}

static void set_paused(hex_daemon *daemon, bool paused) {
    daemon->paused = paused;
    if (hex_own_evidence) hex_own_evidence->paused = paused;
}

void hex_daemon_pause(hex_daemon *daemon, bool paused) {
    set_paused(daemon, paused);
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
        connection->goal = 0; /* the stepper, if it runs, now answers the calls that wait */
    hex_daemon_stir(daemon);
}

void hex_daemon_step(hex_connection *connection, json_t *id, uint64_t ticks) {
    hex_daemon *daemon = connection->daemon;
    uint64_t start = daemon->scene->world->tick; /* its ticks come after those that other calls wait for */
    for (const hex_connection *other = daemon->connections; other; other = other->next)
        if (other->stepping) start = HEX_MAX(start, other->goal);
    set_paused(daemon, true);
    connection->stepping = true;
    connection->goal = start + ticks;
    connection->waiting_id = json_incref(id);
    uv_idle_start(&daemon->stepper, on_step_due);
    hex_daemon_stir(daemon);
}
