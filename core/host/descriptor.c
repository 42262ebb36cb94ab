/* Copies what a plugin declares, whichever revision of the header it was built with, and says what is wrong. */
#include "host/descriptor.h"

#include <stddef.h>
#include <strings.h>

#include "base/memory.h"

/* Members that an older plugin does not have stay zero, which is their default. */
static void *upgrade(const void *items, uint32_t count, size_t their_size, size_t our_size) {
    char *copy = hex_new(count, our_size);
    for (size_t i = 0; i < count; i++)
        memcpy(copy + i * our_size, (const char *)items + i * their_size, HEX_MIN(their_size, our_size));
    return copy;
}

#define UPGRADE(list) upgrade((list).items, (list).count, (list).item_size, sizeof *(list).items)
#define IS_SOUND(list, limit) ((list).count == 0 || ((list).items && (list).item_size && (list).count <= (limit)))

/* Every string is read as the plugin loads, so that a bad pointer is met in the trial, and not later by the host. */
static bool check_help(const char *help, hex_error *error) {
    return !help || strlen(help) < 1 << 20 || hex_fail(error, "its .help has more than 1 MiB");
}

int32_t hex_descriptor_param(const hex_descriptor *descriptor, const char *name) {
    for (uint32_t i = 0; i < descriptor->param_count; i++)
        if (strcasecmp(descriptor->params[i].name, name) == 0) return (int32_t)i;
    return -1;
}

/* For a member of a rule that names one of the plugin's parameters, which may be unset. */
static bool check_named_param(const hex_descriptor *descriptor, const char *member, const char *name, int32_t type,
                              hex_error *error) {
    static const char *const needs[] = {
        [HEX_INTEGER] = "HEX_INTEGER", [HEX_DECIMAL] = "HEX_DECIMAL, and a .min of 0 or more", [HEX_TAG] = "HEX_TAG"};
    if (!name) return true;
    const int32_t index = hex_descriptor_param(descriptor, name);
    if (index < 0) {
        hex_guess guess = {.typed = name};
        for (uint32_t i = 0; i < descriptor->param_count; i++) hex_guess_offer(&guess, descriptor->params[i].name);
        return hex_fail(error, ".%s is \"%.60s\", which is none of its parameters%s", member, name, guess.advice);
    }
    const hex_parameter *param = &descriptor->params[index];
    return (param->type == type && (type != HEX_DECIMAL || param->min >= 0)) ||
           hex_fail(error, ".%s is \"%s\", which needs .type = %s", member, param->name, needs[type]);
}

static bool check_requests(const hex_descriptor *descriptor, const hex_rule *rule, hex_error *error) {
    if (!check_named_param(descriptor, "drag", rule->drag, HEX_DECIMAL, error) ||
        !check_named_param(descriptor, "roots", rule->roots, HEX_TAG, error) ||
        !check_named_param(descriptor, "wind", rule->wind, HEX_DECIMAL, error) ||
        !check_named_param(descriptor, "wind_toward", rule->wind_toward, HEX_INTEGER, error) ||
        !check_named_param(descriptor, "carried", rule->carried, HEX_TAG, error))
        return false;
    if (rule->solid < HEX_FIXED || rule->solid > HEX_RIGID)
        return hex_fail(error, ".solid is %d; use HEX_FIXED, HEX_COHESIVE, HEX_LOOSE or HEX_RIGID", rule->solid);
    if (rule->drag && !rule->flows) return hex_fail(error, "has a .drag, which acts only with .flows = true");
    if (rule->wind_toward && !rule->wind) return hex_fail(error, "has a .wind_toward, which acts only with a .wind");
    if (rule->carried && !rule->wind) return hex_fail(error, "has a .carried, which acts only with a .wind");
    return !rule->roots || rule->solid == HEX_RIGID ||
           hex_fail(error, "has .roots, which act only with .solid = HEX_RIGID");
}

static bool check_targets(const hex_descriptor *descriptor, const hex_rule *rule, hex_error *error) {
    if (rule->applies_to) {
        const int32_t index = hex_descriptor_param(descriptor, rule->applies_to);
        const int32_t type = index >= 0 && descriptor->params[index].type == HEX_BLOCK ? HEX_BLOCK : HEX_TAG;
        if (!check_named_param(descriptor, "applies_to", rule->applies_to, type, error)) return false;
        if (!rule->block) return true;
    }
    hex_name name;
    if (!hex_name_init(&name, rule->block, error)) return hex_fail_at(error, ".block");
    return strcmp(name.text, "outside") != 0 || hex_fail(error, "cannot run on the outside, which never changes");
}

