/* Writes a new world's file under another name, and puts it in place once it is whole. */
#include "package/packing.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "config/block_rules.h"
#include "config/ini_file.h"
#include "config/restart_notes.h"
#include "package/collection.h"
#include "package/confinement.h"
#include "package/folder.h"
#include "session/keeper.h"
#include "session/recovery.h"
#include "store/rebuild.h"
#include "store/records.h"
#include "store/save_metadata.h"
#include "store/summary.h"

/* Takes the settings. The file does not say where its scene was. `package` may be null. */
static bool write_file(const char *path, const hex_world *world, json_t *settings, const hex_package *package,
                       hex_error *error) {
    const hex_snapshot outline = hex_snapshot_outline(world);
    json_t *about = hex_about_world(&outline);
    hex_document *config = hex_document_from(json_object_get(settings, "config"), HEX_STARTING_SECTIONS, path);
    json_object_set_new(about, "built_from", hex_document_json(config, ~0U));
    json_object_set_new(about, "settings", settings);
    hex_document_destroy(config);

    char *draft = hex_format("%s.%d.part", path, (int)getpid());
    hex_database database;
    unlink(draft);
    bool done = hex_database_init(&database, draft, true, error);
    if (done) {
        hex_database_begin(&database, true);
        hex_write_world(&database, world, json_incref(about), NULL);
        if (package) hex_write_package(&database, package);
        done = hex_database_end(&database, error);
    }
    hex_database_finish(&database);
    done = done && hex_world_file_move(draft, path, error);
    if (!done) unlink(draft);
    if (!done && strncmp(error->text, draft, strlen(draft)) == 0) {
        const hex_error cause = *error;
        hex_error_set(error, "%s%s", path, cause.text + strlen(draft));
    }
    free(draft);
    json_decref(about);
    return done;
}

/* Whether it is a package just as it was made, with no history or checkpoint of its own. */
static bool is_untouched_package(const char *path) {
    hex_database database;
    bool is_untouched = hex_database_init(&database, path, false, &(hex_error){""});
    if (is_untouched) {
        hex_database_begin(&database, false);
        is_untouched = hex_has_package(&database) &&
                       !hex_sql_row(&database, hex_sql(&database, "SELECT 1 FROM journal WHERE id > 1", "")) &&
                       !hex_sql_row(&database, hex_sql(&database, "SELECT 1 FROM saves WHERE checkpoint NOTNULL", ""));
        is_untouched &= hex_database_end(&database, &(hex_error){""});
    }
    hex_database_finish(&database);
    return is_untouched;
}

static bool check_output(const hex_scene *scene, const char *kept, const char *path, hex_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) return true;
    const char *origin = scene->options.origin;
    if ((kept && hex_is_same_file(kept, path)) || (origin && hex_is_same_file(origin, path)))
        return hex_fail(error, "%s: is the world that is being packed; give the package another name", path);
    if (!S_ISREG(status.st_mode) || (status.st_size && !hex_is_world_file(path)))
        return hex_fail(error, "%s: is no world's file, and is left alone", path);
    if (hex_world_file_is_kept(path)) return hex_fail(error, "%s: another hexworld has this world open", path);
    return !status.st_size || is_untouched_package(path) ||
           hex_fail(error, "%s: holds a world that would be lost; give the package another name, or delete that file",
                    path);
}

/* As whoever opens it will read it, so that no package is made that would be refused. */
static json_t *read_back(const hex_package *package, hex_error *error) {
    char *folder = hex_check_confinement(package, error) ? hex_cache_package(package, error) : NULL;
    if (!folder) return NULL;
    char *path = hex_format("%s/%s", folder, package->files.items[0].name);
    hex_texts sources = {0};
    hex_document *config = hex_read_ini(path, NULL, &sources, error);
    json_t *sections = config && hex_add_named_rules(config, error) ? hex_document_json(config, ~0U) : NULL;
    hex_document_destroy(config);
    hex_texts_finish(&sources);
    free(path);
    free(folder);
    return sections;
}

/* Those of rules that are left out, until they are trusted, go back among the others. */
static json_t *settings_of(const hex_session *session, json_t *config) {
    json_t *settings = hex_live_settings_json(session);
    json_t *tweaks = json_object_get(settings, "tweaks");
    json_array_extend(tweaks, json_object_get(json_object_get(settings, "dormant"), "tweaks"));
    /* No opening restores these, and they may have paths of this machine. */
    for (size_t i = json_array_size(tweaks); i-- > 0;) {
        const char *key = json_string_value(json_array_get(json_array_get(tweaks, i), 0));
        if (key && (strncmp(key, "shape.", strlen("shape.")) == 0 || strcmp(key, "glaze.texture") == 0))
            json_array_remove(tweaks, i);
    }
    json_object_update_new(settings, json_pack("{s:o, s:{}, s:[]}", "config", config, "dormant", "observers"));
    return settings;
}

json_t *hex_pack_scene(const hex_session *session, const char *kept, const char *path, hex_error *error) {
    const hex_scene *scene = session->scene;
    hex_package collected = {0};
    /* A scene that came as a package is passed on as it came, so no compiler sees sources that are not trusted. */
    const hex_package *package = scene->options.package ? scene->options.package : &collected;
    const bool is_ready = check_output(scene, kept, path, error) &&
                          (package != &collected || hex_collect_scene(scene, &collected, error));
    json_t *config = is_ready ? read_back(package, error) : NULL, *result = NULL;
    if (config && write_file(path, scene->world, settings_of(session, config), package, error)) {
        result = json_pack("{s:o?, s:I, s:[]}", "file", hex_scene_path_json(path), "tick",
                           (json_int_t)scene->world->tick, "files");
        for (size_t i = 0; i < package->files.count; i++)
            json_array_append_new(json_object_get(result, "files"), json_string(package->files.items[i].name));
    }
    hex_package_finish(&collected);
    return result;
}

static bool make_empty_folder(const char *folder, hex_error *error) {
    if (mkdir(folder, 0777) == 0) return true;
    DIR *listing = errno == EEXIST ? hex_open_folder(folder) : NULL;
    if (!listing) return hex_fail(error, "%s: %s", folder, strerror(errno));
    int count = 0;
    while (count <= 2 && readdir(listing)) count++;
    closedir(listing);
    return count <= 2 || hex_fail(error, "%s: is not empty; name a new folder", folder);
}

char *hex_unpack_scene(const hex_stored_scene *stored, const hex_scene_options *options, const char *folder,
                       hex_error *error) {
    hex_database database;
    hex_recovery found = {0};
    char *stem = hex_plain_stem(stored->file), *path = hex_format("%s/%s.hexworld", folder, stem);
    bool done = hex_database_init(&database, stored->file, false, error) &&
                hex_recovery_init(&found, &database, options, NULL, error) &&
                (found.world || hex_fail(error, "%s: holds no world", stored->file));
    hex_database_finish(&database);
    if (done) hex_recovery_report(&found, options, stored->file, found.world->tick, NULL);
    done = done && make_empty_folder(folder, error);
    if (done) {
        done = hex_extract_package(&stored->package, folder, error) &&
               write_file(path, found.world, json_incref(found.settings), NULL, error);
        if (!done) hex_remove_extracted(&stored->package, folder);
    }
    hex_recovery_finish(&found);
    free(stem);
    if (done) return path;
    free(path);
    return NULL;
}
