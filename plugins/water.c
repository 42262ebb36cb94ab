/* Water: falls, runs toward the nearest drop that it can see, and glides on until friction stops it.
 * The host levels its bodies, and turns it into steam or ice. */
#include <hexworld/plugin.h>

enum { SIGHT, FRICTION, THROW };

static const hex_parameter params[] = {
    [SIGHT] = {.name = "sight", .value = 4, .min = 0, .max = HEX_MAX_REACH, .help = "How far off it sees a drop."},
    [FRICTION] = {.name = "friction",
                  .type = HEX_DECIMAL,
                  .value = 0.1,
                  .help = "The chance, each tick, that it stops gliding."},
    [THROW] = {.name = "throw",
               .type = HEX_DECIMAL,
               .value = 0.5,
               .help = "How far a jet flies, for each cell of head."},
};

static const hex_tag tags[] = {{"quenches", 1}};

static const hex_block blocks[] = {{.name = "water",
                                    .id = 2,
                                    .phase = HEX_LIQUID,
                                    .color = 0x2b86d9,
                                    .opacity = 0.5,
                                    .tags = HEX_LIST(tags),
                                    .hot_at = 50,
                                    .hot_into = "steam",
                                    .cold_at = 8,
                                    .cold_into = "ice"}};

/* The host derives a liquid's stress, so the stored one is free to hold a moving cell's errand, and `state` is left to
 * other rules. The errand is 0, or how many steps a jet has yet to fly, or this, for a film on its way to a drop. */
enum { DRAINING = HEX_MAX_STRESS };

static bool is_sideways(int direction) { return HEX_ANY_SIDE >> direction & 1; }

/* How many sixths of a turn lie between two sides. */
static int turns_between(int one, int other) {
    int turns = __builtin_abs(one - other);
    return turns > 3 ? HEX_SIDES - turns : turns;
}

/* The one or two sides that lie this many sixths of a turn from a side. */
static unsigned sides_turned(int side, int turns) {
    int left = (side - HEX_TO_SIDE + turns) % HEX_SIDES, right = (side - HEX_TO_SIDE + HEX_SIDES - turns) % HEX_SIDES;
    return 1U << (HEX_TO_SIDE + left) | 1U << (HEX_TO_SIDE + right);
}

/* The least turn from a side to one of the ways, in sixths. With no way, it is half a turn. */
static int least_turn(unsigned ways, int side) {
    int turns = 0;
    while (turns < HEX_SIDES / 2 && !(ways & sides_turned(side, turns))) turns++;
    return turns;
}

static unsigned straightest(unsigned ways, int side) { return ways & sides_turned(side, least_turn(ways, side)); }

/* Those of the ways that turn most from all the given sides together. */
static unsigned furthest_from(unsigned ways, unsigned sides) {
    unsigned best = 0;
    int best_score = 0;
    HEX_FOR_WAYS (way, ways) {
        int score = 0;
        HEX_FOR_WAYS (side, sides) score += turns_between(way, side);
        if (score > best_score) best = 0, best_score = score;
        if (score == best_score) best |= 1U << way;
    }
    return best;
}

static unsigned most_stressed_sides(hex_site *site, unsigned sides) {
    unsigned found = 0;
    int most = 1;
    HEX_FOR_WAYS (side, sides) {
        if (hex_properties_at(site, hex_toward(side))->phase != HEX_LIQUID) continue;
        int stress = hex_stress(site, hex_toward(side));
        if (stress > most) found = 0, most = stress;
        if (stress == most) found |= 1U << side;
    }
    return found;
}

static void go(hex_site *site, hex_cell here, hex_offset to, int errand) {
    if (here.stress == errand) {
        hex_swap(site, to);
        return;
    }
    here.stress = (int8_t)errand;
    hex_move(site, to, here);
}

/* Inertia chooses first, then stress, then chance. */
static void step(hex_site *site, hex_cell here, unsigned ways, int errand) {
    if (is_sideways(here.direction)) ways = straightest(ways, here.direction);
    if (ways & (ways - 1)) ways = furthest_from(ways, most_stressed_sides(site, HEX_ANY_SIDE & ~ways));
    go(site, here, hex_pick_way(site, ways), errand);
}

