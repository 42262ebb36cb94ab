/* A pump: while it is live, it trades the liquid behind it for the gas ahead. It points away from an intake that it
 * touches, or else up. */
#include <hexworld/plugin.h>

enum { PUMP, INTAKE, RATE, SPEED, COUNTER };

static const hex_parameter params[] = {
    [PUMP] = {.name = "pump", .type = HEX_TAG, .text = "pump", .help = "The tag of a pump."},
    [INTAKE] = {.name = "intake", .type = HEX_TAG, .text = "intake", .help = "The tag of what it points away from."},
    [RATE] = {.name = "rate", .type = HEX_DECIMAL, .value = 0.5, .help = "Cells a tick, through each cell of it."},
    [SPEED] = {.name = "speed", .type = HEX_DECIMAL, .max = 3, .help = "How fast it throws them, in cells a tick."},
    [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "pumped", .help = "Counts the cells moved."},
};

enum { LEAST_LIVE = 3 }; /* the state: see electricity.c */

static int phase_at(hex_site *site, hex_offset at) { return hex_properties_at(site, at)->phase; }

/* The first cell along a line that is no part of the pump, or the last within reach. */
static hex_offset mouth(hex_site *site, hex_offset step) {
    hex_offset found = HEX_MAX_REACH * step;
    for (int steps = HEX_MAX_REACH - 1; steps > 0; steps--) {
        const int block = hex_get(site, steps * step).block;
        if (!hex_tag_of(site, block, hex_param(site, PUMP)) && !hex_tag_of(site, block, hex_param(site, INTAKE)))
            found = steps * step;
    }
    return found;
}

/* The mouth ahead, or the top of the liquid that covers it. */
static hex_offset outlet(hex_site *site, hex_offset step) {
    hex_offset at = mouth(site, step);
    for (int i = 0; i < HEX_MAX_REACH; i++)
        if (hex_offset_up(at) < HEX_MAX_REACH && phase_at(site, at) == HEX_LIQUID) at += HEX_UP;
    return at;
}

static void lift(hex_site *site) {
    if (hex_get(site, HEX_HERE).state < LEAST_LIVE) return;
    unsigned ways = hex_ways_to_tag(site, HEX_HERE, hex_param(site, INTAKE));
    if (!ways) ways = 1 << HEX_TO_DOWN;
    HEX_FOR_WAYS (way, ways)
        if (phase_at(site, mouth(site, hex_toward(way))) != HEX_LIQUID ||
            phase_at(site, outlet(site, -hex_toward(way))) != HEX_GAS)
            ways &= ~(1U << way);
    if (!ways || !hex_chance(site, hex_param(site, RATE))) return;

    const hex_offset back = hex_pick_way(site, ways), from = mouth(site, back), to = outlet(site, -back);
    hex_cell liquid = hex_get(site, from);
    liquid.direction = HEX_STILL;
    liquid.stress = 0;
    hex_set(site, from, hex_get(site, to));
    hex_set(site, to, liquid);
    if (hex_param(site, SPEED)) /* the jet leans a little, or it would fall back on itself */
        hex_throw(site, to, hex_side(hex_random(site, HEX_SIDES)) - 10 * back, hex_param(site, SPEED));
    hex_count(site, hex_param(site, COUNTER), 1);
}

HEX_PLUGIN(.execute = lift, .applies_to = "pump", .reach = HEX_MAX_REACH, .priority = 1, .params = HEX_LIST(params),
           .help = "A live pump moves liquid through itself.");
