/* Makes random worlds. Even noise would seldom put a cell among eight of one block, or in a column of another, so each
 * world has a style of its own: a few blocks in unequal shares, a pattern, and a way to choose each field. */
#include "base/mix.h"
#include "check/test_world.h"

enum { SHORT_RUN = 3, LONG_RUN = 128, LONG_SIDE = 270, WEIGHT_SLOTS = 64 };

typedef struct generator {
    uint64_t key, counter;
} generator;

static uint32_t below(generator *rng, uint64_t bound) { return (uint32_t)(hex_mix(rng->key, rng->counter++) % bound); }
static int32_t between(generator *rng, int32_t low, int32_t high) {
    return (int32_t)((int64_t)low + below(rng, (uint64_t)((int64_t)high - low + 1)));
}
static uint16_t one_of(generator *rng, const hex_ids *ids) { return ids->items[below(rng, ids->count)]; }

typedef enum distribution { FRESH, CONSTANT, SPARSE, EXTREME, CLOSE, ANY } distribution;

typedef struct field_style {
    distribution how;
    int32_t most, usual;
} field_style;

static field_style pick_field(generator *rng, int32_t most, bool natural) {
    static const distribution distributions[] = {FRESH, FRESH, CONSTANT, SPARSE, EXTREME, CLOSE, ANY, ANY, ANY, ANY};
    return (field_style){natural ? FRESH : distributions[below(rng, HEX_COUNT(distributions))], most,
                         between(rng, 0, most)};
}

static int32_t pick_value(generator *rng, const field_style *field, int32_t fresh) {
    const int32_t most = field->most;
    switch (field->how) {
    case FRESH: return fresh;
    case CONSTANT: return field->usual;
    case SPARSE: return below(rng, 8) ? fresh : between(rng, 0, most);
    case EXTREME: return below(rng, 3) ? between(rng, 0, HEX_MIN(most, 7)) : most - between(rng, 0, 1);
    case CLOSE: return (field->usual + between(rng, 0, 2)) % (most + 1);
    default: return between(rng, 0, most);
    }
}

typedef enum pattern { NOISE, CLUMPS, COLUMNS, LAYERS } pattern;

typedef struct style {
    uint16_t weighted_blocks[WEIGHT_SLOTS]; /* a block is in it as often as it is likely */
    pattern shape;
    field_style heat, stress, state, direction, ratio;
    uint16_t impurity; /* or 0 for any */
} style;

/* The first block drawn is one that a rule acts on. From world to world, the rules take turns. */
static void weigh_blocks(uint16_t *weighted_blocks, generator *rng, const hex_subject *subject, int32_t world) {
    static const int kinds[] = {1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 8, 16};
    const hex_bound_rule *rule = &subject->rules[(uint32_t)(world + world / 8) % subject->rule_count];
    const bool is_near = rule->near >= 0 && rule->near != HEX_OUTSIDE;
    const int count = kinds[below(rng, HEX_COUNT(kinds))];
    int weights[16], total = 0;
    for (int i = 0; i < count; i++) total += weights[i] = 1 << (i ? below(rng, 5) : 1 + below(rng, 4));
    for (int i = 0, filled = 0, sum = 0; i < count; i++) {
        uint16_t block = one_of(rng, below(rng, 3) ? &subject->named : &subject->blocks);
        if (i == 0 && rule->block_count) block = rule->blocks[below(rng, rule->block_count)];
        if (i == 1 && is_near && below(rng, 8)) block = (uint16_t)rule->near;
        sum += weights[i];
        while (filled < (sum * WEIGHT_SLOTS + total - 1) / total) weighted_blocks[filled++] = block;
    }
}

static void pick_style(style *look, generator *rng, const hex_subject *subject, int32_t world) {
    static const pattern patterns[] = {NOISE, NOISE, NOISE, NOISE, CLUMPS, COLUMNS, LAYERS};
    const bool natural = below(rng, 8) == 0;
    weigh_blocks(look->weighted_blocks, rng, subject, world);
    look->shape = patterns[below(rng, HEX_COUNT(patterns))];
    look->heat = pick_field(rng, HEX_MAX_HEAT, natural);
    look->stress = pick_field(rng, HEX_MAX_STRESS, natural);
    look->state = pick_field(rng, UINT8_MAX, natural);
    look->direction = pick_field(rng, HEX_TO_DOWN, natural);
    look->ratio = pick_field(rng, HEX_MAX_RATIO, natural || !subject->impurities.count);
    look->impurity = subject->impurities.count && below(rng, 2) ? one_of(rng, &subject->impurities) : 0;
}

