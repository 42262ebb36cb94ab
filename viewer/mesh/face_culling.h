/* Hidden-face culling: which faces of a chunk's cells can be seen, found for a row of cells at a time. */
#ifndef HEX_VIEWER_MESH_FACE_CULLING_H
#define HEX_VIEWER_MESH_FACE_CULLING_H

#include "mesh/padded_chunk.h"
#include "mesh/prism_faces.h"

/* A cell with something to draw. The floor's have a `y` of -1. */
typedef struct hex_visible_cell {
    int8_t x, y, z;
    uint8_t faces; /* a bit for each */
    union {
        hex_occluders occluders; /* of an opaque cell */
        struct {
            uint8_t lips; /* those of its sides that show only above a neighbour's open surface */
            bool open;    /* it is a liquid under the open air */
        };
    };
} hex_visible_cell;

typedef struct hex_visible_cells {
    size_t opaque, count; /* the opaque cells come first */
    hex_visible_cell cells[CHUNK_CELLS + CHUNK_LAYER];
} hex_visible_cells;

void hex_cull_hidden_faces(hex_visible_cells *visible, const hex_padded_chunk *padded, bool with_floor);

#endif
