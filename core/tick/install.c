/* The fourth pass: once no neighbour reads a chunk any more, writes the winners into it. */
#include "tick/state.h"

enum { PAIR_BYTES = 2 * CHUNK_X, ALL_PAIRS = 0x5555 };

static void copy_pairs(uint8_t *to, const uint8_t *from, const uint16_t pairs[CHUNK_Y], unsigned flip) {
    for (int y = 0; y < CHUNK_Y; y++)
        FOR_BITS (z, pairs[y] ^ flip) {
            const int at = hex_cell_index(0, y, (int)z);
            memcpy(to + at, from + at, PAIR_BYTES);
        }
}

static bool is_mostly_built(const uint16_t pairs[CHUNK_Y]) {
    int whole_layers = 0;
    for (int y = 0; y < CHUNK_Y; y++) whole_layers += pairs[y] == ALL_PAIRS;
    return whole_layers > CHUNK_Y / 2;
}

/* It copies the new rows into the old plane, or the old into the new. */
static void install_plane(hex_activity *self, hex_chunk *chunk, uint32_t plane) {
    uint8_t *old = hex_chunk_open_plane(chunk, (int)plane), *next = self->next[plane];
    if (!is_mostly_built(self->built[plane])) {
        copy_pairs(old, next, self->built[plane], 0);
        return;
    }
    copy_pairs(next, old, self->built[plane], ALL_PAIRS);
    chunk->planes[plane] = next;
    self->next[plane] = old;
}

void hex_mark_changes(const hex_visit *visit, const hex_mask *new_blocks) {
    hex_activity *self = visit->self;
    const int reach = visit->sim->reach;
    self->has_changed = self->ever_changed = true;
    self->woken_chunks = hex_mask_spill(&self->changed, reach);
    uint32_t bordered = self->woken_chunks;
    if (new_blocks || reach > 1) bordered = hex_mask_spill(new_blocks ? new_blocks : &self->changed, 1);
    bordered &= ~(1U << AROUND_SELF);
    hex_mark_around(visit, bordered, MARK_AWAKE | MARK_BORDERED);
    hex_mark_around(visit, self->woken_chunks & ~bordered, MARK_AWAKE);
}

void hex_install(const hex_visit *visit) {
    hex_activity *self = visit->self;
    hex_chunk *chunk = hex_world_open_chunk(visit->sim->world, self->index);
    FOR_BITS (plane, self->replaced) install_plane(self, chunk, plane);
    const bool general = hex_marks_of(visit->sim, self->index) & MARK_GENERAL;
    if (!general && !self->put_count) return;
    hex_mask new_blocks = {0};
    if (self->put_count) visit->sim->passes->install_puts(visit, chunk, &new_blocks);
    if (general) hex_commit_general(visit, chunk, &new_blocks);
    if (self->replaced) hex_mark_changes(visit, &new_blocks);
}

void hex_report_changes(hex_sim *sim) {
    sim->changes.count = 0;
    for (size_t i = 0; i < sim->active.count; i++) {
        const int32_t chunk = sim->active.items[i];
        const unsigned marks = hex_marks_of(sim, chunk);
        hex_set_marks(sim, chunk, marks & (MARK_ACTIVE | MARK_AWAKE));
        if (marks & MARK_BORDERED) hex_dirty_mark(&sim->world->dirty, chunk, HEX_DIRTY_BORDER);
        const hex_activity *activity = sim->activities[chunk];
        if (!(marks & MARK_CLAIMED) || !activity->has_changed) continue;
        hex_world_note_change(sim->world, chunk, 0);
        *HEX_PUSH(sim->changes) =
            (hex_chunk_change){chunk, activity->replaced, activity->woken_chunks, &activity->changed};
    }
    hex_fields_note_rules(sim->fields, &sim->changes);
}
