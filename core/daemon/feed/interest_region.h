/* A subscriber's interest region: the stacks of chunks that it has, is yet to get, and is to forget. */
#ifndef HEX_DAEMON_FEED_INTEREST_REGION_H
#define HEX_DAEMON_FEED_INTEREST_REGION_H

#include "base/memory.h"
#include "grid/dirty.h"
#include "wire/region.h"

typedef struct hex_awaited_stack {
    int64_t gap;
    int32_t stack;
} hex_awaited_stack;

typedef struct hex_interest_region {
    hex_grid grid;
    hex_circle circle;
    bool moved;                           /* the lists are those of an earlier circle */
    bool *is_held;                        /* by stack */
    HEX_ARRAY(int32_t) held;              /* the same stacks */
    HEX_ARRAY(hex_awaited_stack) awaited; /* the nearest last */
    HEX_ARRAY(int32_t) left;              /* no longer held, and it has yet to be told */
} hex_interest_region;

/* It starts with all stacks held, or with none. */
hex_interest_region *hex_interest_region_create(const hex_grid *grid, bool holds_all);
void hex_interest_region_destroy(hex_interest_region *region);

/* Cheap, however often it is called: the work waits for hex_interest_region_update. */
void hex_interest_region_move(hex_interest_region *region, hex_circle circle);
/* Brings the lists up to date, and returns how many chunks are awaited or left. */
int32_t hex_interest_region_update(hex_interest_region *region);
/* Marks the chunks of the nearest awaited stacks, about `most` of them, which are held from now on. */
void hex_interest_region_admit(hex_interest_region *region, hex_dirty *dirty, int32_t most);

/* With a null region, all are. */
static inline bool hex_interest_region_holds(const hex_interest_region *region, int32_t chunk) {
    return !region || region->is_held[hex_stack_of(&region->grid, chunk)];
}

#endif
