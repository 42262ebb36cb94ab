/* Gas pressure, and pushing a rigid piece. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_FORCES_H
#define HEXWORLD_FORCES_H

#include "site.h"

/* A signed pressure, in these parts of a cell of water. */
enum { HEX_PRESSURE_STEPS_ = 16 };

HEX_INLINE uint16_t hex_pressure_at_(hex_site *site, hex_offset at) {
    return (uint16_t)(hex_reaches_(site, at) ? site->pressure_(site, at) : 0);
}

/* The pressure of the gas at a cell, or of the gas over a liquid's cell, as a fraction: the height of the column of
 * water that it can hold up. It is 0 in the open air and in a solid, and below 0 in a partial vacuum. It is slower than
 * hex_get, and a change of it wakes the cell that asked. */
HEX_INLINE int32_t hex_pressure(hex_site *site, hex_offset at) {
    return (int16_t)hex_pressure_at_(site, at) * (HEX_ONE / (int)HEX_PRESSURE_STEPS_);
}

/* Drives the rigid piece that has a cell at `at`, if one has, as a motor would. It pushes in a direction, with up to
 * the weight of `force` kilograms, until the piece has that `speed`: a fraction of a cell a tick. At 0 it is a brake.
 * A push is no write. It acts in this tick whatever else the call asks for, and the pushes on a piece add up. A world
 * in which the pushes move nothing can rest. */
HEX_INLINE void hex_push(hex_site *site, hex_offset at, int direction, int32_t force, int32_t speed) {
    if (hex_reaches_(site, at)) site->push_(site, at, direction, force, speed);
}

#endif
