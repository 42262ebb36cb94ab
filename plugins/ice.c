/* Ice: melts when it is warm. A piece that nothing holds falls through gas, and floats up through water. */
#include <hexworld/plugin.h>

static const hex_tag tags[] = {{"hardness", 2}, {"quenches", 1}};

static const hex_block blocks[] = {{.name = "ice",
                                    .density = 917,
                                    .color = 0xcfeaf7,
                                    .opacity = 0.75,
                                    .heat = HEX_ZERO,
                                    .conductivity = 0.06,
                                    .tags = HEX_LIST(tags),
                                    .hot_at = 12,
                                    .hot_into = "water"}};

/* Whether it is frozen to another solid, and one that is itself held up. */
static bool is_held(hex_site *site, int ice) {
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_cell other = hex_get(site, hex_toward(direction));
        if (other.block != ice && other.block != HEX_OUTSIDE && other.stress < HEX_MAX_STRESS &&
            hex_properties_of(site, other.block)->phase == HEX_SOLID)
            return true;
    }
    return false;
}

static void drift(hex_site *site) {
    const hex_cell was = hex_get(site, HEX_HERE);
    const hex_properties *above = hex_properties_at(site, HEX_UP);
    const bool held = is_held(site, was.block), hangs = hex_gives_way(site, HEX_DOWN);
    /* Its stress tells earth whether it is support, or the two could hold each other up in the air. */
    hex_cell here = was;
    here.stress = (int8_t)(hangs ? HEX_MAX_STRESS : hex_get(site, HEX_DOWN).stress);
    here.direction = HEX_STILL;
    if (!held && hangs)
        hex_move(site, HEX_DOWN, here);
    else if (!held && above->phase == HEX_LIQUID && above->density > hex_properties_of(site, here.block)->density)
        hex_move(site, HEX_UP, here);
    else if (hex_cell_bits(here) != hex_cell_bits(was))
        hex_set(site, HEX_HERE, here);
}

HEX_PLUGIN(.block = "ice", .execute = drift, .blocks = HEX_LIST(blocks),
           .help = "Ice floats, and melts when it is warm.");
