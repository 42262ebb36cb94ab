/* Rigid pieces: touching cells of rigid blocks, which move as one without turning.
 *
 * A piece is found anew from its cells whenever it is looked at, and its velocity is in their motion records. So all
 * that the field keeps between ticks is where to look. In a tick, every awake piece first works out its next motion
 * from the world as it stands, and then those that are due take their steps, one after another in a drawn order. */
#ifndef HEX_FIELDS_RIGID_RIGID_H
#define HEX_FIELDS_RIGID_RIGID_H

#include "fields/flow/current.h"
#include "fields/pressure/pressure.h"

/* Lengths are in 1/HEX_SHIFT_STEPS cells, and forces in the weights of 1/HEX_SHIFT_STEPS kilograms. So a density times
 * a depth is the force on a face. */
enum {
    STEP_AT = HEX_SHIFT_STEPS * 6 / 10, /* the shift past which a piece takes a step. Over a half, so that it stays */
    FASTEST = 2 * HEX_SPEED_STEPS,
    AIR_MASS = 10, /* that a cell of wind acts with. It is more than its density, so that a small sail moves a boat */
    FRICTION_DIVISOR = 2 /* the force that slides a load is its weight over this */
};

__extension__ typedef __int128 hex_wide;

/* A velocity from its speeds toward sides 0 and 1, in 1/HEX_CURRENT_STEPS_ and times a weight. */
static inline hex_vector hex_vector_of_speeds(int64_t first, int64_t second, int64_t weight) {
    const int64_t scale = 2 * HEX_SPEED_STEPS / HEX_CURRENT_STEPS_;
    return (hex_vector){{(2 * first - second) * scale / (3 * weight), (2 * second - first) * scale / (3 * weight)}};
}

/* A piece, with all that moves along with it. */
typedef struct hex_piece {
    hex_segments cells; /* its rigid ones, in order */
    /* Those of them that are at its surface; then the loose cells that it carries; then the fluids that it encloses. */
    hex_segments outer;
    size_t rigid_end, cargo_end;
    hex_sparse_mask mask; /* all of both lists */
    hex_bounds bounds;
    hex_bounds read; /* of the other cells that its motion depends on, but for those next to it */
    bool reads_far;  /* it depends on more than that */
} hex_piece;

/* Liquid that touches a piece, as far as it is connected within one cell of the piece's bounds. */
typedef struct hex_wet_region {
    size_t first, count; /* its segments */
    hex_bounds bounds;
    bool is_nook;       /* it is shut in, but the main region seeps to it, and lends it its level */
    bool has_level;     /* or it is shut in, and gives no pressure */
    int64_t level;      /* the mean height of its free surface */
    hex_vessel *vessel; /* whose gas lies on that, or null */
    hex_vector current; /* in 1/HEX_SPEED_STEPS */
} hex_wet_region;

typedef struct hex_wetting {
    HEX_ARRAY(hex_wet_region) regions;
    hex_segments segments;
    hex_bounds shell;
    const hex_wet_region *main; /* the largest that is at a side of the shell, or null */
} hex_wetting;

/* What acts on a piece. A stiffness is the mass whose weight a shift of one cell adds against it. */
typedef struct hex_loads {
    int64_t mass;
    hex_vector force;
    int64_t wet_mass;                   /* that of the cells of liquid at its faces */
    int64_t waterline_mass;             /* that of one layer of the liquid that it displaces */
    int64_t stiffness, level_stiffness; /* of the gases that press on it */
    hex_vector current;
    struct {
        int64_t force;
        int32_t speed; /* in 1/HEX_SPEED_STEPS */
    } motors[HEX_TO_DOWN + 1];
    bool is_pushed;
} hex_loads;

/* What a piece does in this tick. */
typedef struct hex_piece_move {
    size_t first, count, outer_count; /* its rigid cells, and after them those at its surface */
    uint64_t rank;
    bool is_in_order; /* its records are */
    hex_vector speed, shift;
    int64_t drives[HEX_TO_DOWN + 1]; /* by direction: the greatest force that it could overcome in a step */
} hex_piece_move;

/* A cell of fluid on its way to another place; or such a place. */
typedef struct hex_parcel {
    hex_point at;
    hex_cell cell;
    hex_vessel *vessel;
} hex_parcel;

