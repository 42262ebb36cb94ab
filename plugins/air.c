/* Air: where it is warmer than the air above, the two trade places. */
#include <hexworld/plugin.h>

static const hex_block blocks[] = {{.name = "air", .phase = HEX_GAS, .color = 0xffffff, .opacity = HEX_ZERO}};

static void rise(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE), above = hex_get(site, HEX_UP);
    if (above.block != HEX_AIR || above.heat >= here.heat) return;
    hex_set(site, HEX_HERE, above);
    hex_set(site, HEX_UP, here);
}

HEX_KERNEL(rise_rows, row) {
    hex_lanes warmer = hex_row_get(row, HEX_PLANE_HEAT, HEX_HERE) > hex_row_get(row, HEX_PLANE_HEAT, HEX_UP);
    hex_row_trade(row, hex_row_is(row, HEX_UP, HEX_AIR) & warmer & HEX_TO_UP);
}

HEX_PLUGIN(.block = "air", .execute = rise, .kernel = &rise_rows, .blocks = HEX_LIST(blocks),
           .help = "Warm air rises through cooler air.");
