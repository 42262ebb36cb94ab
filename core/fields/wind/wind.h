/* The wind's state, and what its files share. docs/fields.md has the model.
 *
 * The world is cut into bricks of 4 x 4 x 4 cells. Their rows are staggered, so they have eight neighbours as cells do.
 * A part is what is open and connected within a brick, and parts that touch are linked. So a wall one cell thick cuts
 * the graph, and a hole of one cell joins it. */
#ifndef HEX_FIELDS_WIND_WIND_H
#define HEX_FIELDS_WIND_WIND_H

#include <stdatomic.h>

#include "base/memory.h"
#include "fields/field.h"

enum {
    BRICK = 4,
    BRICK_PARTS = 2,    /* any smaller ones are still */
    WAYS = 8,           /* a way is a direction less HEX_TO_SIDE */
    WAY_UP = HEX_SIDES, /* and down is next */
    NO_WAY = WAYS,      /* among a brick's neighbours, the brick itself */
    ALL_WAYS = 0xff,
    BRICK_LENGTH = 8,     /* in the unit of detours */
    NO_ROUTE = UINT8_MAX, /* also any detour that long */
    WIND_ONE = 1 << 14,   /* a cell a tick */
    CACHE_PAGE = 32       /* bricks */
};

/* A part's two detours: on its way out of the world, and on its way in. */
enum { AHEAD, BEHIND, DETOURS };

/* A set of a brick's cells has a bit for each, in (y, z, x) order. */
typedef struct hex_brick_shape {
    uint64_t solid, parts[BRICK_PARTS];
} hex_brick_shape;

enum { OPEN_SHAPE, SOLID_SHAPE };

/* All zero is the open air, whose memory is never touched. */
typedef struct hex_brick {
    uint32_t shape : 30; /* any but the two above is its own */
    uint32_t is_queued : 1, is_beyond : 1;
    uint8_t detours[BRICK_PARTS][DETOURS];
} hex_brick;

/* The cells whose neighbour on a way lies in one brick, `turn` bits on. */
typedef struct hex_brick_step {
    uint64_t cells;
    uint8_t way, turn;
} hex_brick_step;

typedef struct hex_brick_steps {
    hex_brick_step items[2 * WAYS];
    int count;
} hex_brick_steps;

/* Along the axes of HEX_OFFSET. */
typedef struct hex_wind_vector {
    int32_t q, r, up;
} hex_wind_vector;

/* How often a cell steps toward `side`, toward the side after it, and up or (below 0) down; out of WIND_ONE ticks. */
typedef struct hex_wind_velocity {
    int16_t side, first, second, rise;
} hex_wind_velocity;

typedef struct hex_brick_wind {
    uint64_t parts[BRICK_PARTS];
    uint64_t steered; /* the cells that their part's velocity would trap */
    uint64_t
        codes[3]; /* a bit in each: a steered cell's way out, or how far upwind of another there is a solid, or 0 */
    hex_wind_velocity velocities[BRICK_PARTS];
    int16_t speeds[BRICK_PARTS];
    bool is_straight; /* the wind has its own bearing all through the first part */
} hex_brick_wind;

/* It is filled by the first thread that asks. */
typedef struct hex_wind_page {
    _Atomic uint8_t states[CACHE_PAGE];
    hex_brick_wind bricks[CACHE_PAGE];
} hex_wind_page;

/* What a block is to the wind. One that outranks it stays where its rules have just written it. A grain stops it only
 * while it lies still, so that falling sand changes nothing. */
enum { STOPS_WIND = 1, FEELS_WIND = 2, IS_CARRIED = 4, OUTRANKS_WIND = 8, IS_GRAIN = 16 };

/* The cells of a chunk that have yet to step in this round. */
typedef struct hex_wind_movers {
    hex_mask cells;
    uint8_t ways[CHUNK_CELLS];
} hex_wind_movers;

typedef struct hex_wind_writes {
    int32_t chunk;
    uint32_t near;
    uint64_t bits; /* of a cell: those that have changed in any */
    hex_mask cells;
} hex_wind_writes;

typedef struct hex_wind_chunk {
    uint64_t stamp;
    hex_wind_movers *movers; /* null if it has none, or is not visited */
    uint32_t writes;         /* 1 + its place in that list, or 0 */
    uint16_t stale_rows;     /* of bricks, in (y, z) order: those whose solids may have changed */
    bool is_awake, is_altered, is_visited, can_move;
} hex_wind_chunk;

typedef HEX_ARRAY(int32_t) hex_wind_chunks;

typedef struct hex_wind_state {
    const hex_fields *fields;
    int32_t speed;           /* out of WIND_ONE */
    hex_wind_vector heading; /* of length WIND_ONE */
    int32_t costs[DETOURS][WAYS];
    uint8_t traits[HEX_NO_BLOCK + 1];
    bool carries;
    int plain_heat; /* of air that has no load */

    hex_brick *bricks; /* with one more on each side of the world, which is beyond it */
    size_t brick_count;
    hex_point count; /* of those within it, along each axis */
    ptrdiff_t row, layer, neighbours[WAYS + 1];
    hex_brick_steps steps[WAYS + 1]; /* by the neighbour that they lead into */
    HEX_ARRAY(hex_brick_shape) shapes;
    HEX_ARRAY(uint32_t) spare_shapes;
    HEX_ARRAY(hex_point) queue; /* the first cells of the bricks whose detours may be wrong */
    _Atomic(hex_wind_page *) *pages;

    hex_wind_chunk *chunks;
    hex_wind_chunks stale, altered, awake, visited;
    uint64_t last_stamp;
    HEX_ARRAY(hex_wind_writes) writes;
    hex_peek *peeks; /* by thread */
} hex_wind_state;

