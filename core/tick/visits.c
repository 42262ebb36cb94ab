/* The jobs of the parallel passes: each finds a chunk's neighbours, and what to fetch ahead, and calls the vector code.
 */
#include "tick/state.h"

enum { ALL_AROUND = (1U << AROUND) - 1 };

/* Only the chunks in the set are filled in. */
HEX_INLINE void begin_visit(hex_visit *visit, hex_sim *sim, int32_t chunk, int worker, uint32_t chunks) {
    visit->sim = sim;
    visit->worker = &sim->workers[worker];
    visit->clerk = &sim->clerks[worker];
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
    hex_mark_around(visit, self->claimed_chunks & ~self->listed_chunks, MARK_CLAIMED);
    hex_mark_around(visit, self->listed_chunks & ~self->wide_chunks, MARK_CLAIMED | MARK_LISTED);
    hex_mark_around(visit, self->wide_chunks, MARK_CLAIMED | MARK_LISTED | MARK_WIDE);
}

void hex_decide_job(void *context, size_t item, int worker) {
    hex_sim *sim = context;
    bool stirred = atomic_load_explicit(&sim->stirred, memory_order_relaxed);
    if (stirred && (sim->probing || sim->active.items[item] > sim->faulty_chunk)) return;
    hex_visit visit;
    begin_visit(&visit, sim, sim->active.items[item], worker, ALL_AROUND);
    visit.self->deferred =
        !sim->probing && !hex_focus_due_cells(&sim->world->focus, visit.self->origin, sim->world->tick, 1);
    if (visit.self->deferred) {
        visit.ahead = (hex_ahead){0};
        sim->passes->defer(&visit);
        return;
    }
    const hex_activity *next = later(sim, &sim->active, item, 1), *after = later(sim, &sim->active, item, 2);
    visit.ahead =
        (hex_ahead){{blocks_of(sim, after), visit.self->intents}, {&next->restless, &beyond(sim, after)->changed}};
    sim->passes->decide(&visit);
    hex_keep_gauges(&visit);
    if (!sim->probing && !visit.self->faulty) mark_claims(&visit);
    if (!stirred && (visit.self->has_restless || visit.self->faulty)) atomic_store(&sim->stirred, true);
}

void hex_resolve_job(void *context, size_t item, int worker) {
    hex_sim *sim = context;
    const int32_t chunk = sim->claimed.items[item];
    const bool wide = hex_marks_of(sim, chunk) & MARK_WIDE;
    hex_visit visit;
    begin_visit(&visit, sim, chunk, worker, wide ? ALL_AROUND : AROUND_TOUCHING);
    const hex_activity *next = later(sim, &sim->claimed, item, 1), *after = later(sim, &sim->claimed, item, 2);
    visit.ahead = (hex_ahead){{after->intents, next->winners}, {&next->claims}};
    sim->passes->resolve(&visit);
    if (wide) hex_resolve_wide(&visit);
}

void hex_commit_job(void *context, size_t item, int worker) {
    hex_sim *sim = context;
    const int32_t chunk = sim->claimed.items[item];
    hex_visit visit;
    begin_visit(&visit, sim, chunk, worker, hex_marks_of(sim, chunk) & MARK_LISTED ? ALL_AROUND : AROUND_TOUCHING);
    const hex_activity *next = later(sim, &sim->claimed, item, 1), *after = later(sim, &sim->claimed, item, 2);
    visit.ahead = (hex_ahead){{after->winners, blocks_of(sim, after), next->next[HEX_PLANE_BLOCK]}, {&next->changed}};
    sim->passes->commit(&visit);
}
