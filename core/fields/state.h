/* What the parts of the fields share. Private to core/fields. */
#ifndef HEX_FIELDS_STATE_H
#define HEX_FIELDS_STATE_H

#include "fields/fields.h"
#include "fields/worklist.h"
#include "fields/diffusion/draws.h"

typedef struct hex_bodies hex_bodies;
typedef struct hex_labeller hex_labeller;
typedef struct hex_leveller hex_leveller;
typedef struct hex_market hex_market;
typedef struct hex_errand hex_errand;
typedef HEX_ARRAY(int32_t) hex_indices;

/* What the vector code knows of blocks and impurities. */
typedef struct hex_traits {
    uint8_t conductivity[HEX_NO_BLOCK], cooling[HEX_NO_BLOCK], phase[HEX_NO_BLOCK];
    uint8_t held[HEX_NO_BLOCK]; /* 1 + the heat that it holds, or 0 */
    uint8_t spread[HEX_MAX_IMPURITIES + 1];
    uint32_t fading; /* a set of impurities */
    bool any_held;
} hex_traits;

enum { SPREAD_HEAT, SPREAD_IMPURITY, SPREAD_FIELDS };

/* The chunks that hold a neighbour of some cell in the middle one. */
static inline uint32_t hex_adjoining(void) {
    return 1U << AROUND_SELF | 1U << hex_around(1, 0, 0) | 1U << hex_around(-1, 0, 0) | 1U << hex_around(0, 1, 0) |
           1U << hex_around(0, -1, 0) | 1U << hex_around(0, 0, 1) | 1U << hex_around(0, 0, -1) |
           1U << hex_around(1, 0, 1) | 1U << hex_around(-1, 0, -1);
}

/* New values for a vector of cells. They wait here while the neighbours still read the old. */
typedef struct hex_new_span {
    uint8_t bytes[CHUNK_X];
    uint16_t first;
} hex_new_span;

typedef HEX_ARRAY(hex_new_span) hex_new_spans;

/* One chunk's turn. */
typedef struct hex_spread {
    int32_t chunk, around[AROUND];
    uint32_t fields;            /* the set that may have anything to do */
    uint16_t layers, unsettled; /* the set to look at, and those that must be looked at again */
    int worker, span_length;
    size_t spans[SPREAD_FIELDS + 1]; /* where each field's begin among its worker's, and where the last's end */
    hex_mask changed;
} hex_spread;

static inline int hex_spread_plane(int field) { return field == SPREAD_HEAT ? HEX_PLANE_HEAT : HEX_PLANE_IMPURITY; }

/* One thread's turns that have anything to tell, and its scratch memory. */
typedef struct hex_spreads {
    _Alignas(64) HEX_ARRAY(hex_spread) turns;
    hex_new_spans spans;
    hex_uniforms *uniforms; /* null until it is needed */
} hex_spreads;

/* Any thread may run these, each on a chunk of its own. */
struct hex_field_passes {
    void (*label)(hex_bodies *bodies, int32_t chunk, uint32_t phases, hex_labeller *scratch);
    void (*find_joints)(hex_bodies *bodies, int32_t chunk, int phase, hex_labeller *scratch);
    void (*find_motes)(hex_bodies *bodies, int32_t chunk, hex_labeller *scratch);
    void (*find_contacts)(hex_bodies *bodies, int32_t chunk, hex_labeller *scratch);
    void (*gather)(hex_market *market, const hex_errand *errand, int given);
    void (*spread)(hex_spread *result, const hex_fields *fields, hex_spreads *scratch);
};

/* A chunk that this tick's rules changed, and the set of those around in which that may let heat or an impurity move.
 */
typedef struct hex_written {
    int32_t chunk;
    uint32_t near;
} hex_written;

struct hex_fields {
    hex_world *world;
    hex_pool *pool;
    const hex_field_passes *passes;
    hex_waker *wake; /* while they advance */
    void *context;
    const hex_mask **written; /* by chunk, and one more: the cells that this tick's rules changed, or null */
    HEX_ARRAY(hex_written) writes;

    hex_traits traits;
    hex_weather weather;
    atomic_uint_least16_t *layers; /* by chunk: those in which heat or an impurity may move */
    hex_roll awake;                /* the chunks that have any */
    int32_t *visited;              /* what `awake` held when the spreading began */
    hex_spreads *spreads;          /* by worker */
    int spreads_count;
    HEX_ARRAY(hex_spread *) turns;
    bool probing;
    atomic_bool stirred;
    atomic_bool had_work; /* until then, all that is not awake is clean and at the ambient */

    hex_bodies *bodies; /* null if no liquid is levelled */
    hex_leveller *leveller;
};

/* spreading.c */
void hex_read_traits(hex_fields *fields);
void hex_hire_spreaders(hex_fields *fields, int count);
/* Wakes the layers that hold or touch a cell of the mask, in the chunk and in those around it of the set `near`. Null
 * is all cells. Any thread may call it, but not while chunks take their turns. */
void hex_wake_layers(hex_fields *fields, int32_t chunk, const hex_mask *cells, uint32_t near);
/* The same for all the cells in a set of layers. */
void hex_wake_layer_set(hex_fields *fields, int32_t chunk, uint32_t layers, uint32_t near);
bool hex_can_spread(hex_fields *fields);
void hex_spread_all(hex_fields *fields);

#endif
