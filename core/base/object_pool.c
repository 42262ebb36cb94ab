/* Hands out items from blocks. A block is aligned to its size, so an item's address tells its block. */
#include "base/object_pool.h"

#include <stdint.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(address, size) (void)0
#endif

enum { WORDS = 8, BLOCK = WORDS * 64 * HEX_POOLED_BYTES };

/* A block's header, which takes the place of its first item. */
typedef struct hex_object_block {
    uint64_t free[WORDS];
    int free_count;
} block;

static void add_block(hex_object_pool *pool) {
    block *added = hex_new_aligned_to(BLOCK, BLOCK);
    for (int word = 0; word < WORDS; word++) added->free[word] = word ? UINT64_MAX : UINT64_MAX - 1;
    added->free_count = WORDS * 64 - 1;
    *HEX_PUSH(pool->all) = added;
    *HEX_PUSH(pool->not_full) = added;
}

void *hex_object_pool_take(hex_object_pool *pool) {
    if (!pool->not_full.count) add_block(pool);
    block *from = pool->not_full.items[pool->not_full.count - 1];
    size_t word = 0;
    while (!from->free[word]) word++;
    char *item = (char *)from + (word * 64 + (size_t)__builtin_ctzll(from->free[word])) * HEX_POOLED_BYTES;
    from->free[word] &= from->free[word] - 1;
    pool->not_full.count -= --from->free_count == 0;
    ASAN_UNPOISON_MEMORY_REGION(item, HEX_POOLED_BYTES);
    return item;
}

void hex_object_pool_give(hex_object_pool *pool, void *item) {
    size_t offset = (uintptr_t)item % BLOCK, index = offset / HEX_POOLED_BYTES;
    block *owner = (block *)(void *)((char *)item - offset);
    owner->free[index / 64] |= (uint64_t)1 << index % 64;
    if (owner->free_count++ == 0) *HEX_PUSH(pool->not_full) = owner;
    ASAN_POISON_MEMORY_REGION(item, HEX_POOLED_BYTES);
}

void hex_object_pool_finish(hex_object_pool *pool) {
    for (size_t i = 0; i < pool->all.count; i++) free(pool->all.items[i]);
    free(pool->all.items);
    free(pool->not_full.items);
    *pool = (hex_object_pool){0};
}
