/* Reads the newest sound save, and plays the journal after it with the settings and the code that ran then. */
#include "session/recovery.h"

#include <inttypes.h>

#include "session/journal_player.h"

typedef struct search {
    hex_player player; /* first, so that a pointer to it can be cast to this struct */
    hex_snapshot *verified;
} search;

static void report(const hex_scene_options *options, hex_severity severity, char *text) {
    hex_scene_report(&(hex_scene){.options = *options}, severity, text);
}

void hex_recovery_finish(hex_recovery *recovery) {
    hex_world_destroy(recovery->world);
    hex_save_finish(&recovery->save);
    json_decref(recovery->settings);
}

static bool read_latest(hex_recovery *recovery, hex_database *database, hex_error *error) {
    hex_database_begin(database, false);
    hex_check_tables(database);
    json_decref(hex_read_checkpoints(database));
    if (hex_read_save(database, HEX_LATEST_SAVE, &recovery->save)) {
        hex_read_inputs(database, &recovery->save, INT64_MAX, UINT64_MAX);
        if (!database->failed) recovery->world = hex_read_cells(database, &recovery->save);
    } else if (hex_sql_row(database, hex_sql(database, "SELECT 1 FROM journal UNION ALL SELECT 1 FROM places", ""))) {
        hex_database_damaged(database, "its latest save is missing");
    }
    return hex_database_end(database, error);
}

/* The entries after it are taken as far as they are sound and lead on from it. */
static void read_older(hex_recovery *recovery, hex_database *database, int64_t id) {
    hex_save *save = &recovery->save;
    hex_error more_damage;
    hex_save_finish(save);
    hex_database_begin(database, false);
    if (hex_read_save(database, id, save)) recovery->world = hex_read_cells(database, save);
    if (recovery->world) hex_read_inputs(database, save, INT64_MAX, UINT64_MAX);
    hex_database_end(database, &more_damage);
    size_t count = 0;
    while (count < json_array_size(save->inputs) && !json_object_get(json_array_get(save->inputs, count), "save"))
        count++;
    while (count < json_array_size(save->inputs)) json_array_remove(save->inputs, json_array_size(save->inputs) - 1);
}

static bool read_newest_sound(hex_recovery *recovery, hex_database *database) {
    hex_error more_damage;
    hex_database_salvage(database);
    hex_database_begin(database, false);
    json_t *saves = hex_list_saves(database);
    hex_database_end(database, &more_damage);
    for (size_t i = 0; !recovery->world && i < json_array_size(saves); i++)
        read_older(recovery, database, json_integer_value(json_object_get(json_array_get(saves, i), "id")));
    json_decref(saves);
    return recovery->world;
}

static void keep_verified(hex_player *player) {
    search *self = (search *)player;
    hex_snapshot *earlier = self->verified;
    self->verified = hex_snapshot_create(player->session.scene->world, earlier, UINT64_MAX);
    hex_snapshot_release(earlier);
}

/* Takes the recovery's world. In a damaged file the journal can be long, and is followed only as far as it gives the
 * saved hashes. */
static bool play(hex_recovery *recovery, hex_player player, hex_error *error) {
    search self = {.player = player};
    const bool is_damaged = recovery->damage.text[0];
    self.player.distrusts = is_damaged;
    self.player.on_match = is_damaged ? keep_verified : NULL;
    hex_world *world = recovery->world;
    recovery->world = NULL;
    const bool started = hex_player_start(&self.player, world, recovery->save.about, error);
    if (started && is_damaged) keep_verified(&self.player);
    if (started && hex_player_play(&self.player, recovery->save.inputs, 0, error)) {
        recovery->world = hex_scene_yield_world(self.player.session.scene);
        self.player.session.scene = NULL;
        recovery->doubt = self.player.doubt;
    } else if (self.verified) {
        recovery->world = hex_snapshot_world(self.verified);
    }
    if (recovery->world) json_object_update(recovery->settings, self.player.settings);
    hex_snapshot_release(self.verified);
    hex_player_finish(&self.player);
    return recovery->world;
}

