/* The connected bodies of gas and of each levelled liquid, and where unlike ones touch. Private to core/fields.
 *
 * Each chunk is labelled alone, into pieces, and joints gather those into bodies. A chunk's contacts say in which
 * layers its own cells touch an unlike body, and are filed in the link between the two bodies. An update redoes only
 * the chunks that changed, and those that adjoin the changes. */
#ifndef HEX_FIELDS_COMPONENTS_COMPONENTS_H
#define HEX_FIELDS_COMPONENTS_COMPONENTS_H

#include "base/object_pool.h"
#include "fields/components/label_map.h"
#include "fields/state.h"

/* The two ends of a contact or a link. */
enum { HEAVY, LIGHT, ENDS };

/* It lasts while it has a piece, a link or a mote. */
typedef struct hex_body {
    hex_shelves pieces;    /* by their tops */
    hex_node *links[ENDS]; /* by the end that it is */
    uint32_t piece_count, link_count;
    uint32_t tall_count; /* of its pieces */
    uint32_t hosting;    /* how many maps have motes that touch it */
    bool hub;            /* it has had many links. Only the links between two hubs are in the hash table */
    uint16_t fluid;
    uint32_t searches; /* join.c: how many are under way in it */
    uint32_t vertex;   /* rings.c: 1 + its index in the graph that is being searched, or 0 */
} hex_body;

static inline int32_t hex_body_top(const hex_body *body) { return body->pieces.items[body->pieces.count - 1].key; }

static inline bool hex_is_sheet(const hex_body *body) { return !body->tall_count && body->pieces.count == 1; }

/* A cell is touched from a side, or else it is flat: the lighter lies on the heavier. */
enum { SIDE, FLAT, KINDS };

/* Sets of layers. The first two are where each end's cells touch the other; the third is where a light one is a gap,
 * which the heavy end could take. */
enum { GAPS = ENDS, LAYER_SETS };
typedef struct hex_layers {
    uint16_t of[LAYER_SETS][KINDS];
} hex_layers;

static inline uint32_t hex_layers_of(const hex_layers *layers, int set) {
    return layers->of[set][SIDE] | layers->of[set][FLAT];
}

static inline void hex_add_layers(hex_layers *layers, const hex_layers *more) {
    for (int set = 0; set < LAYER_SETS; set++)
        for (int kind = 0; kind < KINDS; kind++) layers->of[set][kind] |= more->of[set][kind];
}

/* Some cells of one row that the other end could take. It lies in that direction from each. */
typedef struct hex_touch {
    uint32_t cells;
    uint8_t row, direction;
} hex_touch;

/* One chunk's share of a link. */
typedef struct hex_contact {
    hex_node in_link;
    union {
        hex_piece *ends[ENDS]; /* until it is filed: one of each body's */
        struct hex_link *link;
    };
    int32_t chunk, key;
    hex_layers layers;
    uint32_t first_touch; /* among the chunk's: the heavy end's come first */
    uint16_t touch_counts[ENDS];
    bool main[ENDS]; /* the chunk's main piece is of that end. Where main pieces or their kin meet, no touch is kept */
} hex_contact;

/* contacts.c: an entry of a hash table, and a touch on its way. */
typedef struct hex_draft {
    uintptr_t bodies[ENDS]; /* 0 if it is free */
    uint32_t contact;
} hex_draft;

typedef struct hex_loose_touch {
    hex_touch touch;
    uint32_t owner; /* ENDS times the contact's index, plus the end */
} hex_loose_touch;

/* Contacts with the same key have the same layers at the same height, unless it is this one. */
enum { ROUGH = -1 };

typedef struct hex_link {
    hex_body *ends[ENDS];
    hex_node of_end[ENDS];
    hex_shelves contacts;
    struct hex_link *same_hash;
    uint32_t contact_count;
    uint32_t stirred;   /* 1 + its index among the stirred links, or 0 */
    int16_t best[ENDS]; /* the height of the highest heavy cell that touches the light end, and of the lowest light */
    bool measured;      /* `best` is up to date */
} hex_link;

typedef HEX_ARRAY(hex_link *) hex_links;

static inline hex_link *hex_link_of(hex_node *node, int end) { return OWNER(node - end, hex_link, of_end); }

/* Runs the statement that follows for enough of a link's contacts to show all the layers that any of them has. */
#define FOR_SAMPLES(node, link)                                                                                    \
    for (const hex_shelf *shelf = (link)->contacts.items; shelf < (link)->contacts.items + (link)->contacts.count; \
         shelf++)                                                                                                  \
        for (hex_node *node = shelf->first; node; /* NOLINT(bugprone-macro-parentheses): a name */                 \
             (node) = shelf->key == ROUGH ? (node)->next : NULL)

static inline const hex_contact *hex_contact_at(hex_node *node) { return OWNER(node, hex_contact, in_link); }

_Static_assert(sizeof(hex_body) <= HEX_POOLED_BYTES && sizeof(hex_link) <= HEX_POOLED_BYTES, "they come from stocks");

/* All that is known of one chunk. */
typedef struct hex_plot {
    int32_t near[NEAR]; /* past the world's edge is one more plot, which is empty */
    hex_point origin;
    hex_map maps[PHASES];
    hex_body *hosts[PHASES]; /* what the motes of each phase touch, or null */
    uint32_t contact_count;
    hex_contact *contacts; /* one allocation holds the touches too */
    hex_touch *touches;
    size_t size;
} hex_plot;

