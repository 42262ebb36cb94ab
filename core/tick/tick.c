/* The steps of a tick, and the bookkeeping between its parallel passes. */
#include "fields/components/stress.h"
#include "fields/light/reading.h"
#include "fields/pressure/reading.h"
#include "fields/wind/reading.h"
#include "tick/guard.h"
#include "tick/state.h"

static void end_phase(hex_sim *sim, int timer) {
    if (sim->timed) hex_add_lap(sim, timer);
}

static void end_field(void *sim, int row) { hex_add_lap(sim, TIMER_FIRST_FIELD + row); }

static void take_inputs(hex_sim *sim) {
    if (sim->timed) sim->lap = hex_read_clocks(sim);
    hex_wake_edited(sim);
    if (!sim->engine.sleep) {
        hex_wake_all(sim);
        hex_fields_wake_all(sim->fields);
    }
    end_phase(sim, TIMER_WAKING);
    hex_fields_prepare(sim->fields, sim->timed ? end_field : NULL, sim);
    hex_wake_watchers(sim);
    hex_sort_active(sim);
    end_phase(sim, TIMER_WAKING);
}

/* Writes nothing to the world, and can be done again. False if every call that it made could sleep. */
static bool decide(hex_sim *sim, bool probing) {
    sim->probing = probing;
    sim->uses_kernels = sim->engine.row_kernels && !hex_is_debugged(); /* breakpoints are in `execute` */
    atomic_store(&sim->any_restless, false);
    hex_forget_faults(sim);
    hex_pool_run(sim->pool, sim->active.count, hex_decide_job, sim);
    hex_collect_watchers(sim);
    hex_activate_woken(sim);
    /* A probe's calls are made again by the next tick, unless they were the last before sleep or a fault. */
    hex_flush_logs(sim, !probing || !sim->any_restless || sim->faulty_chunk != INT32_MAX);
    return atomic_load(&sim->any_restless);
}

static bool probe_rules(hex_sim *sim) {
    if (decide(sim, true)) return true;
    hex_release_all(sim);
    return false;
}

/* False if every call could sleep, those that [focus] puts off too. */
static bool run_rules(hex_sim *sim) {
    if (decide(sim, false)) return true;
    if (!sim->world->focus.tiles.count) {
        hex_release_all(sim);
        return false;
    }
    if (!probe_rules(sim)) return false;
    if (sim->faulty_chunk == INT32_MAX) decide(sim, false); /* the probe's requests must not stand */
    return true;
}

static void find_claimed_chunks(hex_sim *sim) {
    hex_sort_active(sim);
    sim->claimed.count = 0;
    for (size_t i = 0; i < sim->active.count; i++) {
        hex_activity *activity = sim->activities[sim->active.items[i]];
        if (hex_marks_of(sim, activity->index) & MARK_CLAIMED) *HEX_PUSH(sim->claimed) = activity->index;
        activity->has_winners = activity->has_changed = false;
    }
}

static void collect_counts(hex_sim *sim) {
    uint64_t halves = 0;
    for (hex_worker *worker = sim->workers; worker < sim->workers + hex_pool_size(sim->pool); worker++) {
        for (int32_t i = 0; i < sim->world->registry->counter_count; i++) {
            sim->world->counters[i] += worker->counts[i];
            worker->counts[i] = 0;
        }
        halves += 2 * worker->commits + worker->exchanged;
        worker->commits = worker->exchanged = 0;
    }
    sim->commits += halves / 2;
}

static void commit_in_vectors(hex_sim *sim) {
    for (size_t i = 0; i < sim->claimed.count; i++) {
        /* These are made before the passes, in which other chunks' jobs fetch them ahead. */
        hex_activity *activity = sim->activities[sim->claimed.items[i]];
        if (!activity->winners) activity->winners = hex_take_plane();
        if (!activity->intents) activity->intents = hex_take_plane();
    }
    sim->passes->draw_ranks(sim);
    hex_pool_run(sim->pool, sim->claimed.count, hex_resolve_job, sim);
    hex_pool_run(sim->pool, sim->claimed.count, hex_commit_job, sim);
    hex_pool_run(sim->pool, sim->claimed.count, hex_install_job, sim);
}

