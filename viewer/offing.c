/* Sounds a few columns on each side, and takes the median of those that are wet. */
#include "offing.h"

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
    int tally[DEEPEST + 1] = {0};
    for (int i = 0; i < SOUNDINGS; i++) {
        const int32_t x = size.x * (2 * i + 1) / (2 * SOUNDINGS), z = size.z * (2 * i + 1) / (2 * SOUNDINGS);
        tally[sound(replica, cut, x, 0)]++;
        tally[sound(replica, cut, x, size.z - 1)]++;
        tally[sound(replica, cut, 0, z)]++;
        tally[sound(replica, cut, size.x - 1, z)]++;
    }
    int depth = 0;
    for (int left = (4 * SOUNDINGS - tally[0] + 1) / 2; left > 0;) left -= tally[++depth];
    return depth;
}
