/* Rain: a cloud sheds drops, in showers with lulls between them. */
#include <hexworld/plugin.h>

enum { RATE, SHOWER, LULL, DROP, COUNTER };

static const hex_parameter params[] = {
    [RATE] = {.name = "rate", .type = HEX_DECIMAL, .value = 0.01, .help = "The chance of a drop, each tick."},
    [SHOWER] = {.name = "shower", .value = 300, .min = 1, .max = 1000000, .help = "For how many ticks it rains."},
    [LULL] = {.name = "lull", .value = 150, .min = 0, .max = 1000000, .help = "For how many it then stays dry."},
    [DROP] = {.name = "drop", .type = HEX_BLOCK, .text = "water", .help = "What falls."},
    [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "rained", .help = "Counts the drops."},
};

static const hex_block blocks[] = {{.name = "cloud", .phase = HEX_GAS, .color = 0xaab2be, .opacity = 0.6}};

static void rain(hex_site *site) {
    if (!hex_is(site, HEX_DOWN, HEX_AIR)) return;
    uint64_t shower = hex_param(site, SHOWER), lull = hex_param(site, LULL);
    bool dry = lull && hex_tick(site) % (shower + lull) >= shower;
    if (dry || !hex_chance(site, hex_param(site, RATE))) return;
    hex_set(site, HEX_DOWN, hex_fresh(site, hex_param(site, DROP)));
    hex_count(site, hex_param(site, COUNTER), 1);
}

HEX_PLUGIN(.block = "cloud", .execute = rain, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Clouds rain in showers.");
