/* Moves whole cells over a row's ordinary edges at once: those between two highest columns that have only fresh cells.
 * ../transfers.c explains it, gives the same for them, and is left the other edges. */
#include "fields/flow/vector/passes.h"

/* Where the two ends of a vector of edges are. Along x they alternate in one row. */
typedef struct edges {
    hex_sheet *sheets[2];
    int at[2];
} edges;

typedef struct ends {
    ints own, other;
} ends;

#define LOAD_ENDS(array) load_ends(job.sheets[0]->array + job.at[0], job.sheets[1]->array + job.at[1], side)
#define STORE_ENDS(array, own, other) \
    store_ends(job.sheets[0]->array + job.at[0], job.sheets[1]->array + job.at[1], side, own, other)

HEX_INLINE ends load_ends(const int32_t *own, const int32_t *other, int side) {
    if (side) return (ends){load_ints(own), load_ints(other)};
    const ints low = load_ints(own), high = load_ints(own + WORDS);
    return (ends){even_lanes(low, high), odd_lanes(low, high)};
}

HEX_INLINE void store_ends(int32_t *own, int32_t *other, int side, ints own_values, ints other_values) {
    store_ints(own, side ? own_values : interleave_low(own_values, other_values));
    store_ints(side ? other : own + WORDS, side ? other_values : interleave_high(own_values, other_values));
}

/* Returns the lanes that have a flux and are not ordinary. */
HEX_INLINE uint32_t cross_edges(edges job, int side, ints wanted_lanes) {
    const ends floors = LOAD_ENDS(floors), ceilings = LOAD_ENDS(ceilings), out = LOAD_ENDS(fluxes[side]);
    const ints is_own = floors.other <= floors.own, sill = most(floors.own, floors.other);
    const bool steps_up = lanes_in(~is_own & wanted_lanes);
    const ends back = steps_up ? LOAD_ENDS(fluxes[side + 3]) : (ends){0};
    const ints flux = pick(is_own, out.own, -back.other);
    const ints crosses = wanted_lanes & (flux != 0) & (sill < least(ceilings.own, ceilings.other));
    if (!lanes_in(crosses)) return 0;

    const ends depths = LOAD_ENDS(states[0].depths), traits = LOAD_ENDS(traits), errors = LOAD_ENDS(errors);
    const ends counts = LOAD_ENDS(counts), plain = LOAD_ENDS(plain), owed[2] = {LOAD_ENDS(owed[0]), LOAD_ENDS(owed[1])};
    const ends levels = {floors.own + depths.own, floors.other + depths.other};
    const ints sums[2] = {owed[0].own + owed[0].other, owed[1].own + owed[1].other}, gap = errors.other - errors.own;
    const ints wanted = flux + (2 * gap + (side == 2 ? sums[1] - sums[0] : sums[side & 1])) * CORRECTION / 64;
    const ints due = (magnitude(wanted) + (FINE_CELL / 2 - 1)) >> FINE_BITS, gives = wanted > 0;
    const ints above = pick(gives, counts.own + ((floors.own - sill) >> FINE_BITS),
                            counts.other + ((floors.other - sill) >> FINE_BITS));
    ints count = most(least(due, above), (ints){0});
    count = pick(gives, count, -count);

    ints unusual = (least(levels.own, levels.other) + BRINK_DROP < sill) |
                   has(traits.own | traits.other, DRAINING | FULL) |
                   (most(levels.own, levels.other) > least(ceilings.own, ceilings.other));
    unusual |= (due == 0) & (most(magnitude(errors.own), magnitude(errors.other)) > FINE_CELL);
    unusual |= (count != 0) & ((counts.own - least(count, (ints){0}) > plain.own) |
                               (counts.other + most(count, (ints){0}) > plain.other));
    const ints done = crosses & ~unusual;
    count &= done;
    const ints left = (flux & done) - count * FINE_CELL;
    const ints more[2] = {side == 0 ? left / 2 : side == 1 ? left / 4 : -left / 4, side == 1 ? left / 2 : left / 4};
    STORE_ENDS(counts, counts.own - count, counts.other + count);
    STORE_ENDS(errors, errors.own - left, errors.other + left);
    for (int i = 0; i < 2; i++) STORE_ENDS(owed[i], owed[i].own + more[i], owed[i].other + more[i]);
    const ints kept = out.own & ~(done & is_own), kept_back = back.other & ~(done & ~is_own);
    if (side)
        store_ints(job.sheets[0]->fluxes[side] + job.at[0], kept);
    else
        STORE_ENDS(fluxes[0], kept, out.other);
    if (steps_up && side) store_ints(job.sheets[1]->fluxes[side + 3] + job.at[1], kept_back);
    if (steps_up && !side) STORE_ENDS(fluxes[3], back.own, kept_back);
    return lanes_in(crosses & unusual);
}

/* Returns those of the places that are left to do. A vector may reach into a halo, but not to a place of another job.
 */
HEX_INLINE uint32_t cross_row(const hex_flow *flow, hex_flow_tile *tile, int z, int side, uint32_t places) {
    const hex_point step = hex_point_plus((hex_point){0, 0, z}, hex_side(side));
    const hex_flow_tile *beside = step.z < CHUNK_Z ? tile : tile->around[OWN_TILE + 3];
    if (!beside || !beside->used_sheets) return places;
    const int other_z = step.z % CHUNK_Z, stride = side ? 1 : 2;
    const uint32_t leaving = step.x > 0 ? 1U << (CHUNK_X - 1) : step.x < 0;
    uint32_t left = leaving | tile->underflows.rows[z];
    for (int x = side ? 0 : flow->parity; x < CHUNK_X; x += stride * WORDS) {
        const uint32_t bits = (places & ~leaving) >> x & ((1U << stride * WORDS) - 1);
        if (!bits) continue;
        const edges job = {{tile->sheets.items[0], beside->sheets.items[0]},
                           {hex_sheet_index(x, z), hex_sheet_index(x + step.x, other_z)}};
        FOR_BITS (lane, cross_edges(job, side, mask_of(bits, stride))) left |= 1U << (x + stride * (int)lane);
    }
    return places & left;
}

void ISA(hex_transfer_cells)(const hex_flow *flow, hex_flow_tile *tile) {
    const int side = flow->side;
    for (int z = side ? flow->parity : 0; z < CHUNK_Z; z += side ? 2 : 1) {
        uint32_t places = tile->moved.rows[z] & (side ? UINT32_MAX : 0x55555555U << flow->parity);
        if (places && !flow->is_mixed)
            places = side == 0   ? cross_row(flow, tile, z, 0, places)
                     : side == 1 ? cross_row(flow, tile, z, 1, places)
                                 : cross_row(flow, tile, z, 2, places);
        FOR_BITS (x, places) hex_cross_places(flow, tile, (int)x, z);
    }
}
