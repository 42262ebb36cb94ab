/* Defines blocks and impurities: as the plugins declare them, changed or added to by the config. */
#include <strings.h>

#include "base/parse.h"
#include "config/agent_keys.h"
#include "config/block_rules.h"
#include "config/keys.h"
#include "config/look_keys.h"
#include "scene/binding.h"

/* Nothing hangs from what is loose. */
static const hex_tag body_tags[] = {{"loose", 1}};

/* The block `body`, as it is unless a plugin defines it. */
static const hex_block plain_body = {.name = HEX_BODY_NAME,
                                     .density = 1050,
                                     .color = 0xe8483c,
                                     .conductivity = 0.1,
                                     .tags = HEX_LIST(body_tags),
                                     .help = "The cell that an agent lives in."};

/* A number from 0 to 1, with 0 as a plugin would write it. */
static void read_share(hex_keys *keys, const char *key, double *share) {
    int32_t value = 0;
    if (hex_key_decimal(keys, key, 0, HEX_ONE, &value)) *share = value ? (double)value / HEX_ONE : HEX_ZERO;
}

/* "HEAT BLOCK", or "none". `name` is where the block's name is kept. */
static bool parse_phase_change(const char *text, int32_t *heat, const char **into, hex_name *name, hex_error *error) {
    *into = NULL;
    if (strcasecmp(text, "none") == 0) return true;
    char *copy = hex_copy_text(text), *rest = copy;
    const char *number = hex_next_word(&rest), *block = hex_next_word(&rest);
    bool sound = block && !hex_next_word(&rest)
                     ? hex_parse_int32(number, 0, HEX_MAX_HEAT, heat, error) && hex_name_init(name, block, error)
                     : hex_fail(error, "give a heat and a block, such as \"50 steam\", or \"none\"");
    free(copy);
    *into = name->text;
    return sound;
}

static void read_phase_changes(hex_keys *keys, hex_block *block, hex_name names[2]) {
    const char *text = hex_key_text(keys, "when_hot");
    if (text) hex_keys_check(keys, parse_phase_change(text, &block->hot_at, &block->hot_into, &names[0], keys->error));
    hex_key_integer(keys, "latent_heat", 0, HEX_MAX_HEAT, &block->latent_heat);
    text = hex_key_text(keys, "when_cold");
    if (text)
        hex_keys_check(keys, parse_phase_change(text, &block->cold_at, &block->cold_into, &names[1], keys->error));
}

static void read_properties(hex_keys *keys, hex_block *block) {
    int32_t value = 0;
    hex_key_choice(keys, "phase", hex_phase_names, &block->phase);
    if (hex_key_integer(keys, "density", 0, 1000000, &value)) block->density = value ? value : HEX_ZERO;
    hex_key_color(keys, &block->color);
    read_share(keys, "opacity", &block->opacity);
    if (hex_key_decimal(keys, "glow", 0, HEX_ONE, &value)) block->glow = (double)value / HEX_ONE;
    hex_key_integer(keys, "state", 0, UINT8_MAX, &block->state);
    bool heated = hex_key_integer(keys, "heat", 0, HEX_MAX_HEAT, &value);
    bool held = hex_key_integer(keys, "holds_heat", 0, HEX_MAX_HEAT, &value);
    if (heated || held) block->heat = value ? value : HEX_ZERO;
    block->holds_heat |= held;
    read_share(keys, "conductivity", &block->conductivity);
    read_share(keys, "cooling", &block->cooling);
    hex_key_boolean(keys, "needs_sky", &block->needs_sky);
    read_share(keys, "fluidity", &block->fluidity);
    if (hex_key_decimal(keys, "expansion", HEX_ONE, HEX_MOST_EXPANSION * HEX_ONE, &value))
        block->expansion = (double)value / HEX_ONE;
}

/* An empty value takes away what the plugin gave. */
static void read_description(hex_keys *keys, hex_block *block) {
    hex_name name;
    const char *text = hex_key_text(keys, "help");
    if (text && hex_keys_check(keys, hex_check_help(text, keys->error))) block->help = text;
    text = hex_key_text(keys, "group");
    if (text && hex_keys_check(keys, !text[0] || hex_name_init(&name, text, keys->error)))
        block->group = text[0] ? text : NULL;
}

