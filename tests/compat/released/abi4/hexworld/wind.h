/* The wind. Part of <hexworld/plugin.h>.
 *
 * It blows where a rule has asked for it with `.wind`, and is 0 in a liquid, a solid and a shut room. Reading it is
 * slower than hex_get, and a change of it wakes the cell that asked. */
#ifndef HEXWORLD_WIND_H
#define HEXWORLD_WIND_H

#include "ways.h"

/* The host gives the level part of the wind in the form of a current, and above that its signed upward part. */
HEX_INLINE hex_current_ hex_wind_at_(hex_site *site, hex_offset at) {
    return (hex_current_)(hex_reaches_(site, at) ? site->wind_(site, at) : 0);
}

HEX_INLINE uint16_t hex_updraft_at_(hex_site *site, hex_offset at) {
    return (uint16_t)(hex_reaches_(site, at) ? (uint32_t)site->wind_(site, at) >> 16 : 0);
}

/* The speed of the wind at a cell toward a side, as a fraction of a cell a tick; below 0 if it blows the other way.
 * Sides wrap around, as in hex_side. */
HEX_INLINE int32_t hex_wind(hex_site *site, hex_offset at, int side) {
    if ((unsigned)side >= HEX_SIDES) side = (side % HEX_SIDES + HEX_SIDES) % HEX_SIDES;
    return hex_current_toward_(hex_wind_at_(site, at), side) * (HEX_ONE / (int)HEX_CURRENT_STEPS_);
}

/* Its speed upward, as it climbs over something; below 0 if it dives under. */
HEX_INLINE int32_t hex_updraft(hex_site *site, hex_offset at) {
    return (int8_t)hex_updraft_at_(site, at) * (HEX_ONE / (int)HEX_CURRENT_STEPS_);
}

/* Its speed on the level, whichever way it blows. It is right within 2%. */
HEX_INLINE int32_t hex_wind_speed(hex_site *site, hex_offset at) { return hex_current_speed_(hex_wind_at_(site, at)); }

/* A step to a neighbour, or HEX_HERE, so drawn that what takes such steps has the velocity of the wind at a cell, up to
 * a step a tick. Takes a draw unless the air is still. */
HEX_INLINE hex_offset hex_downwind(hex_site *site, hex_offset at) {
    enum { STEP = 3 * HEX_CURRENT_STEPS_ }; /* a share is 3/2 of the speed that it stands for */
    const hex_current_ level = hex_wind_at_(site, at);
    const int rise = (int8_t)hex_updraft_at_(site, at), upright = 3 * __builtin_abs(rise);
    int total = upright;
    for (int side = 0; side < HEX_SIDES; side++) total += 2 * hex_current_share_(level, side);
    if (!total) return HEX_HERE;
    int left = (int)(hex_draw(site) * (uint32_t)(total > STEP ? total : STEP) >> 16) - upright;
    int direction = left >= 0 ? HEX_STILL : rise > 0 ? HEX_TO_UP : HEX_TO_DOWN;
    for (int side = 0; side < HEX_SIDES; side++) {
        const int share = 2 * hex_current_share_(level, side);
        if (left >= 0 && left < share) direction = HEX_TO_SIDE + side;
        left -= share;
    }
    return hex_toward(direction);
}

#endif
