/* When each chunk was last dirty, newest first, so that a subscriber can catch up at the cost of what it has missed. */
#ifndef HEX_DAEMON_STAMPS_H
#define HEX_DAEMON_STAMPS_H

#include "base/dirty.h"

typedef struct hex_stamp {
    uint64_t cells, border; /* the rounds in which it was last dirty for each reason, or 0 */
    int32_t older, newer;   /* its neighbours in a ring of all that ever were */
} hex_stamp;

/* All zero is empty. */
typedef struct hex_stamps {
    hex_stamp *items; /* by chunk, and one more at which the ring begins and ends */
    int32_t count;
    uint64_t round; /* rises whenever chunks are dirty */
} hex_stamps;

/* Empties a world's queue into the stamps, as one round. */
void hex_stamps_take(hex_stamps *stamps, hex_dirty *dirty);

/* Of the chunks that have been dirty since the round `seen`, the one that was so longest ago; `count` if there is none.
 * The others follow it as `newer`. */
int32_t hex_stamps_first_since(const hex_stamps *stamps, uint64_t seen);

static inline unsigned hex_stamp_reasons(const hex_stamp *stamp, uint64_t seen) {
    return (stamp->cells > seen ? HEX_DIRTY_CELLS : 0U) | (stamp->border > seen ? HEX_DIRTY_BORDER : 0U);
}

#endif
