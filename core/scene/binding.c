/* Reads the rule sections, and resolves the names that their plugins use. */
#include "scene/binding.h"

#include <strings.h>

#include "base/crash_record.h"
#include "base/mix.h"
#include "config/block_rules.h"
#include "config/physics_keys.h"
#include "config/reaction_keys.h"
#include "scene/phase_cycles.h"

typedef HEX_ARRAY(uint16_t) block_list;

/* A block that is not loaded turns a rule off in that respect, which is allowed, but is more often a slip. */
static int32_t find_block(hex_binding *binding, const hex_section *section, const char *where, const char *name) {
    int32_t block = hex_registry_loaded_block(binding->registry, name);
    if (block != HEX_NO_BLOCK) return block;
    hex_guess guess = hex_registry_guess_block(binding->registry, name);
    hex_texts_add(&binding->warnings, hex_format("%s: %s needs block \"%s\", which is not loaded%s", where,
                                                 section->title, name, guess.advice));
    return block;
}

static bool resolve_name(hex_binding *binding, const hex_keys *keys, int32_t type, const char *text, int32_t *value) {
    hex_registry *registry = binding->registry;
    if (type == HEX_TAG) return hex_registry_tag(registry, text, value, keys->error);
    if (type == HEX_COUNTER) return hex_registry_counter(registry, text, value, keys->error);
    hex_name name = {0};
    if (text[0] && !hex_name_init(&name, text, keys->error)) return false;
    bool typed = keys->entry && text[0];
    if (type == HEX_BLOCK) {
        *value = typed ? find_block(binding, keys->section, keys->entry->where, text)
                       : hex_registry_loaded_block(registry, text);
        return true;
    }
    *value = hex_registry_loaded_impurity(registry, text);
    if (typed && !*value)
        hex_texts_add(&binding->warnings, hex_format("%s: %s needs impurity \"%s\", which is not loaded",
                                                     keys->entry->where, keys->section->title, text));
    return true;
}

static void read_name(hex_binding *binding, hex_keys *keys, const hex_parameter *param, int32_t *value) {
    const char *typed = hex_key_text(keys, param->name), *fallback = param->text ? param->text : "";
    bool sound = resolve_name(binding, keys, param->type, typed ? typed : fallback, value);
    if (typed)
        hex_keys_check(keys, sound);
    else if (!sound)
        keys->failed = !hex_fail_at(keys->error, "%s: %s", keys->section->where, keys->section->title);
}

static void read_param(hex_binding *binding, hex_keys *keys, const hex_parameter *param, int32_t *value) {
    if (param->type == HEX_INTEGER) {
        *value = (int32_t)param->value;
        hex_key_integer(keys, param->name, (int32_t)param->min, (int32_t)param->max, value);
    } else if (param->type == HEX_DECIMAL) {
        *value = HEX_FRACTION(param->value);
        hex_key_decimal(keys, param->name, HEX_FRACTION(param->min), HEX_FRACTION(param->max), value);
    } else if (param->type == HEX_BOOLEAN) {
        bool truth = param->value != 0;
        hex_key_boolean(keys, param->name, &truth);
        *value = truth;
    } else {
        read_name(binding, keys, param, value);
    }
}

static void add_block(block_list *blocks, int32_t block) {
    for (size_t i = 0; i < blocks->count; i++)
        if (blocks->items[i] == block) return;
    if (block != HEX_NO_BLOCK && block != HEX_OUTSIDE) *HEX_PUSH(*blocks) = (uint16_t)block;
}

static bool has_main_rule(const hex_descriptor *plugin) { return plugin->rule_count && !plugin->rules[0].name; }

/* The blocks whose own sections name the rule. */
static bool find_naming_blocks(const hex_binding *binding, const hex_plugin_versions *versions, block_list *blocks,
                               hex_error *error) {
    for (size_t i = 0; i < binding->document->sections.count; i++) {
        const hex_section *section = &binding->document->sections.items[i];
        const hex_entry *entry = hex_entry_naming_rule(section, versions->name.text);
        if (!entry) continue;
        if (!has_main_rule(&versions->module->descriptor))
            return hex_fail(error,
                            "%s: %s " HEX_RULES_KEY ": \"%s\" has no main rule to apply; to load it, add [rule.%s]",
                            entry->where, section->title, versions->name.text, versions->name.text);
        add_block(blocks, hex_registry_loaded_block(binding->registry, section->name.text));
    }
    return true;
}

