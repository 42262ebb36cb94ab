/* Wireworld: electrons, each a head and a tail, run along wires. A cell's neighbours are its six sides, up and down. */
#include <hexworld/plugin.h>

enum { WIRE, HEAD, TAIL };

static const hex_parameter params[] = {
    [WIRE] = {.name = "wire", .type = HEX_BLOCK, .text = "wire", .help = "What a tail becomes."},
    [HEAD] = {.name = "head", .type = HEX_BLOCK, .text = "head", .help = "What a wire becomes."},
    [TAIL] = {.name = "tail", .type = HEX_BLOCK, .text = "tail", .help = "What a head becomes."},
};

static const hex_block blocks[] = {
    {.name = "wire", .color = 0xc07a3a},
    {.name = "head", .color = 0xc8f4ff, .glow = 1},
    {.name = "tail", .color = 0x2f7dff, .glow = 0.7},
};

static void wire(hex_site *site) {
    int heads = hex_how_many(hex_ways_to_block(site, HEX_HERE, hex_param(site, HEAD)));
    if (heads == 1 || heads == 2) hex_become(site, HEX_HERE, hex_param(site, HEAD));
}

static void head(hex_site *site) { hex_become(site, HEX_HERE, hex_param(site, TAIL)); }
static void tail(hex_site *site) { hex_become(site, HEX_HERE, hex_param(site, WIRE)); }

static const hex_rule rules[] = {
    {.name = "head", .block = "head", .execute = head},
    {.name = "tail", .block = "tail", .execute = tail},
};

HEX_PLUGIN(.block = "wire", .execute = wire, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .rules = HEX_LIST(rules), .help = "Electrons run along wires.");
