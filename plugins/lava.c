/* Lava: a slow, hot liquid that sets to stone. It holds its heat well, but spends it on water and on fuel. */
#include <hexworld/plugin.h>

enum { SCORCH, FUEL, QUENCHES };

static const hex_parameter params[] = {
    [SCORCH] = {.name = "scorch",
                .value = 10,
                .min = 1,
                .max = HEX_MAX_HEAT,
                .help = "The heat that it loses to boil or light a cell."},
    [FUEL] = {.name = "fuel", .type = HEX_TAG, .text = "fuel", .help = "The tag of what it lights."},
    [QUENCHES] = {.name = "quenches", .type = HEX_TAG, .text = "quenches", .help = "The tag of what it boils."},
};

static const hex_tag tags[] = {{"hardness", 5}};

static const hex_block blocks[] = {
    {.name = "lava",
     .phase = HEX_LIQUID,
     .density = 2600,
     .color = 0xff5a14,
     .opacity = 1,
     .glow = 0.9,
     .heat = HEX_MAX_HEAT,
     .conductivity = 0.008,
     .fluidity = 0.3,
     .cold_at = 36,
     .cold_into = "stone"},
    {.name = "stone", .density = 2700, .color = 0x55525a, .tags = HEX_LIST(tags)},
};

static void run(hex_site *site) { hex_ooze(site, 3); }

static void scorch(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    unsigned ways = hex_ways_to_tag(site, HEX_HERE, hex_param(site, FUEL)) |
                    hex_ways_to_tag(site, HEX_HERE, hex_param(site, QUENCHES));
    HEX_FOR_WAYS (way, ways)
        if (hex_get(site, hex_toward(way)).heat >= here.heat - hex_param(site, SCORCH)) ways &= ~(1U << way);
    if (!ways) return;
    hex_offset at = hex_pick_way(site, ways);
    hex_cell other = hex_get(site, at);
    other.heat = here.heat;
    here.heat = (int8_t)(here.heat - hex_param(site, SCORCH));
    hex_set(site, at, other);
    hex_set(site, HEX_HERE, here);
}

static const hex_rule rules[] = {{.name = "scorch", .block = "lava", .execute = scorch, .chance = 0.5}};

HEX_PLUGIN(.block = "lava", .execute = run, .reach = 3, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .rules = HEX_LIST(rules), .help = "Lava creeps, boils water, lights fuel and sets to stone.",
           .levels = true);