/* It stops once they are more than a few. */
static size_t count_writes(const hex_sim *sim) {
    size_t writes = 0;
    for (size_t i = 0; i < sim->active.count && writes <= HEX_SPARSE_WRITES; i++) {
        const hex_activity *activity = sim->activities[sim->active.items[i]];
        writes += activity->writes.count + 2 * (activity->call_count - activity->calls.count);
        if (activity->carried_planes) return HEX_SPARSE_WRITES + 1;
    }
    return writes;
}

static bool is_sparse(const hex_sim *sim, size_t writes) {
    enum { WRITES_FOR_CHUNK = 256 }; /* that take about as long, one by one, as the vector passes over a chunk */
    return !sim->engine.all_in_vectors && writes <= HEX_SPARSE_WRITES &&
           writes * (size_t)sim->engine.threads <= WRITES_FOR_CHUNK * sim->claimed.count;
}

static void commit_winners(hex_sim *sim) {
    sim->ranks = hex_ranks_of(sim->world->seed, sim->world->tick);
    find_claimed_chunks(sim);
    const size_t writes = count_writes(sim);
    if (is_sparse(sim, writes))
        sim->passes->commit_sparse(sim, writes);
    else
        commit_in_vectors(sim);
    hex_activate_woken(sim);
    hex_report_changes(sim);
    collect_counts(sim);
}

static void advance_fields(hex_sim *sim) {
    const hex_chunk_changes *changes = hex_fields_advance(sim->fields, sim->timed ? end_field : NULL, sim);
    for (size_t i = 0; i < changes->count; i++) hex_wake_near(sim, changes->items[i].chunk, changes->items[i].cells);
}

hex_outcome hex_sim_step(hex_sim *sim, hex_fault *fault) {
    const bool moved = hex_move_agents(sim->motion, sim->world);
    take_inputs(sim);
    const bool any_restless = run_rules(sim) || moved;
    end_phase(sim, TIMER_RULES);
    if (!any_restless && !hex_fields_can_move(sim->fields)) {
        hex_world_tidy(sim->world, sim->pool, sim->engine.sleep);
        return HEX_RESTED;
    }
    if (hex_sim_fault(sim, fault)) {
        hex_unmove_agents(sim->motion, sim->world);
        return HEX_FAULTED;
    }
    commit_winners(sim);
    end_phase(sim, TIMER_COMMIT);
    advance_fields(sim);
    hex_follow_bodies(sim->motion, sim->world);
    hex_release_sleepers(sim);
    hex_world_tidy(sim->world, sim->pool, false);
    end_phase(sim, TIMER_SETTLING);
    sim->world->tick++;
    return HEX_STEPPED;
}

bool hex_sim_at_rest(hex_sim *sim) {
    take_inputs(sim);
    return !probe_rules(sim) && !hex_fields_can_move(sim->fields) && !hex_agents_can_move(sim->motion, sim->world);
}

const hex_fields *hex_sim_fields(hex_sim *sim) {
    hex_wake_edited(sim);
    hex_fields_prepare(sim->fields, NULL, NULL);
    return sim->fields;
}

int hex_sim_stress(hex_sim *sim, hex_point at) { return hex_stress_at(hex_sim_fields(sim), at); }
int hex_sim_pressure(hex_sim *sim, hex_point at) { return hex_pressure_at(hex_sim_fields(sim), at); }
int32_t hex_sim_wind(hex_sim *sim, hex_point at) { return hex_whole_wind_at(hex_sim_fields(sim), at); }
int hex_sim_light(hex_sim *sim, hex_point at) { return hex_light_at(hex_sim_fields(sim), at); }

hex_current_ hex_sim_current(const hex_sim *sim, hex_point at) { return hex_current_at(sim->flowing, sim->world, at); }
