/* One tick of levelling: rings of two on the links that are uneven, longer rings among the rest. */
#include "fields/levelling.h"

hex_leveller *hex_leveller_create(hex_fields *fields) {
    hex_leveller *leveller = hex_new(1, sizeof *leveller);
    leveller->fields = fields;
    leveller->market_count = hex_pool_size(fields->pool);
    leveller->markets = hex_new((size_t)leveller->market_count, sizeof *leveller->markets);
    leveller->patch_of = hex_new((size_t)fields->world->grid.count, sizeof *leveller->patch_of);
    return leveller;
}

void hex_leveller_destroy(hex_leveller *leveller) {
    if (!leveller) return;
    for (hex_market *market = leveller->markets; market < leveller->markets + leveller->market_count; market++) {
        free(market->offers.items);
        free(market->spare.items);
        free(market->tiers.items);
        free(market->stops.items);
        free(market->trades.items);
    }
    hex_ring_search_destroy(leveller->search);
    free(leveller->markets);
    free(leveller->uneven.items);
    free(leveller->even.items);
    free(leveller->claims.items);
    free(leveller->patches.items);
    free(leveller->patch_of);
    free(leveller);
}

static void open_markets(hex_leveller *leveller, bool probing) {
    const hex_world *world = leveller->fields->world;
    for (hex_market *market = leveller->markets; market < leveller->markets + leveller->market_count; market++) {
        market->fields = leveller->fields;
        market->key = hex_stream_bits(hex_stream_of(world->seed, world->tick, HEX_LEVEL_SALT));
        market->probing = probing;
        market->stops.count = market->trades.count = market->proposed = 0;
    }
}

/* An uneven link stays stirred. An even one is let go when it is searched for rings, which may stir it again. */
static void sort_links(hex_leveller *leveller, bool searching) {
    hex_bodies *bodies = leveller->fields->bodies;
    leveller->uneven.count = leveller->even.count = 0;
    for (hex_node *node = bodies->stirred, *next = NULL; node; node = next) {
        hex_link *link = OWNER(node, hex_link, in_stirred);
        next = node->next;
        bool moves = hex_link_pace(bodies, link) > 0, uneven = moves && hex_is_uneven(link);
        if (uneven) *HEX_PUSH(leveller->uneven) = link;
        if (moves && !uneven && searching) *HEX_PUSH(leveller->even) = link;
        hex_stir_link(bodies, link, uneven || !searching);
    }
}

static void pair_job(void *context, size_t item, int worker) {
    hex_leveller *leveller = context;
    hex_trade_pairs(&leveller->markets[worker], leveller->uneven.items[item]);
}

bool hex_can_level(hex_leveller *leveller) {
    open_markets(leveller, true);
    FOR_NODES (node, leveller->fields->bodies->stirred) {
        const hex_link *link = OWNER(node, hex_link, in_stirred);
        if (hex_link_pace(leveller->fields->bodies, link) > 0 && hex_trade_pairs(leveller->markets, link)) return true;
    }
    sort_links(leveller, true);
    return hex_trade_rings(leveller);
}

void hex_level(hex_leveller *leveller) {
    if (!leveller->fields->bodies->stirred) return;
    open_markets(leveller, false);
    sort_links(leveller, leveller->fields->world->tick % RING_PERIOD == 0);
    hex_pool_run(leveller->fields->pool, leveller->uneven.count, pair_job, leveller);
    hex_trade_rings(leveller);
    hex_make_trades(leveller);
}
