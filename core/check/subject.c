/* Builds the config in which a plugin is checked: the user's, or else one with all that the plugin names. */
#include "check/subject.h"

#include <strings.h>

#include "base/file.h"
#include "base/mix.h"
#include "config/block_rules.h"
#include "config/ini_file.h"
#include "scene/plugin_search.h"

typedef struct builder {
    hex_subject *subject;
    hex_settings settings;
    hex_texts sources;
    hex_heartbeat *heartbeat;
    hex_error *error;
} builder;

static const struct {
    const char *name, *phase, *density;
} stand_ins[] = {{"some_solid", "solid", "2500"},    {"light_solid", "solid", "600"},
                 {"some_liquid", "liquid", "1000"},  {"light_liquid", "liquid", "700"},
                 {"heavy_liquid", "liquid", "3000"}, {"some_gas", "gas", "2"}};

/* Adds a section if there is none, and a key if it has none. Where there is no room, the check does without. */
static hex_section *ensure_section(const hex_subject *subject, const char *kind, const char *name, const char *key,
                                   const char *value) {
    hex_error unused;
    char *title = hex_format("%s%s%s", kind, name[0] ? "." : "", name);
    hex_section *section = hex_document_open(subject->document, title, subject->options->plugin, &unused);
    free(title);
    if (section && key && !hex_section_get(section, key))
        hex_section_put(section, key, value, subject->options->plugin, true, &unused);
    return section;
}

static void add_plugin(hex_subject *subject, hex_section *section, hex_module *module) {
    hex_error unused;
    hex_section_put(section, "enabled", module == subject->module ? "true" : "false", section->where, true, &unused);
    *HEX_PUSH(subject->plugins) = (hex_plugin_versions){.name = section->name, .module = module};
}

static bool find_files(builder *job, const hex_section *section, hex_plugin_files *files) {
    const hex_check_options *options = job->subject->options;
    const hex_plugin_search search = {job->subject->document, &job->settings.plugin_folders, options->shipped_plugins,
                                      &job->sources, options->install_paths};
    return hex_find_plugin(&search, section, files, job->error);
}

/* `image` is left for the caller to finish. */
static hex_module *load(builder *job, const char *path, hex_image *image) {
    *image = (hex_image){0};
    job->heartbeat->beats++;
    hex_module *module = hex_image_init(image, path, job->error)
                             ? hex_module_load(path, image, job->subject->options->trial_program, job->error)
                             : NULL;
    if (!module) hex_error_locate(job->error, "%s", path);
    return module;
}

static hex_module *load_other(builder *job, hex_plugin_files files) {
    const hex_check_options *options = job->subject->options;
    job->heartbeat->beats++;
    hex_plugin_load other = hex_load_plugin(files, &(hex_plugin_loader){.policy.install_paths = options->install_paths,
                                                                        .trial_program = options->trial_program});
    hex_module *module = hex_module_share(other.module);
    if (!module) hex_error_set(job->error, "%s", other.error);
    hex_plugin_load_finish(&other);
    return module;
}

/* The file's name without its ending, or "plugin" if that is no valid name. */
static hex_name name_of_file(const char *path) {
    const char *file = hex_file_name_of(path);
    char *stem = hex_format("%.*s", (int)strcspn(file, "."), file);
    hex_name name;
    hex_error unused;
    if (!hex_name_init(&name, stem, &unused)) name = (hex_name){"plugin"};
    free(stem);
    return name;
}

/* The plugin takes the place of any file of its name, so that a new build can be tried in an old scene. */
static bool load_plugins(builder *job) {
    hex_subject *subject = job->subject;
    const hex_name own = name_of_file(subject->options->plugin);
    for (size_t i = 0; i < subject->document->sections.count; i++) {
        hex_section *section = &subject->document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        hex_plugin_files files;
        const bool found = find_files(job, section, &files);
        const char *path = files.library ? files.library : files.shipped;
        const hex_entry *file = hex_section_get(section, "file");
        const bool is_own = strcmp(section->name.text, own.text) == 0 ||
                            (file && strcmp(name_of_file(file->value).text, own.text) == 0) ||
                            (path && hex_is_same_file(path, subject->options->plugin));
        hex_module *module = is_own ? subject->module : found ? load_other(job, files) : NULL;
        if (!module) return false;
        add_plugin(subject, section, module);
        if (is_own && !subject->name.text[0]) subject->name = section->name;
    }
    if (subject->name.text[0]) return true;
    hex_section *section = ensure_section(subject, "rule", own.text, NULL, NULL);
    if (section) add_plugin(subject, section, subject->module);
    subject->name = own;
    return section || hex_fail(job->error, "%s: has no room for another section", subject->document->path);
}

