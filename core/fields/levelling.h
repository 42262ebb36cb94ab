/* Levelling: bodies trade cells round rings, so that weight sinks. Private to core/fields.
 *
 * All rings are proposed from the world as the rules left it, and then ranked like calls, so the result depends on
 * neither the order of the links nor the chunks. */
#ifndef HEX_FIELDS_LEVELLING_H
#define HEX_FIELDS_LEVELLING_H

#include "fields/bodies.h"

/* Longer rings cost the most to find, so they turn only on every such tick, with that many times the chance. */
enum { RING_PERIOD = 4 };

/* A cell that a body could take. */
typedef struct hex_offer {
    uint64_t order; /* lowest first */
    int16_t x, z;
    uint8_t direction; /* in which it lies from the taker */
    bool used;
} hex_offer;

/* The cells of one end of a link, at one height, that the other end can take now. */
typedef struct hex_tier {
    int32_t height;
    bool exists;       /* it has cells, though the rules or [focus] may keep them all out of this tick */
    bool flat;         /* they are touched only from above or below */
    size_t first, end; /* among the offers */
} hex_tier;

/* In a trade each cell moves to the next stop, and the last to the first. */
typedef struct hex_stop {
    hex_point at;
    uint8_t direction; /* of a liquid that arrives */
} hex_stop;

typedef struct hex_trade {
    uint64_t rank;
    uint32_t first, count; /* among the stops */
} hex_trade;

/* One thread's proposals, and its scratch memory. */
typedef struct hex_market {
    const hex_fields *fields;
    uint64_t key; /* of this tick's draws */
    bool probing; /* only whether anything can move is wanted */
    HEX_ARRAY(hex_offer) offers, spare;
    HEX_ARRAY(hex_tier) tiers;
    HEX_ARRAY(hex_stop) stops;
    HEX_ARRAY(hex_trade) trades;
    uint32_t proposed; /* the stops that belong to a trade; those after them are of the next */
} hex_market;

/* The best trade that wants a cell. */
typedef struct hex_claim {
    uint64_t place;
    const hex_trade *trade;
} hex_claim;

/* The cells of a chunk that were traded. */
typedef struct hex_patch {
    int32_t chunk;
    hex_mask cells;
} hex_patch;

typedef struct hex_ring_search hex_ring_search;

struct hex_leveller {
    hex_fields *fields;
    hex_market *markets; /* by worker */
    int market_count;
    HEX_ARRAY(hex_link *) uneven, even;
    hex_ring_search *search;

    HEX_ARRAY(hex_claim) claims;
    HEX_ARRAY(hex_patch) patches;
    uint32_t *patch_of; /* by chunk: 1 + an index into `patches`, or 0 */
};

static inline uint16_t hex_fluid_at(const hex_bodies *bodies, hex_point at) {
    const hex_world *world = bodies->world;
    if (!hex_grid_holds(&world->grid, at)) return WALL;
    return bodies
        ->fluids[hex_chunk_block(hex_world_chunk(world, hex_grid_chunk_of(&world->grid, at)), hex_wrapped_index(at))];
}

/* Whether a cell of the world is kept out of this tick's trades: the rules changed it, or it takes no step. */
static inline bool hex_is_busy(const hex_fields *fields, hex_point at) {
    const hex_world *world = fields->world;
    const hex_mask *written = fields->written[hex_grid_chunk_of(&world->grid, at)];
    return (written && hex_mask_has(written, hex_wrapped_index(at))) ||
           !hex_focus_is_due(&world->focus, at, world->tick);
}

/* Four times the square of the distance between two cells of the world. */
static inline uint32_t hex_remoteness(hex_point from, hex_point to) {
    int32_t x = 2 * (to.x - from.x) + (to.z & 1) - (from.z & 1), y = to.y - from.y, z = to.z - from.z;
    return (uint32_t)(x * x) + (uint32_t)(4 * y * y) + (uint32_t)(3 * z * z);
}

/* The height of the lowest light cell that the heavy end touches, and of the highest heavy cell that the light does. */
static inline int32_t hex_best_height(const hex_link *link, int given) {
    const hex_shelves *contacts = &link->contacts;
    return given == LIGHT ? (contacts->items[0].key + 1) / 2 : contacts->items[contacts->count - 1].key / 2;
}

/* How fast a link trades, as a fraction: that of its slower liquid. */
static inline int32_t hex_link_pace(const hex_bodies *bodies, const hex_link *link) {
    const hex_block_record *blocks = bodies->world->registry->blocks;
    uint16_t heavy = link->ends[HEAVY]->fluid, light = link->ends[LIGHT]->fluid;
    return HEX_MIN(blocks[heavy].properties.fluidity, light == HEX_AIR ? HEX_ONE : blocks[light].properties.fluidity);
}

static inline bool hex_is_uneven(const hex_link *link) {
    return hex_best_height(link, HEAVY) > hex_best_height(link, LIGHT);
}

/* level.c */
hex_leveller *hex_leveller_create(hex_fields *fields);
void hex_leveller_destroy(hex_leveller *leveller);
bool hex_can_level(hex_leveller *leveller);
void hex_level(hex_leveller *leveller);

/* tiers.c */
/* `given` is the end whose cells are taken. They are added to the market's offers. */
hex_tier hex_gather_tier(hex_market *market, const hex_link *link, int given, int32_t height);
/* One of its cells, by chance. It must have an offer. */
hex_point hex_pick_from_tier(const hex_market *market, const hex_tier *tier);
/* Puts its offers in order, each cell once: nearest to `focus` first, ties by chance. Of a flat tier only the first
 * stays; the edge that it makes does the rest. `focus` may be null. */
void hex_sort_tier(hex_market *market, hex_tier *tier, const hex_point *focus);

static inline hex_stop hex_stop_of(const hex_market *market, const hex_tier *tier, size_t offer) {
    const hex_offer *cell = &market->offers.items[offer];
    return (hex_stop){{cell->x, tier->height, cell->z}, cell->direction};
}

/* pairs.c and rings.c. Each proposes trades, and returns whether any could ever be made. */
bool hex_trade_pairs(hex_market *market, const hex_link *link);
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
