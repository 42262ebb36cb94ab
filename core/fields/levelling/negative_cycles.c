/* Rings of three or more: the cycles of negative cost among the even links.
 *
 * Each group of linked bodies that has a stirred link is searched by Bellman-Ford, in rounds that read only the round
 * before, with ties settled by each body's last cell. So what is found depends on nothing but the world. */
#include "fields/levelling/levelling.h"

/* The first bounds a ring's length. The second is how long a search goes on for more once it has found one. */
enum { MOST_ROUNDS = 512, FURTHER_ROUNDS = 8, NONE = UINT32_MAX >> 1 };

/* One body takes a cell from another. */
typedef struct arc {
    hex_link *link;
    int64_t cost;
    uint32_t from, to;
    uint8_t given;
    bool spent; /* it is in a ring that has been found */
} arc;

typedef struct vertex {
    hex_body *body;
    int64_t distance, settled; /* the second as it was when the round began */
    uint64_t rank;             /* 0 until it is needed */
    uint32_t first_arc, end_arc, way_in;
    uint32_t round, walk; /* the last in which it came nearer, and the last that passed it */
} vertex;

typedef HEX_ARRAY(uint32_t) numbers;

struct hex_ring_search {
    HEX_ARRAY(vertex) vertices;
    HEX_ARRAY(arc) arcs;
    numbers nearer, next_nearer, ring;
    uint32_t walks;
};

void hex_ring_search_destroy(hex_ring_search *search) {
    if (!search) return;
    free(search->vertices.items);
    free(search->arcs.items);
    free(search->nearer.items);
    free(search->next_nearer.items);
    free(search->ring.items);
    free(search);
}

static int64_t contrast_of(const hex_bodies *bodies, const hex_link *link) {
    return bodies->weights[link->ends[HEAVY]->fluid] - bodies->weights[link->ends[LIGHT]->fluid];
}

static uint32_t vertex_of(hex_ring_search *search, hex_body *body) {
    if (!body->vertex) {
        *HEX_PUSH(search->vertices) = (vertex){.body = body, .way_in = NONE};
        body->vertex = (uint32_t)search->vertices.count;
        for (int end = 0; end < ENDS; end++)
            if (body->links[end]) hex_prefetch_pooled(hex_link_of(body->links[end], end));
    }
    return body->vertex - 1;
}

static void add_group(hex_ring_search *search, const hex_bodies *bodies, hex_body *first) {
    search->arcs.count = 0;
    for (uint32_t from = vertex_of(search, first); from < search->vertices.count; from++) {
        search->vertices.items[from].first_arc = (uint32_t)search->arcs.count;
        for (int end = 0; end < ENDS; end++)
            FOR_NODES (node, search->vertices.items[from].body->links[end]) {
                hex_link *link = hex_link_of(node, end);
                if (!hex_may_be_in_ring(bodies, link)) continue;
                int64_t cost = contrast_of(bodies, link) * link->best[!end] * (end == HEAVY ? 1 : -1);
                uint32_t to = vertex_of(search, link->ends[!end]);
                *HEX_PUSH(search->arcs) = (arc){link, cost, from, to, !end, false};
            }
        search->vertices.items[from].end_arc = (uint32_t)search->arcs.count;
    }
}

/* It does not change with the tick, so that a world in which no ring is found stays at rest. */
static uint64_t rank_of(vertex *self, const hex_bodies *bodies) {
    if (self->rank) return self->rank;
    uint64_t crown = 0;
    FOR_NODES (node, hex_shelf_at(&self->body->pieces, hex_body_top(self->body))) {
        const hex_piece *piece = OWNER(node, hex_piece, in_body);
        crown = HEX_MAX(crown, hex_place_number(bodies->plots[piece->chunk].origin) +
                                   hex_place_number(hex_cell_place(piece->crown)));
    }
    return self->rank = hex_mix(bodies->world->seed, crown) | 1;
}

static void relax(hex_ring_search *search, uint32_t round, const hex_bodies *bodies) {
    vertex *vertices = search->vertices.items;
    search->next_nearer.count = 0;
    for (size_t i = 0; i < search->nearer.count; i++)
        vertices[search->nearer.items[i]].settled = vertices[search->nearer.items[i]].distance;
    for (size_t i = 0; i < search->nearer.count; i++) {
        vertex *from = &vertices[search->nearer.items[i]];
        for (uint32_t index = from->first_arc; index < from->end_arc; index++) {
            const arc *way = &search->arcs.items[index];
            vertex *to = &vertices[way->to];
            int64_t distance = from->settled + way->cost;
            if (way->spent || distance > to->distance) continue;
            if (distance == to->distance &&
                (to->round != round ||
                 rank_of(from, bodies) < rank_of(&vertices[search->arcs.items[to->way_in].from], bodies)))
                continue;
            if (to->round != round) *HEX_PUSH(search->next_nearer) = way->to;
            to->round = round;
            to->distance = distance;
            to->way_in = index;
        }
    }
    numbers done = search->nearer;
    search->nearer = search->next_nearer;
    search->next_nearer = done;
}

