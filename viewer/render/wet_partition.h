/* Parts a chunk's opaque triangles into the dry and the glazed, as software GL runs all of a shader for each pixel. */
#ifndef HEX_VIEWER_RENDER_WET_PARTITION_H
#define HEX_VIEWER_RENDER_WET_PARTITION_H

#include "glaze/glaze.h"
#include "mesh/draw_list.h"

/* A face, or a triangle of a plate. */
typedef struct hex_shard {
    hex_footing footing;
    uint8_t count; /* of indices */
    bool wet;
} hex_shard;

/* All zero is empty. */
typedef struct hex_parting {
    hex_indices indices; /* in the batch's order, which is also that of the shards */
    HEX_ARRAY(hex_shard) shards;
    uint32_t wet_starts[HEX_OPAQUE_GROUPS]; /* each group has its dry triangles first */
    uint64_t edition;                       /* of the glaze */
} hex_parting;

/* Takes what hex_batch_opaque made for the chunk that begins at `origin`. All is dry at first. */
void hex_parting_init(hex_parting *parting, const hex_vertex *vertices, const uint32_t *indices,
                      const uint32_t starts[HEX_OPAQUE_GROUPS + 1], hex_point origin);
void hex_parting_finish(hex_parting *parting);

/* Returns whether any triangle has changed sides, and then leaves the new order in `parted`. */
bool hex_parting_update(hex_parting *parting, const hex_glaze *glaze, const uint32_t starts[HEX_OPAQUE_GROUPS + 1],
                        hex_indices *parted);

#endif
