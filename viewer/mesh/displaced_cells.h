/* The cells in and round a chunk that are drawn away from their places: those of rigid pieces, their cargo, and what is
 * thrown. They hide only each other, and only where they have the same shift. */
#ifndef HEX_VIEWER_MESH_DISPLACED_CELLS_H
#define HEX_VIEWER_MESH_DISPLACED_CELLS_H

#include "mesh/face_culling.h"

typedef struct hex_displaced_cells {
    hex_shift shifts[PAD_CELLS]; /* laid out as the padded chunk's blocks */
} hex_displaced_cells;

/* Whether the chunk or one of the 26 round it may have a motion record. */
bool hex_has_motion_near(const hex_replica *replica, int32_t chunk);

/* Finds them, and moves them from the padded chunk's opaque and see-through cells to its displaced ones. */
void hex_displaced_cells_init(hex_displaced_cells *displaced, hex_padded_chunk *padded);

/* Lists those of the chunk itself that have a face to show. */
void hex_cull_displaced_faces(hex_visible_cells *visible, const hex_displaced_cells *displaced,
                              const hex_padded_chunk *padded);

/* For a chunk that has just replaced `old`. The daemon does not report a record that changes by a border. */
void hex_displaced_cells_mark_dirty(hex_replica *replica, int32_t chunk, const hex_chunk *old);

#endif
