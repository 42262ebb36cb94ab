/* Measures the depth in a few columns on each side, and takes the median of those that are wet. */
#include "render/sea_skirt.h"

#include "base/memory.h"

enum { SAMPLES = 8, DEEPEST = 32 }; /* on each side; and in cells, past which more depth hardly shows */

static int depth_at(const hex_replica *replica, const hex_cut *cut, int32_t x, int32_t z) {
    int depth = 0;
    for (hex_point at = {x, 0, z}; depth < DEEPEST; at.y++) {
        const hex_look *look = hex_replica_look(replica, at);
        if (look->visibility == HEX_FACELESS) break;
        if (!hex_is_cut_away(cut, at)) depth = look->visibility == HEX_SEE_THROUGH && look->liquid ? depth + 1 : 0;
    }
    return depth;
}

int hex_sea_skirt_depth(const hex_replica *replica, const hex_cut *cut) {
    if (!replica) return 0;
    const hex_point size = replica->grid.size;
    /* Only the stretch of each side that is here counts. The rest reads as dry. */
    const hex_span *span = &replica->span;
    const hex_point first = {span->x * CHUNK_X, 0, span->z * CHUNK_Z};
    const int32_t wide = HEX_MIN(span->end_x * CHUNK_X, size.x) - first.x,
                  deep = HEX_MIN(span->end_z * CHUNK_Z, size.z) - first.z;
    int tally[DEEPEST + 1] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        const int32_t x = first.x + wide * (2 * i + 1) / (2 * SAMPLES);
        const int32_t z = first.z + deep * (2 * i + 1) / (2 * SAMPLES);
        tally[depth_at(replica, cut, x, 0)]++;
        tally[depth_at(replica, cut, x, size.z - 1)]++;
        tally[depth_at(replica, cut, 0, z)]++;
        tally[depth_at(replica, cut, size.x - 1, z)]++;
    }
    int depth = 0;
    for (int left = (4 * SAMPLES - tally[0] + 1) / 2; left > 0;) left -= tally[++depth];
    return depth;
}
