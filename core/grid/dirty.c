/* The queue of dirty chunks. */
#include "grid/dirty.h"

#include "base/memory.h"

void hex_dirty_init(hex_dirty *dirty, int32_t chunk_count) {
    *dirty = (hex_dirty){.reasons = hex_new((size_t)chunk_count, 1),
                         .ring = hex_new((size_t)chunk_count, sizeof(int32_t)),
                         .capacity = chunk_count};
}

void hex_dirty_finish(hex_dirty *dirty) {
    free(dirty->reasons);
    free(dirty->ring);
    *dirty = (hex_dirty){0};
}

void hex_dirty_add(hex_dirty *dirty, int32_t chunk) {
    const int32_t place = dirty->first + dirty->count++;
    dirty->ring[place < dirty->capacity ? place : place - dirty->capacity] = chunk;
}

bool hex_dirty_take(hex_dirty *dirty, int32_t *chunk, unsigned *reasons) {
    if (dirty->count == 0) return false;
    *chunk = dirty->ring[dirty->first];
    *reasons = dirty->reasons[*chunk];
    dirty->reasons[*chunk] = 0;
    dirty->first = (dirty->first + 1) % dirty->capacity;
    dirty->count--;
    return true;
}