static uint16_t pick_block(const hex_test_world *test_world, hex_point at, generator *rng, const style *look) {
    if (look->shape == NOISE || below(rng, 6) == 0) return look->weighted_blocks[below(rng, WEIGHT_SLOTS)];
    if (look->shape == LAYERS) return look->weighted_blocks[hex_mix(~rng->key, (uint64_t)at.y) % WEIGHT_SLOTS];
    const uint32_t axis = look->shape == COLUMNS ? 1 : below(rng, 3);
    const hex_point earlier = {at.x - (axis == 0), at.y - (axis == 1), at.z - (axis == 2)};
    const uint16_t block = hex_test_world_get(test_world, earlier).block;
    return block == HEX_OUTSIDE ? look->weighted_blocks[below(rng, WEIGHT_SLOTS)] : block;
}

void hex_random_cells(hex_test_world *test_world, const hex_subject *subject, int32_t world) {
    generator rng = {hex_mix(hex_mix(subject->options->seed, (uint64_t)world), test_world->tick), 0};
    style look;
    pick_style(&look, &rng, subject, world);
    FOR_TEST_WORLD(at, test_world) {
        hex_cell cell = hex_cell_from_bits(hex_fresh_bits(subject, pick_block(test_world, at, &rng, &look)));
        cell.heat = (int8_t)pick_value(&rng, &look.heat, cell.heat);
        cell.stress = (int8_t)pick_value(&rng, &look.stress, 0);
        cell.state = (uint8_t)pick_value(&rng, &look.state, cell.state);
        cell.direction = (uint8_t)pick_value(&rng, &look.direction, HEX_STILL);
        cell.ratio = pick_value(&rng, &look.ratio, 0) & 15;
        if (cell.ratio) cell.impurity = (look.impurity ? look.impurity : one_of(&rng, &subject->impurities)) & 15;
        test_world->cells[hex_test_world_index(test_world, at)] = hex_cell_bits(cell);
    }
}

/* Varies only the parameters whose range the plugin states. A decimal's minimum of 0 is left out, since it may be
 * there only by default. */
static void vary_params(hex_test_world *test_world, generator *rng, const hex_subject *subject) {
    const hex_section *section = hex_document_find(subject->document, HEX_RULE_SECTION, subject->name.text);
    const hex_descriptor *plugin = &subject->module->descriptor;
    for (uint32_t i = 0; i < plugin->param_count; i++) {
        const hex_parameter *param = &plugin->params[i];
        if (param->type >= HEX_BLOCK || param->min == INT32_MIN || hex_section_get(section, param->name)) continue;
        const bool decimal = param->type == HEX_DECIMAL;
        const int32_t high = decimal ? HEX_FRACTION(param->max) : (int32_t)param->max;
        const int32_t low = !decimal ? (int32_t)param->min : param->min != 0 ? HEX_FRACTION(param->min) : high > 0;
        test_world->varied[i] = below(rng, 4) != 0;
        test_world->params[i] = below(rng, 3) ? between(rng, low, high) : below(rng, 2) ? low : high;
    }
}

static hex_point pick_size(generator *rng, int32_t world) {
    const int32_t most = world % 8 == 3 ? 3 : 16, least = most / 3;
    hex_point size = {between(rng, least, 2 * most + 8), 0, 0};
    size.y = between(rng, least, most + 2);
    size.z = between(rng, least, most + 2);
    if (world % 16 != 5) return size;
    const int32_t axis = world / 16 % 3;
    return (hex_point){axis == 0 ? LONG_SIDE : 3, axis == 1 ? LONG_SIDE : 3, axis == 2 ? LONG_SIDE : 3};
}

/* Most ticks are 0 or lie just before a round number, where a counter wraps or a period ends. */
static uint64_t pick_tick(generator *rng) {
    uint64_t round = 1 + below(rng, 9);
    switch (below(rng, 5)) {
    case 0: return below(rng, 1000000);
    case 1: return ((uint64_t)1 << 8 * between(rng, 1, 4) >> below(rng, 2)) - 1;
    case 2:
        for (int32_t digits = between(rng, 2, 6); digits > 0; digits--) round *= 10;
        return round - 1;
    default: return 0;
    }
}

int32_t hex_random_world(hex_test_world *test_world, const hex_subject *subject, int32_t world) {
    generator rng = {hex_mix(~subject->options->seed, (uint64_t)world), 0};
    const bool is_long = world % 16 == 9; /* these follow on from one another, so that no early tick is left out */
    hex_test_world_clear(test_world, subject, is_long ? (hex_point){6, 5, 5} : pick_size(&rng, world));
    test_world->seed = below(&rng, 1000000);
    test_world->tick = is_long ? (uint64_t)world / 16 * LONG_RUN : pick_tick(&rng);
    memset(test_world->varied, 0, sizeof test_world->varied);
    if (!subject->options->config && world % 3 == 2) vary_params(test_world, &rng, subject);
    hex_random_cells(test_world, subject, world);
    return is_long ? LONG_RUN : SHORT_RUN;
}
