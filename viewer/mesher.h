/* Turns a chunk into the faces and the puffs that can be seen. It needs no GL, and runs off the render thread. */
#ifndef HEX_VIEWER_MESHER_H
#define HEX_VIEWER_MESHER_H

#include "puffs.h"

enum { HEX_TOP_FACE = HEX_SIDES, HEX_BOTTOM_FACE };

/* What a face is made of. shaders/common.glsl has the same numbers. */
enum { HEX_MATTE, HEX_GLASSY, HEX_LIQUID_BODY, HEX_LIQUID_SURFACE, HEX_MOLTEN };

/* Four make a quad. Every corner of a prism lies on a lattice of whole numbers. */
typedef struct hex_vertex {
    uint8_t x, y, z; /* in halves of a cell, eighths of a cell and thirds of a row, from two cells before the chunk */
    uint8_t face;    /* a side, HEX_TOP_FACE or HEX_BOTTOM_FACE */
    uint8_t color[4];
    uint8_t corner; /* of a top or bottom: 0 to 5. Of a side: 1 if it is the second, plus 2 if it is the upper */
    uint8_t material;
    /* Of a matte face: how many opaque cells crowd the corner. Of a molten one: its crust. Of a see-through one: the
     * corner's foam, plus 16 times its impurity's ratio. */
    uint8_t shade;
    uint8_t glow;
} hex_vertex;

typedef HEX_ARRAY(hex_vertex) hex_vertices;

enum { HEX_OPAQUE_LAYER, HEX_CLEAR_LAYER, HEX_LAYERS };

typedef struct hex_mesh {
    hex_vertices layers[HEX_LAYERS];
    uint64_t digests[HEX_LAYERS]; /* so that a layer that is as it was need not be uploaded */
    hex_puffs puffs;
    hex_point low, high; /* the corners of a box of cells, in the chunk, that holds the faces if there are any */
} hex_mesh;

hex_mesh *hex_mesh_create(const hex_replica *replica, int32_t chunk);
void hex_mesh_destroy(hex_mesh *mesh);

#endif
