/* Gas pressure. A vessel is a shut region of gas whose cells want more or less room than they have, and its pressure
 * follows from the two by Boyle's law. Vessels are a cache of the cells, and are all found anew when any may differ. */
#ifndef HEX_FIELDS_PRESSURE_PRESSURE_H
#define HEX_FIELDS_PRESSURE_PRESSURE_H

#include "fields/regions/searches.h"
#include "fields/regions/vector.h"

/* A pressure is the excess over that of the open air, as the height of a column of water in 1/HEAD_STEPS cells. */
enum { HEAD_STEPS = HEX_SHIFT_STEPS, ATMOSPHERE = 10 * HEAD_STEPS, WATER_DENSITY = 1000 };

typedef struct hex_vessel {
    size_t first, count; /* its segments, in order */
    hex_bounds bounds;
    int64_t volume;     /* in cells */
    int64_t amount;     /* the room that they want, as a fraction */
    bool has_dense_gas; /* a cell that wants more room than it has */
    size_t searched;    /* the segments before this one have no rarefied air left */
} hex_vessel;

typedef struct hex_vessel_row {
    hex_segment segment;
    hex_vessel *vessel;
} hex_vessel_row;

/* A cell at which a liquid meets a gas. */
typedef struct hex_interface_cell {
    hex_point at;
    int32_t direction; /* from an outlet to its gas */
    uint64_t order;
} hex_interface_cell;

typedef HEX_ARRAY(hex_interface_cell) hex_interface_cells;

/* A straight way out of a vessel through solid cells. */
typedef struct hex_weak_spot {
    hex_point at; /* the first of them */
    int32_t direction, thickness;
    int64_t load; /* the pressure across it over that which it can bear, as a fraction */
} hex_weak_spot;

typedef struct hex_pressure_state {
    hex_phase_map map;
    hex_gas_regions regions;
    int32_t hardness;           /* the tag, or -1 */
    HEX_ARRAY(int32_t) holders; /* the chunks that may have a subject */
    uint8_t *is_holder;         /* by chunk */
    bool is_stale;              /* the vessels are */
    bool is_settled;            /* nothing could move when they were last looked at, and they are not stale */
    bool is_relieved; /* only a moving piece keeps some wall from bursting, and no field is told when that stops */
    uint64_t stamp;

    HEX_ARRAY(hex_vessel) vessels; /* in the order of their first cells */
    hex_segments segments;
    HEX_ARRAY(hex_vessel_row) rows; /* all of those, in order */
    hex_segments escaped;           /* the subjects that are in the open */

    /* For the step that is under way. */
    bool probing;
    uint64_t key; /* of this tick's draws */
    hex_breadth_first search;
    hex_sparse_mask visited;
    hex_segments stack, pool;
    hex_interface_cells inlets, outlets;
    HEX_ARRAY(hex_weak_spot) weak_spots;
} hex_pressure_state;

/* As it would be with so much more volume, in 1/HEAD_STEPS cells. `vessel` may be null, for the open air. */
static inline int64_t hex_vessel_pressure(const hex_vessel *vessel, int64_t growth) {
    if (!vessel) return 0;
    const int64_t volume = HEX_MAX(vessel->volume * HEAD_STEPS + growth, HEAD_STEPS / 2);
    return ATMOSPHERE * (vessel->amount / (HEX_ONE / HEAD_STEPS)) / volume - ATMOSPHERE;
}

/* field.c */
extern const hex_field_type hex_pressure_field;
/* For a field that must see the vessels as they are amid its own writes. */
void hex_note_pressure_cell(hex_pressure_state *pressure, hex_point at);

/* vessels.c */
/* Does nothing unless they are stale. */
void hex_find_vessels(hex_pressure_state *pressure);
/* The rows of the vessels that lie in a segment's row: the first of them, and how many. */
const hex_vessel_row *hex_vessel_rows(const hex_pressure_state *pressure, hex_segment row, size_t *count);
/* Null if the cell is in none. */
hex_vessel *hex_vessel_at(const hex_pressure_state *pressure, hex_point at);

/* lifting.c and bursting.c. Each returns whether it could do anything, and does nothing while the field is probing. */
bool hex_lift_liquids(hex_pressure_state *pressure, hex_vessel *vessel);
bool hex_burst_walls(hex_pressure_state *pressure, const hex_vessel *vessel);

/* bursting.c. Throws a cell in a direction, and a little astray. The speed is in 1/HEX_SPEED_STEPS. */
void hex_eject(hex_pressure_state *pressure, hex_point at, int direction, int32_t speed);

#endif
