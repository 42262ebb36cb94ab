/* One layer of one chunk on the GPU. */
#ifndef HEX_VIEWER_RENDER_GPU_MESH_H
#define HEX_VIEWER_RENDER_GPU_MESH_H

#include <epoxy/gl.h>

#include "render/wet_partition.h"

/* All zero is empty. */
typedef struct hex_gpu_mesh {
    GLuint array, vertices, indices;
    bool has_reliefs; /* which follow the vertices in their buffer */
    uint64_t digest;
    uint64_t shape; /* a digest of an opaque layer but for its colours */
    uint32_t starts[HEX_OPAQUE_GROUPS + 1];
    hex_wet_partition partition; /* only of an opaque layer, once glaze has come near */
    /* Only of a see-through layer: */
    hex_draw_list list;
    bool sorted;
    float sorted_for[3];
} hex_gpu_mesh;

void hex_gpu_mesh_fill(hex_gpu_mesh *gpu, const hex_mesh *mesh, int layer);
void hex_gpu_mesh_finish(hex_gpu_mesh *gpu);

/* Makes the groups of a see-through layer, as hex_draw_list_sort does. `scratch` saves an allocation. */
void hex_gpu_mesh_sort(hex_gpu_mesh *gpu, const float eye[3], bool on_floor, hex_index_array *scratch);

/* Partitions an opaque layer's groups into dry and wet, for the glaze as it is now. `origin` is the chunk's first
 * cell. */
void hex_gpu_mesh_partition(hex_gpu_mesh *gpu, const hex_glaze *glaze, hex_point origin, hex_index_array *scratch);

/* `groups` has a bit for each group. */
bool hex_gpu_mesh_has(const hex_gpu_mesh *gpu, unsigned groups);
void hex_gpu_mesh_draw(const hex_gpu_mesh *gpu, unsigned groups);
/* Only the wet or the dry triangles, as they were last partitioned. */
void hex_gpu_mesh_draw_part(const hex_gpu_mesh *gpu, unsigned groups, bool wet);

#endif
