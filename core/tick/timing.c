/* Times the phases of a tick, its own and one for each field, and lists them in the order in which they begin. */
#include "base/clock.h"
#include "tick/state.h"

hex_timing hex_read_clocks(const hex_sim *sim) {
    return (hex_timing){hex_seconds(), hex_pool_shared_seconds(sim->pool)};
}

void hex_add_lap(hex_sim *sim, int timer) {
    const hex_timing now = hex_read_clocks(sim);
    sim->timings[timer].seconds += now.seconds - sim->lap.seconds;
    sim->timings[timer].shared += now.shared - sim->lap.shared;
    sim->lap = now;
}

/* A field that prepares begins before the rules. */
static int timer_of(int phase) {
    int timers[HEX_MAX_TICK_PHASES] = {TIMER_WAKING}, count = 1;
    for (int row = 0; row < hex_field_count; row++)
        if (hex_field_table[row]->prepare) timers[count++] = TIMER_FIRST_FIELD + row;
    timers[count++] = TIMER_RULES;
    timers[count++] = TIMER_COMMIT;
    for (int row = 0; row < hex_field_count; row++)
        if (!hex_field_table[row]->prepare) timers[count++] = TIMER_FIRST_FIELD + row;
    timers[count] = TIMER_SETTLING;
    return timers[phase];
}

int hex_tick_phase_count(void) { return TIMER_FIRST_FIELD + hex_field_count; }

const char *hex_tick_phase_name(int phase) {
    static const char *const own[TIMER_FIRST_FIELD] = {"waking", "rules", "commit", "settling"};
    const int timer = timer_of(phase);
    return timer < TIMER_FIRST_FIELD ? own[timer] : hex_field_table[timer - TIMER_FIRST_FIELD]->phase;
}

hex_timing hex_sim_timing(const hex_sim *sim, int phase) { return sim->timings[timer_of(phase)]; }

void hex_sim_set_timed(hex_sim *sim, bool timed) { sim->timed = timed; }
