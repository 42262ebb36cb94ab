/* What the files of the light field share. docs/fields.md says how it works.
 *
 * A byte of light has the sky's level, as it is at noon, in its low four bits, and the glow's above. Each is the most
 * that a neighbour passes on, less 1; but the sky's comes down with no loss. Every cycle has a loss, so these equations
 * have one solution, and relaxing the rows near a change, in any order, gives what a new world would. */
#ifndef HEX_FIELDS_LIGHT_LIGHT_H
#define HEX_FIELDS_LIGHT_LIGHT_H

#include <pthread.h>

#include "fields/field.h"
#include "fields/light/reading.h"

/* A cell's optics are a byte: the levels that light loses in it, and above those the level at which it glows. */
enum { OPAQUE = HEX_MAX_LIGHT, OPEN_SKY = HEX_MAX_LIGHT };

/* A byte for each cell of a chunk, which is at `bytes[index & mask]`. While all are alike, it is one row. */
typedef struct hex_light_plane {
    uint8_t *bytes;
    uint32_t mask;
    uint8_t row[CHUNK_X];
} hex_light_plane;

typedef struct hex_light_chunk {
    hex_light_plane optics, received, passed;
    int32_t index;
    uint16_t doubtful[CHUNK_Y]; /* the rows of each layer that are to be relaxed */
    bool is_queued, is_stale;   /* it has such rows; all its optics are to be read again */
} hex_light_chunk;

typedef HEX_ARRAY(hex_light_chunk *) hex_light_chunks;
typedef struct hex_light_state hex_light_state;

typedef struct hex_light_code {
    /* Relaxes each doubtful row of a chunk, which may put others in doubt. */
    void (*relax)(hex_light_state *light, hex_light_chunk *chunk);
} hex_light_code;
HEX_DECLARE_VARIANTS(hex_light_code, hex_light_passes);

struct hex_light_state {
    const hex_fields *fields;
    const hex_light_code *code;
    int daylight;
    hex_plane_set planes; /* those on which optics depend */

    /* By block; null until light is first read. */
    uint8_t *optics;
    uint8_t **by_state; /* null for a block whose state does not matter */
    int32_t block_count;

    /* By chunk. One is held if it has been read, or light can reach such a one from it. The others count as dark. */
    hex_light_chunk **held;
    hex_light_chunk *_Atomic *exact; /* those that have been read */
    uint32_t *stamps;

    hex_light_chunks all, queue, stale;
    hex_light_chunk dark;
    hex_peek *peek;
    pthread_mutex_t lock; /* over holding more chunks, which changes nothing that an exact one has received */
    atomic_bool is_asked; /* since the last tick */
    int idle_ticks;
};

static inline void hex_fill_light_plane(hex_light_plane *plane, uint8_t byte) {
    plane->bytes = memset(plane->row, byte, CHUNK_X);
    plane->mask = 0;
}

static inline uint8_t *hex_open_light_plane(hex_light_plane *plane) {
    if (!plane->mask) plane->bytes = memset(hex_plane_new(), plane->row[0], CHUNK_CELLS);
    plane->mask = CHUNK_CELLS - 1;
    return plane->bytes;
}

static inline void hex_doubt_rows(hex_light_state *light, hex_light_chunk *chunk, int y, unsigned rows) {
    if (chunk == &light->dark) return;
    chunk->doubtful[y] |= (uint16_t)rows;
    if (!chunk->is_queued) *HEX_PUSH(light->queue) = chunk;
    chunk->is_queued = true;
}

/* optics.c */
void hex_tabulate_optics(hex_light_state *light);
/* Reads a held chunk's optics from its cells, or from all if `cells` is null, and doubts the rows that differ. */
void hex_scan_optics(hex_light_state *light, hex_light_chunk *chunk, const hex_mask *cells);

/* field.c */
extern const hex_field_type hex_light_field;
/* Makes a chunk exact. Any thread may call it. */
const hex_light_chunk *hex_light_up(hex_light_state *light, int32_t index);

#endif
