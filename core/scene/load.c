/* Reads a config and its plugins from their files. */
#include "scene/load.h"

#include <strings.h>

#include "base/file.h"
#include "config/block_rules.h"
#include "config/glaze_keys.h"
#include "config/ini_file.h"

static bool are_same(const char *path, const char *other) {
    return path && other ? strcmp(path, other) == 0 : path == other;
}

static size_t load_of(hex_scene_load *loaded, hex_plugin_files files) {
    for (size_t i = 0; i < loaded->loads.count; i++) {
        const hex_plugin_files *known = &loaded->loads.items[i].files;
        if (are_same(known->library, files.library) && are_same(known->source, files.source) &&
            are_same(known->shipped, files.shipped))
            return i + 1;
    }
    *HEX_PUSH(loaded->loads) = (hex_plugin_load){.files = files};
    return loaded->loads.count;
}

static const char *name_in_package(const char *path, const char *folder) {
    if (!path || strncmp(path, folder, strlen(folder)) != 0) return NULL;
    for (path += strlen(folder); strncmp(path, "/./", 3) == 0;) path += 2;
    return path + 1;
}

/* For a rule of a config that came in a world's file. `files` is null if none were found. */
static bool is_allowed(const hex_source_policy *policy, const hex_section *section, const hex_plugin_files *files,
                       hex_error *error) {
    if (!files)
        return hex_fail(error, "%s is off, and its blocks are inert, since its code is neither shipped nor in the file",
                        section->title);
    const char *name = name_in_package(files->source, policy->package_folder);
    if (!name) name = name_in_package(files->library, policy->package_folder);
    return !name || policy->trusts_package ||
           hex_fail(error, "%s is off, and its blocks are inert; %s came with the world, and runs only with --trust",
                    section->title, name);
}

static void find_candidates(hex_scene_load *loaded, hex_plugin_candidates *candidates, const hex_plugin_search *search,
                            const hex_source_policy *policy) {
    for (size_t i = 0; i < search->document->sections.count; i++) {
        const hex_section *section = &search->document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        hex_error error;
        hex_plugin_files files;
        bool found = hex_find_plugin(search, section, &files, &error);
        if (policy->package_folder) found = is_allowed(policy, section, found ? &files : NULL, &error);
        *HEX_PUSH(*candidates) = (hex_plugin_candidate){.name = section->name,
                                                        .load = found ? load_of(loaded, files) : 0,
                                                        .error = found ? NULL : hex_copy_text(error.text)};
    }
}

static bool is_among(const hex_plugin_files *files, const char *path) {
    const char *const all[] = {files->library, files->source, files->shipped};
    for (size_t i = 0; i < HEX_COUNT(all); i++)
        if (all[i] && hex_is_same_file(all[i], path)) return true;
    return false;
}

static void list_unused(hex_scene_load *loaded, const hex_plugin_search *search) {
    hex_texts all = hex_list_plugins(search);
    for (size_t i = 0; i < all.count; i++) {
        bool used = false;
        for (size_t k = 0; k < loaded->loads.count; k++) used |= is_among(&loaded->loads.items[k].files, all.items[i]);
        if (!used) hex_texts_add(&loaded->unused, hex_copy_text(all.items[i]));
    }
    hex_texts_finish(&all);
}

/* The first config that is sound gives the unused plugins, and the engine's settings. */
static bool search_for(hex_scene_load *loaded, const hex_load_request *request, const hex_document *document,
                       hex_plugin_candidates *candidates, hex_engine *engine) {
    hex_settings settings;
    if (!hex_settings_init(&settings, document, &loaded->error)) return false;
    const hex_plugin_search search = {document, &settings.plugin_folders, request->shipped_plugins, &loaded->sources,
                                      request->policy.install_paths};
    find_candidates(loaded, candidates, &search, &request->policy);
    if (!engine->time_limit) {
        if (!request->policy.package_folder) list_unused(loaded, &search);
        *engine = settings.engine;
        if (!engine->time_limit) engine->time_limit = HEX_TIME_LIMIT;
    }
    hex_settings_finish(&settings);
    return true;
}

static void fill_candidates(hex_scene_load *loaded, hex_plugin_candidates *candidates) {
    for (size_t i = 0; i < candidates->count; i++) {
        hex_plugin_candidate *candidate = &candidates->items[i];
        if (!candidate->load) continue;
        const hex_plugin_load *load = &loaded->loads.items[candidate->load - 1];
        candidate->module = load->module;
        if (load->error) candidate->error = hex_copy_text(load->error);
    }
}

static void remove_section(hex_document *document, const hex_section *found) {
    const size_t at = (size_t)(found - document->sections.items);
    hex_section *section = &document->sections.items[at];
    hex_section_finish(section);
    memmove(section, section + 1, (--document->sections.count - at) * sizeof *section);
}

/* What only changes a plugin's block would by itself define another of that name. */
static void leave_out_blocks_of(hex_document *document, const char *rule) {
    for (size_t i = document->sections.count; i-- > 0;) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind != HEX_BLOCK_SECTION) continue;
        const hex_entry *owner = hex_section_get(section, HEX_DEFINED_BY_KEY);
        if (owner ? strcasecmp(owner->value, rule) == 0
                  : strcmp(section->name.text, rule) == 0 && !hex_section_get(section, HEX_RULES_KEY))
            remove_section(document, section);
    }
}

