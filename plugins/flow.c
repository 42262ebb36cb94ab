/* Water trades places with air below, or else with a random air cell among its six sides. */
#include <hexworld/plugin.h>

static void flow(hex_site *site) {
    hex_offset target = HEX_DOWN;
    if (hex_get(site, HEX_DOWN).block != HEX_AIR) {
        int open[HEX_SIDES], count = 0;
        for (int side = 0; side < HEX_SIDES; side++) {
            open[count] = side;
            count += hex_get(site, hex_side(side)).block == HEX_AIR;
        }
        if (count == 0) return;
        target = hex_side(open[hex_random(site, count)]);
    }
    hex_trade_places(site, target);
}

HEX_PLUGIN(.block = "water", .execute = flow, .help = "Water falls into air, or else wanders to a random side.");
