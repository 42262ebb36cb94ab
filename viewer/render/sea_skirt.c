/* Measures the depth in a few columns on each side, and gives a dry one that of a wet one beside it. */
#include "render/sea_skirt.h"

#include "base/memory.h"
#include "model/row_spacing.h"

enum { DEEPEST = 32 }; /* in cells, past which more depth hardly shows */

static int depth_at(const hex_replica *replica, const hex_cut *cut, int32_t x, int32_t z) {
    int depth = 0;
    for (hex_point at = {x, 0, z}; depth < DEEPEST; at.y++) {
        const hex_appearance *look = hex_replica_look(replica, at);
        if (look->visibility == HEX_FACELESS) break;
        if (!hex_is_cut_away(cut, at)) depth = look->visibility == HEX_SEE_THROUGH && look->liquid ? depth + 1 : 0;
    }
    return depth;
}

hex_sea_skirt hex_sea_skirt_of(const hex_replica *replica, const hex_cut *cut) {
    enum { STEPS = HEX_SKIRT_SAMPLES - 1 };
    if (!replica) return (hex_sea_skirt){.span = {0, 0, 1, 1}};
    const hex_point size = replica->grid.size;
    /* Only the stretch of each side that is here counts. The rest reads as dry. */
    const hex_span *span = &replica->span;
    const hex_point first = {span->x * CHUNK_X, 0, span->z * CHUNK_Z};
    const int32_t wide = HEX_MAX(HEX_MIN(span->end_x * CHUNK_X, size.x) - 1 - first.x, 1),
                  deep = HEX_MAX(HEX_MIN(span->end_z * CHUNK_Z, size.z) - 1 - first.z, 1);
    hex_sea_skirt skirt = {.span = {(float)first.x, (float)first.z * HEX_ROW_SPACING, (float)(first.x + wide),
                                    (float)(first.z + deep) * HEX_ROW_SPACING}};
    for (int side = 0; side < 4; side++) {
        for (int i = 0; i <= STEPS; i++) {
            const int32_t x = side < 2 ? side * (size.x - 1) : first.x + wide * i / STEPS;
            const int32_t z = side < 2 ? first.z + deep * i / STEPS : side % 2 * (size.z - 1);
            const int depth = depth_at(replica, cut, x, z);
            skirt.depths[i][side] = depth || !i ? (float)depth : skirt.depths[i - 1][side];
        }
        for (int i = STEPS - 1; i >= 0; i--)
            if (skirt.depths[i][side] == 0) skirt.depths[i][side] = skirt.depths[i + 1][side];
    }
    return skirt;
}