/* Lists the ring's arcs in their order, from the body with the highest rank. */
static void take_ring(hex_ring_search *search, uint32_t at, const hex_bodies *bodies) {
    vertex *vertices = search->vertices.items;
    uint32_t start = at;
    for (uint32_t each = at; (each = search->arcs.items[vertices[each].way_in].from) != at;)
        if (rank_of(&vertices[each], bodies) > rank_of(&vertices[start], bodies)) start = each;
    search->ring.count = 0;
    for (at = start; vertices[at].way_in != NONE;) {
        arc *way = &search->arcs.items[vertices[at].way_in];
        *HEX_PUSH(search->ring) = vertices[at].way_in;
        way->spent = true;
        vertices[at].way_in = NONE;
        at = way->from;
    }
}

/* Each body takes the cheapest cells of the next, as many times over as all of them can. */
static bool turn_ring(hex_leveller *leveller, const hex_ring_search *search) {
    const hex_bodies *bodies = leveller->fields->bodies;
    hex_market *market = leveller->markets;
    const hex_deal deal = {market, leveller->fields->pool};
    int64_t cost = 0, contrast = 1;
    int32_t pace = HEX_ONE;
    hex_open_deal(&deal);
    for (size_t i = search->ring.count; i-- > 0;) {
        const arc *way = &search->arcs.items[search->ring.items[i]];
        const int32_t height = way->link->best[way->given];
        if (!hex_gather_tiers(&deal, way->link, way->given, height, height)) return false;
        cost += way->cost;
        contrast = HEX_MAX(contrast, contrast_of(bodies, way->link));
        pace = HEX_MIN(pace, hex_link_pace(bodies, way->link));
    }
    hex_order_lots(&deal, 0, market->lots.count, NULL);
    hex_sort_tiers(&deal);

    const int32_t chance = RING_PERIOD * hex_trade_chance(-cost * HEX_ONE / contrast, pace);
    const hex_tier *tiers = market->tiers.items, *end = tiers + market->tiers.count;
    size_t turns = tiers < end ? SIZE_MAX : 0;
    for (const hex_tier *tier = tiers; tier < end; tier++) turns = HEX_MIN(turns, tier->end - tier->first);
    for (size_t turn = 0; turn < turns; turn++) {
        const hex_offer *offers = market->sorted.items + turn;
        if (!hex_is_lucky(market, hex_place_of(tiers, offers + tiers->first), chance)) continue;
        for (const hex_tier *tier = tiers; tier < end; tier++) /* still, or it would slip past a bubble */
            *HEX_PUSH(market->stops) = (hex_stop){hex_place_of(tier, offers + tier->first), HEX_STILL};
        hex_propose(market);
    }
    return true;
}

/* Follows the ways in, back from each body that came nearer. Returns how many rings that closed. */
static int turn_closed_rings(hex_leveller *leveller, bool *can_turn) {
    hex_ring_search *search = leveller->search;
    vertex *vertices = search->vertices.items;
    const uint32_t earlier = search->walks;
    int count = 0;
    for (size_t i = 0; i < search->nearer.count; i++) {
        uint32_t at = search->nearer.items[i], walk = ++search->walks;
        for (; vertices[at].walk <= earlier && vertices[at].way_in != NONE;
             at = search->arcs.items[vertices[at].way_in].from)
            vertices[at].walk = walk;
        if (vertices[at].walk != walk) continue;
        take_ring(search, at, leveller->fields->bodies);
        *can_turn |= turn_ring(leveller, search);
        count++;
    }
    return count;
}

static void search_group(hex_leveller *leveller, hex_body *body, bool *can_turn) {
    hex_ring_search *search = leveller->search;
    hex_bodies *bodies = leveller->fields->bodies;
    const uint32_t first = (uint32_t)search->vertices.count;
    add_group(search, bodies, body);
    if (search->arcs.count < 2 * (search->vertices.count - first)) return; /* a tree */
    search->nearer.count = search->walks = 0;
    for (uint32_t at = first; at < search->vertices.count; at++) *HEX_PUSH(search->nearer) = at;
    bool found = false;
    for (uint32_t round = 1, last = MOST_ROUNDS; round <= last && search->nearer.count; round++) {
        relax(search, round, leveller->fields->bodies);
        if (!turn_closed_rings(leveller, can_turn) || found) continue;
        found = true;
        last = round + FURTHER_ROUNDS;
    }
    for (size_t i = 0; (found || search->nearer.count) && i < search->arcs.count; i++)
        hex_stir_link(bodies, search->arcs.items[i].link, true);
}

bool hex_trade_rings(hex_leveller *leveller) {
    if (!leveller->search) leveller->search = hex_new(1, sizeof *leveller->search);
    hex_ring_search *search = leveller->search;
    bool can_turn = false;
    for (size_t i = 0; i < leveller->even.count; i++) {
        const hex_link *link = leveller->even.items[i];
        if (!link->ends[HEAVY]->vertex) search_group(leveller, link->ends[HEAVY], &can_turn);
    }
    while (search->vertices.count) search->vertices.items[--search->vertices.count].body->vertex = 0;
    return can_turn;
}
