/* TNT: heat lights it, its state counts the fuse down, and it blows a ball out of all that is not too hard.
 * Some of that flies off as debris. */
#include <hexworld/plugin.h>

enum { FUSE, POWER, IGNITES_AT, HARDNESS, TNT, LIT, FLASH, COUNTER, DEBRIS, SPEED };

static const hex_parameter params[] = {
    [FUSE] = {.name = "fuse", .value = 30, .min = 0, .max = 255, .help = "For how many ticks it burns."},
    [POWER] = {.name = "power", .value = 10, .min = 1, .max = 1000, .help = "No block this hard ever breaks."},
    [IGNITES_AT] = {.name = "ignites_at", .value = 45, .max = HEX_MAX_HEAT, .help = "The heat nearby that lights it."},
    [HARDNESS] = {.name = "hardness", .type = HEX_TAG, .text = "hardness", .help = "The tag that resists a blast."},
    [TNT] = {.name = "tnt", .type = HEX_BLOCK, .text = "tnt", .help = "What a blast lights."},
    [LIT] = {.name = "lit", .type = HEX_BLOCK, .text = "lit_tnt", .help = "What that becomes."},
    [FLASH] = {.name = "flash", .type = HEX_BLOCK, .text = "flash", .help = "What a blast leaves."},
    [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "blasts", .help = "Counts the blasts."},
    [DEBRIS] = {.name = "debris",
                .type = HEX_DECIMAL,
                .value = 0.3,
                .help = "The share of broken solids that it hurls."},
    [SPEED] =
        {.name = "speed", .type = HEX_DECIMAL, .value = 1.1, .max = 3, .help = "Of the fastest, in cells a tick."},
};

static const hex_block blocks[] = {
    {.name = "tnt", .color = 0xd2322a},
    {.name = "lit_tnt", .color = 0xfff0c8, .glow = 1},
    {.name = "flash",
     .phase = HEX_GAS,
     .color = 0xff8a1e,
     .opacity = 0.8,
     .glow = 1,
     .heat = HEX_MAX_HEAT,
     .cooling = 1,
     .cold_into = "air",
     .cold_at = 44,
     .expansion = 20},
};

/* The blast fades to nothing at this squared length: the least that lies past its reach. */
enum { RIM = 19 };

static void light(hex_site *site, hex_offset at, int fuse) {
    hex_cell lit = hex_fresh(site, hex_param(site, LIT));
    lit.state = (uint8_t)fuse;
    hex_set(site, at, lit);
}

static void catch_light(hex_site *site) {
    bool hot = false;
    HEX_FOR_WITHIN (at, 1) hot |= hex_in_world(site, at) && hex_get(site, at).heat >= hex_param(site, IGNITES_AT);
    if (hot) light(site, HEX_HERE, hex_param(site, FUSE));
}

static bool breaks(hex_site *site, hex_offset at) {
    int64_t hardness = hex_tag_of(site, hex_get(site, at).block, hex_param(site, HARDNESS));
    return hex_properties_at(site, at)->phase != HEX_LIQUID && !hex_is(site, at, hex_param(site, LIT)) &&
           hardness * RIM < hex_param(site, POWER) * (RIM - hex_length_squared(at));
}

/* Outward and up, since the ground turns a blast back. */
static void hurl(hex_site *site, hex_offset at) {
    const int32_t speed = hex_param(site, SPEED) / 2;
    hex_throw(site, at, at + HEX_MAX_REACH * HEX_UP, speed + hex_random(site, speed));
}

static bool is_debris(hex_site *site, hex_offset at) {
    return at != HEX_HERE && hex_properties_at(site, at)->phase == HEX_SOLID &&
           hex_chance(site, hex_param(site, DEBRIS));
}

static void blast(hex_site *site) {
    HEX_FOR_WITHIN (at, HEX_MAX_REACH) {
        if (!hex_in_world(site, at) || (at != HEX_HERE && !breaks(site, at))) continue;
        if (hex_is(site, at, hex_param(site, TNT)))
            light(site, at, hex_length_squared(at)); /* the nearest go off first */
        else if (is_debris(site, at))
            hurl(site, at);
        else
            hex_set(site, at, hex_fresh(site, hex_param(site, FLASH)));
    }
    hex_count(site, hex_param(site, COUNTER), 1);
}

static void burn(hex_site *site) {
    int fuse = hex_get(site, HEX_HERE).state;
    if (fuse > 1)
        light(site, HEX_HERE, fuse - 1);
    else
        blast(site);
}

/* Without the priority, any grain of sand that moved within the ball could cancel the blast. */
static const hex_rule rules[] = {
    {.name = "burn", .block = "lit_tnt", .execute = burn, .reach = HEX_MAX_REACH, .priority = 50}};

HEX_PLUGIN(.block = "tnt", .execute = catch_light, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .rules = HEX_LIST(rules), .help = "TNT is lit by heat, and blows up when its fuse runs out.");
