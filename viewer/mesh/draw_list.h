/* A chunk's faces as triangles, in the groups in which they are drawn. It needs no GL. */
#ifndef HEX_VIEWER_MESH_DRAW_LIST_H
#define HEX_VIEWER_MESH_DRAW_LIST_H

#include "mesh/greedy_merge.h"

/* The groups of opaque triangles. The first are the faces by direction, so that those turned away can be left out. The
 * impostors are the tops over again, each as one triangle that the shader cuts down to its hexagon. */
enum { HEX_MERGED_GROUP = HEX_FACES, HEX_MOLTEN_GROUP, HEX_IMPOSTOR_GROUP, HEX_OPAQUE_GROUPS };
/* The groups of see-through triangles, as an eye finds them. */
enum { HEX_FRONT_GROUP, HEX_LIQUID_BACK_GROUP, HEX_SOLID_BACK_GROUP, HEX_TRANSLUCENT_GROUPS };

/* A see-through face or merged top. */
typedef struct hex_translucent_face {
    uint32_t first;
    uint16_t count;  /* of indices */
    uint8_t x, y, z; /* the middle of its cell, on the vertices' lattice; for a top or a bottom, `y` is its own */
    uint8_t top;     /* the `y` of the highest cell, if it is the side of several */
    uint8_t face, material;
    uint8_t unevenness; /* of a top: the eighths of a cell from its lowest corner to its highest, rounded up */
    bool is_shifted;    /* so it may lie a cell or so from there */
} hex_translucent_face;

/* All zero is empty. */
typedef struct hex_draw_list {
    hex_vertices extra_vertices; /* they follow the mesh's own */
    hex_index_array indices;
    uint32_t starts[HEX_OPAQUE_GROUPS + 1]; /* of each group in `indices`, and the end of the last */
    HEX_ARRAY(hex_translucent_face) items;
    bool calm; /* none of it foams, moves, slopes or is thin */
} hex_draw_list;

void hex_draw_list_opaque(hex_draw_list *list, const hex_vertices *faces);
/* Fills `items`. The groups depend on the eye, and are made by hex_draw_list_sort. */
void hex_draw_list_translucent(hex_draw_list *list, const hex_vertices *faces);
void hex_draw_list_finish(hex_draw_list *list);

/* A face's unit normal. */
extern const float hex_normals[HEX_FACES][3];

#endif
