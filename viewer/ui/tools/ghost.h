/* The faces of cells that are not in the world yet, for the preview of a paste or a move. */
#ifndef HEX_VIEWER_UI_TOOLS_GHOST_H
#define HEX_VIEWER_UI_TOOLS_GHOST_H

#include "base/memory.h"
#include "model/replica.h"
#include "ui/tools/drag.h"

typedef struct hex_ghost_cell {
    hex_point at;
    uint16_t block;
    uint8_t faces; /* those with no neighbour: a bit for each side, then the top and the bottom */
} hex_ghost_cell;

/* All zero is an empty one. One with too many cells to draw has only its box. */
typedef struct hex_ghost {
    bool exists;
    hex_point origin;
    hex_figure box;
    HEX_ARRAY(hex_ghost_cell) cells; /* those that have a face */
} hex_ghost;

void hex_ghost_finish(hex_ghost *ghost);
/* From the daemon's answer to `stamp`. */
void hex_ghost_from_runs(hex_ghost *ghost, json_t *answer);
void hex_ghost_from_box(hex_ghost *ghost, const hex_replica *replica, const hex_figure *box, hex_point origin);

#endif
