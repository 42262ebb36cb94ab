/* Gives each file a name in the package: the one that it has under the config's folder, if it lies there. */
#include "package/collection.h"

#include <string.h>

#include "base/file.h"
#include "config/block_rules.h"
#include "config/file_scene.h"
#include "config/ini_edit.h"
#include "package/confinement.h"
#include "package/stored_scene.h"
#include "scene/stamp_folder.h"

enum { TOP }; /* the index of the config that is opened */

typedef struct collector {
    const hex_scene *scene;
    const hex_document *config;
    hex_package *package;
    hex_texts originals; /* the real path of each of the package's files */
    char *home;          /* the real path of the config's folder */
    hex_error *error;
} collector;

static char *real_path(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : hex_copy_text(path);
}

/* With the links in its folder followed, but under the file's own name, which may say its format. */
static char *real_place(const char *path) {
    char *folder = hex_folder_of(path), *real = real_path(folder);
    char *place = hex_format("%s/%s", strcmp(real, "/") == 0 ? "" : real, hex_file_name_of(path));
    free(real);
    free(folder);
    return place;
}

/* What follows the folder in the path, or null if the path is not in it. */
static const char *within(const char *folder, const char *path) {
    const size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, size) == 0 && path[size] == '/' ? path + size + 1 : NULL;
}

/* Names last as long as the package, though its files move. */
static const char *name_of(const collector *job, const char *path) {
    for (size_t i = 0; i < job->originals.count; i++)
        if (hex_is_same_file(job->originals.items[i], path)) return job->package->files.items[i].name;
    return NULL;
}

static bool is_free(const collector *job, const char *name) {
    return name && hex_is_packed_name(name) && !hex_package_collision(job->package, name);
}

static const char *add_as(collector *job, const char *path, const char *name) {
    const hex_packed_file *known = hex_package_find(job->package, name);
    if (known && hex_is_same_file(job->originals.items[known - job->package->files.items], path)) return known->name;
    hex_bytes bytes = {0};
    const bool is_read = hex_read_plain_file(path, HEX_MOST_PACKED_BYTES, &bytes, job->error);
    if (!is_read) free(bytes.items);
    if (!is_read || !hex_package_add(job->package, name, bytes, job->error)) {
        hex_error_locate(job->error, "%s", path);
        return NULL;
    }
    hex_texts_add(&job->originals, hex_copy_text(path));
    return job->package->files.items[job->package->files.count - 1].name;
}

static const char *add_file(collector *job, const char *path) {
    const char *known = name_of(job, path);
    if (known) return known;
    char *place = real_place(path), *stem = hex_plain_stem(path), *name = NULL;
    const char *own = within(job->home, place), *file = hex_file_name_of(path), *dot = strrchr(file, '.');
    if (!own) own = within(job->scene->options.policy.install_paths->scenes, place);
    char *plain = hex_is_packed_name(file) ? hex_copy_text(file) : hex_format("%s%.9s", stem, dot ? dot : "");
    name = is_free(job, own) ? hex_copy_text(own) : hex_format("files/%s", plain);
    for (int number = 2; hex_package_collision(job->package, name); number++) {
        free(name);
        name = hex_format("files-%d/%s", number, plain);
    }
    known = add_as(job, path, name);
    free(name);
    free(plain);
    free(stem);
    free(place);
    return known;
}

/* From the folder of one packed file to another. */
static char *way_between(const char *from, const char *to) {
    for (size_t size = 0; from[size = strcspn(from, "/")] && strncmp(from, to, size + 1) == 0;)
        from += size + 1, to += size + 1;
    hex_bytes way = {0};
    for (; *from; from++)
        if (*from == '/') hex_bytes_add(&way, "../", 3);
    if (!way.count && !hex_is_stamp_path(to)) hex_bytes_add(&way, "./", 2);
    hex_bytes_add(&way, to, strlen(to) + 1);
    return (char *)way.items;
}