extern const hex_field_type hex_wind_field;

static inline int hex_opposite_way(int way) { return way < HEX_SIDES ? (way + 3) % HEX_SIDES : way ^ 1; }
static inline hex_point hex_along_way(hex_point from, int way, int cells) {
    return hex_point_plus(from, cells * hex_toward(HEX_TO_SIDE + way));
}

/* The rows of bricks are staggered by this. */
static inline int32_t hex_brick_lead(int32_t z) { return z >> 1 & 2; }

static inline hex_point hex_brick_origin(hex_point at) {
    const int32_t lead = hex_brick_lead(at.z);
    return (hex_point){((at.x + lead) & -BRICK) - lead, at.y & -BRICK, at.z & -BRICK};
}

static inline int hex_brick_bit(hex_point at) {
    return (at.y & 3) << 4 | (at.z & 3) << 2 | ((at.x + hex_brick_lead(at.z)) & 3);
}

/* Each pair of rows starts one place earlier than the last, so that a neighbour is as far from even and odd ones. */
static inline hex_brick *hex_brick_at(const hex_wind_state *wind, hex_point at) {
    const int32_t row = (at.z >> 2) + 1, column = ((at.x + hex_brick_lead(at.z)) >> 2) + 1 - (row >> 1);
    return wind->bricks + ((at.y >> 2) + 1) * wind->layer + row * wind->row + column;
}

static inline const hex_brick_shape *hex_shape_of(const hex_wind_state *wind, const hex_brick *brick) {
    return &wind->shapes.items[brick->shape];
}

/* The cells of a brick that have, on one of the `ways`, a neighbour among the `cells` of the brick `toward`. */
static inline uint64_t hex_cells_before(const hex_wind_state *wind, int toward, uint64_t cells, unsigned ways) {
    uint64_t found = 0;
    const hex_brick_steps *steps = &wind->steps[toward];
    for (const hex_brick_step *step = steps->items; step < steps->items + steps->count; step++)
        if (ways >> step->way & 1) found |= (cells >> step->turn | cells << (-step->turn & 63)) & step->cells;
    return found;
}

/* The bit of a brick's links that says whether its `part` touches the `other` part of its neighbour on a way. */
static inline int hex_link_bit(int part, int way, int other) { return (part * WAYS + way) * BRICK_PARTS + other; }

/* bricks.c */
void hex_init_bricks(hex_wind_state *wind);
uint32_t hex_links_of(const hex_wind_state *wind, const hex_brick *brick);
void hex_store_shape(hex_wind_state *wind, hex_brick *brick, uint64_t solid);

/* detours.c */
void hex_set_heading(hex_wind_state *wind, int degrees);
void hex_queue_brick(hex_wind_state *wind, hex_point origin);
/* Of the cells `known`, those in `solid` now stop the wind. */
void hex_set_brick(hex_wind_state *wind, hex_point origin, uint64_t known, uint64_t solid);
void hex_settle_detours(hex_wind_state *wind);

/* edges.c */
void hex_set_edges(hex_wind_state *wind);

/* velocity.c */
hex_wind_vector hex_way_vector(int way);
/* Of two vectors of length WIND_ONE, it is the cosine out of WIND_ONE. */
int32_t hex_wind_dot(hex_wind_vector a, hex_wind_vector b);
void hex_forget_velocities(hex_wind_state *wind, const hex_brick *brick);
/* As it was when the field was last prepared. Any thread may ask, and the answer may be in `spare`. */
const hex_brick_wind *hex_wind_in(const hex_wind_state *wind, const hex_brick *brick, hex_brick_wind *spare);
hex_wind_velocity hex_coded_velocity(const hex_brick_wind *brick, int part, int bit);

static inline hex_wind_velocity hex_velocity_in(const hex_brick_wind *brick, int bit) {
    const int part = !(brick->parts[0] >> bit & 1);
    if (!(brick->parts[part] >> bit & 1)) return (hex_wind_velocity){0};
    const uint64_t coded = brick->steered | brick->codes[0] | brick->codes[1] | brick->codes[2];
    return coded >> bit & 1 ? hex_coded_velocity(brick, part, bit) : brick->velocities[part];
}

/* scan.c */
void hex_scan_solids(hex_wind_state *wind, int32_t chunk, unsigned rows);
uint32_t hex_cells_with_trait(const hex_wind_state *wind, const hex_chunk *chunk, int row, uint32_t among, int trait);
/* The cells of a row that are carried, or are air with heat or an impurity. */
uint32_t hex_loaded_cells(const hex_wind_state *wind, const hex_chunk *chunk, int row);

/* advection.c */
void hex_wake_loads(hex_wind_state *wind, int32_t chunk, uint32_t near);
bool hex_can_advect(hex_wind_state *wind);
void hex_advect(hex_wind_state *wind, hex_chunk_changes *changes);

#endif
