/* Partitions a chunk's opaque triangles into dry and glazed ones, as software GL runs all of a shader for each
 * pixel. */
#ifndef HEX_VIEWER_RENDER_WET_PARTITION_H
#define HEX_VIEWER_RENDER_WET_PARTITION_H

#include "glaze/glaze.h"
#include "mesh/draw_list.h"

/* The indices of one face, or of one triangle of a merged top. */
typedef struct hex_face_run {
    hex_footprint footprint;
    uint8_t count; /* of indices */
    bool wet;
} hex_face_run;

/* All zero is empty. */
typedef struct hex_wet_partition {
    hex_index_array indices; /* in the draw list's order, which is also that of `runs` */
    HEX_ARRAY(hex_face_run) runs;
    uint32_t wet_starts[HEX_OPAQUE_GROUPS]; /* each group has its dry triangles first */
    uint64_t version;                       /* of the glaze */
} hex_wet_partition;

/* Takes what hex_draw_list_opaque made for the chunk that begins at `origin`. All is dry at first. */
void hex_wet_partition_init(hex_wet_partition *partition, const hex_vertex *vertices, const uint32_t *indices,
                            const uint32_t starts[HEX_OPAQUE_GROUPS + 1], hex_point origin);
void hex_wet_partition_finish(hex_wet_partition *partition);

/* Returns whether any triangle has changed sides, and then leaves the new order in `partitioned`. */
bool hex_wet_partition_update(hex_wet_partition *partition, const hex_glaze *glaze,
                              const uint32_t starts[HEX_OPAQUE_GROUPS + 1], hex_index_array *partitioned);

#endif