typedef HEX_ARRAY(hex_piece *) hex_pieces;

/* A chunk, and a set of ways from it. */
typedef struct hex_news {
    int32_t chunk;
    uint8_t phase, ways;
} hex_news;

/* What one thread has found for the steps that only one can take, and its scratch memory. */
struct hex_labeller {
    _Alignas(64) HEX_ARRAY(hex_news) news;
    hex_pieces leavers, joiners;
    hex_pieces seeds; /* they have lost a joint, and perhaps their way to the rest of their body */

    HEX_ARRAY(hex_run) runs;
    HEX_ARRAY(uint16_t) fluids, parents;
    hex_joints joints;
    HEX_ARRAY(hex_contact) contacts;
    HEX_ARRAY(hex_loose_touch) touches;
    HEX_ARRAY(hex_draft) drafts;
    HEX_ARRAY(uint32_t) numbers;
};

/* For the parts of a body that may have fallen apart. */
typedef struct hex_search {
    uint32_t parent, waiting;
    hex_piece *first, *last; /* of those that it has found */
} hex_search;

/* What is out of date in a chunk. The first two are shifted by the phase. */
enum {
    STALE_LABELS = 1,
    STALE_JOINTS = 1 << PHASES,
    STALE_CONTACTS = 1 << 2 * PHASES,
    STALE_SHEETS = 2 * STALE_CONTACTS
};

enum { BOTH_PHASES = (1 << PHASES) - 1 };

/* The blocks of a phase: how many there are, and the first few. */
enum { FEW_MEMBERS = 2 };
typedef struct hex_members {
    int32_t count;
    uint16_t blocks[FEW_MEMBERS];
} hex_members;

struct hex_bodies {
    const hex_world *world;
    const hex_field_passes *passes; /* during an update */
    uint16_t *fluids;               /* by block */
    int32_t *weights;               /* by fluid: a liquid's density, and 0 for gas */
    hex_members members[PHASES];
    hex_plot *plots; /* by chunk */
    uint8_t *stale;  /* likewise */
    hex_indices to_label, to_join, to_contact, to_finish;
    bool with_sheets; /* the update is for the longer rings too */
    uint32_t phases;  /* the set that the update is for */
    bool gas_awaited; /* all of `to_label` is there only for its gas */
    hex_cells no_cells, all_cells;
    hex_labeller *labellers;
    int labeller_count;

    hex_object_pool body_stock, link_stock;
    hex_link **links; /* a hash table */
    size_t hashed_links, link_slots;
    hex_links stirred; /* those that have changed, are uneven, or may be in a ring that can turn */
    hex_links emptied;

    hex_pieces queue, neighbours;
    HEX_ARRAY(hex_search) searches;
};

static inline hex_map *hex_map_near(const hex_bodies *bodies, const hex_plot *plot, int way, int phase) {
    return &bodies->plots[plot->near[way]].maps[phase];
}

static inline const hex_cells *hex_lesser_cells(const hex_bodies *bodies, const hex_map *map) {
    return map->lesser ? &map->lesser->cells : &bodies->no_cells;
}

static inline int32_t hex_piece_top(const hex_bodies *bodies, const hex_piece *piece) {
    return bodies->plots[piece->chunk].origin.y + piece->crown / CHUNK_LAYER;
}

/* The height of the top of the piece's body. */
static inline int32_t hex_head_of(const hex_bodies *bodies, const hex_piece *piece) {
    return piece->body ? hex_body_top(piece->body) : hex_piece_top(bodies, piece);
}

/* bodies.c. Null if no liquid is levelled. */
hex_bodies *hex_bodies_create(const hex_world *world, const bool *levelled);
void hex_bodies_destroy(hex_bodies *bodies);
void hex_bodies_note(hex_bodies *bodies, int32_t chunk, uint32_t phases);
/* The contacts of a chunk, and of those along a set of ways from it, are out of date. */
void hex_note_contacts(hex_bodies *bodies, int32_t chunk, uint32_t ways);

/* update.c. Stress needs only the bodies of liquid; levelling needs all, and their links. */
void hex_update_liquids(hex_fields *fields);
void hex_update_links(hex_fields *fields, bool with_sheets);

/* join.c */
hex_body *hex_body_for(hex_bodies *bodies, hex_piece *piece);
void hex_leave_body(hex_bodies *bodies, hex_piece *piece);
/* Frees it if nothing needs it. */
void hex_release_body(hex_bodies *bodies, hex_body *body);
/* For a main piece whose cells have changed. */
void hex_renew_main(hex_bodies *bodies, hex_piece *piece);
/* Puts a piece in one body with all those that it is joined to. */
void hex_join(hex_bodies *bodies, hex_piece *piece);
/* Splits the bodies that have fallen apart. Each part must hold one of the labellers' seeds, which are used up. */
void hex_split(hex_bodies *bodies);

/* links.c */
void hex_file_hosts(const hex_plot *plot);
void hex_unfile_hosts(hex_bodies *bodies, hex_plot *plot);
void hex_file_contacts(hex_bodies *bodies, hex_plot *plot);
/* A link that this leaves empty, but may be filled again at once, stays until hex_drop_empty_links. */
void hex_unfile_contacts(hex_bodies *bodies, hex_plot *plot);
void hex_measure_link(const hex_bodies *bodies, hex_link *link);
void hex_drop_empty_links(hex_bodies *bodies);
void hex_stir_link(hex_bodies *bodies, hex_link *link, bool stirred);

#endif
