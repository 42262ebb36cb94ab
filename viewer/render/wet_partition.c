/* Finds the columns under each face, and orders the faces by what the glaze says of those. */
#include "render/wet_partition.h"

enum { MARGIN = 2 }; /* the cells from the lattice's origin to the chunk's */

/* The column whose middle is at this place of the lattice, or else the nearest before it. */
static hex_column column_at(int x, int z, hex_point origin) {
    return (hex_column){origin.x + x / 2 - MARGIN, origin.z + z / 3 - MARGIN};
}

static hex_shard shard_of(const hex_vertex *vertices, const uint32_t *indices, int group, hex_point origin) {
    const hex_vertex *a = &vertices[indices[0]], *b = &vertices[indices[1]], *c = &vertices[indices[2]];
    const bool side = a->face < HEX_SIDES;
    const int top = (HEX_MAX(a->y, b->y) + HEX_FULL_HEIGHT - 1) / HEX_FULL_HEIGHT;
    hex_shard shard = {.footing = {.top = origin.y + top - MARGIN, .side = side}, .count = 3};
    hex_footing *footing = &shard.footing;
    if (group == HEX_PLATE_GROUP) {
        const int left = HEX_MIN(a->x, b->x), right = HEX_MAX(a->x, b->x);
        const int back = HEX_MIN(a->z, b->z), front = HEX_MAX(a->z, b->z);
        footing->first = column_at(HEX_MIN(left, c->x), HEX_MIN(back, c->z) + 1, origin);
        footing->last = column_at(HEX_MAX(right, c->x), HEX_MAX(front, c->z) + 1, origin);
    } else if (group == HEX_LID_GROUP) {
        footing->first = footing->last = column_at((a->x + b->x + c->x) / 3, (a->z + b->z + c->z) / 3, origin);
    } else {
        const int corner = side ? a->face : a->corner;
        footing->first = footing->last = column_at(a->x - hex_corner_x[corner], a->z - hex_corner_z[corner], origin);
        shard.count = side ? 6 : 12;
    }
    return shard;
}

void hex_parting_init(hex_parting *parting, const hex_vertex *vertices, const uint32_t *indices,
                      const uint32_t starts[HEX_OPAQUE_GROUPS + 1], hex_point origin) {
    const size_t count = starts[HEX_OPAQUE_GROUPS];
    *parting = (hex_parting){.indices = {hex_copy(indices, count * sizeof *indices), count, count}};
    for (int group = 0; group < HEX_OPAQUE_GROUPS; group++) {
        parting->wet_starts[group] = starts[group + 1];
        for (uint32_t i = starts[group]; i < starts[group + 1];) {
            const hex_shard shard = shard_of(vertices, indices + i, group, origin);
            *HEX_PUSH(parting->shards) = shard;
            i += shard.count;
        }
    }
}

void hex_parting_finish(hex_parting *parting) {
    free(parting->indices.items);
    free(parting->shards.items);
    *parting = (hex_parting){0};
}

bool hex_parting_update(hex_parting *parting, const hex_glaze *glaze, const uint32_t starts[HEX_OPAQUE_GROUPS + 1],
                        hex_indices *parted) {
    if (parting->edition == hex_glaze_edition(glaze)) return false;
    parting->edition = hex_glaze_edition(glaze);
    const int32_t lowest = hex_glaze_lowest(glaze);
    bool changed = false;
    hex_shard *shard = parting->shards.items;
    for (size_t i = 0; i < parting->shards.count; i++) {
        const bool wet = shard[i].footing.top >= lowest && hex_glaze_reaches(glaze, &shard[i].footing);
        changed |= wet != shard[i].wet;
        shard[i].wet = wet;
    }
    if (!changed) return false;

    parted->count = 0;
    uint32_t *to = HEX_RESERVE(*parted, parting->indices.count);
    parted->count = parting->indices.count;
    for (int group = 0; group < HEX_OPAQUE_GROUPS; group++) {
        uint32_t dry = starts[group], wet = starts[group + 1];
        for (uint32_t i = starts[group]; i < starts[group + 1]; i += shard++->count) {
            if (shard->wet) wet -= shard->count;
            memcpy(to + (shard->wet ? wet : dry), parting->indices.items + i, shard->count * sizeof *to);
            if (!shard->wet) dry += shard->count;
        }
        parting->wet_starts[group] = wet;
    }
    return true;
}
