/* Which faces of a chunk's cells can be seen, found for a row of cells at a time. */
#ifndef HEX_VIEWER_MESH_FACE_CULLING_H
#define HEX_VIEWER_MESH_FACE_CULLING_H

#include "mesh/padded_chunk.h"
#include "mesh/prism_faces.h"

/* A cell with something to draw. The floor's have a `y` of -1. */
typedef struct hex_exposed {
    int8_t x, y, z;
    uint8_t faces; /* a bit for each */
    union {
        hex_crowd crowd; /* of an opaque cell */
        struct {
            uint8_t lips; /* those of its sides that show only above a neighbour's open surface */
            bool open;    /* it is a liquid under the open air */
        };
    };
} hex_exposed;

typedef struct hex_exposure {
    size_t opaque, count; /* the opaque cells come first */
    hex_exposed cells[CHUNK_CELLS + CHUNK_LAYER];
} hex_exposure;

void hex_exposure_init(hex_exposure *exposure, const hex_surround *near, bool with_floor);

#endif
