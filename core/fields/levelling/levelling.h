/* Levelling: components trade cells round cycles of negative cost, so that weight sinks.
 *
 * All trades are proposed from the world as the rules left it, and then ranked like calls, so the result depends on
 * neither the order of the links nor the chunks. */
#ifndef HEX_FIELDS_LEVELLING_LEVELLING_H
#define HEX_FIELDS_LEVELLING_LEVELLING_H

#include "fields/components/components.h"
#include "fields/levelling/hash_map.h"
#include "fields/worklist.h"
#include "grid/draws.h"

typedef struct hex_leveller hex_leveller;

/* A cell that a component could take. */
typedef struct hex_candidate {
    uint64_t order; /* lowest first. Until its batch is put in order, the cell's draw */
    int16_t x, z;
    uint8_t takers; /* the directions in which they lie, as a set from HEX_TO_SIDE on */
    bool used;
} hex_candidate;

typedef HEX_ARRAY(hex_candidate) hex_candidates;

/* A slice: the cells of one end of a link, at one height, that the other end can take. The rules or [focus] may keep
 * them all out of this tick. */
typedef struct hex_slice {
    int32_t height;
    bool vertical;        /* they are touched only from above or below */
    uint32_t first_batch; /* 1 + its index, or 0 */
    size_t first, end;    /* among the sorted candidates; until then, `end` counts its own */
} hex_slice;

/* The slices in one layer of chunks: the layers of each kind, and the index of the lowest. */
typedef struct hex_slice_group {
    uint16_t layers[KINDS];
    uint32_t first_slice;
} hex_slice_group;

/* One chunk whose candidates are to be gathered. */
typedef struct hex_gather_task {
    const hex_contact *contact;
    hex_slice_group group;
} hex_gather_task;

/* One chunk's share of a slice. It is never empty. */
typedef struct hex_candidate_batch {
    size_t first; /* among the candidates of the scratch that gathered it */
    hex_candidate best;
    uint32_t slice, next; /* the second is 1 + the index of the slice's next, or 0 */
    uint16_t count, scratch;
} hex_candidate_batch;

/* A heavy cell and a gap, as indices of sorted candidates and of their slices. */
typedef struct hex_candidate_pair {
    uint32_t candidates[ENDS], slices[ENDS];
    int32_t chance;
} hex_candidate_pair;

/* In a trade each cell moves to the next waypoint, and the last to the first. */
typedef struct hex_waypoint {
    hex_point at;
    uint8_t direction; /* of a liquid that arrives; of one that flows, only if it is thrown */
    uint8_t speed;     /* at which it is thrown, as its stress; or 0 */
    bool fills;        /* its column is then full, so its surface record goes */
} hex_waypoint;

/* What arrives at a waypoint, if its trade is made. */
typedef struct hex_trade_write {
    uint64_t rank, cell;
    uint64_t next;  /* in the same chunk: see trades.c */
    uint32_t trade; /* the index of the trade's first */
    uint16_t index; /* in the chunk */
    bool fills;
    atomic_bool lost;
} hex_trade_write;

/* One thread's proposals, and its scratch memory. */
typedef struct hex_level_scratch {
    _Alignas(64) hex_leveller *leveller;
    const hex_fields *fields;
    const hex_components *components;
    uint64_t key; /* of this tick's draws */
    hex_component_links large;
    hex_component_links flowing; /* the uneven ones that lie between a gas and a liquid that flows */
    const hex_hash_map *claimed; /* places that can be no substitute, or null */

    /* What it has gathered, for its own job or for another's. */
    hex_candidates candidates, spare;
    HEX_ARRAY(hex_candidate_batch) gathered;

    /* Its own job. */
    HEX_ARRAY(hex_slice_group) groups;
    HEX_ARRAY(hex_gather_task) tasks;
    HEX_ARRAY(hex_slice) slices;
    HEX_ARRAY(hex_candidate_batch) batches;
    HEX_ARRAY(hex_candidate_pair) matches;
    hex_candidates sorted;

    HEX_ARRAY(hex_waypoint) waypoints; /* of the next trade */
    HEX_ARRAY(hex_trade_write) writes;
    HEX_ARRAY(uint64_t) ranks; /* by cell of a chunk */
} hex_level_scratch;

/* The work on one link or one cycle. Its lists are in the first scratch, but other threads may help. */
typedef struct hex_level_job {
    hex_level_scratch *scratches;
    hex_pool *pool; /* null if they do not */
} hex_level_job;

/* The cells of a chunk that were traded. */
typedef struct hex_traded_cells {
    uint32_t near; /* the set of chunks around that are next to one; 0 if there is none */
    hex_mask cells;
} hex_traded_cells;

typedef struct hex_cycle_search hex_cycle_search;
typedef struct hex_conduits hex_conduits;

/* The vector code. */
typedef struct hex_levelling_code {
    void (*gather)(hex_level_scratch *scratch, const hex_gather_task *task, int given);
} hex_levelling_code;
HEX_DECLARE_VARIANTS(hex_levelling_code, hex_levelling_code);

/* The field's state. */
struct hex_leveller {
    const hex_fields *fields;
    hex_components *components;
    const hex_levelling_code *code;
    hex_level_scratch *scratches; /* by worker */
    int scratch_count;
    bool probing; /* only whether anything can move is wanted */
    atomic_bool can_move;
    hex_component_links even;
    hex_cycle_search *search;
    hex_conduits *conduits;       /* null if no liquid flows */
    hex_component_links surfaces; /* all the scratches' `flowing` */

    atomic_uint_least64_t *first_writes;      /* by chunk */
    hex_worklist destinations;                /* the chunks that have any */
    HEX_ARRAY(hex_traded_cells) traded_cells; /* one for each of those */
};

