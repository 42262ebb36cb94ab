/* The flow field: the shallow-water equations on the columns of liquid, which whole cells then follow.
 *
 * A column is what lies between a floor and the next ceiling at one place: some cells of one liquid, or none, and then
 * gas. A tile holds the columns over one chunk's ground plan, the lowest of each place in its first sheet, the next in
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

/* Liquid that runs over a greater drop than this goes through the air. */
enum { BRINK_DROP = 5 * FINE_CELL / 2 };

/* A sheet has a halo of one place. */
enum { SHEET_ROW = CHUNK_X + 2, SHEET_ROWS = CHUNK_Z + 2, SHEET_SIZE = SHEET_ROW * SHEET_ROWS };

static inline int hex_sheet_index(int x, int z) { return (z + 1) * SHEET_ROW + x + 1; }

/* A column's traits. */
enum {
    UNDER_LIQUID = 1, /* its ceiling is liquid, so its gas may be a bubble */
    HANGING = 2,      /* it stands on gas */
    DRAINING = 4,     /* HEX_COLUMN_DRAINS */
    PUT_OFF = 8,      /* by [focus], in this tick */
    FULL = 16,        /* its cells reach its ceiling */
    HAS_CELLS = 32,   /* it is more than a film */
    SEA_SHIFT = 8     /* the bits from here on are how fast it takes the sea's level, or 0 */
};

/* A surface record, out of its planes. All zero is none. */
typedef struct hex_surface_record {
    int16_t surface, speeds[2];
    int8_t owed[2];
    uint8_t marks; /* HEX_PLANE_LIQUID */
    uint8_t unused;
} hex_surface_record;

enum { NO_RECORD = -1, OWED_SHIFT = FINE_BITS - 5 };

/* What the solver does not need of a column. Heights are in cells, and all but the first two count from the floor. */
typedef struct hex_column {
    int16_t floor, record_y;
    int16_t count;  /* of its liquid's cells */
    int16_t stood;  /* that, as the world still has it */
    int16_t room;   /* the first cell above them that is no gas */
    int16_t plain;  /* under this, the world has only fresh liquid and fresh air */
    int16_t loaded; /* the length of `cells` */
    int16_t spilt;  /* cells that have come in this tick with no volume before them */
    uint8_t liquid; /* of its cells: 1 + an index into the field's, or 0 */
    bool held;      /* its lowest cell has HEX_HELD */
    hex_surface_record record;
    /* The rounding errors of whole cells: the volume that it is owed, and what has passed it toward sides 0 and 1. */
    int32_t error, owed[2];
    uint64_t *cells; /* owned, until they are written: from the floor up, once any that is not plain has moved */
} hex_column;

typedef struct hex_solver_state {
    int32_t depths[SHEET_SIZE], speeds[2][SHEET_SIZE], liquids[SHEET_SIZE];
} hex_solver_state;

/* Where a place has no column in a sheet, all is 0. */
typedef struct hex_sheet {
    int32_t floors[SHEET_SIZE], ceilings[SHEET_SIZE], traits[SHEET_SIZE];
    hex_solver_state states[2]; /* equal between ticks; each step reads one and writes the other */
    /* What has left in this tick by each side, if the column there that holds this one's floor starts lower, or as low
     * and the side is one of the first three. So each opening is in one column. */
    int32_t fluxes[HEX_SIDES][CHUNK_LAYER];
    uint32_t moved[CHUNK_Z];
    hex_column columns[CHUNK_LAYER];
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
    int32_t used_sheets;
    int16_t heights[CHUNK_LAYER]; /* how many columns each place has */
    hex_places stale;             /* the world has changed there */
    hex_places wet;               /* all that have a depth, a record or the sea */
    hex_places strays;            /* those with a record that no column owns */
    hex_places held, on_sea;
    hex_places seeds;    /* those that were awake when the round began */
    hex_places work;     /* all that can change in this tick */
    hex_places moved;    /* in any sheet */
    hex_places restless; /* those that the next tick must look at */
    hex_places put_off;  /* those with such a column, if there are any */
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
    uint8_t mark;
} hex_flowing_liquid;

