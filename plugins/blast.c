/* Explosives, and their blast: a gas whose state is its strength. Each cell shares that with the air that it reaches,
 * or spends it on what is in the way. So a fireball grows with its charge, and a strong wall shields what is behind. */
#include <hexworld/plugin.h>

enum { EXPLOSIVE, IGNITES, IGNITES_AT, HARDNESS, TOUGHNESS, DEBRIS, SPEED, BLAST, FLAME, COUNTER };

static const hex_parameter params[] = {
    [EXPLOSIVE] = {.name = "explosive",
                   .type = HEX_TAG,
                   .text = "explosive",
                   .help = "The tag of what blows up: the strength of its blast, up to 255."},
    [IGNITES] = {.name = "ignites", .type = HEX_TAG, .text = "ignites", .help = "The tag of what sets that off."},
    [IGNITES_AT] = {.name = "ignites_at",
                    .value = 45,
                    .max = HEX_MAX_HEAT + 1,
                    .help = "The heat at which an explosive goes off by itself."},
    [HARDNESS] = {.name = "hardness", .type = HEX_TAG, .text = "hardness", .help = "The tag that resists a blast."},
    [TOUGHNESS] = {.name = "toughness",
                   .value = 8,
                   .min = 1,
                   .max = UINT8_MAX,
                   .help = "The strength that it takes to break a cell, for each unit of hardness."},
    [DEBRIS] = {.name = "debris",
                .type = HEX_DECIMAL,
                .value = 0.4,
                .help = "The share of broken solids that it hurls. The rest are gone."},
    [SPEED] = {.name = "speed",
               .type = HEX_DECIMAL,
               .value = 1.5,
               .max = 3,
               .help = "Of what the strongest blast hurls, in cells a tick."},
    [BLAST] = {.name = "blast", .type = HEX_BLOCK, .text = "blast", .help = "What an explosive becomes."},
    [FLAME] = {.name = "flame", .type = HEX_BLOCK, .text = "fire", .help = "What a spent blast becomes; or else air."},
    [COUNTER] = {.name = "counter", .type = HEX_COUNTER, .text = "exploded", .help = "Counts the cells set off."},
};

static const hex_tag tags[] = {{"ignites", 1}};

static const hex_block blocks[] = {{.name = "blast",
                                    .phase = HEX_GAS,
                                    .color = 0xffa030,
                                    .opacity = 0.9,
                                    .glow = 1,
                                    .heat = HEX_MAX_HEAT,
                                    .state = 120,
                                    .expansion = 8,
                                    .tags = HEX_LIST(tags),
                                    .help = "An explosion. It breaks and hurls what is not too hard.",
                                    .group = "explosives"}};

/* A flame of so short a life gives no heat of its own. */
enum { REACH = 4, SPENT = 5, FLAME_LIFE = 3, USUAL_HARDNESS = 2 };

/* An impurity stays, so that none is lost. */
static void put(hex_site *site, hex_offset at, int block, int state) {
    hex_cell cell = hex_get(site, at);
    cell.block = (uint16_t)block;
    cell.stress = cell.direction = 0;
    cell.state = (uint8_t)(state < UINT8_MAX ? state : UINT8_MAX);
    cell.heat = HEX_MAX_HEAT;
    hex_set(site, at, cell);
}

static int charge_at(hex_site *site, hex_offset at) {
    return hex_tag_of(site, hex_get(site, at).block, hex_param(site, EXPLOSIVE));
}

static void set_off(hex_site *site, hex_offset at) {
    put(site, at, hex_param(site, BLAST), charge_at(site, at));
    hex_count(site, hex_param(site, COUNTER), 1);
}

static void detonate(hex_site *site) {
    if (charge_at(site, HEX_HERE) > 0 && (hex_get(site, HEX_HERE).heat >= hex_param(site, IGNITES_AT) ||
                                          hex_ways_to_tag(site, HEX_HERE, hex_param(site, IGNITES))))
        set_off(site, HEX_HERE);
}

/* A step to one of the 20 cells that touch it or lie aslant above or below. */
static hex_offset pick_ray(hex_site *site) {
    const int pick = hex_random(site, 20);
    return pick < 18 ? hex_side(pick % HEX_SIDES) + (pick / HEX_SIDES - 1) * HEX_UP : pick == 18 ? HEX_UP : HEX_DOWN;
}

static bool is_room(hex_site *site, hex_offset at) {
    return hex_is(site, at, HEX_AIR) || hex_is(site, at, hex_param(site, FLAME));
}

/* A ray passes through the blast and any other gas, as far as air or an obstacle. */
static hex_offset end_of(hex_site *site, hex_offset ray) {
    hex_offset at = ray;
    for (int steps = 1; steps < REACH; steps++)
        if (hex_properties_at(site, at)->phase == HEX_GAS && !is_room(site, at)) at += ray;
    return at;
}

/* Outward and up, since the ground turns a blast back. */
static void hurl(hex_site *site, hex_offset at, hex_offset ray, int strength) {
    hex_throw(site, at, 2 * ray + 3 * HEX_UP, hex_param(site, SPEED) / 512 * (UINT8_MAX + strength));
}

/* These two return the strength that is left to the call's own cell. */
static int share(hex_site *site, hex_offset at, int strength) {
    put(site, at, hex_get(site, HEX_HERE).block, strength / 2);
    return strength - strength / 2;
}

static int strike(hex_site *site, hex_offset at, hex_offset ray, int strength) {
    const bool is_solid = hex_properties_at(site, at)->phase == HEX_SOLID;
    const int tag = hex_tag_of(site, hex_get(site, at).block, hex_param(site, HARDNESS));
    const int hardness = !is_solid ? 1 : tag <= 0 ? USUAL_HARDNESS : tag < UINT8_MAX ? tag : UINT8_MAX;
    const int left = strength - hardness * hex_param(site, TOUGHNESS);
    if (left <= 0) return strength;
    if (is_solid && !hex_chance(site, hex_param(site, DEBRIS))) return share(site, at, left);
    hurl(site, at, ray, strength);
    return left;
}

static void expand(hex_site *site) {
    const hex_cell here = hex_get(site, HEX_HERE);
    if (here.state <= SPENT) {
        const bool burns = hex_param(site, FLAME) != HEX_NO_BLOCK;
        put(site, HEX_HERE, burns ? hex_param(site, FLAME) : HEX_AIR, burns ? FLAME_LIFE : 0);
        return;
    }
    const hex_offset ray = pick_ray(site), at = end_of(site, ray);
    const hex_cell other = hex_get(site, at);
    int strength = here.state - 1 - here.state / 32;
    if (charge_at(site, at) > 0)
        set_off(site, at);
    else if (is_room(site, at))
        strength = share(site, at, strength);
    else if (other.block == here.block && other.state < strength / 2)
        strength = share(site, at, strength + other.state);
    else if (other.block != HEX_OUTSIDE && hex_properties_at(site, at)->phase != HEX_GAS)
        strength = strike(site, at, ray, strength);
    put(site, HEX_HERE, here.block, strength);
}

/* Both outrank whatever moves or burns nearby, which would otherwise cancel them. */
static const hex_rule rules[] = {{.name = "detonate", .execute = detonate, .applies_to = "explosive", .priority = 4}};

HEX_PLUGIN(.block = "blast", .execute = expand, .reach = REACH, .priority = 3, .params = HEX_LIST(params),
           .blocks = HEX_LIST(blocks), .rules = HEX_LIST(rules),
           .help = "Explosives go off, and their blast breaks and hurls what is near.");