static void read_tags(hex_keys *keys, hex_registry *registry, int32_t block) {
    for (size_t i = 0; keys->section && i < keys->section->entries.count; i++) {
        const char *key = keys->section->entries.items[i].key;
        int32_t value = 0, tag = 0;
        if (strncmp(key, "tag.", 4) == 0 && hex_key_integer(keys, key, INT32_MIN, INT32_MAX, &value) &&
            hex_keys_check(keys, hex_registry_tag(registry, key + 4, &tag, keys->error)))
            registry->blocks[block].tags[tag] = value;
    }
}

static bool define_block(hex_binding *binding, hex_block block, const char *origin, hex_error *error) {
    hex_keys keys = {.section = hex_document_find(binding->document, HEX_BLOCK_SECTION, block.name), .error = error};
    hex_name successors[2];
    int32_t id = 0;
    read_properties(&keys, &block);
    read_phase_changes(&keys, &block, successors);
    read_description(&keys, &block);
    hex_key_text(&keys, HEX_RULES_KEY); /* which the rules read, as they are bound */
    hex_key_text(&keys, HEX_DEFINED_BY_KEY);
    if (keys.failed) return false;
    if (!hex_registry_define_block(binding->registry, &block, &id, error))
        return hex_fail_at(error, "%s", keys.section ? keys.section->where : origin);
    if (binding->culprit) binding->registry->blocks[id].owner = binding->culprit->name;
    read_tags(&keys, binding->registry, id);
    hex_read_looks(&keys, &binding->registry->blocks[id].looks);
    return hex_keys_finish(&keys);
}

/* The first plugin that defines a block, or null. */
static const hex_module *definer_of(const hex_binding *binding, const char *name) {
    for (size_t i = 0; i < binding->plugins->count; i++) {
        const hex_module *module = binding->plugins->items[i].module;
        for (uint32_t k = 0; k < module->descriptor.block_count; k++)
            if (hex_same_name(module->descriptor.blocks[k].name, name)) return module;
    }
    return NULL;
}

static size_t count_block_sections(const hex_document *document) {
    size_t count = 0;
    for (size_t i = 0; i < document->sections.count; i++)
        count += document->sections.items[i].kind == HEX_BLOCK_SECTION;
    return count;
}

/* Heat spreads fastest among the first ids that are given out. If they will not go round, as with a library of
 * materials, the blocks that the shapes paint have them. Each is defined in full later, and keeps its id. */
static bool reserve_ids_for_shapes(hex_binding *binding, hex_error *error) {
    enum { QUICK_IDS = 16 };
    const hex_document *document = binding->document;
    int left = count_block_sections(document) > QUICK_IDS ? QUICK_IDS : 0;
    for (size_t i = 0; left && i < document->sections.count; i++) {
        const hex_section *shape = &document->sections.items[i];
        const hex_entry *entry = shape->kind == HEX_SHAPE_SECTION ? hex_section_get(shape, "block") : NULL;
        const hex_section *block = entry ? hex_document_find(document, HEX_BLOCK_SECTION, entry->value) : NULL;
        if (!block || hex_registry_block(binding->registry, block->name.text) != HEX_NO_BLOCK ||
            definer_of(binding, block->name.text))
            continue;
        int32_t id = 0;
        if (!hex_registry_define_block(binding->registry, &(hex_block){.name = block->name.text}, &id, error))
            return hex_fail_at(error, "%s", block->where);
        left--;
    }
    return true;
}

