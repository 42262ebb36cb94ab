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

static inline int32_t owed_toward(hex_flow_column column, int side) {
    return toward(OF(column, owed[0]), OF(column, owed[1]), side);
}

/* `left` is the volume that has gone toward the side without a cell. */
static inline void owe(hex_flow_column column, int side, int32_t left) {
    OF(column, owed[0]) += side == 0 ? left / 2 : side == 1 ? left / 4 : -left / 4;
    OF(column, owed[1]) += side == 1 ? left / 2 : left / 4;
}

static inline int nearest_cells(int32_t volume) { return volume > 0 ? (volume + FINE_CELL / 2 - 1) >> FINE_BITS : 0; }

static inline int32_t level_of(hex_flow_column column) { return OF(column, floors) + OF(column, states[0].depths); }

static inline int pass(const hex_flow *flow, hex_flow_column from, hex_flow_column to, int32_t sill, int count) {
    count = HEX_MIN(HEX_MIN(count, hex_top_of(from) - sill), OF(to, rooms) - OF(to, counts));
    if (count <= 0 || (OF(to, cell_liquids) && OF(to, cell_liquids) != OF(from, cell_liquids))) return 0;
    hex_pass_cells(flow, from, to, sill, count);
    return count;
}

/* The giver's top cells go into the air beside them. */
static int throw_over(const hex_flow *flow, hex_flow_column from, hex_flow_column to, int side, int count) {
    const int32_t along = toward(OF(from, states[0].speeds[0]), OF(from, states[0].speeds[1]), side % 3);
    const int32_t speed = (int32_t)((int64_t)HEX_MAX(side < 3 ? along : -along, 0) * FINE_CELL / SOLVER_SPEED);
    const int32_t lowest = HEX_MAX(hex_floor_of(from), hex_top_of(to));
    int32_t y = HEX_MIN(hex_top_of(from), OF(to, ceilings) / FINE_CELL);
    int thrown = 0;
    while (thrown < count && --y >= lowest)
        thrown += hex_throw_cell(flow, from, y - hex_floor_of(from), to, y, HEX_TO_SIDE + side, speed);
    return thrown;
}

/* The taker has had none of the volume, so only the giver's errors count. */
static void cross_brink(const hex_flow *flow, hex_flow_column from, hex_flow_column to, int side, int32_t flux,
                        bool falls) {
    const int sign = side < 3 ? 1 : -1;
    const int32_t owed = sign * owed_toward(from, side % 3),
                  sill = HEX_MAX(hex_floor_of(from), falls ? hex_top_of(to) : hex_floor_of(to));
    const int due = HEX_MIN(nearest_cells(flux + (owed / 2 - OF(from, errors)) * 4 / 5), hex_top_of(from) - sill);
    const int count = due <= 0 ? 0 : falls ? throw_over(flow, from, to, side, due) : pass(flow, from, to, sill, due);
    if (count < due) { /* what is in the way holds the volume back too */
        const int32_t kept = HEX_MIN(flux, (due - count) * FINE_CELL);
        OF(from, states[0].depths) += kept;
        flux -= kept;
    }
    if (!falls) OF(to, states[0].depths) += count * FINE_CELL;
    OF(from, errors) -= flux - count * FINE_CELL;
    owe(from, side % 3, sign * (flux - count * FINE_CELL));
}

/* A cell that lies wholly above the surface, or a gap wholly under it, walks at random until the two meet. */
static bool wanders(const hex_flow *flow, hex_flow_column own, hex_flow_column other) {
    const int32_t errors[2] = {OF(own, errors), OF(other, errors)};
    return HEX_MAX(abs(errors[0]), abs(errors[1])) > FINE_CELL && abs(errors[1] - errors[0]) > FINE_CELL / 2 &&
           hex_mix(flow->key + 1, hex_column_number(own) + hex_column_number(other)) & 1;
}

static inline void cross(const hex_flow *flow, hex_flow_column own, hex_flow_column other, int side, int32_t flux) {
    const hex_flow_column from = flux > 0 ? own : other, to = flux > 0 ? other : own;
    const int32_t sill = HEX_MAX(hex_floor_of(own), hex_floor_of(other));
    const bool falls = level_of(to) + BRINK_DROP < sill * FINE_CELL || OF(to, traits) & OVER_LAYER ||
                       (flow->is_mixed && OF(to, traits) & HAS_CELLS && level_of(from) > level_of(to) &&
                        OF(to, states[0].liquids) != OF(from, states[0].liquids));
    if (falls || OF(to, traits) & DRAINING) {
        cross_brink(flow, from, to, flux > 0 ? side : side + 3, abs(flux), falls);
        return;
    }
    const int32_t gap = OF(other, errors) - OF(own, errors);
    int32_t wanted = flux + (2 * gap + owed_toward(own, side) + owed_toward(other, side)) * CORRECTION / 64;
    /* What is pressed under a lintel, or along a roof, fills the opening at once. */
    if (level_of(from) > OF(to, ceilings) || (OF(from, traits) & FULL && OF(from, ceilings) == OF(to, ceilings)))
        wanted = flux > 0 ? HEX_MAX(wanted, flux + OF(other, errors)) : HEX_MIN(wanted, flux - OF(own, errors));
    if (abs(wanted) <= FINE_CELL / 2 && wanders(flow, own, other)) wanted = gap > 0 ? FINE_CELL : -FINE_CELL;
    int count = nearest_cells(abs(wanted));
    if (count) count = wanted > 0 ? pass(flow, own, other, sill, count) : -pass(flow, other, own, sill, count);
    const int32_t left = flux - count * FINE_CELL;
    OF(own, errors) -= left;
    OF(other, errors) += left;
    owe(own, side, left);
    owe(other, side, left);
}

void hex_cross_places(const hex_flow *flow, hex_flow_tile *tile, int x, int z) {
    const int side = flow->side;
    const hex_point to = hex_point_plus((hex_point){x, 0, z}, hex_side(side));
    hex_flow_tile *beside = tile->around[OWN_TILE + (to.x >= CHUNK_X) - (to.x < 0) + 3 * (to.z >= CHUNK_Z)];
    if (!beside) return;
    const int other_x = to.x & (CHUNK_X - 1), other_z = to.z & (CHUNK_Z - 1);
    for (int i = 0, j = 0; i < tile->heights[z * CHUNK_X + x] && j < beside->heights[other_z * CHUNK_X + other_x];) {
        const hex_flow_column own = hex_column_in(tile, i, x, z), other = hex_column_in(beside, j, other_x, other_z);
        const bool is_own = OF(other, floors) <= OF(own, floors);
        int32_t *kept = is_own ? &OF(own, fluxes[side]) : &OF(other, fluxes[side + 3]);
        if ((is_own ? OF(own, floors) < OF(other, ceilings) : OF(other, floors) < OF(own, ceilings)) && *kept) {
            const int32_t flux = is_own ? *kept : -*kept;
            *kept = 0;
            cross(flow, own, other, side, flux);
        }
        i += is_own;
        j += OF(own, floors) <= OF(other, floors);
    }
}
