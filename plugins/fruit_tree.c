/* One kind of tree: a trunk on watered soil grows a crown of leaves into the light, climbs, and bears fruit.
 * A trunk's state is its height, or 0 if it has no sap. A leaf's falls with its distance from the trunk's top. */
#include <hexworld/plugin.h>

enum { TRUNK, LEAF, FRUIT, DEAD, RATE, HEIGHT, CROWN, LIGHT, THIRST, WILTING, BEARING, LIFESPAN };
enum { SOIL = LIFESPAN + 1, WATER, MOISTURE, COUNTER };

static const hex_parameter params[] = {
    [TRUNK] = {.name = "trunk", .type = HEX_BLOCK, .text = "bole", .help = "The living trunk."},
    [LEAF] = {.name = "leaf", .type = HEX_BLOCK, .text = "leaf", .help = "What its crown is made of."},
    [FRUIT] = {.name = "fruit", .type = HEX_BLOCK, .text = "fruit", .help = "What hangs under that."},
    [DEAD] = {.name = "dead", .type = HEX_BLOCK, .text = "air", .help = "What a trunk becomes when it dies."},
    [RATE] = {.name = "rate", .type = HEX_DECIMAL, .value = 0.02, .help = "The steps that each cell takes in a tick."},
    [HEIGHT] = {.name = "height", .value = 7, .min = 1, .max = 200, .help = "Of a grown trunk."},
    [CROWN] = {.name = "crown", .value = 3, .min = 1, .max = 12, .help = "The radius of a grown crown."},
    [LIGHT] = {.name = "light", .value = 8, .min = 0, .max = HEX_MAX_LIGHT, .help = "The least light for a leaf."},
    [THIRST] = {.name = "thirst", .type = HEX_DECIMAL, .value = 0.05, .help = "The units of water that a step takes."},
    [WILTING] = {.name = "wilting",
                 .type = HEX_DECIMAL,
                 .value = 0.01,
                 .max = 0.25,
                 .help = "The chance that a step in the dark drops a leaf. Drought is four times as quick."},
    [BEARING] = {.name = "bearing",
                 .type = HEX_DECIMAL,
                 .value = 0.003,
                 .help = "The chance that a leaf with air under it bears, at a step."},
    [LIFESPAN] =
        {.name = "lifespan", .value = 1500, .min = 0, .max = 65536, .help = "Its mean life in steps; 0 is no end."},
    [SOIL] = {.name = "soil", .type = HEX_TAG, .text = "soil", .help = "The tag of what it grows on."},
    [WATER] = {.name = "water", .type = HEX_BLOCK, .text = "water", .help = "The liquid that it drinks."},
    [MOISTURE] = {.name = "moisture",
                  .type = HEX_IMPURITY,
                  .text = "moisture",
                  .help = "That, as porous soil holds it."},
    [COUNTER] = {.name = "counter",
                 .type = HEX_COUNTER,
                 .text = "drunk",
                 .help = "Counts units of water, 15 to a cell."},
};

static bool is_lit(hex_site *site, hex_offset at) { return hex_light(site, at) >= hex_param(site, LIGHT); }

static bool suffers_drought(hex_site *site) { return hex_chance(site, 4 * hex_param(site, WILTING)); }

static void set_state(hex_site *site, hex_offset at, hex_cell cell, int state) {
    cell.state = (uint8_t)state;
    hex_set(site, at, cell);
}

static void grow_into(hex_site *site, hex_offset at, int block, int state) {
    hex_cell cell = hex_get(site, at);
    cell.block = (uint16_t)block;
    cell.stress = cell.direction = 0;
    set_state(site, at, cell, state);
}

/* Takes from the soil, or else from water that is beside that. Returns whether there is any. */
static bool drinks(hex_site *site) {
    hex_cell soil = hex_get(site, HEX_DOWN);
    const bool is_damp = soil.ratio && soil.impurity == hex_param(site, MOISTURE);
    const unsigned ways = hex_ways_to_block(site, HEX_DOWN, hex_param(site, WATER));
    if (!is_damp && !ways) return false;
    if (!hex_chance(site, is_damp ? hex_param(site, THIRST) : hex_param(site, THIRST) / HEX_MAX_RATIO)) return true;
    soil.ratio = (soil.ratio - 1) & 15;
    if (is_damp)
        hex_set(site, HEX_DOWN, soil);
    else
        hex_become(site, HEX_DOWN + hex_pick_way(site, ways), HEX_AIR);
    hex_count(site, hex_param(site, COUNTER), is_damp ? 1 : HEX_MAX_RATIO);
    return true;
}

