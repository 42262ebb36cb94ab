/* Ice: melts when it is warm. A piece that nothing holds falls through gas, and floats up through water. */
#include <hexworld/plugin.h>

static const hex_tag tags[] = {{"hardness", 2}, {"quenches", 1}};

static const hex_block blocks[] = {{.name = "ice",
                                    .density = 917,
                                    .color = 0xcfeaf7,
                                    .opacity = 0.75,
                                    .heat = HEX_ZERO,
                                    .tags = HEX_LIST(tags),
                                    .hot_at = 12,
                                    .hot_into = "water"}};

static void drift(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE);
    const hex_properties *above = hex_properties_at(site, HEX_UP);
    bool held = false;
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        int block = hex_get(site, hex_toward(direction)).block;
        held |= block != here.block && block != HEX_OUTSIDE && hex_properties_of(site, block)->phase == HEX_SOLID;
    }
    if (!held && hex_gives_way(site, HEX_DOWN))
        hex_swap(site, HEX_DOWN);
    else if (!held && above->phase == HEX_LIQUID && above->density > hex_properties_of(site, here.block)->density)
        hex_swap(site, HEX_UP);
    else
        hex_halt(site);
}

HEX_PLUGIN(.block = "ice", .execute = drift, .blocks = HEX_LIST(blocks),
           .help = "Ice floats, and melts when it is warm.");
