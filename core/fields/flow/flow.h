/* The flow field: the shallow-water equations on the columns of liquid, which whole cells then follow.
 *
 * A column is what lies between a floor and the next ceiling at one place: some cells of one liquid, or none, and then
 * gas. A tile holds the columns over one chunk's ground plan, the highest of each place in its first sheet, the next in
 * its second, and so on. Tiles are a cache of the cells and of the surface records (grid/surface.h). */
#ifndef HEX_FIELDS_FLOW_FLOW_H
#define HEX_FIELDS_FLOW_FLOW_H

#include "fields/field.h"
#include "grid/surface.h"

/* Heights and volumes are in 1/FINE_CELL. The solver takes SOLVER_STEPS in a tick. */
enum { FINE_BITS = 14, FINE_CELL = 1 << FINE_BITS, SOLVER_STEPS = 4 };

/* A record's speeds are in 1/FINE_CELL cells a tick. The solver's are scaled so that one times a depth, shifted by
 * SPEED_BITS, is that column's half of what crosses an edge in a step. */
enum { SPEED_BITS = 20, SOLVER_SPEED = (1 << SPEED_BITS) / (3 * SOLVER_STEPS) };

enum { MOST_DEPTH = 64 * FINE_CELL };

/* Liquid that runs over a greater drop than this goes through the air. */
enum { BRINK_DROP = 5 * FINE_CELL / 2 };

/* The share of its ends' rounding errors, in 64ths, that an edge makes up for. A fifth leaves their squares least. */
enum { CORRECTION = 13 };

/* A sheet has a halo of one place. */
enum { SHEET_ROW = CHUNK_X + 2, SHEET_ROWS = CHUNK_Z + 2, SHEET_SIZE = SHEET_ROW * SHEET_ROWS };

static inline int hex_sheet_index(int x, int z) { return (z + 1) * SHEET_ROW + x + 1; }

/* A column's traits. */
enum {
    UNDER_LIQUID = 1, /* its ceiling is liquid, so its gas may be a bubble */
    HANGING = 2,      /* it stands on gas */
    DRAINING = 4,     /* HEX_COLUMN_DRAINS */
    PUT_OFF = 8,      /* by [focus], in this tick */
    FULL = 16,        /* its cells reach its ceiling, and not by their rounding alone */
    HAS_CELLS = 32,   /* it is more than a film */
    HELD = 64,        /* its lowest cell has HEX_HELD */
    UNSETTLED = 128,  /* its record is not the one that it would have at rest */
    /* Its floor is one flowing liquid that lies on another. Those are left to levelling, so only drops come in. */
    OVER_LAYER = 256,
    SEA_SHIFT = 9 /* the bits from here on are how fast it takes the sea's level, or 0 */
};

enum {
    NO_RECORD = -1,
    RECORD_PLANES = HEX_PLANE_OWED_1 + 1 - HEX_PLANE_LIQUID,
    OWED_SHIFT = FINE_BITS - 5,
    MOST_FINE = 127 * 256,                         /* in a record, so that a high byte can be rounded to the nearest */
    SPEED_RATIO = SOLVER_SPEED / (FINE_CELL >> 12) /* the solver's speed for a record's, in 1/4096 */
};

typedef struct hex_solver_state {
    int32_t depths[SHEET_SIZE], speeds[2][SHEET_SIZE], liquids[SHEET_SIZE];
} hex_solver_state;

/* Where a place has no column in a sheet, all is 0. Only the arrays up to `states` have their halo filled. */
typedef struct hex_sheet {
    int32_t floors[SHEET_SIZE], ceilings[SHEET_SIZE], traits[SHEET_SIZE];
    hex_solver_state states[2]; /* equal between ticks; each step reads one and writes the other */
    /* What has left in this tick by each side, if the column there that holds this one's floor starts lower, or as low
     * and the side is one of the first three. So each opening is in one column. */
    int32_t fluxes[HEX_SIDES][SHEET_SIZE];
    /* The rounding errors of whole cells: the volume that it is owed, and what has passed it toward sides 0 and 1. */
    int32_t errors[SHEET_SIZE], owed[2][SHEET_SIZE];

    /* These are in cells, and all but the last count from the floor. */
    int32_t counts[SHEET_SIZE]; /* of its liquid's cells */
    int32_t stood[SHEET_SIZE];  /* that, as the world still has it */
    int32_t plain[SHEET_SIZE];  /* under this, there is only fresh liquid and fresh air; -1 while it has `cells` */
    int32_t rooms[SHEET_SIZE];  /* the first cell above its liquid that is no gas */
    int32_t record_ys[SHEET_SIZE];

    int32_t cell_liquids[SHEET_SIZE];           /* 1 + an index into the field's. For a film, 0 if it is mixed */
    struct hex_column_cells *cells[SHEET_SIZE]; /* owned until they are written, once any that is not plain has moved */
    uint32_t moved[CHUNK_Z];
    uint64_t present[SHEET_ROWS]; /* a bit for each column, from the halo on */
} hex_sheet;

