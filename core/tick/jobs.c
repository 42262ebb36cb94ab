/* The jobs of the parallel passes: each finds a chunk's neighbours, and what to fetch ahead, and calls the vector code.
 */
#include "tick/state.h"

/* Sets of chunks around: all, and of all or of AROUND_TOUCHING those that the visit before did not see. */
enum { ALL_UNSEEN = 0444444444, TOUCHING_UNSEEN = 1 << 4 | 1 << 10 | 1 << 17 | 1 << 22 };

/* Only the chunks in the set are filled in. */
HEX_INLINE void begin_visit(hex_visit *visit, hex_sim *sim, int32_t chunk, int worker, uint32_t chunks) {
    visit->sim = sim;
    visit->worker = &sim->workers[worker];
    visit->scratch = hex_scratch_of_thread();
    visit->self = sim->activities[chunk];
    FOR_BITS (which, chunks) {
        const int32_t index = visit->self->around[which];
        visit->chunks[which] = hex_world_chunk(sim->world, index);
        visit->around[which] = index < 0 ? NULL : sim->activities[index];
    }
}

/* The visit `distance` items on, or the last. A visit reads the chunk after its own too, so the first that it does
 * not read is two on. */
static const hex_activity *later(const hex_sim *sim, const hex_chunk_list *list, size_t item, size_t distance) {
    return sim->activities[list->items[HEX_MIN(item + distance, list->count - 1)]];
}

/* A pass streams so much that what is kept about the chunks has left the cache since the last one. */
HEX_INLINE void fetch_records(const hex_sim *sim, const hex_chunk_list *list, size_t item, uint32_t chunks) {
    const char *far = (const char *)later(sim, list, item, 4);
#pragma GCC unroll 16
    for (size_t at = 0; at < offsetof(hex_activity, restless); at += 64) __builtin_prefetch(far + at);
    const hex_activity *near = later(sim, list, item, 2);
    FOR_BITS (which, chunks) {
        const int32_t index = near->around[which];
        if (index < 0) continue;
        __builtin_prefetch(sim->activities[index]);
        __builtin_prefetch(&sim->world->chunks[index]);
    }
}

/* The chunk one row of chunks further on, which is the last of a visit's neighbours in its layer to be read. */
static const hex_activity *beyond(const hex_sim *sim, const hex_activity *activity) {
    int32_t index = activity->around[hex_around(0, 0, 1)];
    return index >= 0 && sim->activities[index] ? sim->activities[index] : activity;
}

static const uint8_t *blocks_of(const hex_sim *sim, const hex_activity *activity) {
    return hex_world_chunk(sim->world, activity->index)->planes[HEX_PLANE_BLOCK];
}

static void mark_claims(const hex_visit *visit) {
    const hex_activity *self = visit->self;
    hex_mark_around(visit, self->claimed_chunks & ~self->general_chunks, MARK_CLAIMED);
    hex_mark_around(visit, self->general_chunks & ~self->wide_chunks, MARK_CLAIMED | MARK_GENERAL);
    hex_mark_around(visit, self->wide_chunks, MARK_CLAIMED | MARK_GENERAL | MARK_WIDE);
}

void hex_decide_job(void *context, size_t item, int worker) {
    hex_sim *sim = context;
    bool any_restless = atomic_load_explicit(&sim->any_restless, memory_order_relaxed);
    if (any_restless && (sim->probing || sim->active.items[item] > sim->faulty_chunk)) return;
    fetch_records(sim, &sim->active, item, ALL_UNSEEN);
    hex_visit visit;
    begin_visit(&visit, sim, sim->active.items[item], worker, ALL_AROUND);
    visit.self->deferred =
        !sim->probing && !hex_focus_due_cells(&sim->world->focus, visit.self->origin, sim->world->tick, 1);
    if (visit.self->deferred) {
        visit.ahead = (hex_decide_prefetch){0};
        sim->passes->defer(&visit);
        return;
    }
    const hex_activity *next = later(sim, &sim->active, item, 1), *after = later(sim, &sim->active, item, 2);
    visit.ahead = (hex_decide_prefetch){{blocks_of(sim, after), __atomic_load_n(&next->intents, __ATOMIC_RELAXED)},
                                        {&next->changed, &beyond(sim, after)->changed, &next->restless, &next->claims}};
    sim->passes->decide(&visit);
    hex_keep_watchers(&visit);
    if (!sim->probing && !visit.self->faulty) mark_claims(&visit);
    if (!sim->probing && visit.self->has_intents && !visit.self->winners) visit.self->winners = hex_take_plane();
    if (!any_restless && (visit.self->has_restless || visit.self->faulty)) atomic_store(&sim->any_restless, true);
}

