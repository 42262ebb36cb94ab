/* Rings of two: the highest heavy cells of a link trade with its lowest light ones, the gaps.
 *
 * A cell feeds a gap only if the liquid under it goes down to the gap's level, or no level lies between them. So deep
 * water rushes, while a river comes down its bed one step at a time. */
#include "fields/levelling.h"

typedef struct pairing {
    hex_market *market;
    const hex_link *link;
    size_t gap_tiers; /* the market's tiers are these, rising, and then the heavy cells', falling */
} pairing;

/* The gaps below the highest heavy cell. */
static void gather_gaps(hex_market *market, const hex_link *link) {
    const int32_t top = hex_best_height(link, HEAVY);
    int32_t last = -1;
    for (size_t i = 0; i < link->contacts.count && !(market->probing && market->tiers.count); i++) {
        int32_t height = (link->contacts.items[i].key + 1) / 2;
        if (height >= top) return;
        if (height == last) continue;
        last = height;
        hex_tier tier = hex_gather_tier(market, link, LIGHT, height);
        if (tier.end > tier.first || (market->probing && tier.exists)) *HEX_PUSH(market->tiers) = tier;
    }
}

static void gather_heavy_cells(hex_market *market, const hex_link *link, int32_t above) {
    int32_t last = -1;
    for (size_t i = link->contacts.count; i-- > 0;) {
        int32_t height = link->contacts.items[i].key / 2;
        if (height <= above) return;
        if (height == last) continue;
        last = height;
        hex_tier tier = hex_gather_tier(market, link, HEAVY, height);
        *HEX_PUSH(market->tiers) = tier;
    }
}

/* The cells nearest to one of the lowest gaps come first, and then the gaps nearest to the first of those. */
static void sort_tiers(const pairing *job) {
    hex_market *market = job->market;
    hex_tier *tiers = market->tiers.items;
    hex_point outlet = hex_pick_from_tier(market, &tiers[0]), source = outlet;
    for (size_t i = market->tiers.count; i-- > job->gap_tiers;) {
        hex_sort_tier(market, &tiers[i], &outlet);
        if (tiers[i].end > tiers[i].first) source = hex_stop_of(market, &tiers[i], tiers[i].first).at;
    }
    for (size_t i = 0; i < job->gap_tiers; i++) hex_sort_tier(market, &tiers[i], &source);
}

static void propose_pair(hex_market *market, hex_stop heavy, hex_stop gap) {
    hex_add_stops(market, heavy, gap);
    hex_add_stops(market, gap, heavy);
    hex_propose(market);
}

/* Uses up offers of both tiers. `next_up` says that no tier of heavy cells lies between them. */
static void pair_tiers(const pairing *job, hex_tier *cells, hex_tier *gaps, bool next_up) {
    hex_market *market = job->market;
    const hex_bodies *bodies = market->fields->bodies;
    while (cells->first < cells->end && market->offers.items[cells->first].used) cells->first++;
    if (cells->first == cells->end) return;
    const int32_t chance =
        hex_trade_chance((int64_t)(cells->height - gaps->height) * HEX_ONE, hex_link_pace(bodies, job->link));
    for (size_t i = cells->first; i < cells->end && gaps->first < gaps->end; i++) {
        hex_offer *cell = &market->offers.items[i];
        if (cell->used || (!next_up && hex_fluid_at(bodies, (hex_point){cell->x, gaps->height + 1, cell->z}) !=
                                           job->link->ends[HEAVY]->fluid))
            continue;
        cell->used = true;
        hex_stop gap = hex_stop_of(market, gaps, gaps->first++);
        if (hex_is_lucky(market, gap.at, chance)) propose_pair(market, hex_stop_of(market, cells, i), gap);
    }
}

bool hex_trade_pairs(hex_market *market, const hex_link *link) {
    market->offers.count = market->tiers.count = 0;
    gather_gaps(market, link);
    const pairing job = {market, link, market->tiers.count};
    if (market->probing || !job.gap_tiers) return job.gap_tiers > 0;
    gather_heavy_cells(market, link, market->tiers.items[0].height);
    sort_tiers(&job);

    hex_tier *gaps = market->tiers.items, *highest = gaps + job.gap_tiers, *end = gaps + market->tiers.count;
    for (; gaps < highest; gaps++)
        for (hex_tier *cells = highest; cells < end && cells->height > gaps->height && gaps->first < gaps->end; cells++)
            pair_tiers(&job, cells, gaps, cells + 1 == end || cells[1].height <= gaps->height);
    return true;
}
