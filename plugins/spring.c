/* A spring: fills the air next to it with a liquid, or throws it up as a fountain. */
#include <hexworld/plugin.h>

enum { GIVES, RATE, COUNTER, IMPURITY, RATIO, CLIMB, SPEED, SPREAD };

static const hex_parameter params[] = {
    [GIVES] = {.name = "gives", .type = HEX_BLOCK, .text = "water", .help = "The block that wells up."},
    [RATE] = {.name = "rate", .type = HEX_DECIMAL, .value = 1, .help = "Cells a tick, from each spring."},
    [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "sprung", .help = "Counts the cells made."},
    [IMPURITY] = {.name = "impurity", .type = HEX_IMPURITY, .help = "What they carry, if anything."},
    [RATIO] = {.name = "ratio", .value = HEX_MAX_RATIO, .min = 1, .max = HEX_MAX_RATIO, .help = "How much of it."},
    [CLIMB] = {.name = "climb", .type = HEX_DECIMAL, .help = "Its speed up through a solid that has buried it."},
    [SPEED] = {.name = "speed", .type = HEX_DECIMAL, .max = 3, .help = "How fast it throws them up, in cells a tick."},
    [SPREAD] = {.name = "spread", .value = 20, .min = 0, .max = 60, .help = "How far a throw may lean, in degrees."},
};

static const hex_block blocks[] = {{.name = "spring",
                                    .color = 0x7fe0f0,
                                    .glow = 0.3,
                                    .help = "Wells up with water for as long as it is uncovered.",
                                    .group = "sources"}};

static void climb(hex_site *site) {
    int above = hex_get(site, HEX_UP).block;
    if (above != hex_get(site, HEX_HERE).block && above != HEX_OUTSIDE &&
        hex_properties_of(site, above)->phase == HEX_SOLID && hex_chance(site, hex_param(site, CLIMB)))
        hex_swap(site, HEX_UP);
}

/* Upward, and leaning any way by up to about the spread. */
static hex_offset aim(hex_site *site) {
    const int spread = hex_param(site, SPREAD), side = hex_random(site, HEX_SIDES);
    const int lean = hex_random(site, spread + 1), turn = hex_random(site, lean + 1);
    return (lean - turn) * hex_side(side) + turn * hex_side(side + 1) + (57 - lean * lean / 150) * HEX_UP;
}

static void well_up(hex_site *site) {
    const unsigned open = hex_ways_to_block(site, HEX_HERE, HEX_AIR);
    const int block = hex_param(site, GIVES);
    if (!open) climb(site);
    const unsigned ways = hex_param(site, SPEED) ? open & 1U << HEX_TO_UP : open;
    if (!ways || block == HEX_NO_BLOCK || !hex_chance(site, hex_param(site, RATE))) return;
    hex_cell cell = hex_fresh(site, block);
    cell.impurity = hex_param(site, IMPURITY) & 15;
    cell.ratio = hex_param(site, RATIO) & 15;
    hex_set(site, hex_pick_way(site, ways), cell);
    if (hex_param(site, SPEED)) hex_throw(site, HEX_UP, aim(site), hex_param(site, SPEED));
    hex_count(site, hex_param(site, COUNTER), 1);
}

HEX_PLUGIN(.block = "spring", .execute = well_up, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Fills the air next to it with water.");
