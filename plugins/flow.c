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

/* The same for a row of cells. A mask is -1 where it holds, so subtracting masks counts them. */
HEX_KERNEL(flow_rows, row) {
    hex_lanes falls = hex_row_is(row, HEX_DOWN, HEX_AIR);
    hex_lanes open_up_to[HEX_TO_UP], count = hex_lanes_of(0);
    HEX_EACH_SIDE (side) {
        count -= hex_row_is(row, hex_toward(side), HEX_AIR);
        open_up_to[side] = count;
    }
    hex_lanes pick = hex_row_random(row, 0, count & ~falls);

    /* Go back from past the last side, over each one by which more than `pick` are open. With none, that is HEX_STILL.
     */
    hex_lanes direction = (count > 0) & hex_lanes_of(HEX_TO_UP);
    HEX_EACH_SIDE (side) direction += open_up_to[side] > pick;
    hex_row_trade(row, hex_select(falls, hex_lanes_of(HEX_TO_DOWN), direction));
}

HEX_PLUGIN(.block = "water", .execute = flow, .kernel = &flow_rows,
           .help = "Water falls into air, or else wanders to a random side.");
