/* An allocator for many small items of one size, which come and go often. Items taken in a row are adjacent, so a
 * list of them is read at the speed of an array. Memory is freed only when the pool is finished. */
#ifndef HEX_BASE_OBJECT_POOL_H
#define HEX_BASE_OBJECT_POOL_H

#include "base/memory.h"

enum { HEX_POOLED_BYTES = 128 };

/* All zero is an empty one. */
typedef struct hex_object_pool {
    HEX_ARRAY(struct hex_object_block *) all, not_full;
} hex_object_pool;

/* HEX_POOLED_BYTES bytes, not zeroed. */
void *hex_object_pool_take(hex_object_pool *pool);
void hex_object_pool_give(hex_object_pool *pool, void *item);
void hex_object_pool_finish(hex_object_pool *pool);

/* For an item that will be needed soon. */
static inline void hex_prefetch_pooled(const void *item) {
    for (size_t at = 0; at < HEX_POOLED_BYTES; at += 64) __builtin_prefetch((const char *)item + at, 1);
}

#endif
