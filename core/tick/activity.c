/* Keeps track of the chunks that are not asleep. */
#include "tick/state.h"

hex_activity *hex_activate(hex_sim *sim, int32_t chunk) {
    if (sim->activities[chunk]) return sim->activities[chunk];
    hex_activity *activity = sim->activities[chunk] = memset(hex_new_aligned(sizeof *activity), 0, sizeof *activity);
    activity->index = chunk;
    activity->origin = hex_grid_origin(&sim->world->grid, chunk);
    hex_grid_around(&sim->world->grid, chunk, activity->around);
    *HEX_PUSH(sim->active) = chunk;
    hex_set_marks(sim, chunk, hex_marks_of(sim, chunk) | MARK_ACTIVE);
    sim->unsorted = true;
    return activity;
}

void hex_mark_around(const hex_visit *visit, uint32_t chunks, uint8_t marks) {
    _Atomic uint8_t *const all = visit->sim->marks;
    FOR_BITS (which, chunks) {
        const int32_t index = visit->self->around[which];
        if (index < 0 || (atomic_load_explicit(&all[index], memory_order_relaxed) & marks) == marks) continue;
        if (!atomic_fetch_or_explicit(&all[index], marks, memory_order_relaxed))
            *HEX_PUSH(visit->worker->woken) = index;
    }
}

void hex_activate_woken(hex_sim *sim) {
    for (hex_worker *worker = sim->workers; worker < sim->workers + hex_pool_size(sim->pool); worker++)
        while (worker->woken.count) hex_activate(sim, worker->woken.items[--worker->woken.count]);
}

static void give_planes(hex_activity *activity) {
    for (int plane = 0; plane < CELL_PLANES; plane++) {
        hex_give_plane(&activity->next[plane]);
        if (activity->edits) hex_give_plane(&activity->edits->deltas.planes[plane]);
    }
    hex_give_plane(&activity->priorities);
    hex_give_plane(&activity->winners);
    activity->has_intents = activity->has_winners = activity->ever_contested = false;
}

static void release_job(void *context, size_t item, int worker) {
    (void)worker;
    hex_sim *sim = context;
    const int32_t chunk = sim->sleepers.items[item];
    hex_activity *activity = sim->activities[chunk];
    if (activity->ever_changed) hex_world_settle(sim->world, chunk);
    give_planes(activity);
    free(activity->overdue);
    for (int reading = 0; reading < READINGS; reading++) free(activity->watchers[reading]);
    free(activity->edits);
    free(activity->calls.items);
    free(activity->writes.items);
    free(activity);
    sim->activities[chunk] = NULL;
    hex_set_marks(sim, chunk, 0);
}

static void release_general(hex_sim *sim) {
    hex_pool_run(sim->pool, sim->sleepers.count, release_job, sim);
    sim->sleepers.count = 0;
}

static void wake_whole(hex_sim *sim, int32_t index) {
    const int32_t block = hex_world_only_block(sim->world, index);
    const bool reacts = block >= 0 && block < sim->chain_count && sim->chains[block].reacts;
    if (!sim->activities[index] && block >= 0 && !hex_chain_of(sim, block) && !reacts) return;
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

static hex_activity *begin_changes(hex_sim *sim, int32_t chunk) {
    hex_activity *activity = hex_activate(sim, chunk);
    if (!activity->has_changed) activity->changed = (hex_mask){0};
    activity->has_changed = activity->ever_changed = true;
    return activity;
}

static void keep_awake(hex_sim *sim, const hex_activity *activity, uint32_t chunks) {
    FOR_BITS (which, chunks) {
        const int32_t near = activity->around[which];
        if (near < 0 || hex_marks_of(sim, near) & MARK_AWAKE) continue;
        hex_activate(sim, near);
        hex_set_marks(sim, near, hex_marks_of(sim, near) | MARK_AWAKE);
    }
}

void hex_wake_near(hex_sim *sim, int32_t chunk, const hex_mask *changed) {
    hex_activity *activity = begin_changes(sim, chunk);
    hex_mask_add(&activity->changed, changed);
    keep_awake(sim, activity, hex_mask_spill(changed, sim->reach));
}

/* Along one axis: the set of the steps -1, 0 and 1 to chunks that have a place within reach, `stride` bits apart. */
static uint32_t steps_within(int place, int length, int reach, int stride) {
    return (uint32_t)(place < reach) | 1U << stride | (uint32_t)(place >= length - reach) << 2 * stride;
}

static uint32_t spill_of_cell(hex_point local, int reach) {
    return steps_within(local.x, CHUNK_X, reach, 1) * steps_within(local.z, CHUNK_Z, reach, 3) *
           steps_within(local.y, CHUNK_Y, reach, 9);
}

void hex_sim_set_cell(hex_sim *sim, hex_point at, hex_cell cell) {
    const int32_t chunk = hex_grid_chunk_of(&sim->world->grid, at);
    const int index = hex_wrapped_index(at);
    const hex_point local = hex_cell_place(index);
    hex_chunk *cells = hex_world_open_chunk(sim->world, chunk);
    const uint16_t old_block = hex_chunk_block(cells, index);
    hex_chunk_set(cells, index, hex_cell_bits(cell));
    hex_world_note_change(sim->world, chunk, old_block != cell.block ? spill_of_cell(local, 1) : 0);
    hex_fields_note_cell(sim->fields, &(hex_cell_change){at, chunk, spill_of_cell(local, 1), old_block, cell.block});

    hex_activity *activity = begin_changes(sim, chunk);
    activity->changed.rows[index / CHUNK_X] |= 1U << local.x;
    keep_awake(sim, activity, spill_of_cell(local, sim->reach));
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
        if (hex_marks_of(sim, chunk) & MARK_AWAKE || activity->has_restless || activity->deferred) {
            hex_set_marks(sim, chunk, MARK_ACTIVE);
            sim->active.items[kept++] = chunk;
            if (sim->world->grid.count <= TINY_WORLD) give_planes(activity);
        } else {
            *HEX_PUSH(sim->sleepers) = chunk;
        }
    }
    sim->active.count = kept;
    release_general(sim);
}

void hex_release_all(hex_sim *sim) {
    while (sim->active.count) *HEX_PUSH(sim->sleepers) = sim->active.items[--sim->active.count];
    release_general(sim);
}

static int by_index(const void *a, const void *b) { return *(const int32_t *)a - *(const int32_t *)b; }

/* Only the newcomers at the end are out of order, so they are sorted apart and merged in from the back. */
void hex_sort_active(hex_sim *sim) {
    if (!sim->unsorted || !sim->active.count) return;
    sim->unsorted = false;
    int32_t *items = sim->active.items;
    size_t sorted = 1, end = sim->active.count;
    while (sorted < end && items[sorted - 1] < items[sorted]) sorted++;
    size_t left = end - sorted;
    int32_t *woken = memcpy(HEX_RESERVE(sim->sleepers, left), items + sorted, left * sizeof *items);
    qsort(woken, left, sizeof *items, by_index);
    while (left) items[--end] = sorted && items[sorted - 1] > woken[left - 1] ? items[--sorted] : woken[--left];
}
