/* Water: falls, flies on when it is thrown, and waits in a hole for the head above it. The host moves its open surfaces
 * as waves and currents, levels its bodies, and turns it into steam or ice. */
#include <hexworld/plugin.h>

enum { SIGHT, FRICTION, THROW };

static const hex_parameter params[] = {
    [SIGHT] = {.name = "sight",
               .value = 4,
               .min = 0,
               .max = HEX_MAX_REACH,
               .help = "How far off it sees the rim of a hole that it is over."},
    [FRICTION] = {.name = "friction", .type = HEX_DECIMAL, .value = 0.1, .help = "How rough its bed is."},
    [THROW] = {.name = "throw", .type = HEX_DECIMAL, .value = 0.5, .help = "How far a jet flies, for its speed."},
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
                                    .latent_heat = 40,
                                    .cold_at = 8,
                                    .cold_into = "ice",
                                    .help = "Flows and finds its level. It boils, freezes, and puts out fire.",
                                    .group = "liquids"}};

/* The host derives a liquid's stress, so the stored one is free to hold a thrown cell's speed, or HEX_HELD, and `state`
 * is left to other rules. */
static void go(hex_site *site, hex_cell here, hex_offset to, int speed) {
    if (here.stress == speed) {
        hex_swap(site, to);
        return;
    }
    here.stress = (int8_t)speed;
    hex_move(site, to, here);
}

static void stop(hex_site *site, hex_cell here, int stress) {
    if (here.direction == HEX_STILL && here.stress == stress) return;
    here.direction = HEX_STILL;
    here.stress = (int8_t)stress;
    hex_set(site, HEX_HERE, here);
}

static bool is_solid(hex_site *site, hex_offset at) { return hex_properties_at(site, at)->phase == HEX_SOLID; }
static bool is_gas(hex_site *site, hex_offset at) { return hex_properties_at(site, at)->phase == HEX_GAS; }

/* Whether water leads from here to a rim: a floor that it lies on, or a ceiling with gas under it. A bubble has none.
 */
static bool is_in_hole(hex_site *site, int water) {
    for (int side = 0; side < HEX_SIDES; side++)
        for (int steps = 1; steps <= hex_param(site, SIGHT); steps++) {
            const hex_offset at = steps * hex_side(side);
            const bool wet = hex_is(site, at, water), open = is_gas(site, at + HEX_DOWN);
            if (wet ? is_solid(site, at + HEX_DOWN) && hex_in_world(site, at + HEX_DOWN) : open && is_solid(site, at))
                return true;
            if (!wet || !open) break;
        }
    return false;
}

/* Whether water stands over it, or all round it and higher. */
static bool is_under_head(hex_site *site, hex_cell here) {
    if (here.direction == HEX_STILL && hex_is(site, HEX_UP, here.block)) return true;
    return (hex_ways_to_block(site, HEX_UP, here.block) & HEX_ANY_SIDE) == HEX_ANY_SIDE;
}

/* The furthest cell along a line that gives way, with no more than its own kind between. HEX_HERE if there is none. */
static hex_offset furthest(hex_site *site, int water, hex_offset way, int most_steps) {
    hex_offset found = HEX_HERE;
    for (int steps = 1; steps <= HEX_MAX_REACH && steps <= most_steps; steps++) {
        const hex_cell cell = hex_get(site, steps * way);
        if (hex_gives_way(site, steps * way))
            found = steps * way;
        else if (cell.block != water || cell.direction == HEX_STILL)
            break;
    }
    return found;
}

/* A jet goes level at first, and ever more steeply as its speed is spent. Returns whether it flies on. */
static bool fly(hex_site *site, hex_cell here) {
    const int speed = (uint8_t)here.stress, reach = speed * hex_param(site, THROW) * 2 / HEX_ONE;
    if (!(HEX_ANY_SIDE >> here.direction & 1) || reach < 4) return false;
    hex_offset to = furthest(site, here.block, hex_toward(here.direction), 1 + speed / 12);
    if (to == HEX_HERE) return false;
    for (int fall = reach > 16 ? 0 : reach > 8 ? 1 : 2; fall > 0 && hex_gives_way(site, to + HEX_DOWN); fall--)
        to += HEX_DOWN;
    go(site, here, to, speed > 3 ? speed - 2 - speed / 12 : 0);
    return true;
}

/* The host gives no current to a layer on another liquid that flows, so that finds its own way over an edge. */
static bool spills(hex_site *site, hex_cell here, hex_cell below) {
    return below.block != here.block && hex_properties_of(site, below.block)->phase == HEX_LIQUID &&
           hex_ways_to_drop(site, HEX_ANY_SIDE, 1);
}

static void run(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE), below = hex_get(site, HEX_DOWN);
    const bool held = here.stress == HEX_HELD, sinks = hex_gives_way(site, HEX_DOWN);
    const bool follows = below.block == here.block && below.direction != HEX_STILL;
    if (!held && fly(site, here)) return;
    if ((is_gas(site, HEX_DOWN) || (held && follows)) && is_under_head(site, here) &&
        (follows || is_in_hole(site, here.block))) {
        stop(site, here, HEX_HELD);
    } else if (here.direction == HEX_TO_DOWN && here.stress && !held) {
        const hex_offset to = furthest(site, here.block, HEX_DOWN, 2 + here.stress / 8);
        if (to == HEX_HERE)
            stop(site, here, 0);
        else
            go(site, here, to, here.stress);
    } else if (sinks) {
        if (held || !hex_drip(site, HEX_MAX_REACH)) go(site, here, HEX_DOWN, 0);
    } else if (spills(site, here, below)) {
        go(site, here, hex_pick_way(site, hex_ways_to_drop(site, HEX_ANY_SIDE, 1)), 0);
    } else if (!follows || here.direction == HEX_STILL) { /* behind a cell that falls, it is still in the air */
        stop(site, here, 0);
    }
}

HEX_PLUGIN(.block = "water", .execute = run, .reach = HEX_MAX_REACH, .params = HEX_LIST(params),
           .blocks = HEX_LIST(blocks), .help = "Water falls, flows and levels.", .flows = true, .drag = "friction");
