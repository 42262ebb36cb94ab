/* Ants: walk on, and mark the ground with a trail that fades and that they like to follow.
 * An ant's state is its heading, a side. */
#include <hexworld/plugin.h>

enum { FOLLOW, MARK, TRAIL };

static const hex_parameter params[] = {
    [FOLLOW] = {.name = "follow", .value = 4, .min = 0, .max = 1000, .help = "How strongly a trail draws it."},
    [MARK] = {.name = "mark", .value = 4, .min = 0, .max = HEX_MAX_RATIO, .help = "How much trail a step leaves."},
    [TRAIL] = {.name = "trail", .type = HEX_IMPURITY, .text = "trail", .help = "What it marks the ground with."},
};

static const hex_block blocks[] = {{.name = "ant", .color = 0x24140e}};

static const hex_impurity impurities[] = {{.name = "trail", .color = 0xc2341c, .spread = HEX_ZERO, .fade = 0.06}};

static int trail_on(hex_site *site, hex_cell ground) {
    return ground.impurity == hex_param(site, TRAIL) ? ground.ratio : 0;
}

/* Where a step toward a side leads: straight on, up onto a ledge, or nowhere, which is HEX_HERE. */
static hex_offset step_toward(hex_site *site, int side) {
    hex_offset ahead = hex_side(side);
    if (hex_is(site, ahead, HEX_AIR)) return ahead;
    return hex_is(site, HEX_UP, HEX_AIR) && hex_is(site, ahead + HEX_UP, HEX_AIR) ? ahead + HEX_UP : HEX_HERE;
}

static int appeal(hex_site *site, int side) {
    hex_offset to = step_toward(site, side);
    int trail = trail_on(site, hex_get(site, to + HEX_DOWN));
    return to == HEX_HERE ? 0 : 1 + hex_param(site, FOLLOW) * trail * trail;
}

static void mark(hex_site *site) {
    hex_cell ground = hex_get(site, HEX_DOWN);
    if (!hex_in_world(site, HEX_DOWN) || ground.block == hex_get(site, HEX_HERE).block) return;
    if (ground.impurity && !trail_on(site, ground)) return;
    int trail = ground.ratio + hex_param(site, MARK);
    ground.impurity = hex_param(site, TRAIL) & 15;
    ground.ratio = (trail < HEX_MAX_RATIO ? trail : HEX_MAX_RATIO) & 15;
    hex_set(site, HEX_DOWN, ground);
}

static void walk(hex_site *site) {
    if (hex_gives_way(site, HEX_DOWN)) {
        hex_swap(site, HEX_DOWN);
        return;
    }
    hex_cell ant = hex_get(site, HEX_HERE);
    const int weights[] = {appeal(site, ant.state - 1), 10 * appeal(site, ant.state), appeal(site, ant.state + 1)};
    /* It turns back from a wall: ants that slid along it would crowd the edge of the world. */
    int turn = weights[1] ? hex_pick_weighted(site, weights, 3) - 1 : 2 + hex_random(site, 3);
    ant.state = (uint8_t)((ant.state + turn + HEX_SIDES) % HEX_SIDES);
    hex_move(site, step_toward(site, ant.state), ant);
    mark(site);
}

HEX_PLUGIN(.block = "ant", .execute = walk, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .impurities = HEX_LIST(impurities), .help = "Ants lay a trail, and follow it.");
