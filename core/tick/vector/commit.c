/* The third pass: builds a chunk's next rows from the exchanges that won on both of their cells. */
#include "tick/vector/partners.h"

typedef struct exchanges {
    hex_source winners[AROUND];
    uint16_t pairs[CHUNK_Y];              /* the even row of each pair in which a cell may be exchanged */
    const uint8_t *soon[2 * CELL_PLANES]; /* the planes that will be read where one is */
    int soon_count;
    uint32_t carried_planes; /* those in which a mover may have a delta */
} exchanges;

/* Keeps the partners in the scratch, and narrows the pairs. Returns the number of cells that are exchanged. */
static uint32_t keep_partners(const hex_visit *visit, exchanges *found) {
    uint32_t cells = 0;
    for (int y = 0; y < CHUNK_Y; y++) {
        if (!found->pairs[y]) continue;
        const stencil winners = stencil_of(found->winners, y);
        uint8_t *kept = visit->scratch->partners + hex_cell_index(0, y, 0);
        uint32_t pairs = 0;
        prefetch_halo(&visit->soon[0], y);
        FOR_BITS (z, found->pairs[y]) {
            __builtin_prefetch(visit->soon[0].read + hex_cell_index(0, y, (int)z), 0, 2);
            uint64_t moved = 0;
            FOR_LANES (x) {
                const partners even = find_partners(&winners, x, z, false, true),
                               odd = find_partners(&winners, x, z + 1, true, true);
                store(kept + (size_t)z * CHUNK_X + x, partners_as_bytes(even));
                store(kept + (size_t)(z + 1) * CHUNK_X + x, partners_as_bytes(odd));
                moved |= (sign_bits(even.happens) | (uint64_t)sign_bits(odd.happens) << 32) << x;
            }
            cells += (uint32_t)__builtin_popcountll(moved);
            pairs |= (uint32_t)(moved != 0) << z;
        }
        for (int i = 0; pairs && i < found->soon_count; i++)
            FOR_BITS (z, row_pairs(widen_bits(pairs, 2)))
                __builtin_prefetch(found->soon[i] + hex_cell_index(0, y, (int)z), 0, 2);
        found->pairs[y] = (uint16_t)pairs;
    }
    return cells;
}

/* A plane that is the only one to move finds its partners on the way; and a swap steers the plane of directions. */
typedef enum move_mode { ALONE, PLAINLY, STEERING } move_mode;

/* One layer of one plane, on its way from the chunk to the chunk's next planes. */
typedef struct moving_layer {
    stencil old, winners, deltas;
    const uint8_t *partners;
    uint8_t *next;
    move_mode how;
    bool has_deltas; /* each mover arrives with its own */
} moving_layer;

typedef struct moved_lanes {
    hex_lanes value, happens;
    uint32_t same;
} moved_lanes;

HEX_INLINE moved_lanes move_lanes(const moving_layer *layer, int x, size_t z, bool odd) {
    const partners with = layer->how == ALONE ? find_partners(&layer->winners, x, z, odd, false)
                                              : partners_from_bytes(load(layer->partners + z * CHUNK_X + x));
    const vicinity near = vicinity_of(&layer->old, x, z, odd);
    hex_lanes value = partner_in(near, with);
    if (layer->has_deltas)
        value ^= partner_in(vicinity_of(&layer->deltas, x, z, odd), with) &
                 (load(layer->winners.centre + z * CHUNK_X + x) < WINNER_IS_OWN);
    if (layer->how == STEERING) { /* the mover gets its direction, and the cell that it displaces loses its own */
        const hex_lanes winner = load(layer->winners.centre + z * CHUNK_X + x);
        value = select_by_bit(winner, 5, winner & INTENT_DIRECTION & (winner < WINNER_IS_OWN), value);
    }
    value = select_by_sign(with.happens, value, near.toward[HEX_STILL]);
    return (moved_lanes){value, with.happens, to_bits(value == near.toward[HEX_STILL])};
}

