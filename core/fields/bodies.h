/* The connected bodies of gas and of each levelled liquid, and where unlike ones touch. Private to core/fields.
 *
 * Each chunk is labelled alone, into pieces. Contacts say which pieces touch: like ones make up a body, and unlike
 * ones are filed by height in the link between their bodies. An update redoes only the chunks that changed. */
#ifndef HEX_FIELDS_BODIES_H
#define HEX_FIELDS_BODIES_H

#include "base/stock.h"
#include "fields/runs.h"
#include "fields/shelves.h"
#include "fields/state.h"

/* A fluid is a liquid's block, HEX_AIR for every gas, or WALL. */
static inline bool hex_is_liquid(uint16_t fluid) { return fluid != HEX_AIR && fluid != WALL; }

/* The two ends of a contact or a link. */
enum { HEAVY, LIGHT, ENDS };

typedef struct hex_body {
    hex_shelves pieces;    /* by their tops */
    hex_node *links[ENDS]; /* by the end that it is */
    uint32_t piece_count, link_count;
    bool hub; /* it has had many links. Only the links between two hubs are in the hash table */
    uint16_t fluid;
    uint32_t searches; /* join.c: how many are under way in it */
    uint32_t vertex;   /* rings.c: 1 + its index in the graph that is being searched, or 0 */
} hex_body;

typedef struct hex_piece {
    hex_node in_body;
    hex_body *body;
    hex_node *contacts[ENDS], *joints[ENDS]; /* by the end that it is */
    uint64_t crown;                          /* the hex_place_number of its last cell, which is a highest one */
    uint16_t fluid;

    uint32_t search;               /* join.c: 1 + the search that has found it, or 0 */
    struct hex_piece *found_after; /* by the same search */
} hex_piece;

static inline int32_t hex_piece_top(const hex_piece *piece) { return (int32_t)(piece->crown >> 32); }
static inline int32_t hex_body_top(const hex_body *body) { return body->pieces.items[body->pieces.count - 1].key; }

/* Some cells of one row, each of which touches the other piece in a direction. */
typedef struct hex_touch {
    uint32_t cells;
    uint16_t next; /* 1 + the index of the contact's next touch, or 0 */
    uint8_t row;
    uint8_t direction : 4;
    uint8_t end : 1; /* of these cells */
} hex_touch;

/* Contacts are filed by the heavy cells' height, those at their sides before those on top. */
static inline int32_t hex_contact_key(int32_t height, bool on_top) { return 2 * height + on_top; }

/* Two pieces of one fluid are a joint, and have only `ends`. */
typedef struct hex_contact {
    hex_piece *ends[ENDS];
    hex_node of_end[ENDS], in_link;
    struct hex_link *link;
    const hex_touch *touches; /* the sheet's */
    int32_t key, chunk;
    uint16_t first_touch;
} hex_contact;

static inline bool hex_is_joint(const hex_contact *contact) {
    return contact->ends[HEAVY]->fluid == contact->ends[LIGHT]->fluid;
}

/* The list of one end that it is in. */
static inline hex_node **hex_list_for(const hex_contact *contact, int end) {
    return &(hex_is_joint(contact) ? contact->ends[end]->joints : contact->ends[end]->contacts)[end];
}

static inline hex_contact *hex_contact_of(hex_node *node, int end) { return OWNER(node - end, hex_contact, of_end); }

typedef struct hex_link {
    hex_body *ends[ENDS];
    hex_node of_end[ENDS], in_stirred;
    hex_shelves contacts;
    struct hex_link *same_hash;
    bool stirred;
} hex_link;

static inline hex_link *hex_link_of(hex_node *node, int end) { return OWNER(node - end, hex_link, of_end); }

_Static_assert(sizeof(hex_body) <= HEX_STOCK_ITEM && sizeof(hex_link) <= HEX_STOCK_ITEM, "they come from stocks");

