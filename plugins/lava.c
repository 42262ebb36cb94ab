/* Lava: a slow, hot liquid that sets to stone. It holds its heat well, but spends it on water and on fuel. */
#include <hexworld/plugin.h>

enum { SCORCH, FUEL, QUENCHES, COHESION, FLAME };

static const hex_parameter params[] = {
    [SCORCH] = {.name = "scorch",
                .value = 4,
                .min = 1,
                .max = HEX_MAX_HEAT,
                .help = "The heat that it loses to boil or light a cell."},
    [FUEL] = {.name = "fuel", .type = HEX_TAG, .text = "fuel", .help = "The tag of what it lights."},
    [QUENCHES] = {.name = "quenches", .type = HEX_TAG, .text = "quenches", .help = "The tag of what it boils."},
    [COHESION] = {.name = "cohesion",
                  .value = 4,
                  .min = 0,
                  .max = 20,
                  .help = "How many cells of lava must be around it before it runs sideways."},
    [FLAME] = {.name = "flame",
               .type = HEX_BLOCK,
               .text = "fire",
               .help = "What the air becomes where it touches fuel."},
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
     .cold_into = "stone",
     .help = "Creeps downhill, burns and boils what it meets, and sets to stone.",
     .group = "liquids"},
    {.name = "stone",
     .density = 2700,
     .color = 0x55525a,
     .tags = HEX_LIST(tags),
     .help = "Hard rock, which lava sets to. It stays where it is.",
     .group = "ground"},
};

/* The lava among the 20 cells that touch it or lie aslant above or below. */
static int company(hex_site *site) { return hex_blocks_within(site, 1, hex_get(site, HEX_HERE).block) - 1; }

/* A thin coat sticks to a slope until more comes, so it runs in tongues and not in drops. */
static void run(hex_site *site) {
    if (hex_drip(site, 3)) return;
    if (hex_gives_way(site, HEX_DOWN) || company(site) >= hex_param(site, COHESION))
        hex_ooze(site, 3);
    else
        hex_halt(site);
}

static void scorch(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    unsigned ways = hex_ways_to_tag(site, HEX_HERE, hex_param(site, FUEL)) |
                    hex_ways_to_tag(site, HEX_HERE, hex_param(site, QUENCHES));
    HEX_FOR_WAYS (way, ways)
        if (hex_get(site, hex_toward(way)).heat >= here.heat - hex_param(site, SCORCH)) ways &= ~(1U << way);
    if (!ways) return;
    hex_offset at = hex_pick_way(site, ways);
    hex_cell other = hex_get(site, at);
    other.heat = HEX_MAX_HEAT;
    /* It turns at once, or the sea around it would draw the heat off first. But an impurity may have to stay behind,
     * which is the host's work. */
    const hex_properties *its = hex_properties_of(site, other.block);
    other.spare = (int8_t)(other.impurity ? its->hot_latent : 0);
    if (its->hot_into != HEX_NO_BLOCK && !other.impurity) other = hex_as_block(site, other, its->hot_into);
    here.heat = (int8_t)(here.heat - hex_param(site, SCORCH));
    hex_set(site, at, other);
    hex_set(site, HEX_HERE, here);
}

/* Heat alone lights only the fuels that have a rule for it, so it puts a flame in the air next to any fuel. */
static void kindle(hex_site *site) {
    unsigned ways = hex_ways_to_tag(site, HEX_HERE, hex_param(site, FUEL));
    if (!ways || hex_param(site, FLAME) == HEX_NO_BLOCK) return;
    hex_offset fuel = hex_pick_way(site, ways);
    unsigned air = hex_ways_to_block(site, fuel, HEX_AIR);
    if (!air) return;
    hex_offset at = fuel + hex_pick_way(site, air);
    hex_cell flame = hex_get(site, at);
    flame.block = (uint16_t)hex_param(site, FLAME);
    flame.state = 4; /* so short a life gives no heat of its own */
    hex_set(site, at, flame);
}

static const hex_rule rules[] = {{.name = "scorch", .block = "lava", .execute = scorch, .chance = 0.5},
                                 {.name = "kindle", .block = "lava", .execute = kindle, .reach = 2, .chance = 0.5}};

HEX_PLUGIN(.block = "lava", .execute = run, .reach = 3, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .rules = HEX_LIST(rules), .help = "Lava creeps, boils water, lights fuel and sets to stone.",
           .levels = true);