/* If the code at hand does not take the saved config, the edits can still be made without any. */
static bool play_journal(hex_recovery *recovery, hex_database *database, hex_player player, hex_error *error) {
    hex_snapshot *start = hex_snapshot_create(recovery->world, NULL, UINT64_MAX);
    bool done = play(recovery, player, error);
    if (!done) {
        recovery->world = hex_snapshot_world(start);
        player.stand_ins = HEX_NO_RULES;
        done = play(recovery, player, &(hex_error){""});
    }
    if (!done && recovery->damage.text[0]) recovery->world = hex_snapshot_world(start);
    hex_snapshot_release(start);
    const hex_error cause = *error;
    return recovery->world ||
           hex_fail(error, "%s: it was not closed, and its last edits cannot be made again (%s); it is left as it is",
                    database->path, cause.text);
}

bool hex_recovery_init(hex_recovery *recovery, hex_database *database, const hex_scene_options *options,
                       const hex_scene *own, hex_error *error) {
    *recovery = (hex_recovery){.settings = json_object()};
    if (!database->handle) return true;
    if (!read_latest(recovery, database, error)) {
        if (!database->is_damaged) return false;
        recovery->damage = *error;
        if (!read_newest_sound(recovery, database)) return false;
    }
    json_object_update(recovery->settings, json_object_get(recovery->save.about, "settings"));
    const size_t count = json_array_size(recovery->save.inputs);
    if (!count) return true;
    enum { MANY_TICKS = 10000, MOST_FOREIGN_TICKS = 30000 /* between two saves, at the highest rate */ };
    const json_t *last = json_array_get(recovery->save.inputs, count - 1);
    const uint64_t ticks = (uint64_t)json_integer_value(json_object_get(last, "tick")) - recovery->save.tick;
    if (ticks > MOST_FOREIGN_TICKS && options->origin && strcmp(options->origin, database->path) == 0)
        return hex_fail(error,
                        "%s: it was not closed, and its last input is %" PRIu64
                        " ticks after its save; if it is your own, open it with its config and --world",
                        database->path, ticks);
    if (ticks > MANY_TICKS)
        report(options, HEX_NEWS,
               hex_format("%s: running %" PRIu64 " ticks again, to its last input", database->path, ticks));
    const hex_scene_options quiet = {.path = database->path,
                                     .shipped_plugins = options->shipped_plugins,
                                     .trial_program = options->trial_program,
                                     .policy = {.install_paths = options->policy.install_paths}};
    const bool shuns_cache = options->origin && !options->policy.trusts_package;
    return play_journal(
        recovery, database,
        (hex_player){.options = quiet, .stand_ins = HEX_NAMED_STAND_INS, .own = own, .shuns_cache = shuns_cache},
        error);
}

void hex_recovery_report(const hex_recovery *recovery, const hex_scene_options *options, const char *path,
                         uint64_t tick, const char *original) {
    char *kept = original ? hex_format("; the file as it was is now %s", original) : hex_copy_text("");
    const size_t count = json_array_size(recovery->save.inputs);
    if (recovery->damage.text[0])
        report(options, HEX_WARNING,
               hex_format("%s; going on from its newest sound state, at tick %" PRIu64 "%s", recovery->damage.text,
                          tick, kept));
    else if (count && !recovery->is_open)
        report(options, HEX_NEWS,
               hex_format("%s was not closed; recovered %zu input%s since the save of tick %" PRIu64, path, count,
                          count == 1 ? "" : "s", recovery->save.tick));
    if (recovery->doubt.text[0])
        report(options, HEX_WARNING,
               hex_format("%s: its edits are back, but the ticks between them may have run otherwise, since %s%s", path,
                          recovery->doubt.text, recovery->damage.text[0] ? "" : kept));
    free(kept);
}