/* A null `target` makes the line a comment. */
static bool redirect(collector *job, const char *config, const char *where, const char *old, const char *target) {
    char *way = target ? way_between(config, target) : NULL;
    const bool done = (way && strcmp(way, old) == 0) || hex_ini_replace(&hex_package_find(job->package, config)->bytes,
                                                                        hex_ini_line_of(where), way, job->error);
    free(way);
    return done;
}

static bool redirect_include(collector *job, const char *path, const char *config, const hex_include *request) {
    char *folder = hex_folder_of(path), *own = hex_path_join(folder, request->path);
    char *shipped = hex_path_join(job->scene->options.policy.install_paths->scenes, request->path);
    const char *target = hex_is_same_file(own, path) ? NULL : name_of(job, own);
    if (!target) target = name_of(job, shipped);
    free(shipped);
    free(own);
    free(folder);
    return target ? redirect(job, config, request->where, request->path, target)
                  : hex_fail(job->error, "%s: has changed since it was read; try again", path);
}

static const char *add_named_file(collector *job, hex_section_kind kind, const hex_entry *entry) {
    char *path = hex_is_stamp_name(kind, entry) ? hex_find_stamp(entry->value, job->error)
                                                : hex_path_from(job->config, entry, entry->value);
    const char *name = path ? add_file(job, path) : NULL;
    free(path);
    return name;
}

/* Rules get their files later, in the top config. A key that another overrides needs no file. */
static bool redirect_entry(collector *job, const char *config, const hex_section *section, const hex_entry *entry) {
    if (section->kind == HEX_PLUGINS_SECTION && strcmp(entry->key, "path") == 0)
        return hex_ini_replace(&hex_package_find(job->package, config)->bytes, hex_ini_line_of(entry->where), ".",
                               job->error);
    if (section->kind == HEX_RULE_SECTION && strcmp(entry->key, "file") == 0)
        return hex_ini_replace(&hex_package_find(job->package, config)->bytes, hex_ini_line_of(entry->where),
                               section->name.text, job->error);
    if (!hex_is_file_key(section->kind, entry->key) || !entry->value[0]) return true;
    const hex_entry *used =
        hex_section_get(hex_document_find(job->config, section->kind, section->name.text), entry->key);
    const bool is_used = used && strcmp(used->where, entry->where) == 0;
    const char *target = is_used ? add_named_file(job, section->kind, used) : NULL;
    return (target || !is_used) && redirect(job, config, entry->where, entry->value, target);
}

static bool redirect_config(collector *job, const char *path) {
    const char *config = name_of(job, path);
    hex_document *own = hex_ini_parse(&hex_package_find(job->package, config)->bytes, path, job->error);
    bool done = own;
    for (size_t i = 0; done && i < own->includes.count; i++)
        done = redirect_include(job, path, config, &own->includes.items[i]);
    for (size_t i = 0; done && i < own->sections.count; i++)
        for (size_t k = 0; done && k < own->sections.items[i].entries.count; k++)
            done = redirect_entry(job, config, &own->sections.items[i], &own->sections.items[i].entries.items[k]);
    hex_document_destroy(own);
    return done;
}

/* A null key only makes sure of the section. */
static bool set_in(collector *job, size_t index, const hex_section *section, const char *key, const char *value) {
    hex_packed_file *config = &job->package->files.items[index];
    char *title = section->kind == HEX_RULE_SECTION
                      ? hex_format("rule.%s", section->spelling.text)
                      : hex_format("%.*s", (int)strlen(section->title) - 2, section->title + 1);
    const bool done = hex_ini_set(&config->bytes, config->name, title, key, value, job->error);
    free(title);
    return done;
}

static bool is_shipped(const collector *job, const char *library) {
    const hex_install_paths *paths = job->scene->options.policy.install_paths;
    char *plugin = hex_format("%s/%s", paths->plugins, hex_file_name_of(library));
    char *example = hex_format("%s/%s", paths->examples, hex_file_name_of(library));
    const bool found = hex_is_same_file(library, plugin) || hex_is_same_file(library, example);
    free(example);
    free(plugin);
    return found;
}

