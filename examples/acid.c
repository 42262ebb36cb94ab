/* Acid: eats the solids that it touches, the softer the sooner. Its state is how many more cells it can eat.
 * It flows by water's rule, which the config applies to it. */
#include <hexworld/plugin.h>

enum { RATE, STRENGTH, HARDNESS, COUNTER };

static const hex_parameter params[] = {
    [RATE] = {.name = "rate", .type = HEX_DECIMAL, .value = 0.1, .help = "The chance of a bite at hardness 1."},
    [STRENGTH] = {.name = "strength", .value = 5, .help = "The greatest hardness that it eats."},
    [HARDNESS] = {.name = "hardness", .type = HEX_TAG, .text = "hardness", .help = "The tag that divides the rate."},
    [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "eaten", .help = "Counts the cells eaten."},
};

static const hex_block blocks[] = {
    {.name = "acid", .phase = HEX_LIQUID, .density = 1200, .color = 0x8cf01e, .opacity = 0.7, .glow = 0.4, .state = 3}};

static int hardness_at(hex_site *site, hex_offset at) {
    int hardness = hex_tag_of(site, hex_get(site, at).block, hex_param(site, HARDNESS));
    return hardness > 1 ? hardness : 1;
}

static bool is_edible(hex_site *site, hex_offset at) {
    return hex_in_world(site, at) && hex_properties_at(site, at)->phase == HEX_SOLID &&
           hardness_at(site, at) <= hex_param(site, STRENGTH);
}

static void eat(hex_site *site) {
    unsigned ways = 0;
    HEX_FOR_WAYS (way, HEX_ANY_WAY) ways |= (unsigned)is_edible(site, hex_toward(way)) << way;
    if (!ways) return;
    hex_offset at = hex_pick_way(site, ways);
    int32_t chance = hex_param(site, RATE) / hardness_at(site, at);
    if (!hex_chance(site, chance)) return;

    hex_cell acid = hex_get(site, HEX_HERE), air = hex_fresh(site, HEX_AIR);
    bool spent = acid.state-- <= 1;
    hex_set(site, HEX_HERE, spent ? air : acid);
    hex_set(site, at, air);
    hex_count(site, hex_param(site, COUNTER), 1);
}

HEX_PLUGIN(.block = "acid", .execute = eat, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .help = "Acid eats solids by their hardness, until it is spent.");
