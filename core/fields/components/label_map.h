/* The gas of one chunk, or its levelled liquids, as bit masks cut into connected pieces. Private to core/fields.
 *
 * Nearly all of a phase is one piece, the main one, whose mask is worked on in vectors. The lesser pieces share one
 * mask, whose runs along x have a label each.
 *
 * A sheet is a whole body that lies in one layer. It has no depth, and is even with all that it touches, so it matters
 * only to the longer rings. On other ticks the lesser pieces that are plainly sheets get no label. */
#ifndef HEX_FIELDS_COMPONENTS_LABEL_MAP_H
#define HEX_FIELDS_COMPONENTS_LABEL_MAP_H

#include "fields/components/bucket_list.h"
#include "grid/chunk.h"

/* A fluid is a liquid's block, HEX_AIR for every gas, or WALL. MIXED stands for several liquids. */
enum { WALL = UINT16_MAX, MIXED = WALL - 1 };

static inline bool hex_is_liquid(uint16_t fluid) { return fluid != HEX_AIR && fluid != WALL; }

enum { GAS, LIQUID, PHASES };

/* The ways to the chunks that adjoin one. Odd rows lie further along +x, so two lead aslant. `way ^ 1` leads back. */
enum { RIGHT, LEFT, AFTER, BEFORE, ABOVE, BELOW, AFTER_RIGHT, BEFORE_LEFT, SELF, NEAR, ALL_WAYS = (1 << SELF) - 1 };

static inline hex_point hex_way_step(int way) {
    static const hex_point steps[NEAR] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1},
                                          {0, 1, 0}, {0, -1, 0}, {1, 0, 1}, {-1, 0, -1}};
    return steps[way];
}

/* A set of a chunk's cells, with its four upright faces apart: a word for each layer, and a bit for each z or x. */
typedef struct hex_cells {
    uint32_t rows[CHUNK_ROWS];
    uint32_t faces[ABOVE][CHUNK_Y];
    uint16_t layers; /* the set that hold a cell */
    uint8_t ways;    /* the set whose faces do */
} hex_cells;

/* Sixteen words. Those above and below are rows. */
static inline const uint32_t *hex_face(const hex_cells *cells, int way) {
    if (way == ABOVE || way == BELOW) return cells->rows + (way == ABOVE ? CHUNK_ROWS - CHUNK_Z : 0);
    return cells->faces[way < ABOVE ? way : way - AFTER_RIGHT];
}

typedef struct hex_piece {
    struct hex_body *body; /* a lesser piece has none until a joint or a link needs it */
    int32_t chunk;
    uint16_t fluid;
    uint16_t crown;       /* its last cell, which is a highest one */
    uint16_t first_joint; /* 1 + an index into its map's, or 0 */
    int16_t top;          /* the height under which its body has it */
    uint8_t floor;        /* its lowest layer, if it is lesser */
    uint8_t sort;         /* motes.c */
    bool is_main;
    bool dangles; /* it is lesser, and joined to one main piece at most, so its loss parts nothing */
    hex_node in_body;

    uint32_t search;               /* join.c: 1 + the search that has found it, or 0 */
    struct hex_piece *found_after; /* by the same search */
} hex_piece;

/* It may be in more than one layer. */
static inline bool hex_is_tall(const hex_piece *piece) {
    return piece->is_main || piece->crown / CHUNK_LAYER != piece->floor;
}

/* Cells of one lesser piece that follow each other along x. */
typedef struct hex_run {
    uint32_t cells;
    uint16_t label; /* an index into the pieces */
    uint8_t row;
} hex_run;

/* One allocation holds the pieces and the runs too. */
typedef struct hex_lesser {
    hex_cells cells;
    hex_mask all;               /* with the main piece, and the sheets that are not among `cells` */
    hex_mask starts;            /* the first cell of each run */
    uint16_t first[CHUNK_ROWS]; /* the number of the row's first run, if it has one */

    /* For finding contacts: see motes.c. */
    hex_mask kin;     /* the main piece, and those that are in its body by way of other chunks */
    hex_mask notable; /* the others, but for the motes */
    uint16_t kin_layers, notable_layers;
    bool sifted; /* these have been set */

    uint32_t count, run_count;
    size_t size;
    hex_run *runs;
    hex_piece pieces[];
} hex_lesser;

/* Two pieces of one fluid that touch across a border. The main piece has the number 0, and the lesser follow. */
typedef struct hex_joint {
    uint16_t own, other;
    uint16_t next; /* of the same piece: 1 + its index, or 0 */
    uint8_t way;
} hex_joint;

typedef HEX_ARRAY(hex_joint) hex_joints;

typedef struct hex_map {
    hex_cells *cells;   /* the main piece's; owned, unless they are none or all */
    hex_lesser *lesser; /* or null */
    uint16_t fluid;     /* WALL if it has no cell */
    uint8_t main_ways;  /* the set along which the main piece is joined to another main one */
    bool changed;       /* in the update that is under way */
    bool has_sheets;    /* with no label */
    uint32_t version;
    hex_piece main;      /* its fluid is WALL if there is none */
    hex_joints joints;   /* all the others */
    hex_lesser *retired; /* what `lesser` was before the last change, and the memory for the next */
} hex_map;

HEX_INLINE int hex_run_at(const hex_mask *starts, const uint16_t *first, int row, int x) {
    return first[row] + __builtin_popcount(starts->rows[row] << (CHUNK_X - 1 - x)) - 1;
}

/* The run that has a cell. One must. */
HEX_INLINE const hex_run *hex_run_of(const hex_lesser *lesser, int row, int x) {
    return &lesser->runs[hex_run_at(&lesser->starts, lesser->first, row, x)];
}

/* The cells of the run that starts at `x`, or from there to its end. */
HEX_INLINE uint32_t hex_run_from(uint32_t cells, uint32_t starts, int x) {
    const uint32_t later = (starts | ~cells) & ~1U << x;
    return (later & -later) - (1U << x);
}

/* The number of the piece that has a cell. One of the map's must. */
HEX_INLINE int hex_number_at(const hex_map *map, int row, int x) {
    const hex_lesser *lesser = map->lesser;
    if (!lesser || !(lesser->cells.rows[row] >> x & 1)) return 0;
    return 1 + hex_run_of(lesser, row, x)->label;
}

HEX_INLINE hex_piece *hex_numbered(hex_map *map, int number) {
    return number ? &map->lesser->pieces[number - 1] : &map->main;
}

/* All its cells. */
HEX_INLINE const uint32_t *hex_map_rows(const hex_map *map) {
    return map->lesser ? map->lesser->all.rows : map->cells->rows;
}

static inline bool hex_map_has(const hex_map *map, int cell) {
    return hex_map_rows(map)[cell / CHUNK_X] >> cell % CHUNK_X & 1;
}

/* The piece that has a cell. Null if none does, or the cell is in a sheet with no label. */
static inline const hex_piece *hex_piece_at(const hex_map *map, int cell) {
    const int row = cell / CHUNK_X, x = cell % CHUNK_X;
    if (map->cells->rows[row] >> x & 1) return &map->main;
    const int number = hex_number_at(map, row, x);
    return number ? &map->lesser->pieces[number - 1] : NULL;
}

#endif
