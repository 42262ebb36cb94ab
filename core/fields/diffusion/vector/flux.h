/* The heat and the impurity that the cells of a vector have next, from those of their neighbours.
 *
 * Across an edge whose cells differ by `gap`, (gap / 2 + dither) / 8 units go from the higher to the lower. A cell's
 * eight edges have the dithers 0 to 7, so it never gives more than half its lead, the sum of squares only falls, and
 * all comes to rest. The cells at both ends work out the same amount, so nothing is lost. */
#ifndef HEX_FIELDS_DIFFUSION_VECTOR_FLUX_H
#define HEX_FIELDS_DIFFUSION_VECTOR_FLUX_H

#include "fields/diffusion/vector/cell_vector.h"

/* What comes in across the edges in a direction, where they are open. */
HEX_INLINE hex_lanes inflow(const cell_vector *cells, int direction, hex_lanes gap, hex_lanes open) {
    hex_lanes amount = shift_down(size_of(gap) + cells->edges->dithers[direction], 4);
    return with_sign_of(amount, gap) & open & due(cells, direction);
}

HEX_INLINE hex_lanes next_heat(cell_vector *cells) {
    const hex_diffusion_traits *traits = cells->job->traits;
    const hex_lanes heat = cells->values.toward[HEX_STILL], stepping = due(cells, HEX_STILL);
    const hex_lanes conductivity = trait(cells, traits->conductivity, HEX_STILL);
    const hex_lanes held = traits->any_held ? trait(cells, traits->held, HEX_STILL) : hex_lanes_of(0);
    hex_lanes next = heat, unsettled = {0};
    UNROLLED
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_lanes gap = cells->values.toward[direction] - heat, steep = size_of(gap) > 1;
        if (is_worth_skipping(cells, steep)) continue;
        hex_lanes rate = -larger(-conductivity, -trait(cells, traits->conductivity, direction));
        unsettled |= steep & (rate > 0);
        next += inflow(cells, direction, gap, (rate > cells->edges->thresholds[direction]));
    }
    hex_lanes cooling = trait(cells, traits->cooling, HEX_STILL), excess = next - HEX_AMBIENT_HEAT;
    hex_lanes cools = (cooling > random_lanes(draws_of(cells), COOLING_DRAW, FULL_RATE)) & (excess != 0);
    hex_lanes loss = (shift_down(size_of(excess), 4) + 1) & cools;
    next -= with_sign_of(loss, excess);
    unsettled |= (cooling > 0) & (heat != HEX_AMBIENT_HEAT);
    cells->unsettled = hex_select(held > 0, heat != held - 1, unsettled);
    return hex_select(stepping, hex_select(held > 0, held - 1, next), heat);
}

/* An impurity goes on through its own phase if that is a fluid, and out of a solid into a liquid. */
HEX_INLINE hex_lanes soaks(hex_lanes from, hex_lanes into) {
    return hex_select(from == HEX_SOLID, into == HEX_LIQUID, from == into);
}

HEX_INLINE hex_lanes fades(cell_vector *cells, hex_lanes kind) {
    const hex_diffusion *diffusion = cells->job->diffusion;
    hex_lanes fading = {0};
    FOR_BITS (id, cells->job->traits->fading) {
        hex_lanes holding = kind == hex_lanes_of((int)id);
        cells->unsettled |= holding;
        if (to_bits(holding))
            fading |= holding & chance_lanes(draws_of(cells), FADING_DRAW,
                                             diffusion->fields->world->registry->impurities[id].fade);
    }
    return fading;
}

HEX_INLINE hex_lanes next_impurity(cell_vector *cells) {
    const hex_diffusion_traits *traits = cells->job->traits;
    const hex_lanes own = cells->values.toward[HEX_STILL], kind = own & 15, ratio = shift_down(own, 4);
    const hex_lanes phase = trait(cells, traits->phase, HEX_STILL);
    hex_lanes next_kind = kind, next_ratio = ratio;
    cells->unsettled = hex_lanes_of(0);
    UNROLLED
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_lanes other = cells->values.toward[direction], gap = shift_down(other, 4) - ratio;
        hex_lanes alike = (other & 15) == kind, one_clean = (own == 0) | (other == 0), shared = (other & 15) | kind;
        hex_lanes open = (size_of(gap) > 1) & (alike | one_clean);
        if (is_worth_skipping(cells, open)) continue;
        hex_lanes other_phase = trait(cells, traits->phase, direction);
        hex_lanes rate = look_up_small(traits->spread, shared & open);
        open &= (rate > 0) & hex_select(gap > 0, soaks(other_phase, phase), soaks(phase, other_phase));
        cells->unsettled |= open;
        /* A clean cell takes from only one edge in a tick, so that two impurities cannot both enter it. */
        open &= (rate > cells->edges->thresholds[direction]) &
                (alike | (cells->edges->dithers[direction] == 2 * (EDGE_COLOURS - 1)));
        hex_lanes amount = inflow(cells, direction, gap, open);
        next_ratio += amount;
        next_kind |= shared & (amount > 0);
    }
    next_ratio += fades(cells, kind);
    hex_lanes next = (next_kind | (hex_lanes)((hex_pairs)next_ratio << 4)) & (next_ratio > 0);
    return hex_select(due(cells, HEX_STILL), next, own);
}

#endif
