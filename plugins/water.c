/* Water: falls, runs toward the nearest drop that it can see, and glides on until friction stops it. */
#include <hexworld/plugin.h>

enum { SIGHT, FRICTION };

static const hex_parameter params[] = {
    [SIGHT] = {.name = "sight", .value = 4, .min = 0, .max = HEX_MAX_REACH, .help = "How far off it sees a drop."},
    [FRICTION] = {.name = "friction",
                  .type = HEX_DECIMAL,
                  .value = 0.02,
                  .help = "The chance, each tick, that it stops gliding."},
};

static const hex_block blocks[] = {
    {.name = "water", .id = 2, .phase = HEX_LIQUID, .color = 0x2b86d9, .opacity = 0.5},
};

/* Sets of sides have a bit for each. */
enum { ALL_SIDES = (1 << HEX_SIDES) - 1 };

/* Whether the cell is a lighter fluid, which gives way. */
static bool is_open(hex_site *site, hex_offset at, int32_t own_density) {
    const hex_properties *block = hex_properties_of(site, hex_get(site, at).block);
    return block->phase != HEX_SOLID && block->density < own_density;
}

/* Those of the sides on which the cell `steps` away, and then `below`, is open. */
static unsigned open_sides(hex_site *site, unsigned sides, int steps, hex_offset below, int32_t density) {
    for (int side = 0; side < HEX_SIDES; side++)
        if (sides >> side & 1 && !is_open(site, steps * hex_side(side) + below, density)) sides &= ~(1U << side);
    return sides;
}

static unsigned toward_nearest_drop(hex_site *site, unsigned open, int32_t density) {
    for (int steps = 1; open && steps <= hex_param(site, SIGHT); steps++) {
        open = open_sides(site, open, steps, HEX_HERE, density);
        unsigned drops = open_sides(site, open, steps, HEX_DOWN, density);
        if (drops) return drops;
    }
    return 0;
}

/* Straight on if it can, or else one side to the left or the right. Water that has just landed splashes any way. */
static unsigned onward(unsigned open, int direction) {
    if (direction >= HEX_TO_UP) return open;
    unsigned ahead = 1U << (direction - HEX_TO_SIDE), beside = ahead << 1 | ahead >> 1 | ahead << 5 | ahead >> 5;
    return open & ahead ? ahead : open & beside;
}

static void step_to_one_of(hex_site *site, unsigned sides) {
    for (int skip = hex_random(site, __builtin_popcount(sides)); skip > 0; skip--) sides &= sides - 1;
    hex_swap(site, hex_side(__builtin_ctz(sides)));
}

static void run(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    int32_t density = hex_properties_of(site, here.block)->density;
    if (is_open(site, HEX_DOWN, density)) {
        hex_swap(site, HEX_DOWN);
        return;
    }
    unsigned open = open_sides(site, ALL_SIDES, 1, HEX_HERE, density), ways = toward_nearest_drop(site, open, density);
    /* The water above presses it out, where that water cannot go over the top itself. */
    if (!ways && hex_get(site, HEX_UP).block == here.block) ways = open & ~open_sides(site, open, 1, HEX_UP, density);
    if (!ways && here.direction != HEX_STILL && !hex_chance(site, hex_param(site, FRICTION)))
        ways = onward(open, here.direction);

    if (ways) {
        step_to_one_of(site, ways);
    } else if (here.direction != HEX_STILL) {
        here.direction = HEX_STILL;
        hex_set(site, HEX_HERE, here);
    }
}

HEX_PLUGIN(.block = "water", .execute = run, .reach = HEX_MAX_REACH, .params = HEX_LIST(params),
           .blocks = HEX_LIST(blocks), .help = "Water falls, and runs toward a drop.");
