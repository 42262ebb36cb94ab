/* Opens a kept world, and closes it. */
#include "session/differences.h"
#include "session/journal_player.h"
#include "session/keeper_parts.h"
#include "session/recovery.h"
#include "store/package.h"
#include "store/rebuild.h"
#include "store/records.h"
#include "store/summary.h"
#include "world/translate.h"

/* A tweak stands unless the config's own value for it has changed since. */
static void restore_tweaks(hex_session *session, const json_t *settings, const hex_document *saved) {
    hex_scene *scene = session->scene;
    const json_t *record = json_object_get(settings, "dormant");
    hex_tweaks tweaks = hex_tweaks_from(settings, saved);
    hex_scene_restore_tweaks(scene, &tweaks, saved);
    session->dormant->config = hex_document_from(json_object_get(record, "config"), ~0U, saved->path);
    session->dormant->tweaks = hex_tweaks_from(record, session->dormant->config);
    hex_dormant_tweaks_add(session->dormant, &tweaks, saved, scene->filed);
    hex_dormant_tweaks_wake(session->dormant, scene);
    hex_tweaks_finish(&tweaks);
}

static void report_missing(const hex_scene *scene, const char *path) {
    const hex_registry *registry = scene->world->registry;
    for (int32_t id = 0; id < registry->block_count; id++)
        if (registry->blocks[id].missing)
            hex_scene_report(scene, HEX_WARNING,
                             hex_format("%s has block \"%s\", which is not loaded; it stays as it is until it is", path,
                                        registry->blocks[id].name.text));
}

/* Takes the recovery's world. `differences` gets what hex_describe_differences gives. */
static bool install(hex_session *session, hex_recovery *found, const char *path, char **differences, hex_error *error) {
    hex_scene *scene = session->scene;
    const hex_incoming_world incoming = {.world = found->world, .source = path};
    found->world = NULL;
    if (!hex_scene_install(scene, incoming, error)) return false;
    hex_document *saved = hex_document_from(json_object_get(found->settings, "config"), ~0U, path);
    restore_tweaks(session, found->settings, saved);
    *differences = hex_describe_differences(scene, saved, found->settings);
    hex_document_destroy(saved);
    report_missing(scene, path);
    return true;
}

/* Other plugins or impurities may need ids that the earlier ones had, and a block that is missing now may have lived on
 * until the save. What was recovered may have run under other code, and the save under other physics. Replays start
 * afresh after any of these. */
static bool leads_on(const hex_scene *scene, const hex_recovery *found) {
    const hex_registry *registry = scene->world->registry;
    bool same = !json_array_size(found->save.inputs) && !found->damage.text[0] &&
                hex_has_present_physics(found->settings) &&
                json_object_size(json_object_get(found->settings, "plugins")) == scene->plugins.count;
    for (size_t i = 0; same && i < scene->plugins.count; i++) {
        const hex_plugin_versions *versions = &scene->plugins.items[i];
        const json_t *saved = hex_saved_plugin(found->settings, versions->name.text);
        const char *digest = json_string_value(json_object_get(saved, "digest"));
        same = digest && strcmp(digest, versions->module->digest.text) == 0 &&
               json_is_true(json_object_get(saved, "stopped")) == versions->stopped;
    }
    for (int32_t id = 0; id < registry->block_count; id++) same &= !registry->blocks[id].missing;
    const json_t *impurities = json_object_get(found->save.about, "impurities");
    for (size_t i = 0; same && i < json_array_size(impurities); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(impurities, i), "name"));
        same = !name || hex_registry_impurity(registry, name);
    }
    return same;
}

/* A file that did not give all that it should have is copied before it is written to. */
static bool keep_original(hex_keeper *keeper, const hex_recovery *found, hex_error *error) {
    const hex_scene *scene = keeper->session->scene;
    hex_database *database = &keeper->database;
    const bool is_damaged = found->damage.text[0];
    const hex_snapshot outline = hex_snapshot_outline(scene->world);
    hex_texts lost = {0};
    char *original = NULL;
    if (is_damaged)
        original =
            hex_rebuild_file(database, scene->world, hex_keeper_about(keeper, &outline, scene->started), &lost, error);
    else if (found->doubt.text[0])
        original = hex_keep_original(database->file, database->path, "original", error);
    const bool done = original || !(is_damaged || found->doubt.text[0]) ||
                      hex_fail_at(error, "%s", is_damaged ? found->damage.text : database->path);
    if (done) hex_recovery_report(found, &scene->options, database->path, scene->world->tick, original);
    for (size_t i = 0; done && i < lost.count; i++)
        hex_scene_report(
            scene, HEX_WARNING,
            hex_format("%s: checkpoint \"%.80s\" is damaged, and is left out", database->path, lost.items[i]));
    hex_texts_finish(&lost);
    free(original);
    return done;
}

