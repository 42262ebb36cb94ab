/* What the parts of the fields share. Private to core/fields. */
#ifndef HEX_FIELDS_STATE_H
#define HEX_FIELDS_STATE_H

#include "fields/diffusion/draws.h"
#include "fields/fields.h"
#include "fields/worklist.h"

typedef struct hex_components hex_components;
typedef struct hex_label_scratch hex_label_scratch;
typedef struct hex_leveller hex_leveller;
typedef struct hex_level_scratch hex_level_scratch;
typedef struct hex_gather_task hex_gather_task;
typedef HEX_ARRAY(int32_t) hex_chunk_indices;

/* What the vector code knows of blocks and impurities. */
typedef struct hex_diffusion_traits {
    uint8_t conductivity[HEX_NO_BLOCK], cooling[HEX_NO_BLOCK], phase[HEX_NO_BLOCK];
    uint8_t held[HEX_NO_BLOCK]; /* 1 + the heat that it holds, or 0 */
    uint8_t spread[HEX_MAX_IMPURITIES + 1];
    uint32_t fading; /* a set of impurities */
    bool any_held;
} hex_diffusion_traits;

enum { HEAT, IMPURITY, QUANTITIES };

/* The chunks that hold a neighbour of some cell in the middle one. */
static inline uint32_t hex_adjoining(void) {
    return 1U << AROUND_SELF | 1U << hex_around(1, 0, 0) | 1U << hex_around(-1, 0, 0) | 1U << hex_around(0, 1, 0) |
           1U << hex_around(0, -1, 0) | 1U << hex_around(0, 0, 1) | 1U << hex_around(0, 0, -1) |
           1U << hex_around(1, 0, 1) | 1U << hex_around(-1, 0, -1);
}

/* New values for a vector of cells. They wait here while the neighbours still read the old. */
typedef struct hex_new_vector {
    uint8_t bytes[CHUNK_X];
    uint16_t first;
} hex_new_vector;

typedef HEX_ARRAY(hex_new_vector) hex_new_vectors;

/* What diffusion does to one chunk in one tick. */
typedef struct hex_diffusion_result {
    int32_t chunk, around[AROUND];
    uint32_t fields;            /* the set that may have anything to do */
    uint16_t layers, unsettled; /* the set to look at, and those that must be looked at again */
    int worker, vector_length;
    size_t vectors[QUANTITIES + 1]; /* where each field's begin among its worker's, and where the last's end */
    hex_mask changed;
} hex_diffusion_result;

static inline int hex_plane_of_quantity(int field) { return field == HEAT ? HEX_PLANE_HEAT : HEX_PLANE_IMPURITY; }

/* One thread's results that change anything, and its scratch memory. */
typedef struct hex_diffusion_scratch {
    _Alignas(64) HEX_ARRAY(hex_diffusion_result) results;
    hex_new_vectors vectors;
    hex_uniforms *uniforms; /* null until it is needed */
} hex_diffusion_scratch;

/* Any thread may run these, each on a chunk of its own. */
struct hex_field_passes {
    void (*label)(hex_components *components, int32_t chunk, uint32_t phases, hex_label_scratch *scratch);
    void (*find_border_edges)(hex_components *components, int32_t chunk, int phase, hex_label_scratch *scratch);
    void (*classify_minors)(hex_components *components, int32_t chunk, hex_label_scratch *scratch);
    void (*find_contacts)(hex_components *components, int32_t chunk, hex_label_scratch *scratch);
    void (*gather)(hex_level_scratch *scratch, const hex_gather_task *task, int given);
    void (*spread)(hex_diffusion_result *result, const hex_fields *fields, hex_diffusion_scratch *scratch);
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

    hex_diffusion_traits traits;
    hex_diffusion_draws draws;
    atomic_uint_least16_t *layers;    /* by chunk: those in which heat or an impurity may move */
    hex_worklist awake;               /* the chunks that have any */
    int32_t *visited;                 /* what `awake` held when the diffusion began */
    hex_diffusion_scratch *scratches; /* by worker */
    int scratch_count;
    HEX_ARRAY(hex_diffusion_result *) results;
    bool probing;
    atomic_bool can_move;
    atomic_bool had_work; /* until then, all that is not awake is clean and at the ambient */

    hex_components *components; /* null if no liquid is levelled */
    hex_leveller *leveller;
};

/* diffusion.c */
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
