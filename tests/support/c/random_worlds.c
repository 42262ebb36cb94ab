/* Makes random worlds and random rules for them. */
#include "random_worlds.h"

#include "../plugins/chaos.h"

rule_kit load_rule_kit(void) { return (rule_kit){load_module("chaos.so"), load_module("../plugins/flow.so")}; }

void release_rule_kit(const rule_kit *kit) {
    hex_module_release(kit->chaos);
    hex_module_release(kit->flow);
}

static int pick_block(uint64_t *sequence, bool far) {
    static const int blocks[] = {STONE, WATER, MOSS, FAR};
    return blocks[pick(sequence, far ? 4 : 3)];
}

/* In these worlds no field moves, so that many come to rest. */
static bool is_inert(uint64_t seed) { return seed % 3 == 0; }

static int32_t pick_rate(uint64_t *sequence) {
    return pick(sequence, 2) ? pick(sequence, HEX_ONE) : HEX_ONE * (pick(sequence, 3) > 0);
}

static void pick_properties(uint64_t *sequence, hex_world *world) {
    static const int blocks[] = {HEX_AIR, STONE, WATER, MOSS, FAR};
    hex_registry *registry = world->registry;
    const bool inert = is_inert(world->seed);
    for (size_t i = 0; i < HEX_COUNT(blocks); i++) {
        hex_properties *block = &registry->blocks[blocks[i]].properties;
        block->conductivity = inert ? 0 : pick_rate(sequence);
        block->cooling = inert || pick(sequence, 2) ? 0 : pick_rate(sequence);
        registry->blocks[blocks[i]].needs_sky = block->phase == HEX_GAS || (world->seed + i) % 4 == 0;
        block->holds_heat = !inert && pick(sequence, 10) == 0;
        if (!inert && pick(sequence, 2)) {
            block->cold_at = pick(sequence, HEX_MAX_HEAT);
            block->hot_at = block->cold_at + 1 + pick(sequence, HEX_MAX_HEAT - block->cold_at);
            block->hot_latent = pick(sequence, 2) * pick(sequence, HEX_MAX_HEAT + 1);
            block->cold_latent = block->hot_at > block->cold_at + 1 ? pick(sequence, HEX_MAX_HEAT + 1) : 0;
        }
        block->density = pick(sequence, 3) * 1000;
        registry->blocks[blocks[i]].tags[0] = (pick(sequence, 6) - 1) * 256;
    }
    registry->impurities[1].spread = inert ? 0 : pick_rate(sequence);
    if (!inert)
        registry->impurities[2] = (hex_impurity_record){{"dye"}, .spread = HEX_ONE, .fade = pick_rate(sequence) / 4};
}

static void pick_focus(uint64_t *sequence, hex_world *world) {
    hex_rings rings = {.enabled = world->seed % 5 < 2, .width = 1, .slowdown = 2 + pick(sequence, 2), .slowest = 9};
    hex_point observer = pick_point(sequence, world->grid.size);
    hex_world_focus(world, &rings, &(hex_points){&observer, 1, 1});
}

hex_cell pick_cell(uint64_t *sequence, const hex_world *world, bool far) {
    hex_cell cell = fresh(world, pick_block(sequence, far));
    if (pick(sequence, 2)) cell.state = (uint8_t)pick(sequence, 256);
    if (is_inert(world->seed)) return cell;
    if (pick(sequence, 4) == 0) cell.heat = (int8_t)pick(sequence, HEX_MAX_HEAT + 1);
    if (pick(sequence, 16) == 0) cell.spare = (int8_t)pick(sequence, 256);
    cell.ratio = pick(sequence, 3) ? 0 : pick(sequence, HEX_MAX_RATIO + 1) & 15;
    cell.impurity = cell.ratio ? (1 + pick(sequence, 2)) & 15 : 0;
    return cell;
}

hex_world *random_world(uint64_t seed) {
    uint64_t sequence = seed;
    hex_point size = pick_point(&sequence, (hex_point){70, 24, 36});
    size = seed % 4 == 0 ? (hex_point){64, 32, 32} : (hex_point){size.x + 1, size.y + 1, size.z + 1};
    hex_world *world = test_world(size, seed);
    pick_properties(&sequence, world);
    pick_focus(&sequence, world);
    bool far = pick(&sequence, 4) == 0;
    int scattered = seed % 2 ? size.x * size.y * size.z / (1 + pick(&sequence, 6)) : 0;
    for (int i = 0; i < scattered + 400; i++) {
        hex_point at = pick_point(&sequence, size), near = pick_point(&sequence, (hex_point){8, 8, 8});
        if (i >= scattered && i % 16)
            at = (hex_point){(28 + near.x) % size.x, (12 + near.y) % size.y, (12 + near.z) % size.z};
        hex_world_set(world, at, pick_cell(&sequence, world, far));
    }
    return world;
}

