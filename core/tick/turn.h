/* One rule's turn on some cells of one chunk. Private to core/tick. */
#ifndef HEX_TICK_TURN_H
#define HEX_TICK_TURN_H

#include "tick/guard.h"
#include "tick/state.h"

typedef struct hex_turn {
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
} hex_turn;

/* Returns those of the row's cells that may write. */
static inline uint32_t hex_turn_note_writes(hex_turn *turn, uint32_t row, uint32_t asking) {
    const uint32_t writing = asking & turn->allowed->rows[row];
    turn->restless->rows[row] |= asking;
    turn->untaken->rows[row] &= ~writing;
    turn->writes += (uint64_t)__builtin_popcount(writing);
    return writing;
}

/* execute.c. The scratch's `cells` must hold all that the calls can reach. */
void hex_turn_execute(hex_turn *turn);

/* fault.c. A fault is laid at the site's position, and marks the chunk as faulty. */
/* False after a crash or a hang in the rule's code. */
bool hex_turn_guard(hex_turn *turn, void (*work)(void *context), void *context);
/* For a call that left a fault in the site's flags. */
void hex_turn_refuse(hex_turn *turn);

#endif
