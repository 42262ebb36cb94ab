/* `hexworld rules`: lists the plugins that a scene can use, and its reactions. */
#include "base/file.h"
#include "cli/plugin_info.h"
#include "cli/shared_options.h"
#include "config/block_rules.h"
#include "config/ini_file.h"
#include "daemon/report.h"

typedef struct listing {
    const hex_command_line *line;
    hex_texts paths; /* of each plugin */
    json_t *plugins, *reactions;
} listing;

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* Finds or adds the plugin. It is known by its library if it has one, even while its source stands in for that. */
static json_t *entry_of(listing *list, hex_plugin_files files) {
    const char *path = files.library ? files.library : files.source ? files.source : files.shipped;
    for (size_t i = 0; i < list->paths.count; i++)
        if (strcmp(hex_file_name_of(list->paths.items[i]), hex_file_name_of(path)) == 0 &&
            hex_is_same_file(list->paths.items[i], path))
            return json_array_get(list->plugins, i);
    json_t *plugin = hex_describe_plugin(files, &list->line->install_paths, list->line->scene.trial_program);
    json_object_update_new(plugin, json_pack("{s:[], s:n}", "sections", "hidden_by"));
    hex_texts_add(&list->paths, hex_copy_text(path));
    json_array_append_new(list->plugins, plugin);
    return plugin;
}

/* The first of its name is what a section would load from the folders, which may be a later folder's file. */
static json_t *entry_for(listing *list, const hex_texts *folders, const char *path) {
    hex_texts looked_at = {0};
    const hex_plugin_search search = {
        .folders = folders, .sources = &looked_at, .install_paths = &list->line->install_paths};
    hex_plugin_files files = hex_files_named_as(&search, path);
    const bool is_first =
        (files.library && strcmp(files.library, path) == 0) || (files.source && strcmp(files.source, path) == 0);
    if (!is_first)
        files = hex_is_source(path) ? (hex_plugin_files){.source = path} : (hex_plugin_files){.library = path};
    json_t *plugin = entry_of(list, files);
    hex_texts_finish(&looked_at);
    return plugin;
}

static void add_folders(listing *list, const hex_texts *folders) {
    hex_texts paths = hex_plugins_in(folders, &list->line->install_paths);
    for (size_t i = 0; i < paths.count; i++) {
        json_t *plugin = entry_for(list, folders, paths.items[i]), *first = NULL;
        size_t index = 0;
        json_array_foreach (list->plugins, index, first)
            if (strcmp(text_of(first, "name"), text_of(plugin, "name")) == 0) break;
        if (first != plugin) json_object_set(plugin, "hidden_by", json_object_get(first, "file"));
    }
    hex_texts_finish(&paths);
}

/* A section's plugin may lie outside the folders. One that is missing is told, and the list goes on. */
static void add_sections(listing *list, const hex_plugin_search *search) {
    for (size_t i = 0; i < search->document->sections.count; i++) {
        const hex_section *section = &search->document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        hex_error error;
        hex_plugin_files files;
        if (hex_find_plugin(search, section, &files, &error))
            json_array_append_new(json_object_get(entry_of(list, files), "sections"), json_string(section->name.text));
        else
            fprintf(stderr, "hexworld: warning: %s\n", error.text);
    }
}

static void add_shipped(listing *list) {
    hex_texts folders = {0};
    char *copy = hex_copy_text(list->line->scene.shipped_plugins), *rest = NULL;
    for (char *folder = strtok_r(copy, ":", &rest); folder; folder = strtok_r(NULL, ":", &rest))
        hex_texts_add(&folders, hex_copy_text(folder));
    add_folders(list, &folders);
    hex_texts_finish(&folders);
    free(copy);
}

static bool add_config(listing *list, const char *path, hex_error *error) {
    const hex_scene_options *options = &list->line->scene;
    hex_texts sources = {0};
    hex_document *document = hex_read_ini(path, &list->line->install_paths, &sources, error);
    bool sound = document;
    for (size_t i = 0; sound && i < options->overrides.count; i++)
        sound = hex_document_override(document, options->overrides.items[i], error);
    hex_settings settings;
    sound = sound && hex_add_named_rules(document, error) && hex_settings_init(&settings, document, error);
    if (sound) {
        add_folders(list, &settings.plugin_folders);
        add_shipped(list);
        add_sections(list, &(hex_plugin_search){document, &settings.plugin_folders, options->shipped_plugins, &sources,
                                                &list->line->install_paths});
        json_t *reactions = hex_report_reactions(document);
        json_array_extend(list->reactions, reactions);
        json_decref(reactions);
        hex_settings_finish(&settings);
    }
    hex_document_destroy(document);
    hex_texts_finish(&sources);
    return sound;
}

static bool gather(listing *list, hex_error *error) {
    const char *path = list->line->scene.path;
    struct stat status;
    if (hex_is_folder(path))
        add_folders(list, &(hex_texts){.items = (char **)&path, .count = 1});
    else if ((hex_ends_with(path, ".so") || hex_is_source(path)) && lstat(path, &status) == 0)
        entry_for(list, &(hex_texts){0}, path);
    else
        return add_config(list, path, error);
    return true;
}

static void print_value(const char *before, const json_t *value) {
    fputs(before, stdout);
    if (json_is_number(value))
        printf("%.10g", json_number_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", stdout);
    else
        fputs(json_is_string(value) ? json_string_value(value) : "unset", stdout);
}

static void print_block(json_t *block) {
    printf("  block      %s: %s", text_of(block, "name"), text_of(block, "phase"));
    const json_t *expansion = json_object_get(block, "expansion");
    if (json_number_value(expansion) > 1) print_value(", expansion ", expansion);
    const char *tag = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(block, "tags"), tag, value)
        printf(", %s %lld", tag, json_integer_value(value));
    if (text_of(block, "help")) printf("  %s", text_of(block, "help"));
}

