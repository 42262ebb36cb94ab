/* Finds the negative cycles of three or more components, among the even links and the surfaces that flow, and proposes
 * their trades.
 *
 * Each group of linked components that has an active link is searched by Bellman-Ford, in rounds that read only the
 * round before, with ties settled by each component's last cell. So what is found depends on nothing but the world. */
#include "fields/levelling/levelling.h"

/* The first bounds a cycle's length. The second is how long a search goes on for more once it has found one. */
enum { MOST_ROUNDS = 512, FURTHER_ROUNDS = 8, NONE = UINT32_MAX >> 1 };

/* One component takes a cell from another. */
typedef struct arc {
    hex_component_link *link;
    int64_t cost;
    uint32_t from, to;
    uint8_t given;
    bool spent; /* it is in a cycle that has been found */
} arc;

typedef struct vertex {
    hex_component *component;
    int64_t distance, settled; /* the second as it was when the round began */
    uint64_t rank;             /* 0 until it is needed */
    uint32_t first_arc, end_arc, predecessor;
    uint32_t round, walk; /* the last in which it came nearer, and the last that passed it */
} vertex;

typedef HEX_ARRAY(uint32_t) numbers;

struct hex_cycle_search {
    HEX_ARRAY(vertex) vertices;
    HEX_ARRAY(arc) arcs;
    numbers nearer, next_nearer, cycle;
    uint32_t walks;
};

void hex_cycle_search_destroy(hex_cycle_search *search) {
    if (!search) return;
    free(search->vertices.items);
    free(search->arcs.items);
    free(search->nearer.items);
    free(search->next_nearer.items);
    free(search->cycle.items);
    free(search);
}

static int64_t density_difference(const hex_components *components, const hex_component_link *link) {
    return components->weights[link->ends[HEAVY]->fluid] - components->weights[link->ends[LIGHT]->fluid];
}

/* The height at which a cell of one end is priced. Under waves it is the least favourable, so that the link is no
 * negative cycle by itself. */
static int32_t height_of(const hex_component_link *link, int given) {
    return link->best[hex_is_uneven(link) ? !given : given];
}

static uint32_t vertex_of(hex_cycle_search *search, hex_component *component) {
    if (!component->vertex) {
        *HEX_PUSH(search->vertices) = (vertex){.component = component, .predecessor = NONE};
        component->vertex = (uint32_t)search->vertices.count;
        for (int end = 0; end < ENDS; end++)
            if (component->links[end]) hex_prefetch_pooled(hex_link_of(component->links[end], end));
    }
    return component->vertex - 1;
}

static void add_group(hex_cycle_search *search, const hex_components *components, hex_component *first) {
    search->arcs.count = 0;
    for (uint32_t from = vertex_of(search, first); from < search->vertices.count; from++) {
        search->vertices.items[from].first_arc = (uint32_t)search->arcs.count;
        for (int end = 0; end < ENDS; end++)
            FOR_NODES (node, search->vertices.items[from].component->links[end]) {
                hex_component_link *link = hex_link_of(node, end);
                if (!hex_may_be_in_cycle(components, link)) continue;
                int64_t cost = density_difference(components, link) * height_of(link, !end) * (end == HEAVY ? 1 : -1);
                uint32_t to = vertex_of(search, link->ends[!end]);
                *HEX_PUSH(search->arcs) = (arc){link, cost, from, to, !end, false};
            }
        search->vertices.items[from].end_arc = (uint32_t)search->arcs.count;
    }
}

/* It does not change with the tick, so that a world in which no cycle is found stays at rest. */
static uint64_t rank_of(vertex *self, const hex_components *components) {
    if (self->rank) return self->rank;
    uint64_t last_cell = 0;
    FOR_NODES (node, hex_bucket_at(&self->component->locals, hex_component_top(self->component))) {
        const hex_local_component *local = OWNER(node, hex_local_component, in_component);
        last_cell = HEX_MAX(last_cell, hex_place_number(components->by_chunk[local->chunk].origin) +
                                           hex_place_number(hex_cell_place(local->last_cell)));
    }
    return self->rank = hex_mix(components->world->seed, last_cell) | 1;
}

static void relax(hex_cycle_search *search, uint32_t round, const hex_components *components) {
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
                 rank_of(from, components) < rank_of(&vertices[search->arcs.items[to->predecessor].from], components)))
                continue;
            if (to->round != round) *HEX_PUSH(search->next_nearer) = way->to;
            to->round = round;
            to->distance = distance;
            to->predecessor = index;
        }
    }
    numbers done = search->nearer;
    search->nearer = search->next_nearer;
    search->next_nearer = done;
}