/* A set of a tile's places: a word for each z, and a bit for each x. */
typedef struct hex_places {
    uint32_t rows[CHUNK_Z];
} hex_places;

/* What a tile has written to one of its chunks in this tick. */
typedef struct hex_flow_writes {
    uint64_t changed_bits; /* of any cell */
    uint32_t near;         /* as in hex_chunk_change */
    bool has_records;
    hex_mask *cells; /* owned, or null */
} hex_flow_writes;

enum { TILES_AROUND = 9, OWN_TILE = 4 };

typedef struct hex_flow_tile {
    int32_t stack; /* the index of its lowest chunk */
    hex_point origin;
    uint64_t round;                             /* the last in which it was needed */
    struct hex_flow_tile *around[TILES_AROUND]; /* in that round; null where none was needed */
    HEX_ARRAY(hex_sheet *) sheets;              /* as many as it or a neighbour uses */
    int32_t used_sheets, seen_sheets;           /* by itself; and by any tile around, in this round */
    int16_t heights[CHUNK_LAYER];               /* how many columns each place has */
    hex_places stale;                           /* the world has changed there */
    hex_places wet;                             /* all that have a depth, a record or the sea */
    hex_places strays;                          /* those with a record that no column owns */
    hex_places held, on_sea;
    hex_places layered;    /* those with more than one column */
    hex_places underflows; /* those with a flux in this tick to or from a column that is not the highest */
    int other_liquid;      /* one that its scan has met, and that is not the field's sole one; or 0 */
    hex_places seeds;      /* those that were awake when the round began */
    hex_places work;       /* all that can change in this tick */
    hex_places moved;      /* in any sheet */
    hex_places restless;   /* those that the next tick must look at */
    hex_places put_off;    /* those with such a column, if there are any */
    bool has_put_off;
    hex_flow_writes writes[]; /* by the chunk's height */
} hex_flow_tile;

/* What is known of a stack of chunks, whether or not it has a tile. */
typedef struct hex_flow_stack {
    hex_flow_tile *tile;
    hex_places *awake; /* owned, or null. Every edge between two places outside it carries nothing */
} hex_flow_stack;

typedef struct hex_flowing_liquid {
    uint64_t fresh;
    int32_t fluidity, drag; /* fractions */
    int32_t mark;
    int32_t gravity;   /* the speed that a slope of 1 at one side adds in a step, over FINE_CELL, as a fraction */
    int32_t diffusion; /* the speed of diffusion for a depth of 1/FINE_CELL, as a fraction */
} hex_flowing_liquid;

/* A block's kind is one of these, or else its liquid, from 1 on. */
enum { MOST_FLOWING = 250, GAS_KIND, SOLID_KIND, OTHER_LIQUID_KIND };

typedef struct hex_block_run {
    int16_t start;
    int16_t plain_end; /* the first cell that is not fresh liquid or fresh air, or INT16_MAX */
    uint8_t kind;
} hex_block_run;

/* A column as it is found, with heights in the world. */
typedef struct hex_found_column {
    int16_t floor, top, plain_end, room_end, ceiling;
    uint16_t liquid, traits;
} hex_found_column;

/* One thread's memory. */
typedef struct hex_flow_scratch {
    _Alignas(64) hex_block_run *runs; /* for each x of a row, room for the world's height and one more */
    int16_t *records;                 /* likewise */
    hex_found_column *columns;        /* room for one place's */
    HEX_ARRAY(uint64_t) wet_rows;
} hex_flow_scratch;

typedef struct hex_flow hex_flow;

/* The vector code. */
typedef struct hex_flow_code {
    void (*scan)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch);
    void (*solve)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch);
    /* Moves whole cells over the edges toward the field's `side`, from the places of its `parity`. */
    void (*transfer)(const hex_flow *flow, hex_flow_tile *tile);
    /* Ends a tile's tick: writes its cells and its records, unless the field is probing, and finds `restless`. */
    void (*store)(const hex_flow *flow, hex_flow_tile *tile);
} hex_flow_code;
HEX_DECLARE_VARIANTS(hex_flow_code, hex_flow_code);

typedef HEX_ARRAY(hex_flow_tile *) hex_flow_tiles;
typedef HEX_ARRAY(int32_t) hex_stack_list;

struct hex_flow {
    const hex_fields *fields;
    const hex_flow_code *code;
    hex_flow_scratch *scratches;
    int scratch_count;

    hex_physics physics; /* with no sides if the sea's block does not flow */
    uint8_t *kinds;      /* by block */
    hex_flowing_liquid liquids[MOST_FLOWING + 1];
    int liquid_count;
    /* Until two liquids have been met, tiles do not keep track of them, and the fast paths are used. The result is the
     * same. */
    int sole_liquid; /* the one that has, or 0 */
    bool is_mixed;
    uint8_t marked[HEX_LIQUID_MARK + 1]; /* the liquid of each mark */
    uint64_t air;
    int32_t deepest; /* deeper liquid moves as this does, which keeps a wave's speed within the step's */