typedef HEX_ARRAY(hex_parcel) hex_parcels;

/* A free surface that a step raises or lowers. */
typedef struct hex_surface_change {
    hex_point at;  /* the gas over it */
    int32_t fine;  /* the true surface's height over its cells, in 1/FINE_CELL */
    int32_t cells; /* that it gains */
    int32_t rise;  /* of the true surface, likewise */
    int64_t order;
} hex_surface_change;

/* All that one step of a piece writes. */
typedef struct hex_step {
    int direction;
    hex_segments moving;  /* all that move, but for those inside the piece */
    hex_sparse_mask mask; /* all */
    int64_t resistance;   /* of the loose cells that it pushes, and the liquid that it lifts */
    bool has_vessel;      /* among the regions whose gas it moves */
    hex_segments entered, vacated, part;
    hex_sparse_mask assigned; /* the places whose fluid, or whose new content, has been seen to */
    hex_parcels liquids, wet_places, spare, gases, dry_places, writes;
    HEX_ARRAY(hex_surface_change) surfaces;
} hex_step;

typedef struct hex_sleeper hex_sleeper;
typedef HEX_ARRAY(hex_sleeper *) hex_sleepers;

/* The sleeping pieces that depend on one chunk. */
typedef struct hex_chunk_sleepers {
    hex_sleepers all;
    uint64_t version; /* the chunk's, while it is on the list of those with a wet one */
    bool is_listed;
} hex_chunk_sleepers;

typedef struct hex_rigid {
    hex_phase_map map;
    hex_field_requests *requests; /* by block */
    bool has_roots;
    hex_flowing *flowing;
    hex_pressure_state *pressure; /* or null */

    hex_sparse_mask doubts;        /* a piece that has one of these cells, or touches it, is awake */
    bool is_moving;                /* some piece has a speed */
    hex_chunk_sleepers **sleepers; /* by chunk, or null */
    hex_sleepers far_sleepers;
    HEX_ARRAY(int32_t) wet_chunks;
    uint64_t swept_version, prepared_version, pressure_stamp; /* when each was last looked at */

    /* For the tick that is under way. */
    uint64_t key; /* of its draws */
    hex_segments seeds, strays, moved_cells, stack;
    HEX_ARRAY(hex_piece_move) moves;
    hex_sparse_mask claimed, rooted, pushed, visited;
    hex_piece piece;
    hex_wetting wetting;
    hex_step step;
    hex_gas_regions regions;
    hex_breadth_first search;
    HEX_ARRAY(int64_t) layers;
} hex_rigid;

static inline hex_selection hex_of_kinds(hex_rigid *rigid, unsigned kinds) {
    return (hex_selection){&rigid->map, kinds, NULL};
}

static inline hex_selection hex_in_mask(const hex_sparse_mask *mask) { return (hex_selection){NULL, 0, mask}; }

static inline hex_vessel *hex_vessel_near_piece(const hex_rigid *rigid, hex_point at) {
    return rigid->pressure && rigid->pressure->vessels.count ? hex_vessel_at(rigid->pressure, at) : NULL;
}

/* Whether the step that is planned writes to a place, or takes its cell. */
static inline bool hex_is_spoken_for(const hex_rigid *rigid, hex_point at) {
    const hex_step *step = &rigid->step;
    return hex_sparse_has(&step->assigned, at) || hex_sparse_has(&step->mask, at) ||
           hex_sparse_has(&step->mask, hex_next_to(at, hex_opposite(step->direction)));
}

/* field.c */
extern const hex_field_type hex_rigid_field;

/* sleep.c */
void hex_put_to_sleep(hex_rigid *rigid, bool is_wet);
/* Wakes those that depend on some cells of a chunk; or, for null, on any. */
void hex_wake_sleepers(hex_rigid *rigid, int32_t chunk, const hex_mask *cells);
void hex_wake_far_sleepers(hex_rigid *rigid);
/* Wakes those that a wave, a pressure or a distant change may have reached. */
void hex_check_sleepers(hex_rigid *rigid);
void hex_free_sleepers(hex_rigid *rigid);

