/* Many small items of one size, which come and go often. Those taken one after another lie one after another,
 * so a list of them is read at the speed of an array. Their memory is kept until the end. */
#ifndef HEX_BASE_OBJECT_POOL_H
#define HEX_BASE_OBJECT_POOL_H

#include "base/memory.h"

enum { HEX_STOCK_ITEM = 128 };

/* All zero is an empty one. */
typedef struct hex_stock {
    HEX_ARRAY(struct hex_crate *) all, roomy;
} hex_stock;

/* HEX_STOCK_ITEM bytes, not zeroed. */
void *hex_stock_take(hex_stock *stock);
void hex_stock_give(hex_stock *stock, void *item);
void hex_stock_finish(hex_stock *stock);

/* For one that will be needed soon. */
static inline void hex_fetch_item(const void *item) {
    for (size_t at = 0; at < HEX_STOCK_ITEM; at += 64) __builtin_prefetch((const char *)item + at, 1);
}

#endif
