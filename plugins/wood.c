/* Wood: a rigid solid that floats unless it is rooted, burns, and catches fire by itself when it is hot. */
#include <hexworld/plugin.h>

enum { IGNITES_AT, FLAME, SOIL };

static const hex_parameter params[] = {
    [IGNITES_AT] = {.name = "ignites_at",
                    .value = 45,
                    .min = 0,
                    .max = HEX_MAX_HEAT + 1,
                    .help = "The heat at which it lights the air."},
    [FLAME] = {.name = "flame", .type = HEX_BLOCK, .text = "fire", .help = "What that air becomes."},
    [SOIL] = {.name = "soil", .type = HEX_TAG, .text = "soil", .help = "The tag of what a trunk is rooted in."},
};

static const hex_tag tags[] = {{"hardness", 3}, {"fuel", 90}, {"flammability", 25}};

static const hex_block blocks[] = {
    {.name = "wood",
     .density = 700,
     .color = 0x7a5533,
     .tags = HEX_LIST(tags),
     .conductivity = 0.1,
     .help = "Floats, moves as one piece, and burns.",
     .group = "fuels"},
};

/* Air that touches it, or else air over a liquid beside it, such as the lava that heats it. */
static hex_offset pick_air(hex_site *site) {
    unsigned ways = hex_ways_to_block(site, HEX_HERE, HEX_AIR);
    if (ways) return hex_pick_way(site, ways);
    HEX_FOR_WAYS (side, HEX_ANY_SIDE)
        if (hex_properties_at(site, hex_toward(side))->phase == HEX_LIQUID &&
            hex_get(site, hex_toward(side) + HEX_UP).block == HEX_AIR)
            ways |= 1U << side;
    return ways ? hex_pick_way(site, ways) + HEX_UP : HEX_HERE;
}

static void smoulder(hex_site *site) {
    if (hex_get(site, HEX_HERE).heat < hex_param(site, IGNITES_AT) || hex_param(site, FLAME) == HEX_NO_BLOCK) return;
    hex_offset at = pick_air(site);
    if (at == HEX_HERE || !hex_chance(site, 0.1)) return;
    hex_cell flame = hex_get(site, at);
    flame.block = (uint16_t)hex_param(site, FLAME);
    flame.state = 4; /* so short a life gives no heat of its own */
    hex_set(site, at, flame);
}

static void stay(hex_site *site) { (void)site; }

/* It is not the main rule, so that other fuels can be given that and stay as they are. */
static const hex_rule rules[] = {
    {.name = "rigid", .block = "wood", .execute = stay, .solid = HEX_RIGID, .roots = "soil"}};

HEX_PLUGIN(.block = "wood", .execute = smoulder, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .rules = HEX_LIST(rules), .help = "Wood floats, burns, and catches fire when it is hot.");
