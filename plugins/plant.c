/* One kind of plant: its seed sprouts, and it grows, spreads and bears fruit, given soil, light and water.
 * A plant's state is how grown it is, and a fruit's how ripe. Load it once for each kind. */
#include <hexworld/plugin.h>

enum { PLANT, SEED, FRUIT, MATURES, OVERGROWS, RATE, LIGHT, THIRST, WILTING, RUNNERS, BEARING, LIFESPAN };
enum { SOIL = LIFESPAN + 1, WATER, MOISTURE, COUNTER };

static const hex_parameter params[] = {
    [PLANT] = {.name = "plant", .type = HEX_BLOCK, .text = "plant", .help = "The block that grows."},
    [SEED] = {.name = "seed", .type = HEX_BLOCK, .text = "seed", .help = "The block that sprouts into it."},
    [FRUIT] = {.name = "fruit", .type = HEX_BLOCK, .text = "fruit", .help = "What it bears; with none, it bears seed."},
    [MATURES] = {.name = "matures", .type = HEX_BLOCK, .help = "What it becomes once it is ripe, such as a trunk."},
    [OVERGROWS] = {.name = "overgrows", .type = HEX_BLOCK, .help = "A plant whose place its seed can take."},
    [RATE] = {.name = "rate", .type = HEX_DECIMAL, .value = 0.02, .help = "Its steps a tick. It ripens in about ten."},
    [LIGHT] =
        {.name = "light", .value = 8, .min = 0, .max = HEX_MAX_LIGHT, .help = "The least light that it grows in."},
    [THIRST] = {.name = "thirst", .type = HEX_DECIMAL, .value = 0.02, .help = "The units of water that a step takes."},
    [WILTING] = {.name = "wilting",
                 .type = HEX_DECIMAL,
                 .value = 0.08,
                 .help = "The chance that a step without light or water takes it one back."},
    [RUNNERS] = {.name = "runners", .type = HEX_DECIMAL, .help = "The chance that a ripe one spreads, at a step."},
    [BEARING] = {.name = "bearing", .type = HEX_DECIMAL, .value = 0.05, .help = "The chance that it bears, at a step."},
    [LIFESPAN] =
        {.name = "lifespan", .value = 400, .min = 0, .max = 65536, .help = "Its mean life in steps; 0 is no end."},
    [SOIL] = {.name = "soil", .type = HEX_TAG, .text = "soil", .help = "The tag of what it grows on."},
    [WATER] = {.name = "water", .type = HEX_BLOCK, .text = "water", .help = "The liquid that it drinks."},
    [MOISTURE] = {.name = "moisture",
                  .type = HEX_IMPURITY,
                  .text = "moisture",
                  .help = "That, as porous soil holds it."},
    [COUNTER] = {.name = "counter",
                 .type = HEX_COUNTER,
                 .text = "drunk",
                 .help = "Counts units of water, 15 to a cell."},
};

enum { RIPE = 12, FULL = 15 };

static bool is_soil(hex_site *site, hex_offset at) {
    return hex_tag_of(site, hex_get(site, at).block, hex_param(site, SOIL));
}

static bool is_damp(hex_site *site, hex_offset at) {
    return hex_get(site, at).ratio && hex_get(site, at).impurity == hex_param(site, MOISTURE);
}

/* Water beside it, or beside its soil; HEX_HERE if there is none. */
static hex_offset open_water(hex_site *site) {
    hex_offset found = HEX_HERE;
    for (int i = 0; i < 2 * HEX_SIDES; i++) {
        const hex_offset at = hex_side(i) + i / HEX_SIDES * HEX_DOWN;
        if (hex_is(site, at, hex_param(site, WATER))) found = at;
    }
    return found;
}

static bool can_grow(hex_site *site) {
    return is_soil(site, HEX_DOWN) && hex_properties_at(site, HEX_UP)->phase != HEX_LIQUID &&
           (is_damp(site, HEX_DOWN) || open_water(site) != HEX_HERE) &&
           hex_light(site, HEX_HERE) >= hex_param(site, LIGHT);
}

/* Open water comes only in whole cells, so it takes that more seldom. */
static void drink(hex_site *site) {
    const bool damp = is_damp(site, HEX_DOWN);
    if (!hex_chance(site, damp ? hex_param(site, THIRST) : hex_param(site, THIRST) / HEX_MAX_RATIO)) return;
    hex_cell soil = hex_get(site, HEX_DOWN);
    soil.ratio = (soil.ratio - 1) & 15;
    if (damp)
        hex_set(site, HEX_DOWN, soil);
    else
        hex_become(site, open_water(site), HEX_AIR);
    hex_count(site, hex_param(site, COUNTER), damp ? 1 : HEX_MAX_RATIO);
}