static bool keep_before_change(hex_keeper *keeper, const char *differences, bool starts, hex_error *error) {
    const hex_scene *scene = keeper->session->scene;
    const hex_undo_step before = {.state = hex_history_capture(NULL, scene->world, error), .origin = scene->started};
    if (!before.state) return hex_fail_at(error, "%s", keeper->database.path);
    const char *name = hex_keep_automatically(keeper, &before, "config", HEX_BEFORE_CONFIG, starts);
    hex_scene_report(scene, HEX_WARNING,
                     hex_format("%s last ran otherwise: %s; checkpoint \"%s\" keeps it as it was",
                                keeper->database.path, differences, name));
    hex_snapshot_release(before.state);
    hex_prune_checkpoints(keeper, 0);
    return true;
}

/* A save records only the rules that run, so the file gets the whole config too. The writer must have no jobs yet. */
static bool keep_package(hex_keeper *keeper, hex_database *checkpoints, hex_error *error) {
    hex_database *database = &keeper->database;
    hex_database_begin(database, true);
    if (database->path && !hex_has_package(database))
        hex_write_package(database, keeper->session->scene->options.package);
    if (checkpoints) hex_copy_named_checkpoints(checkpoints, database);
    return hex_database_end(database, error);
}

/* The file that it begins from is only read. */
static bool begin_from_origin(hex_keeper *keeper, hex_error *error) {
    const char *path = keeper->session->scene->options.origin;
    if (!hex_visit_in_session(keeper->session, path, error)) return false;
    const bool can_rewind = keeper->database.path || keeper->session->history;
    hex_database origin;
    const bool done = hex_database_init(&origin, path, false, error) &&
                      keep_package(keeper, can_rewind ? &origin : NULL, error) && hex_list_checkpoints(keeper, error);
    hex_database_finish(&origin);
    keeper->is_edited = true;
    if (done) hex_journal_start(keeper, HEX_AFTER_NOTHING);
    return done;
}

static bool go_on_from(hex_keeper *keeper, hex_recovery *found, hex_error *error) {
    hex_scene *scene = keeper->session->scene;
    const char *path = keeper->database.path;
    char *differences = NULL;
    keeper->tick = found->save.tick;
    keeper->is_edited =
        json_array_size(found->save.inputs) || !json_is_false(json_object_get(found->save.about, "edited"));
    json_object_update(keeper->settings, found->settings);
    bool done = install(keeper->session, found, path, &differences, error);
    if (done)
        hex_scene_set_origin(scene, hex_document_from(json_object_get(found->save.about, "built_from"), ~0U, path));
    done = done && keep_original(keeper, found, error) && hex_list_checkpoints(keeper, error);
    if (done && scene->options.package && scene->loaded->banned.count) done = keep_package(keeper, NULL, error);
    const bool starts = done && !leads_on(scene, found);
    done = done && (!differences || keep_before_change(keeper, differences, starts, error));
    if (done && starts) hex_journal_start(keeper, HEX_AFTER_THE_LAST);
    if (done && !starts) hex_journal_settings(keeper);
    /* `play` finds a world by its scene, so a move is saved at once. */
    if (done && !keeper->versions && !json_equal(keeper->scene_path, json_object_get(found->save.about, "scene")))
        hex_keeper_write(keeper, NULL, (hex_new_save){0});
    free(differences);
    return done;
}

static bool begin_anew(hex_keeper *keeper, hex_error *error) {
    hex_scene *scene = keeper->session->scene;
    if (scene->options.origin) return begin_from_origin(keeper, error);
    if (!hex_scene_reset(scene, error)) return false;
    if (keeper->database.handle)
        hex_scene_report(scene, HEX_WARNING,
                         hex_format("%s holds no world, as if it was copied before it was saved; a new one begins",
                                    keeper->database.path));
    hex_journal_start(keeper, HEX_AFTER_THE_LAST);
    return true;
}

static void free_keeper(hex_keeper *keeper) {
    hex_journal_finish(keeper);
    hex_writer_destroy(keeper->writer);
    hex_database_finish(&keeper->database);
    hex_dormant_tweaks_finish(&keeper->dormant);
    keeper->session->dormant = NULL;
    for (size_t i = 0; i < keeper->checkpoints.count; i++) hex_checkpoint_finish(&keeper->checkpoints.items[i]);
    free(keeper->checkpoints.items);
    json_decref(keeper->settings);
    json_decref(keeper->scene_path);
    free(keeper->versions);
    free(keeper);
}