/* Lists the cycle's arcs in their order, from the component with the highest rank. */
static void take_cycle(hex_cycle_search *search, uint32_t at, const hex_components *components) {
    vertex *vertices = search->vertices.items;
    uint32_t start = at;
    for (uint32_t each = at; (each = search->arcs.items[vertices[each].predecessor].from) != at;)
        if (rank_of(&vertices[each], components) > rank_of(&vertices[start], components)) start = each;
    search->cycle.count = 0;
    for (at = start; vertices[at].predecessor != NONE;) {
        arc *way = &search->arcs.items[vertices[at].predecessor];
        *HEX_PUSH(search->cycle) = vertices[at].predecessor;
        way->spent = true;
        vertices[at].predecessor = NONE;
        at = way->from;
    }
}

/* Each component takes the cheapest cells of the next, as many times over as all of them can. */
static bool trade_round_cycle(hex_leveller *leveller, const hex_cycle_search *search) {
    const hex_components *components = leveller->components;
    hex_level_scratch *scratch = leveller->scratches;
    const hex_level_job work = {scratch, leveller->fields->pool};
    int64_t cost = 0, difference = 1;
    int32_t rate = HEX_ONE;
    hex_begin_level_job(&work);
    for (size_t i = search->cycle.count; i-- > 0;) {
        const arc *way = &search->arcs.items[search->cycle.items[i]];
        const int32_t height = way->link->best[way->given];
        if (!hex_gather_slices(&work, way->link, way->given, height, height)) return false;
        cost += way->cost;
        difference = HEX_MAX(difference, density_difference(components, way->link));
        rate = HEX_MIN(rate, hex_link_rate(components, way->link));
    }
    hex_order_batches(&work, 0, scratch->batches.count, NULL);
    hex_sort_slices(&work);

    /* The search runs on only some ticks, so the chance is that much higher. */
    const int32_t chance = CYCLE_PERIOD * hex_trade_chance(-cost * HEX_ONE / difference, rate);
    const hex_slice *slices = scratch->slices.items, *end = slices + scratch->slices.count;
    size_t turns = slices < end ? SIZE_MAX : 0;
    for (const hex_slice *slice = slices; slice < end; slice++) turns = HEX_MIN(turns, slice->end - slice->first);
    for (size_t turn = 0; turn < turns; turn++) {
        const hex_candidate *candidates = scratch->sorted.items + turn;
        if (!hex_is_lucky(scratch, hex_place_of(slices, candidates + slices->first), chance)) continue;
        for (const hex_slice *slice = slices; slice < end; slice++) /* still, or it would slip past a bubble */
            *HEX_PUSH(scratch->waypoints) = (hex_waypoint){.at = hex_place_of(slice, candidates + slice->first)};
        hex_propose(scratch);
    }
    return true;
}

/* Follows the predecessors back from each component that came nearer. Returns how many cycles that closed. */
static int trade_closed_cycles(hex_leveller *leveller, bool *can_trade) {
    hex_cycle_search *search = leveller->search;
    vertex *vertices = search->vertices.items;
    const uint32_t earlier = search->walks;
    int count = 0;
    for (size_t i = 0; i < search->nearer.count; i++) {
        uint32_t at = search->nearer.items[i], walk = ++search->walks;
        for (; vertices[at].walk <= earlier && vertices[at].predecessor != NONE;
             at = search->arcs.items[vertices[at].predecessor].from)
            vertices[at].walk = walk;
        if (vertices[at].walk != walk) continue;
        take_cycle(search, at, leveller->components);
        *can_trade |= trade_round_cycle(leveller, search);
        count++;
    }
    return count;
}

static void search_group(hex_leveller *leveller, hex_component *component, bool *can_trade) {
    hex_cycle_search *search = leveller->search;
    hex_components *components = leveller->components;
    const uint32_t first = (uint32_t)search->vertices.count;
    add_group(search, components, component);
    if (search->arcs.count < 2 * (search->vertices.count - first)) return; /* a tree */
    search->nearer.count = search->walks = 0;
    for (uint32_t at = first; at < search->vertices.count; at++) *HEX_PUSH(search->nearer) = at;
    bool found = false;
    for (uint32_t round = 1, last = MOST_ROUNDS; round <= last && search->nearer.count; round++) {
        relax(search, round, leveller->components);
        if (!trade_closed_cycles(leveller, can_trade) || found) continue;
        found = true;
        last = round + FURTHER_ROUNDS;
    }
    for (size_t i = 0; (found || search->nearer.count) && i < search->arcs.count; i++)
        hex_set_link_active(components, search->arcs.items[i].link, true);
}

bool hex_trade_long_cycles(hex_leveller *leveller) {
    if (!leveller->search) leveller->search = hex_new(1, sizeof *leveller->search);
    hex_cycle_search *search = leveller->search;
    bool can_trade = false;
    for (size_t i = 0; i < leveller->even.count; i++) {
        const hex_component_link *link = leveller->even.items[i];
        if (!link->ends[HEAVY]->vertex) search_group(leveller, link->ends[HEAVY], &can_trade);
    }
    while (search->vertices.count) search->vertices.items[--search->vertices.count].component->vertex = 0;
    return can_trade;
}