/* It lands within about six cells. */
static void scatter_seed(hex_site *site, hex_offset at) {
    const int side = hex_random(site, HEX_SIDES);
    const hex_offset aim = hex_side(side) + hex_side(side + hex_random(site, 2)) + 2 * HEX_UP;
    hex_become(site, at, hex_param(site, SEED));
    hex_throw(site, at, aim, HEX_ONE / 5 + hex_random(site, 64) * (HEX_ONE / 256));
}

static void send_runner(hex_site *site, int plant) {
    hex_offset to = hex_side(hex_random(site, HEX_SIDES));
    if (!hex_is(site, to, HEX_AIR))
        to += HEX_UP;
    else if (hex_is(site, to + HEX_DOWN, HEX_AIR))
        to += HEX_DOWN;
    if (hex_is(site, to, HEX_AIR) && is_soil(site, to + HEX_DOWN)) hex_become(site, to, plant);
}

static void breed(hex_site *site, int plant) {
    if (hex_chance(site, hex_param(site, RUNNERS))) {
        send_runner(site, plant);
    } else if (hex_is(site, HEX_UP, HEX_AIR) && hex_chance(site, hex_param(site, BEARING))) {
        if (hex_param(site, FRUIT) != HEX_NO_BLOCK)
            hex_become(site, HEX_UP, hex_param(site, FRUIT));
        else if (hex_param(site, SEED) != HEX_NO_BLOCK)
            scatter_seed(site, HEX_UP);
    }
}

static bool falls(hex_site *site) {
    if (!hex_gives_way(site, HEX_DOWN)) return false;
    hex_swap(site, HEX_DOWN);
    return true;
}

static void live(hex_site *site) {
    if (falls(site) || !hex_chance(site, hex_param(site, RATE))) return;
    hex_cell here = hex_get(site, HEX_HERE);
    const int lifespan = hex_param(site, LIFESPAN);
    const bool grows = can_grow(site), wilts = !grows && hex_chance(site, hex_param(site, WILTING));
    if ((wilts && !here.state) || (lifespan && !hex_random(site, lifespan))) {
        hex_become(site, HEX_HERE, HEX_AIR);
        return;
    }
    if (grows && here.state >= RIPE && hex_param(site, MATURES) != HEX_NO_BLOCK) {
        hex_become(site, HEX_HERE, hex_param(site, MATURES));
        return;
    }
    if (grows) drink(site);
    if (grows && here.state >= RIPE) breed(site, here.block);
    if (!wilts && !(grows && here.state < FULL)) return;
    here.state = (uint8_t)(here.state + (wilts ? -1 : 1));
    hex_set(site, HEX_HERE, here);
}

/* On soil a seed waits long for light and water. Anywhere else it soon rots. */
static void sprout(hex_site *site) {
    if (falls(site) || !hex_chance(site, hex_param(site, RATE))) return;
    if (hex_is(site, HEX_DOWN, hex_param(site, OVERGROWS))) {
        hex_become(site, HEX_DOWN, hex_get(site, HEX_HERE).block);
        hex_become(site, HEX_HERE, HEX_AIR);
    } else if (can_grow(site) && hex_param(site, PLANT) != HEX_NO_BLOCK) {
        hex_become(site, HEX_HERE, hex_param(site, PLANT));
    } else if (hex_chance(site, is_soil(site, HEX_DOWN) ? HEX_ONE / 128 : HEX_ONE / 4)) {
        hex_become(site, HEX_HERE, HEX_AIR);
    }
}

/* Fruit hangs from whatever solid is over it until it is ripe, and in the end goes to seed. */
static void ripen(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    const bool hangs = here.state < RIPE && hex_properties_at(site, HEX_UP)->phase == HEX_SOLID;
    const int32_t ripening = hex_param(site, RATE) / 4;
    if ((!hangs && falls(site)) || !hex_chance(site, ripening)) return;
    if (++here.state <= FULL && here.state)
        hex_set(site, HEX_HERE, here);
    else if (hex_param(site, SEED) != HEX_NO_BLOCK)
        scatter_seed(site, HEX_HERE);
    else
        hex_become(site, HEX_HERE, HEX_AIR);
}

static const hex_rule rules[] = {{.name = "seed", .execute = sprout, .solid = HEX_LOOSE, .applies_to = "seed"},
                                 {.name = "fruit", .execute = ripen, .solid = HEX_LOOSE, .applies_to = "fruit"}};

HEX_PLUGIN(.execute = live, .applies_to = "plant", .reach = 2, .params = HEX_LIST(params), .rules = HEX_LIST(rules),
           .help = "A plant grows in light and water, and bears fruit and seed.");
