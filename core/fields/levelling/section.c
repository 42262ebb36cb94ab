/* Finds a conduit's narrowest section: the most paths from its sources to its sinks that share no cell.
 *
 * That is a maximum flow in which each cell has a capacity of one. A cell is two vertices, its entry and its exit. Each
 * round searches breadth first from all the sources at once, and augments one path for each tree that reaches a sink.
 */
#include "fields/levelling/conduits.h"

/* A larger conduit is taken to be as wide as its mouths. */
enum { MOST_CELLS = 1 << 15, CACHED_SECTIONS = 1 << 10, NOWHERE = -1, TERMINAL = -2 };

enum { ENTRY, EXIT, HALVES };

typedef struct network_cell {
    hex_point at;
    int32_t neighbours[HEX_TO_DOWN];
    int32_t previous;        /* on its path; NOWHERE if it is on none, and TERMINAL if it is the first */
    int32_t parents[HALVES]; /* the vertex from which the search came */
    int32_t root;            /* the source from which it came to the exit */
    uint8_t role;
} network_cell;

typedef struct known_section {
    uint64_t digest; /* of the conduit's runs and mouths */
    int32_t section;
} known_section;

struct hex_section_search {
    known_section cache[CACHED_SECTIONS];
    hex_hash_map numbers; /* by place: 1 + the cell's index */
    HEX_ARRAY(network_cell) cells;
    HEX_ARRAY(int32_t) queue;
    HEX_ARRAY(hex_point) places;
};

void hex_section_search_destroy(hex_section_search *search) {
    if (!search) return;
    free(search->numbers.slots);
    free(search->cells.items);
    free(search->queue.items);
    free(search->places.items);
    free(search);
}

static void add_cells(hex_section_search *search, hex_vertical_run run, uint8_t role) {
    for (hex_point at = run.top; at.y >= run.bottom; at.y--) {
        *HEX_PUSH(search->cells) = (network_cell){.at = at, .previous = NOWHERE, .role = role};
        *hex_hash_at(&search->numbers, hex_place_number(at)) = (uint32_t)search->cells.count;
    }
}

static void build_network(hex_section_search *search, const hex_conduit *conduit) {
    hex_hash_clear(&search->numbers);
    search->cells.count = 0;
    for (size_t i = 0; i < conduit->runs.count; i++) add_cells(search, conduit->runs.items[i], IDLE);
    for (const hex_mouth *mouth = conduit->mouths.items; mouth < conduit->mouths.items + conduit->mouths.count; mouth++)
        if (mouth->role != IDLE) add_cells(search, mouth->opening, mouth->role);
    for (network_cell *cell = search->cells.items; cell < search->cells.items + search->cells.count; cell++)
        HEX_FOR_WAYS (way, HEX_ANY_WAY) {
            const uint64_t place = hex_place_number(hex_point_plus(cell->at, hex_toward(way)));
            const int32_t other = (int32_t)hex_hash_get(&search->numbers, place) - 1;
            const bool leads = other >= 0 && search->cells.items[other].role != SOURCE &&
                               (cell->role == IDLE || search->cells.items[other].role == IDLE);
            cell->neighbours[way - HEX_TO_SIDE] = leads ? other : NOWHERE;
        }
}

/* Comes to a cell's entry, and goes on to the one exit that this leads to: its own if it is free, or else, against the
 * flow, that of the cell before it. */
static void enter(hex_section_search *search, int32_t index, int32_t parent, int32_t root) {
    network_cell *cells = search->cells.items, *cell = &cells[index];
    if (cell->parents[ENTRY] != NOWHERE) return;
    cell->parents[ENTRY] = parent;
    const int32_t next = cell->previous == NOWHERE ? index : cell->previous;
    if (next == TERMINAL || cells[next].parents[EXIT] != NOWHERE) return;
    cells[next].parents[EXIT] = index;
    cells[next].root = root;
    *HEX_PUSH(search->queue) = next;
}

/* An entry that was reached from its own exit is left by the flow. */
static void augment(network_cell *cells, int32_t sink) {
    for (int32_t exit = sink; exit != TERMINAL;) {
        const int32_t entry = cells[exit].parents[EXIT];
        exit = cells[entry].parents[ENTRY];
        cells[entry].previous = exit == entry ? NOWHERE : exit;
    }
}

