/* Earlier states of the world's cells and agents, for undo and redo.
 *
 * A step back restores the whole world, since what was painted has often flowed or burnt away by then. Steps share the
 * chunks that did not change between them. A world too large for that keeps only the chunks that an edit could touch.
 */
#ifndef HEX_WORLD_HISTORY_H
#define HEX_WORLD_HISTORY_H

#include "world/world.h"

enum { HEX_MOST_STEPS = 100, HEX_WHOLE_WORLD_BYTES = 64 << 20, HEX_HISTORY_BYTES = 256 << 20 };

typedef struct hex_step {
    struct hex_kept_chunk **chunks; /* by index; null where the step has none */
    hex_agents agents;
} hex_step;
typedef HEX_ARRAY(hex_step) hex_steps;

/* All zero is an empty one. */
typedef struct hex_history {
    hex_steps past, future; /* the nearest is last */
    int32_t chunk_count;
    size_t bytes;
} hex_history;

void hex_history_finish(hex_history *history);

/* Call before an edit of the cells from `low` to `high`. With `joins` it is part of the last step.
 * An edit that is too large to keep empties the history. */
void hex_history_keep(hex_history *history, const hex_world *world, hex_point low, hex_point high, bool joins);

/* Both are false if there is no such step. */
bool hex_history_undo(hex_history *history, hex_world *world);
bool hex_history_redo(hex_history *history, hex_world *world);

#endif
