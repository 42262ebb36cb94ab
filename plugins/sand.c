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

/* Under more sand it seldom slips, so that a column crumbles from the top and does not burst. */
static bool goes(hex_site *site, hex_offset to) {
    if (to != HEX_DOWN && hex_get(site, HEX_UP).block == hex_get(site, HEX_HERE).block && !hex_chance(site, 0.1))
        return false;
    return hex_properties_at(site, to)->phase == HEX_GAS || hex_chance(site, hex_param(site, SINKING));
}

static void slide(hex_site *site) {
    const hex_cell was = hex_get(site, HEX_HERE);
    const bool falls = hex_gives_way(site, HEX_DOWN);
    const hex_offset to = falls ? HEX_DOWN : hex_pick_way(site, hex_ways_to_drop(site, HEX_ANY_SIDE, 1));
    hex_cell here = was;
    /* It passes stress on, so that earth on top knows whether it is held up. */
    here.stress = (int8_t)(falls ? HEX_MAX_STRESS : hex_get(site, HEX_DOWN).stress);
    if (to == HEX_HERE) {
        here.direction = HEX_STILL;
        if (hex_cell_bits(here) != hex_cell_bits(was)) hex_set(site, HEX_HERE, here);
    } else if (goes(site, to)) {
        if (here.stress == was.stress)
            hex_swap(site, to);
        else
            hex_move(site, to, here);
    }
}

HEX_PLUGIN(.block = "sand", .execute = slide, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Sand heaps up, and sinks through liquids.");
