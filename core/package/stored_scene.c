/* Reads a world's config and files, and checks them before any is written to the disk. */
#include "package/stored_scene.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/crash_record.h"
#include "base/file.h"
#include "base/mix.h"
#include "config/ini_file.h"
#include "package/confinement.h"
#include "package/folder.h"
#include "package/stored_config.h"
#include "store/cache.h"
#include "store/reader.h"
#include "store/records.h"

bool hex_is_world_file(const char *path) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat status;
    if (hex_ends_with(path, ".hexworld")) return true;
    const int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) return false;
    const bool is_read = read(file, start, sizeof start) == sizeof start;
    close(file);
    return is_read && memcmp(start, magic, sizeof magic) == 0;
}

char *hex_plain_stem(const char *path) {
    char *whole = hex_stem_of(hex_file_name_of(path)), *stem = hex_format("%.80s", whole);
    free(whole);
    hex_make_printable(stem);
    for (char *at = stem; *at; at++)
        if (strchr("?.~\\\"';#: ", *at)) *at = '_';
    if (stem[0]) return stem;
    free(stem);
    return hex_copy_text("world");
}

static bool make_config(hex_stored_scene *stored, const json_t *settings, hex_error *error) {
    hex_document *saved = hex_document_from(json_object_get(settings, "config"), ~0U, stored->file);
    char *stem = hex_plain_stem(stored->file), *name = hex_format("%s.ini", stem);
    const bool done =
        hex_document_find(saved, HEX_WORLD_SECTION, "")
            ? hex_package_add(&stored->package, name,
                              hex_stored_config_text(saved, json_object_get(settings, "plugins"), &stored->notes),
                              error)
            : hex_fail(error, "holds no config; open it with one, by --world");
    free(name);
    free(stem);
    hex_document_destroy(saved);
    return done;
}

static bool read_stored(hex_stored_scene *stored, hex_save *save, hex_error *error) {
    hex_database database;
    bool done = hex_database_init(&database, stored->file, false, error);
    if (done) {
        hex_database_begin(&database, false);
        const bool found = hex_read_save(&database, HEX_LATEST_SAVE, save);
        hex_read_package(&database, &stored->package);
        done = hex_database_end(&database, error) && (found || hex_fail(error, "%s: holds no world", stored->file));
    }
    hex_database_finish(&database);
    return done;
}

/* A world that went on with another config still holds the files that it was packed with. */
static void note_other_config(hex_stored_scene *stored) {
    const char *top = stored->package.files.items[0].name, *scene = stored->scene;
    if (!stored->was_packed || !scene || (strstr(scene, "/packages/") && hex_ends_with(scene, top))) return;
    hex_texts_add(&stored->notes, hex_format("it last ran with %.300s, but opens with the %s that was packed in it; to "
                                             "go on with the other, give that and --world",
                                             scene, top));
}

bool hex_stored_scene_init(hex_stored_scene *stored, const char *path, hex_error *error) {
    *stored = (hex_stored_scene){.file = hex_copy_text(path)};
    hex_save save = {0};
    bool done = read_stored(stored, &save, error);
    const json_t *settings = json_object_get(save.about, "settings");
    const char *scene = json_string_value(json_object_get(save.about, "scene"));
    stored->was_packed = stored->package.files.count;
    done = done && (((stored->was_packed || make_config(stored, settings, error)) &&
                     hex_check_confinement(&stored->package, error)) ||
                    hex_fail_at(error, "%s", path));
    stored->folder = done ? hex_cache_package(&stored->package, error) : NULL;
    if (stored->folder) {
        stored->config = hex_format("%s/%s", stored->folder, stored->package.files.items[0].name);
        stored->scene = scene ? hex_copy_text(scene) : NULL;
        stored->digest = hex_mix(hex_mix(hex_package_digest(&stored->package), save.hash), save.tick);
        stored->plugins = json_incref(json_object_get(settings, "plugins"));
        note_other_config(stored);
    }
    hex_save_finish(&save);
    return stored->folder;
}

void hex_stored_scene_finish(hex_stored_scene *stored) {
    free(stored->file);
    free(stored->folder);
    free(stored->config);
    free(stored->scene);
    json_decref(stored->plugins);
    hex_package_finish(&stored->package);
    hex_texts_finish(&stored->notes);
    *stored = (hex_stored_scene){0};
}

/* A kept world holds no code, but the cache has that of the user's own worlds. */
static void take_cached_plugins(const hex_stored_scene *stored, hex_scene_options *options) {
    hex_texts looked_at = {0};
    hex_error unused;
    hex_document *config = hex_read_ini(stored->config, NULL, &looked_at, &unused);
    const hex_plugin_search search = {config, &(hex_texts){0}, options->shipped_plugins, &looked_at,
                                      options->policy.install_paths};
    for (size_t i = 0; config && i < config->sections.count; i++) {
        const hex_section *section = &config->sections.items[i];
        if (section->kind != HEX_RULE_SECTION || hex_find_plugin(&search, section, &(hex_plugin_files){0}, &unused))
            continue;
        const json_t *saved = json_object_get(stored->plugins, section->name.text);
        const char *digest = json_string_value(json_object_get(saved, "digest"));
        char *cached = digest ? hex_cache_find(digest, &unused) : NULL;
        if (cached) hex_texts_add(&options->overrides, hex_format("rule.%s.file=%s", section->name.text, cached));
        free(cached);
    }
    hex_document_destroy(config);
    hex_texts_finish(&looked_at);
}

void hex_stored_scene_apply(const hex_stored_scene *stored, bool trusts, hex_scene_options *options) {
    options->path = stored->config;
    options->origin = stored->file;
    options->package = &stored->package;
    options->policy.package_folder = stored->folder;
    options->policy.trusts_package = trusts;
    hex_allow_missing_names();
    if (trusts && !stored->was_packed) take_cached_plugins(stored, options);
}

char *hex_list_sources(const hex_package *package) {
    char *list = NULL;
    for (size_t i = 0; i < package->files.count; i++) {
        const char *name = package->files.items[i].name;
        if (!hex_is_source(name)) continue;
        char *longer = hex_format("%s%s%s", list ? list : "", list ? ", " : "", name);
        free(list);
        list = longer;
    }
    return list;
}
