/* A faster way to the sums of edges.h for open water: the highest columns, of one liquid, with six wet neighbours,
 * whose surfaces are all well clear of the beds and the ceilings. Most of a flood is that. */
#ifndef HEX_FIELDS_FLOW_VECTOR_OPEN_WATER_H
#define HEX_FIELDS_FLOW_VECTOR_OPEN_WATER_H

#include "fields/flow/vector/edges.h"

/* They are read from memory, since GCC would otherwise make each anew at every use. */
typedef struct constants {
    ints level_enough, least_flux, least_diffusion, top_speed, half_coarse, half_flux, rate;
} constants;

HEX_INLINE constants constants_of(const hex_flow *flow) {
    return (constants){ints_of(LEVEL_ENOUGH),
                       ints_of(LEAST_FLUX),
                       ints_of(LEAST_DIFFUSION),
                       ints_of(TOP_SPEED),
                       ints_of(1 << (COARSE_BITS - 1)),
                       ints_of(1 << (FLUX_BITS - 1)),
                       ints_of(flow->liquids[flow->sole_liquid].diffusion)};
}

/* The greatest flux that no bed or ceiling would limit. It is negative where it is not open water. */
HEX_INLINE ints clearance_of(const hex_flow *flow, const hex_sheet *sheet, const hex_solver_state *state, int at,
                             int z) {
    ints floor = load_ints(sheet->floors + at), ceiling = load_ints(sheet->ceilings + at),
         traits = load_ints(sheet->traits + at);
    ints low = floor + load_ints(state->depths + at), high = low;
    const ints deepest = floor + flow->deepest;
    UNROLLED for (int side = 0; side < HEX_SIDES; side++) {
        const int other = beside(at, z, side);
        const ints level = load_ints(sheet->floors + other) + load_ints(state->depths + other);
        floor = most(floor, load_ints(sheet->floors + other));
        ceiling = least(ceiling, load_ints(sheet->ceilings + other));
        traits |= load_ints(sheet->traits + other);
        low = least(low, level);
        high = most(high, level);
    }
    const ints faults = (low - floor - WETTING_DEPTH) | (MOST_RISE - high + low) | (deepest - high) |
                        (ceiling - high - 1) | -(traits & (DRAINING | PUT_OFF));
    return least(low - floor, (ceiling - high) >> 1) | faults >> 31;
}

HEX_INLINE ints speed_along(const hex_solver_state *state, int at, int axis) {
    return axis == 2 ? load_ints(state->speeds[1] + at) - load_ints(state->speeds[0] + at)
                     : load_ints(state->speeds[axis] + at);
}

/* Keeps the compiler from mixing the sides' work, which would not fit in the registers. */
#define FINISH(value) __asm__("" : "+m"(value) : : "memory")

/* False, with the sums spoilt, if any lane is not open water. */
HEX_INLINE bool add_open_sides(const hex_flow *flow, const constants *k, const hex_sheet *sheet,
                               const hex_solver_state *state, int at, int z, sums *sum, ints fluxes[HEX_SIDES]) {
    const ints clearance = clearance_of(flow, sheet, state, at, z);
    if (lanes_in(clearance)) return false;
    const ints floor = load_ints(sheet->floors + at), level = floor + load_ints(state->depths + at);
    ints inflows[HEX_SIDES];
    UNROLLED for (int turn = 0; turn < HEX_SIDES; turn++) {
        const int axis = turn / 2, sign = turn % 2 ? -1 : 1, side = axis + turn % 2 * 3, other = beside(at, z, side);
        const ints own_speed = speed_along(state, at, axis), other_speed = speed_along(state, other, axis);
        const ints other_floor = load_ints(sheet->floors + other),
                   other_level = other_floor + load_ints(state->depths + other);
        const ints sill = most(floor, other_floor) - k->half_coarse,
                   rise = sign > 0 ? other_level - level : level - other_level;
        const ints near = (level - sill) >> COARSE_BITS, far = (other_level - sill) >> COARSE_BITS;
        const ints sloped = magnitude(rise) > level_enough(most(near, far), k->level_enough), step = rise & sloped;
        const ints diffusion = least((most(near, far) * k->rate >> (16 - COARSE_BITS)) + k->least_diffusion +
                                         most(magnitude(own_speed), magnitude(other_speed)),
                                     k->top_speed);
        const ints along =
            (near * own_speed >> 1) + (far * other_speed >> 1) - ((diffusion >> (COARSE_BITS - 1)) * step >> 2);
        const ints flux = ((along + k->half_flux) >> FLUX_BITS) - with_sign(k->least_flux, step);
        const ints push = near * (rise & (sloped | (with_sign(rise, own_speed) > 0)));
        sum->pushes[axis] -= push >> (PUSH_BITS - COARSE_BITS);
        inflows[side] = far * ((diffusion - sign * other_speed) >> 1) >> FLUX_BITS;
        fluxes[side] = sign * flux;
        FINISH(inflows[side]);
    }
    ints largest = {0};
    UNROLLED for (int side = 0; side < HEX_SIDES; side++) {
        sum->outflow += fluxes[side];
        largest = most(largest, magnitude(fluxes[side]));
        UNROLLED for (int i = 0; i < 2; i++) sum->carried[i] =
            plus(sum->carried[i],
                 times(inflows[side], speed_along(state, beside(at, z, side), i) - speed_along(state, at, i)));
    }
    sum->crossed = largest;
    sum->openings = ints_of(HEX_SIDES);
    return !lanes_in(largest > clearance);
}

#endif