/* The state that a cell of the tree gives to a leaf next to it. A step costs 2 sideways and 3 up or down. */
static int leaf_state(hex_site *site, hex_offset from, hex_offset step) {
    const hex_cell cell = hex_get(site, from);
    if (cell.block == hex_param(site, LEAF)) return cell.state - (hex_offset_up(step) ? 3 : 2);
    if (cell.block != hex_param(site, TRUNK) || step == HEX_DOWN || hex_is(site, from + HEX_UP, cell.block)) return 0;
    const int radius = (cell.state + 1) / 2 < hex_param(site, CROWN) ? (cell.state + 1) / 2 : hex_param(site, CROWN);
    return radius ? 2 * radius + (step == HEX_UP) : 0;
}

static bool puts_out_leaf(hex_site *site) {
    unsigned ways = hex_ways_to_block(site, HEX_HERE, HEX_AIR);
    HEX_FOR_WAYS (way, ways)
        if (leaf_state(site, HEX_HERE, hex_toward(way)) <= 0) ways &= ~(1U << way);
    const hex_offset to = hex_pick_way(site, ways);
    if (!ways || !is_lit(site, to)) return false;
    grow_into(site, to, hex_param(site, LEAF), leaf_state(site, HEX_HERE, to));
    return true;
}

/* The top climbs once it has no room for more leaves, and dies back if it has none and can grow none. */
static void tend_top(hex_site *site, hex_cell here) {
    if (puts_out_leaf(site)) return;
    if (!hex_ways_to_block(site, HEX_HERE, hex_param(site, LEAF)) && suffers_drought(site))
        hex_become(site, HEX_HERE, hex_param(site, DEAD));
    else if (here.state && here.state < hex_param(site, HEIGHT) && !hex_ways_to_block(site, HEX_HERE, HEX_AIR) &&
             hex_is(site, HEX_UP, hex_param(site, LEAF)) && hex_chance(site, 0.25))
        grow_into(site, HEX_UP, here.block, here.state + 1);
}

static void carry_sap(hex_site *site) {
    if (!hex_chance(site, hex_param(site, RATE))) return;
    const hex_cell here = hex_get(site, HEX_HERE), below = hex_get(site, HEX_DOWN);
    const int lifespan = hex_param(site, LIFESPAN);
    int height = below.state + (below.state > 0 && below.state < UINT8_MAX);
    if (below.block != here.block) {
        if (!hex_tag_of(site, below.block, hex_param(site, SOIL)) || (lifespan && !hex_random(site, lifespan))) {
            hex_become(site, HEX_HERE, hex_param(site, DEAD));
            return;
        }
        height = drinks(site) || (here.state && !suffers_drought(site));
    }
    if (height != here.state)
        set_state(site, HEX_HERE, here, height);
    else if (!hex_is(site, HEX_UP, here.block))
        tend_top(site, here);
}

static void leaf(hex_site *site) {
    if (!hex_chance(site, hex_param(site, RATE))) return;
    const hex_cell here = hex_get(site, HEX_HERE);
    int state = 0;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) {
        const int given = leaf_state(site, hex_toward(way), -hex_toward(way));
        state = given > state ? given : state;
    }
    const bool is_outer = hex_ways_to_block(site, HEX_HERE, HEX_AIR), lit = is_outer && is_lit(site, HEX_HERE);
    if (state != here.state)
        set_state(site, HEX_HERE, here, state);
    else if (hex_chance(site, !state ? HEX_ONE / 2 : is_outer && !lit ? hex_param(site, WILTING) : 0))
        hex_become(site, HEX_HERE, HEX_AIR);
    else if (lit && state && !puts_out_leaf(site) && hex_is(site, HEX_DOWN, HEX_AIR) &&
             hex_chance(site, hex_param(site, BEARING)))
        hex_become(site, HEX_DOWN, hex_param(site, FRUIT));
}

static const hex_rule rules[] = {{.name = "leaf", .execute = leaf, .reach = 2, .applies_to = "leaf"}};

HEX_PLUGIN(.execute = carry_sap, .applies_to = "trunk", .reach = 2, .params = HEX_LIST(params),
           .rules = HEX_LIST(rules), .help = "A tree grows a crown in light and water, and bears fruit.");
