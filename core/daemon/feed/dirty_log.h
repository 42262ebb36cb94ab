/* When each chunk was last dirty, newest first, so that a subscriber can catch up at the cost of what it has missed. */
#ifndef HEX_DAEMON_FEED_DIRTY_LOG_H
#define HEX_DAEMON_FEED_DIRTY_LOG_H

#include "grid/dirty.h"

typedef struct hex_dirty_entry {
    uint64_t cells, border; /* the rounds in which it was last dirty for each reason, or 0 */
    int32_t older, newer;   /* its neighbours in a ring of all that ever were */
} hex_dirty_entry;

/* All zero is empty. */
typedef struct hex_dirty_log {
    hex_dirty_entry *items; /* by chunk, and one more at which the ring begins and ends */
    int32_t count;
    uint64_t round; /* rises whenever chunks are dirty */
} hex_dirty_log;

/* Empties a world's queue into the log, as one round. */
void hex_dirty_log_take(hex_dirty_log *log, hex_dirty *dirty);

/* Of the chunks that have been dirty since the round `seen`, the one that was so longest ago; `count` if there is none.
 * The others follow it as `newer`. */
int32_t hex_dirty_log_first_since(const hex_dirty_log *log, uint64_t seen);

static inline unsigned hex_dirty_entry_reasons(const hex_dirty_entry *entry, uint64_t seen) {
    return (entry->cells > seen ? HEX_DIRTY_CELLS : 0U) | (entry->border > seen ? HEX_DIRTY_BORDER : 0U);
}

#endif
