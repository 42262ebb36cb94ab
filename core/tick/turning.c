/* The one rule that the host brings: a block that is hot or cold enough becomes what its properties say. */
#include "tick/tick.h"

static void turn(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE);
    const hex_properties *own = hex_properties_of(site, here.block);
    int into = here.heat >= own->hot_at ? own->hot_into : HEX_NO_BLOCK;
    if (into == HEX_NO_BLOCK && here.heat <= own->cold_at) into = own->cold_into;
    if (into == HEX_NO_BLOCK || into == here.block) return;

    /* A liquid that set as it fell would hang there. */
    bool sets = own->phase == HEX_LIQUID && hex_properties_of(site, into)->phase == HEX_SOLID;
    if (!sets || !hex_gives_way(site, HEX_DOWN)) hex_become(site, HEX_HERE, into);
}

HEX_INLINE void turn_into(hex_row *row, hex_lanes mask, int into) {
    if (into == row->block || !hex_row_any(row, mask)) return;
    const bool sets = hex_properties_of(row->site, row->block)->phase == HEX_LIQUID &&
                      hex_properties_of(row->site, into)->phase == HEX_SOLID;
    hex_row_become(row, sets ? mask & ~hex_row_gives_way(row, HEX_DOWN) : mask, into);
}

HEX_KERNEL(turn_rows, row) {
    const hex_properties *own = hex_properties_of(row->site, row->block);
    const hex_lanes heat = hex_row_get(row, HEX_PLANE_HEAT, HEX_HERE);
    const hex_lanes hot = heat >= hex_lanes_of(own->hot_into == HEX_NO_BLOCK ? INT8_MAX : own->hot_at);
    const hex_lanes cold = heat <= hex_lanes_of(own->cold_into == HEX_NO_BLOCK ? -1 : own->cold_at);
    if (!hex_row_any(row, hot | cold)) return;
    turn_into(row, hot, own->hot_into);
    turn_into(row, cold & ~hot, own->cold_into);
}

hex_bound_rule hex_turning_rule(uint16_t *blocks, uint32_t count) {
    return (hex_bound_rule){.is_hosts = true,
                            .execute = turn,
                            .kernel = &turn_rows,
                            .reach = 1,
                            .near = -1,
                            .chance = HEX_ONE,
                            .every = 1,
                            .blocks = blocks,
                            .block_count = count};
}
