/* A liquid's stress can change with no cell near it changing. This remembers the cells that asked for it, and makes
 * them stale when it may have. */
#include "tick/turn.h"

int hex_read_stress(hex_site *site, hex_offset at) {
    const hex_turn *turn = (const hex_turn *)site;
    hex_worker *worker = turn->visit->worker;
    turn->guard->place = HEX_IN_SERVICE;
    int cell = hex_wrapped_index(site->position_);
    worker->has_gauges = true;
    worker->gauges.rows[cell / CHUNK_X] |= 1U << cell % CHUNK_X;
    int stress = hex_fields_stress(turn->visit->sim->fields, hex_point_plus(site->position_, at));
    turn->guard->place = HEX_IN_RULE;
    return stress;
}

void hex_keep_gauges(const hex_visit *visit) {
    hex_worker *worker = visit->worker;
    if (!worker->has_gauges) return;
    visit->self->gauges = hex_copy(&worker->gauges, sizeof worker->gauges);
    worker->gauges = (hex_mask){0};
    worker->has_gauges = false;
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

void hex_collect_gauges(hex_sim *sim) {
    for (size_t i = 0; i < sim->active.count; i++) {
        hex_activity *activity = sim->activities[sim->active.items[i]];
        if (!activity->gauges) continue;
        uint32_t *place = &sim->gauges_of[activity->index], restless = 0;
        if (!*place) {
            *HEX_PUSH(sim->gauges) = (hex_gauges){.chunk = activity->index};
            *place = (uint32_t)sim->gauges.count;
        }
        hex_gauges *gauges = &sim->gauges.items[*place - 1];
        for (int row = 0; row < CHUNK_ROWS; row++)
            restless |= activity->gauges->rows[row] & activity->restless.rows[row];
        hand_over(&gauges->cells, activity->gauges);
        gauges->restless |= restless != 0;
        if (!gauges->restless) gauges->stamp = hex_fields_stress_stamp(sim->fields, activity->index);
        activity->gauges = NULL;
    }
}

void hex_wake_gauges(hex_sim *sim) {
    size_t kept = 0;
    for (size_t i = 0; i < sim->gauges.count; i++) {
        hex_gauges gauges = sim->gauges.items[i];
        if (!gauges.restless && gauges.stamp == hex_fields_stress_stamp(sim->fields, gauges.chunk)) {
            sim->gauges.items[kept++] = gauges;
            sim->gauges_of[gauges.chunk] = (uint32_t)kept;
            continue;
        }
        hand_over(&hex_activate(sim, gauges.chunk)->overdue, gauges.cells);
        sim->gauges_of[gauges.chunk] = 0;
    }
    sim->gauges.count = kept;
}

void hex_drop_gauges(hex_sim *sim) {
    for (size_t i = 0; i < sim->gauges.count; i++) {
        sim->gauges_of[sim->gauges.items[i].chunk] = 0;
        free(sim->gauges.items[i].cells);
    }
    sim->gauges.count = 0;
}
