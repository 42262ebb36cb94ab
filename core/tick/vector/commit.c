/* The third pass: builds a chunk's next planes from the calls that won on every cell that they write. */
#include "tick/vector/passes.h"

HEX_INLINE hex_lanes opposite(hex_lanes direction) {
#ifdef __AVX2__
    __m128i table = _mm_setr_epi8(HEX_STILL, 4, 5, 6, 1, 2, 3, HEX_TO_DOWN, HEX_TO_UP, 0, 0, 0, 0, 0, 0, 0);
    return (hex_lanes)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), (__m256i)direction);
#else
    hex_lanes across = direction + hex_select(direction > 3, hex_lanes_of(-3), hex_lanes_of(3));
    return hex_select(direction >= HEX_TO_UP, HEX_TO_UP + HEX_TO_DOWN - direction, across);
#endif
}

typedef struct exchanges {
    uint8_t *partners;       /* for each cell of the `moved` rows: the direction of the cell that it gets, or 0 */
    uint16_t moved[CHUNK_Y]; /* the even row of each pair in which a cell is exchanged */
    bool any, any_swap;
} exchanges;

/* An exchange happens if the same call won on both of its cells. Returns the cells of the row for which it does. */
HEX_INLINE uint32_t find_partners(const stencil *winners, size_t z, bool odd, uint8_t *partners, hex_lanes *kinds) {
    uint32_t moved = 0;
    FOR_LANES (x) {
        vicinity near = vicinity_of(winners, x, z, odd);
        hex_lanes winner = near.toward[HEX_STILL], direction = winner & INTENT_DIRECTION, kind = winner & INTENT_KIND;
        hex_lanes partner = hex_select(winner >= WINNER_IS_OWN, direction, opposite(direction));
        hex_lanes happens = (pull(near, partner) == (winner ^ WINNER_IS_OWN)) & (kind != INTENT_LISTED) & (kind != 0);
        store(partners + z * CHUNK_X + x, happens & partner);
        *kinds |= happens & kind;
        moved |= to_bits(happens) << x;
    }
    return moved;
}

static void find_exchanges(const hex_visit *visit, exchanges *found) {
    hex_source sources[AROUND];
    for (int which = 0; which < AROUND; which++) {
        const hex_activity *near = visit->around[which];
        sources[which] = source_of(&visit->worker->uniforms, near && near->has_winners ? near->winners : NULL, 0);
    }
    fetch_far_rims(sources);
    hex_lanes kinds = {0};
    uint64_t cells = 0;
    for (int y = 0; y < CHUNK_Y; y++) {
        if (!visit->self->contested[y]) continue;
        fetch_layer_ahead(visit, y);
        const stencil winners = stencil_of(sources, y);
        uint8_t *partners = found->partners + hex_cell_index(0, y, 0);
        uint32_t pairs = 0;
        FOR_BITS (z, row_pairs(visit->self->contested[y])) {
            uint64_t moved = find_partners(&winners, z, false, partners, &kinds);
            moved |= (uint64_t)find_partners(&winners, z + 1, true, partners, &kinds) << 32;
            cells += (uint64_t)__builtin_popcountll(moved);
            pairs |= (uint32_t)(moved != 0) << z;
        }
        found->moved[y] = (uint16_t)pairs;
    }
    found->any = cells != 0;
    found->any_swap = to_bits(kinds >= INTENT_SWAP) != 0;
    visit->worker->exchanged += cells;
}

/* One layer of one plane, on its way from the chunk to the chunk's next planes. */
typedef struct moving_layer {
    stencil old;
    const uint8_t *partners, *winners;
    uint8_t *next;
    bool steers; /* it is the plane of directions */
} moving_layer;

/* Returns the cells that change. */
HEX_INLINE uint32_t move_row(const moving_layer *layer, size_t z, bool odd) {
    uint32_t differs = 0;
    FOR_LANES (x) {
        vicinity near = vicinity_of(&layer->old, x, z, odd);
        hex_lanes partner = load(layer->partners + z * CHUNK_X + x), value = pull(near, partner);
        if (layer->steers) { /* a swap gives the mover its direction, and clears that of the cell that it displaces */
            hex_lanes winner = load(layer->winners + z * CHUNK_X + x);
            value = hex_select((winner & INTENT_KIND) == INTENT_SWAP,
                               winner & INTENT_DIRECTION & (winner < WINNER_IS_OWN), value);
        }
        value = hex_select(partner == 0, near.toward[HEX_STILL], value);
        store(layer->next + z * CHUNK_X + x, value);
        differs |= to_bits(value != near.toward[HEX_STILL]) << x;
    }
    return differs;
}

HEX_INLINE void move_rows(const hex_visit *visit, const exchanges *found, int plane, hex_mask *changed, bool steers) {
    hex_source sources[AROUND];
    plane_sources(&visit->worker->uniforms, visit->chunks, plane, sources);
    fetch_far_rims(sources);
    for (int y = 0; y < CHUNK_Y; y++) {
        const int first = hex_cell_index(0, y, 0);
        const moving_layer layer = {stencil_of(sources, y), found->partners + first, visit->self->winners + first,
                                    visit->self->next[plane] + first, steers};
        uint32_t *rows = &changed->rows[y * CHUNK_Z];
        memset(rows, 0, CHUNK_Z * sizeof *rows);
        if (found->moved[y] != row_pairs(UINT16_MAX))
            for (int at = 0; at < CHUNK_LAYER; at += HEX_LANES) store(layer.next + at, load(layer.old.centre + at));
        FOR_BITS (z, found->moved[y]) {
            rows[z] = move_row(&layer, z, false);
            rows[z + 1] = move_row(&layer, z + 1, true);
        }
    }
}

static void move_plane(const hex_visit *visit, const exchanges *found, int plane, hex_mask *new_blocks) {
    hex_activity *self = visit->self;
    hex_mask changed;
    if (!self->next[plane]) self->next[plane] = hex_plane_new();
    if (plane == HEX_PLANE_DIRECTION)
        move_rows(visit, found, plane, &changed, true);
    else
        move_rows(visit, found, plane, &changed, false);

    uint32_t any = 0, of_block = plane <= HEX_PLANE_BLOCK_HIGH ? UINT32_MAX : 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        any |= changed.rows[row];
        self->changed.rows[row] |= changed.rows[row];
        new_blocks->rows[row] |= changed.rows[row] & of_block;
    }
    self->replaced |= (uint32_t)(any != 0) << plane;
}

static void commit_exchanges(const hex_visit *visit, hex_mask *new_blocks) {
    exchanges found = {.partners = visit->worker->actions};
    find_exchanges(visit, &found);
    if (!found.any) return;
    FOR_BITS (plane, ISA(hex_varied_planes)(visit) | (uint32_t)found.any_swap << HEX_PLANE_DIRECTION) {
        move_plane(visit, &found, (int)plane, new_blocks);
    }
}

void ISA(hex_commit)(const hex_visit *visit) {
    hex_activity *self = visit->self;
    hex_mask new_blocks = {0};
    self->changed = (hex_mask){0};
    self->replaced = 0;
    if (self->has_winners) commit_exchanges(visit, &new_blocks);
    hex_commit_listed(visit, &new_blocks);

    self->has_changed = self->replaced != 0;
    if (!self->has_changed) return;
    self->woken_chunks = hex_mask_spill(&self->changed, visit->sim->reach);
    self->border_chunks = hex_mask_spill(&new_blocks, 1);
}

const hex_passes ISA(hex_passes) = {ISA(hex_decide), ISA(hex_resolve), ISA(hex_commit), ISA(hex_defer),
                                    ISA(hex_spread)};
