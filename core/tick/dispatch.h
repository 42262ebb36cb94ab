/* A dispatch: one run of one rule over some cells of one chunk. Private to core/tick. */
#ifndef HEX_TICK_DISPATCH_H
#define HEX_TICK_DISPATCH_H

#include "tick/guard.h"
#include "tick/state.h"

typedef struct hex_dispatch {
    hex_site site; /* first, so that the site's callbacks can find the rest */
    const hex_visit *visit;
    const hex_bound_rule *rule;
    const void *constants; /* of its kernel, or null */
    hex_guard *guard;
    hex_stream stream;
    int32_t block;           /* of its cells */
    bool filtered;           /* or all is allowed */
    uint64_t writes;         /* how many of them it has taken */
    const hex_mask *cells;   /* to call it on; may be `untaken` itself, so read each row before that changes */
    const hex_mask *allowed; /* where its filters let it write; elsewhere it is asked only whether the cell may sleep */
    uint16_t rows[CHUNK_Y];  /* for `execute`: those of each layer in which `cells` has one */
    hex_mask *untaken;       /* loses the cells that ask to write */
    hex_mask *restless;      /* gains the cells that must stay awake */
} hex_dispatch;

/* Returns those of the row's cells that may write. */
static inline uint32_t hex_dispatch_note_writes(hex_dispatch *dispatch, uint32_t row, uint32_t asking) {
    const uint32_t writing = asking & dispatch->allowed->rows[row];
    dispatch->restless->rows[row] |= asking;
    dispatch->untaken->rows[row] &= ~writing;
    dispatch->writes += (uint64_t)__builtin_popcount(writing);
    return writing;
}

/* execute.c. The scratch's `cells` must hold all that the calls can reach. */
void hex_dispatch_execute(hex_dispatch *dispatch);

/* fault.c. A fault is laid at the site's position, and marks the chunk as faulty. */
/* False after a crash or a hang in the rule's code. */
bool hex_dispatch_guard(hex_dispatch *dispatch, void (*work)(void *context), void *context);
/* For a call that left a fault in the site's flags. */
void hex_dispatch_refuse(hex_dispatch *dispatch);

#endif
