/* One layer of one chunk on the GPU. */
#ifndef HEX_VIEWER_RENDER_GPU_MESH_H
#define HEX_VIEWER_RENDER_GPU_MESH_H

#include <epoxy/gl.h>

#include "render/wet_partition.h"

/* All zero is empty. */
typedef struct hex_buffer {
    GLuint array, vertices, indices;
    uint64_t digest;
    uint64_t shape; /* a digest of an opaque layer but for its colours */
    uint32_t starts[HEX_OPAQUE_GROUPS + 1];
    hex_parting parting; /* only of an opaque layer, once glaze has come near */
    /* Only of a see-through layer: */
    hex_batch batch;
    bool sorted;
    float sorted_for[3];
} hex_buffer;

void hex_buffer_fill(hex_buffer *buffer, const hex_mesh *mesh, int layer);
void hex_buffer_finish(hex_buffer *buffer);

/* Makes the groups of a see-through layer, as hex_batch_sort does. `scratch` saves an allocation. */
void hex_buffer_sort(hex_buffer *buffer, const float eye[3], bool on_floor, hex_indices *scratch);

/* Parts an opaque layer's groups for the glaze as it is now. `origin` is the chunk's first cell. */
void hex_buffer_part(hex_buffer *buffer, const hex_glaze *glaze, hex_point origin, hex_indices *scratch);

/* `groups` has a bit for each group. */
bool hex_buffer_has(const hex_buffer *buffer, unsigned groups);
void hex_buffer_draw(const hex_buffer *buffer, unsigned groups);
/* Only the wet or the dry triangles, as they were last parted. */
void hex_buffer_draw_part(const hex_buffer *buffer, unsigned groups, bool wet);

#endif
