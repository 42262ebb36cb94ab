/* The cells around a call: what they are, how far off, and a loop over them. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_AROUND_H
#define HEXWORLD_AROUND_H

#include "site.h"

HEX_INLINE bool hex_is(hex_site *site, hex_offset at, int block) { return hex_get(site, at).block == block; }

/* Whether there is a cell to write. A rule that writes many must ask, since one write outside cancels them all. */
HEX_INLINE bool hex_in_world(hex_site *site, hex_offset at) { return !hex_is(site, at, HEX_OUTSIDE); }

/* The square of an offset's length in a straight line, in which each of the eight neighbours is 1 away. */
HEX_INLINE int hex_length_squared(hex_offset at) {
    int q = hex_offset_q(at), r = hex_offset_r(at), up = hex_offset_up(at);
    return q * q + q * r + r * r + up * up;
}

HEX_INLINE hex_offset hex_next_within_(hex_offset at, int radius) {
    int q = hex_offset_q(at), r = hex_offset_r(at), up = hex_offset_up(at);
    if (q < radius && q + r < radius) return at + 1;
    if (r < radius) return HEX_OFFSET(r < 0 ? -radius - r - 1 : -radius, r + 1, up);
    return HEX_OFFSET(0, -radius, up + 1);
}

/* Runs the statement that follows for each offset of the prism that a reach of `radius` covers, from the bottom up.
 * That is 21 offsets for a radius of 1 and 549 for 4, with HEX_HERE and any that lie outside the world. */
#define HEX_FOR_WITHIN(at, radius)                                                                                     \
    for (hex_offset at##_radius_ = (radius),                                                                           \
                    at = HEX_OFFSET(0, -at##_radius_, -at##_radius_); /* NOLINT(bugprone-macro-parentheses): a name */ \
         hex_offset_up(at) <= at##_radius_; (at) = hex_next_within_(at, at##_radius_))

/* How many cells of that prism are this block, the call's own among them. */
HEX_INLINE int hex_blocks_within(hex_site *site, int radius, int block) {
    int count = 0;
    HEX_FOR_WITHIN (at, radius) count += hex_is(site, at, block);
    return count;
}

#endif
