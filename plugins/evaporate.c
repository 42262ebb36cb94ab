/* Water under open air dries up. */
#include <hexworld/plugin.h>

static void evaporate(hex_site *site) {
    if (hex_get(site, HEX_UP).block == HEX_AIR) hex_become(site, HEX_HERE, HEX_AIR);
}

HEX_PLUGIN(.block = "water", .execute = evaporate, .help = "Water becomes air when air is above it.");
