/* The connected components of gas and of each levelled liquid, and the graph of those that touch.
 *
 * Each chunk is labelled alone, into local components (`locals`). Border edges join those across chunks into
 * components. A chunk's contacts say in which layers its cells touch a component of another density, and each is
 * listed in the link between the two components. An update redoes only the chunks that changed, and their neighbours.
 */
#ifndef HEX_FIELDS_COMPONENTS_COMPONENTS_H
#define HEX_FIELDS_COMPONENTS_COMPONENTS_H

#include "base/object_pool.h"
#include "fields/components/label_map.h"
#include "fields/field.h"

/* Levelling searches for long cycles once in this many ticks, and only then are the flat components needed. */
enum { CYCLE_PERIOD = 4 };

typedef struct hex_components hex_components;
typedef HEX_ARRAY(int32_t) hex_chunk_indices;

/* The two ends of a contact or a link. */
enum { HEAVY, LIGHT, ENDS };

/* It lasts while it has a local component or a link, or encloses an isolated component. */
typedef struct hex_component {
    hex_bucket_list locals;     /* by the height of their tops */
    hex_list_node *links[ENDS]; /* by the end that it is */
    uint32_t local_count, link_count;
    uint32_t tall_count;      /* of its local components */
    uint32_t enclosing_count; /* how many label maps have isolated components inside it */
    bool hub;                 /* it has had many links. Only the links between two hubs are in the hash table */
    uint16_t fluid;
    uint32_t searches; /* connectivity.c: how many are under way in it */
    uint32_t vertex;   /* negative_cycles.c: 1 + its index in the graph that is being searched, or 0 */
} hex_component;

static inline int32_t hex_component_top(const hex_component *component) {
    return component->locals.items[component->locals.count - 1].key;
}

static inline bool hex_is_flat(const hex_component *component) {
    return !component->tall_count && component->locals.count == 1;
}

/* A cell is touched from a side, or else vertically: the lighter lies on the heavier. */
enum { SIDE, VERTICAL, KINDS };

/* Sets of layers. The first two are where each end's cells touch the other; the third is where a light one is a gap,
 * which the heavy end could take. */
enum { GAPS = ENDS, LAYER_SETS };
typedef struct hex_layers {
    uint16_t of[LAYER_SETS][KINDS];
} hex_layers;

static inline uint32_t hex_layers_of(const hex_layers *layers, int set) {
    return layers->of[set][SIDE] | layers->of[set][VERTICAL];
}

static inline void hex_add_layers(hex_layers *layers, const hex_layers *more) {
    for (int set = 0; set < LAYER_SETS; set++)
        for (int kind = 0; kind < KINDS; kind++) layers->of[set][kind] |= more->of[set][kind];
}

/* Some cells of one row that the other end of a link could take. That end lies in `direction` from each. */
typedef struct hex_touch {
    uint32_t cells;
    uint8_t row, direction;
} hex_touch;

/* One chunk's share of a link. */
typedef struct hex_contact {
    hex_list_node in_link;
    union {
        hex_local_component *ends[ENDS]; /* until it is in a link: a local component of each end */
        struct hex_component_link *link;
    };
    int32_t chunk, key;
    hex_layers layers;
    uint32_t first_touch; /* among the chunk's: the heavy end's come first */
    uint16_t touch_counts[ENDS];
    bool main[ENDS]; /* the chunk's main local is of that end; contacts of two mains keep no touches */
} hex_contact;

/* contact_table.h: a slot of its hash table, and a touch that is not yet sorted by contact. */
typedef struct hex_contact_slot {
    uintptr_t components[ENDS]; /* 0 if it is free */
    uint32_t contact;
} hex_contact_slot;

typedef struct hex_pending_touch {
    hex_touch touch;
    uint32_t owner; /* ENDS times the contact's index, plus the end */
} hex_pending_touch;

/* Contacts with the same key have the same layers at the same height. One that spans more than two has no key. */
enum { NO_KEY = -1 };

/* An edge of the graph: two components of different density that touch. */
typedef struct hex_component_link {
    hex_component *ends[ENDS];
    hex_list_node of_end[ENDS];
    hex_bucket_list contacts;
    struct hex_component_link *same_hash;
    uint32_t contact_count;
    uint32_t active;    /* 1 + its index among the active links, or 0 */
    int16_t best[ENDS]; /* the height of the highest heavy cell that touches the light end, and of the lowest light */
    bool measured;      /* `best` is up to date */
} hex_component_link;

