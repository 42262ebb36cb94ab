/* Earth: a solid that holds on to any solid below it or beside it, and otherwise falls. */
#include <hexworld/plugin.h>

static const hex_tag tags[] = {{"hardness", 2}};

static const hex_block blocks[] = {
    {.name = "earth", .id = 1, .density = 1800, .color = 0x96704c, .tags = HEX_LIST(tags)},
};

static bool is_solid(hex_site *site, hex_offset at) {
    return hex_properties_of(site, hex_get(site, at).block)->phase == HEX_SOLID;
}

static void fall(hex_site *site) {
    if (is_solid(site, HEX_DOWN)) return;
    for (int side = 0; side < HEX_SIDES; side++)
        if (is_solid(site, hex_side(side))) return;
    hex_swap(site, HEX_DOWN);
}

HEX_PLUGIN(.block = "earth", .execute = fall, .blocks = HEX_LIST(blocks),
           .help = "Earth falls unless a solid is below it or beside it.");
