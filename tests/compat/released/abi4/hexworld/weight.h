/* Falling and throwing. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_WEIGHT_H
#define HEXWORLD_WEIGHT_H

#include "ways.h"

/* No cell is thrown faster than this fraction of a cell a tick, and none falls faster. */
enum { HEX_SPEED_LIMIT = 3 * HEX_ONE };

/* [physics] gravity: cells per tick², as a fraction. */
HEX_INLINE int32_t hex_gravity(const hex_site *site) { return site->gravity_; }

/* The way is in the low half of `velocity`, and the speed above it. */
HEX_INLINE void hex_ask_throw_(hex_site *site, hex_offset at, uint64_t velocity) {
    if (hex_reaches_(site, at)) hex_ask_(site, HEX_ASK_THROW_, at, velocity);
}

/* Asks to throw the cell that is at `at` once the call's other writes are made. It starts toward an offset of any
 * length, such as `hex_side(0) + HEX_UP` for 45 degrees, at a `speed` that is a fraction of a cell a tick. A throw
 * counts as a write of that cell, and one call can make many.
 *
 * The host flies the cell on a parabola until it lands. Meanwhile its direction is HEX_TO_UP or HEX_TO_DOWN, and to
 * change that ends the flight. Its block's rules that have `.solid`, `.levels` or `.flows` wait; if there are none, all
 * its rules do. */
HEX_INLINE void hex_throw(hex_site *site, hex_offset at, hex_offset toward, int32_t speed) {
    const int32_t limited = speed < 0 ? 0 : speed < HEX_SPEED_LIMIT ? speed : (int32_t)HEX_SPEED_LIMIT;
    hex_ask_throw_(site, at, (uint64_t)limited << 32 | (uint32_t)toward);
}

HEX_INLINE bool hex_is_over_gas_(hex_site *site, int gap) {
    for (int depth = 1; depth <= gap; depth++)
        if (hex_properties_at(site, depth * HEX_DOWN)->phase != HEX_GAS) return false;
    return true;
}

/* If there are `gap` cells of gas under the call's own, which the reach must cover, asks to let it fall and returns
 * true. That is a throw at no speed, so it speeds up until it lands. What lies loose on it (see `.solid`) falls with
 * it, and so does more of the same liquid. */
HEX_INLINE bool hex_fall(hex_site *site, int gap) {
    if (!hex_is_over_gas_(site, gap)) return false;
    hex_throw(site, HEX_HERE, HEX_HERE, 0);
    return true;
}

/* hex_fall for a liquid, which must not slow down where it pours. A cell that is on its way down starts at a cell a
 * tick, and one that runs any other way is left to the rule. */
HEX_INLINE bool hex_drip(hex_site *site, int gap) {
    const int direction = hex_get(site, HEX_HERE).direction;
    if ((direction != HEX_STILL && direction != HEX_TO_DOWN) || !hex_is_over_gas_(site, gap)) return false;
    hex_throw(site, HEX_HERE, HEX_DOWN, direction == HEX_STILL ? 0 : (int32_t)HEX_ONE);
    return true;
}

#endif
