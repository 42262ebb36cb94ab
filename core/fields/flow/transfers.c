/* Makes whole cells follow the volume that has crossed each edge, by error diffusion.
 *
 * What rounding leaves over stays in the two columns, as a volume and as a displacement. An edge passes the number of
 * cells that makes the sum of their squares least, so the cells neither drift from the true surface nor lag the
 * current. The edges of one pass share no place, so their order does not matter. */
#include "base/mix.h"
#include "fields/flow/flow.h"

/* The part of a column's pair of values that lies toward one of the first three sides. */
static inline int32_t toward(const int32_t first, const int32_t second, int side) {
    return side == 0 ? first : side == 1 ? second : second - first;
}

/* `left` is the volume that has gone toward the side without a cell. */
static inline void owe(hex_column *column, int side, int32_t left) {
    column->owed[0] += side == 0 ? left / 2 : side == 1 ? left / 4 : -left / 4;
    column->owed[1] += side == 1 ? left / 2 : left / 4;
}

static inline int nearest_cells(int32_t volume) { return volume > 0 ? (volume + FINE_CELL / 2 - 1) >> FINE_BITS : 0; }

static inline int32_t level_of(hex_column_ref ref) {
    return ref.sheet->floors[ref.index] + ref.sheet->states[0].depths[ref.index];
}

static inline int cells_above(const hex_column *column, int32_t sill) { return column->floor + column->count - sill; }

static inline bool can_mix(const hex_column *giver, const hex_column *taker) {
    return !taker->liquid || taker->liquid == giver->liquid;
}

static inline int pass(const hex_flow *flow, hex_column_ref from, hex_column_ref to, int32_t sill, int count) {
    count = HEX_MIN(HEX_MIN(count, cells_above(from.column, sill)), to.column->room - to.column->count);
    if (count <= 0 || !can_mix(from.column, to.column)) return 0;
    hex_pass_cells(flow, from, to, sill, count);
    return count;
}

/* The giver's top cells go into the air beside them. */
static int throw_over(const hex_flow *flow, hex_column_ref from, hex_column_ref to, int side, int count) {
    const hex_solver_state *state = &from.sheet->states[0];
    const int32_t along = toward(state->speeds[0][from.index], state->speeds[1][from.index], side % 3);
    const int32_t speed = (int32_t)((int64_t)HEX_MAX(side < 3 ? along : -along, 0) * FINE_CELL / SOLVER_SPEED);
    const int32_t lowest = HEX_MAX(from.column->floor, to.column->floor + to.column->count);
    int32_t y = HEX_MIN(from.column->floor + from.column->count, to.sheet->ceilings[to.index] / FINE_CELL);
    int thrown = 0;
    while (thrown < count && --y >= lowest)
        thrown += hex_throw_cell(flow, from, y - from.column->floor, to, y, HEX_TO_SIDE + side, speed);
    return thrown;
}

/* The taker has had none of the volume, so only the giver's errors count. */
static void cross_brink(const hex_flow *flow, hex_column_ref from, hex_column_ref to, int side, int32_t flux,
                        bool falls) {
    hex_column *giver = from.column;
    const int sign = side < 3 ? 1 : -1;
    const int32_t owed = sign * toward(giver->owed[0], giver->owed[1], side % 3);
    const int32_t sill = HEX_MAX(giver->floor, to.column->floor);
    const int due = HEX_MIN(nearest_cells(flux + (owed / 2 - giver->error) * 4 / 5), cells_above(giver, sill));
    const int count = due <= 0 ? 0 : falls ? throw_over(flow, from, to, side, due) : pass(flow, from, to, sill, due);
    if (count < due) { /* what is in the way holds the volume back too */
        const int32_t kept = HEX_MIN(flux, (due - count) * FINE_CELL);
        from.sheet->states[0].depths[from.index] += kept;
        flux -= kept;
    }
    if (!falls) to.column->spilt = (int16_t)(to.column->spilt + count);
    giver->error -= flux - count * FINE_CELL;
    owe(giver, side % 3, sign * (flux - count * FINE_CELL));
}

