/* Which chunks of a replica have come, and which stacks can be meshed with no seam: those whose neighbours are all
 * there too. */
#ifndef HEX_VIEWER_MODEL_RESIDENCY_H
#define HEX_VIEWER_MODEL_RESIDENCY_H

#include "model/replica.h"
#include "model/view_distance.h"

typedef struct hex_holdings {
    hex_replica *replica;
    bool *held;  /* by chunk */
    bool *shown; /* by stack */
} hex_holdings;

/* The replica starts with no chunk. */
void hex_holdings_init(hex_holdings *holdings, hex_replica *replica);
void hex_holdings_finish(hex_holdings *holdings);

/* A chunk has come or gone. The stacks that this shows or hides become dirty. It changes what others may borrow. */
void hex_holdings_set(hex_holdings *holdings, int32_t chunk, bool held);
/* Shrinks the replica's span after chunks have gone. It too changes what others may borrow. */
void hex_holdings_tighten(hex_holdings *holdings);

static inline bool hex_holdings_show(const hex_holdings *holdings, int32_t chunk) {
    return holdings->shown[hex_stack_of(&holdings->replica->grid, chunk)];
}

/* The part of the range, and of the lead past it, in which every stack is shown. It is whole only if all of them are.
 */
hex_range hex_holdings_clearing(const hex_holdings *holdings, const hex_range *range);

#endif