static bool check_rule(const hex_descriptor *descriptor, hex_rule *rule, hex_error *error) {
    hex_name name;
    if (!rule->execute) return hex_fail(error, "has no .execute");
    if (!check_targets(descriptor, rule, error)) return false;
    if (rule->near && !hex_name_init(&name, rule->near, error)) return hex_fail_at(error, ".near");
    if (rule->reach < 0 || rule->reach > HEX_MAX_REACH)
        return hex_fail(error, ".reach is %d; use 1 to %d", rule->reach, HEX_MAX_REACH);
    if (rule->priority < -100 || rule->priority > 100)
        return hex_fail(error, ".priority is %d; use -100 to 100", rule->priority);
    if (rule->chance != HEX_ZERO && !(rule->chance >= 0 && rule->chance <= 1))
        return hex_fail(error, ".chance is %g; use a number up to 1, such as 0.25", rule->chance);
    if (rule->every < 0) return hex_fail(error, ".every is %d; use 1 or more", rule->every);
    if (!check_requests(descriptor, rule, error)) return false;

    rule->levels |= rule->flows;
    rule->reach = HEX_MAX(rule->reach, 1);
    rule->every = HEX_MAX(rule->every, 1);
    rule->chance = rule->chance == 0 ? 1 : HEX_MAX(rule->chance, 0);
    return true;
}

static bool check_rules(hex_descriptor *descriptor, bool has_main, hex_error *error) {
    if (has_main && !check_rule(descriptor, &descriptor->rules[0], error)) return hex_fail_at(error, "its rule");
    for (uint32_t i = has_main; i < descriptor->rule_count; i++) {
        hex_rule *rule = &descriptor->rules[i];
        hex_name name;
        if (!hex_name_init(&name, rule->name, error)) return hex_fail_at(error, "a rule in .rules");
        for (uint32_t earlier = has_main; earlier < i; earlier++)
            if (strcasecmp(descriptor->rules[earlier].name, rule->name) == 0)
                return hex_fail(error, "has two rules named \"%s\"", rule->name);
        if (!check_rule(descriptor, rule, error)) return hex_fail_at(error, "rule \"%s\"", rule->name);
    }
    return true;
}

static bool check_param(hex_parameter *param, hex_error *error) {
    static const char *const host_keys[] = {"file", "enabled", "also_applies_to"};
    for (size_t i = 0; i < HEX_COUNT(host_keys); i++)
        if (strcasecmp(param->name, host_keys[i]) == 0) return hex_fail(error, "every rule has that key; rename it");
    if (param->type < HEX_INTEGER || param->type > HEX_COUNTER) return hex_fail(error, "has an unknown .type");
    if (!check_help(param->help, error)) return false;
    if (param->type >= HEX_BLOCK) {
        hex_name name;
        bool may_be_unset = param->type == HEX_BLOCK || param->type == HEX_IMPURITY;
        return (may_be_unset && !param->text) || hex_name_init(&name, param->text, error) ||
               hex_fail_at(error, ".text");
    }
    bool decimal = param->type == HEX_DECIMAL;
    const double least = decimal ? -INT16_MAX : INT32_MIN, most = decimal ? INT16_MAX : INT32_MAX;
    if (param->type == HEX_BOOLEAN || (param->min == 0 && param->max == 0)) {
        param->min = param->type == HEX_INTEGER ? least : 0;
        param->max = param->type == HEX_INTEGER ? most : 1;
    }
    if (!(param->min >= least && param->max <= most))
        return hex_fail(error, "its range must lie within %.0f to %.0f", least, most);
    if (!(param->value >= param->min && param->value <= param->max))
        return hex_fail(error, "its default, %g, is not from %g to %g", param->value, param->min, param->max);
    return decimal || param->value == (int32_t)param->value ||
           hex_fail(error, "its default, %g, is no whole number; add .type = HEX_DECIMAL", param->value);
}

static bool check_params(hex_descriptor *descriptor, hex_error *error) {
    for (uint32_t i = 0; i < descriptor->param_count; i++) {
        hex_parameter *param = &descriptor->params[i];
        hex_name name;
        if (!hex_name_init(&name, param->name, error)) return hex_fail_at(error, "parameter %u", i);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcasecmp(descriptor->params[earlier].name, param->name) == 0)
                return hex_fail(error, "has two parameters named \"%s\"", param->name);
        if (!check_param(param, error)) return hex_fail_at(error, "parameter \"%s\"", param->name);
    }
    return true;
}

static bool check_names(hex_descriptor *descriptor, hex_error *error) {
    hex_name name;
    for (uint32_t i = 0; i < descriptor->impurity_count; i++)
        if (!hex_name_init(&name, descriptor->impurities[i].name, error)) return hex_fail_at(error, "an impurity");
    for (const hex_block *block = descriptor->blocks; block < descriptor->blocks + descriptor->block_count; block++) {
        if (!hex_name_init(&name, block->name, error)) return hex_fail_at(error, "a block");
        if ((block->hot_into && !hex_name_init(&name, block->hot_into, error)) ||
            (block->cold_into && !hex_name_init(&name, block->cold_into, error)))
            return hex_fail_at(error, "what block \"%s\" turns into", block->name);
        if (block->group && !hex_name_init(&name, block->group, error))
            return hex_fail_at(error, "the .group of block \"%s\"", block->name);
        if (block->help && !hex_check_help(block->help, error))
            return hex_fail_at(error, "the .help of block \"%s\"", block->name);
        for (uint32_t i = 0; i < block->tags.count; i++)
            if (!hex_name_init(&name, block->tags.items[i].name, error))
                return hex_fail_at(error, "a tag of block \"%s\"", block->name);
        for (const hex_block *earlier = descriptor->blocks; earlier < block; earlier++)
            if (strcasecmp(earlier->name, block->name) == 0)
                return hex_fail(error, "defines \"%s\" twice", block->name);
    }
    return true;
}

