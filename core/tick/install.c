/* Keeps the layers that a commit builds beside a chunk, which its neighbours still read, and then puts them in place.
 */
#include "tick/state.h"

static void copy_layer(uint8_t *to, const uint8_t *from, uint8_t fill, uint32_t y) {
    if (from)
        memcpy(to + (size_t)y * CHUNK_LAYER, from + (size_t)y * CHUNK_LAYER, CHUNK_LAYER);
    else
        memset(to + (size_t)y * CHUNK_LAYER, fill, CHUNK_LAYER);
}

uint8_t *hex_next_layer(const hex_visit *visit, int plane, int y) {
    hex_activity *self = visit->self;
    const hex_chunk *chunk = visit->chunks[AROUND_SELF];
    if (self->built[plane] >> y & 1) return self->next[plane];
    if (!self->next[plane]) self->next[plane] = hex_plane_new();
    self->replaced |= 1U << plane;
    self->built[plane] |= (uint16_t)(1U << y);
    copy_layer(self->next[plane], chunk->planes[plane], chunk->fill[plane], (uint32_t)y);
    return self->next[plane];
}

/* It copies the new layers into the old plane, or the old into the new, whichever are fewer. */
static void install_job(void *context, size_t item, int worker) {
    (void)worker;
    hex_sim *sim = context;
    hex_activity *activity = sim->activities[sim->claimed.items[item]];
    if (!activity->has_changed) return;
    hex_chunk *chunk = hex_world_open_chunk(sim->world, activity->index);
    FOR_BITS (plane, activity->replaced) {
        uint8_t *old = chunk->planes[plane], *next = activity->next[plane];
        if (old && __builtin_popcount(activity->built[plane]) < CHUNK_Y / 2) {
            FOR_BITS (y, activity->built[plane]) copy_layer(old, next, 0, y);
            continue;
        }
        FOR_BITS (y, activity->built[plane] ^ UINT16_MAX) copy_layer(next, old, chunk->fill[plane], y);
        chunk->planes[plane] = next;
        activity->next[plane] = old || plane != HEX_PLANE_BLOCK ? old : hex_plane_new();
    }
    activity->ever_changed = true;
}

void hex_install_changes(hex_sim *sim) {
    hex_pool_run(sim->pool, sim->claimed.count, install_job, sim);
    for (size_t i = 0; i < sim->active.count; i++) {
        const int32_t chunk = sim->active.items[i];
        const unsigned marks = hex_marks_of(sim, chunk);
        hex_set_marks(sim, chunk, marks & (MARK_ACTIVE | MARK_AWAKE));
        if (marks & MARK_BORDERED) hex_dirty_mark(&sim->world->dirty, chunk, HEX_DIRTY_BORDER);
        const hex_activity *activity = sim->activities[chunk];
        if (!(marks & MARK_CLAIMED) || !activity->has_changed) continue;
        hex_world_note_change(sim->world, chunk, 0);
        hex_fields_note_writes(sim->fields, activity->around, &activity->changed, activity->replaced,
                               activity->woken_chunks);
    }
}
