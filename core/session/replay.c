/* Finds the save from which a tick was reached, and plays the journal from there. */
#include "session/replay.h"

#include <inttypes.h>

#include "session/journal_player.h"
#include "store/reader.h"

/* Reloads were reported when they first happened, so a replay does not report them again. */
static void report_logs(void *context, hex_severity severity, const char *text) {
    const hex_scene_options *options = context;
    if (severity == HEX_LOG && options->report) options->report(options->context, severity, text);
}

static hex_world *read_start(hex_database *database, hex_save *save, uint64_t *tick, hex_error *error) {
    const uint64_t wanted = *tick;
    hex_database_begin(database, false);
    const bool reaches = hex_read_history(database, tick, save) && (wanted == UINT64_MAX || wanted == *tick);
    if (!reaches)
        hex_error_set(error, "%s: its journal %s at tick %" PRIu64, database->path, wanted > *tick ? "ends" : "begins",
                      *tick);
    hex_world *world = reaches ? hex_read_cells(database, save) : NULL;
    hex_database_end(database, error);
    return world;
}

/* Ticks of other physics count only as far as a saved hash bears them out. */
static bool check_verified(const hex_player *player, hex_error *error) {
    return !player->doubt.text[0] ||
           hex_fail(error, "tick %" PRIu64 " cannot be replayed, since %s, and no hash was saved there to check it by",
                    player->session.scene->world->tick, player->doubt.text);
}

hex_scene *hex_replay_world(const hex_scene_options *options, hex_replay *replay, hex_error *error) {
    hex_database database;
    hex_save save = {0};
    hex_world *world = hex_database_init(&database, options->path, false, error)
                           ? read_start(&database, &save, &replay->tick, error)
                           : NULL;
    hex_database_finish(&database);
    hex_player player = {.options = *options, .stand_ins = HEX_NO_STAND_INS};
    player.options.report = report_logs;
    player.options.context = (void *)options;
    const bool sound =
        world && ((hex_player_start(&player, world, save.about, error) &&
                   hex_player_play(&player, save.inputs, replay->tick, error) && check_verified(&player, error)) ||
                  hex_fail_at(error, "%s", options->path));
    replay->first_tick = save.tick;
    for (size_t i = 0; i < json_array_size(save.inputs); i++)
        ++*(json_object_get(json_array_get(save.inputs, i), "hash") ? &replay->matches : &replay->inputs);
    hex_scene *scene = sound ? player.session.scene : NULL;
    if (sound) player.session.scene = NULL;
    hex_save_finish(&save);
    hex_player_finish(&player);
    return scene;
}
