/* Erosion: fast water takes up earth as silt, and lays it down where it has slowed.
 * A cell of earth is a full load of silt, and no water is made or lost. */
#include <hexworld/plugin.h>

enum { RATE, SETTLING, WATER, SILT, INTO, HARDNESS, CRITICAL };

static const hex_parameter params[] = {
    [RATE] = {.name = "rate",
              .type = HEX_DECIMAL,
              .value = 0.004,
              .help = "The chance, each tick, that water at twice the critical speed takes an edge of hardness 1."},
    [SETTLING] = {.name = "settling",
                  .type = HEX_DECIMAL,
                  .value = 0.05,
                  .help = "The chance, each tick, that slow water lays its silt down."},
    [WATER] = {.name = "water", .type = HEX_BLOCK, .text = "water", .help = "The liquid that erodes."},
    [SILT] = {.name = "silt", .type = HEX_IMPURITY, .text = "silt", .help = "What it carries."},
    [INTO] = {.name = "into", .type = HEX_BLOCK, .text = "earth", .help = "What that is laid down as."},
    [HARDNESS] = {.name = "hardness", .type = HEX_TAG, .text = "hardness", .help = "The tag that divides the rate."},
    [CRITICAL] = {.name = "critical",
                  .type = HEX_DECIMAL,
                  .value = 0.12,
                  .min = 0.01,
                  .max = 4,
                  .help = "The speed past which water wears earth, in cells a tick. Silt settles under half of it."},
};

static const hex_impurity impurities[] = {{.name = "silt", .color = 0x8a6a44, .spread = HEX_ZERO}};

static bool is_solid(hex_site *site, hex_offset at) { return hex_properties_at(site, at)->phase == HEX_SOLID; }

/* A cell that is in the air has no current, but it is fast. */
static int32_t speed_at(hex_site *site, hex_offset at) {
    return hex_get(site, at).direction == HEX_STILL ? hex_flow_speed(site, at) : HEX_ONE / 2;
}

/* How readily a cell wears, in quarters of how the edge of a straight step does. One with no open side stays, or it
 * would leave a pit. So does one that bears another, unless it stands out like a pillar, or it would leave an overhang.
 */
static int exposure(hex_site *site) {
    static const uint8_t by_open_sides[HEX_SIDES + 1] = {0, 1, 4, 12, 32, 64, 128};
    int open = 0;
    for (int side = 0; side < HEX_SIDES; side++) open += !is_solid(site, hex_side(side));
    return open < 4 && is_solid(site, HEX_UP) ? 0 : by_open_sides[open];
}

/* It runs on the bank, since water that moves has no turn left for another rule. */
static void wear(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE);
    const int32_t critical = hex_param(site, CRITICAL);
    unsigned ways = hex_ways_to_block(site, HEX_HERE, hex_param(site, WATER)) & ~(1U << HEX_TO_DOWN);
    if (!ways || !hex_param(site, SILT)) return;
    const int exposed = exposure(site);
    if (!exposed) return;
    HEX_FOR_WAYS (way, ways)
        if (hex_get(site, hex_toward(way)).impurity || speed_at(site, hex_toward(way)) <= critical)
            ways &= ~(1U << way);
    const int32_t hardness = hex_tag_of(site, here.block, hex_param(site, HARDNESS));
    const int32_t rate = hex_param(site, RATE) / (hardness > 1 ? hardness : 1);
    if (!ways || !rate || !critical) return;

    const hex_offset at = hex_pick_way(site, ways);
    const int32_t excess = 16 * (speed_at(site, at) - critical) / critical; /* in sixteenths of the critical speed */
    const int32_t chance = rate * exposed * (excess < 64 ? excess : 64) / (4 * 16);
    if (!hex_chance(site, chance)) return;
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
    if (2 * hex_flow_speed(site, HEX_HERE) >= hex_param(site, CRITICAL)) return;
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

/* What sinks onto a higher place beside this water slides down into it, so that a delta has slopes and no spikes. */
static void slump(hex_site *site) {
    unsigned ways = 0;
    for (int way = HEX_TO_SIDE; way <= HEX_SIDES; way++) {
        const hex_cell cell = hex_get(site, hex_toward(way) + HEX_UP);
        if (cell.block == hex_param(site, INTO) && cell.direction == HEX_TO_DOWN && is_solid(site, hex_toward(way)) &&
            hex_get(site, hex_toward(way)).direction != HEX_TO_DOWN)
            ways |= 1U << way;
    }
    if (ways && !is_solid(site, HEX_UP)) hex_trade_places(site, hex_pick_way(site, ways) + HEX_UP);
}

static const hex_rule rules[] = {{.name = "slump", .block = "water", .execute = slump, .priority = 1},
                                 {.name = "settle", .block = "water", .execute = settle}};

HEX_PLUGIN(.block = "earth", .execute = wear, .priority = 1, .params = HEX_LIST(params),
           .impurities = HEX_LIST(impurities), .rules = HEX_LIST(rules),
           .help = "Running water carries earth away, and lays it down where it slows.");
