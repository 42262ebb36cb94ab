/* The helpers of ways.h again, for row kernels. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_ROW_WAYS_H
#define HEXWORLD_ROW_WAYS_H

#include "rows.h"

/* To fit in a lane, a set of directions has bit `direction - 1` for each. */
#define HEX_ROW_WAY(direction) hex_lanes_of(1 << ((direction)-1))
#define HEX_ROW_SIDES 0x3f

/* Runs the statement that follows for each direction from HEX_TO_SIDE to `last`. It is unrolled, so that each offset
 * is a constant, which a kernel reads far faster. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a name */
#define HEX_EACH_WAY(direction, last) \
    _Pragma("GCC unroll 8") for (int direction = HEX_TO_SIDE; (direction) <= (last); (direction)++)
/* NOLINTEND(bugprone-macro-parentheses) */
#define HEX_EACH_SIDE(direction) HEX_EACH_WAY (direction, HEX_SIDES)

#define HEX_TWICE_(...) \
    { __VA_ARGS__, __VA_ARGS__ }

/* The set that holds each lane's direction; for HEX_STILL, the empty one. */
HEX_INLINE hex_lanes hex_way_of(hex_lanes directions) {
    static const uint8_t sets[32] = HEX_TWICE_(0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0);
    return hex_look_up_(sets, directions & 15);
}

/* The mask of the lanes whose set holds a direction. */
HEX_INLINE hex_lanes hex_has_way(hex_lanes ways, int direction) {
    return (ways & HEX_ROW_WAY(direction)) == HEX_ROW_WAY(direction);
}

/* The sides in each set, turned by 0 to 6 sixths of a turn. */
HEX_INLINE hex_lanes hex_turn_sides(hex_lanes ways, int turns) {
    const hex_pairs_ low = (hex_pairs_)(ways & hex_lanes_of(HEX_ROW_SIDES >> turns));
    const hex_pairs_ high = (hex_pairs_)(ways & HEX_ROW_SIDES) ^ low;
    return (hex_lanes)(low << turns | high >> (HEX_SIDES - turns));
}

/* hex_how_many, for each lane. */
HEX_INLINE hex_lanes hex_count_ways(hex_lanes ways) {
    static const uint8_t counts[32] = HEX_TWICE_(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    return hex_look_up_(counts, ways & 15) + hex_look_up_(counts, (hex_lanes)((hex_pairs_)ways >> 4) & 15);
}

/* hex_open_ways, of the six sides. */
HEX_INLINE hex_lanes hex_row_open_sides(hex_row *row, int steps, hex_offset shift) {
    hex_lanes open = {0};
    HEX_EACH_SIDE (way) open |= hex_row_gives_way(row, steps * hex_toward(way) + shift) & HEX_ROW_WAY(way);
    return open;
}

/* hex_ways_to_drop, with each lane's own sight. Pass no sides for the lanes that do not look. */
HEX_INLINE hex_lanes hex_row_ways_to_drop(hex_row *row, hex_lanes sides, hex_lanes sight) {
    hex_lanes drops = {0};
#pragma GCC unroll 4
    for (int steps = 1; steps <= HEX_MAX_REACH; steps++) {
        sides &= (sight >= hex_lanes_of(steps)) & (drops == 0);
        if (!hex_row_any(row, sides != 0)) break;
        sides &= hex_row_open_sides(row, steps, HEX_HERE);
        drops |= sides & hex_row_open_sides(row, steps, HEX_DOWN);
    }
    return drops;
}

/* hex_ways_to_block. */
HEX_INLINE hex_lanes hex_row_ways_to_block(hex_row *row, hex_offset from, int block) {
    hex_lanes ways = {0};
    HEX_EACH_WAY (way, HEX_TO_DOWN) ways |= hex_row_is(row, from + hex_toward(way), block) & HEX_ROW_WAY(way);
    return ways;
}

/* hex_ways_to_tag. */
HEX_INLINE hex_lanes hex_row_ways_to_tag(hex_row *row, hex_offset from, int tag) {
    hex_lanes ways = {0};
    HEX_EACH_WAY (way, HEX_TO_DOWN) ways |= (hex_row_tag(row, from + hex_toward(way), tag) != 0) & HEX_ROW_WAY(way);
    return ways;
}

/* The directions in which the neighbour is of this phase. */
HEX_INLINE hex_lanes hex_row_ways_to_phase(hex_row *row, int phase) {
    hex_lanes ways = {0};
    HEX_EACH_WAY (way, HEX_TO_DOWN)
        ways |= (hex_row_phase(row, hex_toward(way)) == hex_lanes_of(phase)) & HEX_ROW_WAY(way);
    return ways;
}

/* hex_pick_way, as directions. Only the lanes that have a choice draw. */
HEX_INLINE hex_lanes hex_row_pick_way(hex_row *row, int draw, hex_lanes ways) {
    if (!hex_row_any(row, ways != 0)) return hex_lanes_of(0);
    const hex_lanes count = hex_count_ways(ways), pick = hex_row_random(row, draw, count & (count > 1));
    hex_lanes direction = hex_lanes_of(HEX_TO_SIDE), passed = {0};
    HEX_EACH_WAY (way, HEX_TO_UP) {
        passed -= hex_has_way(ways, way);
        direction -= passed <= pick;
    }
    return direction & (count > 0);
}

/* hex_halt, for the lanes in the mask. */
HEX_INLINE void hex_row_halt(hex_row *row, hex_lanes mask) {
    hex_row_update(row, HEX_PLANE_DIRECTION, mask, hex_lanes_of(HEX_STILL));
}

/* hex_ooze, for the lanes in the mask. */
HEX_INLINE void hex_row_ooze(hex_row *row, hex_lanes mask, int sight) {
    const hex_lanes falls = mask & hex_row_gives_way(row, HEX_DOWN);
    const hex_lanes spills = (hex_row_phase(row, HEX_DOWN) == hex_lanes_of(HEX_SOLID)) & hex_lanes_of(sight != 0);
    const hex_lanes sights = hex_select(hex_row_is(row, HEX_UP, row->block), spills, hex_lanes_of(sight));
    const hex_lanes ways = hex_row_ways_to_drop(row, mask & ~falls & HEX_ROW_SIDES, sights);
    const int32_t fluidity = hex_properties_of(row->site, row->block)->fluidity;
    const hex_lanes runs = hex_row_chance(row, HEX_NEXT_DRAW, ways != 0, fluidity);
    hex_row_halt(row, mask & ~falls & ~runs);
    hex_row_swap(row, (falls & hex_lanes_of(HEX_TO_DOWN)) | hex_row_pick_way(row, HEX_NEXT_DRAW, ways & runs));
}

#endif
