/* Which of a world's chunks are packed, and which may be next. Use it through world.h. */
#ifndef HEX_WORLD_PACKING_H
#define HEX_WORLD_PACKING_H

#include "grid/packed.h"

typedef enum hex_chunk_state {
    HEX_BARE,   /* it has no plane, and is not in the queue */
    HEX_USED,   /* in the queue, and asked for since its last turn at the front */
    HEX_IDLE,   /* in the queue, and not asked for since */
    HEX_PACKED, /* its hex_chunk has the right `fill`, but no planes */
    HEX_BUSY    /* the same, while one thread reads the packed form */
} hex_chunk_state;

enum {
    HEX_IDLE_TICKS = 128,  /* the queue goes round once in this many */
    HEX_NEVER_PACKED = 256 /* so few chunks are not worth the trouble */
};

typedef struct hex_packing {
    /* By chunk */
    _Atomic uint8_t *states;
    hex_plane_set *varied; /* while it is packed: the planes that it would store */
    hex_packed **forms;    /* null unless it is packed */

    int32_t *queue; /* a ring with a place for each chunk */
    size_t front;   /* these two only rise */
    atomic_size_t back;
    size_t round_length, round_ticks; /* the queue's length when this round began, and the ticks since */
    size_t credit;                    /* turns at the front that are due, times HEX_IDLE_TICKS */
    size_t untrimmed;                 /* chunks that were packed since the system last got memory back */
} hex_packing;

void hex_packing_init(hex_packing *packing, int32_t chunk_count);
void hex_packing_finish(hex_packing *packing, int32_t chunk_count);

#endif
