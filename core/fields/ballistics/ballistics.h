/* What the files of the ballistics field share. It flies the cells that have a motion record of the kind HEX_THROWN. */
#ifndef HEX_FIELDS_BALLISTICS_BALLISTICS_H
#define HEX_FIELDS_BALLISTICS_BALLISTICS_H

#include "fields/ballistics/launch.h"
#include "fields/field.h"
#include "grid/draws.h"

typedef struct hex_flight_chunk {
    hex_mask *changed; /* owned; by the last step, or null */
    uint32_t planes;   /* in which they changed */
    bool may_hold;     /* a cell in flight */
} hex_flight_chunk;

/* A cell in flight that rises or has a level speed. All others only drop, and so stay in their stack of chunks. */
typedef struct hex_projectile {
    uint64_t rank; /* its turn in this step */
    hex_point start;
    bool has_flown;
} hex_projectile;

typedef HEX_ARRAY(hex_projectile) hex_projectiles;

typedef struct hex_flight_stack {
    int32_t bottom; /* its lowest chunk */
    hex_projectiles found;
} hex_flight_stack;

typedef struct hex_ballistics {
    const hex_fields *fields;
    hex_field_requests *requests;       /* owned; by block */
    int32_t body;                       /* the block of agents, or HEX_NO_BLOCK */
    hex_flight_chunk *chunks;           /* owned; null until a first cell flies */
    bool *is_listed;                    /* likewise; by a stack's lowest chunk */
    HEX_ARRAY(hex_flight_stack) stacks; /* those with a chunk that may hold such a cell, or that has changed */

    /* Of this step */
    int32_t gravity; /* in HEX_SPEED_STEPS a tick */
    hex_stream stream;
    hex_projectiles projectiles; /* by rank */
} hex_ballistics;

/* Where a cell is stored. Outside the world that is a chunk which must not be written. */
typedef struct hex_flight_cell {
    hex_chunk *chunk;
    int32_t chunk_index;
    int index;
} hex_flight_cell;

static inline hex_flight_cell hex_flight_cell_at(const hex_ballistics *all, hex_point at) {
    hex_world *world = all->fields->world;
    if (!hex_grid_holds(&world->grid, at)) return (hex_flight_cell){&world->outside, -1, 0};
    const int32_t chunk = hex_grid_chunk_of(&world->grid, at);
    return (hex_flight_cell){hex_world_open_chunk(world, chunk), chunk, hex_wrapped_index(at)};
}

static inline uint8_t hex_flight_byte(hex_flight_cell cell, int plane) {
    return hex_chunk_byte(cell.chunk, plane, cell.index);
}

/* The way up that a cell goes in a step, in HEX_SHIFT_STEPS, is the sum of its speeds before and after over this. */
enum { HEX_SPEEDS_TO_SHIFT = 2 * HEX_SPEED_STEPS / HEX_SHIFT_STEPS, HEX_HALF_CELL = HEX_SHIFT_STEPS / 2 };

static inline int32_t hex_stack_count(const hex_ballistics *all) {
    const hex_grid *grid = &all->fields->world->grid;
    return grid->chunks.x * grid->chunks.z;
}

/* changes.c. While stacks are stepped at once, each job may call these only for its own stack. */
void hex_watch_flights(hex_ballistics *all, int32_t chunk);
/* `cells` has a bit for each cell of a row, from `first` on. */
void hex_note_flight(hex_ballistics *all, hex_flight_cell first, uint32_t cells, uint32_t planes);
void hex_put_flight_byte(hex_ballistics *all, hex_flight_cell cell, int plane, uint8_t value);
void hex_put_record(hex_ballistics *all, hex_flight_cell cell, const hex_motion_record *record);

/* flight.c */
/* Steps the cell in flight at a place out of its turn, unless it has had its step. `depth` is how many wait for it. */
typedef void hex_make_way(hex_ballistics *all, hex_point at, int depth);
/* One step of one cell. `make_way` may be null. */
void hex_fly(hex_ballistics *all, hex_point at, hex_make_way *make_way, int depth);

/* drops.c */
/* Steps a cell in flight if it only drops, and otherwise adds it to what the stack has found. */
void hex_visit_flight(hex_ballistics *all, hex_flight_stack *stack, hex_point at);
/* Before the first step of a cell that drops from rest. */
void hex_let_go(hex_ballistics *all, hex_point at);

/* vector/free_fall.c */
typedef struct hex_ballistics_code {
    /* Visits its cells in flight, from the bottom up. Returns whether it had any. */
    bool (*sweep_chunk)(hex_ballistics *all, hex_flight_stack *stack, int32_t chunk);
} hex_ballistics_code;
HEX_DECLARE_VARIANTS(hex_ballistics_code, hex_ballistics_code);

/* projectiles.c. Steps those that the stacks have found. */
void hex_fly_projectiles(hex_ballistics *all);

#endif
