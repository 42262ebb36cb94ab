/* Keeps track of the chunks that are not asleep. */
#include "tick/state.h"

hex_activity *hex_activate(hex_sim *sim, int32_t chunk) {
    if (sim->activities[chunk]) return sim->activities[chunk];
    hex_activity *activity = sim->activities[chunk] = memset(hex_new_aligned(sizeof *activity), 0, sizeof *activity);
    activity->index = chunk;
    activity->origin = hex_grid_origin(&sim->world->grid, chunk);
    hex_grid_around(&sim->world->grid, chunk, activity->around);
    *HEX_PUSH(sim->active) = chunk;
    sim->unsorted = true;
    return activity;
}

static void release(hex_sim *sim, int32_t chunk) {
    hex_activity *activity = sim->activities[chunk];
    if (activity->ever_changed) hex_world_settle(sim->world, chunk);
    for (int plane = 0; plane < CHUNK_PLANES; plane++) hex_plane_free(activity->next[plane]);
    free(activity->overdue);
    free(activity->gauges);
    free(activity->intents);
    free(activity->priorities);
    free(activity->winners);
    free(activity->calls.items);
    free(activity->writes.items);
    free(activity);
    sim->activities[chunk] = NULL;
}

static void wake_whole(hex_sim *sim, int32_t index) {
    const int32_t block = hex_world_only_block(sim->world, index);
    if (!sim->activities[index] && block >= 0 && !hex_chain_of(sim, block)) return;
    hex_activate(sim, index)->all_stale = true;
}

void hex_wake_all(hex_sim *sim) {
    for (int32_t index = 0; index < sim->world->grid.count; index++) wake_whole(sim, index);
}

void hex_wake_edited(hex_sim *sim) {
    int32_t chunk = 0, around[AROUND];
    unsigned reasons = 0;
    while (hex_dirty_take(&sim->world->edited, &chunk, &reasons)) {
        hex_fields_note_edit(sim->fields, chunk);
        hex_grid_around(&sim->world->grid, chunk, around);
        for (int which = 0; which < AROUND; which++)
            if (around[which] >= 0) wake_whole(sim, around[which]);
    }
}

void hex_add_overdue(hex_activity *activity, const hex_mask *cells) {
    if (activity->overdue)
        hex_mask_add(activity->overdue, cells);
    else
        activity->overdue = hex_copy(cells, sizeof *cells);
}

void hex_wake_near(void *context, int32_t chunk, const hex_mask *changed) {
    hex_sim *sim = context;
    hex_activity *activity = hex_activate(sim, chunk);
    if (!activity->has_changed) activity->changed = (hex_mask){0};
    hex_mask_add(&activity->changed, changed);
    activity->has_changed = activity->ever_changed = true;
    FOR_BITS (which, hex_mask_spill(changed, sim->reach)) {
        if (activity->around[which] >= 0) hex_activate(sim, activity->around[which])->awake = true;
    }
}

void hex_release_sleepers(hex_sim *sim) {
    size_t kept = 0;
    for (size_t i = 0; i < sim->active.count; i++) {
        int32_t chunk = sim->active.items[i];
        hex_activity *activity = sim->activities[chunk];
        if (!activity->deferred) {
            free(activity->overdue);
            activity->overdue = NULL;
            activity->all_stale = false;
        }
        if (activity->awake || activity->has_restless || activity->deferred) {
            activity->awake = false;
            sim->active.items[kept++] = chunk;
        } else {
            release(sim, chunk);
        }
    }
    sim->active.count = kept;
}

void hex_release_all(hex_sim *sim) {
    while (sim->active.count) release(sim, sim->active.items[--sim->active.count]);
}

static int by_index(const void *a, const void *b) { return *(const int32_t *)a - *(const int32_t *)b; }

void hex_sort_active(hex_sim *sim) {
    if (sim->unsorted) qsort(sim->active.items, sim->active.count, sizeof(int32_t), by_index);
    sim->unsorted = false;
}

void hex_begin_intents(const hex_visit *visit) {
    hex_activity *self = visit->self;
    if (!self->intents) self->intents = hex_new_aligned(CHUNK_CELLS);
    if (!self->priorities && visit->sim->prioritised) self->priorities = hex_new(CHUNK_CELLS, 1);
    memset(self->intents, 0, CHUNK_CELLS);
    self->claims = (hex_mask){0};
    self->has_intents = true;
}

uint8_t *hex_next_plane(const hex_visit *visit, int plane) {
    hex_activity *self = visit->self;
    const hex_chunk *chunk = visit->chunks[AROUND_SELF];
    if (self->replaced >> plane & 1) return self->next[plane];
    if (!self->next[plane]) self->next[plane] = hex_plane_new();
    self->replaced |= 1U << plane;
    return chunk->planes[plane] ? memcpy(self->next[plane], chunk->planes[plane], CHUNK_CELLS)
                                : memset(self->next[plane], chunk->fill[plane], CHUNK_CELLS);
}
