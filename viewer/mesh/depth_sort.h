/* Sorts a chunk's see-through faces from far to near, so that they blend correctly. */
#ifndef HEX_VIEWER_MESH_DEPTH_SORT_H
#define HEX_VIEWER_MESH_DEPTH_SORT_H

#include "mesh/draw_list.h"

/* Groups the faces' indices for an eye, which is in cells from the chunk's first one. Front faces run from far to near.
 * A bottom that lies on the world's floor is left out of the back faces, as nothing lies behind it. */
void hex_draw_list_sort(const hex_draw_list *list, const float eye[3], bool on_floor, hex_index_array *sorted,
                        uint32_t starts[HEX_TRANSLUCENT_GROUPS + 1]);

#endif
