/* Cycles of two: the highest heavy cells of a link trade with its lowest light ones, the gaps.
 *
 * A cell feeds a gap only if the liquid under it goes down to the gap's level, or no level lies between them. So deep
 * water rushes, while a river comes down its bed one step at a time. */
#include "fields/levelling/levelling.h"

/* The cells nearest to one of the lowest gaps come first, and then the gaps nearest to the first of those. False if
 * no heavy cell is a candidate. */
static bool put_in_order(const hex_level_job *work, const hex_slice *lowest, size_t gap_batches) {
    const hex_level_scratch *scratch = work->scratches;
    if (scratch->batches.count == gap_batches) return false;
    const hex_point outlet = hex_best_of_slice(scratch, lowest);
    hex_order_batches(work, gap_batches, scratch->batches.count, &outlet);
    const hex_slice *highest = &scratch->slices.items[scratch->slices.count - 1];
    while (!highest->first_batch) highest--;
    const hex_point source = hex_best_of_slice(scratch, highest);
    hex_order_batches(work, 0, gap_batches, &source);
    hex_sort_slices(work);
    return true;
}

/* Uses up candidates of both slices. `next_up` says that no slice of heavy cells lies between them. */
static void match_slices(hex_level_scratch *scratch, const hex_component_link *link, hex_slice *cells, hex_slice *gaps,
                         bool next_up) {
    const hex_components *components = scratch->components;
    hex_candidate *candidates = scratch->sorted.items;
    while (cells->first < cells->end && candidates[cells->first].used) cells->first++;
    if (cells->first == cells->end) return;
    hex_candidate_pair match = {
        .slices = {(uint32_t)(cells - scratch->slices.items), (uint32_t)(gaps - scratch->slices.items)},
        .chance = hex_trade_chance((int64_t)(cells->height - gaps->height) * HEX_ONE, hex_link_rate(components, link))};
    for (size_t i = cells->first; i < cells->end && gaps->first < gaps->end; i++) {
        hex_candidate *cell = &candidates[i];
        if (cell->used || (!next_up && hex_fluid_at(components, (hex_point){cell->x, gaps->height + 1, cell->z}) !=
                                           link->ends[HEAVY]->fluid))
            continue;
        cell->used = true;
        match.candidates[HEAVY] = (uint32_t)i;
        match.candidates[LIGHT] = (uint32_t)gaps->first++;
        *HEX_PUSH(scratch->matches) = match;
    }
}

/* Of several takers at its sides the cell's draw picks one: the first on the way round from some side. The cell lies
 * opposite, as the taker sees it. */
static hex_waypoint waypoint_of(const hex_level_scratch *scratch, const hex_candidate_pair *match, int end) {
    const hex_slice *slice = &scratch->slices.items[match->slices[end]];
    const hex_candidate *candidate = &scratch->sorted.items[match->candidates[end]];
    const hex_point at = hex_place_of(slice, candidate);
    if (slice->vertical) return (hex_waypoint){.at = at, .direction = end == LIGHT ? HEX_TO_UP : HEX_TO_DOWN};
    const uint32_t turn = (uint32_t)(hex_mix(scratch->key, hex_place_number(at)) >> 32) % HEX_SIDES;
    const uint32_t first = HEX_SIDES - 1 - turn,
                   round = (uint32_t)candidate->takers * (1 + (1 << HEX_SIDES) + (1 << 2 * HEX_SIDES));
    const uint32_t side = first + (uint32_t)__builtin_ctz(round >> (first + HEX_SIDES / 2));
    return (hex_waypoint){.at = at, .direction = (uint8_t)(HEX_TO_SIDE + side % HEX_SIDES)};
}

static void match_job(void *context, size_t item, int worker) {
    hex_level_scratch *scratches = context, *own = &scratches[worker];
    const hex_candidate_pair *match = &scratches->matches.items[item];
    const hex_point at = hex_place_of(&scratches->slices.items[match->slices[LIGHT]],
                                      &scratches->sorted.items[match->candidates[LIGHT]]);
    if (!hex_is_lucky(own, at, match->chance)) return;
    const hex_waypoint heavy = waypoint_of(scratches, match, HEAVY), gap = waypoint_of(scratches, match, LIGHT);
    hex_add_waypoints(own, heavy, hex_point_plus(gap.at, -hex_toward(gap.direction)));
    hex_add_waypoints(own, gap, hex_point_plus(heavy.at, -hex_toward(heavy.direction)));
    hex_propose(own);
}

bool hex_trade_two_cycles(const hex_level_job *work, const hex_component_link *link) {
    hex_level_scratch *scratch = work->scratches;
    hex_begin_level_job(work);
    const size_t gap_slices = hex_gather_slices(work, link, LIGHT, link->best[LIGHT], link->best[HEAVY] - 1);
    const size_t gap_batches = scratch->batches.count;
    if (!gap_batches) return gap_slices > 0;
    size_t lowest = 0;
    while (!scratch->slices.items[lowest].first_batch) lowest++;
    hex_gather_slices(work, link, HEAVY, scratch->slices.items[lowest].height + 1, link->best[HEAVY]);
    if (!put_in_order(work, &scratch->slices.items[lowest], gap_batches)) return true;

    hex_slice *slices = scratch->slices.items, *heavy = slices + gap_slices,
              *highest = slices + scratch->slices.count - 1;
    for (hex_slice *gaps = slices + lowest; gaps < heavy; gaps++)
        for (hex_slice *cells = highest; cells >= heavy && cells->height > gaps->height && gaps->first < gaps->end;
             cells--)
            match_slices(scratch, link, cells, gaps, cells == heavy || cells[-1].height <= gaps->height);
    hex_run_level_loop(work, scratch->matches.count, match_job, scratch);
    return true;
}
