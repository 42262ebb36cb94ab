/* One rule's turn on some cells of one chunk. Private to core/tick. */
#ifndef HEX_TICK_TURN_H
#define HEX_TICK_TURN_H

#include "tick/guard.h"
#include "tick/state.h"

typedef struct hex_turn {
    hex_site site; /* first, so that the site's callbacks can find the rest */
    const hex_visit *visit;
    const hex_bound_rule *rule;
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

/* execute.c */
void hex_turn_init(hex_turn *turn, const hex_visit *visit, const hex_bound_rule *rule);
/* The scratch's `cells` must hold all that the calls can reach. */
void hex_turn_execute(hex_turn *turn);

/* fault.c. A fault is laid at the site's position, and marks the chunk as faulty. */
/* False after a crash or a hang in the rule's code, of which `part` is the name. */
bool hex_turn_guard(hex_turn *turn, const char *part, void (*work)(void *context), void *context);
/* For a call that left a fault in the site's flags. */
void hex_turn_refuse(hex_turn *turn);

#endif
