/* Gives a trial's rules their blocks, parameters, filters and priorities. */
#include "trial.h"

/* The ends of a range are the likeliest values, and after them those near 0. */
static int32_t pick_between(uint64_t *sequence, int64_t least, int64_t most) {
    const int kind = pick(sequence, 8), small = pick(sequence, 24) - 8;
    if (kind < 2) return (int32_t)(kind ? least : most);
    if (kind < 4 && small >= least && small <= most && most != HEX_ONE) return small;
    return (int32_t)(least + (int64_t)(*sequence % (uint64_t)(most - least + 1)));
}

static int32_t pick_block(const trial *setup, uint64_t *sequence) {
    return setup->blocks[pick(sequence, pick(sequence, 8) ? setup->common_count : setup->block_count)];
}

static int32_t pick_param(const trial *setup, uint64_t *sequence, const hex_parameter *param) {
    switch (param->type) {
    case HEX_DECIMAL: return pick_between(sequence, HEX_FRACTION(param->min), HEX_FRACTION(param->max));
    case HEX_BLOCK:
        if (pick(sequence, 10)) return pick_block(setup, sequence);
        return pick(sequence, 3) ? HEX_NO_BLOCK : HEX_OUTSIDE;
    case HEX_IMPURITY: return pick(sequence, setup->impurity_count + 1);
    case HEX_TAG: return pick(sequence, TRIAL_TAGS);
    case HEX_COUNTER: return pick(sequence, TRIAL_COUNTERS);
    default: return pick_between(sequence, (int64_t)param->min, (int64_t)param->max);
    }
}

/* Air fills most of a sparse world, so a rule seldom runs on it. */
static void pick_blocks(const trial *setup, uint64_t *sequence, hex_bound_rule *rule) {
    uint16_t blocks[3];
    const int first = 1 + pick(sequence, 2) * pick(sequence, setup->common_count);
    rule->block_count = 1 + (uint32_t)(pick(sequence, 2) * pick(sequence, 3));
    for (uint32_t i = 0; i < rule->block_count; i++) blocks[i] = setup->blocks[(first + (int)i) % setup->block_count];
    if (rule->block_count == 1 && pick(sequence, 8) == 0) blocks[0] = HEX_AIR;
    free(rule->blocks);
    rule->blocks = hex_copy(blocks, rule->block_count * sizeof *blocks);
}

hex_rules trial_rules(const trial *setup, const hex_descriptor *plugin) {
    uint64_t sequence = ~setup->seed;
    const bool prioritised = pick(&sequence, 2);
    hex_rules rules = {0};
    for (int i = 0; i < setup->rule_count; i++) {
        const hex_rule *code = &plugin->rules[setup->rules[i]];
        hex_bound_rule *rule = add_rule(&rules, HEX_AIR, code->execute);
        hex_error error;
        if (code->name) assert_true(hex_name_init(&rule->name, code->name, &error));
        rule->kernel = plugin->kernels[setup->rules[i]];
        rule->reach = code->reach;
        rule->requests.levels = pick(&sequence, 2);
        rule->requests.flows = rule->requests.levels && pick(&sequence, 2);
        pick_blocks(setup, &sequence, rule);
        if (prioritised) rule->priority = pick(&sequence, 3) * 100 - 100;
        if (pick(&sequence, 8) == 0) rule->near = pick_block(setup, &sequence);
        if (pick(&sequence, 8) == 0) rule->chance = 1 + pick(&sequence, HEX_ONE);
        if (pick(&sequence, 10) == 0) rule->every = 2;
        rule->param_count = plugin->param_count;
        rule->params = hex_new(plugin->param_count, sizeof *rule->params);
        for (uint32_t index = 0; index < plugin->param_count; index++)
            rule->params[index] = pick_param(setup, &sequence, &plugin->params[index]);
    }
    return rules;
}
