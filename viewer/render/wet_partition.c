/* Finds the columns under each face, and orders the faces by what the glaze says of those. */
#include "render/wet_partition.h"

/* The column whose middle is at this place of the lattice, or else the nearest before it. */
static hex_column column_at(int x, int z, hex_point origin) {
    return (hex_column){origin.x + x / 2 - HEX_LATTICE_MARGIN, origin.z + z / 3 - HEX_LATTICE_MARGIN};
}

static hex_face_run run_of(const hex_vertex *vertices, const uint32_t *indices, int group, hex_point origin) {
    const hex_vertex *a = &vertices[indices[0]], *b = &vertices[indices[1]], *c = &vertices[indices[2]];
    const bool side = a->face < HEX_SIDES;
    const int top = (HEX_MAX(a->y, b->y) + HEX_FULL_HEIGHT - 1) / HEX_FULL_HEIGHT;
    hex_face_run run = {.footprint = {.top = origin.y + top - HEX_LATTICE_MARGIN, .side = side}, .count = 3};
    hex_footprint *footprint = &run.footprint;
    if (group == HEX_MERGED_GROUP) {
        const int left = HEX_MIN(a->x, b->x), right = HEX_MAX(a->x, b->x);
        const int back = HEX_MIN(a->z, b->z), front = HEX_MAX(a->z, b->z);
        footprint->first = column_at(HEX_MIN(left, c->x), HEX_MIN(back, c->z) + 1, origin);
        footprint->last = column_at(HEX_MAX(right, c->x), HEX_MAX(front, c->z) + 1, origin);
    } else if (group == HEX_IMPOSTOR_GROUP) {
        footprint->first = footprint->last = column_at((a->x + b->x + c->x) / 3, (a->z + b->z + c->z) / 3, origin);
    } else {
        const int corner = side ? a->face : a->corner;
        footprint->first = footprint->last =
            column_at(a->x - hex_corner_x[corner], a->z - hex_corner_z[corner], origin);
        run.count = side ? 6 : 12;
    }
    return run;
}

void hex_wet_partition_init(hex_wet_partition *partition, const hex_vertex *vertices, const uint32_t *indices,
                            const uint32_t starts[HEX_OPAQUE_GROUPS + 1], hex_point origin) {
    const size_t count = starts[HEX_OPAQUE_GROUPS];
    *partition = (hex_wet_partition){.indices = {hex_copy(indices, count * sizeof *indices), count, count}};
    for (int group = 0; group < HEX_OPAQUE_GROUPS; group++) {
        partition->wet_starts[group] = starts[group + 1];
        for (uint32_t i = starts[group]; i < starts[group + 1];) {
            const hex_face_run run = run_of(vertices, indices + i, group, origin);
            *HEX_PUSH(partition->runs) = run;
            i += run.count;
        }
    }
}

void hex_wet_partition_finish(hex_wet_partition *partition) {
    free(partition->indices.items);
    free(partition->runs.items);
    *partition = (hex_wet_partition){0};
}

bool hex_wet_partition_update(hex_wet_partition *partition, const hex_glaze *glaze,
                              const uint32_t starts[HEX_OPAQUE_GROUPS + 1], hex_index_array *partitioned) {
    if (partition->version == hex_glaze_version(glaze)) return false;
    partition->version = hex_glaze_version(glaze);
    const int32_t lowest = hex_glaze_lowest(glaze);
    bool changed = false;
    hex_face_run *run = partition->runs.items;
    for (size_t i = 0; i < partition->runs.count; i++) {
        const bool wet = run[i].footprint.top >= lowest && hex_glaze_reaches(glaze, &run[i].footprint);
        changed |= wet != run[i].wet;
        run[i].wet = wet;
    }
    if (!changed) return false;

    partitioned->count = 0;
    uint32_t *to = HEX_RESERVE(*partitioned, partition->indices.count);
    partitioned->count = partition->indices.count;
    for (int group = 0; group < HEX_OPAQUE_GROUPS; group++) {
        uint32_t dry = starts[group], wet = starts[group + 1];
        for (uint32_t i = starts[group]; i < starts[group + 1]; i += run++->count) {
            if (run->wet) wet -= run->count;
            memcpy(to + (run->wet ? wet : dry), partition->indices.items + i, run->count * sizeof *to);
            if (!run->wet) dry += run->count;
        }
        partition->wet_starts[group] = wet;
    }
    return true;
}