static bool define_plugin_blocks(hex_binding *binding, bool with_ids, hex_error *error) {
    for (size_t i = 0; i < binding->plugins->count; i++) {
        binding->culprit = &binding->plugins->items[i];
        const hex_module *module = binding->culprit->module;
        for (uint32_t k = 0; k < module->descriptor.block_count; k++) {
            const hex_block *block = &module->descriptor.blocks[k];
            if ((block->id != 0) != with_ids) continue;
            const hex_module *first = definer_of(binding, block->name);
            if (strcmp(first->path, module->path) != 0)
                return hex_fail(error, "%s: defines block \"%s\", and so does %s", module->path, block->name,
                                first->path);
            if (!define_block(binding, *block, module->path, error)) return false;
        }
    }
    binding->culprit = NULL;
    return true;
}

static bool define_impurity(hex_binding *binding, hex_impurity impurity, const char *origin, hex_error *error) {
    hex_keys keys = {.section = hex_document_find(binding->document, HEX_IMPURITY_SECTION, impurity.name),
                     .error = error};
    int32_t id = 0, fade = 0;
    hex_key_color(&keys, &impurity.color);
    read_share(&keys, "spread", &impurity.spread);
    if (hex_key_decimal(&keys, "fade", 0, HEX_ONE, &fade)) impurity.fade = (double)fade / HEX_ONE;
    const char *leaves = hex_key_text(&keys, "leaves");
    if (leaves) {
        impurity.leaves = strcasecmp(leaves, "none") == 0 ? NULL : leaves;
        hex_keys_check(&keys, hex_name_init(&(hex_name){0}, leaves, error));
    }
    return hex_keys_finish(&keys) &&
           (hex_registry_define_impurity(binding->registry, &impurity, &id, error) || hex_fail_at(error, "%s", origin));
}

static bool define_config_names(hex_binding *binding, hex_error *error) {
    const bool has_bodies = hex_has_agents(binding->document) && !definer_of(binding, HEX_BODY_NAME);
    if (!definer_of(binding, "air") && !define_block(binding, hex_plain_air, binding->document->path, error))
        return false;
    for (size_t i = 0; i < binding->document->sections.count; i++) {
        const hex_section *section = &binding->document->sections.items[i];
        const char *name = section->name.text;
        if (section->kind == HEX_BLOCK_SECTION && strcmp(name, "air") != 0 && !definer_of(binding, name) &&
            !(has_bodies && strcmp(name, HEX_BODY_NAME) == 0) &&
            !define_block(binding, (hex_block){.name = name}, section->where, error))
            return false;
        if (section->kind == HEX_IMPURITY_SECTION &&
            !define_impurity(binding, (hex_impurity){.name = name}, section->where, error))
            return false;
    }
    return !has_bodies || define_block(binding, plain_body, binding->document->path, error);
}

static bool define_plugin_impurities(hex_binding *binding, hex_error *error) {
    for (size_t i = 0; i < binding->plugins->count; i++) {
        binding->culprit = &binding->plugins->items[i];
        const hex_module *module = binding->culprit->module;
        for (uint32_t k = 0; k < module->descriptor.impurity_count; k++)
            if (!define_impurity(binding, module->descriptor.impurities[k], module->path, error)) return false;
    }
    binding->culprit = NULL;
    return true;
}

/* All is missing until it is defined again. But a block lives on while its rule does, even if a new version of the
 * plugin only adds logic to it. */
static void abandon_names(const hex_binding *binding) {
    hex_registry *registry = binding->registry;
    for (int32_t id = 0; id < registry->block_count; id++) {
        hex_block_record *block = &registry->blocks[id];
        if (id != HEX_OUTSIDE && block->name.text[0] && !hex_find_versions(binding->plugins, block->owner.text))
            hex_block_abandon(block);
    }
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++)
        if (registry->impurities[id].name.text[0]) hex_impurity_abandon(&registry->impurities[id]);
}

bool hex_bind_blocks(hex_binding *binding, hex_error *error) {
    abandon_names(binding);
    /* The blocks that ask for an id come first, so that no other is given it. */
    bool sound = define_plugin_blocks(binding, true, error) && reserve_ids_for_shapes(binding, error) &&
                 define_plugin_blocks(binding, false, error) && define_config_names(binding, error) &&
                 define_plugin_impurities(binding, error);
    hex_registry_link(binding->registry);
    return sound;
}
