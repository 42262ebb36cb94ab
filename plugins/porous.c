/* Porous blocks: water soaks in as an impurity, seeps through, and drips or boils out again.
 * A full load of that impurity is one cell of water, so none is made or lost. */
#include <hexworld/plugin.h>

enum { POROUS, RETAINS, WATER, MOISTURE };

static const hex_parameter params[] = {
    [POROUS] = {.name = "porous",
                .type = HEX_TAG,
                .text = "porous",
                .help = "The tag that says how readily a block passes water, from 1 to 100."},
    [RETAINS] = {.name = "retains",
                 .value = 6,
                 .min = 0,
                 .max = HEX_MAX_RATIO - 1,
                 .help = "The units that a cell holds against gravity, and so how high water wicks."},
    [WATER] = {.name = "water", .type = HEX_BLOCK, .text = "water", .help = "The liquid that soaks in."},
    [MOISTURE] = {.name = "moisture", .type = HEX_IMPURITY, .text = "moisture", .help = "What it is held as."},
};

static const hex_tag tags[] = {{"porous", 100}, {"hardness", 1}};

static const hex_block blocks[] = {{.name = "sponge",
                                    .density = 200,
                                    .color = 0xf0d860,
                                    .tags = HEX_LIST(tags),
                                    .help = "Soaks up water, and drips when it is full.",
                                    .group = "ground"}};

static const hex_impurity impurities[] = {{.name = "moisture", .color = 0x3a3026, .spread = HEX_ZERO}};

enum { LOAD = HEX_MAX_RATIO, UP = 1 << HEX_TO_UP, DOWN = 1 << HEX_TO_DOWN };

static int least(int a, int b) { return a < b ? a : b; }

static int held(hex_site *site, hex_cell cell) { return cell.impurity == hex_param(site, MOISTURE) ? cell.ratio : 0; }

/* A cell that holds another impurity has none. */
static int space_in(hex_site *site, hex_cell cell) {
    return cell.impurity && !held(site, cell) ? 0 : LOAD - cell.ratio;
}

static int room_at(hex_site *site, hex_offset at) {
    const hex_cell cell = hex_get(site, at);
    return hex_tag_of(site, cell.block, hex_param(site, POROUS)) > 0 ? space_in(site, cell) : 0;
}

static hex_cell plus(hex_site *site, hex_cell cell, int units) {
    cell.ratio = (cell.ratio + units) & 15;
    cell.impurity = cell.ratio ? hex_param(site, MOISTURE) & 15 : 0;
    return cell;
}

static void add(hex_site *site, hex_offset at, int units) {
    if (units) hex_set(site, at, plus(site, hex_get(site, at), units));
}

static void pass(hex_site *site, hex_offset to, int units) {
    add(site, HEX_HERE, -units);
    add(site, to, units);
}

static bool boils_at(hex_site *site, hex_offset at) {
    const hex_properties *water = hex_properties_of(site, hex_param(site, WATER));
    return water->hot_into != HEX_NO_BLOCK && hex_get(site, at).heat >= water->hot_at;
}

static bool freezes_at(hex_site *site, hex_offset at) {
    const hex_properties *water = hex_properties_of(site, hex_param(site, WATER));
    return water->cold_into != HEX_NO_BLOCK && hex_get(site, at).heat <= water->cold_at;
}

static bool is_solid(hex_site *site, hex_offset at) {
    return hex_in_world(site, at) && hex_properties_at(site, at)->phase == HEX_SOLID;
}

static bool is_its_turn(hex_site *site) {
    const int percent = hex_tag_of(site, hex_get(site, HEX_HERE).block, hex_param(site, POROUS));
    const int32_t chance = least(percent > 0 ? percent : 100, 100) * HEX_ONE / 100;
    return hex_chance(site, chance);
}

