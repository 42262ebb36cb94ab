/* Earlier and later states of a world, for undo and redo.
 *
 * A step is always the whole world. What was painted has often flowed or burnt away by then, and to put back only a
 * part would make or lose matter at its border. */
#ifndef HEX_SESSION_UNDO_H
#define HEX_SESSION_UNDO_H

#include "config/document.h"
#include "world/snapshot.h"

typedef struct hex_undo_step {
    hex_snapshot *state;
    hex_document *origin; /* the config that it was built from; may be null if the next step's is the same */
    size_t bytes;         /* that it holds beyond the step that was put after it */
} hex_undo_step;
typedef HEX_ARRAY(hex_undo_step) hex_undo_steps;

void hex_undo_step_finish(hex_undo_step *step);

/* All zero is an empty one. */
typedef struct hex_history {
    hex_undo_steps past, future; /* the nearest is last */
    uint64_t stroke;             /* of the last edit, while that is the nearest step; or 0 */
} hex_history;

void hex_history_finish(hex_history *history);

/* The world as it is, sharing what it can with the history, which may be null. Null if the memory cannot hold it. */
hex_snapshot *hex_history_capture(const hex_history *history, const hex_world *world, hex_error *error);
/* Takes the step from before an edit, and forgets the future. With no state in it, the edit joins the last step. */
void hex_history_push(hex_history *history, hex_undo_step step, uint64_t stroke);

/* The nearest step back, or ahead; or null. */
const hex_undo_step *hex_history_next(const hex_history *history, bool back);
/* Call once the world has gone to that step. Takes the one that it left. */
void hex_history_travel(hex_history *history, bool back, hex_undo_step left);

#endif
