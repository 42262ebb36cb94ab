/* Loads a plugin in a child process, which hands back its descriptor as JSON. */
#include "cli/plugin_info.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "host/module.h"
#include "host/trial.h"
#include "scene/plugin_search.h"
#include "world/registry.h"

static json_t *text_json(const char *text) {
    if (!text) return json_null();
    char *copy = hex_copy_text(text);
    hex_make_printable(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

static json_t *number_json(const hex_parameter *param, double number) {
    return param->type == HEX_DECIMAL ? json_real(number) : json_integer((json_int_t)number);
}

static json_t *describe_param(const hex_parameter *param) {
    static const char *const types[] = {"integer", "boolean", "decimal", "block", "impurity", "tag", "counter"};
    const bool is_number = param->type == HEX_INTEGER || param->type == HEX_DECIMAL;
    const bool has_range = is_number && (param->min != INT32_MIN || param->max != INT32_MAX);
    json_t *value = is_number                    ? number_json(param, param->value)
                    : param->type == HEX_BOOLEAN ? json_boolean(param->value != 0)
                                                 : text_json(param->text);
    return json_pack("{s:o, s:s, s:o, s:o?, s:o?, s:o}", "name", text_json(param->name), "type", types[param->type],
                     "default", value, "min", has_range ? number_json(param, param->min) : NULL, "max",
                     has_range ? number_json(param, param->max) : NULL, "help", text_json(param->help));
}

static json_t *describe_rule(const hex_rule *rule, bool has_kernel) {
    static const char *const solids[] = {
        [HEX_FIXED] = "fixed", [HEX_COHESIVE] = "cohesive", [HEX_LOOSE] = "loose", [HEX_RIGID] = "rigid"};
    return json_pack("{s:o, s:o, s:i, s:i, s:o, s:f, s:i, s:b, s:b, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:b}", "name",
                     text_json(rule->name), "block", text_json(rule->block), "reach", rule->reach, "priority",
                     rule->priority, "near", text_json(rule->near), "chance", rule->chance, "every", rule->every,
                     "levels", rule->levels, "flows", rule->flows, "drag", text_json(rule->drag), "solid",
                     solids[rule->solid], "roots", text_json(rule->roots), "wind", text_json(rule->wind), "wind_toward",
                     text_json(rule->wind_toward), "carried", text_json(rule->carried), "applies_to",
                     text_json(rule->applies_to), "kernel", has_kernel);
}

static json_t *describe_block(const hex_block *block) {
    json_t *tags = json_object();
    for (uint32_t i = 0; i < block->tags.count; i++)
        json_object_set_new(tags, block->tags.items[i].name, json_integer(block->tags.items[i].value));
    const char *phase = block->phase >= HEX_SOLID && block->phase <= HEX_GAS ? hex_phase_names[block->phase] : "?";
    return json_pack("{s:o, s:s, s:f, s:o, s:o, s:o}", "name", text_json(block->name), "phase", phase, "expansion",
                     block->expansion > 1 ? block->expansion : 1, "tags", tags, "help", text_json(block->help), "group",
                     text_json(block->group));
}

static json_t *describe(const hex_descriptor *plugin, const char *problem) {
    json_t *blocks = json_array(), *impurities = json_array(), *rules = json_array(), *params = json_array();
    for (uint32_t i = 0; i < plugin->block_count; i++)
        json_array_append_new(blocks, describe_block(&plugin->blocks[i]));
    for (uint32_t i = 0; i < plugin->impurity_count; i++)
        json_array_append_new(impurities, json_pack("{s:o}", "name", text_json(plugin->impurities[i].name)));
    for (uint32_t i = 0; i < plugin->rule_count; i++)
        json_array_append_new(rules, describe_rule(&plugin->rules[i], plugin->kernels[i]));
    for (uint32_t i = 0; i < plugin->param_count; i++)
        json_array_append_new(params, describe_param(&plugin->params[i]));
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "error", text_json(problem), "help", text_json(plugin->help),
                     "blocks", blocks, "impurities", impurities, "rules", rules, "parameters", params);
}

/* A block's properties are checked only as a world takes it in. */
static bool check_blocks(const hex_descriptor *plugin, hex_error *error) {
    hex_registry *registry = hex_registry_create();
    bool sound = true;
    int32_t id = 0;
    for (uint32_t i = 0; sound && i < plugin->block_count; i++)
        sound = hex_registry_define_block(registry, &plugin->blocks[i], &id, error);
    for (uint32_t i = 0; sound && i < plugin->impurity_count; i++)
        sound = hex_registry_define_impurity(registry, &plugin->impurities[i], &id, error);
    hex_registry_destroy(registry);
    return sound;
}

typedef struct description_job {
    const char *path;
    const hex_image *image, *kernels;
    const char *trial_program;
    int answer;
} description_job;

static void describe_in_child(void *context) {
    const description_job *job = context;
    hex_error error;
    hex_module *module = hex_module_load(job->path, job->image, job->trial_program, &error);
    if (module && job->kernels->bytes.count && hex_module_load_kernels(module, job->kernels, &error))
        hex_module_take_kernels(module);
    const bool sound = module && check_blocks(&module->descriptor, &error);
    json_dumpfd(sound ? describe(&module->descriptor, NULL) : describe(&(hex_descriptor){0}, error.text), job->answer,
                0);
}

static json_t *ask_child(const char *path, const hex_image *image, const hex_image *kernels,
                         const char *trial_program) {
    const int answer = memfd_create("hexworld-survey", MFD_CLOEXEC);
    description_job job = {path, image, kernels, trial_program, answer};
    /* What the plugin prints is dropped, so that it cannot garble the list. */
    const hex_child_options options = {.function = describe_in_child, .context = &job, .captures_output = true};
    hex_child child;
    const int failure = answer < 0 ? errno : hex_child_start(&child, &options);
    hex_error error;
    json_t *description = NULL;
    if (failure) {
        hex_error_set(&error, "cannot start a process to try it in: %s", strerror(failure));
    } else {
        const bool ended = hex_child_wait(&child, 3 * HEX_TRIAL_SECONDS, NULL);
        lseek(answer, 0, SEEK_SET);
        description = json_loadfd(answer, 0, NULL);
        hex_error_set(&error, "%s as it was read",
                      !ended                      ? "hung"
                      : WIFSIGNALED(child.status) ? "crashed"
                                                  : "ended the process");
    }
    if (answer >= 0) close(answer);
    return description ? description : describe(&(hex_descriptor){0}, error.text);
}

json_t *hex_describe_plugin(hex_plugin_files files, const hex_install_paths *install_paths, const char *trial_program) {
    const hex_toolchain tools = {.install_paths = install_paths};
    hex_plugin_source *source =
        files.source ? hex_plugin_source_create(files.source, files.library, &tools, NULL) : NULL;
    const char *path = source ? files.source : files.library ? files.library : files.shipped;
    hex_image image = {0}, kernels = {0};
    hex_error error;
    const bool found =
        source ? hex_plugin_source_build(source, &tools, &image, &error) : hex_image_init(&image, path, &error);
    if (found && source) hex_plugin_source_build_kernels(source, &tools, &kernels, &error);
    char *name = hex_stem_of(hex_file_name_of(path));
    json_t *plugin = json_pack("{s:o, s:o}", "name", text_json(name), "file", text_json(path));
    json_object_update_new(plugin, found ? ask_child(path, &image, &kernels, trial_program)
                                         : describe(&(hex_descriptor){0}, error.text));
    free(name);
    hex_image_finish(&kernels);
    hex_image_finish(&image);
    hex_plugin_source_destroy(source);
    return plugin;
}

hex_texts hex_plugins_in(const hex_texts *folders, const hex_install_paths *install_paths) {
    hex_texts looked_at = {0};
    hex_texts paths = hex_list_plugins(
        &(hex_plugin_search){.folders = folders, .sources = &looked_at, .install_paths = install_paths});
    hex_texts_finish(&looked_at);
    return paths;
}
