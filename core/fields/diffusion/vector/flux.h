/* The heat and the impurity that the cells of a vector have next, from those of their neighbours.
 *
 * Across an edge whose cells differ by `gap`, (gap + 2 * dither + half) / 16 units go from the higher to the lower,
 * which is gap / 16 on average. A cell's eight edges have the dithers 0 to 7, so it never gives more than half its
 * lead, rounded up. The cells at both ends work out the same amount, so nothing is lost. */
#ifndef HEX_FIELDS_DIFFUSION_VECTOR_FLUX_H
#define HEX_FIELDS_DIFFUSION_VECTOR_FLUX_H

#include "fields/diffusion/vector/envelope.h"
#include "fields/diffusion/vector/sky.h"

/* What comes in across the open edges in a direction. `able` are those that a unit can hop across. */
HEX_INLINE hex_lanes inflow(const cell_vector *cells, int direction, hex_lanes gap, hex_lanes able, hex_lanes open) {
    const hex_lanes size = size_of(gap);
    const hex_lanes amount =
        (shift_down(size + cells->edges->dithers[direction], 4) & (size > 1)) | (hops(cells, direction, able) & 1);
    return with_sign_of(amount, gap) & open & due(cells, direction);
}

/* Heat past the point at which a cell would turn becomes latent, until that is full. Short of it, it comes back. */
HEX_INLINE hex_lanes exchange_latent_heat(cell_vector *cells, hex_lanes heat) {
    const hex_diffusion_traits *traits = cells->job->traits;
    if (!cells->job->any_latent) return heat;
    const hex_lanes top = HEX_MAX_HEAT - trait(cells, traits->hot_margin, HEX_STILL),
                    bottom = trait(cells, traits->cold_margin, HEX_STILL), old = cells->latent;
    /* Vectors that are all at the ambient are skipped, so the phase change's rule sees to such a cell. */
    const hex_lanes moves = (old != 0) | (((heat > top) | (heat < bottom)) & (heat != HEX_AMBIENT_HEAT));
    if (!to_bits(moves)) return heat;
    const hex_lanes least = hex_lanes_of(-HEX_MAX_HEAT), none = hex_lanes_of(0);
    const hex_lanes sum = heat + smaller(larger(old, least), -least);
    const hex_lanes taken = smaller(larger(sum - top, none), trait(cells, traits->hot_latent, HEX_STILL)),
                    given = smaller(larger(bottom - sum, none), trait(cells, traits->cold_latent, HEX_STILL));
    const hex_lanes next = smaller(larger(sum - taken + given, none), -least);
    cells->latent = (sum - next) & moves;
    cells->unsettled |= moves & ((next != heat) | (cells->latent != old));
    return hex_select(moves, next, heat);
}

HEX_INLINE hex_lanes level_of(hex_lanes heat) { return size_of(heat - HEX_AMBIENT_HEAT); }

HEX_INLINE hex_lanes next_heat(cell_vector *cells) {
    const hex_diffusion_traits *traits = cells->job->traits;
    const hex_lanes heat = cells->values.toward[HEX_STILL],
                    conductivity = trait(cells, traits->conductivity, HEX_STILL);
    const hex_lanes held = traits->any_held ? trait(cells, traits->held, HEX_STILL) : hex_lanes_of(0);
    hex_lanes next = heat, rates[HEX_TO_DOWN + 1];
    UNROLLED
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        const hex_lanes other = cells->values.toward[direction], gap = other - heat;
        const hex_lanes able = can_hop(cells, direction, gap, level_of(other) > level_of(heat));
        rates[direction] = smaller(conductivity, trait(cells, traits->conductivity, direction));
        cells->unsettled |= ((size_of(gap) > 1) | able) & (rates[direction] > 0);
        next += inflow(cells, direction, gap, able, rates[direction] > cells->edges->thresholds[direction]);
    }
    hex_lanes cooling = trait(cells, traits->cooling, HEX_STILL);
    const hex_lanes excess = next - HEX_AMBIENT_HEAT,
                    is_off = (excess != 0) | (heat != HEX_AMBIENT_HEAT) | (cells->latent != 0);
    cooling &= ~sheltered(cells, (cooling > 0) & is_off & trait(cells, traits->needs_sky, HEX_STILL));
    if (to_bits((cooling > 0) & is_off)) {
        const hex_lanes cools = (cooling > random_lanes(draws_of(cells), COOLING_DRAW, FULL_RATE)) & (excess != 0);
        next -= with_sign_of((shift_down(size_of(excess), 4) + 1) & cools, excess);
        cells->unsettled |= (cooling > 0) & (heat != HEX_AMBIENT_HEAT);
    }
    const hex_lanes latent = cells->latent;
    next = hex_select(held > 0, held - 1, exchange_latent_heat(cells, next));
    cells->latent &= held == 0;
    cells->unsettled = hex_select(held > 0, (heat != held - 1) | (latent != 0), cells->unsettled);

    const hex_lanes level = level_of(next), enveloped = (level > 0) & (cooling == 0);
    if (to_bits(enveloped)) {
        UNROLLED
        for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++)
            spread_envelope(cells, direction, level_of(cells->values.toward[direction]) - level, rates[direction] > 0);
        cells->envelope &= enveloped;
    }
    return next;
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

