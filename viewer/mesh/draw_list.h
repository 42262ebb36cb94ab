/* A chunk's faces as triangles, in the order in which they are drawn. It needs no GL. */
#ifndef HEX_VIEWER_MESH_DRAW_LIST_H
#define HEX_VIEWER_MESH_DRAW_LIST_H

#include "mesh/greedy_merge.h"

/* The groups of opaque triangles. The first are the faces by direction, so that those turned away can be left out.
 * The lids are the tops over again, each as one triangle round its hexagon. */
enum { HEX_PLATE_GROUP = HEX_FACES, HEX_MOLTEN_GROUP, HEX_LID_GROUP, HEX_OPAQUE_GROUPS };
/* The groups of see-through triangles, as an eye finds them. */
enum { HEX_FRONT_GROUP, HEX_LIQUID_BACK_GROUP, HEX_SOLID_BACK_GROUP, HEX_CLEAR_GROUPS };

/* A see-through face or plate. */
typedef struct hex_piece {
    uint32_t first;
    uint16_t count;  /* of indices */
    uint8_t x, y, z; /* the middle of its cell, on the vertices' lattice; for a top or a bottom, `y` is its own */
    uint8_t top;     /* the `y` of the highest cell, if it is the side of several */
    uint8_t face, material;
    bool sloped;
} hex_piece;

/* All zero is empty. */
typedef struct hex_batch {
    hex_vertices more; /* they follow the mesh's own */
    hex_indices indices;
    uint32_t starts[HEX_OPAQUE_GROUPS + 1]; /* of each group in `indices`, and the end of the last */
    HEX_ARRAY(hex_piece) pieces;
    bool calm; /* none of it foams */
} hex_batch;

void hex_batch_opaque(hex_batch *batch, const hex_vertices *faces);
/* Makes pieces, and no groups. */
void hex_batch_clear(hex_batch *batch, const hex_vertices *faces);
void hex_batch_finish(hex_batch *batch);

/* Groups the pieces' indices for an eye, which is in cells from the chunk's first one. The fronts run from far to near.
 * A bottom that lies on the world's floor is no back, as nothing lies behind it. */
void hex_batch_sort(const hex_batch *batch, const float eye[3], bool on_floor, hex_indices *sorted,
                    uint32_t starts[HEX_CLEAR_GROUPS + 1]);

/* A face's unit normal. */
extern const float hex_normals[HEX_FACES][3];

#endif
