/* A drain: swallows the liquid that touches it. */
#include <hexworld/plugin.h>

enum { SIDES, COUNTER };

static const hex_parameter params[] = {
    [SIDES] = {.name = "sides",
               .type = HEX_BOOLEAN,
               .value = true,
               .help = "Takes from its sides too. If not, it is an overflow: it takes only what lies on top of it."},
    [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "drained", .help = "Counts the cells taken."},
};

static const hex_block blocks[] = {{.name = "drain",
                                    .color = 0x4c5560,
                                    .help = "Swallows the liquid on top of it and beside it.",
                                    .group = "sources"}};

static void take(hex_site *site, hex_offset at) {
    int block = hex_get(site, at).block;
    if (hex_properties_of(site, block)->phase != HEX_LIQUID || block == hex_get(site, HEX_HERE).block) return;
    hex_set(site, at, hex_fresh(site, HEX_AIR));
    hex_count(site, hex_param(site, COUNTER), 1);
}

static void swallow(hex_site *site) {
    take(site, HEX_UP);
    for (int side = 0; hex_param(site, SIDES) && side < HEX_SIDES; side++) take(site, hex_side(side));
}

/* Its priority keeps a liquid from running on over it. */
HEX_PLUGIN(.block = "drain", .execute = swallow, .priority = 1, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Swallows the liquid that touches it.");
