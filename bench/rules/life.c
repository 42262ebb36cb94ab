/* Life in three dimensions: a cell counts the living among the 20 others of the prism around it. */
#include <hexworld/plugin.h>

enum { ALIVE };

static const hex_parameter params[] = {[ALIVE] = {.name = "alive", .type = HEX_BLOCK, .text = "alive"}};

static const hex_block blocks[] = {{.name = "alive", .color = 0x6fd08c}};

static int living_neighbours(hex_site *site) {
    int count = 0;
    HEX_FOR_WITHIN (at, 1)
        if (at != HEX_HERE && hex_is(site, at, hex_param(site, ALIVE))) count++;
    return count;
}

static void die(hex_site *site) {
    int count = living_neighbours(site);
    if (count < 4 || count > 6) hex_become(site, HEX_HERE, HEX_AIR);
}

static void be_born(hex_site *site) {
    int count = living_neighbours(site);
    if (count == 4 || count == 5) hex_become(site, HEX_HERE, hex_param(site, ALIVE));
}

static const hex_rule rules[] = {{.name = "birth", .block = "air", .execute = be_born}};

HEX_PLUGIN(.block = "alive", .execute = die, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .rules = HEX_LIST(rules));