/* The world goes on as if the config lacked those sections, so their blocks are inert. */
static void leave_out_banned(hex_scene_load *loaded, const hex_source_policy *policy) {
    size_t kept = 0;
    for (size_t i = 0; i < loaded->candidates.count; i++) {
        const hex_plugin_candidate candidate = loaded->candidates.items[i];
        if (candidate.load ? !hex_plugin_load_is_banned(&loaded->loads.items[candidate.load - 1])
                           : !policy->package_folder) {
            loaded->candidates.items[kept++] = candidate;
            continue;
        }
        *HEX_PUSH(loaded->banned) = candidate;
        hex_document *document = loaded->document;
        remove_section(document, hex_document_find(document, HEX_RULE_SECTION, candidate.name.text));
        if (!candidate.load) leave_out_blocks_of(document, candidate.name.text);
    }
    loaded->candidates.count = kept;
}

static bool is_unfinished(const hex_scene_load *loaded, const hex_plugin_load *earlier) {
    if (!earlier->stamp) return false;
    for (const hex_plugin_load *load = loaded->loads.items; load && load < loaded->loads.items + loaded->loads.count;
         load++)
        if (strcmp(load->path, earlier->path) == 0 || is_among(&load->files, earlier->path)) return !load->stamp;
    return hex_texts_contain(&loaded->sources, earlier->path);
}

static hex_document *read_document(hex_scene_load *loaded, const hex_load_request *request) {
    hex_document *document =
        request->given ? request->given
                       : hex_read_ini(request->path, request->policy.install_paths, &loaded->sources, &loaded->error);
    for (size_t i = 0; document && i < request->overrides->count; i++)
        if (!hex_document_override(document, request->overrides->items[i], &loaded->error)) {
            hex_document_destroy(document);
            document = NULL;
        }
    /* One that is given has been through here before, and may lack a rule on purpose. */
    if (!document || request->given || hex_add_named_rules(document, &loaded->error)) return document;
    hex_document_destroy(document);
    return NULL;
}

static bool check_texture(hex_scene_load *loaded, const hex_document *document) {
    hex_glaze_recipe recipe = {0};
    const bool sound = hex_read_texture(document, &recipe, NULL, &loaded->error);
    if (recipe.texture_name) hex_texts_add(&loaded->sources, hex_copy_text(recipe.texture_name));
    hex_glaze_recipe_finish(&recipe);
    return sound;
}

hex_scene_load *hex_scene_load_create(const hex_load_request *request) {
    hex_scene_load *loaded = hex_new(1, sizeof *loaded);
    hex_engine engine = {0};
    hex_document *document = read_document(loaded, request);
    if (document && check_texture(loaded, document) &&
        search_for(loaded, request, document, &loaded->candidates, &engine))
        loaded->document = document;
    else
        hex_document_destroy(document);
    if (request->standing) search_for(loaded, request, request->standing, &loaded->standing, &engine);

    hex_plugin_loader loader = {.policy = request->policy,
                                .trial_program = request->trial_program,
                                .time_limit = (double)engine.time_limit / HEX_ONE,
                                .earlier = request->earlier ? &request->earlier->loads : NULL,
                                .cancelled = request->cancelled,
                                .watched = &loaded->sources,
                                .notes = &loaded->notes};
    loader.policy.waits_for_kernels &= engine.row_kernels;
    loaded->cut_short = !hex_load_plugins(&loaded->loads, &loader);
    fill_candidates(loaded, &loaded->candidates);
    fill_candidates(loaded, &loaded->standing);
    leave_out_banned(loaded, &request->policy);
    for (size_t i = 0; request->earlier && i < request->earlier->loads.count; i++)
        loaded->unfinished |= is_unfinished(loaded, &request->earlier->loads.items[i]);
    return loaded;
}

static char *copy_error(const char *error) { return error ? hex_copy_text(error) : NULL; }

static hex_plugin_candidates copy_candidates(const hex_plugin_candidates *candidates) {
    hex_plugin_candidates copy = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        *HEX_PUSH(copy) = candidates->items[i];
        copy.items[i].error = copy_error(candidates->items[i].error);
    }
    return copy;
}

hex_scene_load *hex_scene_load_copy(const hex_scene_load *loaded) {
    hex_scene_load *copy = hex_new(1, sizeof *copy);
    *copy = (hex_scene_load){.document = loaded->document ? hex_document_copy(loaded->document) : NULL,
                             .error = loaded->error,
                             .candidates = copy_candidates(&loaded->candidates),
                             .standing = copy_candidates(&loaded->standing),
                             .banned = copy_candidates(&loaded->banned)};
    for (size_t i = 0; i < loaded->loads.count; i++)
        *HEX_PUSH(copy->loads) = hex_plugin_load_copy(&loaded->loads.items[i]);
    for (size_t i = 0; i < loaded->unused.count; i++)
        hex_texts_add(&copy->unused, hex_copy_text(loaded->unused.items[i]));
    return copy;
}

static void finish_candidates(hex_plugin_candidates *candidates) {
    for (size_t i = 0; i < candidates->count; i++) free(candidates->items[i].error);
    free(candidates->items);
}

void hex_scene_load_destroy(hex_scene_load *loaded) {
    if (!loaded) return;
    for (size_t i = 0; i < loaded->loads.count; i++) hex_plugin_load_finish(&loaded->loads.items[i]);
    free(loaded->loads.items);
    finish_candidates(&loaded->candidates);
    finish_candidates(&loaded->standing);
    finish_candidates(&loaded->banned);
    hex_texts_finish(&loaded->sources);
    hex_texts_finish(&loaded->unused);
    hex_texts_finish(&loaded->notes);
    hex_document_destroy(loaded->document);
    free(loaded);
}