static bool defines(const hex_module *module, const char *name, int32_t id) {
    for (uint32_t i = 0; i < module->descriptor.block_count; i++)
        if (strcasecmp(module->descriptor.blocks[i].name, name) == 0 || (id && module->descriptor.blocks[i].id == id))
            return true;
    return false;
}

static bool is_taken(const hex_subject *subject, const char *name, int32_t id) {
    for (size_t i = 0; i < subject->plugins.count; i++)
        if (defines(subject->plugins.items[i].module, name, id)) return true;
    return false;
}

/* Takes a block from the plugin of its name, if there is one that defines it and clashes with none. */
static bool borrow_block(builder *job, const hex_name *name) {
    hex_subject *subject = job->subject;
    if (hex_document_find(subject->document, HEX_RULE_SECTION, name->text)) return false;
    const hex_section wanted = {HEX_RULE_SECTION, *name, *name, .title = "", .where = ""};
    hex_plugin_files files;
    hex_module *module = find_files(job, &wanted, &files) ? load_other(job, files) : NULL;
    bool fits = module && defines(module, name->text, 0);
    for (uint32_t i = 0; fits && i < module->descriptor.block_count; i++)
        fits = !is_taken(subject, module->descriptor.blocks[i].name, module->descriptor.blocks[i].id);
    hex_section *section = fits ? ensure_section(subject, "rule", name->text, NULL, NULL) : NULL;
    if (section) add_plugin(subject, section, module);
    return section;
}

static void supply_block(builder *job, const char *text) {
    hex_name name;
    hex_error unused;
    if (!text || !text[0] || !hex_name_init(&name, text, &unused) || is_taken(job->subject, text, 0)) return;
    if (strcmp(name.text, "air") == 0 || strcmp(name.text, "outside") == 0) return;
    if (job->subject->options->config && hex_document_find(job->subject->document, HEX_BLOCK_SECTION, text)) return;
    if (!borrow_block(job, &name)) ensure_section(job->subject, "block", name.text, NULL, NULL);
}

/* The name that a parameter has, from --set or by default; or null. */
static const char *text_of(const hex_subject *subject, const hex_parameter *param) {
    const hex_section *section = hex_document_find(subject->document, HEX_RULE_SECTION, subject->name.text);
    const hex_entry *entry = hex_section_get(section, param->name);
    return entry ? entry->value : param->text;
}

/* Each tag is on some of the stand-ins, with values small and large, and never on the first. */
static void supply_tag(const hex_subject *subject, const char *tag, uint32_t index) {
    static const char *const values[] = {"1", "2", "1", "7", "40", "255"};
    char *key = hex_format("tag.%s", tag);
    const uint64_t draw = hex_mix(subject->options->seed, index);
    for (size_t i = 1; i < HEX_COUNT(stand_ins); i++)
        if (hex_mix(draw, i) % 2 || i == 1 + index % (HEX_COUNT(stand_ins) - 1))
            ensure_section(subject, "block", stand_ins[i].name, key, values[hex_mix(~draw, i) % HEX_COUNT(values)]);
    free(key);
}