static void read_further_blocks(hex_binding *binding, hex_keys *keys, const hex_descriptor *plugin,
                                block_list *blocks) {
    const char *list = hex_key_text(keys, "also_applies_to");
    if (!list || !hex_keys_check(keys, has_main_rule(plugin) || hex_fail(keys->error, "the plugin has no main rule")))
        return;
    char *copy = hex_copy_text(list), *rest = NULL;
    hex_name name;
    for (char *word = strtok_r(copy, " \t,", &rest); word && !keys->failed; word = strtok_r(NULL, " \t,", &rest))
        if (hex_keys_check(keys, hex_name_init(&name, word, keys->error)))
            add_block(blocks, find_block(binding, keys->section, keys->entry->where, name.text));
    free(copy);
}

static int32_t named_param(const hex_descriptor *plugin, const int32_t *params, const char *name, int32_t otherwise) {
    return name ? params[hex_descriptor_param(plugin, name)] : otherwise;
}

static hex_field_requests requests_of(const hex_descriptor *plugin, const hex_rule *rule, const int32_t *params) {
    return (hex_field_requests){.levels = rule->levels,
                                .flows = rule->flows,
                                .drag = named_param(plugin, params, rule->drag, HEX_DEFAULT_DRAG),
                                .solid = rule->solid,
                                .root_tag = named_param(plugin, params, rule->roots, -1) + 1,
                                .wind = named_param(plugin, params, rule->wind, 0),
                                .wind_toward = named_param(plugin, params, rule->wind_toward, 0),
                                .carried_tag = named_param(plugin, params, rule->carried, -1) + 1,
                                .priority = rule->priority};
}

static void add_blocks_of_param(const hex_registry *registry, int32_t type, int32_t value, block_list *blocks) {
    if (type == HEX_BLOCK) {
        add_block(blocks, value);
        return;
    }
    for (int32_t id = 0; id < registry->block_count; id++)
        if (!registry->blocks[id].missing && registry->blocks[id].tags[value]) add_block(blocks, id);
}

static void add_rule(hex_binding *binding, const hex_section *section, const hex_descriptor *plugin,
                     const hex_rule *rule, const int32_t *params, block_list blocks) {
    if (rule->applies_to) {
        const int32_t index = hex_descriptor_param(plugin, rule->applies_to);
        add_blocks_of_param(binding->registry, plugin->params[index].type, params[index], &blocks);
    }
    if (rule->block)
        add_block(&blocks, blocks.count ? hex_registry_loaded_block(binding->registry, rule->block)
                                        : find_block(binding, section, section->where, rule->block));
    uint64_t salt = hex_name_hash(section->name.text);
    hex_name name = {0};
    hex_error unused;
    if (rule->name) hex_name_init(&name, rule->name, &unused);
    *HEX_PUSH(binding->rules) =
        (hex_bound_rule){.owner = section->name,
                         .name = name,
                         .salt = rule->name ? hex_mix(salt, hex_name_hash(rule->name)) : salt,
                         .execute = rule->execute,
                         .reach = rule->reach,
                         .priority = rule->priority,
                         .near = rule->near ? find_block(binding, section, section->where, rule->near) : -1,
                         .chance = HEX_FRACTION(rule->chance),
                         .every = rule->every,
                         .requests = requests_of(plugin, rule, params),
                         .params = hex_copy(params, plugin->param_count * sizeof *params),
                         .param_count = plugin->param_count,
                         .blocks = blocks.items,
                         .block_count = (uint32_t)blocks.count};
}

static bool bind_versions(hex_binding *binding, hex_plugin_versions *versions, hex_error *error) {
    const hex_descriptor *plugin = &versions->module->descriptor;
    const hex_section *section = hex_document_find(binding->document, HEX_RULE_SECTION, versions->name.text);
    hex_keys keys = {.section = section, .error = error, .noun = "parameter"};
    int32_t params[HEX_MAX_PARAMS];
    block_list further = {0};
    for (uint32_t i = 0; i < plugin->param_count && !keys.failed; i++) {
        read_param(binding, &keys, &plugin->params[i], &params[i]);
        if (!keys.failed || !plugin->params[i].help) continue;
        hex_error cause = *error;
        hex_error_set(error, "%s (%s: %s)", cause.text, plugin->params[i].name, plugin->params[i].help);
    }
    versions->enabled = true;
    hex_key_text(&keys, "file");
    hex_key_boolean(&keys, "enabled", &versions->enabled);
    read_further_blocks(binding, &keys, plugin, &further);

    bool sound = hex_keys_finish(&keys) && find_naming_blocks(binding, versions, &further, error);
    for (uint32_t i = 0; sound && versions->enabled && !versions->stopped && i < plugin->rule_count; i++) {
        add_rule(binding, section, plugin, &plugin->rules[i], params, further);
        binding->rules.items[binding->rules.count - 1].kernel = plugin->kernels[i];
        further = (block_list){0};
    }
    free(further.items);
    return sound;
}