/* Returns how many paths it has added. The trees share no vertex, so one's path leaves the others whole. */
static int32_t add_paths(hex_section_search *search) {
    network_cell *cells = search->cells.items;
    const int32_t count = (int32_t)search->cells.count;
    search->queue.count = 0;
    for (int32_t i = 0; i < count; i++) cells[i].parents[ENTRY] = cells[i].parents[EXIT] = NOWHERE;
    for (int32_t i = 0; i < count; i++)
        if (cells[i].role == SOURCE && cells[i].previous == NOWHERE) enter(search, i, TERMINAL, i);
    int32_t added = 0;
    for (size_t i = 0; i < search->queue.count; i++) {
        const int32_t index = search->queue.items[i];
        const network_cell *cell = &cells[index];
        if (cells[cell->root].previous != NOWHERE) continue;
        if (cell->role == SINK) {
            augment(cells, index);
            added++;
            continue;
        }
        if (cell->previous != NOWHERE) enter(search, index, index, cell->root);
        for (int way = 0; way < HEX_TO_DOWN; way++)
            if (cell->neighbours[way] != NOWHERE) enter(search, cell->neighbours[way], index, cell->root);
    }
    return added;
}

static uint64_t digest_of(hex_vertical_run run, uint8_t role) {
    return hex_mix(hex_mix(role, hex_place_number(run.top)), (uint64_t)run.bottom);
}

static int32_t maximum_flow(hex_section_search *search, const hex_conduit *conduit) {
    uint64_t digest = 0;
    int64_t cells = 0;
    for (size_t i = 0; i < conduit->runs.count; i++) {
        digest += digest_of(conduit->runs.items[i], IDLE);
        cells += hex_run_length(conduit->runs.items[i]);
    }
    if (cells > MOST_CELLS) return INT32_MAX;
    for (const hex_mouth *mouth = conduit->mouths.items; mouth < conduit->mouths.items + conduit->mouths.count; mouth++)
        if (mouth->role != IDLE) digest += digest_of(mouth->opening, mouth->role);
    known_section *cached = &search->cache[digest % CACHED_SECTIONS];
    if (cached->digest == digest) return cached->section;
    build_network(search, conduit);
    cached->digest = digest;
    cached->section = 0;
    for (int32_t added = 0; (added = add_paths(search));) cached->section += added;
    return cached->section;
}

static void add_place(hex_section_search *search, hex_point at) {
    uint32_t *seen = hex_hash_at(&search->numbers, hex_place_number(at));
    if (!*seen) *HEX_PUSH(search->places) = at;
    *seen = true;
}

/* The section of the shafts or tanks at one end, up to `most`. Each free column that is joined to a mouth, at the
 * height of its opening, can carry one path to the surface; and so can each spout. */
static int32_t breadth_of(hex_conduits *conduits, uint8_t role, int32_t most) {
    const hex_conduit *conduit = &conduits->conduit;
    hex_section_search *search = conduits->search;
    size_t spouts = 0;
    hex_hash_clear(&search->numbers);
    search->places.count = 0;
    for (const hex_mouth *mouth = conduit->mouths.items; mouth < conduit->mouths.items + conduit->mouths.count; mouth++)
        if (mouth->role == role && mouth->directions)
            spouts++;
        else if (mouth->role == role)
            add_place(search, mouth->opening.top);
    for (size_t i = 0; i < search->places.count && spouts + search->places.count < (size_t)most; i++)
        for (int side = 0; side < HEX_SIDES; side++) {
            const hex_point at = hex_point_plus(search->places.items[i], hex_side(side));
            if (hex_hash_get(&search->numbers, hex_place_number(at))) continue;
            hex_point top = at;
            uint16_t content = hex_content_at(conduits->components, conduit->fluid, at);
            if (content == conduit->fluid) content = hex_climb(conduits->components, conduit->fluid, &top);
            if (content != WALL) add_place(search, at);
        }
    return (int32_t)HEX_MIN(spouts + search->places.count, (size_t)most);
}

int32_t hex_find_section(hex_conduits *conduits, int32_t most) {
    if (most == 1) return 1;
    if (!conduits->search) conduits->search = hex_new(1, sizeof *conduits->search);
    const int32_t flow = maximum_flow(conduits->search, &conduits->conduit);
    return breadth_of(conduits, SINK, breadth_of(conduits, SOURCE, HEX_MIN(flow, most)));
}
