/* Puts the offers of a deal's tiers in order. */
#include "fields/levelling/levelling.h"

/* Up to this many offers are sorted by insertion. More are first dealt into at most 2 to the power of these bins. */
enum { FEW_OFFERS = 24, MOST_BIN_BITS = 12 };

static bool precedes(const hex_offer *a, const hex_offer *b) {
    if (a->order != b->order) return a->order < b->order;
    return a->z != b->z ? a->z < b->z : a->x < b->x;
}

static const hex_offer *best_offer(const hex_market *market, const hex_tier *tier) {
    const hex_lot *lots = market->lots.items, *best = &lots[tier->first_lot - 1];
    for (uint32_t next = best->next; next; next = lots[next - 1].next)
        if (precedes(&lots[next - 1].best, &best->best)) best = &lots[next - 1];
    return &best->best;
}

hex_point hex_best_of_tier(const hex_market *market, const hex_tier *tier) {
    return hex_place_of(tier, best_offer(market, tier));
}

typedef struct ordering {
    hex_market *markets;
    hex_lot *lots;
    const hex_point *focus;
} ordering;

static void order_job(void *context, size_t item, int worker) {
    (void)worker;
    const ordering *job = context;
    hex_lot *lot = &job->lots[item];
    const hex_tier *tier = &job->markets->tiers.items[lot->tier];
    hex_offer *offers = job->markets[lot->market].offers.items + lot->first;
    const hex_point focus = job->focus ? *job->focus : (hex_point){0};
    const uint64_t weight = job->focus ? (uint64_t)1 << 32 : 0;
    uint64_t least = UINT64_MAX;
    size_t best = 0;
    /* They are gathered in the order that settles ties. */
    for (size_t i = 0; i < lot->count; i++) {
        const uint64_t order =
            hex_remoteness(hex_place_of(tier, &offers[i]), focus) * weight | (offers[i].order & 0xffffff00);
        offers[i].order = order;
        best = order < least ? i : best;
        least = HEX_MIN(least, order);
    }
    lot->best = offers[best];
}

void hex_order_lots(const hex_deal *deal, size_t first, size_t end, const hex_point *focus) {
    if (first == end) return;
    hex_share_out(deal, end - first, order_job, &(ordering){deal->markets, deal->markets->lots.items + first, focus});
}

static void insert_each(hex_offer *offers, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (offers[i].order > offers[i - 1].order) continue;
        const hex_offer moved = offers[i];
        size_t hole = i;
        for (; hole > 0 && precedes(&moved, &offers[hole - 1]); hole--) offers[hole] = offers[hole - 1];
        offers[hole] = moved;
    }
}

/* Copies more than a few offers so that each is within a few places of its own. `from` is spoilt. */
/* NOLINTNEXTLINE(misc-no-recursion): each call narrows the range of orders by five bits or more */
static void deal_into_bins(hex_offer *from, hex_offer *to, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) least = HEX_MIN(least, from[i].order), most = HEX_MAX(most, from[i].order);
    const int bits = HEX_MIN(65 - __builtin_clzll(count), MOST_BIN_BITS);
    const int shift = HEX_MAX(64 - __builtin_clzll((most - least) | 1) - bits, 0);
    const size_t bins = (size_t)((most - least) >> shift) + 1;
    uint32_t ends[1 << MOST_BIN_BITS], largest = 0;
    memset(ends, 0, bins * sizeof *ends);
    for (size_t i = 0; i < count; i++) ends[(from[i].order - least) >> shift]++;
    for (uint32_t bin = 0, start = 0; bin < bins; bin++) {
        const uint32_t size = ends[bin];
        largest = HEX_MAX(largest, size);
        ends[bin] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) to[ends[(from[i].order - least) >> shift]++] = from[i];
    for (size_t bin = 0, start = 0; largest > FEW_OFFERS && shift && bin < bins; start = ends[bin++]) {
        const size_t size = ends[bin] - start;
        if (size > FEW_OFFERS) deal_into_bins(memcpy(from, to + start, size * sizeof *to), to + start, size);
    }
}

static void sort_job(void *context, size_t item, int worker) {
    hex_market *markets = context;
    const hex_tier *tier = &markets->tiers.items[item];
    const size_t count = tier->end - tier->first;
    if (!count) return;
    hex_offer *sorted = markets->sorted.items + tier->first;
    if (tier->flat) {
        *sorted = *best_offer(markets, tier);
        return;
    }
    hex_offer *all = count > FEW_OFFERS ? HEX_RESERVE(markets[worker].spare, count) : sorted, *end = all;
    for (uint32_t next = tier->first_lot; next; next = markets->lots.items[next - 1].next) {
        const hex_lot *lot = &markets->lots.items[next - 1];
        memcpy(end, markets[lot->market].offers.items + lot->first, lot->count * sizeof *end);
        end += lot->count;
    }
    if (all != sorted) deal_into_bins(all, sorted, count);
    insert_each(sorted, count);
}

void hex_sort_tiers(const hex_deal *deal) {
    hex_market *market = deal->markets;
    size_t total = 0;
    for (hex_tier *tier = market->tiers.items; tier < market->tiers.items + market->tiers.count; tier++) {
        const size_t count = tier->flat ? tier->end > 0 : tier->end;
        tier->first = total;
        tier->end = total += count;
    }
    HEX_RESERVE(market->sorted, total);
    hex_share_out(deal, market->tiers.count, sort_job, market);
}
