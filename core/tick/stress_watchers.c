/* Remembers the cells whose rules read a liquid's stress, and wakes them when it may have changed. Stress can change
 * although no cell nearby does. */
#include "fields/components/stress.h"
#include "tick/dispatch.h"

int hex_read_stress(hex_site *site, hex_offset at) {
    const hex_dispatch *dispatch = (const hex_dispatch *)site;
    hex_worker *worker = dispatch->visit->worker;
    dispatch->guard->place = HEX_IN_SERVICE;
    int cell = hex_wrapped_index(site->position_);
    worker->has_watchers = true;
    worker->watchers.rows[cell / CHUNK_X] |= 1U << cell % CHUNK_X;
    int stress = hex_stress_at(dispatch->visit->sim->fields, hex_point_plus(site->position_, at));
    dispatch->guard->place = HEX_IN_RULE;
    return stress;
}

void hex_keep_watchers(const hex_visit *visit) {
    hex_worker *worker = visit->worker;
    if (!worker->has_watchers) return;
    visit->self->watchers = hex_copy(&worker->watchers, sizeof worker->watchers);
    worker->watchers = (hex_mask){0};
    worker->has_watchers = false;
}

/* Adds one owned mask to another, which may be null, and gives up the first. */
static void hand_over(hex_mask **to, hex_mask *cells) {
    if (!*to) {
        *to = cells;
        return;
    }
    hex_mask_add(*to, cells);
    free(cells);
}

void hex_collect_watchers(hex_sim *sim) {
    for (size_t i = 0; i < sim->active.count; i++) {
        hex_activity *activity = sim->activities[sim->active.items[i]];
        if (!activity->watchers) continue;
        uint32_t *place = &sim->watchers_of[activity->index], restless = 0;
        if (!*place) {
            *HEX_PUSH(sim->watchers) = (hex_stress_watchers){.chunk = activity->index};
            *place = (uint32_t)sim->watchers.count;
        }
        hex_stress_watchers *watchers = &sim->watchers.items[*place - 1];
        for (int row = 0; row < CHUNK_ROWS; row++)
            restless |= activity->watchers->rows[row] & activity->restless.rows[row];
        hand_over(&watchers->cells, activity->watchers);
        watchers->restless |= restless != 0;
        if (!watchers->restless) watchers->stamp = hex_stress_stamp(sim->fields, activity->index);
        activity->watchers = NULL;
    }
}

void hex_wake_watchers(hex_sim *sim) {
    size_t kept = 0;
    for (size_t i = 0; i < sim->watchers.count; i++) {
        hex_stress_watchers watchers = sim->watchers.items[i];
        if (!watchers.restless && watchers.stamp == hex_stress_stamp(sim->fields, watchers.chunk)) {
            sim->watchers.items[kept++] = watchers;
            sim->watchers_of[watchers.chunk] = (uint32_t)kept;
            continue;
        }
        hand_over(&hex_activate(sim, watchers.chunk)->overdue, watchers.cells);
        sim->watchers_of[watchers.chunk] = 0;
    }
    sim->watchers.count = kept;
}

void hex_drop_watchers(hex_sim *sim) {
    for (size_t i = 0; i < sim->watchers.count; i++) {
        sim->watchers_of[sim->watchers.items[i].chunk] = 0;
        free(sim->watchers.items[i].cells);
    }
    sim->watchers.count = 0;
}
