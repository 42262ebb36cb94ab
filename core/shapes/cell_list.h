/* Cells with their places, as a stamp or a selection has them, and how they are turned and mirrored. */
#ifndef HEX_SHAPES_CELL_LIST_H
#define HEX_SHAPES_CELL_LIST_H

#include <hexworld/plugin.h>

#include "base/memory.h"

enum { HEX_MAX_LISTED = 1 << 21 };

typedef struct hex_cell_edit {
    hex_point at;
    hex_cell cell;
} hex_cell_edit;
typedef HEX_ARRAY(hex_cell_edit) hex_cell_list;

typedef enum hex_mirror { HEX_NO_MIRROR, HEX_MIRROR_X, HEX_MIRROR_Y, HEX_MIRROR_Z } hex_mirror;

/* Cells are mirrored, then turned, about their origin, which then goes to `at`. */
typedef struct hex_placement {
    hex_point at;
    int32_t turn; /* sixths from +x toward +z, 0 to 5 */
    hex_mirror mirror;
    bool air; /* else cells of air are dropped */
} hex_placement;

/* Mirrored along y, the cells stay between the same two layers. */
void hex_place_cells(hex_cell_list *cells, hex_point origin, const hex_placement *placement);

/* How many they are, with or without air, and the corners of the box around those; 0 0 0 if there are none. */
size_t hex_measure_cells(const hex_cell_list *cells, bool air, hex_point *low, hex_point *high);

/* How many cells from this one on are equal, and follow each other along x. */
size_t hex_run_length(const hex_cell_list *cells, size_t first);

#endif
