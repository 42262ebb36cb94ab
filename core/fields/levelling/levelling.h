/* Levelling: bodies trade cells round rings, so that weight sinks. Private to core/fields.
 *
 * All rings are proposed from the world as the rules left it, and then ranked like calls, so the result depends on
 * neither the order of the links nor the chunks. */
#ifndef HEX_FIELDS_LEVELLING_LEVELLING_H
#define HEX_FIELDS_LEVELLING_LEVELLING_H

#include "fields/components/components.h"

/* Longer rings cost the most to find, so they turn only on every such tick, with that many times the chance. */
enum { RING_PERIOD = 4 };

/* A cell that a body could take. */
typedef struct hex_offer {
    uint64_t order; /* lowest first. Until its lot is put in order, the cell's draw */
    int16_t x, z;
    uint8_t takers; /* the directions in which they lie, as a set from HEX_TO_SIDE on */
    bool used;
} hex_offer;

typedef HEX_ARRAY(hex_offer) hex_offers;

/* The cells of one end of a link, at one height, that the other end can take. The rules or [focus] may keep them all
 * out of this tick. */
typedef struct hex_tier {
    int32_t height;
    bool flat;          /* they are touched only from above or below */
    uint32_t first_lot; /* 1 + its index, or 0 */
    size_t first, end;  /* among the sorted offers; until then, `end` counts its own */
} hex_tier;

/* The tiers in one layer of chunks: the layers of each kind, and the index of the lowest. */
typedef struct hex_storey {
    uint16_t layers[KINDS];
    uint32_t first_tier;
} hex_storey;

struct hex_errand {
    const hex_contact *contact;
    hex_storey storey;
};

/* One chunk's share of a tier. It is never empty. */
typedef struct hex_lot {
    size_t first; /* among the offers of the market that gathered it */
    hex_offer best;
    uint32_t tier, next; /* the second is 1 + the index of the tier's next, or 0 */
    uint16_t count, market;
} hex_lot;

/* A heavy cell and a gap, as indices of sorted offers and of their tiers. */
typedef struct hex_match {
    uint32_t offers[ENDS], tiers[ENDS];
    int32_t chance;
} hex_match;

/* In a trade each cell moves to the next stop, and the last to the first. */
typedef struct hex_stop {
    hex_point at;
    uint8_t direction; /* of a liquid that arrives */
} hex_stop;

/* What arrives at a stop, if its trade is made. */
typedef struct hex_arrival {
    uint64_t rank, cell;
    uint64_t next;  /* in the same chunk: see trades.c */
    uint32_t trade; /* the index of the trade's first */
    uint16_t index; /* in the chunk */
    atomic_bool lost;
} hex_arrival;

/* One thread's proposals, and its scratch memory. */
struct hex_market {
    _Alignas(64) hex_leveller *leveller;
    const hex_fields *fields;
    uint64_t key; /* of this tick's draws */
    hex_links large;

    /* What it has gathered, for its own deal or for another's. */
    hex_offers offers, spare;
    HEX_ARRAY(hex_lot) gathered;

    /* Its own deal. */
    HEX_ARRAY(hex_storey) storeys;
    HEX_ARRAY(hex_errand) errands;
    HEX_ARRAY(hex_tier) tiers;
    HEX_ARRAY(hex_lot) lots;
    HEX_ARRAY(hex_match) matches;
    hex_offers sorted;

    HEX_ARRAY(hex_stop) stops; /* of the next trade */
    HEX_ARRAY(hex_arrival) arrivals;
    HEX_ARRAY(uint64_t) ranks; /* by cell of a chunk */
};

/* The work on one link or one ring. It is that of the first market, but the others may help. */
typedef struct hex_deal {
    hex_market *markets;
    hex_pool *pool; /* null if they do not */
} hex_deal;

/* The cells of a chunk that were traded. */
typedef struct hex_patch {
    uint32_t near; /* the set of chunks around that are next to one; 0 if there is none */
    hex_mask cells;
} hex_patch;

typedef struct hex_ring_search hex_ring_search;

struct hex_leveller {
    hex_fields *fields;
    hex_market *markets; /* by worker */
    int market_count;
    bool probing; /* only whether anything can move is wanted */
    atomic_bool can_move;
    hex_links even;
    hex_ring_search *search;

    atomic_uint_least64_t *first_arrivals; /* by chunk */
    hex_roll destinations;                 /* the chunks that have any */
    HEX_ARRAY(hex_patch) patches;          /* one for each of those */
};