static bool upgrade_tags(hex_descriptor *descriptor, hex_error *error) {
    bool sound = true;
    for (uint32_t i = 0; i < descriptor->block_count; i++) {
        hex_tag_list *tags = &descriptor->blocks[i].tags;
        sound = sound && IS_SOUND(*tags, 256);
        if (!sound) tags->count = 0;
        *tags = (hex_tag_list){UPGRADE(*tags), tags->count, sizeof(hex_tag)};
    }
    return sound || hex_fail(error, "a block's .tags is not a list; write it as HEX_LIST(array)");
}

static bool upgrade_looks(hex_descriptor *descriptor, hex_error *error) {
    bool sound = true;
    for (uint32_t i = 0; i < descriptor->block_count; i++) {
        hex_look_list *looks = &descriptor->blocks[i].looks;
        sound = sound && IS_SOUND(*looks, HEX_MAX_LOOKS);
        if (!sound) looks->count = 0;
        *looks = (hex_look_list){UPGRADE(*looks), looks->count, sizeof(hex_look)};
    }
    return sound ||
           hex_fail(error, "a block's .looks is not a list of up to %d; write it as HEX_LIST(array)", HEX_MAX_LOOKS);
}

bool hex_descriptor_init(hex_descriptor *descriptor, const hex_plugin *exported, hex_error *error) {
    if (exported->abi > HEX_ABI)
        return hex_fail(error, "was built for a newer hexworld (ABI %u; this one has %d); rebuild it", exported->abi,
                        HEX_ABI);
    if (exported->abi == 0 || exported->size < offsetof(hex_plugin, reserved_))
        return hex_fail(error, "its descriptor was not made by HEX_PLUGIN");
    hex_plugin plugin = {0};
    memcpy(&plugin, exported, HEX_MIN(exported->size, sizeof plugin));
    if (!IS_SOUND(plugin.params, HEX_MAX_PARAMS) || !IS_SOUND(plugin.blocks, HEX_NO_BLOCK) ||
        !IS_SOUND(plugin.impurities, 256) || !IS_SOUND(plugin.rules, HEX_NO_BLOCK))
        return hex_fail(error, "one of its lists is too long, or was not made by HEX_LIST(array)");

    bool has_main = plugin.execute || plugin.block;
    *descriptor = (hex_descriptor){.rules = hex_new(plugin.rules.count + 1, sizeof(hex_rule)),
                                   .kernels = hex_new(plugin.rules.count + 1, sizeof(const hex_kernel *)),
                                   .params = UPGRADE(plugin.params),
                                   .blocks = UPGRADE(plugin.blocks),
                                   .impurities = UPGRADE(plugin.impurities),
                                   .help = plugin.help,
                                   .rule_count = plugin.rules.count + has_main,
                                   .param_count = plugin.params.count,
                                   .block_count = plugin.blocks.count,
                                   .impurity_count = plugin.impurities.count};
    descriptor->rules[0] = (hex_rule){NULL,           plugin.block,     plugin.execute, NULL,
                                      plugin.reach,   plugin.priority,  plugin.near,    plugin.chance,
                                      plugin.every,   plugin.levels,    plugin.flows,   plugin.drag,
                                      plugin.solid,   plugin.roots,     plugin.wind,    plugin.wind_toward,
                                      plugin.carried, plugin.applies_to};
    hex_rule *further = UPGRADE(plugin.rules);
    memcpy(descriptor->rules + has_main, further, plugin.rules.count * sizeof *further);
    free(further);

    /* Both lists are copied whatever fails, since both are freed. */
    const bool has_sound_looks = upgrade_looks(descriptor, error);
    if (upgrade_tags(descriptor, error) && has_sound_looks && check_names(descriptor, error) &&
        check_params(descriptor, error) && check_rules(descriptor, has_main, error) && check_help(plugin.help, error))
        return true;
    hex_descriptor_finish(descriptor);
    return false;
}

void hex_descriptor_take_kernels(hex_descriptor *descriptor, const void *exported) {
    const hex_kernel_list *list = exported;
    if (!list || list->version != HEX_KERNEL_VERSION || list->count != descriptor->rule_count) return;
    for (uint32_t i = 0; i < list->count; i++) descriptor->kernels[i] = list->kernels[i];
}

void hex_descriptor_finish(hex_descriptor *descriptor) {
    for (uint32_t i = 0; i < descriptor->block_count; i++) free((void *)descriptor->blocks[i].tags.items);
    for (uint32_t i = 0; i < descriptor->block_count; i++) free((void *)descriptor->blocks[i].looks.items);
    free(descriptor->rules);
    free(descriptor->kernels);
    free(descriptor->params);
    free(descriptor->blocks);
    free(descriptor->impurities);
    *descriptor = (hex_descriptor){0};
}
