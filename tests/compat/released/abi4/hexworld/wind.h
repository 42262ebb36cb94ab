/* The wind. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_WIND_H
#define HEXWORLD_WIND_H

#include "ways.h"

/* The level part of the wind, in the form of a current. */
HEX_INLINE hex_current_ hex_wind_at_(hex_site *site, hex_offset at) {
    return (hex_current_)(hex_reaches_(site, at) ? site->wind_(site, at) : 0);
}

#endif
