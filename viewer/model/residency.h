/* Which chunks of a replica have arrived, and which stacks can be meshed with no seam: those whose neighbours have all
 * arrived too. A stack is all the chunks over one of the lowest layer. */
#ifndef HEX_VIEWER_MODEL_RESIDENCY_H
#define HEX_VIEWER_MODEL_RESIDENCY_H

#include "model/replica.h"
#include "model/view_distance.h"

typedef struct hex_residency {
    hex_replica *replica;
    bool *resident; /* by chunk */
    bool *meshable; /* by stack */
} hex_residency;

/* The replica starts with no chunk. */
void hex_residency_init(hex_residency *residency, hex_replica *replica);
void hex_residency_finish(hex_residency *residency);

/* A chunk has come or gone. The stacks that start or stop being meshable become dirty. It changes the replica, so lock
 * that. */
void hex_residency_set(hex_residency *residency, int32_t chunk, bool resident);
/* Shrinks the replica's span after chunks have gone. This too needs the lock. */
void hex_residency_shrink_span(hex_residency *residency);

static inline bool hex_residency_is_meshable(const hex_residency *residency, int32_t chunk) {
    return residency->meshable[hex_stack_of(&residency->replica->grid, chunk)];
}

/* The part of the range, and of HEX_PREFETCH past it, in which every stack is meshable. It is whole only if all of them
 * are. */
hex_view_range hex_residency_meshable_range(const hex_residency *residency, const hex_view_range *range);

#endif
