/* Finds the heights at which one end of a link can take cells from the other, and has those cells gathered.
 *
 * Only the edges of a level trade while it has any, so that fronts advance and fall back as a flood's do, and the
 * work follows the shores, not the surface. */
#include "fields/levelling/levelling.h"

static int helpers_of(const hex_deal *deal) { return deal->pool ? deal->markets->leveller->market_count : 1; }

void hex_open_deal(const hex_deal *deal) {
    hex_market *market = deal->markets;
    market->tiers.count = market->lots.count = market->matches.count = 0;
    for (int i = 0; i < helpers_of(deal); i++) deal->markets[i].offers.count = 0;
}

void hex_share_out(const hex_deal *deal, size_t count, hex_job *job, void *context) {
    if (deal->pool)
        hex_pool_run(deal->pool, count, job, context);
    else
        for (size_t item = 0; item < count; item++) job(context, item, 0);
}

typedef struct survey {
    const hex_deal *deal;
    const hex_link *link;
    int given, set;
    int32_t low, high;
} survey;

/* Null if the contact is out of range. */
static hex_storey *storey_of(const survey *job, const hex_contact *contact) {
    const hex_market *market = job->deal->markets;
    const int32_t storey = market->fields->bodies->plots[contact->chunk].origin.y / CHUNK_Y - job->low / CHUNK_Y;
    return (size_t)storey < market->storeys.count ? &market->storeys.items[storey] : NULL;
}

static void list_tiers(const survey *job) {
    hex_market *market = job->deal->markets;
    const size_t count = (size_t)(job->high / CHUNK_Y - job->low / CHUNK_Y) + 1;
    market->storeys.count = 0;
    hex_storey *storeys = memset(HEX_RESERVE(market->storeys, count), 0, count * sizeof *storeys);
    market->storeys.count = count;
    FOR_SAMPLES (node, job->link) {
        hex_storey *storey = storey_of(job, hex_contact_at(node));
        for (int kind = 0; storey && kind < KINDS; kind++)
            storey->layers[kind] |= hex_contact_at(node)->layers.of[job->set][kind];
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t *layers = storeys[i].layers;
        const uint32_t range = UINT16_MAX << (i ? 0 : job->low % CHUNK_Y) &
                               UINT16_MAX >> (i + 1 < count ? 0 : CHUNK_Y - 1 - job->high % CHUNK_Y);
        layers[FLAT] &= (uint16_t)(range & ~layers[SIDE]);
        layers[SIDE] &= (uint16_t)range;
        storeys[i].first_tier = (uint32_t)market->tiers.count;
        FOR_BITS (y, layers[SIDE] | layers[FLAT])
            *HEX_PUSH(market->tiers) = (hex_tier){.height = (job->low / CHUNK_Y + (int32_t)i) * CHUNK_Y + (int32_t)y,
                                                  .flat = layers[FLAT] >> y & 1};
    }
}

static void list_errands(const survey *job) {
    hex_market *market = job->deal->markets;
    const hex_shelves *shelves = &job->link->contacts;
    market->errands.count = 0;
    for (const hex_shelf *shelf = shelves->items; shelf < shelves->items + shelves->count; shelf++)
        FOR_NODES (node, shelf->first) {
            const hex_storey *storey = storey_of(job, hex_contact_at(node));
            const uint16_t *layers = hex_contact_at(node)->layers.of[job->set];
            if (storey && (layers[SIDE] & storey->layers[SIDE] || layers[FLAT] & storey->layers[FLAT]))
                *HEX_PUSH(market->errands) = (hex_errand){hex_contact_at(node), *storey};
            else if (shelf->key != ROUGH)
                break;
        }
}

static void errand_job(void *context, size_t item, int worker) {
    const survey *job = context;
    hex_market *markets = job->deal->markets;
    markets->fields->passes->gather(&markets[worker], &markets->errands.items[item], job->given);
}

static void collect_lots(const hex_deal *deal) {
    hex_market *market = deal->markets;
    for (int helper = 0; helper < helpers_of(deal); helper++)
        for (hex_market *from = &deal->markets[helper]; from->gathered.count;) {
            hex_lot *lot = HEX_PUSH(market->lots);
            *lot = from->gathered.items[--from->gathered.count];
            hex_tier *tier = &market->tiers.items[lot->tier];
            lot->market = (uint16_t)helper;
            lot->next = tier->first_lot;
            tier->first_lot = (uint32_t)market->lots.count;
            tier->end += lot->count;
        }
}

size_t hex_gather_tiers(const hex_deal *deal, const hex_link *link, int given, int32_t low, int32_t high) {
    const hex_market *market = deal->markets;
    survey job = {deal, link, given, given == LIGHT ? GAPS : HEAVY, low, high};
    const size_t before = market->tiers.count;
    list_tiers(&job);
    if (market->tiers.count > before && !market->leveller->probing) {
        list_errands(&job);
        hex_share_out(deal, market->errands.count, errand_job, &job);
        collect_lots(deal);
    }
    return market->tiers.count - before;
}