/* The ways to water in the layer above, and to the side, that can take on what the water at `way` has dissolved. */
static unsigned ways_for_solute(hex_site *site, int way) {
    const hex_cell water = hex_get(site, hex_toward(way));
    unsigned ways = way == HEX_TO_UP ? HEX_ANY_SIDE : 1U << way;
    HEX_FOR_WAYS (side, ways) {
        const hex_cell other = hex_get(site, hex_toward(side) + HEX_UP);
        if (other.block != water.block || (other.impurity && other.impurity != water.impurity) ||
            other.ratio + water.ratio > HEX_MAX_RATIO)
            ways &= ~(1U << side);
    }
    return ways;
}

/* Not from below, nor into the cell above: water that could be lifted and drip back would never rest. */
static bool soak_up(hex_site *site) {
    unsigned ways = hex_ways_to_block(site, HEX_HERE, hex_param(site, WATER)) & ~DOWN;
    if (!ways || !room_at(site, HEX_HERE)) return false;
    int room = room_at(site, HEX_HERE);
    HEX_FOR_WAYS (way, HEX_ANY_SIDE | DOWN) room += room_at(site, hex_toward(way));
    if (room < LOAD) return false;
    unsigned heirs[HEX_TO_UP + 1] = {0};
    for (int way = HEX_TO_SIDE; way <= HEX_TO_UP; way++)
        if (ways >> way & 1 && hex_get(site, hex_toward(way)).impurity && !(heirs[way] = ways_for_solute(site, way)))
            ways &= ~(1U << way);
    if (!ways) return false;
    if (!is_its_turn(site)) return true;

    const hex_offset from = hex_pick_way(site, ways);
    hex_cell water = hex_get(site, from), air = hex_fresh(site, HEX_AIR);
    if (water.impurity) {
        const hex_offset to = (from == HEX_UP ? hex_pick_way(site, heirs[HEX_TO_UP]) : from) + HEX_UP;
        hex_cell heir = hex_get(site, to);
        heir.impurity = water.impurity;
        heir.ratio = (heir.ratio + water.ratio) & 15;
        hex_set(site, to, heir);
    }
    air.heat = water.heat;
    air.spare = water.spare;
    hex_set(site, from, air);
    const int first = hex_random(site, HEX_SIDES);
    for (int i = 0, left = LOAD; i < HEX_SIDES + 2; i++) {
        const hex_offset at = i == 0 ? HEX_HERE : i == 1 ? HEX_DOWN : hex_side(first + i);
        const int units = least(left, room_at(site, at));
        add(site, at, units);
        left -= units;
    }
    return true;
}

/* How many of its units would go to a neighbour. What is over `retains` only ever sinks or spreads, so it ends. */
static int seepage(hex_site *site, int own, hex_offset to) {
    const int room = room_at(site, to), other = LOAD - room, retains = hex_param(site, RETAINS);
    const int even = (own - other) / 2, sinking = least(own - retains, room);
    if (boils_at(site, to)) return 0;
    return to == HEX_UP ? least(even, retains - other) : to == HEX_DOWN && sinking > even ? sinking : even;
}

static void seep(hex_site *site, int own) {
    unsigned ways = 0;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) ways |= (unsigned)(seepage(site, own, hex_toward(way)) > 0) << way;
    if (!ways || !is_its_turn(site)) return;
    const hex_offset to = ways & DOWN && own > hex_param(site, RETAINS) ? HEX_DOWN : hex_pick_way(site, ways);
    pass(site, to, seepage(site, own, to));
}

/* A cell's worth from round about leaves as steam, which trades its heat for that of the air. The solids around give
 * the latent heat, as far as they are warmer than that air, and the steam is left short of the rest. */
