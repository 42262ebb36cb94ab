/* Oil: a liquid that floats on water, and burns. */
#include <hexworld/plugin.h>

enum { IGNITES_AT, FLAME };

static const hex_parameter params[] = {
    [IGNITES_AT] = {.name = "ignites_at",
                    .value = 40,
                    .min = 0,
                    .max = HEX_MAX_HEAT + 1,
                    .help = "The heat at which it lights the air."},
    [FLAME] = {.name = "flame", .type = HEX_BLOCK, .text = "fire", .help = "What that air becomes."},
};

static const hex_tag tags[] = {{"fuel", 30}, {"flammability", 250}};

static const hex_block blocks[] = {{.name = "oil",
                                    .phase = HEX_LIQUID,
                                    .density = 800,
                                    .color = 0x4a3a1c,
                                    .opacity = 0.9,
                                    .tags = HEX_LIST(tags),
                                    .conductivity = 0.25,
                                    .fluidity = 0.6,
                                    .help = "Floats on water, and burns fast.",
                                    .group = "fuels"}};

static void run(hex_site *site) {
    if (!hex_drip(site, 2)) hex_ooze(site, 2);
}

static void flash(hex_site *site) {
    if (hex_get(site, HEX_HERE).heat < hex_param(site, IGNITES_AT) || hex_param(site, FLAME) == HEX_NO_BLOCK) return;
    hex_offset at = hex_pick_way(site, hex_ways_to_block(site, HEX_HERE, HEX_AIR));
    if (at == HEX_HERE || !hex_chance(site, 0.1)) return;
    hex_cell flame = hex_get(site, at);
    flame.block = (uint16_t)hex_param(site, FLAME);
    flame.state = 4; /* so short a life gives no heat of its own */
    hex_set(site, at, flame);
}

static const hex_rule rules[] = {{.name = "flash", .block = "oil", .execute = flash}};

HEX_PLUGIN(.block = "oil", .execute = run, .reach = 2, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .rules = HEX_LIST(rules), .help = "Oil floats on water, and burns.", .levels = true);
