/* Joins tops that lie level and look alike into plates, since drawing costs more by the triangle than by the pixel. */
#ifndef HEX_VIEWER_MESH_GREEDY_MERGE_H
#define HEX_VIEWER_MESH_GREEDY_MERGE_H

#include "mesh/mesher.h"

enum { HEX_QUAD = 4, HEX_CAP = 8 }; /* vertices of a side, and of a top or a bottom */

typedef HEX_ARRAY(uint32_t) hex_indices;

/* The tops of some columns in some rows, counted from two cells before the chunk. */
typedef struct hex_plate {
    int left, right, back, front; /* all included */
    hex_vertex look;              /* a vertex of one of them */
} hex_plate;

typedef HEX_ARRAY(hex_plate) hex_plates;

/* Adds the plates among the faces. `joined` has a flag for each quad, and the first of each top in a plate is set. */
void hex_plates_find(hex_plates *plates, const hex_vertices *faces, bool *joined);

/* Adds triangles that cover just what the plate's hexagons do, and have a vertex wherever a neighbour may, so that no
 * crack opens. The first of `vertices` has the index `base`. */
void hex_plate_triangulate(const hex_plate *plate, hex_vertices *vertices, uint32_t base, hex_indices *indices);

#endif
