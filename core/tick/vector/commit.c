/* The third pass: builds a chunk's next planes from the calls that won on every cell that they write. */
#include "tick/vector/lanes.h"

HEX_INLINE hex_lanes opposite(hex_lanes direction) {
    hex_lanes across = direction + hex_select(direction > 3, hex_lanes_of(-3), hex_lanes_of(3));
    return hex_select(direction >= HEX_TO_UP, HEX_TO_UP + HEX_TO_DOWN - direction, across);
}

typedef struct exchanges {
    uint8_t *partners; /* for each cell of the rows in `moved`: the direction of the cell that it gets, or 0 */
    const uint8_t *winners;
    hex_mask moved;
    uint32_t layers;
    bool any_swap;
} exchanges;

/* An exchange happens if the same call won on both of its cells. */
static void find_exchanges(const hex_visit *visit, exchanges *found) {
    const uint8_t *window = found->winners;
    uint8_t *partners = found->partners;
    hex_lanes kinds = {0};
    uint64_t cells = 0;
    for (int y = 0; y < CHUNK_Y; y++) FOR_BITS(z, visit->self->contested[y]) {
            uint32_t moved = 0;
            FOR_LANES(x) {
                const uint8_t *here = window + hex_window_index(x, y, (int)z);
                hex_lanes winner = load(here), direction = winner & INTENT_DIRECTION, kind = winner & INTENT_KIND;
                hex_lanes own = winner >= WINNER_IS_OWN, partner = hex_select(own, direction, opposite(direction));
                hex_lanes happens = (pull(here, partner) == (winner ^ WINNER_IS_OWN)) &
                                    ((kind == INTENT_TRADE) | (kind == INTENT_SWAP));
                store(partners + hex_cell_index(x, y, (int)z), happens & partner);
                kinds |= happens & kind;
                moved |= to_bits(happens) << x;
                cells += (uint64_t)__builtin_popcount(to_bits(happens & own));
            }
            found->moved.rows[y * CHUNK_Z + z] = moved;
        }
    uint16_t rows[CHUNK_Y];
    found->layers = widen_bits(ISA(hex_rows_of)(&found->moved, rows), 1);
    found->any_swap = to_bits(kinds >= INTENT_SWAP) != 0;
    visit->worker->commits += cells;
}

/* A swap gives the mover its direction, and clears that of the cell that it displaces. */
HEX_INLINE hex_lanes steer(hex_lanes carried, hex_lanes winner) {
    hex_lanes steered = winner & INTENT_DIRECTION & (winner < WINNER_IS_OWN);
    return hex_select((winner & INTENT_KIND) == INTENT_SWAP, steered, carried);
}

HEX_INLINE void move_rows(const exchanges *found, const uint8_t *window, const hex_chunk *chunk, int plane,
                          uint8_t *next, hex_mask *changed, bool steers) {
    const uint8_t *partners = found->partners, *winners = found->winners, *stored = chunk->planes[plane];
    const hex_lanes fill = hex_lanes_of(chunk->fill[plane]);
    for (uint32_t row = 0; row < CHUNK_ROWS; row++, next += CHUNK_X, partners += CHUNK_X) {
        uint32_t differs = 0;
        if (!found->moved.rows[row]) {
            FOR_LANES(x) store(next + x, stored ? load(stored + (size_t)row * CHUNK_X + x) : fill);
        } else {
            FOR_LANES(x) {
                int at = hex_window_row(row) + x;
                hex_lanes partner = load(partners + x), old = load(window + at), value = pull(window + at, partner);
                if (steers) value = steer(value, load(winners + at));
                value = hex_select(partner == 0, old, value);
                store(next + x, value);
                differs |= to_bits(value != old) << x;
            }
        }
        changed->rows[row] = differs;
    }
}

static void move_plane(const hex_visit *visit, const exchanges *found, int plane, hex_mask *new_blocks) {
    hex_activity *self = visit->self;
    uint8_t *window = visit->worker->windows[1];
    hex_mask changed;
    ISA(hex_gather_plane)(visit, window, plane, found->layers, 1);
    if (!self->next[plane]) self->next[plane] = hex_new_aligned(CHUNK_CELLS);
    if (plane == HEX_PLANE_DIRECTION)
        move_rows(found, window, visit->chunks[AROUND_SELF], plane, self->next[plane], &changed, true);
    else
        move_rows(found, window, visit->chunks[AROUND_SELF], plane, self->next[plane], &changed, false);

    uint32_t any = 0, of_block = plane <= HEX_PLANE_BLOCK_HIGH ? UINT32_MAX : 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        any |= changed.rows[row];
        self->changed.rows[row] |= changed.rows[row];
        new_blocks->rows[row] |= changed.rows[row] & of_block;
    }
    self->replaced |= (uint32_t)(any != 0) << plane;
}

static void commit_exchanges(const hex_visit *visit, uint8_t *winners, hex_mask *new_blocks) {
    hex_source sources[AROUND] = {{0}};
    for (int which = 0; which < AROUND; which++) {
        const hex_activity *near = visit->around[which];
        if (near && near->has_winners) sources[which].bytes = near->winners;
    }
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_Y; y++) layers |= (uint32_t)(visit->self->contested[y] != 0) << (y + RIM);
    ISA(hex_gather)(visit->worker, winners, sources, widen_bits(layers, 1), 1);

    exchanges found = {.partners = visit->worker->actions, .winners = winners};
    find_exchanges(visit, &found);
    if (!found.layers) return;
    FOR_BITS(plane, ISA(hex_varied_planes)(visit) | (uint32_t)found.any_swap << HEX_PLANE_DIRECTION) {
        move_plane(visit, &found, (int)plane, new_blocks);
    }
}

void ISA(hex_commit)(const hex_visit *visit) {
    hex_activity *self = visit->self;
    uint8_t *winners = visit->worker->windows[0];
    hex_mask new_blocks = {0};
    self->changed = (hex_mask){0};
    self->replaced = 0;
    if (self->has_winners) commit_exchanges(visit, winners, &new_blocks);
    hex_commit_listed(visit, winners, &new_blocks);

    self->has_changed = self->replaced != 0;
    if (!self->has_changed) return;
    self->woken_chunks = hex_mask_spill(&self->changed, visit->sim->reach);
    self->border_chunks = hex_mask_spill(&new_blocks, 1);
}

const hex_passes ISA(hex_passes) = {ISA(hex_decide), ISA(hex_resolve), ISA(hex_commit)};
