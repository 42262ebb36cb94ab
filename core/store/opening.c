/* Opens a kept world, and closes it. Only the plugins that the user's own config names are ever loaded for that. */
#include <inttypes.h>

#include "store/inputs.h"
#include "store/keeper_state.h"
#include "store/names.h"

hex_world *hex_load_world(void *context, hex_plan *plan, hex_error *error) {
    const hex_loading *loading = context;
    hex_registry *registry = plan->binding.registry;
    plan->binding.registry = NULL;
    const hex_document *document = plan->binding.document;
    const bool all_names = json_array_size(loading->save.inputs) || !hex_check_shapes(document, registry, error);
    hex_world *world = hex_read_cells(loading->database, &loading->save, registry, all_names);
    if (!world) *error = loading->database->error;
    if (!world || hex_check_shapes(document, world->registry, error)) return world;
    hex_world_destroy(world);
    return NULL;
}

void hex_adopt_origin(hex_scene *scene, const hex_loading *loading) {
    const char *path = loading->database->path ? loading->database->path : "the checkpoint";
    hex_scene_set_origin(scene, hex_document_from(json_object_get(loading->save.about, "built_from"), ~0U, path));
}

/* A tweak stands unless the config's own value for it has changed since. */
static bool adopt(hex_player *player, hex_error *error) {
    (void)error;
    hex_scene *scene = player->scene;
    hex_document *filed = hex_document_from(json_object_get(player->settings, "config"), ~0U, player->path);
    hex_tweaks tweaks = hex_tweaks_from(player->settings, filed);
    hex_scene_restore_tweaks(scene, &tweaks, filed);
    hex_tweaks_finish(&tweaks);
    hex_document_destroy(filed);
    hex_scene_set_observers(scene, hex_observers_from(player->settings));
    return true;
}

static void report_missing(const hex_scene *scene, const char *path) {
    const hex_registry *registry = scene->world->registry;
    for (int32_t id = 0; id < registry->block_count; id++)
        if (registry->blocks[id].missing)
            hex_scene_report(scene, HEX_WARNING,
                             hex_format("%s has block \"%s\", which is not loaded; it stays as it is until it is", path,
                                        registry->blocks[id].name.text));
}

static bool has_missing_blocks(const hex_registry *registry) {
    bool any = false;
    for (int32_t id = 0; id < registry->block_count; id++) any |= registry->blocks[id].missing != 0;
    return any;
}

static void go_on_from(hex_keeper *keeper, const hex_save *save) {
    hex_scene *scene = keeper->scene;
    const char *path = keeper->database.path;
    hex_error unused;
    keeper->settings = json_deep_copy(json_object_get(save->about, "settings"));
    if (!json_is_object(keeper->settings)) json_decref(keeper->settings), keeper->settings = json_object();
    hex_player player = {.scene = scene, .path = path, .settings = keeper->settings, .adopt = adopt};
    adopt(&player, &unused);
    hex_play_inputs(&player, save->inputs, 0, &unused);
    hex_scene_set_observers(scene, (hex_points){0});
    report_missing(scene, path);
    const size_t count = json_array_size(save->inputs);
    if (count)
        hex_scene_report(scene, HEX_NEWS,
                         hex_format("%s was not closed; recovered %zu input%s since the save of tick %" PRIu64, path,
                                    count, count == 1 ? "" : "s", save->tick));
}

static void check_pages(hex_database *database) {
    sqlite3_stmt *row = hex_sql(database, "PRAGMA integrity_check(1)", "");
    const char *verdict = hex_sql_row(database, row) ? (const char *)sqlite3_column_text(row, 0) : NULL;
    if (verdict && strcmp(verdict, "ok") != 0) hex_database_damaged(database, "SQLite finds its tables unsound");
}

/* `loading` is left with no save if the file has none yet. */
static bool read_latest(hex_keeper *keeper, hex_loading *loading, hex_error *error) {
    hex_database *database = &keeper->database;
    bool sound = true;
    hex_database_begin(database, false);
    check_pages(database);
    if (hex_read_save(database, HEX_LATEST_SAVE, &loading->save)) {
        hex_read_inputs(database, &loading->save, INT64_MAX, UINT64_MAX);
        sound = database->failed || hex_scene_install(keeper->scene, hex_load_world, loading, error);
    } else if (hex_sql_row(database, hex_sql(database, "SELECT 1 FROM journal UNION ALL SELECT 1 FROM places", ""))) {
        hex_database_damaged(database, "its latest save is missing");
    }
    keeper->checkpoints = hex_read_checkpoints(database);
    return hex_database_end(database, error) && sound;
}

static void free_keeper(hex_keeper *keeper) {
    hex_writer_destroy(keeper->writer);
    hex_database_finish(&keeper->database);
    json_decref(keeper->checkpoints);
    json_decref(keeper->settings);
    free(keeper->versions);
    free(keeper);
}

hex_keeper *hex_keeper_create(hex_scene *scene, const char *path, void (*wake)(void *context), void *context,
                              hex_error *error) {
    hex_keeper *keeper = hex_new(1, sizeof *keeper);
    hex_loading loading = {.database = &keeper->database};
    keeper->scene = scene;
    const bool sound = hex_database_init(&keeper->database, path, true, error) &&
                       (!keeper->database.handle || read_latest(keeper, &loading, error)) &&
                       (loading.save.about || hex_scene_reset(scene, error));
    if (!sound) {
        hex_save_finish(&loading.save);
        free_keeper(keeper);
        return NULL;
    }
    keeper->writer = hex_writer_create(&keeper->database, loading.save.tick, wake, context);
    if (!keeper->checkpoints) keeper->checkpoints = json_array();
    if (loading.save.about) {
        hex_adopt_origin(scene, &loading);
        go_on_from(keeper, &loading.save);
        keeper->tick = loading.save.tick;
    } else {
        keeper->settings = json_object();
    }
    /* What was recovered may have run under other rules than the first time, and other plugins or impurities may
     * need ids that the earlier ones had. A block that is missing now may have lived on until the save. Replays start
     * afresh after any of these. */
    json_t *now = hex_live_settings_json(scene);
    const bool same_code = json_equal(json_object_get(now, "plugins"), json_object_get(keeper->settings, "plugins"));
    json_decref(now);
    if (!same_code || has_missing_blocks(scene->world->registry) ||
        !hex_has_impurities_of(scene->world->registry, loading.save.about) || json_array_size(loading.save.inputs))
        hex_keeper_note_jump(keeper);
    else
        hex_keeper_notice(keeper);
    hex_save_finish(&loading.save);
    return keeper;
}

bool hex_visit_world(hex_scene *scene, const char *path, hex_error *error) {
    hex_keeper *keeper = hex_new(1, sizeof *keeper);
    hex_loading loading = {.database = &keeper->database};
    keeper->scene = scene;
    const bool sound = hex_database_init(&keeper->database, path, false, error) &&
                       read_latest(keeper, &loading, error) &&
                       (loading.save.about || hex_fail(error, "%s: holds no world", path));
    if (sound) go_on_from(keeper, &loading.save);
    hex_save_finish(&loading.save);
    free_keeper(keeper);
    return sound;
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
    free_keeper(keeper);
    return !progress.broken || hex_fail(error, "%s; the world was not saved", progress.error.text);
}
