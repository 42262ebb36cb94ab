/* A queue of chunks that someone has yet to hear about. A chunk is in it once, so its size is bounded. */
#ifndef HEX_GRID_DIRTY_H
#define HEX_GRID_DIRTY_H

#include <stdbool.h>
#include <stdint.h>

/* Why a chunk is dirty: its own cells changed, or a block changed next to its border. */
enum { HEX_DIRTY_CELLS = 1, HEX_DIRTY_BORDER = 2 };

typedef struct hex_dirty {
    uint8_t *reasons; /* for each chunk */
    int32_t *ring;
    int32_t first, count, capacity;
} hex_dirty;

void hex_dirty_init(hex_dirty *dirty, int32_t chunk_count);
void hex_dirty_finish(hex_dirty *dirty);

/* For hex_dirty_mark. */
void hex_dirty_add(hex_dirty *dirty, int32_t chunk);

static inline void hex_dirty_mark(hex_dirty *dirty, int32_t chunk, unsigned reasons) {
    if (!dirty->reasons[chunk]) hex_dirty_add(dirty, chunk);
    dirty->reasons[chunk] |= (uint8_t)reasons;
}

/* Removes the chunk that has waited longest. False if there is none. */
bool hex_dirty_take(hex_dirty *dirty, int32_t *chunk, unsigned *reasons);

#endif
