/* A tree: a bud climbs and leaves a trunk behind, puts out branches once it is half grown, and ends in leaves.
 * A bud's state is its age, and a branch's direction is the side that it grows toward. */
#include <hexworld/plugin.h>

enum { RATE, HEIGHT, TRUNK, LEAVES };

static const hex_parameter params[] = {
    [RATE] = {.name = "rate", .type = HEX_DECIMAL, .value = 0.08, .help = "How fast a bud grows, in cells a tick."},
    [HEIGHT] = {.name = "height", .value = 14, .min = 1, .max = 200, .help = "The age at which a bud stops."},
    [TRUNK] = {.name = "trunk", .type = HEX_BLOCK, .text = "trunk", .help = "What a bud leaves behind."},
    [LEAVES] = {.name = "leaves", .type = HEX_BLOCK, .text = "leaves", .help = "What it ends in."},
};

static const hex_tag woody[] = {{"hardness", 3}, {"fuel", 120}, {"flammability", 40}};
static const hex_tag leafy[] = {{"fuel", 40}, {"flammability", 60}};

static const hex_block blocks[] = {
    {.name = "bud", .color = 0x9ad84a, .tags = HEX_LIST(leafy)},
    {.name = "trunk", .color = 0x6f4c2e, .tags = HEX_LIST(woody)},
    {.name = "leaves", .color = 0x3f8a3c, .tags = HEX_LIST(leafy)},
};

static bool has_room(hex_site *site, hex_offset at) {
    return hex_is(site, at, HEX_AIR) || hex_is(site, at, hex_param(site, LEAVES));
}

/* A ball that is a little flat, with a ragged rim. */
static void unfurl(hex_site *site) {
    HEX_FOR_WITHIN (at, 2)
        if (hex_is(site, at, HEX_AIR) && hex_length_squared(at) - hex_offset_up(at) < 4 + hex_random(site, 4))
            hex_become(site, at, hex_param(site, LEAVES));
}

static void grow(hex_site *site) {
    if (!hex_chance(site, hex_param(site, RATE))) return;
    hex_cell bud = hex_get(site, HEX_HERE);
    bool branch = HEX_ANY_SIDE >> bud.direction & 1;
    hex_offset to = branch && hex_chance(site, 0.6) ? hex_toward(bud.direction) : HEX_UP;
    hex_become(site, HEX_HERE, hex_param(site, TRUNK));
    if (++bud.state >= hex_param(site, HEIGHT) || !has_room(site, to)) {
        unfurl(site);
        return;
    }
    hex_set(site, to, bud);

    if (branch || 2 * bud.state < hex_param(site, HEIGHT)) return;
    int side = bud.state * 5 / 2 + hex_position(site).x; /* branches wind round the trunk */
    bud.direction = (uint8_t)(HEX_TO_SIDE + side % HEX_SIDES);
    if (has_room(site, hex_side(side))) hex_set(site, hex_side(side), bud);
}

HEX_PLUGIN(.block = "bud", .execute = grow, .reach = 2, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "A bud grows into a tree.");