/* Water that is pressed through a hole flies on, first level and then ever more steeply. Returns whether it does. */
static bool fly(hex_site *site, hex_cell here) {
    if (!is_sideways(here.direction) || here.stress == DRAINING) return false;
    int steps = (uint8_t)here.stress;
    hex_offset ahead = hex_toward(here.direction);
    if (hex_properties_at(site, HEX_UP)->phase == HEX_SOLID) { /* still in the hole, whose walls steer it */
        unsigned open = hex_open_ways(site, HEX_ANY_SIDE, 1, HEX_HERE);
        if (least_turn(open, here.direction) > 1) return false;
        if (!steps && hex_get(site, -ahead).block == here.block)
            steps = hex_stress(site, HEX_HERE) * hex_param(site, THROW) / HEX_ONE;
        if (steps) ahead = hex_pick_way(site, straightest(open, here.direction));
    }
    if (!steps || !hex_gives_way(site, ahead)) return false;
    for (int fall = steps > 8 ? 0 : steps > 3 ? 1 : 2; fall > 0 && hex_gives_way(site, ahead + HEX_DOWN); fall--)
        ahead += HEX_DOWN;
    go(site, here, ahead, steps - 1);
    return true;
}

/* A film has no head to level by. It follows the cells that have just left it for a drop, and so drains in lines. */
static unsigned behind_draining_cells(hex_site *site, hex_cell here, unsigned open) {
    if (here.stress == DRAINING && open >> here.direction & 1) return 1U << here.direction;
    HEX_FOR_WAYS (side, open) {
        int steps = 2;
        while (steps < HEX_MAX_REACH && hex_gives_way(site, steps * hex_toward(side))) steps++;
        hex_cell ahead = hex_get(site, steps * hex_toward(side));
        if (ahead.stress != DRAINING || ahead.block != here.block || ahead.direction != side) open &= ~(1U << side);
    }
    return open;
}

/* A sharp turn takes more of its speed. */
static bool glides(hex_site *site, hex_cell here, unsigned open) {
    if (here.direction == HEX_STILL || !open) return false;
    int turns = is_sideways(here.direction) ? least_turn(open, here.direction) : 0;
    return !hex_chance(site, hex_param(site, FRICTION) * (1 + turns * turns));
}

/* Returns whether it has a way to go. */
static bool run_sideways(hex_site *site, hex_cell here, int32_t fluidity) {
    bool covered = hex_get(site, HEX_UP).block == here.block;
    bool grounded = hex_properties_at(site, HEX_DOWN)->phase == HEX_SOLID, film = grounded && !covered;
    /* Under more water it is pressure that drives it, not what it sees. All it does is spill over a sill. */
    if (covered && !grounded) return false;
    unsigned open = hex_open_ways(site, HEX_ANY_SIDE, 1, HEX_HERE);
    if (!open && here.stress != DRAINING) return false;
    int sight = hex_param(site, SIGHT);
    unsigned ways = hex_ways_to_drop(site, open, covered && sight ? 1 : sight);
    if (!ways && film) ways = behind_draining_cells(site, here, open);
    if (!ways && here.stress == DRAINING && hex_get(site, hex_toward(here.direction)).block == here.block)
        return !hex_chance(site, hex_param(site, FRICTION)); /* it waits for the cell that is in its way */
    if (!ways && !glides(site, here, open)) return false;
    if (!hex_chance(site, fluidity)) return false;
    step(site, here, ways ? ways : open, ways && film ? DRAINING : 0);
    return true;
}

static void run(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    if (fly(site, here)) return;
    if (hex_gives_way(site, HEX_DOWN)) {
        go(site, here, HEX_DOWN, 0);
    } else if (!run_sideways(site, here, hex_properties_of(site, here.block)->fluidity) &&
               (here.direction || here.stress)) {
        here.direction = HEX_STILL;
        here.stress = 0;
        hex_set(site, HEX_HERE, here);
    }
}

HEX_PLUGIN(.block = "water", .execute = run, .reach = HEX_MAX_REACH, .params = HEX_LIST(params),
           .blocks = HEX_LIST(blocks), .help = "Water falls, runs toward a drop, and levels.", .levels = true);