hex_rules random_rules(const rule_kit *kit, uint64_t seed) {
    uint64_t sequence = ~seed;
    hex_rules rules = {0};
    bool prioritised = pick(&sequence, 2), far = pick(&sequence, 4) == 0, calm = pick(&sequence, 4) == 0;
    for (int count = 1 + pick(&sequence, 4); count > 0; count--) {
        const int kind = pick(&sequence, calm ? CHAOS_CALM_RULES : CHAOS_RULES + 1), index = kind % CHAOS_RULES;
        const hex_descriptor *plugin = &(kind == CHAOS_RULES ? kit->flow : kit->chaos)->descriptor;
        const hex_rule *code = &plugin->rules[index];
        int block = seed % 8 == 7 && count == 1 ? HEX_AIR : pick_block(&sequence, true);
        hex_bound_rule *rule = add_rule(&rules, block, code->execute);
        rule->kernel = plugin->kernels[index];
        rule->reach = code->reach;
        if (prioritised) rule->priority = pick(&sequence, 3) * 100 - 100;
        if (pick(&sequence, 5) == 0) rule->near = pick_block(&sequence, true);
        if (pick(&sequence, 4) == 0) rule->chance = 1 + pick(&sequence, HEX_ONE);
        if (pick(&sequence, 4) == 0) rule->every = 2 + pick(&sequence, 2);
        int32_t params[CHAOS_PARAMS] = {[CHAOS_REACH] = rule->reach};
        params[CHAOS_SEED] = pick(&sequence, 1 << 30);
        params[CHAOS_PERCENT] = calm ? 2 : 5 + pick(&sequence, 90);
        params[CHAOS_BLOCK] = pick_block(&sequence, far);
        params[CHAOS_OTHER_BLOCK] = pick(&sequence, 4) ? pick_block(&sequence, far) : HEX_NO_BLOCK;
        rule->params = hex_copy(params, sizeof params);
        rule->param_count = CHAOS_PARAMS;
    }
    return rules;
}

static hex_int_range pick_bounds(uint64_t *sequence, hex_int_range whole) {
    if (pick(sequence, 5)) return whole;
    const int32_t one = pick(sequence, whole.max + 1), other = pick(sequence, 2) ? 0 : pick(sequence, whole.max + 1);
    return (hex_int_range){HEX_MIN(one, other), HEX_MAX(one, other)};
}

static hex_effect pick_effect(uint64_t *sequence, int32_t most) {
    if (pick(sequence, 4)) return (hex_effect){0};
    const int32_t kind = pick(sequence, HEX_SET_FRESH + 1), amount = pick(sequence, most + 1);
    return (hex_effect){kind, kind == HEX_ADD_AMOUNT && pick(sequence, 2) ? -amount : amount};
}

static hex_selector pick_selector(uint64_t *sequence, bool names_air) {
    if (pick(sequence, 6) == 0) return (hex_selector){HEX_BY_TAG, 0};
    if (pick(sequence, 8) == 0) return (hex_selector){HEX_BY_PHASE, (int16_t)pick(sequence, HEX_GAS)};
    return (hex_selector){HEX_BY_BLOCK,
                          (int16_t)(names_air && pick(sequence, 4) == 0 ? HEX_AIR : pick_block(sequence, true))};
}

static hex_reactant pick_reactant(uint64_t *sequence, bool far, bool names_air, bool lit) {
    hex_reactant reactant = hex_plain_reactant;
    reactant.blocks = pick_selector(sequence, names_air);
    if (names_air && pick(sequence, 10) == 0) reactant.blocks.kind = HEX_BY_ANY;
    for (int left = reactant.blocks.kind == HEX_BY_BLOCK ? 0 : pick(sequence, 3); left > 0; left--)
        reactant.exceptions[reactant.exception_count++] = pick_selector(sequence, true);
    if (pick(sequence, 3)) reactant.into = pick(sequence, 3) ? pick_block(sequence, far) : HEX_AIR;
    reactant.heat = pick_bounds(sequence, reactant.heat);
    reactant.state = pick_bounds(sequence, reactant.state);
    reactant.ratio = pick_bounds(sequence, reactant.ratio);
    if (lit) *(pick(sequence, 2) ? &reactant.light.min : &reactant.light.max) = HEX_MAX_LIGHT - pick(sequence, 4);
    if (pick(sequence, 5) == 0) reactant.impurity = 1;
    reactant.new_heat = pick_effect(sequence, HEX_MAX_HEAT);
    reactant.new_state = pick_effect(sequence, UINT8_MAX);
    reactant.new_ratio = pick_effect(sequence, HEX_MAX_RATIO);
    reactant.new_impurity = 1;
    /* As the config's reader has it, units that are added must fit. */
    if (reactant.new_ratio.kind == HEX_ADD_AMOUNT && reactant.new_ratio.amount) {
        const int32_t units = reactant.new_ratio.amount;
        reactant.impurity = 1;
        reactant.ratio = (hex_int_range){HEX_MAX(-units, 0), HEX_MIN(HEX_MAX_RATIO - units, HEX_MAX_RATIO)};
    }
    return reactant;
}

void add_random_reactions(hex_rules *rules, uint64_t seed, bool lit) {
    uint64_t sequence = seed * 3 + 1;
    const bool far = pick(&sequence, 4) == 0, names_air = pick(&sequence, 2);
    /* Some lists fill more than one word of the index, mostly with a block that the world lacks. */
    const int unused = seed % 5 == 1 ? 62 : 0;
    for (int number = 0, count = unused + 1 + pick(&sequence, 5); number < count; number++) {
        hex_reaction *reaction = HEX_PUSH(rules->reactions);
        *reaction = (hex_reaction){.salt = 1000 + (uint64_t)number, .counter = pick(&sequence, 3) - 1};
        reaction->chance = pick(&sequence, 3) ? 1 + pick(&sequence, HEX_ONE / 4) : HEX_ONE;
        const uint32_t ways = pick(&sequence, 2) ? 7 : 1 + (uint32_t)pick(&sequence, 7);
        reaction->directions = (ways & 1) * HEX_ANY_SIDE | ways >> 1 << HEX_TO_UP;
        reaction->reactant_count = pick(&sequence, 4) ? 2 : 1;
        for (int which = 0; which < reaction->reactant_count; which++)
            reaction->reactants[which] = pick_reactant(&sequence, far, names_air || which, lit && pick(&sequence, 2));
        if (number < unused) reaction->reactants[0].blocks = (hex_selector){HEX_BY_BLOCK, FAR + 1};
    }
}