static void vent(hex_site *site, hex_cell here, hex_offset to) {
    const hex_properties *water = hex_properties_of(site, hex_param(site, WATER));
    hex_cell air = hex_get(site, to);
    int solids = 0, wanted = LOAD - here.ratio, owed = water->hot_latent;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) solids += is_solid(site, hex_toward(way));
    const int share = solids ? (owed + solids - 1) / solids : 0;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) {
        const hex_offset at = hex_toward(way);
        hex_cell other = hex_get(site, at);
        const int units = least(wanted, held(site, other));
        const int given =
            is_solid(site, at) && other.heat > air.heat ? least(least(share, owed), other.heat - air.heat) : 0;
        if (units) other = plus(site, other, -units);
        if (!hex_properties_at(site, at)->holds_heat) other.heat = (int8_t)(other.heat - given);
        if (at == to)
            air = other;
        else if (units || given)
            hex_set(site, at, other);
        wanted -= units;
        owed -= given;
    }
    hex_cell steam = hex_fresh(site, water->hot_into);
    steam.impurity = air.impurity;
    steam.ratio = air.ratio;
    steam.heat = here.heat;
    steam.spare = (int8_t)(air.spare - owed);
    here.heat = air.heat;
    hex_set(site, to, steam);
    hex_set(site, HEX_HERE, plus(site, here, -here.ratio));
}

/* Heat drives the moisture up, out into cooler cells, or into the open. */
static void boil(hex_site *site, hex_cell here) {
    const unsigned open = hex_ways_to_block(site, HEX_HERE, HEX_AIR);
    int around = here.ratio;
    unsigned cooler = 0;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) {
        around += held(site, hex_get(site, hex_toward(way)));
        if (room_at(site, hex_toward(way)) && (way == HEX_TO_UP || !boils_at(site, hex_toward(way))))
            cooler |= 1U << way;
    }
    const bool vents = open && around >= LOAD;
    if (!(vents || cooler) || !is_its_turn(site)) return;
    const hex_offset to = hex_pick_way(site, vents ? open : cooler);
    if (vents)
        vent(site, here, to);
    else
        pass(site, to, least(here.ratio, room_at(site, to)));
}

static void soak(hex_site *site) {
    if (hex_param(site, WATER) == HEX_NO_BLOCK || !hex_param(site, MOISTURE) || freezes_at(site, HEX_HERE)) return;
    const hex_cell here = hex_get(site, HEX_HERE);
    const int own = held(site, here);
    if (boils_at(site, HEX_HERE)) {
        if (own) boil(site, here);
    } else if (own == LOAD && hex_is(site, HEX_DOWN, HEX_AIR)) {
        if (!is_its_turn(site)) return;
        add(site, HEX_HERE, -LOAD);
        hex_become(site, HEX_DOWN, hex_param(site, WATER));
    } else if (!soak_up(site) && own) {
        seep(site, own);
    }
}

/* A wet block that burns leaves its moisture in the air. That sinks into the ground, or gathers on it into drops. */
static void condense(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE);
    const int own = held(site, here);
    if (!own || hex_param(site, WATER) == HEX_NO_BLOCK) return;
    if (own == LOAD) {
        hex_cell water = hex_fresh(site, hex_param(site, WATER));
        water.heat = here.heat;
        water.spare = here.spare;
        hex_set(site, HEX_HERE, water);
        return;
    }
    unsigned ways = room_at(site, HEX_DOWN) ? DOWN : 0;
    HEX_FOR_WAYS (way, hex_ways_to_block(site, HEX_HERE, HEX_AIR) & ~UP) {
        const hex_cell other = hex_get(site, hex_toward(way));
        if (space_in(site, other) && (way == HEX_TO_DOWN || other.ratio >= own)) ways |= 1U << way;
    }
    if (!ways) return;
    const hex_offset to = hex_pick_way(site, ways);
    pass(site, to, least(own, space_in(site, hex_get(site, to))));
}

static const hex_rule rules[] = {{.name = "condense", .block = "air", .execute = condense}};

HEX_PLUGIN(.execute = soak, .applies_to = "porous", .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .impurities = HEX_LIST(impurities), .rules = HEX_LIST(rules),
           .help = "Water soaks into porous blocks, and drips out below.");
