/* Light. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_LIGHT_H
#define HEXWORLD_LIGHT_H

#include "site.h"

enum { HEX_MAX_LIGHT = 15 };

/* The light that falls on a cell, from 0 to HEX_MAX_LIGHT: the sky's at this time of day, or that of what glows,
 * whichever is more. An opaque cell has that of its brightest face. It is slower than hex_get, and a change of it wakes
 * the cell that asked. */
HEX_INLINE int hex_light(hex_site *site, hex_offset at) { return hex_reaches_(site, at) ? site->light_(site, at) : 0; }

#endif
