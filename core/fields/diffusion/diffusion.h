/* Diffusion: heat and impurities spread from each cell to its neighbours, in whole units.
 *
 * Across a difference of 1, a unit hops at random, as often as the fraction that ought to cross. That would never end,
 * so it happens only where it can lead to a difference of 2. A cell's *level* is how far its value is from the ambient,
 * or from clean. The *upper envelope* of the levels falls by 1 / ENVELOPE_UNIT with each cell from a peak, and spreads
 * by a cell a tick. A plane holds how far it is over the cell's own level. A unit hops only from or to a cell that is
 * under it, so all rests once no level within ENVELOPE_UNIT cells is 2 over another. A cell at level 0 has no envelope,
 * and nor has one that cools or fades. */
#ifndef HEX_FIELDS_DIFFUSION_DIFFUSION_H
#define HEX_FIELDS_DIFFUSION_DIFFUSION_H

#include "fields/diffusion/draws.h"
#include "fields/field.h"
#include "fields/worklist.h"

typedef struct hex_diffusion hex_diffusion;

/* What the vector code knows of blocks and impurities. */
typedef struct hex_diffusion_traits {
    uint8_t conductivity[HEX_NO_BLOCK], cooling[HEX_NO_BLOCK], phase[HEX_NO_BLOCK];
    uint8_t needs_sky[HEX_NO_BLOCK]; /* 255 if it cools only there */
    uint8_t held[HEX_NO_BLOCK];      /* 1 + the heat that it holds, or 0 */
    /* How far short of each end of the scale its heat stops, and how much latent heat it can then hold. */
    uint8_t hot_margin[HEX_NO_BLOCK], hot_latent[HEX_NO_BLOCK], cold_margin[HEX_NO_BLOCK], cold_latent[HEX_NO_BLOCK];
    uint8_t spread[HEX_MAX_IMPURITIES + 1];
    uint8_t lasting[HEX_MAX_IMPURITIES + 1]; /* 255 if it spreads and does not fade */
    uint32_t fading;                         /* a set of impurities */
    bool any_held;                           /* whether the world has had a cell of a block that holds its heat */
    bool any_latent, any_spread;
} hex_diffusion_traits;

/* What diffuses, and the set of its planes. */
enum { HEAT, IMPURITY, QUANTITIES };
enum { DIFFUSING_PLANES = 1 << HEX_PLANE_HEAT | 1 << HEX_PLANE_LATENT | 1 << HEX_PLANE_IMPURITY };

/* The chunks that hold a neighbour of some cell in the middle one. */
static inline uint32_t hex_adjoining(void) {
    return 1U << AROUND_SELF | 1U << hex_around(1, 0, 0) | 1U << hex_around(-1, 0, 0) | 1U << hex_around(0, 1, 0) |
           1U << hex_around(0, -1, 0) | 1U << hex_around(0, 0, 1) | 1U << hex_around(0, 0, -1) |
           1U << hex_around(1, 0, 1) | 1U << hex_around(-1, 0, -1);
}

/* New values for a vector of cells. They wait here while the neighbours still read the old. */
typedef struct hex_new_vector {
    uint8_t bytes[CHUNK_X];
    uint16_t first, plane;
} hex_new_vector;

typedef HEX_ARRAY(hex_new_vector) hex_new_vectors;

/* What diffusion does to one chunk in one tick. */
typedef struct hex_diffusion_result {
    int32_t chunk, around[AROUND];
    uint32_t quantities;        /* the set that may have anything to do */
    uint16_t layers, unsettled; /* the set to look at, and those that must be looked at again */
    int worker, vector_length;
    uint16_t sheltered;              /* the layers in which a cell would cool but for a roof */
    size_t first_vector, end_vector; /* among its worker's */
    uint32_t planes, near;       /* the sets that change, and of the chunks around that are next to a changed cell */
    hex_mask changed, enveloped; /* the cells that change, and the places whose envelope does */
} hex_diffusion_result;

static inline int hex_plane_of_quantity(int quantity) { return quantity == HEAT ? HEX_PLANE_HEAT : HEX_PLANE_IMPURITY; }
static inline int hex_plane_of_envelope(int quantity) { return HEX_PLANE_HEAT_ENVELOPE + quantity; }

/* One thread's results that change anything, and its scratch memory. */
typedef struct hex_diffusion_scratch {
    _Alignas(64) HEX_ARRAY(hex_diffusion_result) results;
    hex_new_vectors vectors;
    hex_uniforms *uniforms; /* null until it is needed */
} hex_diffusion_scratch;

/* The vector code. Any thread may run it, on a chunk of its own. */
typedef struct hex_diffusion_code {
    void (*diffuse)(hex_diffusion_result *result, const hex_diffusion *diffusion, hex_diffusion_scratch *scratch);
} hex_diffusion_code;
HEX_DECLARE_VARIANTS(hex_diffusion_code, hex_diffusion_code);

/* The field's state. */
struct hex_diffusion {
    const hex_fields *fields;
    const hex_diffusion_code *code;
    hex_diffusion_traits traits;
    HEX_ARRAY(uint16_t) held_blocks;
    hex_diffusion_draws draws;
    atomic_uint_least16_t *layers;    /* by chunk: those in which heat or an impurity may move */
    uint16_t *sheltered;              /* by chunk, as in its last result */
    hex_worklist awake;               /* the chunks that have any */
    int32_t *visited;                 /* what `awake` held when the diffusion began */
    hex_diffusion_scratch *scratches; /* by worker */
    int scratch_count;
    HEX_ARRAY(hex_diffusion_result *) results;
    bool probing;
    atomic_bool can_move, any_sheltered;
    atomic_bool had_work; /* until it is set, all that sleeps has no impurity and the ambient heat */
};

/* diffusion.c. Wakes the layers that hold or touch a cell of the mask, in the chunk and in the set `near` of those
 * around. Any thread may call it, but not while the vector code runs. */
void hex_wake_layers(hex_diffusion *diffusion, int32_t chunk, const hex_mask *cells, uint32_t near);
/* The same for all the cells in a set of layers. */
void hex_wake_layer_set(hex_diffusion *diffusion, int32_t chunk, uint32_t layers, uint32_t near);
/* Wakes the gas that may now be open to the sky, after a change of blocks in a chunk. */
void hex_wake_sheltered(hex_diffusion *diffusion, int32_t chunk);
bool hex_can_diffuse(hex_diffusion *diffusion);
void hex_diffuse(hex_diffusion *diffusion, hex_chunk_changes *changes);

#endif