/* The source comes first. */
static bool list_sources(collector *job, const hex_plugin_load *load, hex_texts *places) {
    const hex_toolchain tools = {.install_paths = job->scene->options.policy.install_paths};
    hex_build_record record = {0};
    hex_image image;
    if (load->files.library && hex_image_init(&image, load->files.library, &(hex_error){""})) {
        hex_build_record_read(&record, &image);
        hex_image_finish(&image);
    }
    const bool is_plain = record.recipe.inputs.count <= 1 && !record.recipe.flags.count;
    char *path = load->files.source           ? hex_copy_text(load->files.source)
                 : record.recipe.inputs.count ? hex_path_join(record.recipe.folder, record.recipe.inputs.items[0])
                                              : NULL;
    hex_plugin_source *source = path && is_plain ? hex_plugin_source_create(path, NULL, &tools, NULL) : NULL;
    for (size_t i = 0; source && i < source->record.files.paths.count; i++) {
        char *each = hex_path_join(source->record.recipe.folder, source->record.files.paths.items[i]);
        hex_texts_add(places, real_place(each));
        free(each);
    }
    hex_plugin_source_destroy(source);
    hex_build_record_finish(&record);
    free(path);
    if (places->count) return true;
    return hex_fail(job->error, "%s %s", load->path,
                    is_plain ? "has no source beside it, and a package may hold no library"
                             : "was built with flags or from several files, which a package cannot say; make it one "
                               "source that includes the rest, and delete the library");
}

/* A source and its headers keep their places among each other, so that its includes still lead to them. */
static const char *add_sources(collector *job, const hex_section *section, const hex_texts *places) {
    const char *first = name_of(job, places->items[0]);
    if (first) return first;
    char *root = hex_folder_of(places->items[0]);
    bool is_at_home = true;
    for (size_t i = 0; i < places->count; i++) {
        const char *own = within(job->home, places->items[i]);
        is_at_home &= own && hex_is_packed_name(own);
        while (!within(root, places->items[i]) && strlen(root) > 1) {
            char *parent = hex_folder_of(root);
            free(root);
            root = parent;
        }
    }
    for (size_t i = places->count; i-- > 0;) {
        char *name = is_at_home ? hex_copy_text(within(job->home, places->items[i]))
                                : hex_format("rules/%s/%s", section->name.text, within(root, places->items[i]));
        first = add_as(job, places->items[i], name);
        free(name);
        if (!first) break;
    }
    free(root);
    return first;
}

/* So that the sections of its blocks are left out with it, until it is trusted. */
static bool mark_blocks(collector *job, const hex_section *rule, const hex_module *module) {
    bool done = true;
    for (uint32_t i = 0; done && module && i < module->descriptor.block_count; i++) {
        hex_name name;
        const hex_section *block = hex_name_init(&name, module->descriptor.blocks[i].name, job->error)
                                       ? hex_document_find(job->config, HEX_BLOCK_SECTION, name.text)
                                       : NULL;
        done = !block || set_in(job, TOP, block, HEX_DEFINED_BY_KEY, rule->name.text);
    }
    return done;
}

static bool add_rule(collector *job, const hex_section *section) {
    const hex_scene_load *loaded = job->scene->loaded;
    const hex_plugin_load *load = NULL;
    for (size_t i = 0; i < loaded->candidates.count; i++) {
        const hex_plugin_candidate *candidate = &loaded->candidates.items[i];
        if (candidate->load && strcmp(candidate->name.text, section->name.text) == 0)
            load = &loaded->loads.items[candidate->load - 1];
    }
    if (!load) return hex_fail(job->error, "its plugin has gone");
    char *file = NULL;
    if (!is_shipped(job, load->path)) {
        hex_texts places = {0};
        const char *name = list_sources(job, load, &places) ? add_sources(job, section, &places) : NULL;
        hex_texts_finish(&places);
        if (!name || !mark_blocks(job, section, load->module)) return false;
        file = hex_format("./%s", name);
    } else if (hex_section_get(section, "file")) {
        file = hex_copy_text(hex_file_name_of(load->path));
    }
    const bool done = !file || set_in(job, TOP, section, "file", file);
    free(file);
    return done;
}

