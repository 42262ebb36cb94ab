/* Turns a chunk into the faces and the billboards that can be seen. It needs no GL, and runs off the render thread. */
#ifndef HEX_VIEWER_MESH_MESHER_H
#define HEX_VIEWER_MESH_MESHER_H

#include "mesh/billboards.h"
#include "mesh/prism_faces.h"

enum { HEX_OPAQUE_LAYER, HEX_TRANSLUCENT_LAYER, HEX_LAYERS };

typedef struct hex_mesh {
    hex_vertices layers[HEX_LAYERS];
    uint64_t digests[HEX_LAYERS]; /* so that a layer that is as it was need not be uploaded */
    hex_billboards billboards;
    hex_point low, high; /* the corners of a box of cells, in the chunk, that holds the faces if there are any */
} hex_mesh;

/* For a process that meshes all the time: keeps freed memory, as faulting it in again takes longer than meshing. */
void hex_mesher_keep_memory(void);

/* With a null `mode_data`, it shows the world as it is. */
hex_mesh *hex_mesh_create(const hex_replica *replica, const hex_mode_data *mode_data, int32_t chunk);
void hex_mesh_destroy(hex_mesh *mesh);

/* Whether the chunk is cut away, or all pure air, or all one block with no way in for the eye. */
bool hex_mesh_is_blank(const hex_replica *replica, const hex_mode_data *mode_data, int32_t chunk);

/* In bytes. 0 if there is nothing to draw. */
size_t hex_mesh_size(const hex_mesh *mesh);

#endif
