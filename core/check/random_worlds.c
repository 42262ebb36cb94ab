/* Makes random worlds. Even noise would seldom put a cell among eight of one block, or in a column of another, so each
 * world has a style of its own: a few blocks in unequal shares, a pattern, and a way to choose each field. */
#include "base/mix.h"
#include "check/test_world.h"

enum { SHORT_RUN = 3, LONG_RUN = 128, LONG_SIDE = 270, URN = 64 };

typedef struct dice {
    uint64_t key, rolls;
} dice;

static uint32_t roll(dice *luck, uint64_t sides) { return (uint32_t)(hex_mix(luck->key, luck->rolls++) % sides); }
static int32_t between(dice *luck, int32_t low, int32_t high) {
    return (int32_t)((int64_t)low + roll(luck, (uint64_t)((int64_t)high - low + 1)));
}
static uint16_t one_of(dice *luck, const hex_ids *ids) { return ids->items[roll(luck, ids->count)]; }

typedef enum spread { FRESH, CONSTANT, SPARSE, EXTREME, CLOSE, ANY } spread;

typedef struct field_style {
    spread how;
    int32_t most, usual;
} field_style;

static field_style pick_field(dice *luck, int32_t most, bool natural) {
    static const spread spreads[] = {FRESH, FRESH, CONSTANT, SPARSE, EXTREME, CLOSE, ANY, ANY, ANY, ANY};
    return (field_style){natural ? FRESH : spreads[roll(luck, HEX_COUNT(spreads))], most, between(luck, 0, most)};
}

static int32_t pick_value(dice *luck, const field_style *field, int32_t fresh) {
    const int32_t most = field->most;
    switch (field->how) {
    case FRESH: return fresh;
    case CONSTANT: return field->usual;
    case SPARSE: return roll(luck, 8) ? fresh : between(luck, 0, most);
    case EXTREME: return roll(luck, 3) ? between(luck, 0, HEX_MIN(most, 7)) : most - between(luck, 0, 1);
    case CLOSE: return (field->usual + between(luck, 0, 2)) % (most + 1);
    default: return between(luck, 0, most);
    }
}

typedef enum pattern { NOISE, CLUMPS, COLUMNS, LAYERS } pattern;

typedef struct style {
    uint16_t urn[URN]; /* a block is in it as often as it is likely */
    pattern shape;
    field_style heat, stress, state, direction, ratio;
    uint16_t impurity; /* or 0 for any */
} style;

/* The rules take turns to have their block in the urn. */
static void fill_urn(uint16_t *urn, dice *luck, const hex_subject *subject, int32_t world) {
    static const int kinds[] = {1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 8, 16};
    const hex_bound_rule *rule = &subject->rules[(uint32_t)(world + world / 8) % subject->rule_count];
    const bool is_near = rule->near >= 0 && rule->near != HEX_OUTSIDE;
    const int count = kinds[roll(luck, HEX_COUNT(kinds))];
    int weights[16], total = 0;
    for (int i = 0; i < count; i++) total += weights[i] = 1 << (i ? roll(luck, 5) : 1 + roll(luck, 4));
    for (int i = 0, filled = 0, sum = 0; i < count; i++) {
        uint16_t block = one_of(luck, roll(luck, 3) ? &subject->named : &subject->blocks);
        if (i == 0 && rule->block_count) block = rule->blocks[roll(luck, rule->block_count)];
        if (i == 1 && is_near && roll(luck, 8)) block = (uint16_t)rule->near;
        sum += weights[i];
        while (filled < (sum * URN + total - 1) / total) urn[filled++] = block;
    }
}

static void pick_style(style *look, dice *luck, const hex_subject *subject, int32_t world) {
    static const pattern patterns[] = {NOISE, NOISE, NOISE, NOISE, CLUMPS, COLUMNS, LAYERS};
    const bool natural = roll(luck, 8) == 0;
    fill_urn(look->urn, luck, subject, world);
    look->shape = patterns[roll(luck, HEX_COUNT(patterns))];
    look->heat = pick_field(luck, HEX_MAX_HEAT, natural);
    look->stress = pick_field(luck, HEX_MAX_STRESS, natural);
    look->state = pick_field(luck, UINT8_MAX, natural);
    look->direction = pick_field(luck, HEX_TO_DOWN, natural);
    look->ratio = pick_field(luck, HEX_MAX_RATIO, natural || !subject->impurities.count);
    look->impurity = subject->impurities.count && roll(luck, 2) ? one_of(luck, &subject->impurities) : 0;
}

