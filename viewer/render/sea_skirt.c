/* Sounds a few columns on each side, and takes the median of those that are wet. */
#include "render/sea_skirt.h"

#include "base/memory.h"

enum { SOUNDINGS = 8, DEEPEST = 32 }; /* on each side; and in cells, past which more depth hardly shows */

static int sound(const hex_replica *replica, const hex_cut *cut, int32_t x, int32_t z) {
    int depth = 0;
    for (hex_point at = {x, 0, z}; depth < DEEPEST; at.y++) {
        const hex_look *look = hex_replica_look(replica, at);
        if (look->sight == HEX_FACELESS) break;
        if (!hex_is_cut_away(cut, at)) depth = look->sight == HEX_SEE_THROUGH && look->liquid ? depth + 1 : 0;
    }
    return depth;
}

int hex_offing_depth(const hex_replica *replica, const hex_cut *cut) {
    if (!replica) return 0;
    const hex_point size = replica->grid.size;
    /* Only the stretch of each side that is here counts. The rest reads as dry. */
    const hex_span *span = &replica->span;
    const hex_point first = {span->x * CHUNK_X, 0, span->z * CHUNK_Z};
    const int32_t wide = HEX_MIN(span->end_x * CHUNK_X, size.x) - first.x,
                  deep = HEX_MIN(span->end_z * CHUNK_Z, size.z) - first.z;
    int tally[DEEPEST + 1] = {0};
    for (int i = 0; i < SOUNDINGS; i++) {
        const int32_t x = first.x + wide * (2 * i + 1) / (2 * SOUNDINGS);
        const int32_t z = first.z + deep * (2 * i + 1) / (2 * SOUNDINGS);
        tally[sound(replica, cut, x, 0)]++;
        tally[sound(replica, cut, x, size.z - 1)]++;
        tally[sound(replica, cut, 0, z)]++;
        tally[sound(replica, cut, size.x - 1, z)]++;
    }
    int depth = 0;
    for (int left = (4 * SOUNDINGS - tally[0] + 1) / 2; left > 0;) left -= tally[++depth];
    return depth;
}
