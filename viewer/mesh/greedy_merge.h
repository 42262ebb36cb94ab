/* Greedy meshing: merges level top faces that look alike into rectangles, since drawing costs more by the triangle than
 * by the pixel. */
#ifndef HEX_VIEWER_MESH_GREEDY_MERGE_H
#define HEX_VIEWER_MESH_GREEDY_MERGE_H

#include "mesh/mesher.h"

enum { HEX_QUAD = 4, HEX_CAP = 8 }; /* vertices of a side, and of a top or a bottom */

typedef HEX_ARRAY(uint32_t) hex_index_array;

/* The tops of some columns in some rows, counted from two cells before the chunk. */
typedef struct hex_merged_top {
    int left, right, back, front; /* all included */
    hex_vertex look;              /* a vertex of one of them */
    hex_relief relief;
} hex_merged_top;

typedef HEX_ARRAY(hex_merged_top) hex_merged_tops;

/* Adds the rectangles that it finds among the faces. `is_merged` has a flag for each quad; that of each merged top's
 * first quad is set. */
void hex_merge_tops(hex_merged_tops *rects, const hex_vertices *faces, bool *is_merged);

/* Adds triangles that cover just what the rectangle's hexagons do, and have a vertex wherever a neighbour may, so that
 * no crack opens. The first of `vertices` has the index `base`. */
void hex_merged_top_triangulate(const hex_merged_top *rect, hex_vertices *vertices, uint32_t base,
                                hex_index_array *indices);

#endif