hex_keeper *hex_keeper_create(hex_session *session, const char *path, void (*wake)(void *context), void *context,
                              hex_error *error) {
    hex_keeper *keeper = hex_new(1, sizeof *keeper);
    *keeper = (hex_keeper){.session = session, .settings = json_object(), .unchanged_tick = UINT64_MAX};
    keeper->scene_path = hex_scene_path_json(session->scene->options.path);
    session->dormant = &keeper->dormant;
    hex_recovery found = {0};
    bool done = hex_database_init(&keeper->database, path, true, error) &&
                hex_recovery_init(&found, &keeper->database, &session->scene->options, session->scene, error);
    if (done) {
        keeper->writer = hex_writer_create(&keeper->database, found.save.tick, wake, context);
        hex_writer_hold(keeper->writer);
        done = found.world ? go_on_from(keeper, &found, error) : begin_anew(keeper, error);
        hex_writer_release(keeper->writer);
    }
    hex_recovery_finish(&found);
    hex_journal_init(keeper);
    if (done) return keeper;
    free_keeper(keeper);
    return NULL;
}

bool hex_keeper_destroy(hex_keeper *keeper, hex_error *error) {
    if (!keeper) return true;
    hex_progress progress;
    hex_keeper_wait(keeper); /* so that a failure on the way is known, and the last save makes up for it */
    /* The first try may only find that the file has gone. The second then makes it anew. */
    for (int tries = 0; tries == 0 || (tries == 1 && progress.broken); tries++) {
        hex_keeper_save(keeper);
        hex_keeper_wait(keeper);
        hex_keeper_progress(keeper, &progress);
    }
    const bool is_lost = progress.broken && keeper->database.path;
    free_keeper(keeper);
    return !is_lost || hex_fail(error, "%s; the world was not saved", progress.error.text);
}

/* Finish the recovery even if this fails. */
static bool visit(hex_recovery *found, const char *path, const hex_scene_options *options, const hex_scene *own,
                  hex_error *error) {
    hex_database database;
    *found = (hex_recovery){0};
    const bool done = hex_database_init(&database, path, false, error) &&
                      hex_recovery_init(found, &database, options, own, error) &&
                      (found->world || hex_fail(error, "%s: holds no world", path));
    hex_database_finish(&database);
    found->is_open = done && hex_world_file_is_kept(path);
    if (done) hex_recovery_report(found, options, path, found->world->tick, NULL);
    return done;
}

bool hex_visit_in_session(hex_session *session, const char *path, hex_error *error) {
    hex_scene *scene = session->scene;
    hex_recovery found;
    char *differences = NULL;
    const bool done =
        visit(&found, path, &scene->options, scene, error) && install(session, &found, path, &differences, error);
    /* A config that came with the world is the one that it ran with, though its plugins are built anew. */
    if (differences && path != scene->options.origin)
        hex_scene_report(scene, HEX_WARNING, hex_format("%s last ran otherwise: %s", path, differences));
    free(differences);
    hex_recovery_finish(&found);
    return done;
}

bool hex_visit_world(hex_scene *scene, const char *path, hex_error *error) {
    hex_dormant_tweaks dormant = {0};
    const bool done = hex_visit_in_session(&(hex_session){scene, .dormant = &dormant}, path, error);
    hex_dormant_tweaks_finish(&dormant);
    return done;
}

static hex_world *read_checkpoint(const char *path, const char *name, hex_error *error) {
    hex_database database;
    hex_save save = {0};
    hex_world *world = NULL;
    if (hex_database_init(&database, path, false, error)) {
        hex_database_begin(&database, false);
        if (hex_read_checkpoint(&database, name, &save)) world = hex_read_cells(&database, &save);
        hex_database_end(&database, error);
    }
    hex_save_finish(&save);
    hex_database_finish(&database);
    return world;
}

/* A missing block loses its looks, lest light should go by them. No rule runs here, so exports may have them. */
static bool keep_used_names(hex_world *world, hex_error *error) {
    hex_registry *saved = hex_registry_share(world->registry), *used = hex_registry_create();
    const bool done = hex_world_translate(world, used, false, error);
    for (int32_t id = 0; done && saved->has_looks && id < saved->block_count; id++) {
        const hex_block_record *block = &saved->blocks[id];
        const int32_t own =
            hex_goes_by_state(&block->looks) ? hex_registry_block(used, block->name.text) : HEX_NO_BLOCK;
        if (own == HEX_NO_BLOCK) continue;
        used->blocks[own].looks = block->looks;
        used->has_looks = true;
    }
    hex_registry_destroy(saved);
    return done;
}

hex_world *hex_read_world(const hex_scene_options *options, const char *checkpoint, hex_error *error) {
    hex_recovery found = {.world = checkpoint ? read_checkpoint(options->path, checkpoint, error) : NULL};
    if (!checkpoint) visit(&found, options->path, options, NULL, error);
    hex_world *world = found.world;
    if (world && keep_used_names(world, error))
        found.world = NULL;
    else
        world = NULL;
    hex_recovery_finish(&found);
    return world;
}