/* piece.c */
/* Finds the rigid cells that are connected to one. False, and it may have found only some, if they are rooted. */
bool hex_find_piece(hex_rigid *rigid, hex_point seed);
/* Takes these as its rigid cells, and those that follow as the outer ones. */
void hex_set_piece(hex_rigid *rigid, const hex_segment *cells, size_t count, size_t outer_count);
/* Adds to those its cargo and what it encloses, and finds the liquid round it. */
void hex_survey_piece(hex_rigid *rigid);
/* The first part of that. */
void hex_add_cargo(hex_rigid *rigid);
/* Takes all but its rigid cells away again. */
void hex_drop_survey(hex_rigid *rigid);
/* HEX_FIXED and so on, for a solid cell. */
int32_t hex_solid_at(const hex_rigid *rigid, hex_point at);

/* wetting.c */
/* Finds the liquid that touches some cells: the piece's `outer` ones, or those of them that a step moves. */
void hex_find_wetting(hex_rigid *rigid, const hex_segments *cells);
/* The mean height of a region's surface next to the piece, or 0 if it has none there. */
int64_t hex_level_around(hex_rigid *rigid, const hex_wet_region *region);
/* Finds each region's level and current. */
void hex_measure_wetting(hex_rigid *rigid, const hex_segments *cells, const hex_sparse_mask *mask);
/* Those of a segment's cells of liquid that have gas on them, which is not in the mask. */
uint32_t hex_surface_cells(hex_rigid *rigid, hex_segment liquid, const hex_sparse_mask *mask);
/* Whether the gas at a place gives way to liquid, as trapped air does not. */
bool hex_gas_gives_way(hex_rigid *rigid, hex_point at);
/* The height of the true surface over the cells of the liquid under a cell of gas, in 1/FINE_CELL. */
int32_t hex_fine_surface(const hex_rigid *rigid, hex_point gas);

/* records.c */
/* Those of a segment's cells that have the record of a piece, or of its cargo. */
uint32_t hex_recorded_cells(const hex_rigid *rigid, hex_segment segment);
/* The mean of the piece's records. Returns whether each of its cells has just the record that it should. */
bool hex_read_piece_motion(hex_rigid *rigid, hex_vector *speed, hex_vector *shift);
void hex_write_piece_motion(hex_rigid *rigid, hex_vector speed, hex_vector shift);
void hex_clear_records(hex_rigid *rigid, hex_segment segment);
/* Those that cells of the piece have kept from when they were at its surface. */
void hex_clear_inner_records(hex_rigid *rigid);
/* Clears the records of the thrown cells that were in some places, into which a piece has come. */
void hex_drop_thrown(hex_rigid *rigid, hex_segment segment);

/* loads.c */
hex_loads hex_find_loads(hex_rigid *rigid, hex_vector shift);
/* Finds the wind's velocity, and returns its drag on a piece with that speed: the mass that it brings to that velocity
 * in a tick, in 1/HEX_SPEED_STEPS kilograms. */
int64_t hex_find_wind(hex_rigid *rigid, hex_vector speed, hex_vector *wind);

/* dynamics.c. Turns a piece's present motion into its next. False if the two are the same on any tick. */
bool hex_accelerate(hex_rigid *rigid, const hex_loads *loads, hex_piece_move *move);

/* contacts.c. Finds the cells that a step would move. False if a solid is in the way. */
bool hex_plan_step(hex_rigid *rigid, int direction);

/* displacement.c. After that, finds a place for each cell of fluid. False if there is none for some. */
bool hex_plan_displacement(hex_rigid *rigid);

/* gas_exchange.c. Gives each of the step's dry places one of its gases. False if a vessel has no air to give up. */
bool hex_plan_gases(hex_rigid *rigid);

/* surfaces.c. Puts the step's liquids on a region's surface, or takes cells from it for its wet places, as far as it
 * can.
 */
void hex_plan_surface(hex_rigid *rigid, const hex_wet_region *region, bool is_piston);
/* Before the cells are written. */
void hex_move_surface_records(hex_rigid *rigid);

/* steps.c */
/* Whether a step that is planned so far can be taken with such a drive. */
bool hex_can_step(hex_rigid *rigid, int64_t drive);
/* Takes the steps that are due, and writes the records. */
void hex_make_move(hex_rigid *rigid, hex_piece_move *move);

#endif