/* From the neighbours that hold the cells' next impurity, and could pass it to them. */
HEX_INLINE void envelop_ratios(cell_vector *cells, hex_lanes kind, hex_lanes ratio) {
    const hex_diffusion_traits *traits = cells->job->traits;
    const hex_lanes lasting = look_up_small(traits->lasting, kind) & (ratio > 0);
    if (!to_bits(lasting)) return;
    const hex_lanes phase = trait(cells, traits->phase, HEX_STILL);
    UNROLLED
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        const hex_lanes other = cells->values.toward[direction];
        spread_envelope(cells, direction, shift_down(other, 4) - ratio,
                        ((other & 15) == kind) & soaks(trait(cells, traits->phase, direction), phase));
    }
    cells->envelope &= lasting;
}

HEX_INLINE hex_lanes impurity_of(hex_lanes kind, hex_lanes ratio) {
    return (kind | (hex_lanes)((hex_pairs)ratio << 4)) & (ratio > 0);
}

HEX_INLINE hex_lanes next_impurity(cell_vector *cells) {
    const hex_diffusion_traits *traits = cells->job->traits;
    const hex_lanes own = cells->values.toward[HEX_STILL], kind = own & 15, ratio = shift_down(own, 4);
    const hex_lanes phase = trait(cells, traits->phase, HEX_STILL);
    hex_lanes next_kind = kind, next_ratio = ratio;
    if (!traits->any_spread) {
        next_ratio += fades(cells, kind);
        return impurity_of(kind, next_ratio);
    }
    UNROLLED
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_lanes other = cells->values.toward[direction], gap = shift_down(other, 4) - ratio;
        hex_lanes alike = (other & 15) == kind, one_clean = (own == 0) | (other == 0), shared = (other & 15) | kind;
        hex_lanes able = can_hop(cells, direction, gap, gap > 0);
        if (cells->job->any_envelope) able &= look_up_small(traits->lasting, shared);
        hex_lanes open = ((size_of(gap) > 1) | able) & (alike | one_clean);
        if (is_worth_skipping(cells, open)) continue;
        hex_lanes other_phase = trait(cells, traits->phase, direction);
        hex_lanes rate = look_up_small(traits->spread, shared & open);
        open &= (rate > 0) & hex_select(gap > 0, soaks(other_phase, phase), soaks(phase, other_phase));
        cells->unsettled |= open;
        /* A clean cell takes from only one edge in a tick, so that two impurities cannot both enter it. */
        open &= (rate > cells->edges->thresholds[direction]) & (alike | has_last_dither(cells, direction));
        hex_lanes amount = inflow(cells, direction, gap, able, open);
        next_ratio += amount;
        next_kind |= shared & (amount > 0);
    }
    next_ratio += fades(cells, kind);
    envelop_ratios(cells, next_kind, next_ratio);
    return impurity_of(next_kind, next_ratio);
}

#endif
