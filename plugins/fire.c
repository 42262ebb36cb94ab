/* Fire: burns for as many ticks as its state says, lights fuel, and needs air that is not thick with smoke. */
#include <hexworld/plugin.h>

enum { SPREAD, SMOKINESS, SMOKE, FUEL, FLAMMABILITY, QUENCHES, COUNTER, CHARS, INTO };

static const hex_parameter params[] = {
    [SPREAD] = {.name = "spread",
                .type = HEX_DECIMAL,
                .value = 1,
                .min = 0,
                .max = 100,
                .help = "Multiplies the chance of lighting fuel."},
    [SMOKINESS] = {.name = "smokiness",
                   .type = HEX_DECIMAL,
                   .value = 0.15,
                   .help = "The chance, each tick, that a burning cell sends out a flame, which ends as smoke."},
    [SMOKE] = {.name = "smoke", .type = HEX_IMPURITY, .text = "smoke", .help = "What it leaves in the air."},
    [FUEL] = {.name = "fuel",
              .type = HEX_TAG,
              .text = "fuel",
              .help = "The tag that says for how many ticks a block burns."},
    [FLAMMABILITY] =
        {.name = "flammability",
         .type = HEX_TAG,
         .text = "flammability",
         .help =
             "The tag that says how soon it catches: 25 is wood, 250 oil, and 2500 a fuse that burns a cell a tick."},
    [QUENCHES] = {.name = "quenches", .type = HEX_TAG, .text = "quenches", .help = "The tag of what puts it out."},
    [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "burnt", .help = "Counts the cells of fuel lit."},
    [CHARS] = {.name = "chars", .type = HEX_TAG, .text = "chars", .help = "The tag of fuel that leaves a remnant."},
    [INTO] = {.name = "into", .type = HEX_BLOCK, .text = "char", .help = "That remnant."},
};

/* A cell with no more life than a flame has no fuel: it gives no heat, rises, and drifts with the wind. It tries more
 * places to light than one with fuel does, so that the wind steers the fire. PUFF and CHOKING are ratios of smoke. */
enum { FLAME_LIFE = 5, FLAME_TRIES = 8, KINDLING_LIFE = 40, PUFF = 6, CHOKING = 5, USUAL_FLAMMABILITY = 25 };

static const hex_tag tags[] = {{"windborne", 1}};

static const hex_block blocks[] = {
    {.name = "fire",
     .id = 3,
     .phase = HEX_GAS,
     .color = 0xff7a1a,
     .opacity = 0.85,
     .glow = 1,
     .heat = HEX_MAX_HEAT,
     .state = KINDLING_LIFE,
     .tags = HEX_LIST(tags),
     .help = "Lights any fuel that it touches. Water puts it out.",
     .group = "gases"},
    {.name = "char",
     .density = 400,
     .color = 0x45403c,
     .heat = HEX_MAX_HEAT,
     .conductivity = 0.05,
     .help = "What is left of burnt wood.",
     .group = "fuels"},
};

static const hex_impurity impurities[] = {{.name = "smoke", .color = 0x3c3a38, .spread = 0.25, .fade = 0.025}};

static unsigned ways_to_air(hex_site *site, hex_offset from) {
    unsigned ways = hex_ways_to_block(site, from, HEX_AIR);
    HEX_FOR_WAYS (way, ways) {
        hex_cell air = hex_get(site, from + hex_toward(way));
        if (air.ratio >= CHOKING && air.impurity == hex_param(site, SMOKE)) ways &= ~(1U << way);
    }
    return ways;
}

/* Water underneath does not count, or oil could not burn on a pond. */
static bool is_doused(hex_site *site, hex_offset at) {
    return hex_ways_to_tag(site, at, hex_param(site, QUENCHES)) & ~(1U << HEX_TO_DOWN);
}

/* Another impurity stays as it is, so that none is lost. */
static void go_out(hex_site *site, hex_cell here, int smoke) {
    hex_cell air = hex_fresh(site, HEX_AIR);
    air.heat = here.heat;
    air.impurity = here.impurity ? here.impurity : hex_param(site, SMOKE) & 15;
    int ratio = here.ratio + (air.impurity == hex_param(site, SMOKE) ? smoke : 0);
    air.ratio = (ratio < HEX_MAX_RATIO ? ratio : HEX_MAX_RATIO) & 15;
    hex_set(site, HEX_HERE, air);
}

static void ignite(hex_site *site, hex_offset at, int fire, int life, int heat) {
    hex_cell cell = hex_get(site, at);
    cell.block = (uint16_t)fire;
    cell.stress = cell.direction = 0;
    cell.state = (uint8_t)(life < UINT8_MAX ? life : UINT8_MAX);
    cell.heat = (int8_t)heat;
    hex_set(site, at, cell);
}

/* The 20 cells that touch it or lie aslant above or below, since fire must get round corners. */
enum { PLACES = 20 };

static hex_offset place_to_try(int pick) {
    return pick < 18 ? hex_side(pick % HEX_SIDES) + (pick / HEX_SIDES - 1) * HEX_UP : pick == 18 ? HEX_UP : HEX_DOWN;
}