/* A cell that lies wholly above the surface, or a gap wholly under it, walks at random until the two meet. */
static void wander(const hex_flow *flow, hex_column_ref from, hex_column_ref to, int32_t sill) {
    const uint64_t places = hex_place_number(hex_column_point(from, 0)) + hex_place_number(hex_column_point(to, 0));
    if (hex_mix(flow->key + 1, places) & 1 || !pass(flow, from, to, sill, 1)) return;
    from.column->error += FINE_CELL;
    to.column->error -= FINE_CELL;
}

static inline void cross(const hex_flow *flow, hex_column_ref own, hex_column_ref other, int side, int32_t flux) {
    const hex_column_ref from = flux > 0 ? own : other, to = flux > 0 ? other : own;
    const int32_t sill = HEX_MAX(own.column->floor, other.column->floor);
    const bool falls =
        level_of(to) + BRINK_DROP < sill * FINE_CELL ||
        (flow->liquid_count > 1 && to.sheet->traits[to.index] & from.sheet->traits[from.index] & HAS_CELLS &&
         to.sheet->states[0].liquids[to.index] != from.sheet->states[0].liquids[from.index]);
    if (falls || to.sheet->traits[to.index] & DRAINING) {
        cross_brink(flow, from, to, flux > 0 ? side : side + 3, abs(flux), falls);
        return;
    }
    hex_column *a = own.column, *b = other.column;
    const int32_t owed = toward(a->owed[0] + b->owed[0], a->owed[1] + b->owed[1], side);
    const int32_t gap = b->error - a->error;
    int32_t wanted = flux + (2 * gap + owed) / 5;
    /* What is pressed under a lintel fills the opening at once. */
    if (level_of(from) > to.sheet->ceilings[to.index]) wanted = flux + (flux > 0 ? b->error : -a->error);
    int count = nearest_cells(abs(wanted));
    if (!count && HEX_MAX(abs(a->error), abs(b->error)) > FINE_CELL && abs(gap) > FINE_CELL / 2)
        wander(flow, gap > 0 ? own : other, gap > 0 ? other : own, sill);
    if (count) count = wanted > 0 ? pass(flow, own, other, sill, count) : -pass(flow, other, own, sill, count);
    const int32_t left = flux - count * FINE_CELL;
    a->error -= left;
    b->error += left;
    owe(a, side, left);
    owe(b, side, left);
}

/* Goes up the columns of two places, through each opening between them. */
static inline void cross_places(const hex_flow *flow, hex_flow_tile *tile, int x, int z, int side) {
    const hex_point to = hex_point_plus((hex_point){x, 0, z}, hex_side(side));
    hex_flow_tile *beside = tile->around[OWN_TILE + (to.x >= CHUNK_X) - (to.x < 0) + 3 * (to.z >= CHUNK_Z)];
    if (!beside) return;
    const int other_x = to.x & (CHUNK_X - 1), other_z = to.z & (CHUNK_Z - 1);
    const int places[2] = {z * CHUNK_X + x, other_z * CHUNK_X + other_x};
    for (int i = 0, j = 0; i < tile->heights[places[0]] && j < beside->heights[places[1]];) {
        const hex_column_ref own = hex_column_in(tile, i, x, z), other = hex_column_in(beside, j, other_x, other_z);
        const bool is_own = other.column->floor <= own.column->floor;
        const int32_t ceilings[2] = {own.sheet->ceilings[own.index], other.sheet->ceilings[other.index]};
        int32_t *kept = is_own ? &own.sheet->fluxes[side][places[0]] : &other.sheet->fluxes[side + 3][places[1]];
        const int32_t flux = is_own ? *kept : -*kept;
        if (flux &&
            (is_own ? own.column->floor * FINE_CELL < ceilings[1] : other.column->floor * FINE_CELL < ceilings[0])) {
            *kept = 0;
            cross(flow, own, other, side, flux);
        }
        i += ceilings[0] <= ceilings[1];
        j += ceilings[1] <= ceilings[0];
    }
}

void hex_transfer_cells(const hex_flow *flow, hex_flow_tile *tile) {
    const int side = flow->side;
    const uint32_t xs = side ? UINT32_MAX : 0x55555555U << flow->parity;
    for (int z = side ? flow->parity : 0; z < CHUNK_Z; z += side ? 2 : 1)
        FOR_BITS (x, tile->moved.rows[z] & xs) cross_places(flow, tile, (int)x, z, side);
}