static bool is_logic_off(const hex_binding *binding, const char *block) {
    bool defined = false, running = false;
    for (const hex_plugin_versions *versions = binding->plugins->items;
         versions && versions < binding->plugins->items + binding->plugins->count; versions++)
        for (uint32_t i = 0; i < versions->module->descriptor.block_count; i++) {
            if (strcasecmp(versions->module->descriptor.blocks[i].name, block) != 0) continue;
            defined = true;
            running |= versions->enabled;
        }
    return defined && !running;
}

static void warn_of_missing_successor(hex_binding *binding, const char *block, const char *key, const hex_name *into) {
    const hex_section *section = hex_document_find(binding->document, HEX_BLOCK_SECTION, block);
    const hex_entry *entry = hex_section_get(section, key);
    if (entry && into->text[0]) find_block(binding, section, entry->where, into->text);
}

static void warn_of_missing_crystals(hex_binding *binding) {
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        const hex_impurity_record *impurity = &binding->registry->impurities[id];
        const hex_section *section = hex_document_find(binding->document, HEX_IMPURITY_SECTION, impurity->name.text);
        const hex_entry *entry = impurity->leaves.text[0] ? hex_section_get(section, "leaves") : NULL;
        if (entry) find_block(binding, section, entry->where, impurity->leaves.text);
    }
}

/* It is easily put on the melt. With `when_hot = none` it is off on purpose. */
static void warn_of_idle_latent_heat(hex_binding *binding, const hex_block_record *block) {
    if (!block->latent_heat || block->hot_into.text[0]) return;
    const hex_section *section = hex_document_find(binding->document, HEX_BLOCK_SECTION, block->name.text);
    const hex_entry *entry = hex_section_get(section, "latent_heat");
    if (entry && !hex_section_get(section, "when_hot"))
        hex_texts_add(&binding->warnings, hex_format("%s: %s latent_heat does nothing without when_hot; give it to the "
                                                     "block that melts or boils",
                                                     entry->where, section->title));
}

/* A change by heat comes before a block's rules, and is off with the plugin that defines the block. */
static void add_phase_change_rule(hex_binding *binding) {
    block_list blocks = {0};
    warn_of_missing_crystals(binding);
    for (int32_t id = 0; id < binding->registry->block_count; id++) {
        const hex_block_record *block = &binding->registry->blocks[id];
        warn_of_idle_latent_heat(binding, block);
        if (!block->hot_into.text[0] && !block->cold_into.text[0]) continue;
        warn_of_missing_successor(binding, block->name.text, "when_hot", &block->hot_into);
        warn_of_missing_successor(binding, block->name.text, "when_cold", &block->cold_into);
        bool turns = block->properties.hot_into != HEX_NO_BLOCK || block->properties.cold_into != HEX_NO_BLOCK;
        if (turns && !is_logic_off(binding, block->name.text)) add_block(&blocks, id);
    }
    if (!blocks.count) return;
    hex_warn_of_phase_cycles(binding, blocks.items, blocks.count);
    HEX_PUSH(binding->rules);
    hex_bound_rule *rules = binding->rules.items;
    memmove(rules + 1, rules, (binding->rules.count - 1) * sizeof *rules);
    rules[0] = hex_phase_change_rule(binding->registry, blocks.items, (uint32_t)blocks.count);
}

static void note_how_blocks_move(hex_binding *binding) {
    hex_block_record *blocks = binding->registry->blocks;
    for (int32_t id = 0; id < binding->registry->block_count; id++) blocks[id].properties.solid = HEX_FIXED;
    for (size_t i = 0; i < binding->rules.count; i++) {
        const hex_bound_rule *rule = &binding->rules.items[i];
        for (uint32_t k = 0; k < rule->block_count; k++) {
            hex_properties *properties = &blocks[rule->blocks[k]].properties;
            properties->solid = HEX_MAX(properties->solid, rule->requests.solid);
        }
    }
}

/* Both are asked for in a block's section, and act on one phase only. */
static void warn_of_wrong_phases(hex_binding *binding) {
    for (int32_t id = 0; id < binding->registry->block_count; id++) {
        const hex_block_record *block = &binding->registry->blocks[id];
        const hex_section *section =
            block->name.text[0] ? hex_document_find(binding->document, HEX_BLOCK_SECTION, block->name.text) : NULL;
        if (!section) continue;
        const char *phase = hex_phase_names[block->properties.phase];
        const hex_entry *expansion = hex_section_get(section, "expansion");
        if (expansion && (block->properties.phase != HEX_GAS || id == HEX_AIR))
            hex_texts_add(&binding->warnings,
                          hex_format("%s: %s expansion does nothing, since only a gas other than air can press",
                                     expansion->where, section->title));
        if (block->properties.phase != HEX_SOLID && block->properties.solid == HEX_RIGID)
            hex_texts_add(&binding->warnings, hex_format("%s: %s is a %s, and only a solid can be rigid",
                                                         section->where, section->title, phase));
    }
}

