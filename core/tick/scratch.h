/* The memory in which a thread works on one chunk. Private to core/tick.
 *
 * It belongs to the thread, so that it stays in the cache while many small worlds take turns. Nothing in it outlasts a
 * chunk's job, except what is kept with the values that it was computed from. */
#ifndef HEX_TICK_SCRATCH_H
#define HEX_TICK_SCRATCH_H

#include "tick/tick.h"

_Static_assert((int)ROW_CELLS == CHUNK_X && (int)LAYER_ROWS == CHUNK_Z && (int)KERNEL_LAYERS == CHUNK_Y &&
                   (int)KERNEL_PLANES == CELL_PLANES && (int)HALO == HEX_MAX_REACH,
               "kernels are compiled for this shape of chunk");

static inline int hex_padded_row(uint32_t row) {
    return hex_padded_index(0, (int)(row / CHUNK_Z), (int)(row % CHUNK_Z));
}

static inline int hex_padded_step(hex_offset at) {
    return hex_offset_q(at) + hex_offset_r(at) * PADDED_ROW + hex_offset_up(at) * PADDED_LAYER;
}

/* Where the rows of a line of chunks along x, and those around them, begin in the ring of ranks. */
enum { PLACES_ROW = CHUNK_Z + 8 }; /* whole vectors */
typedef struct hex_rank_places {
    uint32_t rows[(CHUNK_Y + 2) * PLACES_ROW]; /* for y and z from -1: hex_rank_place of the cell at x = -1 */
    uint32_t counter, key;                     /* what they were computed from */
    bool known;
} hex_rank_places;

/* A tiny world keeps no working planes between ticks, so that the next world finds them in the cache. */
enum { MOST_SPARE_PLANES = TINY_WORLD * (2 * CELL_PLANES + 2) };

typedef struct hex_scratch {
    _Alignas(64) uint8_t partners[CHUNK_CELLS]; /* for committing */

    /* For deciding */
    uint8_t padded[PADDED_PLANES][PADDED_SIZE];
    uint64_t cells[PADDED_CELLS];
    hex_row_requests row_requests;
    hex_request_ requests[HEX_MAX_REQUESTS];
    hex_uniforms uniforms;

    uint8_t *spare_planes[MOST_SPARE_PLANES];
    int spare_count;
    hex_rank_places places; /* for resolving */
} hex_scratch;

/* Made on first use, and freed when the thread ends. */
hex_scratch *hex_scratch_of_thread(void);

/* As hex_plane_new and hex_plane_free, with which they can be mixed, but by way of the thread's spares. Giving a plane
 * leaves null in its place. */
uint8_t *hex_take_plane(void);
void hex_give_plane(uint8_t **plane);

#endif
