/* Applies the deltas: the new values that kernels give for whole rows. */
#include "tick/vector/passes.h"

/* With fewer in a chunk, it is quicker to list the movers that have deltas than to move whole planes of deltas. */
enum { MANY_MOVERS = 128 };

static void make_movers_general(const hex_visit *visit, int row, uint32_t movers) {
    hex_activity *self = visit->self;
    FOR_BITS (x, movers) {
        const int cell = row * CHUNK_X + (int)x;
        hex_request_ requests[2];
        const uint32_t count =
            hex_requests_of_intent(visit, cell, self->intents[cell], hex_delta_at(self, cell), requests);
        hex_add_general_call(visit, cell, hex_priority_at(self, cell), requests, count, true);
    }
}

/* The commit reads the deltas of any cell that has an intent. */
static void complete_deltas(hex_activity *self) {
    uint16_t claiming[CHUNK_Y];
    ISA(hex_rows_of)(&self->claims, claiming);
    for (int plane = 0; plane < CELL_PLANES; plane++) {
        uint16_t *valid = self->edits->deltas.rows[plane], any = 0;
        for (int y = 0; y < CHUNK_Y; y++) any |= valid[y];
        if (!any) continue;
        self->carried_planes |= 1U << plane;
        for (int y = 0; y < CHUNK_Y; y++)
            FOR_BITS (z, claiming[y] & ~valid[y])
                memset(self->edits->deltas.planes[plane] + hex_cell_index(0, y, (int)z), 0, CHUNK_X);
    }
}

HEX_INLINE uint32_t movers_in(const hex_activity *self, int row) {
    uint32_t moving = 0;
    FOR_LANES (x) moving |= to_bits(load(self->intents + (size_t)row * CHUNK_X + x) != INTENT_PUT) << x;
    return moving & self->edits->puts.rows[row];
}

void ISA(hex_sort_edits)(const hex_visit *visit) {
    hex_activity *self = visit->self;
    uint16_t rows[CHUNK_Y];
    uint32_t movers = 0;
    const uint32_t layers = ISA(hex_rows_of)(&self->edits->puts, rows) >> HALO;
    FOR_BITS (y, layers)
        FOR_BITS (z, rows[y]) movers += (uint32_t)__builtin_popcount(movers_in(self, (int)(y * CHUNK_Z + z)));
    self->put_count = self->edit_count - movers;
    if (movers >= MANY_MOVERS) complete_deltas(self);
    FOR_BITS (y, movers ? layers : 0)
        FOR_BITS (z, rows[y]) {
            const int row = (int)(y * CHUNK_Z + z);
            const uint32_t moving = movers_in(self, row);
            self->edits->puts.rows[row] &= ~moving;
            if (movers < MANY_MOVERS) make_movers_general(visit, row, moving);
        }
}

static void drop_outranked(hex_activity *self) {
    uint16_t rows[CHUNK_Y];
    FOR_BITS (y, ISA(hex_rows_of)(&self->edits->puts, rows) >> HALO)
        FOR_BITS (z, rows[y]) {
            const uint8_t *winners = self->winners + hex_cell_index(0, (int)y, (int)z);
            uint32_t won = 0;
            FOR_LANES (x) won |= to_bits(load(winners + x) == (INTENT_PUT ^ WINNER_FLIP)) << x;
            self->edits->puts.rows[y * CHUNK_Z + z] &= won;
        }
}

/* Returns whether a cell changed. */
static bool put_plane(hex_activity *self, hex_chunk *chunk, int plane, hex_mask *changed) {
    uint32_t any = 0;
    for (int y = 0; y < CHUNK_Y; y++)
        FOR_BITS (z, self->edits->deltas.rows[plane][y]) {
            const size_t row = (size_t)y * CHUNK_Z + z;
            const uint32_t puts = self->edits->puts.rows[row];
            if (!puts) continue;
            uint8_t *bytes = hex_chunk_open_plane(chunk, plane) + row * CHUNK_X;
            uint32_t differing = 0;
            FOR_LANES (x) {
                const hex_lanes delta =
                    load(self->edits->deltas.planes[plane] + row * CHUNK_X + x) & to_mask(puts >> x);
                store(bytes + x, load(bytes + x) ^ delta);
                differing |= to_bits(delta != 0) << x;
            }
            changed->rows[row] |= differing;
            any |= differing;
        }
    return any != 0;
}

void ISA(hex_install_puts)(const hex_visit *visit, hex_chunk *chunk, hex_mask *new_blocks) {
    hex_activity *self = visit->self;
    if (self->has_winners) drop_outranked(self);
    visit->worker->commits += count_cells(&self->edits->puts);
    for (int plane = 0; plane < CELL_PLANES; plane++)
        self->replaced |=
            (uint32_t)put_plane(self, chunk, plane, plane <= HEX_PLANE_BLOCK_HIGH ? new_blocks : &self->changed)
            << plane;
    hex_mask_add(&self->changed, new_blocks);
}
