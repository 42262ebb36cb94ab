/* Conduits: the holes, pipes and siphons of a liquid that flows. They carry by their section and the root of the head.
 *
 * A conduit is a connected set of vertical runs of the liquid that are full up to a roof. Its mouths are the columns
 * beside it that have gas above them, perhaps over a lighter liquid, and the places where it can spout. Cells go only
 * between mouths that open to the same gas, so trapped air holds. No result depends on the order in which runs or
 * mouths are found, or on their labels. */
#ifndef HEX_FIELDS_LEVELLING_CONDUITS_H
#define HEX_FIELDS_LEVELLING_CONDUITS_H

#include "fields/levelling/levelling.h"

/* A component of gas. */
typedef struct hex_gas {
    const void *id; /* a flat one may have none */
    int32_t top;
} hex_gas;

/* Cells that stand on each other. */
typedef struct hex_vertical_run {
    hex_point top;
    int32_t bottom;
} hex_vertical_run;

enum { IDLE, SOURCE, SINK };

typedef struct hex_mouth {
    hex_vertical_run opening; /* its own cells that touch the conduit. A spout has one */
    hex_gas gas;
    int32_t top;         /* the height of a column's top cell, or of the cell under a spout; it moves with the trades */
    int32_t cover;       /* the cells of a lighter liquid that lie on a column, which is then no sink */
    int32_t surface;     /* the height of a column's first gas */
    int32_t level;       /* a fraction: the true surface, or the top with the cover's weight */
    uint16_t directions; /* the set in which a spout throws; none for a column */
    uint8_t role;
    uint64_t draw;
    int64_t share; /* a source's weight and those of all before it; or a sink's speed, as a fraction */
} hex_mouth;

typedef struct hex_conduit {
    uint16_t fluid;
    hex_gas gas;   /* whose mouths it has. Lower gases are its roof. With no id, it has every mouth */
    bool given_up; /* it has met another gas that is no lower, so the search has stopped short */
    HEX_ARRAY(hex_vertical_run) runs;
    HEX_ARRAY(hex_mouth) mouths;
    hex_hash_map mouth_numbers; /* by a column's top cell, or by spout: 1 + its index */
    int32_t lowest, highest;    /* of the mouths' `top`, whatever their gas. The second counts only columns */
} hex_conduit;

/* What is known of one chunk's flowing liquid. */
typedef struct hex_chunk_roofs {
    hex_mask roofed; /* the cells under a solid or another liquid */
    hex_mask held;   /* those over a gas whose stress is HEX_HELD, and the roofed ones at a brink */
} hex_chunk_roofs;

/* A set of chunks that can be listed. */
typedef struct hex_listed_chunks {
    hex_chunk_indices chunks;
    bool *has; /* by chunk */
} hex_listed_chunks;

typedef struct hex_conduit_seed {
    hex_point top;
    hex_gas gas;
} hex_conduit_seed;

typedef struct hex_section_search hex_section_search;

struct hex_conduits {
    const hex_components *components;
    hex_chunk_roofs **by_chunk; /* null where both masks are empty */
    hex_listed_chunks stale, held;
    hex_listed_chunks changed; /* the lowest chunk of each stack, until the roofs round it are in the next list */
    hex_listed_chunks roofed;  /* at least one of each conduit that is not level */
    int32_t last_moving;       /* the chunk in which a large component was last found to move */

    /* Of one tick. */
    hex_hash_map states;                   /* of liquid components, and of their links: see conduits.c */
    hex_hash_map visited;                  /* the top cells of runs: see below */
    hex_hash_map drained;                  /* the spouts that have a source */
    hex_hash_map claimed;                  /* the cells in one conduit's trades */
    hex_hash_map crest_numbers;            /* by the top of a run whose conduit spouts: 1 + an index into the next */
    HEX_ARRAY(hex_point) crests;           /* the highest cell of each such conduit */
    HEX_ARRAY(hex_vertical_run) held_runs; /* each from a held cell up */
    HEX_ARRAY(hex_conduit_seed) chains;    /* conduits that go on under trapped gas */
    hex_conduit conduit;
    hex_section_search *search;
};

/* The values of `visited`. A level conduit has no column that is two cells above another mouth. */
enum { VISITED = 1, LEVEL, GIVEN_UP };

/* Stands for a fluid: a cell of the conduit's liquid that has a direction, and so is in the air. */
enum { AIRBORNE = MIXED - 1 };

/* The fluid at a place, as a conduit of one liquid sees it. */
static inline uint16_t hex_content_at(const hex_components *components, uint16_t liquid, hex_point at) {
    const uint16_t fluid = hex_fluid_at(components, at);
    if (fluid != liquid) return fluid;
    const hex_chunk *chunk = hex_world_chunk(components->world, hex_grid_chunk_of(&components->world->grid, at));
    return hex_chunk_byte(chunk, HEX_PLANE_DIRECTION, hex_wrapped_index(at)) == HEX_STILL ? liquid : AIRBORNE;
}

