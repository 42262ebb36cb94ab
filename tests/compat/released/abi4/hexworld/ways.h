/* What rules that move things keep asking: which neighbours give way, and which to pick.
 * Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_WAYS_H
#define HEXWORLD_WAYS_H

#include "around.h"
#include "site.h"

/* A set of directions has bit `direction` for each. */
enum { HEX_ANY_SIDE = 0x7e, HEX_ANY_WAY = 0x1fe };

/* Runs the statement that follows for each direction in a set. */
#ifdef HEX_VECTORISING_ /* the same, with a direction that all cells share */
#define HEX_FOR_WAYS(direction, ways)                                                      \
    for (int direction##_set_ = (int)(ways), direction##_bit_ = 0, direction = 0;          \
         direction##_bit_ < 32 && ((direction) = direction##_bit_, 1); direction##_bit_++) \
        if (!((unsigned)direction##_set_ >> direction##_bit_ & 1)) {                       \
        } else
#else
#define HEX_FOR_WAYS(direction, ways)                                                                         \
    for (int direction##_left_ = (int)(ways), direction = 0; /* NOLINT(bugprone-macro-parentheses): a name */ \
         direction##_left_ && ((direction) = __builtin_ctz((unsigned)direction##_left_), 1);                  \
         direction##_left_ &= direction##_left_ - 1)
#endif

HEX_INLINE const hex_properties *hex_properties_at(hex_site *site, hex_offset at) {
    return hex_properties_of(site, hex_get(site, at).block);
}

/* Whether the call's own cell would sink through the one at `at`: a gas, or a liquid that is less dense. */
HEX_INLINE bool hex_gives_way(hex_site *site, hex_offset at) {
    const hex_properties *other = hex_properties_at(site, at);
    return other->phase == HEX_GAS ||
           (other->phase == HEX_LIQUID && other->density < hex_properties_at(site, HEX_HERE)->density);
}

/* Those of the ways in which the cell `steps` away, and then `shift` from there, gives way. */
HEX_INLINE unsigned hex_open_ways(hex_site *site, unsigned ways, int steps, hex_offset shift) {
    HEX_FOR_WAYS (direction, ways)
        if (!hex_gives_way(site, steps * hex_toward(direction) + shift)) ways &= ~(1U << direction);
    return ways;
}

/* Those of the open sides that lead straight to the nearest drop within `sight`, which the reach must cover. */
HEX_INLINE unsigned hex_ways_to_drop(hex_site *site, unsigned sides, int sight) {
    for (int steps = 1; sides && steps <= sight; steps++) {
        sides = hex_open_ways(site, sides, steps, HEX_HERE);
        unsigned drops = hex_open_ways(site, sides, steps, HEX_DOWN);
        if (drops) return drops;
    }
    return 0;
}

/* The blocks next to the cell at `from`, by direction. If all are within reach, no offset need be tested or taken
 * apart. */
HEX_INLINE void hex_blocks_next_to_(hex_site *site, hex_offset from, uint16_t blocks[HEX_TO_DOWN + 1]) {
    if (from != HEX_HERE && hex_distance(from) >= site->reach_) {
        for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++)
            blocks[direction] = hex_get(site, from + hex_toward(direction)).block;
        return;
    }
    const uint64_t *middle = site->here_ + hex_step_(site, from);
#pragma GCC unroll 8
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++)
        blocks[direction] = (uint16_t)middle[hex_step_(site, hex_toward(direction))];
}

/* The directions in which the neighbour of the cell at `from` is this block. */
HEX_INLINE unsigned hex_ways_to_block(hex_site *site, hex_offset from, int block) {
    unsigned ways = 0;
    uint16_t blocks[HEX_TO_DOWN + 1];
    hex_blocks_next_to_(site, from, blocks);
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++)
        ways |= (unsigned)(blocks[direction] == block) << direction;
    return ways;
}

/* The directions in which the neighbour of the cell at `from` has a value other than 0 for a tag. */
HEX_INLINE unsigned hex_ways_to_tag(hex_site *site, hex_offset from, int tag) {
    unsigned ways = 0;
    uint16_t blocks[HEX_TO_DOWN + 1];
    hex_blocks_next_to_(site, from, blocks);
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++)
        ways |= (unsigned)(hex_tag_of(site, blocks[direction], tag) != 0) << direction;
    return ways;
}

/* How many directions a set holds. */
HEX_INLINE int hex_how_many(unsigned ways) { return __builtin_popcount(ways); }

