/* Water trades places with air below, or else with a random air cell among its six sides. */
#include <hexworld/plugin.h>

static void flow(hex_site *site) {
    if (hex_is(site, HEX_DOWN, HEX_AIR)) {
        hex_trade_places(site, HEX_DOWN);
        return;
    }
    unsigned open = hex_ways_to_block(site, HEX_HERE, HEX_AIR) & HEX_ANY_SIDE;
    if (open) hex_trade_places(site, hex_pick_way(site, open));
}

HEX_PLUGIN(.block = "water", .execute = flow, .help = "Water falls into air, or else wanders to a random side.");