static inline uint16_t hex_fluid_at(const hex_components *components, hex_point at) {
    if (!hex_grid_holds(&components->world->grid, at)) return WALL;
    const hex_label_map *maps = components->by_chunk[hex_grid_chunk_of(&components->world->grid, at)].maps;
    const int cell = hex_wrapped_index(at);
    if (!hex_map_has(&maps[LIQUID], cell)) return hex_map_has(&maps[GAS], cell) ? HEX_AIR : WALL;
    return maps[LIQUID].fluid == MIXED ? hex_local_at(&maps[LIQUID], cell)->fluid : maps[LIQUID].fluid;
}

/* Four times the square of the distance between two cells of the world. */
static inline uint32_t hex_squared_distance(hex_point from, hex_point to) {
    int32_t x = 2 * (to.x - from.x) + (to.z & 1) - (from.z & 1), y = to.y - from.y, z = to.z - from.z;
    return (uint32_t)(x * x) + (uint32_t)(4 * y * y) + (uint32_t)(3 * z * z);
}

/* How fast a link trades, as a fraction: that of its slower liquid. */
static inline int32_t hex_link_rate(const hex_components *components, const hex_component_link *link) {
    const hex_block_record *blocks = components->world->registry->blocks;
    uint16_t heavy = link->ends[HEAVY]->fluid, light = link->ends[LIGHT]->fluid;
    return HEX_MIN(blocks[heavy].properties.fluidity, light == HEX_AIR ? HEX_ONE : blocks[light].properties.fluidity);
}

static inline bool hex_is_uneven(const hex_component_link *link) { return link->best[HEAVY] > link->best[LIGHT]; }

/* Whether it is the surface of a liquid that flows, whose unevenness is left to the flow and the conduits. */
static inline bool hex_is_flowing(const hex_components *components, const hex_component_link *link) {
    return link->ends[LIGHT]->fluid == HEX_AIR && components->flows[link->ends[HEAVY]->fluid];
}

/* A component with only one neighbour cannot be in a long cycle. */
static inline bool hex_may_be_in_cycle(const hex_components *components, const hex_component_link *link) {
    for (int end = 0; end < ENDS; end++)
        if (link->ends[end]->link_count == 1 && !link->ends[end]->enclosing_count) return false;
    return (!hex_is_uneven(link) || hex_is_flowing(components, link)) && hex_link_rate(components, link) > 0;
}

/* Whether a cell of the world is kept out of this tick's trades: the rules changed it, or it takes no step. */
static inline bool hex_is_busy(const hex_fields *fields, hex_point at) {
    const hex_world *world = fields->world;
    const hex_mask *written = fields->written[hex_grid_chunk_of(&world->grid, at)];
    return (written && hex_mask_has(written, hex_wrapped_index(at))) ||
           !hex_focus_is_due(&world->focus, at, world->tick);
}

/* slices.c */
void hex_begin_level_job(const hex_level_job *work);
/* Runs a loop on the threads of `work`. The worker that `job` is given is an index into its scratches. */
void hex_run_level_loop(const hex_level_job *work, size_t count, hex_job *job, void *context);
/* Adds the link's slices from one height to another, rising, and returns how many. `given` is the end whose cells are
 * taken. They get their batches unless the leveller is probing. */
size_t hex_gather_slices(const hex_level_job *work, const hex_component_link *link, int given, int32_t low,
                         int32_t high);

/* Whether the link has a gap below its highest heavy cell. */
bool hex_has_low_gap(const hex_components *components, const hex_component_link *link);

/* sort.c */
/* The cell of a slice with the lowest order. It must have a batch. */
hex_point hex_best_of_slice(const hex_level_scratch *scratch, const hex_slice *slice);
/* Gives the candidates of some batches their order: nearest to `focus` first, ties by chance. `focus` may be null. */
void hex_order_batches(const hex_level_job *work, size_t first, size_t end, const hex_point *focus);
/* Lists the candidates of every slice in that order. A vertical slice keeps only its first: trading that one gives the
 * surface an edge, from which later trades go on. */
void hex_sort_slices(const hex_level_job *work);

static inline hex_point hex_place_of(const hex_slice *slice, const hex_candidate *candidate) {
    return (hex_point){candidate->x, slice->height, candidate->z};
}

/* two_cycles.c and negative_cycles.c. Each proposes trades, and returns whether any could ever be made. */
bool hex_trade_two_cycles(const hex_level_job *work, const hex_component_link *link);
bool hex_trade_long_cycles(hex_leveller *leveller);
void hex_cycle_search_destroy(hex_cycle_search *search);

/* trades.c */
/* The chance of a trade, from its head in cells and its rate: both are fractions. */
int32_t hex_trade_chance(int64_t head, int32_t rate);
bool hex_is_lucky(const hex_level_scratch *scratch, hex_point at, int32_t chance);
/* Makes a trade of the waypoints that were added since the last. */
void hex_propose(hex_level_scratch *scratch);
void hex_make_trades(hex_leveller *leveller, hex_chunk_changes *changes);

/* impurities.c. A load is 0 for a liquid with no impurity, and for air with none. */
int hex_load_at(const hex_components *components, hex_point at);
/* Adds the waypoints by which the cell at `from` is to join its like at `taker`: its own, and perhaps
 * that of a substitute. */
void hex_add_waypoints(hex_level_scratch *scratch, hex_waypoint from, hex_point taker);
/* Only the second, for the cell at the last waypoint. The search starts at `from`, which is that or a busy cell. */
void hex_add_substitute(hex_level_scratch *scratch, hex_point from, hex_point taker);

#endif