static void supply_names(builder *job) {
    hex_subject *subject = job->subject;
    const hex_descriptor *plugin = &subject->module->descriptor;
    for (uint32_t i = 0; i < plugin->block_count; i++) {
        supply_block(job, plugin->blocks[i].hot_into);
        supply_block(job, plugin->blocks[i].cold_into);
    }
    for (size_t i = 0; i < HEX_COUNT(stand_ins); i++) {
        ensure_section(subject, "block", stand_ins[i].name, "phase", stand_ins[i].phase);
        ensure_section(subject, "block", stand_ins[i].name, "density", stand_ins[i].density);
    }
    uint32_t impurities = plugin->impurity_count;
    for (uint32_t i = 0; i < plugin->param_count; i++) {
        const char *text = text_of(subject, &plugin->params[i]);
        if (plugin->params[i].type == HEX_BLOCK) supply_block(job, text);
        if (plugin->params[i].type == HEX_TAG) supply_tag(subject, text, i);
        if (plugin->params[i].type == HEX_IMPURITY && text && text[0] && impurities++ < HEX_MAX_IMPURITIES)
            ensure_section(subject, "impurity", text, NULL, NULL);
    }
    if (impurities < HEX_MAX_IMPURITIES / 2) ensure_section(subject, "impurity", "some_impurity", NULL, NULL);
}

static void add_named(hex_subject *subject, int32_t block) {
    if (block != HEX_OUTSIDE && hex_registry_has_block(subject->registry, (uint32_t)block))
        *HEX_PUSH(subject->named) = (uint16_t)block;
}

static void list_rules_and_ids(hex_subject *subject) {
    const hex_registry *registry = subject->registry = subject->binding.registry;
    const hex_descriptor *plugin = &subject->module->descriptor;
    const hex_rules *rules = &subject->binding.rules;
    const bool has_host_rule = rules->count && rules->items[0].is_hosts;
    subject->rules = has_host_rule ? rules->items + 1 : rules->items;
    subject->rule_count = (uint32_t)rules->count - has_host_rule;
    for (int32_t id = 0; id < registry->block_count; id++)
        if (id != HEX_OUTSIDE && registry->blocks[id].name.text[0]) *HEX_PUSH(subject->blocks) = (uint16_t)id;
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++)
        if (registry->impurities[id].name.text[0]) *HEX_PUSH(subject->impurities) = (uint16_t)id;
    add_named(subject, HEX_AIR);
    for (uint32_t i = 0; i < plugin->block_count; i++)
        add_named(subject, hex_registry_block(registry, plugin->blocks[i].name));
    for (uint32_t i = 0; subject->rule_count && i < plugin->param_count; i++)
        if (plugin->params[i].type == HEX_BLOCK) add_named(subject, subject->rules[0].params[i]);
}

static bool read_document(builder *job) {
    hex_subject *subject = job->subject;
    const hex_check_options *options = subject->options;
    subject->document = options->config
                            ? hex_read_ini(options->config, options->install_paths, &job->sources, job->error)
                            : hex_document_create(options->plugin);
    if (!subject->document) return false;
    ensure_section(subject, "world", "", "size", "1 1 1");
    for (size_t i = 0; i < options->overrides->count; i++)
        if (!hex_document_override(subject->document, options->overrides->items[i], job->error)) return false;
    return hex_add_named_rules(subject->document, job->error) &&
           hex_settings_init(&job->settings, subject->document, job->error);
}

bool hex_subject_init(hex_subject *subject, const hex_check_options *options, hex_heartbeat *heartbeat,
                      hex_error *error) {
    *subject = (hex_subject){.options = options};
    builder job = {.subject = subject, .heartbeat = heartbeat, .error = error};
    subject->module = load(&job, options->plugin, &subject->image);
    if (!subject->module || !read_document(&job) || !load_plugins(&job)) return false;
    const int32_t limit = job.settings.engine.time_limit;
    subject->time_limit = (double)(limit ? limit : HEX_TIME_LIMIT) / HEX_ONE;

    /* Even a scene that lacks them must not leave a rule untried. */
    const hex_descriptor *plugin = &subject->module->descriptor;
    for (uint32_t i = 0; i < plugin->rule_count; i++) {
        supply_block(&job, plugin->rules[i].block);
        supply_block(&job, plugin->rules[i].near);
    }
    if (!options->config) supply_names(&job);
    if (!hex_binding_init(&subject->binding, subject->document, &subject->plugins, NULL, error)) return false;
    list_rules_and_ids(subject);
    return true;
}
