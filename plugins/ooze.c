/* Water with no inertia: it falls, runs to a drop that it can see, and levels. That costs far less than waves do.
 * It takes the place of water.c, as `[rule.water] file = ooze.so`. */
#include <hexworld/plugin.h>

enum { SIGHT, FRICTION };

static const hex_parameter params[] = {
    [SIGHT] = {.name = "sight", .value = 2, .min = 0, .max = 2, .help = "How far off it sees a drop."},
    [FRICTION] = {.name = "friction", .type = HEX_DECIMAL, .help = "The chance, each tick, that it waits to run."},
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
                                    .cold_into = "ice",
                                    .help = "Flows and finds its level. It boils, freezes, and puts out fire.",
                                    .group = "liquids"}};

static void run(hex_site *site) {
    const int32_t friction = hex_param(site, FRICTION);
    if (friction && !hex_gives_way(site, HEX_DOWN) && hex_ways_to_drop(site, HEX_ANY_SIDE, hex_param(site, SIGHT)) &&
        hex_chance(site, friction))
        hex_halt(site);
    else
        hex_ooze(site, hex_param(site, SIGHT));
}

HEX_PLUGIN(.block = "water", .execute = run, .reach = 2, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .levels = true, .help = "Water falls, runs to a drop and levels, with no waves.");