typedef const uint8_t *plane_finder(const hex_sim *sim, int32_t chunk);

static const uint8_t *find_intents(const hex_sim *sim, int32_t chunk) {
    return sim->activities[chunk] ? sim->activities[chunk]->intents : NULL;
}

static const uint8_t *find_winners(const hex_sim *sim, int32_t chunk) {
    return sim->activities[chunk] ? sim->activities[chunk]->winners : NULL;
}

static const uint8_t *find_blocks(const hex_sim *sim, int32_t chunk) {
    return sim->activities[chunk] ? hex_world_chunk(sim->world, chunk)->planes[HEX_PLANE_BLOCK] : NULL;
}

/* The chunks on the next one's left were read by this visit. What does not exist is stood in for by what is at hand. */
HEX_INLINE hex_plane_prefetch prefetch_for(const hex_visit *visit, const hex_activity *next, plane_finder *find,
                                           const uint8_t *written, const hex_mask *mask) {
    const int around[4] = {hex_around(1, 0, 0), hex_around(1, 0, 1), hex_around(0, 1, 0), hex_around(0, -1, 0)};
    const uint8_t *planes[4], *at_hand = visit->self->winners;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        int32_t chunk = next->around[around[i]];
        if (chunk < 0 && i < 2) chunk = HEX_MIN(next->around[around[i] - 1] + 1, visit->sim->world->grid.count - 1);
        const uint8_t *plane = chunk < 0 ? NULL : find(visit->sim, chunk);
        planes[i] = plane ? plane : at_hand;
    }
    return (hex_plane_prefetch){planes[0], written ? written : at_hand, planes[1], planes[2], planes[3], mask};
}

void hex_resolve_job(void *context, size_t item, int worker) {
    hex_sim *sim = context;
    const int32_t chunk = sim->claimed.items[item];
    const bool wide = hex_marks_of(sim, chunk) & MARK_WIDE;
    fetch_records(sim, &sim->claimed, item, TOUCHING_UNSEEN);
    hex_visit visit;
    begin_visit(&visit, sim, chunk, worker, wide ? ALL_AROUND : AROUND_TOUCHING);
    const hex_activity *next = later(sim, &sim->claimed, item, 1);
    visit.soon[0] = prefetch_for(&visit, next, find_intents, next->winners, &next->claims);
    sim->passes->resolve(&visit);
    if (wide) hex_resolve_wide(&visit);
}

void hex_commit_job(void *context, size_t item, int worker) {
    hex_sim *sim = context;
    const int32_t chunk = sim->claimed.items[item];
    fetch_records(sim, &sim->claimed, item, TOUCHING_UNSEEN);
    hex_visit visit;
    begin_visit(&visit, sim, chunk, worker, AROUND_TOUCHING);
    const hex_activity *next = later(sim, &sim->claimed, item, 1);
    visit.soon[0] = prefetch_for(&visit, next, find_winners, NULL, &next->changed);
    visit.soon[1] = prefetch_for(&visit, next, find_blocks, next->next[HEX_PLANE_BLOCK], &next->changed);
    sim->passes->commit(&visit);
}

void hex_install_job(void *context, size_t item, int worker) {
    hex_sim *sim = context;
    const int32_t chunk = sim->claimed.items[item];
    const bool general = hex_marks_of(sim, chunk) & MARK_GENERAL;
    if (!general && !sim->activities[chunk]->replaced && !sim->activities[chunk]->put_count) return;
    hex_visit visit;
    begin_visit(&visit, sim, chunk, worker, general ? ALL_AROUND : 0);
    hex_install(&visit);
}