static inline uint16_t hex_fluid_at(const hex_bodies *bodies, hex_point at) {
    if (!hex_grid_holds(&bodies->world->grid, at)) return WALL;
    const hex_map *maps = bodies->plots[hex_grid_chunk_of(&bodies->world->grid, at)].maps;
    const int cell = hex_wrapped_index(at);
    if (!hex_map_has(&maps[LIQUID], cell)) return hex_map_has(&maps[GAS], cell) ? HEX_AIR : WALL;
    return maps[LIQUID].fluid == MIXED ? hex_piece_at(&maps[LIQUID], cell)->fluid : maps[LIQUID].fluid;
}

/* Four times the square of the distance between two cells of the world. */
static inline uint32_t hex_remoteness(hex_point from, hex_point to) {
    int32_t x = 2 * (to.x - from.x) + (to.z & 1) - (from.z & 1), y = to.y - from.y, z = to.z - from.z;
    return (uint32_t)(x * x) + (uint32_t)(4 * y * y) + (uint32_t)(3 * z * z);
}

/* How fast a link trades, as a fraction: that of its slower liquid. */
static inline int32_t hex_link_pace(const hex_bodies *bodies, const hex_link *link) {
    const hex_block_record *blocks = bodies->world->registry->blocks;
    uint16_t heavy = link->ends[HEAVY]->fluid, light = link->ends[LIGHT]->fluid;
    return HEX_MIN(blocks[heavy].properties.fluidity, light == HEX_AIR ? HEX_ONE : blocks[light].properties.fluidity);
}

static inline bool hex_is_uneven(const hex_link *link) { return link->best[HEAVY] > link->best[LIGHT]; }

/* A body with one neighbour is in no longer ring. */
static inline bool hex_may_be_in_ring(const hex_bodies *bodies, const hex_link *link) {
    for (int end = 0; end < ENDS; end++)
        if (link->ends[end]->link_count == 1 && !link->ends[end]->hosting) return false;
    return !hex_is_uneven(link) && hex_link_pace(bodies, link) > 0;
}

/* level.c */
hex_leveller *hex_leveller_create(hex_fields *fields);
void hex_leveller_destroy(hex_leveller *leveller);
bool hex_can_level(hex_leveller *leveller);
void hex_level(hex_leveller *leveller);

/* tiers.c */
void hex_open_deal(const hex_deal *deal);
/* The job's worker is an index into the deal's markets. */
void hex_share_out(const hex_deal *deal, size_t count, hex_job *job, void *context);
/* Adds the link's tiers from one height to another, rising, and returns how many. `given` is the end whose cells are
 * taken. They get their lots unless the leveller is probing. */
size_t hex_gather_tiers(const hex_deal *deal, const hex_link *link, int given, int32_t low, int32_t high);

/* order.c */
/* The cell of a tier with the lowest order. It must have a lot. */
hex_point hex_best_of_tier(const hex_market *market, const hex_tier *tier);
/* Gives the offers of some lots their order: nearest to `focus` first, ties by chance. `focus` may be null. */
void hex_order_lots(const hex_deal *deal, size_t first, size_t end, const hex_point *focus);
/* Lists the offers of every tier in that order. Of a flat one only the first stays; the edge that it makes does the
 * rest. */
void hex_sort_tiers(const hex_deal *deal);

static inline hex_point hex_place_of(const hex_tier *tier, const hex_offer *offer) {
    return (hex_point){offer->x, tier->height, offer->z};
}

/* pairs.c and rings.c. Each proposes trades, and returns whether any could ever be made. */
bool hex_trade_pairs(const hex_deal *deal, const hex_link *link);
bool hex_trade_rings(hex_leveller *leveller);
void hex_ring_search_destroy(hex_ring_search *search);

/* trades.c */
/* The chance of a trade, from its head in cells and its pace: both are fractions. */
int32_t hex_trade_chance(int64_t head, int32_t pace);
bool hex_is_lucky(const hex_market *market, hex_point at, int32_t chance);
/* Makes a trade of the stops that were added since the last. */
void hex_propose(hex_market *market);
void hex_make_trades(hex_leveller *leveller);

/* push.c. Adds the stops by which the cell at `from` is to reach `to`: its own, and perhaps that of a stand-in. */
void hex_add_stops(hex_market *market, hex_stop from, hex_stop to);

#endif