/* The contacts within a chunk, or across its border with one neighbour. One allocation holds both arrays. */
typedef struct hex_sheet {
    hex_contact *contacts;
    uint32_t count;
    bool stale;
} hex_sheet;

/* A chunk owns the borders toward these. Odd rows lie further along +x, so it also touches one chunk aslant. */
enum { WITHIN, TOWARD_X, TOWARD_Y, TOWARD_Z, TOWARD_XZ, SHEETS };

static inline hex_point hex_sheet_step(int sheet) {
    return (hex_point){sheet == TOWARD_X || sheet == TOWARD_XZ, sheet == TOWARD_Y, sheet >= TOWARD_Z};
}

typedef struct hex_map {
    hex_runs *runs; /* owned, unless it is one of the plain ones */
    hex_piece *pieces;
    uint32_t piece_count, version;
    bool stale;
    hex_sheet sheets[SHEETS];
} hex_map;

/* A contact on its way into a sheet. */
typedef struct hex_draft {
    uint64_t key;
    uint16_t slot, first_touch;
} hex_draft;

/* One thread's scratch memory. */
typedef struct hex_labeller {
    hex_runs runs;
    uint16_t labels[CHUNK_CELLS], parents[CHUNK_CELLS];
    uint16_t slots[UINT16_MAX + 1]; /* a hash table of `drafts`, which is never cleared: see contacts.c */
    hex_draft drafts[4 * CHUNK_CELLS];
    hex_touch touches[4 * CHUNK_CELLS];
} hex_labeller;

typedef HEX_ARRAY(hex_piece *) hex_pieces;

/* For the parts of a body that may have fallen apart. */
typedef struct hex_search {
    uint32_t parent, waiting;
    hex_piece *first, *last; /* of those that it has found */
} hex_search;

struct hex_bodies {
    const hex_world *world;
    uint16_t fluids[HEX_NO_BLOCK]; /* by block */
    int32_t weights[HEX_NO_BLOCK]; /* by fluid: a liquid's density, and 0 for gas */
    hex_map *maps;                 /* by chunk */
    hex_runs all_wall, all_fluid;  /* the plain ones */
    uint16_t plain_labels[2];
    hex_indices stale_maps, stale_borders; /* a border is chunk * SHEETS + which */
    hex_labeller *labellers;
    int labeller_count;

    hex_stock body_stock, link_stock;
    hex_link **links; /* a hash table */
    size_t hashed_links, link_slots;
    hex_node *stirred; /* the links that have changed, or may be in a ring that can turn */

    hex_pieces seeds, queue;
    HEX_ARRAY(hex_search) searches;
};

/* bodies.c. Null if no liquid is levelled. */
hex_bodies *hex_bodies_create(const hex_world *world, const bool *levelled);
void hex_bodies_destroy(hex_bodies *bodies);
void hex_bodies_note(hex_bodies *bodies, int32_t chunk);
void hex_bodies_update(hex_bodies *bodies, hex_pool *pool);

/* label.c and contacts.c. Any thread may call them, on a map or a sheet that is empty. */
void hex_label_chunk(hex_bodies *bodies, int32_t chunk, hex_labeller *scratch);
void hex_find_contacts(hex_bodies *bodies, int32_t chunk, int which, hex_labeller *scratch);

/* join.c */
void hex_leave_body(hex_bodies *bodies, hex_piece *piece);
/* Gives a body to a piece that has none, and to all those that it is joined to. */
void hex_join(hex_bodies *bodies, hex_piece *piece);
/* Splits the bodies that have fallen apart. Each part must hold one of the `seeds`, which are used up. */
void hex_split(hex_bodies *bodies);

/* links.c */
void hex_file_contact(hex_bodies *bodies, hex_contact *contact);
void hex_unfile_contact(hex_bodies *bodies, hex_contact *contact);
void hex_stir_link(hex_bodies *bodies, hex_link *link, bool stirred);

#endif
