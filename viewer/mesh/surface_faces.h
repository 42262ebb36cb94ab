/* The faces of the columns that surface records shape: a top at the true surface, and sides that end there. */
#ifndef HEX_VIEWER_MESH_SURFACE_FACES_H
#define HEX_VIEWER_MESH_SURFACE_FACES_H

#include "mesh/mesher.h"
#include "model/liquid_surface.h"

typedef struct hex_shaped_column {
    hex_surface_column *column;
    uint16_t block;
} hex_shaped_column;

/* The shaped columns that have a part in one chunk. */
typedef struct hex_shaped_columns {
    HEX_ARRAY(hex_shaped_column) list;
    hex_mask cells; /* theirs, which are not to be drawn as prisms */
    hex_mask aloft; /* cells of their liquid that are about to land on them */
    hex_surface surface;
} hex_shaped_columns;

/* Finds them, and takes their cells out of the chunk's opaque ones, since they may not fill those. False if no record
 * is near, and then there is nothing to finish. */
bool hex_shaped_columns_init(hex_shaped_columns *shaped, hex_padded_chunk *padded);
void hex_shaped_columns_finish(hex_shaped_columns *shaped);

void hex_add_surface_faces(hex_mesh *mesh, hex_shaped_columns *shaped, const hex_padded_chunk *padded);

#endif
