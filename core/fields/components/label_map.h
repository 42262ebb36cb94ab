/* The gas of one chunk, or its levelled liquids, as bit masks cut into local components.
 *
 * Nearly all the cells of a phase are usually in one of them, the main local, whose mask is worked on in vectors. The
 * others are the minors. They share one mask, in which each run of cells along x has a label.
 *
 * A flat component lies in one layer. It has no depth and cannot trade with one neighbour alone, so it matters only to
 * the search for long cycles. On the ticks without one, minors that are plainly flat get no label. */
#ifndef HEX_FIELDS_COMPONENTS_LABEL_MAP_H
#define HEX_FIELDS_COMPONENTS_LABEL_MAP_H

#include "fields/components/bucket_list.h"
#include "grid/chunk.h"

/* A fluid is a liquid's block, HEX_AIR for every gas, or WALL. MIXED stands for several liquids. */
enum { WALL = UINT16_MAX, MIXED = WALL - 1 };

static inline bool hex_is_liquid(uint16_t fluid) { return fluid != HEX_AIR && fluid != WALL; }

enum { GAS, LIQUID, PHASES };

/* A way leads to one of the chunks that adjoin. Odd rows lie further along +x, so two are diagonal. `way ^ 1` leads
 * back. */
enum { RIGHT, LEFT, AFTER, BEFORE, ABOVE, BELOW, AFTER_RIGHT, BEFORE_LEFT, SELF, NEAR, ALL_WAYS = (1 << SELF) - 1 };

static inline hex_point hex_way_step(int way) {
    static const hex_point steps[NEAR] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1},
                                          {0, 1, 0}, {0, -1, 0}, {1, 0, 1}, {-1, 0, -1}};
    return steps[way];
}

/* A set of a chunk's cells, with its four upright faces apart: a word for each layer, and a bit for each z or x. */
typedef struct hex_cell_set {
    uint32_t rows[CHUNK_ROWS];
    uint32_t faces[ABOVE][CHUNK_Y];
    uint16_t layers; /* the set that hold a cell */
    uint8_t ways;    /* the set whose faces do */
} hex_cell_set;

/* Sixteen words. Those above and below are rows. */
static inline const uint32_t *hex_face(const hex_cell_set *cells, int way) {
    if (way == ABOVE || way == BELOW) return cells->rows + (way == ABOVE ? CHUNK_ROWS - CHUNK_Z : 0);
    return cells->faces[way < ABOVE ? way : way - AFTER_RIGHT];
}

/* Cells of one fluid that are connected within one chunk. */
typedef struct hex_local_component {
    struct hex_component *component; /* a minor has none until a border edge or a link needs it */
    int32_t chunk;
    uint16_t fluid;
    uint16_t last_cell;     /* its last cell, which is a highest one */
    uint16_t first_edge;    /* 1 + an index into its map's, or 0 */
    int16_t top;            /* its key in its component's bucket list */
    uint8_t floor;          /* its lowest layer, if it is minor */
    uint8_t class_of_minor; /* classify.c */
    bool is_main;
    bool is_leaf; /* a minor joined to at most one main local, so its loss splits nothing */
    hex_list_node in_component;

    uint32_t search;                         /* connectivity.c: 1 + the search that has found it, or 0 */
    struct hex_local_component *found_after; /* by the same search */
} hex_local_component;

/* It may be in more than one layer. */
static inline bool hex_is_tall(const hex_local_component *local) {
    return local->is_main || local->last_cell / CHUNK_LAYER != local->floor;
}

/* Cells of one minor that follow each other along x. */
typedef struct hex_run {
    uint32_t cells;
    uint16_t label; /* an index into the local components */
    uint8_t row;
} hex_run;

/* All the minors of a label map. One allocation holds the local components and the runs too. */
typedef struct hex_minors {
    hex_cell_set cells;
    hex_mask all;               /* these, the main local, and the flat components that have no label */
    hex_mask starts;            /* the first cell of each run */
    uint16_t first[CHUNK_ROWS]; /* the number of the row's first run, if it has one */

    /* For finding contacts: see classify.c. */
    hex_mask merged;   /* the main local, and the minors that are joined to it through other chunks */
    hex_mask separate; /* the other minors, except the isolated ones */
    uint16_t merged_layers, separate_layers;
    bool classified; /* these have been set */

    uint32_t count, run_count;
    size_t size;
    hex_run *runs;
    hex_local_component locals[];
} hex_minors;

/* Two local components of one fluid that touch across a chunk border. Number 0 is the main local; the minors follow. */
typedef struct hex_border_edge {
    uint16_t own, other;
    uint16_t next; /* of the same local component: 1 + its index, or 0 */
    uint8_t way;
} hex_border_edge;

typedef HEX_ARRAY(hex_border_edge) hex_border_edges;

typedef struct hex_label_map {
    hex_cell_set *cells; /* the main local's; owned, unless they are none or all */
    hex_minors *minors;  /* or null */
    uint16_t fluid;      /* WALL if it has no cell */
    uint8_t main_ways;   /* the set along which the main local is joined to another main one */
    bool changed;        /* in the update that is under way */
    bool has_flats;      /* with no label */
    uint32_t version;
    hex_local_component main; /* its fluid is WALL if there is none */
    hex_border_edges edges;   /* all the others */
    hex_minors *old_minors;   /* what `minors` was before the last change, and the memory for the next */
} hex_label_map;

HEX_INLINE int hex_run_at(const hex_mask *starts, const uint16_t *first, int row, int x) {
    return first[row] + __builtin_popcount(starts->rows[row] << (CHUNK_X - 1 - x)) - 1;
}

/* The run that has a cell. One must. */
HEX_INLINE const hex_run *hex_run_of(const hex_minors *minors, int row, int x) {
    return &minors->runs[hex_run_at(&minors->starts, minors->first, row, x)];
}

/* The cells of the run that starts at `x`, or from there to its end. */
HEX_INLINE uint32_t hex_run_from(uint32_t cells, uint32_t starts, int x) {
    const uint32_t later = (starts | ~cells) & ~1U << x;
    return (later & -later) - (1U << x);
}

/* The number of the local component that has a cell. One of the map's must. */
HEX_INLINE int hex_number_at(const hex_label_map *map, int row, int x) {
    const hex_minors *minors = map->minors;
    if (!minors || !(minors->cells.rows[row] >> x & 1)) return 0;
    return 1 + hex_run_of(minors, row, x)->label;
}

HEX_INLINE hex_local_component *hex_local_by_number(hex_label_map *map, int number) {
    return number ? &map->minors->locals[number - 1] : &map->main;
}

/* All its cells. */
HEX_INLINE const uint32_t *hex_map_rows(const hex_label_map *map) {
    return map->minors ? map->minors->all.rows : map->cells->rows;
}

static inline bool hex_map_has(const hex_label_map *map, int cell) {
    return hex_map_rows(map)[cell / CHUNK_X] >> cell % CHUNK_X & 1;
}

/* The local component that has a cell. Null if none does, or the cell is in a flat component with no label. */
static inline const hex_local_component *hex_local_at(const hex_label_map *map, int cell) {
    const int row = cell / CHUNK_X, x = cell % CHUNK_X;
    if (map->cells->rows[row] >> x & 1) return &map->main;
    const int number = hex_number_at(map, row, x);
    return number ? &map->minors->locals[number - 1] : NULL;
}

#endif