typedef HEX_ARRAY(hex_component_link *) hex_component_links;

static inline hex_component_link *hex_link_of(hex_list_node *node, int end) {
    return OWNER(node - end, hex_component_link, of_end);
}

/* Runs the statement that follows for enough of a link's contacts to show all the layers that any of them has. */
#define FOR_DISTINCT_CONTACTS(node, link)                                                                             \
    for (const hex_bucket *bucket = (link)->contacts.items; bucket < (link)->contacts.items + (link)->contacts.count; \
         bucket++)                                                                                                    \
        for (hex_list_node *node = bucket->first; node; /* NOLINT(bugprone-macro-parentheses): a name */              \
             (node) = bucket->key == NO_KEY ? (node)->next : NULL)

static inline const hex_contact *hex_contact_at(hex_list_node *node) { return OWNER(node, hex_contact, in_link); }

_Static_assert(sizeof(hex_component) <= HEX_POOLED_BYTES && sizeof(hex_component_link) <= HEX_POOLED_BYTES,
               "they come from object pools");

/* All that is known of one chunk. */
typedef struct hex_chunk_labels {
    int32_t near[NEAR]; /* past the world's edge is one more entry, which is empty */
    hex_point origin;
    hex_label_map maps[PHASES];
    hex_component *enclosing[PHASES]; /* by phase: the component round the isolated ones, or null */
    uint32_t contact_count;
    hex_contact *contacts; /* one allocation holds the touches too */
    hex_touch *touches;
    size_t size;
} hex_chunk_labels;

typedef HEX_ARRAY(hex_local_component *) hex_local_components;

/* A chunk whose labels have changed, and the ways to the neighbours that this affects. */
typedef struct hex_label_change {
    int32_t chunk;
    uint8_t phase, ways;
} hex_label_change;

/* One thread's scratch memory, and what it has found for the serial steps that follow each parallel one. */
typedef struct hex_label_scratch {
    _Alignas(64) HEX_ARRAY(hex_label_change) changes;
    hex_local_components leaving, joining;
    hex_local_components seeds; /* they have lost a border edge, and perhaps their way to the rest of their component */

    HEX_ARRAY(hex_run) runs;
    HEX_ARRAY(uint16_t) fluids, parents;
    hex_border_edges edges;
    HEX_ARRAY(hex_contact) contacts;
    HEX_ARRAY(hex_pending_touch) touches;
    HEX_ARRAY(hex_contact_slot) contact_slots;
    HEX_ARRAY(uint32_t) numbers;
} hex_label_scratch;

/* One of the breadth-first searches that find out whether a component has fallen apart. */
typedef struct hex_split_search {
    uint32_t parent, waiting;
    hex_local_component *first, *last; /* of those that it has found */
} hex_split_search;

/* What is out of date in a chunk. The first two are shifted by the phase. */
enum {
    STALE_LABELS = 1,
    STALE_EDGES = 1 << PHASES,
    STALE_CONTACTS = 1 << 2 * PHASES,
    STALE_FLATS = 2 * STALE_CONTACTS
};

enum { BOTH_PHASES = (1 << PHASES) - 1 };

/* The blocks of a phase: how many there are, and the first few. */
enum { FEW_BLOCKS = 2 };
typedef struct hex_phase_blocks {
    int32_t count;
    uint16_t blocks[FEW_BLOCKS];
} hex_phase_blocks;

/* The vector code. Any thread may run these, each on a chunk of its own. */
typedef struct hex_components_code {
    void (*label)(hex_components *components, int32_t chunk, uint32_t phases, hex_label_scratch *scratch);
    void (*find_border_edges)(hex_components *components, int32_t chunk, int phase, hex_label_scratch *scratch);
    void (*classify_minors)(hex_components *components, int32_t chunk, hex_label_scratch *scratch);
    void (*find_contacts)(hex_components *components, int32_t chunk, hex_label_scratch *scratch);
} hex_components_code;
HEX_DECLARE_VARIANTS(hex_components_code, hex_components_code);