/* The chance that a try lights a block. It may be over 1. */
static int64_t chance_to_light(hex_site *site, int block) {
    int64_t flammability = hex_tag_of(site, block, hex_param(site, FLAMMABILITY));
    return (flammability ? flammability : USUAL_FLAMMABILITY) * 8 * hex_param(site, SPREAD) / 1000;
}

/* Any place is as likely as another, but fuel whose chance is over 1 draws the try to itself. At 20 it is sure to. */
static int pick_place(hex_site *site) {
    uint32_t quick = 0;
    for (int pick = 0; pick < PLACES; pick++) {
        int block = hex_get(site, place_to_try(pick)).block;
        if (hex_tag_of(site, block, hex_param(site, FUEL)) > 0 && chance_to_light(site, block) > HEX_ONE)
            quick |= 1U << pick;
    }
    if (quick) {
        int count = __builtin_popcount(quick);
        for (int skipped = hex_random(site, count); skipped > 0; skipped--) quick &= quick - 1;
        int pick = __builtin_ctz(quick);
        int64_t excess = chance_to_light(site, hex_get(site, place_to_try(pick)).block) - HEX_ONE;
        if (hex_draw(site) * (PLACES - 1) < excess * count) return pick;
    }
    return hex_random(site, PLACES);
}

static bool light_fuel(hex_site *site, int fire, int pick) {
    hex_offset at = place_to_try(pick);
    hex_cell cell = hex_get(site, at);
    int fuel = hex_tag_of(site, cell.block, hex_param(site, FUEL));
    if (fuel <= 0) return false;
    if (pick < 18 && hex_offset_up(at) && hex_properties_at(site, hex_side(pick))->phase != HEX_GAS &&
        hex_properties_at(site, at - hex_side(pick))->phase != HEX_GAS)
        return false; /* the corner is closed */
    if (hex_draw(site) >= chance_to_light(site, cell.block) || is_doused(site, at)) return false;
    unsigned air = ways_to_air(site, at);
    if (!air) return false;
    /* What chars keeps its place, so its fire stands in the air next to it. */
    if (hex_tag_of(site, cell.block, hex_param(site, CHARS)) && hex_param(site, INTO) != HEX_NO_BLOCK) {
        hex_cell remnant = hex_fresh(site, hex_param(site, INTO));
        remnant.impurity = cell.impurity;
        remnant.ratio = cell.ratio;
        hex_set(site, at, remnant);
        at += hex_pick_way(site, air);
    }
    fuel = fuel < UINT8_MAX ? fuel : UINT8_MAX;
    ignite(site, at, fire, FLAME_LIFE + fuel / 2 + hex_random(site, fuel), HEX_MAX_HEAT);
    hex_count(site, hex_param(site, COUNTER), 1);
    return true;
}

/* Whether it has air, or lies in a blaze whose flames have some. */
static bool breathes(hex_site *site, int fire) {
    if (ways_to_air(site, HEX_HERE)) return true;
    HEX_FOR_WAYS (way, hex_ways_to_block(site, HEX_HERE, fire))
        if (ways_to_air(site, hex_toward(way))) return true;
    return false;
}

static void burn(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    bool spent = here.state <= 1 || is_doused(site, HEX_HERE), fuelled = here.state > FLAME_LIFE;
    if (spent || !breathes(site, here.block)) {
        go_out(site, here, spent ? PUFF : HEX_MAX_RATIO);
        return;
    }
    /* The rule outranks the wind, which so moves only a cell that asks for nothing. */
    if (!fuelled && hex_chance(site, 0.65)) return;
    bool lit = false, on_water = hex_tag_of(site, hex_get(site, HEX_DOWN).block, hex_param(site, QUENCHES));
    int pick = pick_place(site);
    for (int tries = fuelled ? 1 : FLAME_TRIES; !(lit = light_fuel(site, here.block, pick)) && --tries > 0;)
        pick = hex_random(site, PLACES);
    here.state = (uint8_t)(on_water ? here.state * 3 / 4 : here.state - 1);
    if (fuelled) here.heat = HEX_MAX_HEAT;
    if (!lit && !fuelled && hex_get(site, HEX_UP).block == HEX_AIR && hex_chance(site, 0.6)) {
        hex_move(site, HEX_UP, here);
        return;
    }
    if (!lit && fuelled && hex_chance(site, hex_param(site, SMOKINESS))) {
        hex_offset to = hex_pick_way(site, hex_ways_to_block(site, HEX_HERE, HEX_AIR) & ~(1U << HEX_TO_DOWN));
        if (to != HEX_HERE) ignite(site, to, here.block, 2 + hex_random(site, FLAME_LIFE - 1), here.heat);
    }
    hex_set(site, HEX_HERE, here);
}

/* Its priority keeps the water that puts it out from pushing it aside instead. */
HEX_PLUGIN(.block = "fire", .execute = burn, .reach = 2, .priority = 1, .params = HEX_LIST(params),
           .blocks = HEX_LIST(blocks), .impurities = HEX_LIST(impurities),
           .help = "Fire spreads through fuel, and gives heat and smoke.");
