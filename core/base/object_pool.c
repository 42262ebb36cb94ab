/* Hands out items from crates. A crate is aligned to its size, so an item's address tells its crate. */
#include "base/object_pool.h"

#include <stdint.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(address, size) (void)0
#endif

enum { WORDS = 8, CRATE = WORDS * 64 * HEX_STOCK_ITEM };

/* It takes the place of the first item. */
typedef struct hex_crate {
    uint64_t free[WORDS];
    int free_count;
} crate;

static void add_crate(hex_stock *stock) {
    crate *added = hex_new_aligned_to(CRATE, CRATE);
    for (int word = 0; word < WORDS; word++) added->free[word] = word ? UINT64_MAX : UINT64_MAX - 1;
    added->free_count = WORDS * 64 - 1;
    *HEX_PUSH(stock->all) = added;
    *HEX_PUSH(stock->roomy) = added;
}

void *hex_stock_take(hex_stock *stock) {
    if (!stock->roomy.count) add_crate(stock);
    crate *from = stock->roomy.items[stock->roomy.count - 1];
    size_t word = 0;
    while (!from->free[word]) word++;
    char *item = (char *)from + (word * 64 + (size_t)__builtin_ctzll(from->free[word])) * HEX_STOCK_ITEM;
    from->free[word] &= from->free[word] - 1;
    stock->roomy.count -= --from->free_count == 0;
    ASAN_UNPOISON_MEMORY_REGION(item, HEX_STOCK_ITEM);
    return item;
}

void hex_stock_give(hex_stock *stock, void *item) {
    size_t offset = (uintptr_t)item % CRATE, index = offset / HEX_STOCK_ITEM;
    crate *home = (crate *)(void *)((char *)item - offset);
    home->free[index / 64] |= (uint64_t)1 << index % 64;
    if (home->free_count++ == 0) *HEX_PUSH(stock->roomy) = home;
    ASAN_POISON_MEMORY_REGION(item, HEX_STOCK_ITEM);
}

void hex_stock_finish(hex_stock *stock) {
    for (size_t i = 0; i < stock->all.count; i++) free(stock->all.items[i]);
    free(stock->all.items);
    free(stock->roomy.items);
    *stock = (hex_stock){0};
}
