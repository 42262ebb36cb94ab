/* One tick of levelling: rings of two on the links that are uneven, longer rings among the rest. */
#include "fields/levelling/levelling.h"

/* A link with more contacts is worked on by all threads together. */
enum { MOST_CONTACTS_FOR_ONE = 48 };

hex_leveller *hex_leveller_create(hex_fields *fields) {
    const int32_t chunks = fields->world->grid.count;
    hex_leveller *leveller = hex_new(1, sizeof *leveller);
    leveller->fields = fields;
    leveller->market_count = hex_pool_size(fields->pool);
    leveller->markets = hex_new_aligned((size_t)leveller->market_count * sizeof *leveller->markets);
    for (int i = 0; i < leveller->market_count; i++)
        leveller->markets[i] = (hex_market){.leveller = leveller, .fields = fields};
    leveller->first_arrivals = hex_new((size_t)chunks, sizeof *leveller->first_arrivals);
    hex_roll_init(&leveller->destinations, chunks);
    return leveller;
}

static void finish_market(hex_market *market) {
    free(market->large.items);
    free(market->offers.items);
    free(market->spare.items);
    free(market->gathered.items);
    free(market->storeys.items);
    free(market->errands.items);
    free(market->tiers.items);
    free(market->lots.items);
    free(market->matches.items);
    free(market->sorted.items);
    free(market->stops.items);
    free(market->arrivals.items);
    free(market->ranks.items);
}

void hex_leveller_destroy(hex_leveller *leveller) {
    if (!leveller) return;
    for (int i = 0; i < leveller->market_count; i++) finish_market(&leveller->markets[i]);
    hex_ring_search_destroy(leveller->search);
    free(leveller->markets);
    free(leveller->even.items);
    free(leveller->first_arrivals);
    free(leveller->destinations.chunks);
    free(leveller->patches.items);
    free(leveller);
}

static void link_job(void *context, size_t item, int worker) {
    hex_leveller *leveller = context;
    const hex_bodies *bodies = leveller->fields->bodies;
    hex_link *link = bodies->stirred.items[item];
    hex_market *market = &leveller->markets[worker];
    if (item + 8 < bodies->stirred.count) hex_prefetch_pooled(bodies->stirred.items[item + 8]);
    if (!link->measured) hex_measure_link(bodies, link);
    if (!hex_is_uneven(link) || hex_link_pace(bodies, link) <= 0) return;
    if (!leveller->probing && link->contact_count > MOST_CONTACTS_FOR_ONE)
        *HEX_PUSH(market->large) = link;
    else if (hex_trade_pairs(&(hex_deal){market, NULL}, link) && leveller->probing)
        atomic_store_explicit(&leveller->can_move, true, memory_order_relaxed);
}

static void trade_all_pairs(hex_leveller *leveller, bool probing) {
    const hex_fields *fields = leveller->fields;
    const uint64_t key = hex_stream_bits(hex_stream_of(fields->world->seed, fields->world->tick, HEX_LEVEL_SALT));
    leveller->probing = probing;
    for (int i = 0; i < leveller->market_count; i++) leveller->markets[i].key = key;
    hex_pool_run(fields->pool, fields->bodies->stirred.count, link_job, leveller);
    for (hex_market *market = leveller->markets; market < leveller->markets + leveller->market_count; market++)
        while (market->large.count)
            hex_trade_pairs(&(hex_deal){leveller->markets, fields->pool}, market->large.items[--market->large.count]);
}

/* An uneven link stays stirred. An even one is let go, though the search may stir it again. */
static bool search_for_rings(hex_leveller *leveller) {
    hex_bodies *bodies = leveller->fields->bodies;
    leveller->even.count = 0;
    for (size_t i = bodies->stirred.count; i-- > 0;) {
        hex_link *link = bodies->stirred.items[i];
        if (i >= 16) hex_prefetch_pooled(bodies->stirred.items[i - 16]);
        for (int end = 0; i >= 8 && end < ENDS; end++) hex_prefetch_pooled(bodies->stirred.items[i - 8]->ends[end]);
        if (hex_is_uneven(link) && hex_link_pace(bodies, link) > 0) continue;
        if (hex_may_be_in_ring(bodies, link)) *HEX_PUSH(leveller->even) = link;
        hex_stir_link(bodies, link, false);
    }
    return hex_trade_rings(leveller);
}

bool hex_can_level(hex_leveller *leveller) {
    if (!leveller->fields->bodies->stirred.count) return false;
    atomic_store(&leveller->can_move, false);
    trade_all_pairs(leveller, true);
    return atomic_load(&leveller->can_move) || search_for_rings(leveller);
}

void hex_level(hex_leveller *leveller) {
    if (!leveller->fields->bodies->stirred.count) return;
    trade_all_pairs(leveller, false);
    if (leveller->fields->world->tick % RING_PERIOD == 0) search_for_rings(leveller);
    hex_make_trades(leveller);
}