static inline bool hex_is_open(uint16_t content) { return content == HEX_AIR || content == AIRBORNE; }

static inline hex_point hex_at_height(hex_point at, int32_t y) { return (hex_point){at.x, y, at.z}; }

/* Moves `at` from a cell of the liquid to the top of its run, and returns the content above that. */
static inline uint16_t hex_climb(const hex_components *components, uint16_t liquid, hex_point *at) {
    for (;; at->y++) {
        const uint16_t above = hex_content_at(components, liquid, hex_at_height(*at, at->y + 1));
        if (above != liquid) return above;
    }
}

/* The set of a cell's sides at which it could leave and fall. */
static inline uint32_t hex_brinks_of(const hex_components *components, uint16_t liquid, hex_point at) {
    uint32_t sides = 0;
    for (int side = 0; side < HEX_SIDES; side++) {
        const hex_point beside = hex_point_plus(at, hex_side(side));
        if (hex_is_open(hex_content_at(components, liquid, beside)) &&
            hex_is_open(hex_content_at(components, liquid, hex_point_plus(beside, HEX_DOWN))))
            sides |= 1U << side;
    }
    return sides;
}

static inline const hex_local_component *hex_local_of(const hex_components *components, int phase, hex_point at) {
    return hex_local_at(&components->by_chunk[hex_grid_chunk_of(&components->world->grid, at)].maps[phase],
                        hex_wrapped_index(at));
}

/* Null if the cell is no liquid's, and perhaps if that is flat or isolated. The cell is in the world. */
static inline const hex_component *hex_liquid_at(const hex_components *components, hex_point at) {
    const hex_local_component *local = hex_local_of(components, LIQUID, at);
    return local ? local->component : NULL;
}

static inline hex_point hex_place_in(const hex_chunk_labels *labels, int row, uint32_t x) {
    return (hex_point){labels->origin.x + (int32_t)x, labels->origin.y + row / CHUNK_Z,
                       labels->origin.z + row % CHUNK_Z};
}

static inline int32_t hex_run_length(hex_vertical_run run) { return run.top.y - run.bottom + 1; }

static inline void hex_listed_chunks_add(hex_listed_chunks *set, int32_t chunk) {
    if (!set->has[chunk]) *HEX_PUSH(set->chunks) = chunk;
    set->has[chunk] = true;
}

/* The last takes its place in the list. */
static inline void hex_listed_chunks_remove(hex_listed_chunks *set, size_t index) {
    set->has[set->chunks.items[index]] = false;
    set->chunks.items[index] = set->chunks.items[--set->chunks.count];
}

/* conduits.c. Null if no liquid flows. */
hex_conduits *hex_conduits_create(const hex_components *components);
void hex_conduits_destroy(hex_conduits *conduits);
/* `planes` is the set that may have changed in the chunk. */
void hex_note_conduits(hex_conduits *conduits, int32_t chunk, uint32_t planes);
/* Proposes the trades of the conduits that have a held cell or an uneven link. Returns whether any can carry. */
bool hex_trade_conduits(hex_leveller *leveller, const hex_component_links *uneven);
/* After that: whether a liquid is left to the cycles of two, as it is still and no conduit can carry it. */
bool hex_is_settled(hex_conduits *conduits, const hex_component *liquid);

/* roofs.c. Brings the stale chunks' masks up to date. */
void hex_update_roofs(hex_conduits *conduits);
/* Lists again the roofed chunks whose conduits may have changed, or whose mouths may have. */
void hex_wake_roofs(hex_conduits *conduits);

/* stillness.c. Whether no column of it moves. */
bool hex_is_still(hex_conduits *conduits, const hex_component *liquid);

/* mouths.c. Fills in `conduits->conduit`, from a run that is not yet visited. */
void hex_find_conduit(hex_conduits *conduits, hex_point top, hex_gas gas);
/* For the top cell of a run: how many cells of one lighter liquid lie between it and a gas. 0 if the run is no such
 * column, or has gas beside it or is held, since it is then a conduit. */
int32_t hex_cover_of(const hex_components *components, hex_point top);

/* section.c. The narrowest section between the conduit's sources and its sinks, which is at most `most`. */
int32_t hex_find_section(hex_conduits *conduits, int32_t most);
void hex_section_search_destroy(hex_section_search *search);

/* discharge.c. Each proposes trades unless the leveller is probing, and returns whether any could be made. */
bool hex_discharge(hex_leveller *leveller);
/* Lets liquid out at a held run that has no source, and gas in at its conduit's crest. */
bool hex_glug(hex_leveller *leveller, hex_vertical_run run);

#endif
