/* The memory in which a thread works on one chunk. Private to core/tick.
 *
 * It belongs to the thread, so that it stays in the cache while many small worlds take turns. Nothing in it outlasts a
 * chunk's job, except what is kept with the values that it was computed from. */
#ifndef HEX_TICK_SCRATCH_H
#define HEX_TICK_SCRATCH_H

#include "tick/tables.h"
#include "tick/tick.h"

/* A window is a copy of a chunk with a rim of its neighbours' cells. Each pair of rows starts one place earlier than
 * the last, so that an offset is the same distance on even and odd rows. */
enum {
    RIM = HEX_MAX_REACH,
    WINDOW_WIDTH = CHUNK_X + 2 * RIM,
    WINDOW_ROW = WINDOW_WIDTH + 1,
    WINDOW_LAYER = WINDOW_ROW * (CHUNK_Z + 2 * RIM),
    WINDOW_LAYERS = CHUNK_Y + 2 * RIM,
    WINDOW_CELLS = WINDOW_LAYER * WINDOW_LAYERS,
    WINDOW_ROOM = WINDOW_CELLS + 64 /* for whole vectors */
};

static inline int hex_window_index(int x, int y, int z) {
    return (y + RIM) * WINDOW_LAYER + (z + RIM) * WINDOW_ROW - ((z + RIM) >> 1) + x + RIM;
}

static inline int hex_window_row(uint32_t row) {
    return hex_window_index(0, (int)(row / CHUNK_Z), (int)(row % CHUNK_Z));
}

static inline int hex_window_step(hex_offset at) {
    return hex_offset_q(at) + hex_offset_r(at) * WINDOW_ROW + hex_offset_up(at) * WINDOW_LAYER;
}

/* Where the rows of a line of chunks along x, and those around them, begin in the ring of ranks. */
enum { PLACES_ROW = CHUNK_Z + 8 }; /* whole vectors */
typedef struct hex_rank_places {
    uint32_t rows[(CHUNK_Y + 2) * PLACES_ROW]; /* for y and z from -1: hex_rank_place of the cell at x = -1 */
    uint32_t counter, key;                     /* what they were computed from */
    bool known;
} hex_rank_places;

/* A tiny world keeps no working planes between ticks, so that the next world finds them in the cache. */
enum { MOST_SPARE_PLANES = TINY_WORLD * (CHUNK_PLANES + 2) };

typedef struct hex_scratch {
    _Alignas(64) uint8_t partners[CHUNK_CELLS]; /* for committing */

    /* For deciding */
    uint8_t windows[CHUNK_PLANES][WINDOW_ROOM];
    uint8_t derived[HEX_ALL_PLANES - HEX_PLANE_PHASE_][WINDOW_ROOM]; /* few are ever touched */
    uint64_t cells[WINDOW_CELLS];
    uint8_t actions[CHUNK_CELLS], edits[CHUNK_PLANES][CHUNK_CELLS];
    uint16_t edited[CHUNK_ROWS];
    hex_run_ runs[CHUNK_ROWS];
    hex_run_ all_runs[CHUNK_ROWS]; /* a chunk's rows as kernels are told of them, for a chunk at the origin */
    hex_tables tables;
    uint64_t tabled_blocks; /* the digest of the blocks that `tables` describes */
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
