/* Water becomes earth. */
#include <hexworld/plugin.h>

enum { INTO };

static const hex_parameter params[] = {
    [INTO] = {.name = "into", .type = HEX_BLOCK, .text = "earth", .help = "The block that water becomes."},
};

static void petrify(hex_site *site) { hex_become(site, HEX_HERE, hex_param(site, INTO)); }

HEX_PLUGIN(.block = "water", .execute = petrify, .params = HEX_LIST(params), .help = "Water becomes earth.");
