/* Sand: falls, sinks, and slides off any slope that is steeper than one in one. */
#include <hexworld/plugin.h>

enum { SINKING };

static const hex_parameter params[] = {
    [SINKING] = {.name = "sinking",
                 .type = HEX_DECIMAL,
                 .value = 0.4,
                 .min = 0.01,
                 .max = 1,
                 .help = "Its speed in a liquid, in cells a tick."},
};

static const hex_tag tags[] = {{"hardness", 1}, {"loose", 1}};

static const hex_block blocks[] = {{.name = "sand", .density = 1600, .color = 0xe2cd98, .tags = HEX_LIST(tags)}};

static void slide(hex_site *site) {
    const hex_cell below = hex_get(site, HEX_DOWN), was = hex_get(site, HEX_HERE);
    const bool falls = hex_gives_way(site, HEX_DOWN);
    unsigned ways = falls ? 1U << HEX_TO_DOWN : hex_ways_to_drop(site, HEX_ANY_SIDE, 1);
    hex_cell here = was;
    here.stress =
        (int8_t)(falls ? HEX_MAX_STRESS : below.stress); /* so that earth on top knows whether it is held up */
    if (ways) {
        hex_offset to = hex_pick_way(site, ways);
        if (hex_properties_at(site, to)->phase == HEX_GAS || hex_chance(site, hex_param(site, SINKING))) {
            if (here.stress == was.stress)
                hex_swap(site, to);
            else
                hex_move(site, to, here);
        }
        return;
    }
    here.direction = HEX_STILL;
    if (hex_cell_bits(here) != hex_cell_bits(was)) hex_set(site, HEX_HERE, here);
}

HEX_PLUGIN(.block = "sand", .execute = slide, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Sand heaps up, and sinks through liquids.");