static bool add_entry(collector *job, size_t index, const hex_section *section, const hex_entry *entry) {
    if (section->kind == HEX_PLUGINS_SECTION && strcmp(entry->key, "path") == 0) return true;
    const bool names_file = hex_is_file_key(section->kind, entry->key) && entry->value[0];
    const char *value = names_file ? add_named_file(job, section->kind, entry) : entry->value;
    return value && set_in(job, index, section, entry->key, value);
}

/* A rule that only a block names gets a section too, so that the rules keep their order. */
static bool complete_section(collector *job, const hex_section *section) {
    bool done = true;
    for (size_t i = 0; done && i < section->entries.count; i++)
        done = !section->entries.items[i].override || add_entry(job, TOP, section, &section->entries.items[i]);
    if (done && section->kind == HEX_RULE_SECTION)
        done = set_in(job, TOP, section, NULL, NULL) && add_rule(job, section);
    return done || hex_fail_at(job->error, "%s", section->title);
}

/* Takes the text. */
static bool add_text(collector *job, const char *name, char *text) {
    hex_texts_add(&job->originals, hex_copy_text(""));
    return hex_package_add(job->package, name, (hex_bytes){(unsigned char *)text, strlen(text), strlen(text)},
                           job->error);
}

/* The scene that an elevation file or a model opens as has no text until now. */
static bool spell_out_file_scene(collector *job, size_t index) {
    const hex_document *config = job->config;
    char *base = hex_path_join(job->scene->options.policy.install_paths->scenes, HEX_FILE_SCENE_BASE);
    char *line = hex_ini_line("include", name_of(job, base));
    hex_bytes *text = &job->package->files.items[index].bytes;
    hex_bytes_add(text, line, strlen(line));
    free(line);
    free(base);
    bool done = true;
    for (size_t i = 0; done && i < config->sections.count; i++) {
        const hex_section *section = &config->sections.items[i];
        if (strcmp(section->where, config->path) != 0) continue;
        done = set_in(job, index, section, NULL, NULL);
        for (size_t k = 0; done && k < section->entries.count; k++)
            done = strcmp(section->entries.items[k].where, config->path) != 0 ||
                   add_entry(job, index, section, &section->entries.items[k]);
    }
    return done;
}

/* What --set gave goes into a config of its own, which includes the scene's. */
static bool add_top(collector *job) {
    const char *path = job->config->path;
    char *stem = hex_plain_stem(path), *own = hex_format("%s.ini", stem), *top = hex_format("%s-set.ini", stem);
    const bool done =
        (!job->scene->options.overrides.count ||
         add_text(job, top, hex_format("; The scene, with what --set changed in it.\ninclude = %s\n", own))) &&
        (hex_has_file_scene(path) ? add_text(job, own, hex_format("; The scene that %s opens as.\n", stem))
                                  : add_as(job, path, own) != NULL);
    free(top);
    free(own);
    free(stem);
    return done;
}

bool hex_collect_scene(const hex_scene *scene, hex_package *package, hex_error *error) {
    *package = (hex_package){0};
    const char *problem = scene->config_error;
    if (!problem && scene->loaded->banned.count) problem = scene->loaded->banned.items[0].error;
    if (problem) return hex_fail(error, "%s; mend that first", problem);
    const hex_document *config = scene->filed;
    char *folder = hex_folder_of(config->path);
    collector job = {scene, config, package, .home = real_path(folder), .error = error};
    bool done = add_top(&job);
    const bool is_made_up = hex_has_file_scene(config->path);
    const size_t own = package->files.count - 1, texts = config->files.count - is_made_up;
    for (size_t i = 0; done && i < texts; i++) done = add_file(&job, config->files.items[i]);
    for (size_t i = 0; done && i < texts; i++) done = redirect_config(&job, config->files.items[i]);
    if (done && is_made_up) done = spell_out_file_scene(&job, own);
    for (size_t i = 0; done && i < config->sections.count; i++)
        done = complete_section(&job, &config->sections.items[i]);
    hex_texts_finish(&job.originals);
    free(job.home);
    free(folder);
    return done;
}