static uint16_t pick_block(const hex_test_world *test_world, hex_point at, dice *luck, const style *look) {
    if (look->shape == NOISE || roll(luck, 6) == 0) return look->urn[roll(luck, URN)];
    if (look->shape == LAYERS) return look->urn[hex_mix(~luck->key, (uint64_t)at.y) % URN];
    const uint32_t axis = look->shape == COLUMNS ? 1 : roll(luck, 3);
    const hex_point earlier = {at.x - (axis == 0), at.y - (axis == 1), at.z - (axis == 2)};
    const uint16_t block = hex_test_world_get(test_world, earlier).block;
    return block == HEX_OUTSIDE ? look->urn[roll(luck, URN)] : block;
}

void hex_random_cells(hex_test_world *test_world, const hex_subject *subject, int32_t world) {
    dice luck = {hex_mix(hex_mix(subject->options->seed, (uint64_t)world), test_world->tick), 0};
    style look;
    pick_style(&look, &luck, subject, world);
    FOR_TEST_WORLD(at, test_world) {
        hex_cell cell = hex_cell_from_bits(hex_fresh_bits(subject, pick_block(test_world, at, &luck, &look)));
        cell.heat = (int8_t)pick_value(&luck, &look.heat, cell.heat);
        cell.stress = (int8_t)pick_value(&luck, &look.stress, 0);
        cell.state = (uint8_t)pick_value(&luck, &look.state, cell.state);
        cell.direction = (uint8_t)pick_value(&luck, &look.direction, HEX_STILL);
        cell.ratio = pick_value(&luck, &look.ratio, 0) & 15;
        if (cell.ratio) cell.impurity = (look.impurity ? look.impurity : one_of(&luck, &subject->impurities)) & 15;
        test_world->cells[hex_test_world_index(test_world, at)] = hex_cell_bits(cell);
    }
}

/* Only within a range that the plugin states; and 0 is left out of a decimal's, which may be there by default. */
static void vary_params(hex_test_world *test_world, dice *luck, const hex_subject *subject) {
    const hex_section *section = hex_document_find(subject->document, HEX_RULE_SECTION, subject->name.text);
    const hex_descriptor *plugin = &subject->module->descriptor;
    for (uint32_t i = 0; i < plugin->param_count; i++) {
        const hex_parameter *param = &plugin->params[i];
        if (param->type >= HEX_BLOCK || param->min == INT32_MIN || hex_section_get(section, param->name)) continue;
        const bool decimal = param->type == HEX_DECIMAL;
        const int32_t high = decimal ? HEX_FRACTION(param->max) : (int32_t)param->max;
        const int32_t low = !decimal ? (int32_t)param->min : param->min != 0 ? HEX_FRACTION(param->min) : high > 0;
        test_world->varied[i] = roll(luck, 4) != 0;
        test_world->params[i] = roll(luck, 3) ? between(luck, low, high) : roll(luck, 2) ? low : high;
    }
}

static hex_point pick_size(dice *luck, int32_t world) {
    const int32_t most = world % 8 == 3 ? 3 : 16, least = most / 3;
    hex_point size = {between(luck, least, 2 * most + 8), 0, 0};
    size.y = between(luck, least, most + 2);
    size.z = between(luck, least, most + 2);
    if (world % 16 != 5) return size;
    const int32_t axis = world / 16 % 3;
    return (hex_point){axis == 0 ? LONG_SIDE : 3, axis == 1 ? LONG_SIDE : 3, axis == 2 ? LONG_SIDE : 3};
}

/* Most ticks are 0 or lie just before a round number, where a counter wraps or a period ends. */
static uint64_t pick_tick(dice *luck) {
    uint64_t round = 1 + roll(luck, 9);
    switch (roll(luck, 5)) {
    case 0: return roll(luck, 1000000);
    case 1: return ((uint64_t)1 << 8 * between(luck, 1, 4) >> roll(luck, 2)) - 1;
    case 2:
        for (int32_t digits = between(luck, 2, 6); digits > 0; digits--) round *= 10;
        return round - 1;
    default: return 0;
    }
}

int32_t hex_random_world(hex_test_world *test_world, const hex_subject *subject, int32_t world) {
    dice luck = {hex_mix(~subject->options->seed, (uint64_t)world), 0};
    const bool is_long = world % 16 == 9; /* these follow on from one another, so that no early tick is left out */
    hex_test_world_clear(test_world, subject, is_long ? (hex_point){6, 5, 5} : pick_size(&luck, world));
    test_world->seed = roll(&luck, 1000000);
    test_world->tick = is_long ? (uint64_t)world / 16 * LONG_RUN : pick_tick(&luck);
    memset(test_world->varied, 0, sizeof test_world->varied);
    if (!subject->options->config && world % 3 == 2) vary_params(test_world, &luck, subject);
    hex_random_cells(test_world, subject, world);
    return is_long ? LONG_RUN : SHORT_RUN;
}
