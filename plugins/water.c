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
HEX_INLINE int turns_between(int one, int other) {
    int turns = __builtin_abs(one - other);
    return turns > 3 ? HEX_SIDES - turns : turns;
}

/* Those of the ways that make the least turn from all the given sides together, or the most. */
static unsigned by_turns(unsigned ways, unsigned sides, bool most) {
    unsigned best = 0;
    int best_score = INT32_MIN;
    HEX_FOR_WAYS (way, ways) {
        int score = 0;
        HEX_FOR_WAYS (side, sides) score += most ? turns_between(way, side) : -turns_between(way, side);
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
    if (is_sideways(here.direction)) ways = by_turns(ways, 1U << here.direction, false);
    if (ways & (ways - 1)) ways = by_turns(ways, most_stressed_sides(site, HEX_ANY_SIDE & ~ways), true);
    go(site, here, hex_pick_way(site, ways), errand);
}

/* Water that is pressed through a hole flies on, first level and then ever more steeply. Returns whether it does. */
static bool fly(hex_site *site, hex_cell here) {
    if (!is_sideways(here.direction) || here.stress == DRAINING) return false;
    int steps = (uint8_t)here.stress;
    hex_offset ahead = hex_toward(here.direction);
    if (hex_properties_at(site, HEX_UP)->phase == HEX_SOLID) { /* still in the hole, whose walls steer it */
        unsigned open = hex_open_ways(site, HEX_ANY_SIDE, 1, HEX_HERE),
                 onward = by_turns(open, 1U << here.direction, false);
        if (!open || turns_between(__builtin_ctz(onward), here.direction) > 1) return false;
        if (!steps && hex_get(site, -ahead).block == here.block)
            steps = hex_stress(site, HEX_HERE) * hex_param(site, THROW) / HEX_ONE;
        if (steps) ahead = hex_pick_way(site, onward);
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
        if (ahead.block != here.block || ahead.stress != DRAINING || ahead.direction != side) open &= ~(1U << side);
    }
    return open;
}

/* A sharp turn takes more of its speed. */
static bool glides(hex_site *site, hex_cell here, unsigned open) {
    if (here.direction == HEX_STILL || !open) return false;
    int turns = is_sideways(here.direction)
                    ? turns_between(__builtin_ctz(by_turns(open, 1U << here.direction, false)), here.direction)
                    : 0;
    return !hex_chance(site, hex_param(site, FRICTION) * (1 + turns * turns));
}

/* Returns whether it has a way to go. */
static bool run_sideways(hex_site *site, hex_cell here, int32_t fluidity) {
    unsigned open = hex_open_ways(site, HEX_ANY_SIDE, 1, HEX_HERE);
    if (!open && here.stress != DRAINING) return false;
    bool covered = hex_get(site, HEX_UP).block == here.block;
    bool grounded = hex_properties_at(site, HEX_DOWN)->phase == HEX_SOLID, film = grounded && !covered;
    /* Under more water it is pressure that drives it, not what it sees. All it does is spill over a sill. */
    if (covered && !grounded) return false;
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

/* ---- The same for a row of cells. Only jets are left to `run`. ---- */

/* by_turns from one side: the ways that turn least from each lane's `heading`, which is a set of that side or of none.
 * A lane with none keeps all its ways. */
HEX_INLINE hex_lanes straightest(hex_lanes ways, hex_lanes heading, hex_lanes *turns) {
    hex_lanes best = hex_select(heading == 0, ways, ways & heading);
    *turns = hex_lanes_of(0);
    for (int turn = 1; turn <= HEX_SIDES / 2; turn++) {
        const hex_lanes further = best == 0;
        *turns -= further;
        best |= further & ways & (hex_turn_sides(heading, turn) | hex_turn_sides(heading, HEX_SIDES - turn));
    }
    return best;
}

/* Those of the ways that turn most from the most stressed of the other sides. */
HEX_INLINE hex_lanes away_from_stress(hex_row *row, hex_lanes ways) {
    const hex_lanes torn = (ways & (ways - 1)) != 0;
    if (!hex_row_any(row, torn)) return ways;
    hex_lanes stresses[HEX_TO_UP], most = hex_lanes_of(1);
    HEX_EACH_SIDE (side) {
        const hex_lanes liquid = hex_row_phase(row, hex_toward(side)) == HEX_LIQUID;
        stresses[side] = hex_row_stress(row, hex_toward(side), torn & liquid & ~hex_has_way(ways, side));
        most = hex_select(stresses[side] > most, stresses[side], most);
    }
    hex_lanes best = {0}, best_score = hex_lanes_of(-1);
    HEX_EACH_SIDE (way) {
        hex_lanes score = ~hex_has_way(ways, way) & INT8_MIN;
        HEX_EACH_SIDE (side) score += (stresses[side] == most) & hex_lanes_of(turns_between(way, side));
        best = (best & (score <= best_score)) | ((score >= best_score) & HEX_ROW_WAY(way));
        best_score = hex_select(score > best_score, score, best_score);
    }
    return best;
}

/* Runs the statement that follows for the cells in sight, but for the neighbours. */
#define EACH_FAR_CELL(steps, side) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a name */ \
    _Pragma("GCC unroll 3") for (int steps = 2; (steps) <= HEX_MAX_REACH; (steps)++) HEX_EACH_SIDE (side)

/* Most water has no drop in sight, which is quicker to tell than the way to one. */
HEX_INLINE hex_lanes ways_to_drop(hex_row *row, hex_lanes open, hex_lanes sight) {
    hex_lanes seen = {0};
    HEX_EACH_SIDE (side) seen |= hex_row_gives_way(row, hex_toward(side) + HEX_DOWN);
    if (hex_row_any(row, (open != 0) & (sight > 1)))
        EACH_FAR_CELL(steps, side) seen |= hex_row_gives_way(row, steps * hex_toward(side) + HEX_DOWN);
    return hex_row_ways_to_drop(row, open & seen, sight);
}

/* behind_draining_cells, for cells that are not themselves on their way. */
HEX_INLINE hex_lanes sides_behind_draining(hex_row *row, hex_lanes open) {
    hex_lanes found = {0}, seen = {0};
    if (!hex_row_any(row, open != 0)) return found;
    EACH_FAR_CELL(steps, side) seen |= hex_row_get(row, HEX_PLANE_STRESS, steps * hex_toward(side)) == DRAINING;
#pragma GCC unroll 3
    for (int steps = 2; steps <= HEX_MAX_REACH; steps++) {
        if (!hex_row_any(row, seen & (open != 0))) break;
        HEX_EACH_SIDE (side) {
            const hex_offset ahead = steps * hex_toward(side);
            found |= open & HEX_ROW_WAY(side) & hex_row_is(row, ahead, row->block) &
                     (hex_row_get(row, HEX_PLANE_STRESS, ahead) == DRAINING) &
                     (hex_row_get(row, HEX_PLANE_DIRECTION, ahead) == hex_lanes_of(side));
        }
        if (steps < HEX_MAX_REACH) open &= hex_row_open_sides(row, steps, HEX_HERE);
    }
    return found;
}

/* The lanes of the mask that friction does not stop. */
HEX_INLINE hex_lanes keep_gliding(hex_row *row, hex_lanes mask, hex_lanes open, hex_lanes heading) {
    if (!hex_row_any(row, mask)) return hex_lanes_of(0);
    hex_lanes turns, stopped = {0};
    straightest(open, heading, &turns);
    for (int turn = 0; turn <= HEX_SIDES / 2; turn++) {
        const hex_lanes turning = mask & (turns == hex_lanes_of(turn));
        if (hex_row_any(row, turning))
            stopped |= hex_row_chance(row, 0, turning, hex_param(row->site, FRICTION) * (1 + turn * turn));
    }
    return mask & ~stopped;
}

/* The lanes for which `fly` may hold: those in flight, and those that enough head presses along a hole. */
HEX_INLINE hex_lanes find_jets(hex_row *row, hex_lanes open, hex_lanes errand) {
    const hex_lanes heading = hex_way_of(hex_row_get(row, HEX_PLANE_DIRECTION, HEX_HERE)) & HEX_ROW_SIDES;
    const hex_lanes moving = (heading != 0) & (open != 0), flying = moving & (errand != 0) & (errand != DRAINING);
    hex_lanes pressed =
        moving & (errand == 0) & ~hex_row_is(row, HEX_UP, HEX_AIR) & ~hex_row_is(row, HEX_UP, row->block);
    if (!hex_row_any(row, pressed)) return flying;
    pressed &= hex_row_phase(row, HEX_UP) == HEX_SOLID;
    pressed &= (open & (heading | hex_turn_sides(heading, 1) | hex_turn_sides(heading, HEX_SIDES - 1))) != 0;
    pressed &= (hex_turn_sides(heading, HEX_SIDES / 2) & hex_row_ways_to_block(row, HEX_HERE, row->block)) != 0;
    const int32_t throw = hex_param(row->site, THROW);
    const int too_little = throw > HEX_ONE / HEX_MAX_STRESS ? (HEX_ONE - 1) / throw : HEX_MAX_STRESS;
    return flying | (hex_row_stress(row, HEX_HERE, pressed) > hex_lanes_of(too_little));
}

/* What the lanes that do not fall come to. */
typedef struct course {
    hex_lanes directions, drains, waits;
} course;

HEX_INLINE course run_row_sideways(hex_row *row, hex_lanes mask, hex_lanes open, hex_lanes film, hex_lanes sight) {
    const hex_lanes draining = hex_row_get(row, HEX_PLANE_STRESS, HEX_HERE) == DRAINING;
    const hex_lanes moving = hex_way_of(hex_row_get(row, HEX_PLANE_DIRECTION, HEX_HERE));
    const hex_lanes heading = moving & HEX_ROW_SIDES, onward = open & heading & draining;
    hex_lanes ways = ways_to_drop(row, open, sight), blocked = {0}, turns;
    const hex_lanes follows = film & (ways == 0);
    ways |= (follows & onward) | sides_behind_draining(row, open & follows & (onward == 0));

    course way = {.drains = film & (ways != 0)};
    if (hex_row_any(row, mask & draining & (ways == 0))) {
        const hex_lanes in_line = (moving == 0) | ((moving & hex_row_ways_to_block(row, HEX_HERE, row->block)) != 0);
        blocked = mask & draining & (ways == 0) & in_line;
        way.waits = blocked & ~hex_row_chance(row, 0, blocked, hex_param(row->site, FRICTION));
    }
    ways |= open & keep_gliding(row, (ways == 0) & ~blocked & (moving != 0) & (open != 0), open, heading);
    ways &= hex_row_chance(row, HEX_NEXT_DRAW, ways != 0, hex_properties_of(row->site, row->block)->fluidity);
    if (hex_row_any(row, ways != 0))
        way.directions =
            hex_row_pick_way(row, HEX_NEXT_DRAW, away_from_stress(row, straightest(ways, heading, &turns)));
    return way;
}

HEX_KERNEL(run_rows, row) {
    const hex_lanes direction = hex_row_get(row, HEX_PLANE_DIRECTION, HEX_HERE);
    const hex_lanes errand = hex_row_get(row, HEX_PLANE_STRESS, HEX_HERE), astir = (direction | errand) != 0;
    const hex_lanes falls = hex_row_gives_way(row, HEX_DOWN), covered = hex_row_is(row, HEX_UP, row->block);
    const hex_lanes grounded = hex_row_phase(row, HEX_DOWN) == HEX_SOLID, unpressed = ~covered | grounded;
    if (!hex_row_any(row, falls | astir | unpressed)) return;

    const hex_lanes open = hex_row_open_sides(row, 1, HEX_HERE);
    if (!hex_row_any(row, falls | astir | (open != 0))) return;
    const hex_lanes jets = find_jets(row, open, errand);
    hex_row_leave(row, jets);

    const hex_lanes runs = ~falls & ~jets & unpressed & ((open != 0) | (errand == DRAINING));
    const int sight = hex_param(row->site, SIGHT);
    const hex_lanes sights = hex_select(covered, hex_lanes_of(sight != 0), hex_lanes_of(sight));
    course way = {0};
    if (hex_row_any(row, runs)) way = run_row_sideways(row, runs, open & runs, grounded & ~covered, sights);
    const hex_lanes to = (falls & HEX_TO_DOWN) | way.directions;
    hex_row_update(row, HEX_PLANE_STRESS, ~way.waits, way.drains & (to != 0) & DRAINING);
    hex_row_halt(row, ~way.waits & (to == 0));
    hex_row_move(row, to);
}

HEX_PLUGIN(.block = "water", .execute = run, .kernel = &run_rows, .reach = HEX_MAX_REACH, .params = HEX_LIST(params),
           .blocks = HEX_LIST(blocks), .help = "Water falls, runs toward a drop, and levels.", .levels = true);
