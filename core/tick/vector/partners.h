/* Finds, from the winners, the neighbour with which each cell of a vector is exchanged. */
#ifndef HEX_TICK_VECTOR_PARTNERS_H
#define HEX_TICK_VECTOR_PARTNERS_H

#include "tick/vector/exchange.h"

/* Where each cell of a vector gets its value from. In each member only the top bit of a lane counts. */
typedef struct partners {
    hex_lanes bits[3]; /* of its direction, in which 0 is down */
    hex_lanes happens;
} partners;

/* From each winner, the direction of the other cell that its call claims, with its low three bits at the top. */
HEX_INLINE hex_lanes other_cell(hex_lanes winner) {
#ifdef __AVX2__
    return (hex_lanes)_mm256_shuffle_epi8((__m256i)load(hex_exchange_lanes.others), (__m256i)winner);
#else
    const hex_lanes direction = winner & 7;
    const hex_lanes across = direction + hex_select(direction > 3, hex_lanes_of(-3), hex_lanes_of(3));
    const hex_lanes back = hex_select((direction == 0) | (direction == 7), 7 - direction, across);
    return bit_as_sign(hex_select(winner >= WINNER_IS_OWN, direction, back), 2);
#endif
}

HEX_INLINE partners partners_toward(hex_lanes other) {
    return (partners){.bits = {bit_as_sign(other, 5), bit_as_sign(other, 6), other}};
}

HEX_INLINE hex_lanes partner_in(vicinity near, partners with) {
    hex_lanes pairs[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        pairs[i] = select_by_sign(with.bits[0], near.toward[2 * i + 1], near.toward[i ? 2 * i : HEX_TO_DOWN]);
    return select_by_sign(with.bits[2], select_by_sign(with.bits[1], pairs[3], pairs[2]),
                          select_by_sign(with.bits[1], pairs[1], pairs[0]));
}

/* An exchange happens if the same call won on both of its cells. A row that is not contested holds zeros or old
 * winners, so a cell with no winner finds no match there. Without `general`, `happens` is a whole mask. */
HEX_INLINE partners find_partners(const stencil *winners, int x, size_t z, bool odd, bool general) {
    const vicinity near = vicinity_of(winners, x, z, odd);
    const hex_lanes winner = near.toward[HEX_STILL];
    partners with = partners_toward(other_cell(winner));
    with.happens = partner_in(near, with) == (winner ^ load(hex_exchange_lanes.flip));
    if (general) with.happens &= bit_as_sign(winner, 5) ^ bit_as_sign(winner, 4); /* a trade or a swap */
    return with;
}

/* Partners are kept from one plane to the next as a byte. */
enum { HAPPENS_BIT = 4 };

HEX_INLINE hex_lanes partners_as_bytes(partners with) {
    return select_by_sign(with.happens, with.bits[2] | 1 << HAPPENS_BIT, with.bits[2]);
}

HEX_INLINE partners partners_from_bytes(hex_lanes bytes) {
    partners with = partners_toward(bytes);
    with.happens = bit_as_sign(bytes, HAPPENS_BIT);
    return with;
}

#endif
