/* What resolving and committing share. */
#ifndef HEX_TICK_VECTOR_EXCHANGE_H
#define HEX_TICK_VECTOR_EXCHANGE_H

#include "tick/vector/passes.h"

/* Tables for a byte shuffle: each is -1 at one index. They lie in another file, or GCC 12, short of registers, would
 * copy them to the stack for each chunk. */
extern const uint8_t hex_picking_lanes[HEX_TO_DOWN + 1][32];

/* One of the planes to fetch ahead, or a stand-in that is at hand. */
HEX_INLINE const uint8_t *ahead_or(const hex_visit *visit, int which, const uint8_t *stand_in) {
    return visit->ahead.planes[which] ? visit->ahead.planes[which] : stand_in;
}

#endif
