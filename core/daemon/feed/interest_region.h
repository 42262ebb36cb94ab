/* The stacks of chunks that a subscriber with a region has, is yet to get, and is to forget. */
#ifndef HEX_DAEMON_OUTLOOK_H
#define HEX_DAEMON_OUTLOOK_H

#include "base/dirty.h"
#include "base/memory.h"
#include "wire/region.h"

typedef struct hex_awaited {
    int64_t gap;
    int32_t stack;
} hex_awaited;

typedef struct hex_outlook {
    hex_grid grid;
    hex_circle circle;
    bool moved;                     /* the lists are those of an earlier circle */
    bool *is_held;                  /* by stack */
    HEX_ARRAY(int32_t) held;        /* the same stacks */
    HEX_ARRAY(hex_awaited) awaited; /* the nearest last */
    HEX_ARRAY(int32_t) left;        /* no longer held, and it has yet to be told */
} hex_outlook;

/* It starts with all stacks held, or with none. */
hex_outlook *hex_outlook_create(const hex_grid *grid, bool holds_all);
void hex_outlook_destroy(hex_outlook *outlook);

/* Cheap, however often it is called: the work waits for hex_outlook_update. */
void hex_outlook_move(hex_outlook *outlook, hex_circle circle);
/* Brings the lists up to date, and returns how many chunks are awaited or left. */
int32_t hex_outlook_update(hex_outlook *outlook);
/* Marks the chunks of the nearest awaited stacks, about `most` of them, which are held from now on. */
void hex_outlook_admit(hex_outlook *outlook, hex_dirty *dirty, int32_t most);

/* With a null outlook, all are. */
static inline bool hex_outlook_holds(const hex_outlook *outlook, int32_t chunk) {
    return !outlook || outlook->is_held[hex_stack_of(&outlook->grid, chunk)];
}

#endif