/* A block's kind is one of these, or else its liquid, from 1 on. */
enum { MOST_FLOWING = 250, GAS_KIND, SOLID_KIND, OTHER_LIQUID_KIND };

typedef struct hex_block_run {
    int16_t start;
    uint8_t kind;
} hex_block_run;

/* One thread's memory. */
typedef struct hex_flow_scratch {
    _Alignas(64) hex_block_run *runs; /* for each x of a row, room for the world's height and one more */
    int16_t *records;                 /* likewise */
    HEX_ARRAY(uint64_t) wet_rows;
} hex_flow_scratch;

typedef struct hex_flow hex_flow;

/* The vector code. */
typedef struct hex_flow_code {
    void (*scan)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch);
    void (*solve)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch);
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
    uint8_t marked[HEX_LIQUID_MARK + 1]; /* the liquid of each mark */
    uint64_t air;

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
typedef struct hex_column_ref {
    hex_flow_tile *tile;
    hex_sheet *sheet;
    hex_column *column;
    int x, z, index; /* the last is into the sheet's padded arrays */
} hex_column_ref;

static inline hex_column_ref hex_column_in(hex_flow_tile *tile, int sheet, int x, int z) {
    hex_sheet *own = tile->sheets.items[sheet];
    return (hex_column_ref){tile, own, &own->columns[z * CHUNK_X + x], x, z, hex_sheet_index(x, z)};
}

static inline hex_point hex_column_point(hex_column_ref ref, int height) {
    return (hex_point){ref.tile->origin.x + ref.x, ref.column->floor + height, ref.tile->origin.z + ref.z};
}

/* field.c */
extern const hex_field_type hex_flow_field;

/* tiles.c */
void hex_wake_places(hex_flow *flow, int32_t stack, const hex_places *places);
/* Brings up to date the tiles round these awake stacks, and lists in `worked` those in which anything can change. */
void hex_ready_tiles(hex_flow *flow, const int32_t *stacks, size_t count);
hex_sheet *hex_add_sheet(hex_flow_tile *tile);
/* Frees the tiles that none of the last so many rounds has needed. */
void hex_drop_tiles(hex_flow *flow, uint64_t idle_rounds);

/* columns.c. Makes a place's columns anew from its runs of blocks, which end with one at the world's top, and the
 * heights of its records. */
void hex_find_columns(const hex_flow *flow, hex_flow_tile *tile, int x, int z, const hex_block_run *runs,
                      const int16_t *records, int record_count);

/* records.c */
hex_surface_record hex_read_record(const hex_world *world, hex_point at);
/* Sets the column's state from its record and its cells. */
void hex_apply_record(const hex_flow *flow, hex_column_ref ref);
/* Ends a tile's tick: writes its cells and its records, unless the field is probing, and finds `restless`. */
void hex_store_tile(const hex_flow *flow, hex_flow_tile *tile);

/* transfers.c. Moves whole cells over the edges toward the field's `side` from the places of its `parity`. */
void hex_transfer_cells(const hex_flow *flow, hex_flow_tile *tile);

/* outlets.c. Lets cells through holes in floors, and in from and out to the sea. */
void hex_run_outlets(const hex_flow *flow, hex_flow_tile *tile);

/* cells.c. Heights count from each column's floor. */
/* Moves cells from the part of one column that is above a height into another, at the same depths. */
void hex_pass_cells(const hex_flow *flow, hex_column_ref from, hex_column_ref to, int32_t sill, int count);
/* Puts a column's cell into the gas of another at `y`, with a direction and a speed in 1/FINE_CELL. False if that is no
 * gas. */
bool hex_throw_cell(const hex_flow *flow, hex_column_ref from, int height, hex_column_ref to, int32_t y, int direction,
                    int32_t speed);
/* Makes or destroys cells at a column's top. */
void hex_set_cell_count(const hex_flow *flow, hex_column_ref ref, int liquid, int count);
/* True if it has written any. */
bool hex_write_column(const hex_flow *flow, hex_column_ref ref);

#endif