static bool has_flow(const hex_rules *rules, int32_t block) {
    for (size_t i = 0; i < rules->count; i++)
        for (uint32_t k = 0; rules->items[i].requests.flows && k < rules->items[i].block_count; k++)
            if (rules->items[i].blocks[k] == block) return true;
    return false;
}

static bool bind_sea(hex_binding *binding, const char *name, hex_error *error) {
    hex_registry *registry = binding->registry;
    const hex_section *section = hex_document_find(binding->document, HEX_SEA_SECTION, "");
    const hex_entry *entry = hex_section_get(section, "block");
    const char *where = entry ? entry->where : section->where;
    const int32_t block = hex_registry_loaded_block(registry, name);
    if (block == HEX_NO_BLOCK && hex_may_lack_names()) return true; /* `play` may be keeping its plugin out */
    if (block == HEX_NO_BLOCK) {
        const hex_guess guess = hex_registry_guess_block(registry, name);
        return hex_fail(error, "%s: [sea] block: \"%s\" is not loaded%s", where, name,
                        guess.advice[0] ? guess.advice
                                        : "; add the [rule.NAME] that defines it, or name another liquid");
    }
    const int32_t phase = registry->blocks[block].properties.phase;
    if (phase != HEX_LIQUID)
        return hex_fail(error, "%s: [sea] block: \"%s\" is a %s; name a liquid", where, name, hex_phase_names[phase]);
    registry->physics.sea_block = block;
    const bool flows = has_flow(&binding->rules, block);
    if (flows && registry->blocks[block].properties.fluidity > 0) return true;
    registry->physics.sea_sides = 0;
    hex_texts_add(&binding->warnings,
                  flows ? hex_format("%s: [sea] does nothing, since \"%s\" has a fluidity of 0", where, name)
                        : hex_format("%s: [sea] does nothing, since no enabled rule makes \"%s\" flow", where, name));
    return true;
}

static bool bind_physics(hex_binding *binding, hex_error *error) {
    hex_name sea;
    return hex_read_physics(binding->document, HEX_MAX_SIDE, &binding->registry->physics, &sea, error) &&
           (!sea.text[0] || bind_sea(binding, sea.text, error));
}

/* A section with neither `from` nor `into` is most often meant to change a reaction of an included file. */
static bool refuse_reaction(const hex_document *document, const hex_section *section, hex_error *error) {
    if (hex_section_get(section, "from") || hex_section_get(section, "into")) return false;
    hex_guess guess = {.typed = section->name.text};
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *other = &document->sections.items[i];
        if (other->kind == HEX_REACTION_SECTION && hex_section_get(other, "from"))
            hex_guess_offer(&guess, other->name.text);
    }
    if (!guess.advice[0]) return false;
    return hex_fail(error, "%s: %s has no from and no into, and no other file defines it%s", section->where,
                    section->title, guess.advice);
}

static bool bind_reactions(hex_binding *binding, hex_error *error) {
    for (size_t i = 0; i < binding->document->sections.count; i++) {
        const hex_section *section = &binding->document->sections.items[i];
        if (section->kind == HEX_REACTION_SECTION &&
            !hex_read_reaction(section, binding->registry, &binding->rules.reactions, &binding->warnings, error))
            return refuse_reaction(binding->document, section, error);
    }
    return true;
}

bool hex_binding_init(hex_binding *binding, const hex_document *document, hex_rule_plugins *plugins,
                      const hex_registry *running, hex_error *error) {
    hex_registry *registry = running ? hex_registry_copy(running) : hex_registry_create();

    *binding = (hex_binding){.document = document, .plugins = plugins, .registry = registry};
    if (!hex_bind_blocks(binding, error)) return false;
    for (size_t i = 0; i < binding->plugins->count; i++) {
        binding->culprit = &binding->plugins->items[i];
        if (!bind_versions(binding, binding->culprit, error)) return false;
    }
    binding->culprit = NULL;
    add_phase_change_rule(binding);
    note_how_blocks_move(binding);
    warn_of_wrong_phases(binding);
    return bind_reactions(binding, error) && bind_physics(binding, error);
}

void hex_binding_finish(hex_binding *binding) {
    hex_registry_destroy(binding->registry);
    hex_rules_finish(&binding->rules);
    hex_texts_finish(&binding->warnings);
    *binding = (hex_binding){0};
}