/* Notes the cells that stay the same. For a plane that is alone, returns minus the exchanges in each lane. */
HEX_INLINE hex_unsigned_lanes move_pair(const moving_layer *layer, size_t z, uint32_t same[CHUNK_Z]) {
    hex_unsigned_lanes exchanged = {0};
    uint32_t same_even = 0, same_odd = 0;
    FOR_LANES (x) {
        const moved_lanes even = move_lanes(layer, x, z, false), odd = move_lanes(layer, x, z + 1, true);
        store(layer->next + z * CHUNK_X + x, even.value);
        store(layer->next + (z + 1) * CHUNK_X + x, odd.value);
        same_even |= even.same << x;
        same_odd |= odd.same << x;
        exchanged += (hex_unsigned_lanes)even.happens + (hex_unsigned_lanes)odd.happens;
    }
    same[z] = same_even;
    same[z + 1] = same_odd;
    return exchanged;
}

/* Apart, so that `restrict` holds and a row that is shifted for one pair is kept for the next. */
__attribute__((noinline)) static uint32_t move_whole(const hex_source old[AROUND], const hex_source winners[AROUND],
                                                     int y, const hex_plane_prefetch soon[2], uint8_t *restrict next,
                                                     uint32_t *restrict same) {
    const moving_layer layer = {
        .old = stencil_of(old, y), .winners = stencil_of(winners, y), .next = next, .how = ALONE};
    const int first = hex_cell_index(0, y, 0);
    const uint8_t *ahead[3] = {soon[0].read + first, soon[1].read + first, soon[1].written + first};
    hex_unsigned_lanes tally = {0};
    UNROLL_ROWS
    for (size_t z = 0; z < CHUNK_Z; z += 2) {
        for (int i = 0; i < 3; i++) __builtin_prefetch(ahead[i] + z * CHUNK_X, 0, 2);
        tally -= move_pair(&layer, z, same);
    }
    return sum_of((hex_lanes)tally);
}

/* Returns the pairs of the layer in which a cell is not the same. */
HEX_INLINE uint32_t add_changes(uint32_t changed[CHUNK_Z], const uint32_t same[CHUNK_Z]) {
    uint32_t rows = 0;
    FOR_WORDS (z) {
        const words differs = ~load_words(same + z);
        store_words(changed + z, load_words(changed + z) | differs);
        rows |= filled(differs) << z;
    }
    return row_pairs(rows);
}

/* Builds the rows in which the plane may change, and adds those cells to `changed`. */
HEX_INLINE void move_plane(const hex_visit *visit, const exchanges *found, int plane, hex_mask *changed, move_mode how,
                           bool has_deltas) {
    hex_activity *self = visit->self;
    hex_source sources[AROUND], deltas[AROUND];
    FOR_BITS (which, AROUND_TOUCHING) {
        const hex_chunk *chunk = visit->chunks[which];
        sources[which] = source_of(&visit->scratch->uniforms, chunk->planes[plane], chunk->fill[plane]);
        if (!has_deltas) continue;
        const hex_activity *near = visit->around[which];
        const bool carries = near && near->carried_planes >> plane & 1;
        deltas[which] = source_of(&visit->scratch->uniforms, carries ? near->edits->deltas.planes[plane] : NULL, 0);
    }
    if (!self->next[plane]) self->next[plane] = hex_take_plane();
    uint32_t exchanged = 0, same[CHUNK_Y][CHUNK_Z];
    for (int y = 0; y < CHUNK_Y; y++) {
        const uint32_t pairs = found->pairs[y];
        if (!pairs) continue;
        const size_t first = (size_t)y * CHUNK_LAYER;
        for (int i = 0; how == ALONE && i < 2; i++) prefetch_halo(&visit->soon[i], y);
        if (how == ALONE && pairs == row_pairs(UINT16_MAX)) {
            exchanged += move_whole(sources, found->winners, y, visit->soon, self->next[plane] + first, same[y]);
            continue;
        }
        const moving_layer layer = {stencil_of(sources, y),
                                    stencil_of(found->winners, y),
                                    stencil_of(has_deltas ? deltas : sources, y),
                                    visit->scratch->partners + first,
                                    self->next[plane] + first,
                                    how,
                                    has_deltas};
        memset(same[y], 255, sizeof same[y]);
        hex_unsigned_lanes tally = {0};
        FOR_BITS (z, pairs) tally -= move_pair(&layer, z, same[y]);
        if (how == ALONE) exchanged += sum_of((hex_lanes)tally);
    }
    visit->worker->exchanged += exchanged;
    uint32_t any = 0;
    for (int y = 0; y < CHUNK_Y; y++) {
        const uint32_t changing = found->pairs[y] ? add_changes(&changed->rows[y * CHUNK_Z], same[y]) : 0;
        self->built[plane][y] = how == ALONE ? found->pairs[y] : (uint16_t)changing;
        any |= changing;
    }
    self->replaced |= (uint32_t)(any != 0) << plane;
}

