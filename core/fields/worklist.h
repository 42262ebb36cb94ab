/* A worklist of chunks, to which all threads can add at once. */
#ifndef HEX_FIELDS_WORKLIST_H
#define HEX_FIELDS_WORKLIST_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/memory.h"

/* Free `chunks` when done. */
typedef struct hex_worklist {
    int32_t *chunks;
    atomic_size_t count;
} hex_worklist;

static inline void hex_worklist_init(hex_worklist *roll, int32_t chunk_count) {
    roll->chunks = hex_new((size_t)chunk_count, sizeof *roll->chunks);
    atomic_init(&roll->count, 0);
}

/* The chunk must not be on it yet. */
static inline void hex_worklist_add(hex_worklist *roll, int32_t chunk) {
    roll->chunks[atomic_fetch_add_explicit(&roll->count, 1, memory_order_relaxed)] = chunk;
}

/* Empties it, while no thread adds, and returns how many it had. They stay in `chunks` until more are added. */
static inline size_t hex_worklist_take(hex_worklist *roll) {
    const size_t count = atomic_load_explicit(&roll->count, memory_order_relaxed);
    atomic_store_explicit(&roll->count, 0, memory_order_relaxed);
    return count;
}

#endif
