/* Rings of two: the highest heavy cells of a link trade with its lowest light ones, the gaps.
 *
 * A cell feeds a gap only if the liquid under it goes down to the gap's level, or no level lies between them. So deep
 * water rushes, while a river comes down its bed one step at a time. */
#include "fields/levelling/levelling.h"

/* The cells nearest to one of the lowest gaps come first, and then the gaps nearest to the first of those. False if
 * no heavy cell is on offer. */
static bool put_in_order(const hex_deal *deal, const hex_tier *lowest, size_t gap_lots) {
    const hex_market *market = deal->markets;
    if (market->lots.count == gap_lots) return false;
    const hex_point outlet = hex_best_of_tier(market, lowest);
    hex_order_lots(deal, gap_lots, market->lots.count, &outlet);
    const hex_tier *highest = &market->tiers.items[market->tiers.count - 1];
    while (!highest->first_lot) highest--;
    const hex_point source = hex_best_of_tier(market, highest);
    hex_order_lots(deal, 0, gap_lots, &source);
    hex_sort_tiers(deal);
    return true;
}

/* Uses up offers of both tiers. `next_up` says that no tier of heavy cells lies between them. */
static void match_tiers(hex_market *market, const hex_link *link, hex_tier *cells, hex_tier *gaps, bool next_up) {
    const hex_bodies *bodies = market->fields->bodies;
    hex_offer *offers = market->sorted.items;
    while (cells->first < cells->end && offers[cells->first].used) cells->first++;
    if (cells->first == cells->end) return;
    hex_match match = {
        .tiers = {(uint32_t)(cells - market->tiers.items), (uint32_t)(gaps - market->tiers.items)},
        .chance = hex_trade_chance((int64_t)(cells->height - gaps->height) * HEX_ONE, hex_link_pace(bodies, link))};
    for (size_t i = cells->first; i < cells->end && gaps->first < gaps->end; i++) {
        hex_offer *cell = &offers[i];
        if (cell->used || (!next_up && hex_fluid_at(bodies, (hex_point){cell->x, gaps->height + 1, cell->z}) !=
                                           link->ends[HEAVY]->fluid))
            continue;
        cell->used = true;
        match.offers[HEAVY] = (uint32_t)i;
        match.offers[LIGHT] = (uint32_t)gaps->first++;
        *HEX_PUSH(market->matches) = match;
    }
}

/* Of several takers at its sides the cell's draw picks one: the first on the way round from some side. The cell lies
 * opposite, as the taker sees it. */
static hex_stop stop_of(const hex_market *market, const hex_match *match, int end) {
    const hex_tier *tier = &market->tiers.items[match->tiers[end]];
    const hex_offer *offer = &market->sorted.items[match->offers[end]];
    const hex_point at = hex_place_of(tier, offer);
    if (tier->flat) return (hex_stop){at, end == LIGHT ? HEX_TO_UP : HEX_TO_DOWN};
    const uint32_t turn = (uint32_t)(hex_mix(market->key, hex_place_number(at)) >> 32) % HEX_SIDES;
    const uint32_t first = HEX_SIDES - 1 - turn,
                   round = (uint32_t)offer->takers * (1 + (1 << HEX_SIDES) + (1 << 2 * HEX_SIDES));
    const uint32_t side = first + (uint32_t)__builtin_ctz(round >> (first + HEX_SIDES / 2));
    return (hex_stop){at, (uint8_t)(HEX_TO_SIDE + side % HEX_SIDES)};
}

static void match_job(void *context, size_t item, int worker) {
    hex_market *markets = context, *own = &markets[worker];
    const hex_match *match = &markets->matches.items[item];
    const hex_point at =
        hex_place_of(&markets->tiers.items[match->tiers[LIGHT]], &markets->sorted.items[match->offers[LIGHT]]);
    if (!hex_is_lucky(own, at, match->chance)) return;
    const hex_stop heavy = stop_of(markets, match, HEAVY), gap = stop_of(markets, match, LIGHT);
    hex_add_stops(own, heavy, gap);
    hex_add_stops(own, gap, heavy);
    hex_propose(own);
}

bool hex_trade_pairs(const hex_deal *deal, const hex_link *link) {
    hex_market *market = deal->markets;
    hex_open_deal(deal);
    const size_t gap_tiers = hex_gather_tiers(deal, link, LIGHT, link->best[LIGHT], link->best[HEAVY] - 1);
    const size_t gap_lots = market->lots.count;
    if (!gap_lots) return gap_tiers > 0;
    size_t lowest = 0;
    while (!market->tiers.items[lowest].first_lot) lowest++;
    hex_gather_tiers(deal, link, HEAVY, market->tiers.items[lowest].height + 1, link->best[HEAVY]);
    if (!put_in_order(deal, &market->tiers.items[lowest], gap_lots)) return true;

    hex_tier *tiers = market->tiers.items, *heavy = tiers + gap_tiers, *highest = tiers + market->tiers.count - 1;
    for (hex_tier *gaps = tiers + lowest; gaps < heavy; gaps++)
        for (hex_tier *cells = highest; cells >= heavy && cells->height > gaps->height && gaps->first < gaps->end;
             cells--)
            match_tiers(market, link, cells, gaps, cells == heavy || cells[-1].height <= gaps->height);
    hex_share_out(deal, market->matches.count, match_job, market);
    return true;
}