/* The step in one of the directions, or HEX_HERE if there are none. Takes a draw only if there is a choice. */
HEX_INLINE hex_offset hex_pick_way(hex_site *site, unsigned ways) {
    int count = hex_how_many(ways), skip = count > 1 ? hex_random(site, count) : 0;
#pragma GCC unroll 8
    for (int i = 0; i < HEX_SIDES - 1; i++) ways &= ways - (i < skip); /* with no branch on chance */
    for (; skip >= HEX_SIDES; skip--) ways &= ways - 1;
    return ways ? hex_toward(__builtin_ctz(ways)) : HEX_HERE;
}

/* An index into `weights`, each as likely as its weight, or -1 if none is above 0.
 * Takes a draw only if there is a choice. */
HEX_INLINE int hex_pick_weighted(hex_site *site, const int *weights, int count) {
    int64_t total = 0;
    int last = -1;
    for (int index = 0; index < count; index++)
        if (weights[index] > 0) total += weights[index], last = index;
    if (last < 0 || weights[last] == total) return last;
    const int shift = total > INT32_MAX ? 33 - __builtin_clzll((uint64_t)total) : 0; /* so that the count fits an int */
    int64_t left = (int64_t)hex_random(site, (int)(total >> shift)) << shift;
    for (int index = 0; index < last; index++) {
        if (weights[index] > 0) left -= weights[index];
        if (left < 0) return index;
    }
    return last;
}

/* The vector's length, fitted by the greatest and the least of its speeds along the three axes. */
HEX_INLINE int32_t hex_current_speed_(hex_current_ current) {
    int most = 0, least = UINT8_MAX;
    for (int side = 0; side < HEX_SIDES / 2; side++) {
        const int speed = __builtin_abs(hex_current_toward_(current, side));
        most = speed > most ? speed : most;
        least = speed < least ? speed : least;
    }
    return 1162 * most - 311 * least;
}

/* A current is the sum of two that run toward neighbouring sides. This is in proportion to the one toward `side`. */
HEX_INLINE int hex_current_share_(hex_current_ current, int side) {
    const int before = hex_current_toward_(current, side ? side - 1 : HEX_SIDES - 1);
    const int after = hex_current_toward_(current, side < HEX_SIDES - 1 ? side + 1 : 0);
    const int share = hex_current_toward_(current, side) + (before < after ? before : after);
    return share > 0 ? share : 0;
}

/* The speed of the current at a cell, whichever way it runs, as a fraction of a cell a tick. It is right within 2%. */
HEX_INLINE int32_t hex_flow_speed(hex_site *site, hex_offset at) {
    return hex_current_speed_(hex_current_at_(site, at));
}

/* A step to one of the two sides between which the current at a cell runs, so drawn that the mean step has its
 * heading; or HEX_HERE if it is still. Takes a draw only if there is a choice. */
HEX_INLINE hex_offset hex_downstream(hex_site *site, hex_offset at) {
    const hex_current_ current = hex_current_at_(site, at);
    int first = HEX_STILL, last = HEX_STILL, last_share = 0, total = 0;
    for (int side = 0; side < HEX_SIDES; side++) {
        const int share = hex_current_share_(current, side);
        if (!share) continue;
        first = last;
        last = HEX_TO_SIDE + side;
        last_share = share;
        total += share;
    }
    const bool takes_first = first != HEX_STILL && (int)(hex_draw(site) * (uint32_t)total >> 16) >= last_share;
    return hex_toward(takes_first ? first : last);
}

/* Asks to change places with another cell, and unlike hex_swap leaves the directions of both alone. */
HEX_INLINE void hex_trade_places(hex_site *site, hex_offset with) {
    if (hex_reaches_(site, with)) hex_ask_(site, HEX_ASK_TRADE_, with, 0);
}

/* Asks to clear the direction of the call's own cell, if it has one. */
HEX_INLINE void hex_halt(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    if (here.direction == HEX_STILL) return;
    here.direction = HEX_STILL;
    hex_set(site, HEX_HERE, here);
}

/* A whole rule for a plain liquid: it falls, or else steps toward a drop within `sight` as fast as its fluidity lets
 * it. With `.levels = true` the host does the rest. */
HEX_INLINE void hex_ooze(hex_site *site, int sight) {
    if (hex_gives_way(site, HEX_DOWN)) {
        hex_swap(site, HEX_DOWN);
        return;
    }
    /* Under more of itself it is pressure that drives it. All it does is spill over a sill. */
    if (hex_get(site, HEX_UP).block == hex_get(site, HEX_HERE).block)
        sight = sight && hex_properties_at(site, HEX_DOWN)->phase == HEX_SOLID;
    unsigned ways = hex_ways_to_drop(site, HEX_ANY_SIDE, sight);
    if (ways && hex_chance(site, hex_properties_at(site, HEX_HERE)->fluidity))
        hex_swap(site, hex_pick_way(site, ways));
    else
        hex_halt(site);
}

#endif