struct hex_components {
    const hex_fields *fields;
    const hex_world *world;
    const hex_components_code *code;
    uint16_t *fluids; /* by block */
    int32_t *weights; /* by fluid: a liquid's density, and 0 for gas */
    bool *flows;      /* by fluid */
    hex_phase_blocks phase_blocks[PHASES];
    hex_chunk_labels *by_chunk;
    uint8_t *stale; /* by chunk */
    hex_chunk_indices to_label, to_join, to_contact, to_finish;
    bool with_flats;     /* the update labels flat components too, for the search for long cycles */
    uint32_t phases;     /* the set that the update is for */
    bool only_gas_stale; /* all of `to_label` is there only for its gas */
    hex_cell_set no_cells, all_cells;
    hex_label_scratch *scratches;
    int scratch_count;

    hex_object_pool component_pool, link_pool;
    hex_component_link **links; /* a hash table */
    size_t hashed_links, link_slots;
    hex_component_links active; /* those that have changed, are uneven, or may be in a negative cycle */
    hex_component_links emptied;

    hex_local_components queue, neighbours;
    HEX_ARRAY(hex_split_search) searches;
};

static inline hex_label_map *hex_map_near(const hex_components *components, const hex_chunk_labels *labels, int way,
                                          int phase) {
    return &components->by_chunk[labels->near[way]].maps[phase];
}

static inline const hex_cell_set *hex_cells_of_minors(const hex_components *components, const hex_label_map *map) {
    return map->minors ? &map->minors->cells : &components->no_cells;
}

static inline int32_t hex_local_top(const hex_components *components, const hex_local_component *local) {
    return components->by_chunk[local->chunk].origin.y + local->last_cell / CHUNK_LAYER;
}

/* The height of the top of the whole component that `local` is part of. */
static inline int32_t hex_surface_height(const hex_components *components, const hex_local_component *local) {
    return local->component ? hex_component_top(local->component) : hex_local_top(components, local);
}

/* The labels of a set of phases in a chunk are out of date. */
static inline void hex_note_labels(hex_components *components, int32_t chunk, uint32_t phases) {
    if (!(components->stale[chunk] & BOTH_PHASES * STALE_LABELS)) *HEX_PUSH(components->to_label) = chunk;
    components->stale[chunk] |= (uint8_t)(phases * STALE_LABELS);
    components->only_gas_stale &= !(phases >> LIQUID & 1);
}

/* The contacts of a chunk, and of those along a set of ways from it, are out of date. */
static inline void hex_note_contacts(hex_components *components, int32_t chunk, uint32_t ways) {
    FOR_BITS (way, ways | 1U << SELF) {
        const int32_t other = components->by_chunk[chunk].near[way];
        if (!(components->stale[other] & STALE_CONTACTS)) *HEX_PUSH(components->to_contact) = other;
        components->stale[other] |= STALE_CONTACTS;
    }
}

/* field.c */
extern const hex_field_type hex_components_field;

/* components.c. Null if no liquid is levelled. */
hex_components *hex_components_create(const hex_fields *fields);
void hex_components_destroy(hex_components *components);
void hex_reserve_label_scratches(hex_components *components, int count);

/* update.c. Stress needs only the components of liquid; levelling needs all, and their links. */
void hex_update_liquids(hex_components *components);
void hex_update_links(hex_components *components, bool with_flats);

/* connectivity.c */
hex_component *hex_component_for(hex_components *components, hex_local_component *local);
void hex_leave_component(hex_components *components, hex_local_component *local);
/* Frees it if nothing needs it. */
void hex_release_component(hex_components *components, hex_component *component);
/* For a main local whose cells have changed. */
void hex_renew_main(hex_components *components, hex_local_component *local);
/* Puts `local` and all that its border edges lead to in one component. */
void hex_join(hex_components *components, hex_local_component *local);
/* Splits the components that have fallen apart. Each part must hold one of the threads' seeds, which are used up. */
void hex_split(hex_components *components);

/* links.c */
void hex_retain_enclosing(const hex_chunk_labels *labels);
void hex_release_enclosing(hex_components *components, hex_chunk_labels *labels);
void hex_link_contacts(hex_components *components, hex_chunk_labels *labels);
/* A link that this leaves empty, but may be filled again at once, stays until hex_drop_empty_links. */
void hex_unlink_contacts(hex_components *components, hex_chunk_labels *labels);
void hex_measure_link(const hex_components *components, hex_component_link *link);
void hex_drop_empty_links(hex_components *components);
void hex_set_link_active(hex_components *components, hex_component_link *link, bool active);

#endif
