/* Erosion: running water takes up earth as silt, and lays it down where it has come to rest.
 * A cell of earth is a full load of silt, and no water is made or lost. */
#include <hexworld/plugin.h>

enum { RATE, SETTLING, WATER, SILT, INTO, HARDNESS };

static const hex_parameter params[] = {
    [RATE] = {.name = "rate",
              .type = HEX_DECIMAL,
              .value = 0.004,
              .help = "The chance, each tick, that running water takes a cell of hardness 1."},
    [SETTLING] = {.name = "settling",
                  .type = HEX_DECIMAL,
                  .value = 0.05,
                  .help = "The chance, each tick, that still water lays its silt down."},
    [WATER] = {.name = "water", .type = HEX_BLOCK, .text = "water", .help = "The liquid that erodes."},
    [SILT] = {.name = "silt", .type = HEX_IMPURITY, .text = "silt", .help = "What it carries."},
    [INTO] = {.name = "into", .type = HEX_BLOCK, .text = "earth", .help = "What that is laid down as."},
    [HARDNESS] = {.name = "hardness", .type = HEX_TAG, .text = "hardness", .help = "The tag that divides the rate."},
};

static const hex_impurity impurities[] = {{.name = "silt", .color = 0x8a6a44, .spread = HEX_ZERO}};

/* It runs on the bank, since water that moves has no turn left for another rule. */
static void wear(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE);
    unsigned ways = hex_ways_to_block(site, HEX_HERE, hex_param(site, WATER));
    HEX_FOR_WAYS (way, ways) {
        hex_cell water = hex_get(site, hex_toward(way));
        if (water.direction == HEX_STILL || water.impurity) ways &= ~(1U << way);
    }
    int32_t hardness = hex_tag_of(site, here.block, hex_param(site, HARDNESS));
    int32_t rate = hex_param(site, RATE) / (hardness > 1 ? hardness : 1);
    if (!ways || !hex_param(site, SILT) || !hex_chance(site, rate)) return;
    hex_offset at = hex_pick_way(site, ways);
    hex_cell water = hex_get(site, at);
    water.impurity = hex_param(site, SILT) & 15;
    water.ratio = HEX_MAX_RATIO;
    hex_set(site, at, water);
    hex_become(site, HEX_HERE, HEX_AIR);
}

/* The new earth needs room, so the water is lifted into the air above; silt that lies deeper is handed up to there. */
static void settle(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE), above = hex_get(site, HEX_UP);
    if (here.impurity != hex_param(site, SILT) || here.ratio != HEX_MAX_RATIO || here.direction != HEX_STILL) return;
    if (above.block == here.block && !above.impurity) {
        hex_trade_places(site, HEX_UP);
        return;
    }
    if (above.block != HEX_AIR || hex_param(site, INTO) == HEX_NO_BLOCK || !hex_chance(site, hex_param(site, SETTLING)))
        return;
    hex_cell earth = hex_fresh(site, hex_param(site, INTO));
    earth.heat = above.heat;
    earth.impurity = above.impurity;
    earth.ratio = above.ratio;
    earth.direction = HEX_TO_DOWN;
    here.impurity = here.ratio = 0;
    hex_set(site, HEX_HERE, earth);
    hex_set(site, HEX_UP, here);
}

static const hex_rule rules[] = {{.name = "settle", .block = "water", .execute = settle}};

HEX_PLUGIN(.block = "earth", .execute = wear, .priority = 1, .params = HEX_LIST(params),
           .impurities = HEX_LIST(impurities), .rules = HEX_LIST(rules),
           .help = "Running water carries earth away, and lays it down where it slows.");
