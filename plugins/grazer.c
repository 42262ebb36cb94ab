/* A grazer: it wanders, eats, breeds when it is fat, and starves. Its state is its energy, and its direction its
 * heading. */
#include <hexworld/plugin.h>

enum { GRAZER, PACE, HUNGER, BREEDING, REMAINS, FOOD, REGROWS, EATEN, BORN, DIED };

static const hex_parameter params[] = {
    [GRAZER] = {.name = "grazer", .type = HEX_BLOCK, .text = "grazer", .help = "The animal."},
    [PACE] = {.name = "pace", .type = HEX_DECIMAL, .value = 0.1, .help = "Its steps a tick."},
    [HUNGER] = {.name = "hunger", .type = HEX_DECIMAL, .value = 0.5, .help = "The energy that a step takes, of 255."},
    [BREEDING] = {.name = "breeding",
                  .type = HEX_DECIMAL,
                  .value = 0.01,
                  .help = "The chance that a fat one with room to itself breeds, at a step."},
    [REMAINS] = {.name = "remains", .type = HEX_BLOCK, .text = "air", .help = "What it becomes when it dies."},
    [FOOD] = {.name = "food", .type = HEX_TAG, .text = "food", .help = "The tag that says what energy a bite gives."},
    [REGROWS] = {.name = "regrows",
                 .type = HEX_TAG,
                 .text = "regrows",
                 .help = "The tag of food that is only cropped: how much of its state a bite takes."},
    [EATEN] = {.name = "eaten", .type = HEX_COUNTER, .text = "eaten", .help = "Counts the bites."},
    [BORN] = {.name = "born", .type = HEX_COUNTER, .text = "born", .help = "Counts the births."},
    [DIED] = {.name = "died", .type = HEX_COUNTER, .text = "died", .help = "Counts those that starve or drown."},
};

/* STUBBLE is the state that a bite must leave. So a herd cannot wipe out its pasture, and then itself. */
enum { FAT = 200, FULL = UINT8_MAX, DROWNING = 16, STUBBLE = 4 };

static int phase_at(hex_site *site, hex_offset at) { return hex_properties_at(site, at)->phase; }

static bool is_food(hex_site *site, hex_offset at) {
    const hex_cell cell = hex_get(site, at);
    const int bite = hex_tag_of(site, cell.block, hex_param(site, REGROWS));
    return hex_tag_of(site, cell.block, hex_param(site, FOOD)) > 0 && (bite <= 0 || cell.state - STUBBLE >= bite);
}

static bool eats(hex_site *site, hex_cell here) {
    unsigned ways = 0;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) ways |= (unsigned)is_food(site, hex_toward(way)) << way;
    if (!ways || here.state > FULL - 8) return false;
    const hex_offset at = hex_pick_way(site, ways);
    hex_cell food = hex_get(site, at);
    const int bite = hex_tag_of(site, food.block, hex_param(site, REGROWS));
    const int energy = hex_tag_of(site, food.block, hex_param(site, FOOD));
    here.state = (uint8_t)(energy < FULL - here.state ? here.state + energy : FULL);
    food.state = (uint8_t)(food.state - bite);
    if (bite > 0)
        hex_set(site, at, food);
    else
        hex_become(site, at, HEX_AIR);
    hex_set(site, HEX_HERE, here);
    hex_count(site, hex_param(site, EATEN), 1);
    return true;
}

/* Not a seed, a fruit or another animal, which may be afloat. */
static bool is_footing(hex_site *site, hex_offset at) {
    const hex_properties *block = hex_properties_at(site, at);
    return block->phase == HEX_SOLID &&
           (block->solid != HEX_LOOSE || block->density > hex_properties_at(site, HEX_HERE)->density);
}

/* Where a step toward a side leads: level, up by one or down by up to two. It enters no liquid, but can swim out of
 * one. */
static hex_offset step_toward(hex_site *site, int side) {
    const hex_offset ahead = hex_side(side);
    if (phase_at(site, ahead) == HEX_SOLID)
        return hex_in_world(site, ahead) && is_footing(site, ahead) && phase_at(site, HEX_UP) != HEX_SOLID &&
                       hex_is(site, ahead + HEX_UP, HEX_AIR)
                   ? ahead + HEX_UP
                   : HEX_HERE;
    if (phase_at(site, HEX_DOWN) == HEX_LIQUID || phase_at(site, HEX_UP) == HEX_LIQUID) return ahead;
    for (int drop = 0; drop <= 2 && hex_is(site, ahead + drop * HEX_DOWN, HEX_AIR); drop++)
        if (is_footing(site, ahead + (drop + 1) * HEX_DOWN)) return ahead;
    return HEX_HERE;
}

static void wander(hex_site *site, hex_cell here) {
    const bool has_heading = HEX_ANY_SIDE >> here.direction & 1;
    const int turn = hex_random(site, has_heading ? 3 : HEX_SIDES) - 1;
    const int side = (here.direction - HEX_TO_SIDE + turn + 2 * HEX_SIDES) % HEX_SIDES;
    const hex_offset to = step_toward(site, side);
    if (to == HEX_HERE) {
        here.direction = HEX_STILL;
        hex_set(site, HEX_HERE, here);
    } else if (here.state >= FAT && hex_is(site, to, HEX_AIR) && hex_chance(site, hex_param(site, BREEDING)) &&
               hex_blocks_within(site, 1, here.block) == 1) {
        hex_cell young = hex_get(site, to);
        young.block = here.block;
        young.stress = 0;
        young.state = here.state /= 2;
        hex_set(site, to, young);
        hex_set(site, HEX_HERE, here);
        hex_count(site, hex_param(site, BORN), 1);
    } else {
        hex_move(site, to, here);
    }
}

static void graze(hex_site *site) {
    if (hex_gives_way(site, HEX_DOWN)) {
        hex_swap(site, HEX_DOWN);
        return;
    }
    if (!hex_chance(site, hex_param(site, PACE))) return;
    hex_cell here = hex_get(site, HEX_HERE);
    const bool is_under = phase_at(site, HEX_UP) == HEX_LIQUID;
    const int cost = is_under ? DROWNING : hex_chance(site, hex_param(site, HUNGER));
    if (here.state < cost) {
        hex_become(site, HEX_HERE, hex_param(site, REMAINS));
        hex_count(site, hex_param(site, DIED), 1);
        return;
    }
    here.state = (uint8_t)(here.state - cost);
    if (is_under && !hex_gives_way(site, HEX_UP))
        hex_move(site, HEX_UP, here);
    else if (!eats(site, here))
        wander(site, here);
}

HEX_PLUGIN(.execute = graze, .applies_to = "grazer", .reach = 3, .solid = HEX_LOOSE, .params = HEX_LIST(params),
           .help = "A grazer wanders, eats plants, breeds and starves.");