static void print_impurity(json_t *impurity) { printf("  impurity   %s", text_of(impurity, "name")); }

static void print_rule(json_t *rule) {
    static const struct {
        const char *key, *label;
        double usual;
    } numbers[] = {
        {"reach", ", reach ", 1}, {"priority", ", priority ", 0}, {"chance", ", chance ", 1}, {"every", ", every ", 1}};
    const char *name = text_of(rule, "name");
    const char *block = text_of(rule, "block"), *param = text_of(rule, "applies_to");
    printf("  rule       %s%son %s", name ? name : "", name ? ": " : "", block ? block : "");
    if (param) printf("%swhat its parameter \"%s\" names", block ? " and " : "", param);
    if (text_of(rule, "near")) printf(", near %s", text_of(rule, "near"));
    for (size_t i = 0; i < HEX_COUNT(numbers); i++) {
        const json_t *value = json_object_get(rule, numbers[i].key);
        if (json_number_value(value) != numbers[i].usual) print_value(numbers[i].label, value);
    }
    if (json_is_true(json_object_get(rule, "levels"))) fputs(", levelled", stdout);
    if (json_is_true(json_object_get(rule, "flows"))) fputs(", flows", stdout);
    if (text_of(rule, "drag")) printf(", dragged by %s", text_of(rule, "drag"));
    if (strcmp(text_of(rule, "solid"), "fixed") != 0) printf(", %s", text_of(rule, "solid"));
    if (text_of(rule, "roots")) printf(", rooted by %s", text_of(rule, "roots"));
    if (text_of(rule, "wind")) printf(", blows at %s", text_of(rule, "wind"));
    if (text_of(rule, "wind_toward")) printf(" toward %s", text_of(rule, "wind_toward"));
    if (text_of(rule, "carried")) printf(" with what has the tag of %s", text_of(rule, "carried"));
    if (json_is_true(json_object_get(rule, "kernel"))) fputs(", with a row kernel", stdout);
}

static void print_param(json_t *param) {
    printf("  parameter  %s", text_of(param, "name"));
    print_value(" = ", json_object_get(param, "default"));
    printf(" (%s", text_of(param, "type"));
    if (json_is_number(json_object_get(param, "min"))) {
        print_value(", ", json_object_get(param, "min"));
        print_value(" to ", json_object_get(param, "max"));
    }
    putchar(')');
    if (text_of(param, "help")) printf("  %s", text_of(param, "help"));
}

static void print_section(json_t *name) { printf("  loaded by  [rule.%s]", json_string_value(name)); }

static void print_each(const json_t *plugin, const char *key, void (*print)(json_t *item)) {
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(plugin, key), index, item) {
        print(item);
        putchar('\n');
    }
}

static void print_plugin(json_t *plugin) {
    const char *help = text_of(plugin, "help");
    printf("%s%s%s\n  file       %s\n", text_of(plugin, "name"), help ? ": " : "", help ? help : "",
           text_of(plugin, "file"));
    if (text_of(plugin, "error")) printf("  broken     %s\n", text_of(plugin, "error"));
    if (text_of(plugin, "hidden_by")) printf("  hidden by  %s\n", text_of(plugin, "hidden_by"));
    print_each(plugin, "sections", print_section);
    print_each(plugin, "blocks", print_block);
    print_each(plugin, "impurities", print_impurity);
    print_each(plugin, "rules", print_rule);
    print_each(plugin, "parameters", print_param);
}

static void print_reaction(json_t *reaction) {
    json_t *keys = json_object_get(reaction, "keys"), *value = NULL;
    const char *help = text_of(keys, "help"), *key = NULL;
    printf("[reaction.%s]%s%s", text_of(reaction, "name"), help ? ": " : "", help ? help : "");
    json_object_foreach (keys, key, value)
        if (strcmp(key, "help") != 0) printf("\n  %-10s %s", key, json_string_value(value));
}

static int list_rules(const hex_command_line *line, hex_error *error) {
    listing list = {.line = line, .plugins = json_array(), .reactions = json_array()};
    json_t *report = json_pack("{s:o, s:o}", "plugins", list.plugins, "reactions", list.reactions);
    const bool sound = gather(&list, error);
    if (sound && line->json) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
        putchar('\n');
    } else if (sound) {
        print_each(report, "plugins", print_plugin);
        print_each(report, "reactions", print_reaction);
        if (list.paths.count == 0) fprintf(stderr, "hexworld: %s holds no plugins\n", line->scene.path);
    }
    json_decref(report);
    hex_texts_finish(&list.paths);
    return sound ? HEX_EXIT_OK : HEX_EXIT_FAILED;
}

static const hex_option option_table[] = {
    HEX_JSON_OPTION("print one JSON object, with the lists `plugins` and `reactions`"),
    HEX_SET_OPTION,
    {0},
};

const hex_command hex_rules_command = {
    .syntax = {.name = "rules",
               .summary = "list the plugins, with their blocks and parameters",
               .usage = "[CONFIG | FOLDER | PLUGIN.so | SOURCE] [OPTION]...",
               .description = "Lists the plugins in a config's folders and then the shipped ones, with their blocks, "
                              "impurities, rules and parameters, or with why they do not load; and then its reactions. "
                              "The default config is "
                              "the island. Given a folder or a plugin, it lists only that.",
               .options = option_table,
               .operands.files = "*.ini *.so " HEX_SOURCE_PATTERNS},
    .most_operands = 1,
    .expected = "at most one config file",
    .takes_scene = true,
    .run = list_rules,
};