/* The planes in which an exchange can make a difference. */
static uint32_t moving_planes(const hex_visit *visit) {
    uint32_t inside = 0;
    FOR_BITS (which, AROUND_TOUCHING) inside |= (uint32_t)(visit->self->around[which] >= 0) << which;
    return ISA(hex_varied_planes)(visit, inside) | (uint32_t)visit->self->may_swap << HEX_PLANE_DIRECTION;
}

static void move_planes(const hex_visit *visit, exchanges *found, uint32_t planes) {
    hex_activity *self = visit->self;
    found->soon_count = 0;
    FOR_BITS (plane, planes) {
        for (int which = AROUND_SELF; which <= AROUND_SELF + 1; which++)
            if (visit->chunks[which]->planes[plane])
                found->soon[found->soon_count++] = visit->chunks[which]->planes[plane];
    }
    const uint32_t cells = keep_partners(visit, found);
    if (!cells) return;
    visit->worker->exchanged += cells;
    hex_mask new_blocks = {0};
    FOR_BITS (plane, planes) {
        hex_mask *changed = plane <= HEX_PLANE_BLOCK_HIGH ? &new_blocks : &self->changed;
        if (found->carried_planes >> plane & 1)
            move_plane(visit, found, (int)plane, changed, plane == HEX_PLANE_DIRECTION ? STEERING : PLAINLY, true);
        else if (plane == HEX_PLANE_DIRECTION)
            move_plane(visit, found, (int)plane, changed, STEERING, false);
        else
            move_plane(visit, found, (int)plane, changed, PLAINLY, false);
    }
    hex_mask_add(&self->changed, &new_blocks);
    if (self->replaced) hex_mark_changes(visit, &new_blocks);
}

void ISA(hex_commit)(const hex_visit *visit) {
    hex_activity *self = visit->self;
    self->changed = (hex_mask){0};
    self->replaced = 0;
    if (!self->has_winners) return;
    exchanges found;
    found.carried_planes = 0;
    FOR_BITS (which, AROUND_TOUCHING) {
        const hex_activity *near = visit->around[which];
        found.winners[which] =
            source_of(&visit->scratch->uniforms, near && near->has_winners ? near->winners : NULL, 0);
        found.carried_planes |= near ? near->carried_planes : 0;
    }
    for (int y = 0; y < CHUNK_Y; y++) found.pairs[y] = (uint16_t)row_pairs(self->contested[y]);
    const uint32_t planes = moving_planes(visit) | found.carried_planes;
    if (planes != 1 << HEX_PLANE_BLOCK || found.carried_planes || self->put_count ||
        hex_marks_of(visit->sim, self->index) & MARK_GENERAL) {
        move_planes(visit, &found, planes);
        return;
    }
    move_plane(visit, &found, HEX_PLANE_BLOCK, &self->changed, ALONE, false);
    if (self->replaced) hex_mark_changes(visit, NULL);
}

const hex_tick_code ISA(hex_tick_code) = {ISA(hex_decide),       ISA(hex_draw_ranks),   ISA(hex_resolve),
                                          ISA(hex_commit),       ISA(hex_install_puts), ISA(hex_defer),
                                          ISA(hex_commit_sparse)};