    hex_flow_stack *stacks;
    int32_t stack_count, stack_height; /* in chunks */
    hex_stack_list awake;              /* those that have the mask */
    hex_flow_tiles tiles, needed, worked;
    uint64_t round;
    bool is_stirred; /* some record is known to have HEX_COLUMN_MOVES */

    /* For the pass that is under way. */
    bool probing; /* only where anything would move is wanted */
    int step;     /* the solver's */
    int side, parity;
    uint64_t key; /* of this tick's draws */
};

static inline bool hex_has_place(const hex_places *places, int x, int z) { return places->rows[z] >> x & 1; }
static inline void hex_add_place(hex_places *places, int x, int z) { places->rows[z] |= 1U << x; }

static inline bool hex_any_place(const hex_places *places) {
    uint32_t any = 0;
    for (int z = 0; z < CHUNK_Z; z++) any |= places->rows[z];
    return any;
}

static inline int32_t hex_tile_chunk(const hex_flow *flow, const hex_flow_tile *tile, int32_t y) {
    return tile->stack + y / CHUNK_Y * flow->stack_count;
}

/* One column, and where it is. */
typedef struct hex_flow_column {
    hex_flow_tile *tile;
    hex_sheet *sheet;
    int x, z, index; /* the last is into the sheet's arrays */
} hex_flow_column;

/* Its item of one of those. */
#define OF(column, array) ((column).sheet->array[(column).index])

static inline hex_flow_column hex_column_in(hex_flow_tile *tile, int sheet, int x, int z) {
    return (hex_flow_column){tile, tile->sheets.items[sheet], x, z, hex_sheet_index(x, z)};
}

/* In cells. */
static inline int32_t hex_floor_of(hex_flow_column column) { return OF(column, floors) >> FINE_BITS; }
static inline int32_t hex_top_of(hex_flow_column column) { return hex_floor_of(column) + OF(column, counts); }

static inline uint64_t hex_column_number(hex_flow_column column) {
    const hex_point origin = column.tile->origin;
    return hex_place_number((hex_point){origin.x + column.x, hex_floor_of(column), origin.z + column.z});
}

/* field.c */
extern const hex_field_type hex_flow_field;

/* tiles.c */
void hex_wake_places(hex_flow *flow, int32_t stack, const hex_places *places);
/* Brings up to date the tiles round these awake stacks, and lists in `worked` those in which anything can change. */
void hex_ready_tiles(hex_flow *flow, const int32_t *stacks, size_t count);
bool hex_may_be_near_liquid(const hex_flow *flow, const hex_flow_tile *tile, const hex_places *places);
hex_sheet *hex_add_sheet(hex_flow_tile *tile);
/* Frees the tiles that none of the last so many rounds has needed. */
void hex_drop_tiles(hex_flow *flow, uint64_t idle_rounds);

/* columns.c. Makes a place's columns anew from its runs of blocks, which end with one at the world's top, and the
 * heights of its records. */
void hex_find_columns(const hex_flow *flow, hex_flow_tile *tile, int x, int z, const hex_block_run *runs,
                      const int16_t *records, int record_count, hex_found_column *room);
/* Notes that these cells of the chunk at a height, which are at those places, may not be fresh. */
void hex_end_plain(hex_flow_tile *tile, const hex_places *places, int32_t bottom, const hex_mask *cells);
/* Clears a place's records that lie in a wall, or under another of the same column. */
void hex_clear_strays(const hex_flow *flow, hex_flow_tile *tile, int x, int z);

/* transfers.c. Moves whole cells through each opening that still has a flux, from a place toward the field's `side`. */
void hex_cross_places(const hex_flow *flow, hex_flow_tile *tile, int x, int z);

/* outlets.c. Lets cells through holes in floors, and in from and out to the sea. */
void hex_run_outlets(const hex_flow *flow, hex_flow_tile *tile);

/* cells.c. Heights count from each column's floor. */
/* Moves cells from the part of one column that is above a height into another, at the same depths. */
void hex_pass_cells(const hex_flow *flow, hex_flow_column from, hex_flow_column to, int32_t sill, int count);
/* Puts a column's cell into the gas of another at `y`, with a direction and a speed in 1/FINE_CELL. False if that is no
 * gas. */
bool hex_throw_cell(const hex_flow *flow, hex_flow_column from, int height, hex_flow_column to, int32_t y,
                    int direction, int32_t speed);
/* Makes or destroys cells at a column's top. */
void hex_set_cell_count(const hex_flow *flow, hex_flow_column column, int liquid, int count);
/* Makes the world's cells what they now are here. */
void hex_write_column(const hex_flow *flow, hex_flow_column column);

#endif
